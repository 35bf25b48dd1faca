//! One table, as one reader may see it.

use stich_engine::{
    Action, Card, CardSet, FinishedTrick, Game, Move, Moves, PerSeat, Play, Seat, Suit, Table,
    TrickFate,
    hardenberg::{Contract, Solitaire, game_of_round},
};
use stich_eventlog::{SeatAction, convert};
use stich_proto::{Rejection, v1};

use crate::{Label, Names, Prompt};

/// Through whose eyes a table is seen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Eyes {
    /// Every hand that is known.
    All,
    /// What this seat knew then.
    Seat(Seat),
    /// What everyone knew then.
    Spectator,
}

impl Eyes {
    /// Whether this reader knows what only `seat` knows.
    pub fn see(self, seat: Seat) -> bool {
        self == Self::All || self == Self::Seat(seat)
    }

    pub fn seat(self) -> Option<Seat> {
        if let Self::Seat(seat) = self { Some(seat) } else { None }
    }
}

/// All that is drawn or said of a table. It holds no card that its reader cannot see, so no
/// drawing and no sentence can give one away.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Picture {
    pub table: Table,
    pub names: Names,
    pub viewer: Option<Seat>,
    /// The cards that the reader knows to be in each hand.
    pub shown: PerSeat<CardSet>,
    /// Empty unless the reader sees the hand that is on turn.
    pub legal: Moves,
    absences: PerSeat<Option<Label>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Score {
    pub round: i32,
    /// With this round's points so far.
    pub total: i32,
}

impl Picture {
    /// `is_open_deal` says that this round's hands were public from its start.
    pub fn of_game(game: &Game, names: Names, eyes: Eyes, is_open_deal: bool) -> Self {
        let (table, turn) = (*game.table(), game.table().turn());
        // The end of a round opens it to everyone.
        let sees = |seat| eyes.see(seat) || is_open_deal || turn.is_none();
        let shown = |seat| game.hand(seat).filter(|_| sees(seat)).unwrap_or(table.seen.holds[seat]);
        let legal = turn.filter(|&it| sees(it)).map(|it| game.legal_moves(it)).unwrap_or_default();
        let (shown, absences) = (PerSeat::from_fn(shown), PerSeat::default());
        Self { table, names, viewer: eyes.seat(), shown, legal, absences }
    }

    /// The public table, with the cards and the moves that a view of it shows.
    pub fn of_view(table: &Table, names: Names, view: &v1::View) -> Result<Self, Rejection> {
        let (mut shown, mut legal) = (PerSeat::default(), Moves::default());
        for hand in &view.hands {
            let cards = hand.cards.iter().map(|card| convert::card(card, "hands.cards"));
            shown[convert::seat(hand.seat, "hands.seat")?] = cards.collect::<Result<_, _>>()?;
        }
        for action in &view.legal_moves {
            match SeatAction::from_proto(Some(action))? {
                SeatAction::Game(Action::Move(Move::Play(card))) => {
                    legal.cards |= CardSet::of(card)
                }
                SeatAction::Game(Action::Move(other)) => legal.other = Some(other),
                _ => return Err(Rejection::malformed("legal_moves", "holds what is no move")),
            }
        }
        let viewer = convert::optional_seat(view.viewer, "viewer")?;
        Ok(Self { table: *table, names, viewer, shown, legal, absences: PerSeat::default() })
    }

    /// Marks who has left or is away.
    pub fn with_absences(mut self, seats: &[v1::SeatState]) -> Result<Self, Rejection> {
        for it in seats {
            self.absences[convert::seat(it.seat, "seats.seat")?] =
                it.left.then_some(Label::Left).or(it.away.then_some(Label::Away));
        }
        Ok(self)
    }

    /// Zero before the first deal.
    pub fn round(&self) -> u32 {
        if self.table.layout.is_some() { self.table.round } else { 0 }
    }

    pub fn contract(&self) -> Option<Contract> {
        self.table.layout.and(self.table.rules.contract(self.table.round))
    }

    pub fn solitaire(&self) -> Option<&Solitaire> {
        self.table.layout.as_ref()?.solitaire()
    }

    /// How many cards a seat holds.
    pub fn count(&self, seat: Seat) -> u32 {
        self.table.seen.counts[seat].into()
    }

    /// How many of them lie face down.
    pub fn hidden(&self, seat: Seat) -> u32 {
        self.count(seat).saturating_sub(self.shown[seat].len())
    }

    /// The shown cards of a hand as a player would hold them: red and black suits by turns, and
    /// apart from them the cards that are trumps whatever their suits, the highest last.
    pub fn hand(&self, seat: Seat) -> Vec<Card> {
        let cards = self.shown[seat];
        let trumps = cards & self.table.layout.map(|it| it.common_trumps()).unwrap_or_default();
        let of_suit = |suit| ((cards - trumps) & CardSet::of_suit(suit)).iter();
        let suits = [Suit::Clubs, Suit::Hearts, Suit::Spades, Suit::Diamonds];
        let mut trumps: Vec<Card> = trumps.iter().collect();
        trumps.reverse();
        suits.into_iter().flat_map(of_suit).chain(trumps).collect()
    }

    /// `None` in a game without points, and before the first deal.
    pub fn score(&self, seat: Seat) -> Option<Score> {
        let round = self.table.layout?.scores()?[seat];
        let finished = self.table.tournament.map_or(0, |it| it.totals()[seat]);
        // A running round is not yet part of the totals.
        Some(Score { round, total: finished + self.table.turn().map_or(0, |_| round) })
    }

    /// The trick that still lies in the middle although it is finished: until the next lead.
    fn finished_trick(&self) -> Option<(&FinishedTrick, TrickFate)> {
        let is_led = self.table.layout.is_some_and(|it| !it.trick().is_empty());
        self.last_trick().filter(|&(_, fate)| !is_led && fate != TrickFate::Taken)
    }

    fn last_trick(&self) -> Option<(&FinishedTrick, TrickFate)> {
        let trick = self.table.last_trick.as_ref()?;
        Some((trick, self.table.layout?.fate_of(trick)))
    }

    /// The cards in the middle of the table.
    pub fn middle(&self) -> &[Play] {
        match (self.finished_trick(), &self.table.layout) {
            (Some((finished, _)), _) => finished.trick.plays(),
            (None, layout) => layout.as_ref().map_or(&[], |it| it.trick().plays()),
        }
    }

    /// The card that has won the trick in the middle, or the one to beat.
    pub fn telling_card(&self) -> Option<Card> {
        match self.finished_trick() {
            Some((it, _)) => Some(it.trick.plays().iter().find(|play| play.seat == it.seat)?.card),
            None => self.table.layout?.card_to_beat(),
        }
    }

    /// `None` before the first deal, and in a game whose rounds are all alike.
    pub(crate) fn heading(&self) -> Option<Label> {
        let (round, last_game) = (self.table.round, self.table.tournament?.last_game());
        let (game, contract) = (game_of_round(round), self.contract()?);
        Some(Label::Heading { game, last_game, round, contract })
    }

    /// What goes under the middle of the table.
    pub fn caption(&self) -> Option<Label> {
        let lying = self.finished_trick().map(|(&trick, fate)| Label::Fate(trick, fate));
        lying.or(self.last_trick().map(|(&trick, fate)| Label::LastTrick(trick, fate)))
    }

    /// What stands beside a seat's name, but for its score.
    pub fn badges(&self, seat: Seat) -> impl Iterator<Item = Label> {
        let Table { layout, dealer, result, .. } = self.table;
        let standing = result.and_then(|it| it.standings).map(|it| it[seat]);
        let deals = self.contract().is_some() && dealer == seat && result.is_none();
        [
            self.absences[seat],
            layout.and_then(|it| it.trump_suit(seat)).map(Label::TrumpSuit),
            deals.then_some(Label::Dealer),
            standing.map(|it| it.place).or(layout.and_then(|it| it.place(seat))).map(Label::Place),
            standing.is_some_and(|it| it.holds_title).then_some(Label::Title),
        ]
        .into_iter()
        .flatten()
    }

    /// Who is on turn and, where the reader may know it, with which moves.
    pub fn turn(&self) -> Option<Prompt> {
        let seat = self.table.turn()?;
        Some(Prompt::Turn {
            seat,
            is_bonus: self.solitaire().is_some_and(Solitaire::is_bonus_turn),
            lays: self.solitaire().is_some(),
            cards: self
                .hand(seat)
                .into_iter()
                .filter(|&it| self.legal.cards.contains(it))
                .collect(),
            is_whole_hand: self.legal.cards.len() == self.count(seat),
            other: self.legal.other,
        })
    }

    /// What a server's table waits for; `None` once the match is over.
    pub fn awaits(&self) -> Option<Prompt> {
        let before_the_deal = match self.names.seats_where(Option::is_none).len() {
            0 => Prompt::Cuts,
            free => Prompt::Players(free),
        };
        self.turn().or(self.table.result.is_none().then_some(before_the_deal))
    }

    /// The warning for the viewer, where a pass would be a false one that the server lets through.
    pub fn false_pass(&self) -> Option<Prompt> {
        let is_let_through = self.solitaire().is_some_and(|it| !it.refuses_false_pass());
        let is_on_turn = self.viewer.is_some() && self.table.turn() == self.viewer;
        let must_lay =
            is_on_turn && !self.legal.cards.is_empty() && !self.legal.contains(Move::Pass);
        (is_let_through && must_lay).then(|| Prompt::FalsePass(self.legal.cards.iter().collect()))
    }
}
