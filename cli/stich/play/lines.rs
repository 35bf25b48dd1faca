//! Play line by line: for plain terminals, screen readers and scripts.

use std::{
    io::{self, IsTerminal},
    ops::ControlFlow::{self, Break, Continue},
    pin::pin,
    time::Duration,
};

use stich_client::{
    Error, Player, Printable, Update,
    v1::{self, Reason, seat_action::Kind},
};
use stich_eventlog::convert::seat_to_proto;
use stich_story::{Narrator, News};
use tokio::time::timeout;

use super::{
    input::{self, HELP, Input},
    prompt,
};
use crate::{
    live::{LiveMatch, Scene},
    outage::Outage,
    output::{dim, yellow},
};

const SLOW_ANSWER: Duration = Duration::from_secs(3);

struct Lines<'a> {
    player: &'a mut Player,
    live: LiveMatch,
    /// An action that waits for a yes.
    doubtful: Option<v1::SeatAction>,
}

pub(super) async fn run(player: &mut Player) -> anyhow::Result<()> {
    let mut ui = Lines { player, live: LiveMatch::default(), doubtful: None };
    if ui.follow().await?.is_break() {
        return Ok(());
    }
    let (mut inputs, mut outage) = (input::listen(), Outage::new());
    // A script cannot know when to write, so its moves wait for their turn.
    let is_script = !io::stdin().is_terminal();
    let mut held: Option<Input> = None;
    loop {
        let is_on_turn = !ui.player.view().legal_moves.is_empty();
        let flow = match held.take_if(|it| is_on_turn || !is_script || !it.needs_turn()) {
            Some(input) => ui.obey(input).await?,
            None => tokio::select! {
                biased;
                update = ui.player.next() => ui.show(update?)?,
                input = inputs.recv(), if held.is_none() => {
                    held = Some(input.unwrap_or(Input::Quit));
                    Continue(())
                }
                () = outage.tick() => {
                    outage.report(ui.player.is_connected());
                    Continue(())
                }
            },
        };
        if flow.is_break() {
            return Ok(());
        }
    }
}

impl Lines<'_> {
    async fn follow(&mut self) -> anyhow::Result<ControlFlow<()>> {
        let update = self.player.next().await?;
        self.show(update)
    }

    fn show(&mut self, update: Option<Update>) -> anyhow::Result<ControlFlow<()>> {
        let Some(Update { view, .. }) = update else { return Ok(Break(())) };
        let scenes = self.live.catch_up(self.player.encoded_events())?;
        let is_first = scenes.first().is_some_and(|it| it.sequence == 1);
        // Someone who comes back hears who is there, and then this round alone.
        let mut rounds = scenes.iter().filter(|it| it.starts_round()).map(|it| it.sequence);
        let skipped = rounds.next().zip(rounds.next_back()).filter(|_| is_first);
        // Whoever has left is spared what the bots do next.
        let seat = self.player.seat();
        let own_leave = scenes.iter().rposition(|it| self.player.has_left() && leaves(it, seat));
        for scene in scenes.iter().take(own_leave.map_or(usize::MAX, |index| index + 1)) {
            if skipped.is_none_or(|(first, last)| !(first..last).contains(&scene.sequence)) {
                self.live.lines(scene).iter().try_for_each(|line| say!("{line}"))?;
            }
        }
        if view.result.is_some() || self.player.has_left() {
            return Ok(Break(()));
        }
        if is_first {
            say!("You are {}. {}", self.player.seat(), dim("`help` lists what you can type."))?;
        }
        let is_own = |it: &News| matches!(*it, News::Away(away) if seat_to_proto(away) == seat);
        let is_away = view.seats.iter().any(|it| it.seat() == seat && it.away);
        if is_away && scenes.iter().flat_map(|it| &it.news).any(is_own) {
            say!("{}", yellow("You count as away. `come-back`, or any move, ends that."))?;
        }
        if !scenes.is_empty() {
            // The yes to a pass is for the turn on which it was asked.
            self.doubtful.take_if(|it| matches!(it.kind, Some(Kind::PassTurn(_))));
            if !view.legal_moves.is_empty() || view.status() == v1::MatchStatus::Waiting {
                self.show_table()?;
            }
        }
        Ok(Continue(()))
    }

    fn show_table(&self) -> anyhow::Result<()> {
        let (view, picture) = (self.player.view(), self.live.picture(self.player.view())?);
        Ok(prompt::lines(&picture, view, self.live.turn_limit())
            .iter()
            .try_for_each(|line| say!("{line}"))?)
    }

    async fn obey(&mut self, input: Input) -> anyhow::Result<ControlFlow<()>> {
        let moves = &self.player.view().legal_moves;
        match (input, self.doubtful.take()) {
            (Input::Quit, _) => return Ok(Break(())),
            (Input::Yes, Some(action)) => return self.act(action).await,
            (Input::Yes | Input::No | Input::Nothing | Input::Table, _) => self.show_table()?,
            (Input::Action(action), _) => match self.warning(&action) {
                Some(warning) => {
                    say!("{warning} {}", yellow("Are you sure? (yes/no)"))?;
                    self.doubtful = Some(action);
                }
                None => return self.act(action).await,
            },
            (Input::CallClock, _) => {
                let call = Kind::CallClock(v1::CallClock { seat: self.player.view().turn });
                return self.act(v1::SeatAction { kind: Some(call) }).await;
            }
            (Input::Number(number), _) => match moves.get(number.wrapping_sub(1)) {
                Some(action) => return self.act(action.clone()).await,
                None if moves.is_empty() => say!("It is not your turn.")?,
                None => say!("There is no move {number}: the last is {}.", moves.len())?,
            },
            (Input::Score, _) => say!("  {}", self.live.score_sheet().join("\n  "))?,
            (Input::Help, _) => say!("  {HELP}")?,
            (Input::Unclear(error), _) => say!("{error}. `help` lists what you can type.")?,
        }
        Ok(Continue(()))
    }

    fn warning(&self, action: &v1::SeatAction) -> Option<String> {
        match action.kind.as_ref()? {
            Kind::Leave(_) => Some("Leaving is for good; `quit` keeps your seat.".into()),
            Kind::PassTurn(_) => {
                let picture = self.live.picture(self.player.view()).ok()?;
                Some(Narrator::for_terminal(&picture.names).prompt(&picture.false_pass()?))
            }
            _ => None,
        }
    }

    async fn act(&mut self, action: v1::SeatAction) -> anyhow::Result<ControlFlow<()>> {
        let mut sending = pin!(self.player.act(action));
        let answer = match timeout(SLOW_ANSWER, &mut sending).await {
            Ok(answer) => answer,
            Err(_) => {
                remark!("The server has not answered yet. Trying again…");
                sending.await
            }
        };
        match answer {
            Ok(_) => return self.follow().await,
            Err(error) if matches!(error.reason(), Some(Reason::Stale | Reason::MatchOver)) => {
                say!("Too late: the match has moved on.")?;
                return self.follow().await;
            }
            Err(Error::Refused(refusal)) => say!("{}.", Printable(&refusal.message))?,
            Err(Error::Invalid(problem)) => say!("Not sent: {problem}.")?,
            Err(error) => return Err(error.into()),
        }
        Ok(Continue(()))
    }
}

fn leaves(scene: &Scene, own: v1::Seat) -> bool {
    scene.news.iter().any(|it| matches!(*it, News::Left { seat, .. } if seat_to_proto(seat) == own))
}
