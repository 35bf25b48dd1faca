//! The wait for the deal. The full screen would hide the invitations, which are needed until then.

use std::{io, time::SystemTime};

use stich_client::{Player, Update, v1};
use stich_story::Narrator;

use super::{TICK, objection, state::PlayState};
use crate::{live::LiveMatch, output::dim};

const HINT: &str = "`leave` frees your seat, and `quit` keeps it.";

/// `None` if the user quits or leaves.
pub(super) async fn wait_for_the_deal(player: &mut Player) -> anyhow::Result<Option<PlayState>> {
    let (mut live, mut ticks) = (LiveMatch::default(), tokio::time::interval(5 * TICK));
    loop {
        tokio::select! {
            biased;
            update = player.next() => {
                let Some(Update { view, .. }) = update? else { return Ok(None) };
                if view.status() != v1::MatchStatus::Waiting {
                    return Ok(Some(PlayState::new(player.encoded_events(), view, SystemTime::now())?));
                }
                show(player, &mut live, &view)?;
            }
            _ = ticks.tick() => match typed_line()?.trim().to_lowercase().as_str() {
                "" => {}
                "quit" | "exit" | "q" => return Ok(None),
                "leave" => {
                    let refusal = objection(player.act("leave".parse::<v1::SeatAction>()?).await)?;
                    refusal.map_or(Ok(()), |it| say!("{it}"))?;
                }
                _ => say!("{HINT}")?,
            },
        }
        if player.has_left() {
            return Ok(None);
        }
    }
}

fn show(player: &Player, live: &mut LiveMatch, view: &v1::View) -> anyhow::Result<()> {
    let scenes = live.catch_up(player.encoded_events())?;
    scenes.iter().flat_map(|it| live.lines(it)).try_for_each(|line| say!("{line}"))?;
    let (picture, is_seated) = (live.picture(view)?, view.viewer() == player.seat());
    if let Some(awaited) = picture.awaits().filter(|_| is_seated && !scenes.is_empty()) {
        let awaited = Narrator::for_terminal(&picture.names).prompt(&awaited);
        say!("You are {}. {awaited} {}", player.seat(), dim(HINT))?;
    }
    Ok(())
}

/// Empty unless a whole line waits. A thread that read for us would take the full screen's keys.
fn typed_line() -> io::Result<String> {
    let mut line = vec![0; rustix::io::ioctl_fionread(io::stdin())? as usize];
    let length = if line.is_empty() { 0 } else { rustix::io::read(io::stdin(), &mut line[..])? };
    Ok(String::from_utf8_lossy(&line[..length]).into_owned())
}
