//! `ExplainStep`.

use stich_engine::{Action, Outcome, Seat};
use stich_eventlog::{
    Fault, Ground, Roster, SeatAction, Time,
    convert::{self, action_to_proto, cards_to_proto, optional_seat_number, seat_number},
    table_view, viewer_view,
};
use stich_proto::{
    Rejection,
    v1::{self, explain_step_response::Kind},
};
use stich_story::{Eyes, Language, Moment, Narrator};

use super::{
    deal_proofs, move_to_proto, score_traces,
    steps::Telling,
    verdict::{false_pass, verdict_number},
};
use crate::{
    Match, Playback, Reason,
    explain::{self, Attempt, Author, Legality, Lot, Question, Situation, Subject, Unanswered},
};

pub fn explain_step(
    playback: &Playback,
    request: &v1::ExplainStepRequest,
    language: Option<Language>,
) -> Result<v1::ExplainStepResponse, Rejection> {
    let (loaded, question) = (playback.loaded(), question(request)?);
    let it = explain::moment(loaded, question)?;
    let telling =
        Telling { playback, eyes: question.viewer.map_or(Eyes::All, Eyes::Seat), language };
    let (kind, acted) = match it.subject {
        Subject::Action { seat, action, .. } => (Kind::Action, Some((seat, action))),
        Subject::Other { .. } => (Kind::Other, None),
        Subject::Refused { seat, action, .. } => (Kind::Refused, Some((seat, action))),
        Subject::Open { .. } => (Kind::Open, None),
    };
    let (seat, action) = acted.unzip();
    let moment = loaded.at(question.number).ok();
    let (deal, score) = match (moment, question.viewer) {
        (Some(moment), None) => proofs(loaded, moment)?,
        _ => (None, None),
    };
    let words = telling.narrator(question.number);
    Ok(v1::ExplainStepResponse {
        kind: kind.into(),
        sequence: question.number,
        line: moment.and_then(|it| it.line).unwrap_or(0),
        time: it.time.map(Time::to_proto),
        seat: optional_seat_number(seat.or(it.author.map(|(seat, _)| seat))),
        action: action.map(action_to_proto),
        author: it.author.map(|(_, it)| author(it)),
        situation: it.situation.as_ref().map(situation),
        lot: it.lot.flatten().map(lot),
        false_pass: it.false_pass.as_ref().map(false_pass),
        sentences: moment.map(|it| telling.sentences(it)).unwrap_or_default(),
        next: optional_seat_number(it.next),
        attempt: it.attempt.as_ref().map(|it| attempt(it, &words)),
        deal,
        score,
        verdict: verdict_number(&loaded.report),
    })
}

impl From<Unanswered> for Rejection {
    fn from(why: Unanswered) -> Self {
        match why {
            Unanswered::Moment(why) => why.into(),
            Unanswered::NobodyOnTurn | Unanswered::HandHidden(_) => Self::malformed("seat", why),
            Unanswered::NoSuchRound { .. } => Self::malformed("round", why),
            Unanswered::StopsBeforeDeal(_) | Unanswered::NotDealt => {
                Self::new(v1::Reason::MatchNotStarted, why.to_string())
            }
        }
    }
}

fn question(request: &v1::ExplainStepRequest) -> Result<Question, Rejection> {
    let seat: Option<Seat> = convert::optional_seat(request.seat, "seat")?;
    let action = |action| match SeatAction::from_proto(Some(action))? {
        SeatAction::Game(action) => Ok::<Action, _>(action),
        _ => Err(Rejection::malformed("action", "must be a move, a challenge or a request to end")),
    };
    Ok(Question {
        number: request.sequence,
        viewer: convert::optional_seat(request.viewer, "viewer")?,
        attempt: request.action.as_ref().map(action).transpose()?.map(|action| (seat, action)),
    })
}

/// Of the round that the moment deals, and of the one that it ends.
fn proofs(
    loaded: &Match,
    moment: &Moment,
) -> Result<(Option<v1::DealProof>, Option<v1::ScoreTrace>), Unanswered> {
    let (mut deal, mut score) = (None, None);
    for outcome in &moment.outcomes {
        match *outcome {
            Outcome::RoundStarted { round, .. } => deal = deal_proofs(loaded, Some(round))?.pop(),
            Outcome::RoundEnded { round, .. } => score = score_traces(loaded, Some(round))?.pop(),
            _ => {}
        }
    }
    Ok((deal, score))
}

fn author(author: Author) -> v1::Author {
    let by = |actor: v1::Actor| v1::Author { actor: actor.into(), ..Default::default() };
    match author {
        Author::KeyHolder { key, after } => {
            v1::Author { public_key: key.into(), after: after.0, ..by(v1::Actor::Player) }
        }
        Author::Player => by(v1::Actor::Player),
        Author::Bot { since } => {
            v1::Author { left_at: since.unwrap_or_default().0, ..by(v1::Actor::Bot) }
        }
        Author::Clock(draw) => {
            let call = if let Ground::Called(call) = draw.ground { Some(call) } else { None };
            v1::Author {
                time_allowed: draw.allowed.try_into().ok(),
                time_taken: draw.taken.try_into().ok(),
                called_by: optional_seat_number(call.map(|it| it.by)),
                called_at: call.map_or(0, |it| it.at.0),
                away: draw.ground == Ground::Away,
                ..by(v1::Actor::Clock)
            }
        }
        Author::Unrecorded => by(v1::Actor::Unspecified),
    }
}

fn situation(&Situation { ref table, seat, held, legal }: &Situation) -> v1::Situation {
    v1::Situation {
        seat: seat_number(seat),
        hand_known: held.is_some(),
        held: held.map(cards_to_proto).unwrap_or_default(),
        legal_moves: legal.iter().map(move_to_proto).collect(),
        side_actions: table.side_actions(seat).map(action_to_proto).collect(),
        table: Some(viewer_view(table_view(table, &Roster::default()), table, None, |_| None)),
    }
}

fn lot(Lot { number, moves_before, choices, drawn }: Lot) -> v1::Lot {
    v1::Lot { number, moves_before, choices, drawn: Some(move_to_proto(drawn)) }
}

fn attempt(it: &Attempt, words: &Narrator<'_>) -> v1::Attempt {
    use v1::attempt::Legality as Told;
    let judged = |legality: Told| v1::Attempt {
        seat: seat_number(it.seat),
        action: Some(action_to_proto(it.action)),
        legality: legality.into(),
        rule: words.rule(it.rule),
        results: it.results.iter().map(|news| words.sentence(news)).collect(),
        ..Default::default()
    };
    match it.legality {
        Legality::Legal => judged(Told::Legal),
        Legality::Unknown => judged(Told::Unknown),
        Legality::FalsePass(fitted) => {
            v1::Attempt { fitted: cards_to_proto(fitted), ..judged(Told::FalsePass) }
        }
        Legality::Refused(refusal) => v1::Attempt {
            reason: Reason::from(&Fault::from(refusal)).name().into(),
            refusal: words.refusal(refusal.kind),
            ..judged(Told::Illegal)
        },
    }
}
