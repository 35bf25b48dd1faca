//! A match as text, read as people type and save it. `docs/transcripts.md` is the format.

mod cards;
mod encoding;
mod line;
mod statement;
mod vocabulary;
mod writer;

use stich_engine::{Action, Rules, Seat};
use stich_story::prose;

pub(crate) use self::{
    encoding::decode,
    line::{Line, Mistake, lines},
    statement::{HouseRule, Statement},
};

/// Reads a seat as a transcript may name it.
pub fn read_seat(text: &str) -> Result<Seat, String> {
    let mut line = Line::new(text, 1);
    line.seat().and_then(|seat| line.finish().map(|()| seat)).map_err(Mistake::printable)
}

/// Reads an action as a transcript may give it, with or without its seat.
pub fn read_attempt(text: &str) -> Result<(Option<Seat>, Action), String> {
    Line::new(text, 1).attempt().map_err(Mistake::printable)
}

/// The `game` line's number and its game. What is above it is a title.
pub(crate) fn find_game(text: &str) -> Result<(u32, Rules), String> {
    let mut near_miss = None;
    for mut line in lines(text) {
        match line.game() {
            Some(Ok(rules)) => return Ok((line.number, rules)),
            Some(Err(mistake)) => near_miss = Some((line.number, mistake)),
            None => {}
        }
    }
    Err(match near_miss {
        Some((number, Mistake(why))) => format!("line {number}: {why}"),
        None if text.trim().is_empty() => "the file is empty".to_owned(),
        None => format!("no line says {}", any_game(|name| format!("\"game {name}\""))),
    })
}

/// `hardenberg or bauernheinrich`, each in these words.
fn any_game(words: impl Fn(String) -> String) -> String {
    prose::series(Rules::ALL.iter().map(|rules| words(rules.name().to_lowercase())), "or")
}

/// A line above `game` that reads as part of the match, which to pass over would change the match.
pub(crate) fn misplaced_in_title(text: &str, game_line: u32) -> Option<u32> {
    let below = lines(text).filter(|it| it.number > game_line);
    let first_round = below.map_while(|mut line| match line.statement() {
        Ok(Statement::Deal(..)) => None,
        Ok(Statement::Round(round)) => Some(round),
        _ => Some(1),
    });
    let first_round = first_round.max().unwrap_or(1);
    lines(text).take_while(|it| it.number < game_line).find_map(|mut line| {
        let is_misplaced = match line.statement() {
            Ok(Statement::Actions | Statement::Game) | Err(_) => false,
            Ok(Statement::Round(round)) => round != first_round,
            Ok(_) => true,
        };
        is_misplaced.then_some(line.number)
    })
}
