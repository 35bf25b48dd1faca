//! Rounds played to their end with random moves, as fast as the processor allows.

use fastrand::Rng;

use crate::{CardSet, Hands, Layout, Move, Round, bauernheinrich::Bauernheinrich};

/// Plays a round to its end, with each move drawn evenly from the legal ones. Returns how many
/// cards were played.
///
/// The result depends on the arguments alone, whichever instructions the processor has.
pub fn play_out(layout: &mut Layout, hands: &mut Hands, rng: &mut Rng) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if let Some(cards) = x86::play_out(layout, hands, rng) {
        return cards;
    }
    portable(layout, hands, rng)
}

fn portable(layout: &mut Layout, hands: &mut Hands, rng: &mut Rng) -> u32 {
    play_layout(layout, hands, rng, |cards, index| cards.nth(index).into_iter().collect())
}

/// Always inlined, as are the loops and the moves, so that each caller compiles the rules for its
/// own instructions.
/// `nth` leaves only the card at an index, or none.
#[inline(always)]
fn play_layout(
    layout: &mut Layout,
    hands: &mut Hands,
    rng: &mut Rng,
    nth: impl Fn(CardSet, u32) -> CardSet,
) -> u32 {
    match layout {
        Layout::Tricks(round) => play(round, hands, rng, nth),
        Layout::Solitaire(round) => play(round, hands, rng, nth),
        Layout::Bauernheinrich(round) => play_bauernheinrich(round, hands, rng, nth),
    }
}

#[inline(always)]
fn play(
    round: &mut impl Round,
    hands: &mut Hands,
    rng: &mut Rng,
    nth: impl Fn(CardSet, u32) -> CardSet,
) -> u32 {
    let mut cards = 0;
    while let Some(seat) = round.turn() {
        let legal = round.legal_moves(hands[seat]);
        if let Some(other) = legal.other
            && below(rng, legal.len()) == 0
        {
            round.make(hands, other, &mut ());
        } else if let Some(card) = nth(legal.cards, below(rng, legal.cards.len())).first() {
            round.make(hands, Move::Play(card), &mut ());
            cards += 1;
        } else {
            break;
        }
    }
    cards
}

/// As `play`, but without a branch on the kind of move: a third are takes, which none foresees.
#[inline(always)]
fn play_bauernheinrich(
    round: &mut Bauernheinrich,
    hands: &mut Hands,
    rng: &mut Rng,
    nth: impl Fn(CardSet, u32) -> CardSet,
) -> u32 {
    let mut cards = 0;
    while let Some(seat) = round.turn() {
        let legal = round.legal_moves(hands[seat]);
        let index = below(rng, legal.len());
        let lays = index < legal.cards.len();
        let card = nth(legal.cards, index).first_or_any();
        round.lay_or_take(hands, lays, card, &mut ());
        cards += u32::from(lays);
    }
    cards
}

/// Scaling needs no division, and favours no number by more than one part in 2^32.
#[inline(always)]
fn below(rng: &mut Rng, count: u32) -> u32 {
    ((u64::from(rng.u32(..)) * u64::from(count)) >> 32) as u32
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::{arch::x86_64::_pdep_u64, sync::LazyLock};

    use super::{Hands, Layout, Rng, play_layout};

    static HAS_FAST_PDEP: LazyLock<bool> = LazyLock::new(|| {
        use std::arch::is_x86_feature_detected as has;
        // AMD's processors, which alone have SSE4a, took hundreds of cycles for `pdep` until
        // Zen 3, which was their first with VAES.
        let is_slow = has!("sse4a") && !has!("vaes");
        has!("popcnt") && has!("lzcnt") && has!("bmi1") && has!("bmi2") && !is_slow
    });

    /// `None`, with nothing done, where the portable code is needed or faster.
    #[expect(unsafe_code, reason = "instructions are chosen at run time")]
    pub(super) fn play_out(layout: &mut Layout, hands: &mut Hands, rng: &mut Rng) -> Option<u32> {
        // SAFETY: the processor has all four features that `with_pdep` is compiled for.
        HAS_FAST_PDEP.then(|| unsafe { with_pdep(layout, hands, rng) })
    }

    #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2")]
    fn with_pdep(layout: &mut Layout, hands: &mut Hands, rng: &mut Rng) -> u32 {
        play_layout(layout, hands, rng, |cards, index| {
            cards.keep_bits(|bits| _pdep_u64(1 << index, bits))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Game, Rules, hardenberg::HouseRules};

    #[test]
    fn the_chosen_instructions_play_as_the_portable_code_does() {
        let hardenberg = Rules::Hardenberg(HouseRules::default());
        let rounds = (1..=5).map(|round| Game::starting_at(hardenberg, round));
        for start in rounds.chain([Game::new(Rules::Bauernheinrich)]) {
            for seed in 0..=255 {
                let mut game = start;
                let deal = game.table().rules.shuffled_deal(&[seed; 32], game.next_dealer());
                game.deal(deal, &mut ());
                let [chosen, portable] = [play_out, portable].map(|play| {
                    let (mut layout, mut hands) = (game.table().layout.unwrap(), *deal.hands());
                    let cards = play(&mut layout, &mut hands, &mut Rng::with_seed(seed.into()));
                    (layout, hands, cards)
                });
                assert_eq!(chosen, portable);
                assert_eq!(chosen.0.turn(), None);
            }
        }
    }
}
