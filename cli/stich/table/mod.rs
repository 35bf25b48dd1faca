//! `stich play` on a full screen. The view says what is legal, and the server says why anything
//! else is not.

mod keys;
mod lobby;
mod screen;
mod state;
#[cfg(test)]
mod tests;

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use futures_util::{FutureExt, future::Fuse};
use stich_audit::{Content, Match, Playback};
use stich_client::{Error, Player, Printable, v1};
use stich_replay::{
    screen::{Input, KeyCode, Terminal},
    step::Stepper,
};
use stich_story::Eyes;
use tokio::time::MissedTickBehavior;

use self::keys::Command;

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
    let Some(mut state) = lobby::wait_for_the_deal(player).await? else { return Ok(Next::Stop) };
    let mut terminal = Terminal::open()?;
    // Keys from the wait were not meant for this table, unless they say to quit.
    while let Some(input) = terminal.input(Duration::ZERO)? {
        if matches!(input, Input::Interrupt | Input::Key(KeyCode::Char('q'))) {
            return Ok(Next::Stop);
        }
    }
    let mut ticks = tokio::time::interval(TICK);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut sending = Box::pin(Fuse::terminated());
    let (mut has_news, mut drawn) = (true, None);
    loop {
        // News comes before keys, so that a key always answers the table that is on the screen.
        tokio::select! {
            biased;
            update = player.next(), if has_news => match update? {
                Some(update) => state.follow(player.encoded_events(), update.view, SystemTime::now())?,
                None => has_news = false,
            },
            answer = &mut sending => state.answered(objection(answer)?),
            _ = ticks.tick() => while let Some(input) = terminal.input(Duration::ZERO)? {
                let command = match input {
                    Input::Key(key) => state.press(key),
                    Input::Interrupt => Some(Command::Quit),
                    Input::Redraw => None,
                };
                drawn = None;
                match command {
                    Some(Command::Act(action)) => sending.set(player.act(action).fuse()),
                    Some(Command::Replay) => replay(player, &mut terminal)?,
                    Some(Command::Rematch) => return Ok(Next::Rematch),
                    Some(Command::Quit) => return Ok(Next::Stop),
                    None => {}
                }
            },
        }
        if player.has_left() {
            return Ok(Next::Stop);
        }
        state.tick(SystemTime::now(), player.is_connected() || !has_news);
        let screen = Some(state.screen());
        if screen != drawn {
            screen.iter().try_for_each(|it| terminal.draw(it))?;
            drawn = screen;
        }
    }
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
        let playback = Arc::new(Playback::new(loaded));
        let start = playback.first_deal();
        Ok(Stepper::new(playback, start, Eyes::All, true).run(terminal)?)
    })
}
