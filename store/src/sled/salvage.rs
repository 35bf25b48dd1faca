//! Finds the matches in a damaged store without sled, which gives up all that follows the damage.
//!
//! sled and the write-ahead log keep values as they are. So this takes whatever in their files looks
//! like an event or a head, and lets the hashes and the signatures say which of them make up a log.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fs::{self, File},
    io,
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
};

use prost::Message;
use stich_eventlog::{Event, MatchId, Stub, check_receipt, record::EVENT_SIZE_LIMIT};
use stich_proto::{Hash, RECORD_FORMAT, v1};

use super::{
    database::SLED_FOLDER,
    error::OpenError,
    folder::share_lock,
    segments::{self, SEGMENT_BYTES, Tail},
    wal::WAL_FILE,
};

/// What is left of a store. Matches may be missing, or end early. Its methods block.
pub struct Salvage {
    files: Vec<PathBuf>,
    events: HashMap<[u8; 32], Found>,
    /// For each match, the heads from which the hashes lead back to its first event.
    heads: BTreeMap<MatchId, BTreeSet<(u32, Signed)>>,
    stubs: BTreeMap<MatchId, Stub>,
    _lock: Option<File>,
}

/// An event's hash, and what may be its receipt's signature.
type Signed = ([u8; 32], [u8; 64]);

struct Found {
    file: usize,
    offset: u64,
    length: usize,
    sequence: u32,
    previous: Option<[u8; 32]>,
    /// Set once all events before it are known to be there.
    match_id: Option<MatchId>,
}

impl Salvage {
    /// Changes nothing, and refuses a folder that is being served.
    pub fn scan(folder: &Path) -> Result<Self, OpenError> {
        let _lock = share_lock(folder)?;
        let files = files_of(folder).map_err(|error| OpenError::io(folder, error))?;
        let (events, heads, stubs) = Default::default();
        let mut salvage = Self { files, events, heads, stubs, _lock };
        let mut heads = Vec::new();
        for (index, path) in salvage.files.clone().iter().enumerate() {
            let io = |error| OpenError::io(path, error);
            let file = File::open(path).map_err(io)?;
            for offset in (0..file.metadata().map_err(io)?.len()).step_by(SEGMENT_BYTES) {
                // The device may be unable to read just this one.
                let segment = |offset| segments::segment(&file, offset).unwrap_or_default();
                let mut bytes = segment(offset);
                let starts = 0..bytes.len();
                // Only the log has values that go on in the next.
                if path.ends_with(WAL_FILE) {
                    bytes.extend(segment(offset + SEGMENT_BYTES as u64));
                }
                let stubs = starts.clone().map(|at| &bytes[at..]).filter(|it| Stub::starts(it));
                salvage
                    .stubs
                    .extend(stubs.filter_map(Stub::at_start_of).map(|it| (it.match_id, it)));
                for at in starts.filter(|&at| bytes[at] == THIRD_FIELD) {
                    heads.extend(head_at(&bytes[at + 1..]));
                    salvage.take_event(&bytes[at + 1..], index, offset + at as u64 + 1);
                }
            }
        }
        salvage.join_up(heads);
        Ok(salvage)
    }

    /// In their order.
    pub fn match_ids(&self) -> Vec<MatchId> {
        let all: BTreeSet<_> = self.heads.keys().chain(self.stubs.keys()).copied().collect();
        all.into_iter().collect()
    }

    /// Where there is one, it wins over whatever is left of the log.
    pub fn stub(&self, id: MatchId) -> Option<&Stub> {
        self.stubs.get(&id)
    }

    /// The longest log of the match that is whole from its first event to a receipt.
    pub fn record(&self, id: MatchId) -> Option<v1::MatchRecord> {
        self.heads.get(&id)?.iter().rev().find_map(|&(sequence, (hash, signature))| {
            let (match_id, events) = (id.to_string(), self.log_up_to(hash)?);
            let (hash, signature) = (hash.to_vec(), signature.to_vec());
            let receipt = Some(v1::Receipt { match_id, sequence, hash, signature });
            check_receipt(&events, receipt.as_ref()).ok()?;
            let events = events.into_iter().map(|event| event.bytes).collect();
            Some(v1::MatchRecord { format: RECORD_FORMAT.to_owned(), events, receipt })
        })
    }

    /// `field` starts with a length, and may go on with an event, whose first field is its sequence.
    fn take_event(&mut self, field: &[u8], file: usize, offset: u64) -> Option<()> {
        let mut rest = field;
        let length = prost::decode_length_delimiter(&mut rest).ok()?;
        let bytes = rest.get(..length).filter(|it| it.first() == Some(&0x08))?;
        let event = v1::MatchEvent::decode(bytes).ok().filter(|_| length <= EVENT_SIZE_LIMIT)?;
        let (previous, match_id) = match event.cause? {
            v1::match_event::Cause::Created(it) => (None, Some(it.match_id.parse().ok()?)),
            _ => (Some(event.previous_hash.try_into().ok()?), None),
        };
        let (offset, sequence) = (offset + (field.len() - rest.len()) as u64, event.sequence);
        let found = Found { file, offset, length, sequence, previous, match_id };
        self.events.entry(Hash::of_event(bytes).0).or_insert(found);
        Some(())
    }

    fn join_up(&mut self, heads: Vec<Signed>) {
        let mut in_order: Vec<_> = self
            .events
            .iter()
            .filter_map(|(hash, it)| Some((it.sequence, it.previous?, *hash)))
            .collect();
        in_order.sort_unstable();
        for (_, previous, hash) in in_order {
            let match_id = self.events.get(&previous).and_then(|it| it.match_id);
            self.events.entry(hash).and_modify(|it| it.match_id = match_id);
        }
        for head in heads {
            if let Some(&Found { match_id: Some(id), sequence, .. }) = self.events.get(&head.0) {
                self.heads.entry(id).or_default().insert((sequence, head));
            }
        }
    }

    fn log_up_to(&self, last: [u8; 32]) -> Option<Vec<Event>> {
        let before = |it: &&Found| self.events.get(&it.previous?);
        let read = |found: &Found| {
            let mut bytes = vec![0; found.length];
            File::open(&self.files[found.file])
                .ok()?
                .read_exact_at(&mut bytes, found.offset)
                .ok()?;
            Event::decode(bytes.into()).ok()
        };
        let newest_first: Vec<_> = std::iter::successors(self.events.get(&last), before).collect();
        newest_first.into_iter().rev().map(read).collect()
    }
}

/// The key of field 3, which holds the events in an `Entry` and the hash in a `Head`.
const THIRD_FIELD: u8 = 3 << 3 | 2;

/// The hash's length and the hash, then the signature's key, its length and the signature.
fn head_at(field: &[u8]) -> Option<Signed> {
    let (hash, rest) = field.strip_prefix(&[32])?.split_first_chunk()?;
    Some((*hash, *rest.strip_prefix(&[4 << 3 | 2, 64])?.first_chunk()?))
}

fn files_of(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let sled = folder.join(SLED_FOLDER);
    let blobs = fs::read_dir(sled.join("blobs")).into_iter().flatten().flatten();
    let files =
        [sled.join("db"), folder.join(WAL_FILE)].into_iter().chain(blobs.map(|entry| entry.path()));
    Ok(files.chain(Tail::kept_in(folder)?).filter(|path| path.is_file()).collect())
}
