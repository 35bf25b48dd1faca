//! A match as text, read as people type and save it. `docs/transcripts.md` is the format.
//!
//! `file` finds the matches, and `reader` goes through the lines of one. A line loses its `asides`,
//! and is then read by this grammar, unless it names players or is the row of a `sheet`:
//!
//! ```text
//! line      = { statement | play }
//! statement = ["option"] rule | "round" number [title] | "dealer" seat | "deal" seat hand | "score" points
//! play      = [trick's number] { [seat] action | "→" seat }
//! ```
//!
//! Nothing here knows whose turn it is. That, and all else that takes the rules, is the judge's.

mod asides;
mod cards;
mod deals;
mod encoding;
mod file;
mod line;
mod names;
mod passage;
mod play;
mod reader;
mod sheet;
mod statement;
mod vocabulary;
mod writer;

use stich_engine::{Action, Rules, Seat};
use stich_story::prose;

pub use self::deals::{DealsError, read_deals};
pub(crate) use self::{
    cards::Hand,
    encoding::decode,
    file::matches,
    play::Typed,
    statement::{HouseRule, Statement, Step},
};
use self::{
    line::{Line, Mistake},
    names::Names,
};

/// One match of a file, read but not yet judged.
#[derive(Debug, Clone)]
pub struct Transcript {
    pub(crate) rules: Rules,
    /// Where it starts.
    pub(crate) line: u32,
    pub(crate) steps: Vec<Step>,
}

/// Reads a seat as a transcript may name it.
pub fn read_seat(text: &str) -> Result<Seat, String> {
    let nobody = Names::default();
    let mut line = Line::new(text, 1, &nobody);
    let seat = line.take(vocabulary::seat);
    let seat =
        seat.ok_or_else(|| line.expected("a seat: N, E, S or W, or its name in English or German"));
    seat.and_then(|seat| line.finish().map(|()| seat)).map_err(Mistake::printable)
}

/// Reads an action as a transcript may give it, with or without its seat.
pub fn read_attempt(text: &str) -> Result<(Option<Seat>, Action), String> {
    Line::new(text, 1, &Names::default()).one_action().map_err(Mistake::printable)
}

/// `hardenberg or bauernheinrich`, each in these words.
fn any_game(words: impl Fn(String) -> String) -> String {
    prose::series(Rules::ALL.iter().map(|rules| words(rules.name().to_lowercase())), "or")
}
