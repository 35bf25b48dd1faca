//! A match that deals by itself, and remembers how it came to be.

use std::sync::Arc;

use stich_audit::{Match, Report};
use stich_engine::{Action, Game, Outcome, Refusal, Seat, Sight, Table, possible_deal};
use stich_eventlog::unlogged_view;
use stich_proto::v1;
use stich_story::{By, Happening, Moment};

use crate::seed::Seed;

/// Its latest round is dealt, and runs unless the match is over.
#[derive(Clone)]
pub(crate) struct Sitting {
    seed: Seed,
    game: Game,
    latest: Round,
    /// Shared, since a search clones often and seldom gets to the next round.
    earlier: Arc<Vec<Round>>,
}

#[derive(Clone)]
pub(crate) struct Round {
    undealt: Game,
    dealt: Game,
    pub actions: Vec<(Seat, Action)>,
}

impl Round {
    pub(crate) fn new(undealt: Game, dealt: Game) -> Self {
        // Room for a round of tricks.
        Self { undealt, dealt, actions: Vec::with_capacity(52) }
    }

    fn shuffled(undealt: Game, seed: Seed) -> Self {
        let (mut dealt, table) = (undealt, undealt.table());
        let shuffle = seed.shuffle(table.round + 1);
        dealt.deal(table.rules.shuffled_deal(&shuffle, undealt.next_dealer()), &mut ());
        Self::new(undealt, dealt)
    }

    fn played(&self) -> Result<Game, Refusal> {
        let mut game = self.dealt;
        self.actions.iter().try_for_each(|&(seat, action)| game.apply(seat, action, &mut ()))?;
        Ok(game)
    }
}

impl Sitting {
    pub(crate) fn new(undealt: Game, seed: Seed) -> Self {
        let latest = Round::shuffled(undealt, seed);
        Self { seed, game: latest.dealt, latest, earlier: Arc::default() }
    }

    /// Goes on after rounds that were played elsewhere.
    pub(crate) fn resume(earlier: Vec<Round>, latest: Round, seed: Seed) -> Result<Self, Refusal> {
        let mut sitting = Self { seed, game: latest.played()?, latest, earlier: earlier.into() };
        if sitting.game.awaits_deal() {
            sitting.deal();
        }
        Ok(sitting)
    }

    pub(crate) fn seed(&self) -> Seed {
        self.seed
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    pub(crate) fn table(&self) -> &Table {
        self.game.table()
    }

    #[inline]
    pub(crate) fn apply(&mut self, seat: Seat, action: Action) -> Result<(), Refusal> {
        self.game.apply(seat, action, &mut ())?;
        self.latest.actions.push((seat, action));
        if self.game.awaits_deal() {
            self.deal();
        }
        Ok(())
    }

    #[cold]
    fn deal(&mut self) {
        let ended = std::mem::replace(&mut self.latest, Round::shuffled(self.game, self.seed));
        Arc::make_mut(&mut self.earlier).push(ended);
        self.game = self.latest.dealt;
    }

    /// The same match for all that the sight shows. Whatever else it holds, later deals too, comes
    /// from `seed`. `None` where the sight is not of this table.
    pub(crate) fn redealt(&self, sight: &Sight, seed: Seed) -> Option<Self> {
        if self.table().result.is_some() {
            // The last round is open to everyone.
            return Some(Self { seed, ..self.clone() });
        }
        let mut latest = self.latest.clone();
        let deal = possible_deal(sight, &latest.actions, &mut seed.redeal_luck())?;
        latest.dealt = latest.undealt;
        latest.dealt.deal_by(sight.table.dealer, deal, &mut ());
        let game = latest.played().ok().filter(|it| it.sight(sight.seat) == Some(*sight))?;
        Some(Self { seed, game, latest, earlier: self.earlier.clone() })
    }

    /// Its sequence counts as the transcript's steps do: the table, each deal and each action.
    pub(crate) fn view(&self, seat: Seat) -> v1::View {
        let steps: usize = self.rounds().map(|it| 1 + it.actions.len()).sum();
        v1::View { sequence: 1 + steps as u32, ..unlogged_view(&self.game, seat) }
    }

    /// Each round's table as it was left.
    pub(crate) fn tables(&self) -> impl Iterator<Item = &Table> {
        self.rounds().skip(1).map(|it| it.undealt.table()).chain([self.table()])
    }

    pub(crate) fn transcript(&self) -> Result<String, Refusal> {
        let mut moments = Vec::new();
        let mut pass = |happening, outcomes, game| {
            let number = moments.len() as u32 + 1;
            moments.push(Moment::unrecorded(number, None, happening, outcomes, game));
        };
        let first = self.earlier.first().unwrap_or(&self.latest);
        pass(Happening::Created(Box::default()), Vec::new(), first.undealt);
        for Round { dealt, actions, .. } in self.rounds() {
            let (mut game, &Table { round, dealer, .. }) = (*dealt, dealt.table());
            // The writer reads the deal from the game.
            let started = Outcome::RoundStarted { round, dealer, contract: None, trumps: None };
            pass(Happening::Dealt, vec![started], game);
            for &(seat, action) in actions {
                let mut outcomes = Vec::new();
                game.apply(seat, action, &mut outcomes)?;
                pass(Happening::Acted { seat, action, by: By::Unrecorded }, outcomes, game);
            }
        }
        let (rules, report) = (self.table().rules, Report::default());
        Ok(Match { rules, moments, refused: None, report, log: None }.to_transcript())
    }

    fn rounds(&self) -> impl Iterator<Item = &Round> {
        self.earlier.iter().chain([&self.latest])
    }
}
