//! Rounds 1 to 4: thirteen tricks, with the jacks as the only trumps.

use std::hint::select_unpredictable;

use super::{Contract, HouseRules};
use crate::{
    Card, CardSet, FinishedTrick, Hands, Move, Moves, Observer, Outcome, PerSeat, RefusalKind,
    Round, Seat, Trick, Unavailable,
};

/// The cards that follow a lead. The jacks are a suit of their own.
#[inline]
pub fn following(led: Card) -> CardSet {
    if led.is_jack() { CardSet::JACKS } else { CardSet::of_suit(led.suit()) - CardSet::JACKS }
}

/// The highest jack or, without one, the highest card of the suit led.
#[inline]
pub fn winning_card(led: Card, trick: CardSet) -> Card {
    let highest_of_suit = (trick & following(led)).with(led).last().unwrap_or(led);
    let jacks = trick & CardSet::JACKS;
    let highest_jack = jacks.first().unwrap_or(led);
    select_unpredictable(jacks.is_empty(), highest_of_suit, highest_jack)
}

/// A round of tricks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tricks {
    contract: Contract,
    house: HouseRules,
    turn: Seat,
    trick: Trick,
    /// The cards that follow the open trick's lead; before the lead, all.
    following: CardSet,
    tricks_left: u8,
    scores: PerSeat<i32>,
}

impl Tricks {
    pub fn new(contract: Contract, house: HouseRules, leader: Seat) -> Self {
        let scores = PerSeat::default();
        Self {
            contract,
            house,
            turn: leader,
            trick: Trick::EMPTY,
            following: CardSet::ALL,
            tricks_left: 13,
            scores,
        }
    }

    pub fn contract(&self) -> Contract {
        self.contract
    }

    pub fn house(&self) -> HouseRules {
        self.house
    }

    pub fn trick(&self) -> &Trick {
        &self.trick
    }

    /// The open trick among them.
    pub fn tricks_left(&self) -> u8 {
        self.tricks_left
    }

    /// This round's points so far.
    pub fn scores(&self) -> PerSeat<i32> {
        self.scores
    }

    /// The winner scores the trick, and leads.
    #[inline(always)]
    fn finish_trick(&mut self, led: Card) -> FinishedTrick {
        let seat = self.trick.player_of(winning_card(led, self.trick.cards()));
        let trick = std::mem::replace(&mut self.trick, Trick::EMPTY);
        self.following = CardSet::ALL;
        self.tricks_left -= 1;
        let points = self.contract.points(self.house, trick.cards(), self.tricks_left == 0);
        self.scores[seat] += points;
        self.turn = seat;
        FinishedTrick { seat, trick, points }
    }
}

impl Round for Tricks {
    #[inline]
    fn turn(&self) -> Option<Seat> {
        (self.tricks_left > 0).then_some(self.turn)
    }

    /// A seat that can follow must. One that cannot may play any card.
    #[inline]
    fn legal_moves(&self, hand: CardSet) -> Moves {
        let follows = hand & self.following;
        Moves { cards: if follows.is_empty() { hand } else { follows }, other: None }
    }

    fn offers(&self, it: Move) -> Result<(), Unavailable> {
        match it {
            Move::Play(_) => Ok(()),
            Move::Pass => Err(Unavailable::PassOutsideSolitaire),
            Move::Take => Err(Unavailable::TakeInHardenberg),
        }
    }

    fn check(&self, hand: CardSet, it: Move) -> Result<(), RefusalKind> {
        let legal = self.legal_moves(hand);
        match (it, self.trick.led()) {
            (Move::Play(card), Some(led)) if !legal.contains(it) => {
                Err(RefusalKind::MustFollowSuit { card, led, following: legal.cards })
            }
            _ => Ok(()),
        }
    }

    #[inline(always)]
    fn make(&mut self, hands: &mut Hands, it: Move, observer: &mut impl Observer) {
        let Move::Play(card) = it else { return };
        hands[self.turn] = hands[self.turn].without(card);
        if self.trick.is_empty() {
            self.following = following(card);
        }
        self.trick.lay(self.turn, card);
        match self.trick.led() {
            Some(led) if self.trick.len() == 4 => {
                observer.see(Outcome::TrickWon(self.finish_trick(led)));
            }
            _ => self.turn = self.turn.next(),
        }
    }
}
