//! The flawed client's checks of rules version 2.

use anyhow::{Result, ensure};
use stich_proto::v1::{self, match_event::Cause, outcome, seat_action::Kind};

use crate::has;

pub(crate) fn check(
    before: &[v1::MatchEvent],
    event: &v1::MatchEvent,
    own_name: &str,
) -> Result<()> {
    let cause = |sequence: u32| before.get(sequence as usize - 1)?.cause.as_ref();
    let Some(Cause::Created(v1::MatchCreated { settings: Some(settings), .. })) = cause(1) else {
        return Ok(());
    };
    match &event.cause {
        Some(Cause::Joined(v1::PlayerJoined { player: Some(player), .. })) => {
            let is_broken =
                |it: &v1::Reservation| (it.seat == player.seat) != (it.name == player.name);
            let is_broken = settings.reservations.iter().any(is_broken);
            ensure!(has("wrong-guest") || !is_broken, "a reservation is broken");
        }
        Some(Cause::Removed(removed)) => {
            let deals = |it: &v1::Outcome| matches!(it.kind, Some(outcome::Kind::RoundStarted(_)));
            let is_late = before.iter().flat_map(|it| &it.outcomes).any(deals);
            ensure!(has("late-removal") || !is_late, "a player is removed too late");
            let is_own = matches!(cause(removed.join_sequence), Some(Cause::Joined(it))
                if it.player.iter().any(|it| it.name == own_name));
            if is_own && has("removed") {
                std::process::exit(0);
            }
            ensure!(!is_own, "the host has removed this player");
        }
        Some(Cause::Acted(acted)) if acted.actor() == v1::Actor::Clock => {
            let calls = |it: &v1::MatchEvent| {
                matches!(&it.cause, Some(Cause::Acted(it))
                if it.action.iter().any(|it| matches!(it.kind, Some(Kind::CallClock(_)))))
            };
            let may_move = settings.turn_limit.is_some() || before.iter().any(calls);
            ensure!(has("uncalled-clock") || may_move, "nobody has called the clock");
        }
        _ => {}
    }
    Ok(())
}
