//! The shuffle of `docs/record-format.md`. It is part of the stored format, so no library's will do.

use arrayvec::ArrayVec;
use sha2::{Digest, Sha256};

use crate::{Card, CardSet};

pub(crate) fn shuffled(deck: CardSet, seed: &[u8; 32]) -> ArrayVec<Card, 52> {
    let mut cards: ArrayVec<Card, 52> = deck.iter().collect();
    let mut words = words(seed);
    for last in (1..cards.len()).rev() {
        let chosen = unbiased(&mut words, last as u64 + 1);
        cards.swap(last, chosen);
    }
    cards
}

/// The blocks `H(seed ‖ counter)`, read as big-endian words.
fn words(seed: &[u8; 32]) -> impl Iterator<Item = u32> {
    (0u32..).flat_map(move |counter| {
        let block: [u8; 32] =
            Sha256::new_with_prefix(seed).chain_update(counter.to_be_bytes()).finalize().into();
        let (words, _) = block.as_chunks::<4>();
        std::array::from_fn::<u32, 8, _>(|index| u32::from_be_bytes(words[index]))
    })
}

/// A number below `choices`. Skips the few words at the top that would favour the low ones.
fn unbiased(words: &mut impl Iterator<Item = u32>, choices: u64) -> usize {
    let limit = (1 << 32) - (1 << 32) % choices;
    words.map(u64::from).find(|&word| word < limit).map_or(0, |word| (word % choices) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Rules, Seat};

    #[test]
    fn both_decks_are_shuffled_and_dealt_as_in_the_case() {
        let case: serde_json::Value =
            serde_json::from_str(include_str!("../../tests/cases/shuffle.json")).unwrap();
        let hex = case["deal_seed"].as_str().unwrap();
        let seed = std::array::from_fn(|i| u8::from_str_radix(&hex[2 * i..][..2], 16).unwrap());
        for rules in [Rules::Hardenberg(Default::default()), Rules::Bauernheinrich] {
            let name = rules.name().to_lowercase();
            let codes: Vec<_> = shuffled(rules.deck(), &seed).iter().map(|it| it.code()).collect();
            assert_eq!(codes.join(" "), case[format!("{name}_shuffled")]);
            for (seat, &hand) in rules.shuffled_deal(&seed, Seat::North).hands().iter() {
                let expected = &case[format!("{name}_dealt_by_north")][seat.letter().to_string()];
                assert_eq!(Some(hand), CardSet::from_codes(expected.as_str().unwrap()));
            }
        }
    }

    #[test]
    fn a_word_that_would_bias_the_choice_is_skipped() {
        // 2^32 mod 3 is 1, so the highest word alone is skipped.
        assert_eq!(unbiased(&mut [u32::MAX, 4].into_iter(), 3), 1);
        assert_eq!(unbiased(&mut [u32::MAX - 1, 4].into_iter(), 3), 2);
    }
}
