//! One card.

use std::fmt;

/// In the order of the jacks, highest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Suit {
    Clubs,
    Spades,
    Hearts,
    Diamonds,
}

impl Suit {
    pub const ALL: [Self; 4] = [Self::Clubs, Self::Spades, Self::Hearts, Self::Diamonds];

    pub const fn symbol(self) -> char {
        ['♣', '♠', '♥', '♦'][self as usize]
    }

    pub const fn letter(self) -> char {
        ['C', 'S', 'H', 'D'][self as usize]
    }

    /// `club`, `spade`, `heart` or `diamond`.
    pub const fn singular(self) -> &'static str {
        ["club", "spade", "heart", "diamond"][self as usize]
    }
}

/// `clubs`, `spades`, `hearts` or `diamonds`.
impl fmt::Display for Suit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}s", self.singular())
    }
}

/// Numbered as printed. Which card beats which is up to each game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rank(u8);

impl Rank {
    pub const TWO: Self = Self(2);
    pub const SEVEN: Self = Self(7);
    pub const EIGHT: Self = Self(8);
    pub const NINE: Self = Self(9);
    pub const TEN: Self = Self(10);
    pub const JACK: Self = Self(11);
    pub const QUEEN: Self = Self(12);
    pub const KING: Self = Self(13);
    pub const ACE: Self = Self(14);

    /// From 2 to 14, the ace.
    pub const fn new(number: u8) -> Option<Self> {
        if matches!(number, 2..=14) { Some(Self(number)) } else { None }
    }

    pub const fn number(self) -> u8 {
        self.0
    }

    /// `2` to `9`, `T`, `J`, `Q`, `K` or `A`.
    pub const fn letter(self) -> char {
        b"??23456789TJQKA?"[self.0 as usize % 16] as char
    }
}

/// As printed: the ten is `10`.
impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::TEN { f.pad("10") } else { self.letter().fmt(f) }
    }
}

/// A card, ordered as in the deck: by suit, then by rank. It is its own bit's place in a `CardSet`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u8);

impl Card {
    pub const ACE_OF_CLUBS: Self = Self::new(Suit::Clubs, Rank::ACE);
    pub const KING_OF_CLUBS: Self = Self::new(Suit::Clubs, Rank::KING);
    pub const JACK_OF_CLUBS: Self = Self::new(Suit::Clubs, Rank::JACK);

    pub const fn new(suit: Suit, rank: Rank) -> Self {
        Self(suit as u8 * 16 + rank.0)
    }

    #[inline]
    pub const fn suit(self) -> Suit {
        match self.0 / 16 % 4 {
            0 => Suit::Clubs,
            1 => Suit::Spades,
            2 => Suit::Hearts,
            _ => Suit::Diamonds,
        }
    }

    #[inline]
    pub const fn rank(self) -> Rank {
        Rank(self.0 % 16)
    }

    #[inline]
    pub const fn is_jack(self) -> bool {
        self.rank().0 == Rank::JACK.0
    }

    /// Rank and suit as two letters: `7H`, `TS`.
    pub fn code(self) -> String {
        [self.rank().letter(), self.suit().letter()].into_iter().collect()
    }

    /// Reads exactly what `code` writes.
    pub fn from_code(code: &str) -> Option<Self> {
        let &[rank, suit] = code.as_bytes() else { return None };
        let rank = (2..=14).map(Rank).find(|it| it.letter() == char::from(rank))?;
        let suit = Suit::ALL.into_iter().find(|it| it.letter() == char::from(suit))?;
        Some(Self::new(suit, rank))
    }

    #[inline]
    pub(crate) const fn bit(self) -> u32 {
        self.0 as u32 % 64
    }

    /// `bit` must be one that is set in some `CardSet`.
    #[inline]
    pub(crate) const fn at_bit(bit: u32) -> Self {
        Self(bit as u8)
    }
}

/// As a player would say it: `♥4`, `♠10`.
impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", self.suit().symbol(), self.rank()))
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.code())
    }
}
