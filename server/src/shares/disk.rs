//! The last of the disk is kept for the matches that people are playing.
//!
//! Below twice the reserve, each holder may still write a sixteenth of it. Below the reserve, only
//! the operator may start anything, and below half of it nobody.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicBool, Ordering},
};

use parking_lot::Mutex;
use stich_proto::{Rejection, v1::Reason};
use stich_store::DiskSpace;

use super::Holder;

/// By default the reserve is a twentieth of the disk, up to this.
const MOST_RESERVED: u64 = 512 << 20;

pub(crate) struct Disk {
    reserve: Option<u64>,
    is_short: AtomicBool,
    /// Bytes of events since it has been short.
    written: Mutex<HashMap<Holder, u64>>,
}

impl Disk {
    pub(crate) fn new(reserve: Option<u64>) -> Self {
        Self { reserve, is_short: AtomicBool::new(false), written: Mutex::default() }
    }

    /// Whether the holder may start a match, or have one go on that no person attends.
    pub(crate) fn admit(&self, space: Option<DiskSpace>, holder: Holder) -> Result<(), Rejection> {
        let Some(space) = space.filter(|&it| self.notice(it)) else { return Ok(()) };
        let (reserve, written) = (self.reserve(space), self.written.lock().get(&holder).copied());
        let whose = match holder {
            Holder::Operator if space.free >= reserve / 2 => return Ok(()),
            _ if space.free < reserve => "",
            _ if written > Some(reserve / 16) => " from this address",
            _ => return Ok(()),
        };
        let message = format!(
            "the server's disk is nearly full, so it starts no new match{whose} (--min-free-disk)"
        );
        Err(Rejection::new(Reason::LimitReached, message))
    }

    pub(crate) fn charge(&self, holder: Holder, bytes: usize) {
        if self.is_short.load(Ordering::Relaxed) {
            *self.written.lock().entry(holder).or_default() += bytes as u64;
        }
    }

    /// Says whether the disk is short, and logs when that changes.
    pub(crate) fn notice(&self, space: DiskSpace) -> bool {
        let reserve = self.reserve(space);
        let is_short = space.free / 2 < reserve;
        match (self.is_short.swap(is_short, Ordering::Relaxed), is_short) {
            (false, true) => tracing::warn!(
                "the disk has only {} bytes free; below {reserve}, new matches are refused",
                space.free
            ),
            (true, false) => {
                *self.written.lock() = HashMap::new();
                tracing::info!("the disk has room again");
            }
            _ => {}
        }
        is_short
    }

    fn reserve(&self, space: DiskSpace) -> u64 {
        self.reserve.unwrap_or(MOST_RESERVED.min(space.size / 20))
    }
}

#[cfg(test)]
mod tests {
    use super::{super::holder, *};

    #[test]
    fn whoever_writes_the_most_is_refused_first_and_the_operator_last() {
        let disk = Disk::new(None);
        let admitted = |free| {
            let space = Some(DiskSpace { free, size: 32_000 });
            [holder(1), holder(2), Holder::Operator].map(|it| disk.admit(space, it).is_ok())
        };
        assert_eq!(admitted(3_199), [true, true, true]);
        disk.charge(holder(1), 101);
        disk.charge(holder(2), 100);
        assert_eq!(admitted(1_600), [false, true, true]);
        assert_eq!(admitted(1_599), [false, false, true]);
        assert_eq!(admitted(799), [false, false, false]);
        assert_eq!(admitted(3_200), [true, true, true]);
        assert_eq!(admitted(3_199), [true, true, true]);
    }
}
