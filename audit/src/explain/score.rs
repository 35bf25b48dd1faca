//! Each point traced to its trick, and each place to its move.

use stich_engine::{
    CardSet, FinishedTrick, Layout, MatchResult, Outcome, PerSeat, RoundScores, Seat,
};
use stich_story::Frame;

use super::{Round, Unanswered, rounds};
use crate::{FalsePass, Match, Position};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RoundScore {
    pub round: u32,
    pub entries: Vec<(Position, Entry)>,
    /// Until it has, its points do not count.
    pub has_ended: bool,
}

/// Something that bears on the result.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Entry {
    /// A trick that costs points: for these `cards`, and perhaps for being won at all.
    Trick {
        number: u8,
        trick: FinishedTrick,
        cards: CardSet,
        is_penalty_itself: bool,
    },
    /// A seat has laid its last card, for points or, without those, for a place.
    WentOut {
        seat: Seat,
        place: u8,
        points: Option<i32>,
    },
    Caught {
        seat: Seat,
        points: i32,
        passes: Vec<FalsePass>,
    },
    Scored(RoundScores),
    /// In a game without points, the cards that are still held decide the last places.
    Ended {
        result: MatchResult,
        held: Option<PerSeat<u8>>,
    },
}

/// Of that round, or of all.
pub fn scores(loaded: &Match, only: Option<u32>) -> Result<Vec<RoundScore>, Unanswered> {
    let trace = |round: Round<'_>| {
        let entries = round.played.iter().flat_map(|moment| {
            let (frame, _) = moment.frames(loaded.before(moment));
            let entries = frame.outcomes.iter().flat_map(move |it| entries(loaded, &frame, it));
            entries.map(move |entry| (moment.into(), entry))
        });
        RoundScore {
            round: round.number,
            entries: entries.collect(),
            has_ended: round.end.is_some(),
        }
    };
    Ok(rounds(loaded, only)?.into_iter().map(trace).collect())
}

fn entries(loaded: &Match, frame: &Frame<'_>, outcome: &Outcome) -> Vec<Entry> {
    let table = frame.game.table();
    let points = |seat: Seat| Some(table.layout?.scores()?[seat]);
    match (*outcome, table.layout) {
        (Outcome::TrickWon(trick), Some(Layout::Tricks(round))) if trick.points != 0 => {
            let (contract, left) = (round.contract(), round.tricks_left());
            vec![Entry::Trick {
                number: table.rules.hand_size() as u8 - left,
                trick,
                cards: trick.trick.cards() & contract.penalty_cards(round.house()),
                is_penalty_itself: contract.penalises_trick(left == 0),
            }]
        }
        (Outcome::WentOut { seat, place }, _) => {
            vec![Entry::WentOut { seat, place, points: points(seat) }]
        }
        (Outcome::FalsePassCaught(seats), _) => {
            let caught = |seat| {
                let passes = loaded.report.false_passes.iter().copied();
                let passes = passes.filter(|it| it.round == table.round && it.seat == seat);
                Entry::Caught { seat, points: points(seat).unwrap_or(0), passes: passes.collect() }
            };
            seats.iter().map(caught).collect()
        }
        (Outcome::RoundEnded { scores: Some(it), .. }, _) => vec![Entry::Scored(it)],
        (Outcome::MatchEnded(result), _) => {
            let held = (!table.rules.has_points()).then_some(table.seen.counts);
            vec![Entry::Ended { result, held }]
        }
        _ => Vec::new(),
    }
}
