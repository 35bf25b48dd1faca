//! Bauernheinrich: one deal, in which every seat has a trump suit of its own.

use std::hint::select_unpredictable;

use crate::{
    Card, CardSet, Ending, FinishedTrick, Hands, MatchResult, Move, Moves, Observer, Outcome,
    PerSeat, RefusalKind, Round, Seat, SeatSet, Standing, Suit, Trick, Unavailable,
};

/// So many moves in a row, with no trick completed and no seat going out, are a stalemate.
pub const STALEMATE_MOVES: u16 = 400;

/// The cards that beat `top` when laid by a seat with this trump suit.
#[inline]
pub fn beating(top: Card, trump: Suit) -> CardSet {
    let higher = CardSet::higher_in_suit(top);
    let trumps = CardSet::of_suit(trump) - CardSet::of_suit(top.suit());
    // The jacks rank as their suits come in the deck.
    let higher_jacks = CardSet::JACKS & CardSet::before(top);
    select_unpredictable(top.is_jack(), higher_jacks, higher | trumps | CardSet::JACKS)
}

/// The one round of a match.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bauernheinrich {
    first_leader: Seat,
    trumps: PerSeat<Suit>,
    turn: Seat,
    trick: Trick,
    cards_per_trick: u8,
    in_play: SeatSet,
    /// Zero for a seat that is still in.
    places: PerSeat<u8>,
    idle_moves: u16,
}

impl Bauernheinrich {
    /// The holder of ♣A leads.
    pub fn new(ace_holder: Seat) -> Self {
        let mut trumps = Suit::ALL;
        trumps.rotate_right(ace_holder as usize);
        Self {
            first_leader: ace_holder,
            trumps: PerSeat(trumps),
            turn: ace_holder,
            trick: Trick::EMPTY,
            cards_per_trick: 4,
            in_play: SeatSet::ALL,
            places: PerSeat::default(),
            idle_moves: 0,
        }
    }

    /// The seat that was dealt ♣A.
    pub fn first_leader(&self) -> Seat {
        self.first_leader
    }

    /// The holder of ♣A has clubs. Clockwise from there come spades, hearts and diamonds.
    #[inline]
    pub fn trump(&self, seat: Seat) -> Suit {
        self.trumps[seat]
    }

    pub fn trumps(&self) -> PerSeat<Suit> {
        self.trumps
    }

    pub fn trick(&self) -> &Trick {
        &self.trick
    }

    /// As many as there were seats in play when the trick was led.
    pub fn cards_per_trick(&self) -> u8 {
        self.cards_per_trick
    }

    /// The seats that have cards.
    pub fn in_play(&self) -> SeatSet {
        self.in_play
    }

    /// The seats that have no cards left, the winner first.
    pub fn out(&self) -> impl Iterator<Item = Seat> {
        (1..=3).flat_map(|place| self.places.seats_where(|&it| it == place).iter())
    }

    /// The moves in a row in which no trick was completed and no seat went out.
    pub fn idle_moves(&self) -> u16 {
        self.idle_moves
    }

    /// The seats still in come after those that are out, by fewest cards. Ties share the better place.
    pub fn places(&self, counts: &PerSeat<u8>) -> PerSeat<u8> {
        PerSeat::from_fn(|seat| match self.places[seat] {
            0 => 1 + counts.seats_where(|&count| count < counts[seat]).len(),
            place => place,
        })
    }

    pub(crate) fn result(&self, counts: &PerSeat<u8>) -> MatchResult {
        let ending = if self.in_play.len() > 1 { Ending::Stalemate } else { Ending::PlayedOut };
        let standing = |place| Standing { place, points: 0, holds_title: false };
        MatchResult { ending, standings: Some(PerSeat(self.places(counts).0.map(standing))) }
    }

    #[inline]
    fn lay(&mut self, hands: &mut Hands, card: Card, observer: &mut impl Observer) {
        let seat = self.turn;
        hands[seat] = hands[seat].without(card);
        self.trick.lay(seat, card);
        let is_complete = self.trick.len() == self.cards_per_trick;
        if is_complete {
            observer.see(Outcome::TrickCleared(self.finish_trick()));
            self.idle_moves = 0;
        }
        let is_out = hands[seat].is_empty();
        if is_out {
            self.in_play = self.in_play.without(seat);
            self.places[seat] = 4 - self.in_play.len();
            observer.see(Outcome::WentOut { seat, place: self.places[seat] });
            self.idle_moves = 0;
        }
        if is_out || !is_complete {
            self.turn = self.in_play.next_after(seat);
        }
    }

    #[inline]
    fn take(&mut self, hands: &mut Hands, observer: &mut impl Observer) {
        hands[self.turn] |= self.trick.cards();
        observer.see(Outcome::TrickTaken(self.finish_trick()));
        self.turn = self.in_play.next_after(self.turn);
    }

    #[inline]
    fn finish_trick(&mut self) -> FinishedTrick {
        let trick = std::mem::replace(&mut self.trick, Trick::EMPTY);
        FinishedTrick { seat: self.turn, trick, points: 0 }
    }
}

impl Round for Bauernheinrich {
    #[inline]
    fn turn(&self) -> Option<Seat> {
        (self.in_play.len() > 1 && self.idle_moves < STALEMATE_MOVES).then_some(self.turn)
    }

    #[inline]
    fn legal_moves(&self, hand: CardSet) -> Moves {
        match self.trick.top() {
            None => Moves { cards: hand, other: None },
            Some(top) => {
                Moves { cards: hand & beating(top, self.trump(self.turn)), other: Some(Move::Take) }
            }
        }
    }

    fn offers(&self, it: Move) -> Result<(), Unavailable> {
        if it == Move::Pass { Err(Unavailable::PassOutsideSolitaire) } else { Ok(()) }
    }

    fn check(&self, hand: CardSet, it: Move) -> Result<(), RefusalKind> {
        match (it, self.trick.top()) {
            (Move::Take, None) => Err(Unavailable::NoTrickToTake.into()),
            (Move::Play(card), Some(top)) if !self.legal_moves(hand).contains(it) => {
                Err(RefusalKind::CardDoesNotBeat { card, top, trump: self.trump(self.turn) })
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn make(&mut self, hands: &mut Hands, it: Move, observer: &mut impl Observer) {
        self.idle_moves += 1;
        match it {
            Move::Play(card) => self.lay(hands, card, observer),
            Move::Take | Move::Pass => self.take(hands, observer),
        }
        if self.trick.is_empty() {
            self.cards_per_trick = self.in_play.len();
        }
    }
}
