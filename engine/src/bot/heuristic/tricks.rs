//! Hardenberg's tricks: duck what costs, and shed dangerous cards while that is free.

use super::{count, least, most};
use crate::{
    Card, CardSet, Round, Seat, Seen,
    hardenberg::{Contract, Tricks, following, winning_card},
};

/// With so many cards of a suit in the other hands, all seats are likely to follow.
const PLENTY: i32 = 7;

pub(super) fn choose(round: &Tricks, seen: &Seen, seat: Seat, hand: CardSet) -> Option<Card> {
    let legal = round.legal_moves(hand).cards;
    let penalties = round.contract().penalty_cards(round.house());
    let view = View { round, seen, seat, hand, others: seen.in_hands - hand, penalties };
    match round.trick().led() {
        None => least(legal, |card| view.risk_of_leading(card)),
        Some(led) => view.follow(led, legal),
    }
}

struct View<'a> {
    round: &'a Tricks,
    seen: &'a Seen,
    seat: Seat,
    hand: CardSet,
    /// The cards in the other three hands.
    others: CardSet,
    penalties: CardSet,
}

impl View<'_> {
    fn follow(&self, led: Card, legal: CardSet) -> Option<Card> {
        let winning = legal & overtaking(winning_card(led, self.round.trick().cards()));
        let (losing, harmless) = (legal - winning, legal - self.penalties);
        let most_dangerous = |cards| most(cards, |card| self.danger(card));
        if !(losing & self.penalties).is_empty() {
            most_dangerous(losing & self.penalties)
        } else if !harmless.is_empty() && self.looks_free(led) {
            most_dangerous(harmless)
        } else if !losing.is_empty() {
            most_dangerous(losing)
        } else {
            let cards = if harmless.is_empty() { legal } else { harmless };
            let lowest = least(cards, |card| -count(overtaking(card)))?;
            let rivals = self.others & following(lowest) & overtaking(lowest);
            let may_be_overtaken = self.round.trick().len() < 3 && !rivals.is_empty();
            if may_be_overtaken { Some(lowest) } else { most_dangerous(cards) }
        }
    }

    /// Whether winning the open trick is likely to cost nothing.
    fn looks_free(&self, led: Card) -> bool {
        let trick = self.round.trick();
        let suit = self.others & following(led);
        let mut still_to_play = (1..4 - trick.len()).map(|steps| self.seat.plus(steps.into()));
        self.round.contract() != Contract::NoTricks
            && (trick.cards() & self.penalties).is_empty()
            && still_to_play.all(|seat| {
                (suit & self.penalties).is_empty()
                    && count(suit) + i32::from(trick.len()) >= PLENTY
                    && !(suit - self.seen.lacks[seat]).is_empty()
            })
    }

    /// How much trouble a card is likely to bring if it is kept.
    fn danger(&self, card: Card) -> i32 {
        let suit = following(card);
        let catches_a_penalty =
            !((self.others & suit & self.penalties) - overtaking(card)).is_empty();
        // Low cards of its suit put off the moment at which it has to be played.
        let guards = count((self.hand & suit) - overtaking(card)) - 1;
        let as_a_jack = if card.is_jack() { 100 } else { 0 };
        self.height(card) + as_a_jack + 40 * i32::from(catches_a_penalty) - 12 * guards
    }

    fn risk_of_leading(&self, card: Card) -> i32 {
        let rivals = self.others & following(card);
        let is_penalty = self.penalties.contains(card);
        let draws_a_penalty = !((rivals & self.penalties) - overtaking(card)).is_empty();
        let stake = 1 + i32::from(is_penalty) + i32::from(draws_a_penalty);
        // Of two safe leads, the one from the shorter suit frees the hand to discard sooner.
        self.height(card) * stake + 4 * count(self.hand & following(card))
    }

    /// The share, in percent, of the others' cards of its suit that are lower.
    fn height(&self, card: Card) -> i32 {
        let rivals = self.others & following(card);
        (100 * count(rivals - overtaking(card))).checked_div(count(rivals)).unwrap_or(100)
    }
}

/// The cards that win a trick in which `best` is the best so far.
fn overtaking(best: Card) -> CardSet {
    if best.is_jack() {
        CardSet::JACKS & CardSet::before(best)
    } else {
        CardSet::JACKS | (following(best) & CardSet::after(best))
    }
}
