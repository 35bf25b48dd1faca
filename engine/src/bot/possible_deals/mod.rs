//! The ways in which the cards that a seat cannot see may lie.

#[cfg(test)]
mod tests;

use fastrand::Rng;

use crate::{Action, CardSet, Deal, Hands, Move, PerSeat, Seat, SeatSet, Sight};

/// A deal from which `actions`, all of the round's so far, lead to this sight. It is drawn as the
/// search bot's are. `None` if no deal fits, which no real match leads to.
pub fn possible_deal(sight: &Sight, actions: &[(Seat, Action)], rng: &mut Rng) -> Option<Deal> {
    let mut hands = PossibleDeals::new(sight)?.sample(rng);
    // A card may have been taken up since, but it was dealt to the first seat that played it.
    for &(seat, action) in actions.iter().rev() {
        if let Action::Move(Move::Play(card)) = action {
            hands = PerSeat(hands.0.map(|hand| hand.without(card)));
            hands[seat] = hands[seat].with(card);
        }
    }
    Deal::new(sight.table.rules, hands).ok()
}

/// Draws evenly from the deals that fit all that one seat has seen.
///
/// Passes are believed as far as they can be. Where they cannot all be true, the deals are those
/// with the fewest false passers.
pub(super) struct PossibleDeals {
    /// Each with the number of deals in it and in all before it.
    splits: Vec<(Unseen, Split, f64)>,
}

impl PossibleDeals {
    /// `None` if no deal fits, which no real match leads to.
    pub(super) fn new(sight: &Sight) -> Option<Self> {
        let seen = &sight.table.seen;
        let doubtful = seen.passed_on.seats_where(|cards| !cards.is_empty()).without(sight.seat);
        let doubtful = seen.shown_false.iter().fold(doubtful, SeatSet::without);
        (0..=doubtful.len()).rev().find_map(|honest_seats| {
            let mut deals = 0.0;
            let splits: Vec<_> = (doubtful.subsets())
                .filter(|believed| believed.len() == honest_seats)
                .filter_map(|believed| Unseen::new(sight, believed))
                .flat_map(|unseen| unseen.splits().map(move |split| (unseen, split)))
                .map(|(unseen, split)| {
                    deals += unseen.deals_with(split);
                    (unseen, split, deals)
                })
                .collect();
            (!splits.is_empty()).then_some(Self { splits })
        })
    }

    pub(super) fn sample(&self, rng: &mut Rng) -> Hands {
        let last = self.splits.len() - 1;
        let lot = rng.f64() * self.splits[last].2;
        let index = self.splits[..last].partition_point(|&(.., deals)| deals <= lot);
        let (unseen, split, _) = &self.splits[index];
        unseen.deal(*split, rng)
    }
}

/// Whether some deal fits the sight in which all of this seat's passes were true.
pub(super) fn may_be_honest(sight: &Sight, seat: Seat) -> bool {
    !sight.table.seen.shown_false.contains(seat)
        && Unseen::new(sight, SeatSet::EMPTY.with(seat))
            .is_some_and(|unseen| unseen.splits().next().is_some())
}

/// The cards in the three other hands, grouped by who may hold them. The arrays follow `others`,
/// in which the first seat comes again after the third.
#[derive(Clone, Copy)]
struct Unseen {
    others: [Seat; 3],
    /// The cards that have only one possible holder.
    placed: Hands,
    /// How many more cards each seat holds.
    room: [u32; 3],
    /// The cards that are with this seat or with the next.
    shared: [CardSet; 3],
    /// The cards that any of the three may hold.
    free: CardSet,
}

/// How many cards each seat gets of those that it shares with the next, and of the free ones.
#[derive(Clone, Copy)]
struct Split {
    shared: [u32; 3],
    free: [u32; 3],
}

impl Unseen {
    /// Takes the passes of the `believed` seats for true. `None` where that plainly cannot be.
    fn new(sight: &Sight, believed: SeatSet) -> Option<Self> {
        let seen = &sight.table.seen;
        let others = [1, 2, 3].map(|steps| sight.seat.plus(steps));
        let [a, b, c] = others.map(|seat| {
            let denied =
                if believed.contains(seat) { seen.passed_on[seat] } else { CardSet::EMPTY };
            seen.may_hold(seat) - sight.hand - denied
        });
        let mut placed = Hands::default();
        placed[sight.seat] = sight.hand;
        let mut room = [0; 3];
        for (index, cards) in [a - b - c, b - c - a, c - a - b].into_iter().enumerate() {
            placed[others[index]] = cards;
            room[index] = u32::from(seen.counts[others[index]]).checked_sub(cards.len())?;
        }
        let shared = [(a & b) - c, (b & c) - a, (c & a) - b];
        let every_card_has_a_holder = (a | b | c | sight.hand) == seen.in_hands;
        every_card_has_a_holder.then_some(Self { others, placed, room, shared, free: a & b & c })
    }

    /// Every split that fills all three hands exactly.
    fn splits(self) -> impl Iterator<Item = Split> {
        let [a, b, c] = self.shared.map(CardSet::len);
        (0..=a)
            .flat_map(move |x| (0..=b).flat_map(move |y| (0..=c).map(move |z| [x, y, z])))
            .filter_map(move |shared @ [x, y, z]| {
                let free = [
                    self.room[0].checked_sub(x + c - z)?,
                    self.room[1].checked_sub(y + a - x)?,
                    self.room[2].checked_sub(z + b - y)?,
                ];
                (free.iter().sum::<u32>() == self.free.len()).then_some(Split { shared, free })
            })
    }

    fn deals_with(&self, split: Split) -> f64 {
        let shared = self.shared.iter().zip(split.shared).map(|(cards, n)| choices(cards.len(), n));
        let [first, second, third] = split.free;
        shared.product::<f64>() * choices(self.free.len(), first) * choices(second + third, second)
    }

    fn deal(&self, split: Split, rng: &mut Rng) -> Hands {
        let (mut hands, mut free) = (self.placed, self.free);
        for (index, seat) in self.others.into_iter().enumerate() {
            let of_shared = draw(self.shared[index], split.shared[index], rng);
            hands[self.others[(index + 1) % 3]] |= self.shared[index] - of_shared;
            let of_free = draw(free, split.free[index], rng);
            free -= of_free;
            hands[seat] |= of_shared | of_free;
        }
        hands
    }
}

/// The number of ways to choose `k` of `n`.
fn choices(n: u32, k: u32) -> f64 {
    (0..k).map(|i| f64::from(n - i) / f64::from(i + 1)).product()
}

/// Any `count` of the cards, each choice as likely as another.
fn draw(cards: CardSet, mut count: u32, rng: &mut Rng) -> CardSet {
    let mut drawn = CardSet::EMPTY;
    for (card, left) in cards.iter().zip((1..=cards.len()).rev()) {
        let is_drawn = rng.u32(..left) < count;
        drawn = if is_drawn { drawn.with(card) } else { drawn };
        count -= u32::from(is_drawn);
    }
    drawn
}
