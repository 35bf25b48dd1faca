//! Cards and hands, in one word or several.

use stich_engine::{Card, CardSet, Suit};

use super::{Mistake, line::Line, vocabulary};

pub(super) const A_CARD: &str = "a card, such as 7H, ♠10 or Kreuz B (without a suit's name or symbol, single letters are English)";

/// Each card with what was typed for it.
pub(crate) type Hand = Vec<(Card, String)>;

impl Line<'_> {
    /// `7H`, `Herz 7` or `seven of hearts`. Reads nothing where there is no card.
    pub(super) fn card(&mut self) -> Option<Card> {
        let (card, [a, b, c]) = (vocabulary::card_of, [0, 1, 2].map(|ahead| self.plain(ahead)));
        let may_be_rank = !self.peek(0)?.is_numbering();
        let (card, words) = None
            .or_else(|| Some((vocabulary::card(a)?, 1)))
            .or_else(|| Some((card(a, b)?, 2)))
            .or_else(|| Some((card(b, a).filter(|_| may_be_rank)?, 2)))
            .or_else(|| Some((card(c, a).filter(|_| b == "of")?, 3)))?;
        self.read += words;
        Some(card)
    }

    /// There is no card here, nor `what` else belongs. Where half of one is, the next word is wrong.
    pub(super) fn no_card(&mut self, what: &str) -> Mistake {
        // A single letter may as well be a seat, or a slip for anything.
        let half = self.peek(0).filter(|it| it.plain.len() > 1 || it.plain.parse::<u8>().is_ok());
        let missing = match half {
            Some(it) if vocabulary::suit(&it.plain).is_some() => {
                format!("a rank for {}: 2 to 10, J or B, Q or D, K or A", it.quoted())
            }
            Some(it) if vocabulary::rank(&it.plain).is_some() && !it.is_numbering() => {
                format!("a suit for {}", it.quoted())
            }
            _ => return self.expected(what),
        };
        self.read += 1;
        self.skip(&["of"]);
        self.expected(&missing)
    }

    /// Cards one by one or by suits, whichever makes a hand of that size, or else reads further.
    pub(super) fn hand(&mut self, size: u32) -> Result<Hand, Mistake> {
        let start = self.read;
        let (one_by_one, end) = (self.hand_of_cards(), self.read);
        if one_by_one.as_ref().is_ok_and(|it| it.len() == size as usize) {
            return one_by_one;
        }
        self.read = start;
        let by_suits = self.hand_by_suits();
        if self.read > end || by_suits.is_ok() {
            return by_suits;
        }
        self.read = end;
        one_by_one
    }

    fn ends_hand(&mut self, cards: &Hand) -> bool {
        self.peek(0).is_none_or(|it| vocabulary::keyword(&it.plain).is_some())
            || cards.len() > CardSet::ALL.len() as usize
            || self.words[self.read].starts_line && self.holds_at(self.read, Self::seated_action)
    }

    fn hand_of_cards(&mut self) -> Result<Hand, Mistake> {
        let mut cards = Vec::new();
        while !self.ends_hand(&cards) {
            let from = self.read;
            let card = self.card().ok_or_else(|| self.no_card(A_CARD))?;
            cards.push((card, self.typed_since(from)));
        }
        Ok(cards)
    }

    /// Each suit once, and then its ranks, apart or run together: `♠ A K 7 ♥ 10 4`, `♠AK7 ♥T4`.
    fn hand_by_suits(&mut self) -> Result<Hand, Mistake> {
        let (mut cards, mut suits) = (Vec::new(), Suits::default());
        while !self.ends_hand(&cards) {
            let more = self.take(|word| suits.read(word));
            let more =
                more.ok_or_else(|| self.expected("a rank, or a suit that is still to come"))?;
            cards.extend(more.into_iter().map(|card| (card, self.typed_since(self.read - 1))));
        }
        Ok(cards)
    }
}

/// The suits of a hand so far, and the word for the last.
#[derive(Default)]
struct Suits(Vec<Suit>, &'static str);

impl Suits {
    /// The cards of one word, which may be ranks, suits, or a run of both.
    fn read(&mut self, mut word: &str) -> Option<Vec<Card>> {
        if let Some(card) = vocabulary::card_of(self.1, word) {
            return Some(vec![card]);
        }
        let mut cards = Vec::new();
        while let Some(first) = word.chars().next() {
            let suit = vocabulary::leading_suit(word);
            let letter = if word.starts_with("10") { "10" } else { &word[..first.len_utf8()] };
            let card = [word, letter].into_iter().find_map(|rank| {
                let is_suit_name = rank == letter && suit.is_some_and(|it| it.len() > 1);
                Some((vocabulary::card_of(self.1, rank).filter(|_| !is_suit_name)?, rank))
            });
            let length = match card {
                Some((card, rank)) if cards.len() < CardSet::ALL.len() as usize => {
                    cards.push(card);
                    rank.len()
                }
                _ => {
                    self.1 = suit?;
                    self.0.push(vocabulary::suit(self.1).filter(|it| !self.0.contains(it))?);
                    self.1.len()
                }
            };
            word = &word[length..];
        }
        Some(cards)
    }
}
