//! A set of cards in one word.

use std::{
    fmt,
    ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign},
};

use crate::{Card, Rank, Suit};

/// Cards without order: 16 bits for each suit, and a card's bit at its rank.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct CardSet(u64);

const EACH_SUIT: u64 = 0x0001_0001_0001_0001;

impl CardSet {
    pub const EMPTY: Self = Self(0);
    /// All 52.
    pub const ALL: Self = Self::from_rank_up(Rank::TWO);
    pub const JACKS: Self = Self::of_rank(Rank::JACK);

    #[inline]
    pub const fn of(card: Card) -> Self {
        Self(1 << card.bit())
    }

    /// The 13 cards printed with this suit, its jack among them.
    #[inline]
    pub const fn of_suit(suit: Suit) -> Self {
        Self(0x7ffc << (suit as u32 * 16))
    }

    pub const fn of_rank(rank: Rank) -> Self {
        Self(EACH_SUIT << rank.number())
    }

    /// In every suit, the cards from this rank up to the ace.
    pub const fn from_rank_up(rank: Rank) -> Self {
        Self(EACH_SUIT * (0x8000 - (1 << rank.number())))
    }

    /// The cards that come after this one in the deck.
    #[inline]
    pub const fn after(card: Card) -> Self {
        Self(Self::ALL.0 & !1 << card.bit())
    }

    /// The cards that come before this one in the deck.
    #[inline]
    pub const fn before(card: Card) -> Self {
        Self(Self::ALL.0 & ((1 << card.bit()) - 1))
    }

    /// The cards printed with this one's suit and a higher rank.
    #[inline]
    pub(crate) const fn higher_in_suit(card: Card) -> Self {
        Self((0x8000 << (card.bit() & !15)) - (2 << card.bit()))
    }

    /// For each card, the one of its suit that is a rank higher.
    #[inline]
    pub const fn one_rank_up(self) -> Self {
        Self(self.0 << 1 & Self::ALL.0)
    }

    /// For each card, the one of its suit that is a rank lower.
    #[inline]
    pub const fn one_rank_down(self) -> Self {
        Self(self.0 >> 1 & Self::ALL.0)
    }

    /// As `|`, for constants.
    #[inline]
    pub(crate) const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// As `&`, for constants.
    #[inline]
    pub(crate) const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// Reads cards such as `7H TS`.
    pub fn from_codes(codes: &str) -> Option<Self> {
        codes.split_whitespace().map(Card::from_code).collect()
    }

    #[inline]
    pub const fn contains(self, card: Card) -> bool {
        self.0 >> card.bit() & 1 == 1
    }

    #[inline]
    pub const fn with(self, card: Card) -> Self {
        Self(self.0 | Self::of(card).0)
    }

    #[inline]
    pub const fn without(self, card: Card) -> Self {
        Self(self.0 & !Self::of(card).0)
    }

    #[inline]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The first card in deck order.
    #[inline]
    pub const fn first(self) -> Option<Card> {
        if self.is_empty() { None } else { Some(Card::at_bit(self.0.trailing_zeros())) }
    }

    /// As `first`, without a branch: the last card of the deck stands in for none.
    #[inline]
    pub(crate) const fn first_or_any(self) -> Card {
        Card::at_bit((self.0 | 1 << Self::ALL.0.ilog2()).trailing_zeros())
    }

    /// The last card in deck order.
    #[inline]
    pub const fn last(self) -> Option<Card> {
        if self.is_empty() { None } else { Some(Card::at_bit(self.0.ilog2())) }
    }

    /// The card at this index in deck order.
    #[inline]
    pub fn nth(self, index: u32) -> Option<Card> {
        self.iter().nth(index as usize)
    }

    /// The cards whose bits `keep` leaves set.
    #[cfg(target_arch = "x86_64")]
    #[inline]
    pub(crate) fn keep_bits(self, keep: impl FnOnce(u64) -> u64) -> Self {
        Self(keep(self.0))
    }

    /// In deck order.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Card> {
        std::iter::from_fn(move || {
            let card = self.first()?;
            self.0 &= self.0 - 1;
            Some(card)
        })
    }
}

impl BitAnd for CardSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.intersection(other)
    }
}

impl BitOr for CardSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

impl Sub for CardSet {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOrAssign for CardSet {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl SubAssign for CardSet {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl FromIterator<Card> for CardSet {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Self {
        cards.into_iter().fold(Self::EMPTY, Self::with)
    }
}

/// In deck order: `♥4 ♥K`.
impl fmt::Display for CardSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.iter().map(|card| card.to_string()).collect::<Vec<_>>().join(" "))
    }
}

impl fmt::Debug for CardSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
