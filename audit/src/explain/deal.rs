//! From the commitment and the cuts to the hands.

use stich_engine::{Deal, PerSeat, Seat};
use stich_eventlog::{Occupant, RevealedSecrets, Secret, Secrets, Sequence};
use stich_proto::Hash;
use stich_story::{By, Happening};

use super::{Round, Unanswered, rounds};
use crate::{Log, Match, Position};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DealProof {
    /// `None` for a transcript, which proves nothing of the shuffle.
    pub commitment: Option<Commitment>,
    pub rounds: Vec<RoundDeal>,
}

/// What was fixed before any card was dealt.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Commitment {
    /// The server's, to every round's secret.
    pub hash: Hash,
    pub cuts: PerSeat<Option<CutProof>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CutProof {
    pub entropy: [u8; 32],
    /// The join, which has its hash.
    pub bound_at: Sequence,
    pub revealed_at: Sequence,
    pub is_signed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RoundDeal {
    pub round: u32,
    pub dealer: Seat,
    pub at: Position,
    pub origin: Origin,
}

/// Where a round's hands come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A transcript says so.
    Typed(Deal),
    /// The host chose them.
    Open(Deal),
    /// Nothing that can be followed tells them.
    Unknown,
    /// `revealed_at` is `None` where the audit stops before the round's end.
    Shuffled { secret: Secret, revealed_at: Option<Position>, seed: Hash, deal: Deal },
}

/// Of that round, or of all.
pub fn deals(loaded: &Match, only: Option<u32>) -> Result<DealProof, Unanswered> {
    let log = loaded.log.as_ref().map(|log| (log, RevealedSecrets::in_log(&log.events)));
    let deal = |round: Round<'_>| RoundDeal {
        round: round.number,
        dealer: round.dealt.game.table().dealer,
        at: round.dealt.into(),
        origin: match &log {
            Some((log, secrets)) => recompute(log, secrets, &round),
            None => round.dealt.game.dealt().copied().map_or(Origin::Unknown, Origin::Typed),
        },
    };
    let commitment = loaded.log.as_ref().map(|log| Commitment {
        hash: log.state.created().commitment,
        cuts: PerSeat::from_fn(|seat| cut(loaded, log.state.roster().at(seat)?)),
    });
    Ok(DealProof { commitment, rounds: rounds(loaded, only)?.into_iter().map(deal).collect() })
}

fn cut(loaded: &Match, occupant: &Occupant) -> Option<CutProof> {
    loaded.moments.iter().find_map(|moment| match moment.happening {
        Happening::Cut { seat, by } if seat == occupant.player().seat => Some(CutProof {
            entropy: occupant.entropy?,
            bound_at: occupant.joined_at,
            revealed_at: Sequence(moment.number),
            is_signed: matches!(by, By::Player { signed: true, .. }),
        }),
        _ => None,
    })
}

fn recompute(log: &Log, secrets: &RevealedSecrets, round: &Round<'_>) -> Origin {
    let (settings, game) = (log.state.settings(), &round.dealt.game);
    if let Some(&deal) = settings.open_deal(round.number) {
        return Origin::Open(deal);
    }
    // The fold deals a round only from a secret that hashes back to the commitment.
    let Some(secret) = secrets.of_round(round.number).filter(|_| game.dealt().is_some()) else {
        return Origin::Unknown;
    };
    let seed = Hash::deal_seed(&secret, &log.state.roster().cuts());
    let deal = settings.rules.shuffled_deal(&seed.0, game.table().dealer);
    Origin::Shuffled { secret, revealed_at: round.end.map(Position::from), seed, deal }
}
