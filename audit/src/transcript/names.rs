//! The `player` line, and seats by their letters, words and players' names.

use stich_engine::{PerSeat, Seat, SeatSet};

use super::{
    Mistake,
    line::{Line, Word, is_separator},
    vocabulary,
};

const A_SEAT: &str = "a seat: N, E, S or W, its name in English or German, \
                      or a name from a \"player\" line above";
const BETWEEN_PLAYERS: [char; 4] = [',', ';', '\t', '|'];
const DOUBLE_QUOTES: [char; 6] = ['"', '„', '“', '”', '»', '«'];
const SINGLE_QUOTES: [char; 4] = ['\'', '‚', '‘', '’'];
/// A longer name stands for its seat by its first word alone.
const MOST_WORDS: usize = 8;

/// The plain words of each seat's name, as far as the lines so far have given one.
#[derive(Debug, Clone, Default)]
pub(super) struct Names(PerSeat<Vec<String>>);

impl Names {
    pub(super) fn set(&mut self, seat: Seat, name: &str) {
        let nobody = Self::default();
        let words = Line::new(name, 0, &nobody).words.into_iter().map(|it| it.plain);
        self.0[seat] = words.collect();
        if self.0[seat].len() > MOST_WORDS {
            self.0[seat].truncate(1);
        }
    }

    /// The other seat that is meant where this seat's name is typed.
    pub(super) fn hidden_by(&self, seat: Seat) -> Option<Seat> {
        let [word] = &self.0[seat][..] else { return None };
        vocabulary::seat(word).filter(|&other| other != seat)
    }

    /// Whose whole name, or else first name, these words start with, and how many words that is.
    fn find(&self, words: &[Word<'_>]) -> (SeatSet, usize) {
        let fitting = |name: &Vec<String>| {
            let same = name.iter().zip(words).take_while(|(it, word)| **it == word.plain).count();
            (same > 0).then_some(if same == name.len() { (same, true) } else { (1, false) })
        };
        match self.0.0.iter().filter_map(fitting).max() {
            Some(best) => (self.0.seats_where(|name| fitting(name) == Some(best)), best.0),
            None => (SeatSet::EMPTY, 0),
        }
    }
}

impl Line<'_> {
    /// Whether the next word is a seat's, or starts a player's name.
    pub(super) fn is_at_seat(&self) -> bool {
        vocabulary::seat(self.plain(0)).is_some() || self.named().1 > 0
    }

    fn named(&self) -> (SeatSet, usize) {
        self.names.find(self.words.get(self.read..).unwrap_or_default())
    }

    pub(super) fn seat(&mut self) -> Result<Seat, Mistake> {
        if let Some(seat) = self.take(vocabulary::seat) {
            return Ok(seat);
        }
        let (seats, words) = self.named();
        match seats.iter().collect::<Vec<_>>()[..] {
            [] => Err(self.expected(A_SEAT)),
            [seat] => {
                self.read += words;
                Ok(seat)
            }
            [one, other, ..] => {
                let word = self.words[self.read].quoted();
                Err(self.mistake(format!("{word} could be {one} or {other}: write the seat")))
            }
        }
    }

    /// The rest of a `player` line, which still has its comment. With `is_alone`, it names one seat.
    pub(super) fn players(&mut self, is_alone: bool) -> Result<Vec<(Seat, String)>, Mistake> {
        if vocabulary::seat(self.plain(0)).is_none() {
            return self.four_names().ok_or_else(|| {
                self.expected("a seat (N, E, S or W), nor the first of four names with commas")
            });
        }
        let is_set_off =
            |it: &Word<'_>| it.gap.contains(BETWEEN_PLAYERS) && !it.rest.starts_with('.');
        let seats = match (self.seats_to_name(is_set_off), self.seats_to_name(|_| true)) {
            (set_off, _) if is_alone => set_off.into_iter().take(1).collect(),
            (set_off, any) if set_off.len() < 4 && any.len() == 4 => any,
            (set_off, _) => set_off,
        };
        let named = seats.iter().enumerate().map(|(index, &(seat, word))| {
            let unused = seats.get(index + 1).map_or(0, |(_, next)| {
                let gap = next.gap.rfind(BETWEEN_PLAYERS).map_or(0, |it| next.gap.len() - it);
                gap + next.typed.len() + next.rest.len()
            });
            (seat, name(&word.rest[..word.rest.len() - unused]))
        });
        Ok(named.collect())
    }

    /// The next word, and each later one that is another seat, outside quotes, with a name after it.
    fn seats_to_name(&self, may_start: impl Fn(&Word<'_>) -> bool) -> Vec<(Seat, &Word<'_>)> {
        let (mut seats, mut is_quoted, mut last) = (Vec::new(), false, 0);
        for (index, word) in self.words.iter().enumerate() {
            let quotes = word.gap.matches(DOUBLE_QUOTES).count();
            let is_within_name = is_quoted && quotes == 0;
            is_quoted ^= quotes % 2 == 1;
            if index > self.read && word.opens_comment() && !is_within_name {
                break;
            }
            let follows_name = index > last + 1 && index + 1 < self.words.len() && !is_within_name;
            if let Some(seat) = vocabulary::seat(&word.plain)
                && (index == self.read || follows_name && may_start(word))
                && seats.iter().all(|&(other, _)| other != seat)
            {
                seats.push((seat, word));
                last = index;
            }
        }
        seats
    }

    /// `Anna, Björn, Carla und Deniz` from North on, or `Anna (S), …`, or `Anna Süd, …`.
    fn four_names(&self) -> Option<Vec<(Seat, String)>> {
        let rest = uncommented(self.words.get(self.read.checked_sub(1)?)?.rest);
        let split = |text: &str| -> Option<[String; 4]> {
            let parts = text.split(BETWEEN_PLAYERS).map(name).filter(|it| !it.is_empty());
            parts.take(5).collect::<Vec<_>>().try_into().ok()
        };
        let parts =
            split(rest).or_else(|| split(&rest.replace(" und ", ",").replace(" and ", ",")))?;
        let seated = |is_set_off: bool| -> Vec<(Seat, String)> {
            let seated = parts.iter().filter_map(|part| {
                let line = Line::new(part, 0, self.names);
                let last = line.words[1.min(line.words.len())..].last()?;
                let length = part.len() - last.gap.len() - last.typed.len() - last.rest.len();
                let seat = vocabulary::seat(&last.plain)
                    .filter(|_| !is_set_off || last.gap.contains(['(', '[', ':', '=']))?;
                Some((seat, name(&part[..length])))
            });
            seated.collect()
        };
        match (seated(false), seated(true)) {
            (all, _) if all.len() == 4 => Some(all),
            (_, set_off) => set_off.is_empty().then(|| Seat::ALL.into_iter().zip(parts).collect()),
        }
    }
}

/// What follows the seat on a `player` line. In quotes it is taken as it stands.
fn name(rest: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || ",:;=|".contains(c);
    // A spreadsheet quotes every cell, so the seat's closing quote may come first.
    let closed = rest.strip_prefix(['"', ')']).filter(|it| it.is_empty() || it.starts_with(is_gap));
    let rest = closed.unwrap_or(rest).trim_start_matches(is_gap);
    let rest = rest.strip_prefix("- ").or(rest.strip_prefix("– ")).unwrap_or(rest);
    for quotes in [&DOUBLE_QUOTES[..], &SINGLE_QUOTES] {
        if let Some((quoted, after)) =
            rest.strip_prefix(quotes).and_then(|it| it.rsplit_once(quotes))
            && uncommented(after).chars().all(is_separator)
        {
            return quoted.to_owned();
        }
    }
    let name = uncommented(rest).trim_end_matches(is_gap);
    if name.chars().all(is_separator) { String::new() } else { name.to_owned() }
}

/// Only after a space does a mark end a name.
fn uncommented(text: &str) -> &str {
    let comment = [" #", "\t#", " //"].iter().filter_map(|mark| text.find(mark)).min();
    &text[..comment.unwrap_or(text.len())]
}
