//! Sets of squares.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use super::Square;
use crate::game::Side;

/// A set of squares, one bit for each [`Square::index`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bitboard(pub u128);

impl Bitboard {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self((1 << Square::COUNT) - 1);

    pub const fn of(square: Square) -> Self {
        // Looking it up is faster than a shift across two words.
        static POINTS: [u128; Square::SLOTS] = {
            let (mut points, mut index) = ([0; Square::SLOTS], 0);
            while index < Square::COUNT {
                points[index] = 1 << index;
                index += 1;
            }
            points
        };
        Self(POINTS[square.index()])
    }

    /// The five ranks on `side`'s bank of the river.
    pub const fn half(side: Side) -> Self {
        Self(((1 << 45) - 1) << (45 * side.index()))
    }

    pub const fn palace(side: Side) -> Self {
        Self((0b11_1000 * (1 | 1 << 9 | 1 << 18)) << (63 * side.index()))
    }

    /// The file that `square` is on.
    pub const fn file(square: Square) -> Self {
        Self((Self::ALL.0 / 511) << square.file())
    }

    /// The rank that `square` is on.
    pub const fn rank(square: Square) -> Self {
        Self(511 << (9 * square.rank()))
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn any(self) -> bool {
        self.0 != 0
    }

    pub const fn contains(self, square: Square) -> bool {
        self.0 & Self::of(square).0 != 0
    }

    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub const fn first(self) -> Option<Square> {
        if self.any() { Some(Square::at(self.0.trailing_zeros() as usize)) } else { None }
    }
}

pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let square = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(square)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

impl Not for Bitboard {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

macro_rules! set_operators {
    ($($operator:ident $method:ident, $assigning:ident $assign:ident;)+) => {$(
        impl $operator for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $assigning for Bitboard {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                self.0.$assign(other.0);
            }
        }
    )+};
}

set_operators! {
    BitAnd bitand, BitAndAssign bitand_assign;
    BitOr bitor, BitOrAssign bitor_assign;
    BitXor bitxor, BitXorAssign bitxor_assign;
}
