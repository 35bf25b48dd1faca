//! What a server does for a match by itself: bots, clocks and the idle limit.

use std::{
    future::ready,
    sync::Arc,
    time::{Duration, Instant},
};

use stich_engine::{Action, Bot, Move, Seat};
use stich_eventlog::{
    AbortCause, Aborted, Acted, Actor, Cause, MatchId, MatchState, Phase, RulesVersion, SeatAction,
    Sequence, Time,
};
use stich_proto::{Rejection, v1::Reason};
use stich_store::StoreError;

use super::{
    Matches, damaged,
    draft::Draft,
    live::{Live, Snapshot},
    store_failed,
};
use crate::{keys::MatchKeys, shares::Turn};

/// The search bot takes this long whatever it holds, so that its time betrays nothing.
const SEARCH_TIME: Duration = Duration::from_millis(20);
/// It stops thinking a little before.
const THINKING_TIME: Duration = Duration::from_millis(19);

/// Bounds how long one commit keeps a thread and a match's gate.
const MOST_EVENTS_IN_A_COMMIT: usize = 64;

/// After a start, players have this long to come back before a match counts as idle. It is not
/// the whole idle limit, or a server that restarts every night would never clear a table.
const IDLE_GRACE: Duration = Duration::from_secs(3600);

const RETRY_DELAY: Duration = Duration::from_millis(250);
/// After a refusal for lack of room.
const LONG_RETRY_DELAY: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Duty {
    Challenge { seat: Seat, accused: Seat },
    BotMove { seat: Seat, bot: Bot },
    ClockMove(Seat),
    Abort(AbortCause),
}

impl Matches {
    /// Adds what bots do at once, so that a move and its answers share a commit. Returns when
    /// the next duty is due.
    pub(super) fn let_quick_bots_answer(&self, draft: &mut Draft) -> Option<Time> {
        loop {
            let (due, duty) = self.next_duty(&draft.state, draft.time.start)?;
            let is_quick = match duty {
                Duty::Challenge { .. } => true,
                Duty::BotMove { bot, .. } => bot != Bot::Search,
                Duty::ClockMove(_) | Duty::Abort(_) => false,
            };
            if !is_quick || due > draft.state.time() || draft.len() >= MOST_EVENTS_IN_A_COMMIT {
                return Some(due);
            }
            let cause = carry_out(duty, &draft.state, &draft.keys, || true);
            if cause.and_then(|cause| draft.record(&cause)).is_err() {
                return Some(due);
            }
        }
    }

    /// Does what is due for a match, and makes sure that it is attended to again.
    pub(super) async fn attend(self: Arc<Self>, id: MatchId) {
        let Err(rejection) = self.try_attend(id).await else { return };
        let retry_in = |delay| self.schedule.at_the_latest(id, self.clock.read().steady + delay);
        match rejection.reason {
            Reason::StoreUnavailable => retry_in(RETRY_DELAY),
            Reason::LimitReached => retry_in(LONG_RETRY_DELAY),
            Reason::MatchNotFound | Reason::MatchDeleted | Reason::ShuttingDown => {}
            reason => {
                tracing::error!(match_id = %id, reason = reason.name(), "clocks and bots stop")
            }
        }
    }

    async fn try_attend(self: &Arc<Self>, id: MatchId) -> Result<(), Rejection> {
        let live = self.live(id);
        let seen = self.read(&live, &self.lanes.for_upkeep()).await?;
        if !self.is_available() {
            return Err(store_failed(StoreError::Unavailable("no deadline is known".into())));
        }
        let time = self.time_in(&seen);
        let Some((due, duty)) = self.next_duty(&seen.state, time.start) else { return Ok(()) };
        if due > time.now {
            self.schedule.at_the_latest(id, time.to_steady(due));
            if let Some(store) = self.store.shared() {
                store.postpone(id, seen.state.sequence(), time.to_wall(due)).await.ok();
            }
            return Ok(());
        }
        let arrival = live.arrival.notified();
        let is_attended = is_attended(&live, &seen.state);
        if !is_attended && !matches!(duty, Duty::Abort(_)) {
            self.disk.admit(self.store.disk_space(), seen.table.owner)?;
        }
        let Some(claim) = live.claim_duty(seen.state.sequence()) else { return Ok(()) };
        let prepared = tokio::select! {
            biased;
            prepared = self.prepare(&seen, duty, is_attended) => Some(prepared?),
            () = arrival, if !is_attended => None,
        };
        drop(claim);
        // A player's stream opens after the deal, and must not wait behind the unattended tables.
        let Some((cause, turn)) = prepared else {
            self.schedule.at_the_latest(id, time.to_steady(due));
            return Ok(());
        };
        let events = self.record_if_due(&live, &seen, duty, &cause).await?;
        if turn.is_some() {
            self.pace.charge(events);
        }
        Ok(())
    }

    /// What to record, and for an unattended table its turn to do so.
    async fn prepare(
        &self,
        seen: &Arc<Snapshot>,
        duty: Duty,
        is_attended: bool,
    ) -> Result<(Cause, Option<Turn>), Rejection> {
        let cause = match duty {
            Duty::BotMove { bot: Bot::Search, .. } => self.search(seen, duty, is_attended).await?,
            _ => carry_out(duty, &seen.state, &seen.keys, || true)?,
        };
        if is_attended {
            return Ok((cause, None));
        }
        let turn = self.lanes.unattended.queue(seen.table.owner).turn().await;
        self.pace.wait().await;
        Ok((cause, Some(turn)))
    }

    /// While a duty has waited, someone may have acted, or an outage may have moved the deadline.
    /// Returns how many events it has added.
    async fn record_if_due(
        self: &Arc<Self>,
        live: &Arc<Live>,
        seen: &Snapshot,
        duty: Duty,
        cause: &Cause,
    ) -> Result<u32, Rejection> {
        let decide = |snapshot: &Arc<Snapshot>| {
            self.ensure_running()?;
            let (time, end) = (self.time_in(snapshot), snapshot.state.sequence());
            let next = self.next_duty(&snapshot.state, time.start);
            let is_still_due = snapshot.state.hash() == seen.state.hash()
                && self.is_available()
                && next.is_some_and(|(due, still)| due <= time.now && still == duty);
            if !is_still_due {
                self.schedule.update(live.id, next.map(|(due, _)| time.to_steady(due)));
                return Ok((None, end));
            }
            let mut draft = Draft::on(snapshot, time);
            draft.record(cause)?;
            Ok((Some(draft), end))
        };
        let queue = self.lanes.for_upkeep();
        let (next, before) = self.change(live, &queue, |it| ready(decide(&it))).await?;
        Ok(next.state.sequence().0 - before.0)
    }

    /// Thinks off the async threads, and without holding the match up.
    async fn search(
        &self,
        seen: &Arc<Snapshot>,
        duty: Duty,
        is_attended: bool,
    ) -> Result<Cause, Rejection> {
        let lane = if is_attended { &self.lanes.searches } else { &self.lanes.idle_searches };
        let turn = lane.queue(seen.table.owner).turn().await;
        self.ensure_running()?;
        let (seen, started) = (seen.clone(), Instant::now());
        let keep_going = move || started.elapsed() < THINKING_TIME;
        let think = move || carry_out(duty, &seen.state, &seen.keys, keep_going);
        let thinking = async {
            if !is_attended {
                return turn.in_background(move |_| think()).await;
            }
            let cut_short =
                |_| Rejection::new(Reason::StoreUnavailable, "the search was cut short");
            tokio::task::spawn_blocking(think).await.map_err(cut_short)?
        };
        tokio::join!(thinking, tokio::time::sleep(SEARCH_TIME)).0
    }

    /// What is due first, and when; `None` once the match is over. No wait counts from before `start`.
    fn next_duty(&self, state: &MatchState, start: Time) -> Option<(Time, Duty)> {
        if state.is_over() {
            return None;
        }
        let timeout = match state.turn() {
            Some(seat) => Duty::ClockMove(seat),
            None => Duty::Abort(AbortCause::CutMissing),
        };
        let idle =
            (idle_deadline(state, start, self.limits.idle_limit), Duty::Abort(AbortCause::Idle));
        let duties = [bot_duty(state), state.deadline(start).map(|due| (due, timeout)), Some(idle)];
        duties.into_iter().flatten().min_by_key(|&(due, _)| due)
    }
}

/// Whether a person is there: one who is not away, and has acted or is watching.
fn is_attended(live: &Live, state: &MatchState) -> bool {
    state.roster().people().iter().any(|seat| {
        let attendance = state.attendance()[seat];
        let has_acted = attendance.last_action > Sequence::ZERO;
        !attendance.is_away() && (has_acted || live.seat_streams[seat].in_use() > 0)
    })
}

/// A bot challenges before any moves. It waits for its delay, but never until its clock runs out.
fn bot_duty(state: &MatchState) -> Option<(Time, Duty)> {
    let (turn, settings) = (state.turn()?, state.settings());
    let bot_at = |seat| state.roster().at(seat)?.bot();
    let challenge = turn.clockwise().into_iter().find_map(|seat| {
        bot_at(seat)?;
        Some(Duty::Challenge { seat, accused: Bot::challenge(&state.game().sight(seat)?)? })
    });
    let duty = challenge.or_else(|| Some(Duty::BotMove { seat: turn, bot: bot_at(turn)? }))?;
    let delay =
        settings.bot_delay.unwrap_or_default().min(settings.turn_limit.unwrap_or(Duration::MAX));
    Some((state.waiting_since() + delay, duty))
}

/// The idle limit is never shorter than twice the turn or call limit or, while cuts can be due, the
/// cut limit.
fn idle_deadline(state: &MatchState, start: Time, idle_limit: Duration) -> Time {
    let settings = state.settings();
    let for_cuts = match state.phase() {
        Phase::Cutting => settings.time_for_cuts(),
        _ => settings.cut_limit.unwrap_or_default(),
    };
    let can_be_called = state.version() >= RulesVersion::V2 && settings.turn_limit.is_none();
    let for_a_call = can_be_called.then(|| settings.time_when_called()).or(settings.call_limit);
    let clocks = 2 * for_cuts.max(settings.turn_limit.max(for_a_call).unwrap_or_default());
    let grace = idle_limit.min(IDLE_GRACE).max(clocks);
    (state.active_at() + idle_limit.max(clocks)).max(start + grace)
}

fn carry_out(
    duty: Duty,
    state: &MatchState,
    keys: &MatchKeys,
    keep_going: impl FnMut() -> bool,
) -> Result<Cause, Rejection> {
    let after = state.sequence();
    let acted = |seat, actor, action| {
        Cause::Acted(Acted {
            seat,
            action: SeatAction::Game(action),
            actor,
            after,
            signature: None,
        })
    };
    let moved = |seat, actor, it: Option<Move>| {
        it.map(|it| acted(seat, actor, Action::Move(it)))
            .ok_or_else(|| damaged("a seat has no move"))
    };
    match duty {
        Duty::Challenge { seat, accused } => {
            Ok(acted(seat, Actor::Bot, Action::Challenge(accused)))
        }
        Duty::BotMove { seat, bot } => {
            let (sight, mut luck) = (state.game().sight(seat), keys.bot_luck(after));
            moved(seat, Actor::Bot, sight.and_then(|it| bot.choose(&it, &mut luck, keep_going)))
        }
        Duty::ClockMove(seat) => moved(seat, Actor::Clock, state.clock_move()),
        Duty::Abort(cause) => Ok(Cause::Aborted(Aborted { cause, note: String::new() })),
    }
}
