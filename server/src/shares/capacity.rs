//! A limit on how many of something are in use. Past it, a caller is refused and does not wait.
//!
//! No stream is cut and no match aborted to make room. Rather, what the greatest holder has beyond
//! a caller's own does not count against that caller, and the greatest holder gets no more until
//! enough has ended. So more than the limit can be in use for a while.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use stich_proto::Rejection;

use super::{Holder, Ledger};
use crate::limits::limit_reached;

pub(crate) struct Capacity {
    ledger: Arc<Mutex<Ledger<Holder>>>,
    limit: u64,
}

/// It is given back when it is dropped.
pub(crate) struct Place {
    ledger: Arc<Mutex<Ledger<Holder>>>,
    holder: Holder,
}

impl Capacity {
    pub(crate) fn new(limit: impl Into<u64>) -> Self {
        Self { ledger: Arc::default(), limit: limit.into() }
    }

    pub(crate) fn in_use(&self) -> u64 {
        self.ledger.lock().total()
    }

    /// `what` follows the limit in the refusal.
    pub(crate) fn take(&self, holder: Holder, what: &str) -> Result<Place, Rejection> {
        let refusal = || limit_reached(self.limit, what).retry_in(Duration::from_secs(1));
        self.take_among(None, holder).ok_or_else(refusal)
    }

    /// `in_use` is given where some places were not taken here. One holder may have all of those
    /// but one, which may be the caller's.
    pub(crate) fn take_among(&self, in_use: Option<u64>, holder: Holder) -> Option<Place> {
        let mut ledger = self.ledger.lock();
        let in_use = in_use.unwrap_or(ledger.total());
        if in_use >= self.limit && holder != Holder::Operator {
            let unknown = in_use.saturating_sub(ledger.total());
            let most = ledger.most().map_or(0, |(most, _)| most).max(unknown.saturating_sub(1));
            let excess = most.saturating_sub(ledger.held_by(holder) + 1);
            if in_use.saturating_sub(excess) >= self.limit {
                return None;
            }
        }
        ledger.add(holder);
        Some(Place { ledger: self.ledger.clone(), holder })
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.ledger.lock().remove(self.holder);
    }
}

#[cfg(test)]
mod tests {
    use super::{super::holder, *};

    fn all_for(capacity: &Capacity, holder: Holder) -> Vec<Place> {
        std::iter::from_fn(|| capacity.take(holder, "").ok()).collect()
    }

    #[test]
    fn one_holder_may_have_all_and_each_next_gets_half_of_what_is_left() {
        let capacity = Capacity::new(64u32);
        let mut held = [1, 2, 3, 4].map(|number| all_for(&capacity, holder(number)));
        assert_eq!(held.each_ref().map(Vec::len), [64, 32, 16, 8]);
        held[0].truncate(30);
        assert!(all_for(&capacity, holder(1)).is_empty(), "it pays for the others' places");
        assert!(capacity.take(Holder::Operator, "").is_ok());
        drop(held);
        assert_eq!(capacity.in_use(), 0);
    }

    #[test]
    fn equal_holders_get_no_more_than_the_limit() {
        let capacity = Capacity::new(10u32);
        let held: Vec<_> = (0..20).flat_map(|number| capacity.take(holder(number), "")).collect();
        assert_eq!(held.len(), 10);
    }

    #[test]
    fn places_of_unknown_holders_keep_nobody_out_however_many_they_are() {
        let admits = |in_use| Capacity::new(100u32).take_among(Some(in_use), holder(1)).is_some();
        assert_eq!([100, 200, 9999].map(admits), [true; 3]);
    }
}
