//! A move and its coordinate notation.

use std::fmt;
use std::num::NonZeroU16;

use crate::game::Side;
use crate::xiangqi::Square;

/// A xiangqi move. It prints as its two points, such as `h2e2`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

impl Move {
    /// Set in every move, so that no pair of squares has the code zero.
    const MARK: NonZeroU16 = NonZeroU16::new(1 << 15).unwrap();

    #[inline(always)]
    pub(crate) fn new(from: Square, to: Square) -> Self {
        Self(Self::MARK | (from.index() << 8 | to.index()) as u16)
    }

    /// The move whose code this is.
    #[inline(always)]
    pub(crate) fn from_valid_bits(bits: u16) -> Self {
        Self(Self::MARK | bits)
    }

    /// Reads `h2e2` or `H2-E2`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (&[a, b, c, d] | &[a, b, b'-', c, d]) = text.as_bytes() else { return None };
        Some(Self::new(Square::parse([a, b])?, Square::parse([c, d])?))
    }

    pub(crate) const fn from(self) -> Square {
        Square::at((self.0.get() >> 8 & 127) as usize)
    }

    pub(crate) const fn to(self) -> Square {
        Square::at((self.0.get() & 127) as usize)
    }

    /// The move on a board that is turned so that `side` plays from Red's end.
    pub(crate) fn seen_by(self, side: Side) -> Self {
        Self::new(self.from().seen_by(side), self.to().seen_by(side))
    }

    /// The same move with left and right exchanged.
    pub(crate) fn mirrored(self) -> Self {
        Self::new(self.from().mirrored(), self.to().mirrored())
    }
}

impl crate::game::Move for Move {
    fn to_bits(self) -> u16 {
        self.0.get()
    }

    #[inline]
    fn from_bits(bits: u16) -> Option<Self> {
        let [from, to] = (bits ^ Self::MARK.get()).to_be_bytes().map(usize::from);
        (from < Square::COUNT && to < Square::COUNT).then_some(Self(Self::MARK | bits))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", self.from(), self.to())
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
