//! How likely a fair shuffle is to deal a total as far from the average as one that was seen.

/// So many hands, each drawn from a fresh deck in which some cards are of the kind that is counted.
#[derive(Debug, Clone, Copy)]
pub(super) struct Draws {
    pub hands: u64,
    pub deck: u32,
    pub hand_size: u32,
    pub of_kind: u32,
}

impl Draws {
    pub(super) fn expected(self) -> f64 {
        self.hands as f64 * f64::from(self.hand_size * self.of_kind) / f64::from(self.deck)
    }

    /// The chance that one hand holds 0, 1, 2, … such cards: the hypergeometric distribution.
    fn distribution(self) -> Vec<f64> {
        let Self { deck, hand_size, of_kind, .. } = self;
        let ways = |held| choose(of_kind, held) * choose(deck - of_kind, hand_size - held);
        (0..=of_kind.min(hand_size)).map(|held| ways(held) / choose(deck, hand_size)).collect()
    }
}

fn choose(of: u32, take: u32) -> f64 {
    (0..take).map(|taken| f64::from(of.saturating_sub(taken)) / f64::from(taken + 1)).product()
}

/// An upper bound on the chance of a `total` so far from the expected one, on either side.
///
/// It is Chernoff's: for any `t`, the chance of that side is at most `E[exp(t (X - total))]`. Unlike
/// a normal approximation it holds for a single deal too, so it cannot raise a false alarm.
pub(super) fn at_most(draws: &[Draws], total: u64) -> f64 {
    let parts: Vec<_> = draws.iter().map(|it| (it.hands as f64, it.distribution())).collect();
    let log_bound = |t: f64| {
        let moment = |chances: &[f64]| -> f64 {
            chances.iter().zip(0..).map(|(chance, held)| chance * (t * f64::from(held)).exp()).sum()
        };
        parts.iter().map(|(hands, it)| hands * moment(it).ln()).sum::<f64>() - t * total as f64
    };
    // The bound is convex in `t`.
    let (mut low, mut high) = (-30.0, 30.0);
    for _ in 0..50 {
        let third = (high - low) / 3.0;
        if log_bound(low + third) < log_bound(high - third) {
            high -= third;
        } else {
            low += third;
        }
    }
    (2.0 * log_bound(low).exp()).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    const JACKS: Draws = Draws { hands: 1, deck: 52, hand_size: 13, of_kind: 4 };

    #[test]
    fn four_jacks_come_in_eleven_of_4165_hands() {
        assert!((JACKS.distribution()[4] - 11.0 / 4165.0).abs() < 1e-12);
        assert!((at_most(&[JACKS], 4) - 2.0 * 11.0 / 4165.0).abs() < 1e-9);
    }

    #[test]
    fn the_bound_is_above_the_exact_chance_and_not_far() {
        let draws = Draws { hands: 40, ..JACKS };
        let mut exact = vec![1.0];
        for _ in 0..draws.hands {
            let mut sums = vec![0.0; exact.len() + 4];
            for (total, before) in exact.iter().enumerate() {
                for (held, chance) in JACKS.distribution().iter().enumerate() {
                    sums[total + held] += before * chance;
                }
            }
            exact = sums;
        }
        for total in 0..=100 {
            let side = if total < 40 { &exact[..=total] } else { &exact[total..] };
            let (chance, bound) = (2.0 * side.iter().sum::<f64>(), at_most(&[draws], total as u64));
            assert!(bound >= chance.min(1.0) * 0.999_999 && bound < chance * 25.0, "{total}");
        }
    }
}
