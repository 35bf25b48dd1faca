//! Where each deal comes from, and each point.

use stich_engine::{Deal, Seat};
use stich_eventlog::convert::{self, cards_to_proto, scores_to_proto, seat_number};
use stich_proto::v1::{self, deal_proof, score_entry::Kind};

use super::verdict::false_pass;
use crate::{
    Match,
    explain::{self, Commitment, CutProof, Entry, Origin, RoundDeal, RoundScore, Unanswered},
};

/// Of that round, or of all.
pub fn deal_proofs(loaded: &Match, only: Option<u32>) -> Result<Vec<v1::DealProof>, Unanswered> {
    let proof = explain::deals(loaded, only)?;
    Ok(proof.rounds.iter().map(|it| deal_proof(it, proof.commitment.as_ref())).collect())
}

/// Of that round, or of all.
pub fn score_traces(loaded: &Match, only: Option<u32>) -> Result<Vec<v1::ScoreTrace>, Unanswered> {
    Ok(explain::scores(loaded, only)?.iter().map(score_trace).collect())
}

fn deal_proof(round: &RoundDeal, commitment: Option<&Commitment>) -> v1::DealProof {
    let cuts = commitment.into_iter().flat_map(|it| it.cuts.iter());
    let cuts: Vec<_> = cuts.filter_map(|(seat, it)| Some(cut_proof(seat, (*it)?))).collect();
    let dealt = |origin: deal_proof::Origin, deal: Option<Deal>| v1::DealProof {
        round: round.round,
        dealer: seat_number(round.dealer),
        sequence: round.at.number,
        line: round.at.line.unwrap_or(0),
        origin: origin.into(),
        deal: deal.as_ref().map(convert::deal_to_proto),
        commitment: commitment.map(|it| it.hash.to_vec()).unwrap_or_default(),
        cuts,
        ..Default::default()
    };
    match round.origin {
        Origin::Typed(deal) => dealt(deal_proof::Origin::Typed, Some(deal)),
        Origin::Open(deal) => dealt(deal_proof::Origin::Open, Some(deal)),
        Origin::Unknown => dealt(deal_proof::Origin::Unknown, None),
        Origin::Shuffled { secret, revealed_at, seed, deal } => v1::DealProof {
            secret: secret.into(),
            revealed_at: revealed_at.map_or(0, |at| at.number),
            seed: seed.to_vec(),
            ..dealt(deal_proof::Origin::Shuffled, Some(deal))
        },
    }
}

fn cut_proof(seat: Seat, it: CutProof) -> v1::CutProof {
    v1::CutProof {
        seat: seat_number(seat),
        entropy: it.entropy.into(),
        bound_at: it.bound_at.0,
        revealed_at: it.revealed_at.0,
        signed: it.is_signed,
    }
}

fn score_trace(round: &RoundScore) -> v1::ScoreTrace {
    let mut trace =
        v1::ScoreTrace { round: round.round, ended: round.has_ended, ..Default::default() };
    for (at, entry) in &round.entries {
        let of = |kind: Kind, seat: Seat, points: i32| v1::ScoreEntry {
            kind: kind.into(),
            sequence: at.number,
            line: at.line.unwrap_or(0),
            seat: seat_number(seat),
            points,
            ..Default::default()
        };
        match *entry {
            Entry::Trick { number, trick, cards, is_penalty_itself } => {
                trace.entries.push(v1::ScoreEntry {
                    trick_number: number.into(),
                    plays: convert::plays_to_proto(&trick.trick),
                    costly_cards: cards_to_proto(cards),
                    costs_itself: is_penalty_itself,
                    ..of(Kind::Trick, trick.seat, trick.points)
                });
            }
            Entry::WentOut { seat, place, points } => {
                let out = of(Kind::WentOut, seat, points.unwrap_or(0));
                trace.entries.push(v1::ScoreEntry { place: place.into(), ..out });
            }
            Entry::Caught { seat, points, ref passes } => {
                let false_passes = passes.iter().map(false_pass).collect();
                trace
                    .entries
                    .push(v1::ScoreEntry { false_passes, ..of(Kind::Caught, seat, points) });
            }
            Entry::Scored(it) => {
                trace.scores = scores_to_proto(&it.scores);
                trace.totals = scores_to_proto(&it.totals);
            }
            Entry::Ended { result, .. } => trace.result = Some(convert::result_to_proto(&result)),
        }
    }
    trace
}
