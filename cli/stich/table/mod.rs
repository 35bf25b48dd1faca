//! `stich play` on a full screen. It knows no rule: the view says what is legal, and the server
//! says why anything else is not.

mod chair;
mod commentary;
mod keys;
#[cfg(test)]
mod tests;

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use futures_util::{FutureExt, future::Fuse};
use stich_client::{Error, Player, Printable, v1};
use stich_engine::Seat;
use stich_replay::{
    Match,
    screen::{Eyes, Film, Input, Terminal},
    source::Content,
    step::Stepper,
};
use tokio::time::MissedTickBehavior;

use self::{chair::Chair, keys::Wish};
use crate::text::count;

/// How often the keyboard is looked at.
const TICK: Duration = Duration::from_millis(20);

/// What the user wants after the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Next {
    Stop,
    Rematch,
}

pub(crate) fn is_available() -> bool {
    Terminal::is_available()
}

/// Plays until the user quits or leaves. The player's first update must still be to come.
pub(crate) async fn run(player: &mut Player) -> anyhow::Result<Next> {
    let Some(mut chair) = wait_for_the_deal(player).await? else { return Ok(Next::Stop) };
    let mut terminal = Terminal::open()?;
    let mut ticks = tokio::time::interval(TICK);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut sending = Box::pin(Fuse::terminated());
    let (mut has_news, mut drawn) = (true, None);
    loop {
        // News comes before keys, so that a key always answers the table that is on the screen.
        tokio::select! {
            biased;
            update = player.next(), if has_news => match update? {
                Some(update) => chair.follow(&update.events, update.view, SystemTime::now())?,
                None => has_news = false,
            },
            answer = &mut sending => chair.answered(objection(answer)?),
            _ = ticks.tick() => while let Some(input) = terminal.input(Duration::ZERO)? {
                let wish = match input {
                    Input::Key(key) => chair.press(key),
                    Input::Interrupt => Some(Wish::Quit),
                    Input::Redraw => None,
                };
                drawn = None;
                match wish {
                    Some(Wish::Act(action)) => sending.set(player.act(action).fuse()),
                    Some(Wish::Replay) => replay(player, &mut terminal)?,
                    Some(Wish::Rematch) => return Ok(Next::Rematch),
                    Some(Wish::Quit) => return Ok(Next::Stop),
                    None => {}
                }
            },
        }
        if player.has_left() {
            return Ok(Next::Stop);
        }
        chair.tick(SystemTime::now(), player.is_connected() || !has_news);
        let screen = Some(chair.screen());
        if screen != drawn {
            screen.iter().try_for_each(|it| terminal.draw(it))?;
            drawn = screen;
        }
    }
}

/// The full screen would hide the invitations, which are needed until the table is full.
async fn wait_for_the_deal(player: &mut Player) -> anyhow::Result<Option<Chair>> {
    let (mut events, mut announced) = (Vec::new(), 0);
    while let Some(update) = player.next().await? {
        events.extend(update.events);
        let free = Seat::ALL.len().saturating_sub(update.view.players.len());
        if update.view.status() != v1::MatchStatus::Waiting {
            return Ok(Some(Chair::new(&events, update.view, SystemTime::now())?));
        } else if free > 0 && free != announced {
            say!("You are {}. Waiting for {}.", player.seat(), count(free, "more player"))?;
        }
        announced = free;
    }
    Ok(None)
}

/// What to tell the user of an action's fate. An error ends the play.
fn objection(answer: Result<v1::MatchEvent, Error>) -> Result<Option<String>, Error> {
    match answer {
        Ok(_) => Ok(None),
        Err(error) if matches!(error.reason(), Some(v1::Reason::Stale | v1::Reason::MatchOver)) => {
            Ok(Some("Too late: the match has moved on.".to_owned()))
        }
        Err(Error::Refused(refusal)) => Ok(Some(format!("{}.", Printable(&refusal.message)))),
        Err(error) => Err(error),
    }
}

/// Audits the finished match from the events as they were received, and steps through it.
fn replay(player: &Player, terminal: &mut Terminal) -> anyhow::Result<()> {
    tokio::task::block_in_place(|| {
        let loaded = Match::load("this match", Content::from_bytes(player.record().into())?)?;
        let film = Arc::new(Film::new(loaded));
        let start = film.first_deal();
        Ok(Stepper::new(film, start, Eyes::All, true).run(terminal)?)
    })
}
