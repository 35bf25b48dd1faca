//! Judges a history by the logs that the store ended up with. It knows nothing of the server.

use std::collections::{BTreeMap, BTreeSet};

use stich_eventlog::{Event, record};

use super::{
    history::{Entry, Told},
    store::Log,
    world::Run,
};
use crate::api::{Reason, audit, v1};

macro_rules! require {
    ($condition:expr, $($problem:tt)*) => {
        if !$condition {
            return Err(format!($($problem)*));
        }
    };
}

/// The entries about one match, each with its place in the whole history.
type Story<'a> = [(usize, &'a Entry)];

pub(super) fn check(run: &Run) -> Result<(), String> {
    for Entry { match_id, durable, told } in &run.history {
        let shown = last_shown(told);
        require!(shown <= *durable, "{match_id}: event {shown} was shown before it was durable");
    }
    require!(run.refusal.is_none(), "a sound request got {:?}", run.refusal);
    let known: BTreeSet<_> = run.history.iter().map(|it| it.match_id.as_str()).collect();
    let stored: BTreeSet<_> = run.logs.keys().map(|id| id.as_str()).collect();
    require!(known == stored, "callers know of {known:?}, and the store has {stored:?}");
    for (id, log) in &run.logs {
        let story = run.history.iter().enumerate().filter(|(_, it)| it.match_id == id.as_str());
        check_match(log, &story.collect::<Vec<_>>()).map_err(|it| format!("{id}: {it}"))?;
    }
    require!(run.has_finished, "a caller never saw the end of a match");
    Ok(())
}

fn check_match(log: &Log, story: &Story<'_>) -> Result<(), String> {
    let (events, state) = audit(record::encode(log.events.clone(), log.receipt.clone()));
    let summary = state.summary();
    let ending = summary.result.as_ref().map(v1::MatchResult::ending);
    let is_played_out = ending.is_some_and(|it| it != v1::Ending::Aborted);
    require!(is_played_out, "it stops at event {}, with {ending:?}", events.len());
    require!(log.listing.as_ref().map(|it| &it.0) == Some(&summary), "its listing is out of date");
    check_what_was_shown(&events, story)?;
    check_time_runs_forward(story)?;
    check_actions(&events, story)?;
    check_admissions(&summary, story)
}

fn last_shown(told: &Told) -> u32 {
    match told {
        Told::Admitted { .. } => 1,
        Told::View { sequence, .. } => *sequence,
        Told::Acted { answer, .. } => answer.as_ref().map_or(0, |receipt| receipt.sequence),
        Told::Streamed { after, events } => after + events.len() as u32,
        Told::Ended { after } => *after,
    }
}

/// It is in the log. Streams have no gap and no repeat, and end well only at the log's end.
fn check_what_was_shown(log: &[Event], story: &Story<'_>) -> Result<(), String> {
    for (_, entry) in story {
        let is_true = match &entry.told {
            Told::View { sequence, hash, .. }
            | Told::Acted { answer: Ok(v1::Receipt { sequence, hash, .. }), .. } => {
                log[*sequence as usize - 1].hash.0[..] == *hash
            }
            Told::Streamed { after, events } => {
                log[*after as usize..].iter().zip(events).all(|(it, shown)| it.bytes == *shown)
            }
            Told::Ended { after } => *after as usize == log.len(),
            Told::Admitted { .. } | Told::Acted { answer: Err(_), .. } => true,
        };
        require!(is_true, "what was shown at event {} is not in the log", last_shown(&entry.told));
    }
    Ok(())
}

/// A view has all that anyone had been shown when it was asked for, by whichever server.
fn check_time_runs_forward(story: &Story<'_>) -> Result<(), String> {
    let (mut most_shown_by, mut most) = (BTreeMap::new(), 0);
    for &(moment, entry) in story {
        if let Told::View { asked_at, sequence, .. } = entry.told {
            let before = most_shown_by.range(..asked_at).next_back().map_or(0, |(_, it)| *it);
            require!(sequence >= before, "a view of event {sequence} came after event {before}");
        }
        most = most.max(last_shown(&entry.told));
        most_shown_by.insert(moment, most);
    }
    Ok(())
}

/// The players' events are exactly the accepted actions, each once, however often it was sent.
fn check_actions(log: &[Event], story: &Story<'_>) -> Result<(), String> {
    let mut stored = BTreeMap::new();
    for event in log {
        if let Some(v1::match_event::Cause::Acted(it)) = &event.message.cause
            && it.actor() == v1::Actor::Player
        {
            let action = (it.seat(), it.after, it.action.as_ref().unwrap().to_string());
            let earlier = stored.insert(action, event.message.sequence);
            require!(earlier.is_none(), "event {} repeats an action", event.sequence());
        }
    }
    let mut answered = BTreeSet::new();
    for (_, entry) in story {
        let Told::Acted { seat, request, answer } = &entry.told else { continue };
        let action = (*seat, request.after, request.action.as_ref().unwrap().to_string());
        let (event, answer) = (stored.get(&action), answer.as_ref().map(|it| it.sequence));
        require!(event == answer.ok().as_ref(), "{action:?} got {answer:?}, and is {event:?}");
        let is_fair = matches!(answer, Ok(_) | Err(Reason::Stale | Reason::MatchOver));
        require!(is_fair, "{action:?}, which a view had offered, got {answer:?}");
        answered.insert(action);
    }
    let unasked = stored.keys().find(|action| !answered.contains(action));
    require!(unasked.is_none(), "nobody has sent {unasked:?}");
    Ok(())
}

/// Each request has one token, and there was one request for the match and one for each player.
fn check_admissions(summary: &v1::MatchSummary, story: &Story<'_>) -> Result<(), String> {
    let mut tokens = BTreeMap::new();
    for (_, entry) in story {
        if let Told::Admitted { request_id, token } = &entry.told {
            require!(
                *tokens.entry(request_id).or_insert(token) == token,
                "a retry got a new token"
            );
        }
    }
    let people = summary.players.iter().filter(|it| it.bot() == v1::Bot::Unspecified).count();
    let different = tokens.values().collect::<BTreeSet<_>>().len();
    require!(different == 1 + people, "{people} players and a host have {different} tokens");
    Ok(())
}
