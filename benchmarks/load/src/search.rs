//! Finds the most tables that a server holds: by doubling, and then by halving the gap.

/// The gap is closed once it is within a tenth of the answer.
const PRECISION: usize = 10;

pub(crate) struct Search {
    first: usize,
    most: usize,
    held: usize,
    missed: Option<usize>,
}

impl Search {
    pub(crate) fn new(first: usize, most: usize) -> Self {
        Self { first: first.min(most), most, held: 0, missed: None }
    }

    /// The number of tables to try next; `None` once the answer is known.
    pub(crate) fn next(&self) -> Option<usize> {
        match self.missed {
            None if self.held == 0 => Some(self.first),
            None => (self.held < self.most).then(|| (self.held * 2).min(self.most)),
            Some(missed) => {
                let gap = missed - self.held;
                (gap > (self.held / PRECISION).max(1)).then_some(self.held + gap / 2)
            }
        }
    }

    pub(crate) fn record(&mut self, tables: usize, has_held: bool) {
        if has_held {
            self.held = tables;
        } else {
            self.missed = Some(tables);
        }
    }

    /// Whether the server missed at some size, or else would perhaps hold more.
    pub(crate) fn has_found_limit(&self) -> bool {
        self.missed.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn search(capacity: usize) -> (usize, bool) {
        let mut search = Search::new(50, 5000);
        while let Some(tables) = search.next() {
            search.record(tables, tables <= capacity);
        }
        (search.held, search.has_found_limit())
    }

    #[test]
    fn the_answer_holds_and_is_within_a_tenth() {
        for capacity in [0, 1, 7, 49, 50, 51, 333, 4999] {
            let (held, has_found_limit) = search(capacity);
            assert!(held <= capacity && capacity - held <= held / 10, "{held} for {capacity}");
            assert!(has_found_limit);
        }
    }

    #[test]
    fn the_search_stops_at_the_most_allowed() {
        assert_eq!(search(9000), (5000, false));
    }
}
