//! The four places at the table.

use std::{
    fmt,
    ops::{Index, IndexMut},
};

/// A place at the table, in the order of play.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Seat {
    North,
    East,
    South,
    West,
}

impl Seat {
    /// North first.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The seat that is `steps` places clockwise from this one.
    #[inline]
    pub const fn plus(self, steps: usize) -> Self {
        match (self as usize + steps) % 4 {
            0 => Self::North,
            1 => Self::East,
            2 => Self::South,
            _ => Self::West,
        }
    }

    /// The next seat clockwise.
    #[inline]
    pub const fn next(self) -> Self {
        self.plus(1)
    }

    /// All four seats, clockwise from this one.
    pub const fn clockwise(self) -> [Self; 4] {
        [self, self.plus(1), self.plus(2), self.plus(3)]
    }

    pub const fn letter(self) -> char {
        ['N', 'E', 'S', 'W'][self as usize]
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["North", "East", "South", "West"][*self as usize])
    }
}

/// One value for each seat, North first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct PerSeat<T>(pub [T; 4]);

impl<T> PerSeat<T> {
    pub fn from_fn(value: impl FnMut(Seat) -> T) -> Self {
        Self(Seat::ALL.map(value))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Seat, &T)> {
        Seat::ALL.into_iter().zip(&self.0)
    }

    /// The seats whose value passes the test.
    pub fn seats_where(&self, mut test: impl FnMut(&T) -> bool) -> SeatSet {
        self.iter().filter(|(_, value)| test(value)).map(|(seat, _)| seat).collect()
    }
}

impl<T> Index<Seat> for PerSeat<T> {
    type Output = T;

    #[inline]
    fn index(&self, seat: Seat) -> &T {
        &self.0[seat as usize]
    }
}

impl<T> IndexMut<Seat> for PerSeat<T> {
    #[inline]
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self.0[seat as usize]
    }
}

/// Some of the seats.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct SeatSet(u8);

impl SeatSet {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self(0b1111);

    #[inline]
    pub const fn contains(self, seat: Seat) -> bool {
        self.0 >> seat as u8 & 1 == 1
    }

    #[inline]
    pub const fn with(self, seat: Seat) -> Self {
        Self(self.0 | 1 << seat as u8)
    }

    #[inline]
    pub const fn without(self, seat: Seat) -> Self {
        Self(self.0 & !(1 << seat as u8))
    }

    #[inline]
    pub const fn len(self) -> u8 {
        self.0.count_ones() as u8
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// North first.
    pub fn iter(self) -> impl Iterator<Item = Seat> {
        Seat::ALL.into_iter().filter(move |&seat| self.contains(seat))
    }

    /// Every set of some, none or all of these seats.
    pub(crate) fn subsets(self) -> impl Iterator<Item = Self> {
        (0..=self.0).filter(move |seats| seats & !self.0 == 0).map(Self)
    }

    /// The first seat of the set that comes clockwise after `seat`; at the latest, `seat` itself.
    #[inline]
    pub const fn next_after(self, seat: Seat) -> Seat {
        let twice_round = self.0 | self.0 << 4;
        seat.plus(1 + ((twice_round >> (seat as u8 + 1)) | 0b1000).trailing_zeros() as usize)
    }
}

impl FromIterator<Seat> for SeatSet {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        seats.into_iter().fold(Self::EMPTY, Self::with)
    }
}
