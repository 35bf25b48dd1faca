//! A match that is being played, rebuilt from its events as they come.

use std::time::Duration;

use anyhow::Context;
use bytes::Bytes;
use stich_client::v1;
use stich_engine::{Game, Seat};
use stich_eventlog::{Event, Follower, Step};
use stich_replay::screen::score_sheet;
use stich_story::{
    Eyes, Label, Moment, Names, Narrator, News, Picture, ScoreSheet, names_of, prose::capitalised,
};

use crate::output::{bold, dim, with_red_cards};

#[derive(Default)]
pub(crate) struct LiveMatch {
    follower: Follower,
    names: Names,
    sheet: ScoreSheet,
}

/// One frame of the match.
pub(crate) struct Scene {
    pub(crate) sequence: u32,
    pub(crate) news: Vec<News>,
    game: Game,
    names: Names,
}

impl LiveMatch {
    /// `log` is all events so far. The scenes are of those that are new.
    pub(crate) fn catch_up(&mut self, log: &[Bytes]) -> anyhow::Result<Vec<Scene>> {
        let Self { follower, names, sheet } = self;
        let (known, mut scenes) = (follower.state().map_or(0, |it| it.sequence().0), Vec::new());
        let mut visit = |step: Step<'_>| {
            let (moment, before) = (Moment::of_event(step), step.before.unwrap_or(step.after));
            *names = names_of(step.after.roster());
            for frame in moment.each_frame(before.game()) {
                sheet.note(&frame);
                let (sequence, game, names) = (moment.number, *frame.game, names.clone());
                scenes.push(Scene { sequence, news: frame.news(), game, names });
            }
        };
        for bytes in log.iter().skip(known as usize) {
            let followed = follower.follow(Event::decode(bytes.clone())?, &mut visit);
            followed.context("the server's log does not follow the rules")?;
        }
        Ok(scenes)
    }

    /// The table after the last event, with what a view of it shows of the hands.
    pub(crate) fn picture(&self, view: &v1::View) -> anyhow::Result<Picture> {
        let state = self.follower.state().context("the server has sent no event")?;
        Ok(Picture::of_view(state.game().table(), self.names.clone(), view)?
            .with_absences(&view.seats)?)
    }

    /// The length of the running turn, where it has a limit.
    pub(crate) fn turn_limit(&self) -> Option<Duration> {
        Some(self.follower.state()?.turn_limit()?.length)
    }

    pub(crate) fn score_sheet(&self) -> Vec<String> {
        score_sheet(&self.sheet, &self.names)
    }

    /// A scene for output that goes line by line. The match's end comes with the score sheet.
    pub(crate) fn lines(&self, scene: &Scene) -> Vec<String> {
        let (words, table) = (scene.words(), scene.game.table());
        let mut lines = Vec::new();
        for news in &scene.news {
            let told = with_red_cards(&words.sentence(news));
            match *news {
                News::Dealt { round, contract, .. } => lines.extend([
                    String::new(),
                    bold(capitalised(&words.label(Label::Round(round, contract)))),
                    dim(words.aim(table.rules, contract)),
                ]),
                News::Played(..) | News::Passed { .. } => lines.push(format!("  {told}")),
                _ => lines.push(if news.is_notable() { bold(told) } else { told }),
            }
        }
        if table.result.is_some_and(|it| it.standings.is_some()) {
            lines.push(String::new());
            lines.extend(self.score_sheet().iter().map(|line| format!("  {line}")));
        }
        lines
    }
}

impl Scene {
    pub(crate) fn words(&self) -> Narrator<'_> {
        Narrator::for_terminal(&self.names)
    }

    pub(crate) fn starts_round(&self) -> bool {
        self.news.iter().any(|it| matches!(it, News::Dealt { .. }))
    }

    /// A round's last table, where another round follows. No view shows it: the event that ends
    /// a round deals the next.
    pub(crate) fn round_end(&self, viewer: Seat) -> Option<Picture> {
        let is_between_rounds = self.game.table().layout.is_some() && self.game.awaits_deal();
        is_between_rounds
            .then(|| Picture::of_game(&self.game, self.names.clone(), Eyes::Seat(viewer), false))
    }
}
