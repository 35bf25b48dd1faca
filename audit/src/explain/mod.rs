//! One moment, deal or score, with all that bears on it.

mod attempt;
mod deal;
mod moment;
mod score;

pub use attempt::{Attempt, Legality};
pub use deal::{Commitment, CutProof, DealProof, Origin, RoundDeal, deals};
pub use moment::{Author, Explanation, Lot, Question, Situation, Subject, moment};
pub use score::{Entry, RoundScore, scores};
use stich_engine::{Outcome, Seat};
use stich_story::Moment;

use crate::{Finding, Match, NoSuchMoment};

/// Why a question has no answer.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unanswered {
    #[error(transparent)]
    Moment(#[from] NoSuchMoment),
    #[error("nobody is on turn there, so the action to try needs a seat")]
    NobodyOnTurn,
    #[error("the action to try needs the hand of {0}, which the viewer cannot see")]
    HandHidden(Seat),
    #[error("the match cannot be followed as far as a deal: {0}")]
    StopsBeforeDeal(Finding),
    #[error("no cards were dealt in this match")]
    NotDealt,
    #[error("there is no round {round}: the rounds that can be followed are {first} to {last}")]
    NoSuchRound { round: u32, first: u32, last: u32 },
}

/// One round's moments.
struct Round<'a> {
    number: u32,
    dealt: &'a Moment,
    /// Those after the deal, up to the one that ends the round.
    played: &'a [Moment],
    end: Option<&'a Moment>,
}

/// That round, or all.
fn rounds(loaded: &Match, only: Option<u32>) -> Result<Vec<Round<'_>>, Unanswered> {
    let ends_round =
        |it: &Moment| it.outcomes.iter().any(|it| matches!(it, Outcome::RoundEnded { .. }));
    let mut rounds = Vec::new();
    for dealt in &loaded.moments {
        if let Some(&Outcome::RoundStarted { round, .. }) = dealt.outcomes.last() {
            let later = loaded.moments.get(dealt.number as usize..).unwrap_or_default();
            let played = later.split_inclusive(ends_round).next().unwrap_or_default();
            let end = played.last().filter(|it| ends_round(it));
            rounds.push(Round { number: round, dealt, played, end });
        }
    }
    let Some((first, last)) = rounds.first().zip(rounds.last()).map(|(a, b)| (a.number, b.number))
    else {
        let finding = loaded.report.findings.first().cloned();
        return Err(finding.map_or(Unanswered::NotDealt, Unanswered::StopsBeforeDeal));
    };
    rounds.retain(|it| only.is_none_or(|only| it.number == only));
    match only {
        Some(round) if rounds.is_empty() => Err(Unanswered::NoSuchRound { round, first, last }),
        _ => Ok(rounds),
    }
}
