//! What everyone at the table has learned about the hands in this round.

use crate::{Card, CardSet, Layout, Move, PerSeat, Rules, Seat, SeatSet, hardenberg};

/// Built from public moves alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Seen {
    /// How many cards each seat holds.
    pub counts: PerSeat<u8>,
    /// The cards that are in some hand.
    pub in_hands: CardSet,
    /// Cards that a seat is known to hold: those it took up, and Bauernheinrich's ♣A.
    pub holds: PerSeat<CardSet>,
    /// Cards that a seat is known not to hold: a suit that it did not follow, or cards that fitted
    /// at a pass which the house rule or a failed challenge vouches for.
    pub lacks: PerSeat<CardSet>,
    /// Cards that fitted when a seat passed. It holds none of them, unless it passed falsely.
    pub passed_on: PerSeat<CardSet>,
    /// Seats that have laid a card on which they passed before.
    pub shown_false: SeatSet,
}

impl Seen {
    pub(crate) fn at_deal(rules: Rules, layout: &Layout) -> Self {
        let counts = PerSeat([rules.hand_size() as u8; 4]);
        let mut seen = Self { counts, in_hands: rules.deck(), ..Self::default() };
        if let Layout::Bauernheinrich(round) = layout {
            seen.holds[round.first_leader()] = CardSet::of(Card::ACE_OF_CLUBS);
        }
        seen
    }

    /// The cards that could be in this seat's hand, for all that the table knows.
    pub fn may_hold(&self, seat: Seat) -> CardSet {
        let known = self.holds.0.into_iter().fold(CardSet::EMPTY, |all, cards| all | cards);
        let has_unknown = u32::from(self.counts[seat]) > self.holds[seat].len();
        let unknown = if has_unknown { self.in_hands - known } else { CardSet::EMPTY };
        self.holds[seat] | (unknown - self.lacks[seat])
    }

    /// Takes note of a move that is about to be made on `layout`.
    pub(crate) fn note(&mut self, layout: &Layout, seat: Seat, it: Move) {
        match (it, layout) {
            (Move::Play(card), _) => self.note_card(layout, seat, card),
            (Move::Pass, Layout::Solitaire(round)) if !round.is_bonus_turn() => {
                self.passed_on[seat] |= round.fitting();
                if round.refuses_false_pass() {
                    self.vouch_for_passes(seat);
                }
            }
            (Move::Pass, _) => {}
            (Move::Take, _) => {
                let trick = layout.trick();
                self.counts[seat] += trick.len();
                self.in_hands |= trick.cards();
                self.holds[seat] |= trick.cards();
            }
        }
    }

    /// All of this seat's passes so far were true.
    pub(crate) fn vouch_for_passes(&mut self, seat: Seat) {
        self.lacks[seat] |= self.passed_on[seat];
    }

    fn note_card(&mut self, layout: &Layout, seat: Seat, card: Card) {
        self.counts[seat] -= 1;
        self.in_hands = self.in_hands.without(card);
        self.holds[seat] = self.holds[seat].without(card);
        if self.passed_on[seat].contains(card) {
            self.shown_false = self.shown_false.with(seat);
        }
        if let Layout::Tricks(round) = layout
            && let Some(following) = round.trick().led().map(hardenberg::following)
            && !following.contains(card)
        {
            self.lacks[seat] |= following;
        }
    }
}
