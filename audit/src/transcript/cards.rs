//! Cards and hands, in one word or several.

use stich_engine::{Card, CardSet};

use super::{Line, Mistake, vocabulary};

const A_CARD: &str = "a card, such as 7H, ♠10 or Kreuz-Bube (single letters are English)";

impl Line<'_> {
    /// `7H`, `Herz 7` or `seven of hearts`. Reads nothing where there is no card.
    pub(super) fn card(&mut self) -> Option<Card> {
        let word = |ahead| self.peek(ahead).map_or("", |it| it.plain.as_str());
        let card = |suit, rank| Some(Card::new(vocabulary::suit(suit)?, vocabulary::rank(rank)?));
        let (card, words) = None
            .or_else(|| Some((vocabulary::card(word(0))?, 1)))
            .or_else(|| Some((card(word(0), word(1))?, 2)))
            .or_else(|| Some((card(word(1), word(0))?, 2)))
            .or_else(|| Some((card(word(2), word(0)).filter(|_| word(1) == "of")?, 3)))?;
        self.read += words;
        Some(card)
    }

    /// The rest of the line, with each card as it was typed.
    pub(super) fn hand(&mut self) -> Result<Vec<(Card, String)>, Mistake> {
        let start = self.read;
        let mut cards = Vec::new();
        while !self.is_done() && cards.len() <= CardSet::ALL.len() as usize {
            let from = self.read;
            let Some(card) = self.card() else {
                let mistake = self.expected(A_CARD);
                self.read = start;
                return self.hand_by_suits().ok_or(mistake);
            };
            cards.push((card, self.typed_since(from)));
        }
        Ok(cards)
    }

    /// Each suit once, and then its ranks: `♠ A K 7 ♥ 10 4`.
    fn hand_by_suits(&mut self) -> Option<Vec<(Card, String)>> {
        let (mut cards, mut suits) = (Vec::new(), Vec::new());
        while !self.is_done() {
            let suit = self.take(vocabulary::suit).filter(|suit| !suits.contains(suit))?;
            suits.push(suit);
            while let Some(rank) = self.take(vocabulary::rank) {
                cards.push((Card::new(suit, rank), self.typed_since(self.read - 1)));
            }
        }
        Some(cards)
    }
}
