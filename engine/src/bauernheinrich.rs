//! Bauernheinrich: one deal, in which every seat has a trump suit of its own.

use std::hint::select_unpredictable as choose;

use crate::{
    Card, CardSet, Ending, FinishedTrick, Hands, MatchResult, Move, Moves, Observer, Outcome,
    PerSeat, RefusalKind, Round, Seat, SeatSet, Standing, Suit, Trick, Unavailable,
};

/// So many moves in a row, with no trick completed and no seat going out, are a stalemate.
pub const STALEMATE_MOVES: u16 = 400;

/// The cards that beat `top` when laid by a seat with this trump suit.
#[inline]
pub fn beating(top: Card, trump: Suit) -> CardSet {
    BEATING[trump as usize][top.bit() as usize]
}

/// Worked out when the program is built, since each move waits for it.
static BEATING: [[CardSet; 64]; 4] = {
    let (mut table, mut at) = ([[CardSet::EMPTY; 64]; 4], 0);
    while at < 64 * 4 {
        let top = Card::at_bit(at as u32 / 4);
        if CardSet::ALL.contains(top) {
            table[at % 4][at / 4] = rule_of_beating(top, Suit::ALL[at % 4]);
        }
        at += 1;
    }
    table
};

const fn rule_of_beating(top: Card, trump: Suit) -> CardSet {
    if top.is_jack() {
        // The jacks rank as their suits come in the deck.
        return CardSet::JACKS.intersection(CardSet::before(top));
    }
    let higher = CardSet::higher_in_suit(top).union(CardSet::JACKS);
    if top.suit() as u8 == trump as u8 { higher } else { higher.union(CardSet::of_suit(trump)) }
}

/// The one round of a match.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bauernheinrich {
    first_leader: Seat,
    trumps: PerSeat<Suit>,
    turn: Seat,
    trick: Trick,
    /// The cards that the seat on turn may lay, if it holds them.
    allowed: CardSet,
    cards_per_trick: u8,
    in_play: SeatSet,
    /// For each seat, the next one that has cards.
    next: PerSeat<Seat>,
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
            allowed: CardSet::ALL,
            cards_per_trick: 4,
            in_play: SeatSet::ALL,
            next: PerSeat::from_fn(Seat::next),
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

    /// The seat on turn lays the card, or else takes the trick. No processor can guess which, so
    /// both are worked out, and one is kept.
    #[inline(always)]
    pub(crate) fn lay_or_take(
        &mut self,
        hands: &mut Hands,
        lays: bool,
        card: Card,
        observer: &mut impl Observer,
    ) {
        let (seat, next, taken) = (self.turn, self.next[self.turn], self.trick);
        hands[seat] = choose(lays, hands[seat].without(card), hands[seat] | taken.cards());
        self.trick.lay(seat, card);
        let is_complete = lays & (self.trick.len() == self.cards_per_trick);
        let finished = |trick| FinishedTrick { seat, trick, points: 0 };
        if is_complete {
            observer.see(Outcome::TrickCleared(finished(self.trick)));
        } else if !lays {
            observer.see(Outcome::TrickTaken(finished(taken)));
        }
        self.turn = choose(is_complete, seat, next);
        self.idle_moves = choose(is_complete, 0, self.idle_moves + 1);
        if hands[seat].is_empty() {
            self.go_out(seat, observer);
        }
        let leads = is_complete | !lays;
        self.trick.clear_if(leads);
        self.allowed = choose(leads, CardSet::ALL, beating(card, self.trump(next)));
        self.cards_per_trick = choose(leads, self.in_play.len(), self.cards_per_trick);
    }

    #[inline(always)]
    fn go_out(&mut self, seat: Seat, observer: &mut impl Observer) {
        self.in_play = self.in_play.without(seat);
        self.next = PerSeat::from_fn(|seat| self.in_play.next_after(seat));
        self.places[seat] = 4 - self.in_play.len();
        observer.see(Outcome::WentOut { seat, place: self.places[seat] });
        (self.turn, self.idle_moves) = (self.next[seat], 0);
    }
}

impl Round for Bauernheinrich {
    #[inline]
    fn turn(&self) -> Option<Seat> {
        (self.in_play.len() > 1 && self.idle_moves < STALEMATE_MOVES).then_some(self.turn)
    }

    #[inline]
    fn legal_moves(&self, hand: CardSet) -> Moves {
        Moves { cards: hand & self.allowed, other: (!self.trick.is_empty()).then_some(Move::Take) }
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

    #[inline(always)]
    fn make(&mut self, hands: &mut Hands, it: Move, observer: &mut impl Observer) {
        match it {
            Move::Play(card) => self.lay_or_take(hands, true, card, observer),
            Move::Take | Move::Pass => self.lay_or_take(hands, false, Card::ACE_OF_CLUBS, observer),
        }
    }
}
