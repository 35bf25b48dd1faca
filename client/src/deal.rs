//! The deals of rules version 1, as `docs/record-format.md` gives them.

use sha2::{Digest, Sha256};
use stich_proto::{
    Hash,
    v1::{self, settings::Game},
};

/// North first, each in deck order.
pub(crate) type Hands = [Vec<v1::Card>; 4];

/// The hands that a seed gives. `dealer` counts from North, 0.
pub(crate) fn shuffled(game: &Game, seed: &Hash, dealer: usize) -> Hands {
    let (lowest_rank, packets): (i32, &[usize]) = match game {
        Game::Hardenberg(_) => (2, &[1; 13]),
        Game::Bauernheinrich(_) => (7, &[3, 2, 3]),
    };
    let of_suit = |suit| (lowest_rank..=14).map(move |rank| v1::Card { suit, rank });
    let mut deck: Vec<_> = (1..=4).flat_map(of_suit).collect();
    let mut words = words(seed);
    for last in (1..deck.len()).rev() {
        let choices = last as u64 + 1;
        let word = words.find(|&word| word < (1 << 32) - (1 << 32) % choices).unwrap_or(0);
        deck.swap(last, (word % choices) as usize);
    }
    let (mut hands, mut cards) = (Hands::default(), deck.into_iter());
    for &size in packets {
        for step in 1..=4 {
            hands[(dealer + step) % 4].extend(cards.by_ref().take(size));
        }
    }
    hands.map(in_deck_order)
}

/// The hands of an open deal, in which a hand without a seat is that of its place.
pub(crate) fn open(deal: &v1::Deal) -> Hands {
    v1::Seat::ALL.map(|seat| {
        let mut hands = deal.hands.iter().zip(v1::Seat::ALL);
        let own = hands.find(|&(it, place)| it.seat() == seat || (it.seat == 0 && place == seat));
        in_deck_order(own.map(|(hand, _)| hand.cards.clone()).unwrap_or_default())
    })
}

fn words(seed: &Hash) -> impl Iterator<Item = u64> {
    (0u32..).flat_map(|counter| {
        let block = Sha256::new_with_prefix(seed.0).chain_update(counter.to_be_bytes()).finalize();
        let (words, _) = block.as_chunks();
        std::array::from_fn::<_, 8, _>(|index| u32::from_be_bytes(words[index]).into())
    })
}

fn in_deck_order(mut cards: Vec<v1::Card>) -> Vec<v1::Card> {
    cards.sort_by_key(|card| (card.suit, card.rank));
    cards
}
