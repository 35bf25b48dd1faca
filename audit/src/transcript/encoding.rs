//! From a file's bytes to its text.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Reads UTF-8 and UTF-16, with or without a byte order mark, and else Windows-1252. Lines end in
/// `\n`.
pub(crate) fn decode(bytes: &[u8]) -> String {
    // No detector in a library knows UTF-16 without its mark. There, a Latin letter has a zero byte.
    let wide = bytes.chunks(2).take(8).find_map(|pair| match pair {
        [1..=0xff, 0] | [0xff, 0xfe] => Some(UTF_16LE),
        [0, 1..=0xff] | [0xfe, 0xff] => Some(UTF_16BE),
        _ => None,
    });
    // Line by line, since a file that two editors have saved may hold both.
    let narrow =
        |line| if str::from_utf8(line).is_ok() { UTF_8 } else { WINDOWS_1252 }.decode(line).0;
    let text: String = match wide {
        Some(encoding) => encoding.decode(bytes).0.into(),
        None => bytes.split_inclusive(|&byte| byte == b'\n').map(narrow).collect(),
    };
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace(['\r', '\u{2028}', '\u{2029}'], "\n")
}
