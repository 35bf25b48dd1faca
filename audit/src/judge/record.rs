//! The audit of a record: the chain, the signer, and then every event by `stich_eventlog::replay`.

use stich_engine::{Action, Outcome, PerSeat, Seat};
use stich_eventlog::{
    AbortCause, Acted, Cause, Event, EventFault, FaultReason, Ground, MatchState, Occupant,
    RevealedSecrets, RulesVersion, SeatAction, Sequence, Step, check_chain, check_receipt,
    replay_while,
};
use stich_proto::{Printable, v1};
use stich_story::{By, Draw, Moment, prose, seat_and_name};

use super::{Audited, Effort, Evidence, Log, signer};
use crate::{NoteKind, Rematch, Report, Seal, SeatHolder, Unjudged};

/// The report on a file that starts as a record, but cannot be taken apart.
pub(super) fn damaged(why: String) -> Audited {
    let mut report = Report { seal: Some(Seal::default()), ..Report::default() };
    report.find(Sequence::FIRST.into(), FaultReason::ChainBroken, why);
    Audited { report, refused: None, log: None }
}

pub(super) fn judge(
    record: v1::MatchRecord,
    evidence: &Evidence,
    Effort { signatures, is_wanted }: Effort<'_>,
    mut moments: Option<&mut Vec<Moment>>,
) -> Result<Audited, Unjudged> {
    let mut report = Report::default();
    let mut seal =
        Seal { events: Sequence::at_index(record.events.len()).0 - 1, ..Seal::default() };
    let (events, undecodable) = Event::decode_log(record.events.iter().cloned());
    // A newer version may mean something else by all the rest.
    let version = events.first().and_then(Event::created).map(|it| it.rules_version);
    if let Some(Err(unknown)) = version.filter(|&it| it > 0).map(RulesVersion::from_number) {
        return Err(Unjudged::VersionUnknown(unknown));
    }
    let secrets = RevealedSecrets::in_log(&events);
    // The rules are judged only as far as the chain holds, so each fault is found once.
    let chain = check_chain(&events).err();
    let chained = chain.as_ref().and_then(|it| events.get(..it.sequence.index()?));
    let chained = chained.unwrap_or(&events);
    let visit = |step: Step<'_>| {
        observe(&mut report, &mut seal, step);
        moments.iter_mut().for_each(|moments| moments.push(Moment::of_event(step)));
    };
    let is_broken_at_first = chained.is_empty() && !record.events.is_empty();
    let fold = || replay_while(is_wanted, chained, &secrets, signatures, visit);
    let folded = (!is_broken_at_first).then(fold);
    if !is_wanted() {
        return Err(Unjudged::Abandoned);
    }
    let (state, fault) = match folded.transpose() {
        Ok(state) => (state, None),
        Err(stop) => (stop.sound.map(|state| *state), Some(stop.at)),
    };
    let refused =
        state.as_ref().and_then(|it| action_of(events.get(it.sequence().next().index()?)?));
    let receipt = undecodable.or_else(|| check_receipt(&events, record.receipt.as_ref()).err());
    if chain.is_none() && receipt.is_none() {
        seal.receipt.clone_from(&record.receipt);
    }
    for EventFault { sequence, fault } in [chain, fault, receipt].into_iter().flatten() {
        report.find(sequence.max(Sequence::FIRST).into(), &fault, fault.to_string());
    }
    if let Some(state) = &state {
        conclude(&mut report, &mut seal, state, &events);
    }
    signer::check(&mut report, &mut seal, &record.events, events.first(), evidence);
    report.seal = Some(seal);
    let log = state.map(|state| Log { events, receipt: record.receipt, state });
    Ok(Audited { report, refused, log })
}

fn action_of(event: &Event) -> Option<(Seat, Action)> {
    match Cause::from_proto(event.message.cause.as_ref()).ok()? {
        Cause::Acted(Acted { seat, action: SeatAction::Game(action), .. }) => Some((seat, action)),
        _ => None,
    }
}

fn observe(report: &mut Report, seal: &mut Seal, step: Step<'_>) {
    let (Some(before), Some(cause)) = (step.before, step.cause) else { return };
    let at = step.after.sequence().into();
    match cause {
        Cause::Joined(it) => seal.actions[it.player.seat] = Default::default(),
        Cause::Removed(it) => {
            let name = before.roster().at(it.seat).map(|it| it.player().name.to_string());
            let by = if it.by_operator { "operator" } else { "host" };
            let who = seat_and_name(it.seat, name.as_deref());
            report.note(at, NoteKind::Removed, format!("{who} was removed by the {by}"));
        }
        Cause::Aborted(it) => {
            seal.abort_cause = Some(it.cause);
            let mut message = format!("the match was aborted {}", why_aborted(it.cause, before));
            if !it.note.is_empty() {
                message += &format!(", with the note \"{}\"", Printable(&it.note));
            }
            report.note(at, NoteKind::Aborted, message);
        }
        Cause::Acted(acted @ Acted { seat, .. }) => {
            let (by, tally) = (By::of(acted, before, step.after), &mut seal.actions[*seat]);
            *match by {
                By::Player { signed: true, .. } => &mut tally.signed,
                By::Player { .. } | By::Unrecorded => &mut tally.unsigned,
                By::Bot => &mut tally.by_bot,
                By::Clock(_) => &mut tally.by_clock,
            } += 1;
            if let SeatAction::Game(action) = acted.action {
                report.witness(at, before.game(), (*seat, action), step.outcomes);
                if let By::Clock(draw) = by {
                    report.note(at, NoteKind::ClockMove, clock_note(*seat, action, draw));
                    if draw.makes_away {
                        let message = format!("{seat} is away from here until it next acts");
                        report.note(at, NoteKind::Away, message);
                    }
                }
            } else if let SeatAction::CallClock(on) = acted.action {
                let limit = prose::seconds(before.settings().time_when_called());
                let message = format!("{seat} called the clock on {on}, which then had {limit}");
                report.note(at, NoteKind::ClockCalled, message);
            } else if step.after.is_over() {
                let message = format!("the match was aborted: {seat} left while cuts were due");
                report.note(at, NoteKind::Aborted, message);
            }
        }
    }
    if let Some(Outcome::RoundStarted { round, .. }) = step.outcomes.last()
        && before.settings().open_deal(*round).is_none()
    {
        report.shuffled_deals.extend(step.after.game().dealt());
    }
}

fn why_aborted(cause: AbortCause, before: &MatchState) -> String {
    match cause {
        AbortCause::Host => "by its host".into(),
        AbortCause::Operator => "by the operator".into(),
        AbortCause::Idle => "because nobody acted for too long".into(),
        AbortCause::Restored => "on being restored from a backup; later events may be lost".into(),
        AbortCause::CutMissing => {
            format!("because no cut came from {}", prose::list(before.roster().cuts_due().iter()))
        }
    }
}

fn clock_note(seat: Seat, action: Action, draw: Draw) -> String {
    let (taken, allowed) = (prose::seconds(draw.taken), prose::seconds(draw.allowed));
    let lot = if draw.lot.is_some() { "as the lot gives" } else { "by a lot that is still secret" };
    let ground = match draw.ground {
        Ground::TurnLimit => String::new(),
        Ground::Called(call) => format!(" since {} called the clock at event {}", call.by, call.at),
        Ground::Away => " while it was away".to_owned(),
    };
    let time = format!("after {taken}, with {allowed} allowed{ground}");
    format!("the clock chose {action} for {seat} {time}, {lot}")
}

fn conclude(report: &mut Report, seal: &mut Seal, state: &MatchState, events: &[Event]) {
    report.conclude(state.sequence().0, state.game());
    report.players =
        PerSeat::from_fn(|seat| state.roster().at(seat).map(seat_holder).unwrap_or_default());
    (seal.created_at, seal.last_hash) = (Some(state.create_time()), state.hash());
    seal.has_free_seat = !state.roster().is_full();
    seal.title_holders = state.title_holders();
    let previous = state.created().previous.clone();
    seal.rematch = previous.map(|previous| Rematch { previous, is_confirmed: false });
    seal.open_deals = state.settings().open_deal_count();
    if seal.open_deals > 0 {
        let rounds = match seal.open_deals {
            1 => "round 1".to_owned(),
            last => format!("rounds 1 to {last}"),
        };
        let message = format!("the host chose the cards of {rounds}, and anyone could see them");
        report.note(Sequence::FIRST.into(), NoteKind::OpenDeals, message);
    }
    if state.turn().is_some() && state.secret().is_none() {
        note_secret_round(report, state, events);
    }
}

fn note_secret_round(report: &mut Report, state: &MatchState, events: &[Event]) {
    let starts_round = |event: &Event| {
        let last = event.message.outcomes.last().and_then(|it| it.kind.as_ref());
        matches!(last, Some(v1::outcome::Kind::RoundStarted(_)))
    };
    let (round, last) = (state.game().table().round, state.sequence());
    let dealt = events.iter().take(last.0 as usize).rposition(starts_round).unwrap_or(0);
    let dealt = Sequence::at_index(dealt);
    let checked = match last.0 - dealt.0 {
        0 => "nobody has acted in it".to_owned(),
        _ if state.game().hands().is_some() => {
            "its deal is open, so only the clock's lots cannot be checked".to_owned()
        }
        more => format!(
            "{} could be checked only against the chain, the signatures and the cards on the table",
            if more == 1 {
                format!("event {last}")
            } else {
                format!("events {} to {last}", dealt.next())
            }
        ),
    };
    let message = format!("the secret of round {round} is not revealed: {checked}");
    report.note(dealt.into(), NoteKind::RoundStillSecret, message);
}

fn seat_holder(occupant: &Occupant) -> SeatHolder {
    let it = occupant.player();
    SeatHolder {
        honorific: it.honorific,
        bot: it.bot,
        key: it.key.map(|key| key.to_bytes()),
        has_cut: occupant.entropy.is_some(),
        joined_at: occupant.joined_at,
        left_at: occupant.left_at,
        ..SeatHolder::named(it.name.as_str())
    }
}
