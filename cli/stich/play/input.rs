//! What the user types.

use std::{
    io::{self, BufRead, Read},
    thread,
};

use stich_client::{
    ParseError,
    v1::{self, seat_action::Kind},
};
use tokio::sync::mpsc;

const LINE_LIMIT_BYTES: u64 = 1024;

pub(super) const HELP: &str = "\
  7H, h7, 10s    play that card: C, S, H and D are ♣ ♠ ♥ ♦
  1, 2, …        make the move with that number
  pass, take     pass in the solitaire; take the trick in Bauernheinrich
  challenge E    accuse East of a false pass
  request-end    end the tournament after this game and one more
  call-clock     limit the time of a player who keeps the table waiting
  come-back      have your full time again, after being away
  table, score   show the table and your hand; show the score sheet
  leave          give up your seat for good
  quit           stop for now, and keep your seat";

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Input {
    Action(v1::SeatAction),
    /// A legal move, counted from 1.
    Number(usize),
    /// On whoever is on turn.
    CallClock,
    Yes,
    No,
    Table,
    Score,
    Help,
    Quit,
    Nothing,
    Unclear(ParseError),
}

impl Input {
    fn parse(line: &str) -> Self {
        let line = line.trim_start_matches('\u{feff}').trim();
        match line.to_lowercase().as_str() {
            "" => Self::Nothing,
            "y" | "yes" => Self::Yes,
            "n" | "no" => Self::No,
            "table" | "hand" => Self::Table,
            "score" | "scores" => Self::Score,
            "help" | "?" => Self::Help,
            "quit" | "exit" | "q" => Self::Quit,
            "call-clock" | "call clock" | "clock" => Self::CallClock,
            "come back" | "back" => Self::parse("come-back"),
            "request end" => Self::parse("request-end"),
            _ => (line.parse().map(Self::Number).or_else(|_| line.parse().map(Self::Action)))
                .unwrap_or_else(Self::Unclear),
        }
    }

    /// Whether it is of use only to the seat on turn.
    pub(super) fn needs_turn(&self) -> bool {
        match self {
            Self::Action(action) => matches!(
                action.kind,
                Some(Kind::PlayCard(_) | Kind::PassTurn(_) | Kind::TakeTrick(_))
            ),
            other => matches!(other, Self::Number(_)),
        }
    }
}

/// Standard input, line by line. The channel closes at its end.
pub(super) fn listen() -> mpsc::Receiver<Input> {
    let (sender, inputs) = mpsc::channel(1);
    thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        loop {
            let mut line = Vec::new();
            let read = stdin.by_ref().take(LINE_LIMIT_BYTES).read_until(b'\n', &mut line);
            if !line.ends_with(b"\n") && line.len() as u64 == LINE_LIMIT_BYTES {
                let _ = stdin.skip_until(b'\n');
            }
            let input = Input::parse(&String::from_utf8_lossy(&line));
            if !matches!(read, Ok(1..)) || sender.blocking_send(input).is_err() {
                break;
            }
        }
    });
    inputs
}
