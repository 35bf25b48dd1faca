//! Round 5: the cards are laid out in four rows, one for each suit.

use super::{Contract, HouseRules};
use crate::{
    Card, CardSet, Hands, Move, Moves, Observer, Outcome, PerSeat, Rank, RefusalKind, Round, Seat,
    SeatSet, Suit, Unavailable,
};

const POINTS: i32 = Contract::Solitaire.stake();

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Solitaire {
    refuses_false_pass: bool,
    /// `None` once the round is over.
    turn: Option<Seat>,
    laid: CardSet,
    is_bonus_turn: bool,
    passes_in_a_row: u8,
    passed: SeatSet,
    challengers: SeatSet,
    scores: PerSeat<i32>,
}

impl Solitaire {
    pub fn new(house: HouseRules, leader: Seat) -> Self {
        Self {
            refuses_false_pass: house.refuse_false_pass,
            turn: Some(leader),
            laid: CardSet::EMPTY,
            is_bonus_turn: false,
            passes_in_a_row: 0,
            passed: SeatSet::EMPTY,
            challengers: SeatSet::EMPTY,
            scores: PerSeat::default(),
        }
    }

    /// The cards of all four rows.
    pub fn laid(&self) -> CardSet {
        self.laid
    }

    /// The lowest and the highest card of a row that has been started.
    pub fn row(&self, suit: Suit) -> Option<(Rank, Rank)> {
        let row = self.laid & CardSet::of_suit(suit);
        Some((row.first()?.rank(), row.last()?.rank()))
    }

    /// A row starts with its 9, its second card is its 8, and then it grows at either end.
    #[inline]
    pub fn fitting(&self) -> CardSet {
        let at_an_end = self.laid.one_rank_down() | self.laid.one_rank_up();
        let eights_missing = CardSet::of_rank(Rank::EIGHT) - self.laid;
        let tens_too_early = eights_missing.one_rank_up().one_rank_up();
        (CardSet::of_rank(Rank::NINE) | at_an_end) - tens_too_early - self.laid
    }

    /// The seat on turn has just laid an ace, and may lay another card or pass.
    pub fn is_bonus_turn(&self) -> bool {
        self.is_bonus_turn
    }

    pub fn refuses_false_pass(&self) -> bool {
        self.refuses_false_pass
    }

    /// All zero until the round is over.
    pub fn scores(&self) -> PerSeat<i32> {
        self.scores
    }

    /// The cards that make a pass with this hand a false one. Passing on a bonus is no offence.
    #[inline]
    pub fn cards_due(&self, hand: CardSet) -> CardSet {
        if self.is_bonus_turn { CardSet::EMPTY } else { hand & self.fitting() }
    }

    /// Each seat has one challenge, against another that has passed in this round.
    pub(crate) fn offers_challenge(&self, seat: Seat, accused: Seat) -> Result<(), Unavailable> {
        if self.refuses_false_pass {
            Err(Unavailable::ChallengeUnderHouseRule)
        } else if self.challengers.contains(seat) {
            Err(Unavailable::ChallengeUsed)
        } else if seat == accused {
            Err(Unavailable::ChallengeOfSelf)
        } else if !self.passed.contains(accused) {
            Err(Unavailable::ChallengeWithoutPass(accused))
        } else {
            Ok(())
        }
    }

    pub(crate) fn challenge(
        &mut self,
        seat: Seat,
        accused: Seat,
        passed_falsely: bool,
        observer: &mut impl Observer,
    ) {
        self.challengers = self.challengers.with(seat);
        if passed_falsely {
            self.catch(SeatSet::EMPTY.with(accused), observer);
        } else {
            observer.see(Outcome::ChallengeFailed);
        }
    }

    /// The round stops, each offender scores -200, and nobody wins.
    fn catch(&mut self, offenders: SeatSet, observer: &mut impl Observer) {
        offenders.iter().for_each(|seat| self.scores[seat] = -POINTS);
        (self.turn, self.is_bonus_turn) = (None, false);
        observer.see(Outcome::FalsePassCaught(offenders));
    }

    #[inline(always)]
    fn lay(&mut self, seat: Seat, hands: &mut Hands, card: Card, observer: &mut impl Observer) {
        hands[seat] = hands[seat].without(card);
        self.laid = self.laid.with(card);
        self.passes_in_a_row = 0;
        self.is_bonus_turn = false;
        if hands[seat].is_empty() {
            self.scores[seat] = POINTS;
            self.turn = None;
            observer.see(Outcome::WentOut { seat, place: 1 });
        } else if card.rank() == Rank::ACE {
            self.is_bonus_turn = true;
        } else {
            self.turn = Some(seat.next());
        }
    }

    /// Four passes in a row prove a false pass: every seat that holds a fitting card is caught.
    #[inline(always)]
    fn pass(&mut self, seat: Seat, hands: &Hands, observer: &mut impl Observer) {
        self.turn = Some(seat.next());
        if !std::mem::take(&mut self.is_bonus_turn) {
            self.passed = self.passed.with(seat);
            self.passes_in_a_row += 1;
        }
        if self.passes_in_a_row == 4 {
            self.catch(hands.seats_where(|&hand| !self.cards_due(hand).is_empty()), observer);
        }
    }
}

impl Round for Solitaire {
    #[inline]
    fn turn(&self) -> Option<Seat> {
        self.turn
    }

    #[inline]
    fn legal_moves(&self, hand: CardSet) -> Moves {
        let other = self.cards_due(hand).is_empty().then_some(Move::Pass);
        Moves { cards: hand & self.fitting(), other }
    }

    fn offers(&self, it: Move) -> Result<(), Unavailable> {
        if it == Move::Take { Err(Unavailable::TakeInHardenberg) } else { Ok(()) }
    }

    fn check(&self, hand: CardSet, it: Move) -> Result<(), RefusalKind> {
        match it {
            Move::Play(card) if !self.fitting().contains(card) => {
                let row = self.laid & CardSet::of_suit(card.suit());
                Err(RefusalKind::CardDoesNotFit { card, row })
            }
            Move::Pass if self.refuses_false_pass && !self.cards_due(hand).is_empty() => {
                Err(RefusalKind::MustPlay { fitting: self.cards_due(hand) })
            }
            _ => Ok(()),
        }
    }

    #[inline(always)]
    fn make(&mut self, hands: &mut Hands, it: Move, observer: &mut impl Observer) {
        let Some(seat) = self.turn else { return };
        match it {
            Move::Play(card) => self.lay(seat, hands, card, observer),
            Move::Pass | Move::Take => self.pass(seat, hands, observer),
        }
    }
}
