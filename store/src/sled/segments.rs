//! sled's file as bytes, for when sled cannot be trusted with it.

use std::{
    fs::{self, File},
    io,
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
};

use stich_files::{Access, StagedFile};

use super::database::SLED_FOLDER;

/// sled's file is made of segments of this size, and no value lies in two.
pub(super) const SEGMENT_BYTES: usize = 512 << 10;

/// sled looks for the end of its log in the last two or three.
const SEGMENTS_AT_RISK: usize = 8;
const KEPT_PREFIX: &str = "refused-";

/// The newest segments, from before sled opens them. It takes damage there for the end of its log,
/// and overwrites all that follows.
pub(super) struct Tail(Vec<u8>);

impl Tail {
    /// Empty where the file cannot be read, which sled will say.
    pub(super) fn of(folder: &Path) -> Self {
        let read = || {
            let file = File::open(folder.join(SLED_FOLDER).join("db"))?;
            let mut by_age = Vec::new();
            for offset in (0..file.metadata()?.len()).step_by(SEGMENT_BYTES) {
                by_age.extend(position_in_log(&file, offset).map(|position| (position, offset)));
            }
            by_age.sort_unstable();
            let newest = by_age.iter().rev().take(SEGMENTS_AT_RISK);
            newest.map(|&(_, offset)| segment(&file, offset)).collect::<io::Result<Vec<_>>>()
        };
        Self(read().unwrap_or_default().concat())
    }

    /// Leaves it in the folder for a salvage. A start that is refused again adds nothing new.
    pub(super) fn keep(&self, folder: &Path) -> io::Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let path = folder.join(format!("{KEPT_PREFIX}{:08x}", crc32fast::hash(&self.0)));
        StagedFile::write(&path, &self.0, Access::Private)?.replace()
    }

    pub(super) fn kept_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
        entries.retain(|it| it.file_name().to_string_lossy().starts_with(KEPT_PREFIX));
        Ok(entries.iter().map(fs::DirEntry::path).collect())
    }
}

/// Filled up with zeros where the file ends in it.
pub(super) fn segment(file: &File, offset: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; SEGMENT_BYTES];
    let length = file.metadata()?.len().saturating_sub(offset).min(SEGMENT_BYTES as u64);
    file.read_exact_at(&mut bytes[..length as usize], offset)?;
    Ok(bytes)
}

/// A segment starts with a checksum and its position, with all bits but the sign flipped. One whose
/// header is garbled may be the newest; one that starts with zeros is free.
fn position_in_log(file: &File, offset: u64) -> Option<u64> {
    let mut header = [0; 20];
    file.read_exact_at(&mut header, offset).ok().filter(|()| header != [0; 20])?;
    let (checksum, rest) = header.split_first_chunk()?;
    let position = u64::from_le_bytes(*rest.first_chunk()?) ^ (u64::MAX >> 1);
    Some(if !u32::from_le_bytes(*checksum) == crc32fast::hash(rest) { position } else { u64::MAX })
}
