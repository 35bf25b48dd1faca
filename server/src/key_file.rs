//! The key file: a line for each secret, the current one first.

use std::{
    fs::{self, File},
    io::{self, Read},
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::Path,
    sync::Arc,
};

use anyhow::{Context, Result, bail};
use data_encoding::{HEXLOWER, HEXLOWER_PERMISSIVE};
use stich_files::{Access, StagedFile, folder_of};

use crate::keys::{KeyRing, ServerKey, random_bytes};

const PREFIX: &str = "stich.v1 key ";
const HEADER: &str = "# Stich's secret. The first key signs new matches; any others are retired.\n";
const SIZE_LIMIT: u64 = 1 << 20;

/// `None` where there is no such file.
pub(crate) fn read(path: &Path) -> Result<Option<KeyRing>> {
    let Some(text) = read_text(path)? else { return Ok(None) };
    let ring = parse(&text).with_context(|| format!("{} is no Stich key file", path.display()))?;
    Ok(Some(ring))
}

/// Writes a new key, unless another process is quicker, and returns what the file then holds.
pub(crate) fn create(path: &Path) -> Result<KeyRing> {
    let write = || -> Result<()> {
        fs::create_dir_all(folder_of(path))?;
        Ok(stage(path, &new_line()?)?.create_if_missing()?)
    };
    write().with_context(|| format!("cannot create the key file {}", path.display()))?;
    read(path)?.with_context(|| format!("the key file {} has vanished", path.display()))
}

/// Puts a new key first, which retires the one that was.
pub(crate) fn add_key(path: &Path) -> Result<KeyRing> {
    read(path)?.with_context(|| format!("there is no key file at {}", path.display()))?;
    let write = || -> Result<()> {
        let path = &fs::canonicalize(path)?;
        let old = read_text(path)?.context("it has vanished")?.replace(HEADER, "");
        let file = stage(path, &(new_line()? + &old))?;
        // Root may do this for a server that runs as another user.
        let owner = fs::metadata(path)?;
        std::os::unix::fs::fchown(file.as_file(), Some(owner.uid()), Some(owner.gid()))?;
        Ok(file.replace()?)
    };
    write().with_context(|| format!("cannot write the key file {}", path.display()))?;
    read(path)?.with_context(|| format!("the key file {} has vanished", path.display()))
}

/// Whether other users of this machine can read the file.
pub(crate) fn is_exposed(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|it| it.permissions().mode() & 0o004 != 0)
}

fn read_text(path: &Path) -> Result<Option<String>> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(SIZE_LIMIT).read_to_end(&mut bytes)) {
        Ok(_) => Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error).context(format!("cannot read the key file {}", path.display())),
    }
}

/// An error names the line, and never quotes it.
fn parse(text: &str) -> Result<KeyRing> {
    let mut keys = Vec::new();
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let hex = line.strip_prefix(PREFIX).map(str::trim).unwrap_or_default();
        let secret = HEXLOWER_PERMISSIVE.decode(hex.as_bytes()).ok();
        let Some(secret) = secret.and_then(|bytes| <[u8; 32]>::try_from(bytes).ok()) else {
            bail!("line {number} is not `{PREFIX}` and 64 hex digits");
        };
        keys.push(Arc::new(ServerKey::new(&secret)));
    }
    let mut keys = keys.into_iter();
    Ok(KeyRing { current: keys.next().context("it holds no key")?, retired: keys.collect() })
}

fn new_line() -> Result<String> {
    Ok(format!("{PREFIX}{}\n", HEXLOWER.encode(&random_bytes::<32>()?)))
}

fn stage<'a>(path: &'a Path, keys: &str) -> io::Result<StagedFile<'a>> {
    StagedFile::write(path, format!("{HEADER}{keys}").as_bytes(), Access::Private)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_file_is_read_however_an_editor_saves_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("server.key");
        let public = create(&path).unwrap().current.public();
        let text = fs::read_to_string(&path).unwrap();
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let edited = format!("\u{feff}\n{}", text.replace('\n', " \r\n"));
        for bytes in [edited.into_bytes(), text.trim_end().into(), utf16] {
            fs::write(&path, bytes).unwrap();
            assert_eq!(read(&path).unwrap().unwrap().current.public(), public);
        }
    }

    #[test]
    fn an_error_does_not_quote_the_secret() {
        let error = parse("# mine\nstich.v1 key 0123abcd").err().unwrap();
        assert_eq!(error.to_string(), "line 2 is not `stich.v1 key ` and 64 hex digits");
    }
}
