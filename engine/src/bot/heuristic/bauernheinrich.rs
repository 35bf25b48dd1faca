//! Bauernheinrich, as `docs/rules.md` says that good players play it.

use fastrand::Rng;

use super::{count, least};
use crate::{
    Card, CardSet, Move, Round, Seat, Seen, Suit,
    bauernheinrich::{Bauernheinrich, beating},
};

/// After so many moves without progress, the cards are taken to be circling.
const CIRCLING: u16 = 16;
/// A seat with no more cards than this is about to go out.
const NEARLY_OUT: u8 = 2;
/// While the hands hold this many cards, it is early.
const EARLY: i32 = 24;

pub(super) fn choose(
    round: &Bauernheinrich,
    seen: &Seen,
    seat: Seat,
    hand: CardSet,
    rng: &mut Rng,
) -> Option<Move> {
    let legal = round.legal_moves(hand);
    if legal.cards.is_empty() {
        return legal.other;
    }
    // Habit is what keeps cards circling, so chance breaks it.
    if round.idle_moves() >= CIRCLING && rng.bool() {
        return legal.nth(rng.u32(..legal.cards.len()));
    }
    let trumps = Trumps::around(round, seat);
    let cheapest = least(legal.cards, |card| trumps.worth(card))?;
    if is_worth_taking(round, seen, trumps.own, cheapest) {
        return Some(Move::Take);
    }
    let forcing =
        least(forcing_cards(round, seen, seat, hand) & legal.cards, |it| trumps.worth(it));
    Some(Move::Play(forcing.unwrap_or(cheapest)))
}

/// Early on, a trick of nothing but trumps and jacks is better taken than beaten with a jack.
fn is_worth_taking(round: &Bauernheinrich, seen: &Seen, trump: Suit, cheapest: Card) -> bool {
    let (trick, strong) = (round.trick().cards(), CardSet::of_suit(trump) | CardSet::JACKS);
    !trick.is_empty()
        && (trick - strong).is_empty()
        && cheapest.is_jack()
        && count(seen.in_hands) >= EARLY
        && round.idle_moves() < CIRCLING
}

/// Where the next seat is about to go out, the jacks and high cards of its trump suit that are
/// likely to make it take. None where the free lead would go to a seat that is as near.
fn forcing_cards(round: &Bauernheinrich, seen: &Seen, seat: Seat, hand: CardSet) -> CardSet {
    let next = round.in_play().next_after(seat);
    let leader = round.in_play().next_after(next);
    let completes_trick = round.trick().len() + 1 == round.cards_per_trick();
    let helps_a_rival = leader != seat && seen.counts[leader] <= seen.counts[next];
    if completes_trick || seen.counts[next] > NEARLY_OUT || helps_a_rival {
        return CardSet::EMPTY;
    }
    let (theirs, trump) = (seen.may_hold(next) - hand, round.trump(next));
    let is_hard_to_beat = |&card: &Card| {
        let answers = beating(card, trump) & theirs;
        (answers & seen.holds[next]).is_empty() && 4 * answers.len() <= theirs.len()
    };
    hand.iter().filter(is_hard_to_beat).collect()
}

/// The trump suits that decide what a seat's cards are worth.
struct Trumps {
    own: Suit,
    /// Those of the two seats before it.
    before: CardSet,
}

impl Trumps {
    fn around(round: &Bauernheinrich, seat: Seat) -> Self {
        let of = |steps| CardSet::of_suit(round.trump(seat.plus(steps)));
        Self { own: round.trump(seat), before: of(2) | of(3) }
    }

    /// How useful a card is to keep. Other seats' low trumps are the least.
    fn worth(&self, card: Card) -> i32 {
        let rank = i32::from(card.rank().number()) - 7;
        if card.is_jack() {
            60 - card.suit() as i32
        } else if card.suit() == self.own {
            30 + rank
        } else if self.before.contains(card) {
            3 * rank
        } else {
            2 * rank
        }
    }
}
