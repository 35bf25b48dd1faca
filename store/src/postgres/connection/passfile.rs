//! libpq's password file: lines of `HOST:PORT:DATABASE:USER:PASSWORD`.

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

/// It is read for each connection, so a password can be changed without a restart.
pub(super) fn password(path: &Path, wanted: [&str; 4]) -> Option<String> {
    let kind = fs::metadata(path).ok()?;
    if !kind.is_file() || kind.permissions().mode() & 0o077 != 0 {
        tracing::warn!(path = %path.display(), "the password file is passed over; chmod 600 it");
        return None;
    }
    find(&String::from_utf8_lossy(&fs::read(path).ok()?), wanted)
}

fn find(text: &str, wanted: [&str; 4]) -> Option<String> {
    let mut lines = text.lines().filter(|line| !line.starts_with('#')).map(fields);
    let fits = |fields: &Vec<String>| {
        fields.len() > 4 && fields.iter().zip(wanted).all(|(it, wanted)| it == "*" || it == wanted)
    };
    lines.find(fits)?.into_iter().nth(4)
}

fn fields(line: &str) -> Vec<String> {
    let (mut fields, mut field, mut characters) = (Vec::new(), String::new(), line.chars());
    while let Some(character) = characters.next() {
        match character {
            ':' => fields.push(std::mem::take(&mut field)),
            '\\' => field.push(characters.next().unwrap_or('\\')),
            other => field.push(other),
        }
    }
    fields.push(field);
    fields
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_line_that_fits_has_the_password() {
        let text =
            "#a:*:*:*:no\r\na:1:db:you:no\r\n\\:\\:1:*:*:me:a\\:b\\\\\r\n*:1:db:me:any\r\na:1";
        let password = |host, port| find(text, [host, port, "db", "me"]);
        assert_eq!(password("::1", "1").unwrap(), "a:b\\");
        assert_eq!(password("a", "1").unwrap(), "any");
        assert_eq!(password("a", "2"), None);
    }
}
