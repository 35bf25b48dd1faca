//! The write-ahead log: the commits that sled does not have yet. This is a stored format:
//! `docs/storage.md` has it too.
//!
//! The file is written over from its start after each checkpoint. A sync that changes neither its
//! length nor its blocks leaves the file system's own journal alone, and takes a third less time.

#[cfg(feature = "serve")]
use std::os::unix::fs::FileExt;
use std::{
    fs::{self, File},
    io,
    path::Path,
};

use bytes::{Buf, Bytes};
use prost::Message;
use stich_eventlog::{MatchId, Sequence, Stub};
use stich_proto::v1;

use super::backlog::Backlog;
use crate::{Append, Listing};

pub(super) const WAL_FILE: &str = "wal";

/// A frame starts with the length of its commit and a checksum.
const HEADER_BYTES: usize = 8;

/// The file is lengthened with zeros to a multiple of this.
const GROWTH_BYTES: usize = 64 << 10;

#[derive(Clone, PartialEq, prost::Message)]
struct Commit {
    #[prost(uint64, tag = "1")]
    number: u64,
    #[prost(message, repeated, tag = "2")]
    appends: Vec<Logged>,
    #[prost(bytes = "bytes", repeated, tag = "6")]
    stubs: Vec<Bytes>,
}

/// The events and the receipt have the field numbers that a salvage looks for.
#[derive(Clone, PartialEq, prost::Message)]
struct Logged {
    #[prost(bytes = "bytes", tag = "1")]
    match_id: Bytes,
    #[prost(uint32, tag = "2")]
    after: u32,
    #[prost(bytes = "bytes", repeated, tag = "3")]
    events: Vec<Bytes>,
    #[prost(message, required, tag = "4")]
    receipt: v1::Receipt,
    #[prost(message, optional, tag = "5")]
    listing: Option<v1::MatchSummary>,
}

impl Logged {
    fn of(append: &Append) -> Self {
        let v1::Receipt { hash, signature, .. } = &append.receipt;
        let (hash, signature) = (hash.clone(), signature.clone());
        Self {
            match_id: Bytes::copy_from_slice(append.match_id.as_bytes()),
            after: append.after.0,
            events: append.events.clone(),
            receipt: v1::Receipt { hash, signature, ..Default::default() },
            listing: append.listing.as_ref().map(|it| it.0.clone()),
        }
    }

    fn into_append(self) -> Option<Append> {
        let Self { match_id, after, events, receipt, listing } = self;
        let (match_id, after) = (MatchId::from_text(&match_id).ok()?, Sequence(after));
        Some(Append { match_id, after, events, receipt, listing: listing.map(Listing), due: None })
    }
}

pub(super) struct Wal {
    file: File,
    length: usize,
    /// Where the next frame goes.
    end: usize,
    /// Of the frame before it.
    checksum: u32,
}

#[cfg(feature = "serve")]
impl Wal {
    /// What the file holds is written over, so sled must have all of it before the first `write`.
    pub(super) fn open(folder: &Path) -> io::Result<Self> {
        let path = folder.join(WAL_FILE);
        let file = File::options().write(true).create(true).truncate(false).open(path)?;
        Ok(Self { length: file.metadata()?.len() as usize, file, end: 0, checksum: 0 })
    }

    /// How much has been written since the last checkpoint.
    pub(super) fn bytes(&self) -> usize {
        self.end
    }

    /// Returns once the commit is on the device.
    pub(super) fn write(&mut self, number: u64, commit: &Backlog) -> io::Result<()> {
        let stubs = commit.stubs.values().map(|it| it.file().clone()).collect();
        let commit = Commit { number, appends: commit.appends().map(Logged::of).collect(), stubs };
        let length = commit.encoded_len();
        let mut frame = Vec::with_capacity(HEADER_BYTES + length);
        frame.extend(u32::try_from(length).map_err(io::Error::other)?.to_be_bytes());
        frame.resize(HEADER_BYTES, 0);
        commit.encode_raw(&mut frame);
        let checksum = checksum(self.checksum, &frame[HEADER_BYTES..]);
        frame[4..HEADER_BYTES].copy_from_slice(&checksum.to_be_bytes());

        let end = self.end + frame.len();
        if end > self.length {
            self.length = end.next_multiple_of(GROWTH_BYTES);
            frame.resize(self.length - self.end, 0);
        }
        self.file.write_all_at(&frame, self.end as u64)?;
        self.file.sync_data()?;
        (self.end, self.checksum) = (end, checksum);
        Ok(())
    }

    /// For when all that was written is durable in sled.
    pub(super) fn rewind(&mut self) {
        (self.end, self.checksum) = (0, 0);
    }

    /// Likewise, and gives the space back.
    pub(super) fn clear(&mut self) -> io::Result<()> {
        self.rewind();
        self.length = 0;
        self.file.set_len(0)
    }
}

/// The commits that follow number `after` without a gap. They end at the first frame that is torn,
/// damaged or left from before a checkpoint; only the mark can tell which.
pub(super) fn commits_after(folder: &Path, after: u64) -> io::Result<Vec<Backlog>> {
    let mut rest = match fs::read(folder.join(WAL_FILE)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Bytes::new(),
        other => other?.into(),
    };
    let mut previous = 0;
    let next_frame = || {
        let (length, expected) = (rest.try_get_u32().ok()? as usize, rest.try_get_u32().ok()?);
        let body = (length <= rest.len()).then(|| rest.split_to(length))?;
        previous = checksum(previous, &body);
        (length > 0 && previous == expected).then(|| Commit::decode(body).ok())?
    };
    let numbered = std::iter::from_fn(next_frame).zip(after + 1..);
    let commits = numbered.map_while(|(commit, number)| {
        let mut backlog = Backlog::default();
        for logged in commit.appends {
            backlog.add(logged.into_append()?);
        }
        for file in commit.stubs {
            backlog.delete(Stub::read(file).ok()?);
        }
        (commit.number == number).then_some(backlog)
    });
    Ok(commits.collect())
}

/// It carries on from the frame before, so that no older bytes can pass for the next frame.
fn checksum(previous: u32, body: &[u8]) -> u32 {
    let mut crc = crc32fast::Hasher::new_with_initial(previous);
    crc.update(body);
    crc.finalize()
}

#[cfg(test)]
#[cfg(feature = "serve")]
mod tests {
    use super::*;

    fn append(after: u32) -> Append {
        Append {
            match_id: MatchId::from_bits([7; 16]),
            after: Sequence(after),
            events: vec![vec![after as u8; 30].into()],
            receipt: v1::Receipt { hash: vec![1; 32], ..Default::default() },
            listing: None,
            due: None,
        }
    }

    /// Each commit has one append, whose `after` is the commit's number.
    fn write(wal: &mut Wal, numbers: std::ops::RangeInclusive<u32>) {
        for number in numbers {
            let mut commit = Backlog::default();
            commit.add(append(number));
            wal.write(number.into(), &commit).unwrap();
        }
    }

    fn read(folder: &Path, after: u64) -> Vec<u32> {
        let commits = commits_after(folder, after).unwrap();
        let appends: Vec<_> = commits.iter().flat_map(Backlog::appends).collect();
        assert!(appends.iter().all(|it| it.events == append(it.after.0).events));
        appends.iter().map(|it| it.after.0).collect()
    }

    #[test]
    fn only_the_commits_since_the_last_checkpoint_are_read() {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(read(folder.path(), 0), [0; 0]);
        let mut wal = Wal::open(folder.path()).unwrap();
        write(&mut wal, 1..=5);
        assert_eq!(read(folder.path(), 0), [1, 2, 3, 4, 5]);
        assert_eq!(read(folder.path(), 5), [0; 0]);
        wal.rewind();
        write(&mut wal, 6..=7);
        assert_eq!(read(folder.path(), 5), [6, 7]);
        assert_eq!(read(folder.path(), 4), [0; 0], "commit 5 is lost, so none follows");
    }

    #[test]
    fn a_cut_or_a_flipped_bit_anywhere_ends_the_log_before_its_frame() {
        let folder = tempfile::tempdir().unwrap();
        let mut wal = Wal::open(folder.path()).unwrap();
        write(&mut wal, 1..=3);
        let path = folder.path().join(WAL_FILE);
        let sound = fs::read(&path).unwrap();
        for at in 0..wal.bytes() {
            let before: Vec<_> = (1..=(at / (wal.bytes() / 3)) as u32).collect();
            let mut flipped = sound.clone();
            flipped[at] ^= 1 << (at % 8);
            for harmed in [&flipped, &sound[..at]] {
                fs::write(&path, harmed).unwrap();
                assert_eq!(read(folder.path(), 0), before, "byte {at}");
            }
        }
    }
}
