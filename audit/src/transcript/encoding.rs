//! From a file's bytes to its text.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Reads UTF-8 and UTF-16, with or without a byte order mark, and else Windows-1252. Lines end in
/// `\n`.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let bytes = &bytes[mark..];
    let text = if encoding == UTF_8 {
        mixed(bytes)
    } else {
        encoding.decode_without_bom_handling(bytes).0.into_owned()
    };
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace(['\r', '\u{2028}', '\u{2029}'], "\n")
}

/// In UTF-16, every other byte of Latin text is zero.
fn guess(bytes: &[u8]) -> &'static Encoding {
    let start = &bytes[..bytes.len().min(1024)];
    let zeros = |offset| start.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count();
    match (zeros(0) * 4 > start.len(), zeros(1) * 4 > start.len()) {
        (true, false) => UTF_16BE,
        (false, true) => UTF_16LE,
        _ => UTF_8,
    }
}

/// Line by line, since a file that two editors have saved may hold both.
fn mixed(bytes: &[u8]) -> String {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    lines
        .map(|line| match str::from_utf8(line) {
            Ok(text) => text.into(),
            Err(_) => WINDOWS_1252.decode_without_bom_handling(line).0,
        })
        .collect::<Vec<_>>()
        .concat()
}
