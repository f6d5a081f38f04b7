//! Sets of squares.

use std::num::NonZero;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use wide::{u8x16, u64x2};

use super::square::by_square;
use crate::game::Side;
use crate::xiangqi::Square;

/// A set of squares, one bit for each [`Square::index`].
///
/// It lives in a vector register: as an integer it would take two, and twice the instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bitboard(u64x2);

impl Bitboard {
    pub const EMPTY: Self = Self::new(0);
    pub const ALL: Self = Self::new((1 << Square::COUNT) - 1);

    #[inline(always)]
    pub const fn new(bits: u128) -> Self {
        Self(u64x2::from_array([bits as u64, (bits >> 64) as u64]))
    }

    #[inline(always)]
    pub const fn bits(self) -> u128 {
        let [low, high] = self.0.to_array();
        low as u128 | (high as u128) << 64
    }

    /// The same as `|`, for tables that are built at compile time.
    pub const fn union(self, other: Self) -> Self {
        Self::new(self.bits() | other.bits())
    }

    #[inline(always)]
    pub const fn of(square: Square) -> Self {
        static POINTS: [Bitboard; Square::SLOTS] = by_square!(|at| Bitboard::new(1 << at.index()));
        POINTS[square.index()]
    }

    /// The five ranks on `side`'s bank of the river.
    #[inline(always)]
    pub const fn half(side: Side) -> Self {
        const NEAR: u128 = (1 << 45) - 1;
        [Self::new(NEAR), Self::new(NEAR << 45)][side.index()]
    }

    #[inline(always)]
    pub const fn palace(side: Side) -> Self {
        const NEAR: u128 = 0b11_1000 * (1 | 1 << 9 | 1 << 18);
        [Self::new(NEAR), Self::new(NEAR << 63)][side.index()]
    }

    /// The file that `square` is on.
    pub const fn file(square: Square) -> Self {
        Self::new((Self::ALL.bits() / 511) << square.file())
    }

    /// The rank that `square` is on.
    pub const fn rank(square: Square) -> Self {
        Self::new(511 << (9 * square.rank()))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        u8x16::from_ne_bytes(self.0.to_ne_bytes()).simd_eq(u8x16::ZERO).all()
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        !self.is_empty()
    }

    #[inline(always)]
    pub fn contains(self, square: Square) -> bool {
        (self & Self::of(square)).any()
    }

    /// Calls `visit` with each square. It is faster than the iterator where there are many.
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(Square)) {
        let [low, high] = self.0.to_array();
        for_each_bit(low, 0, &mut visit);
        for_each_bit(high, 64, &mut visit);
    }

    /// The same for a set that lies within three ranks of `centre`, and so fits in one word.
    #[inline(always)]
    pub fn for_each_near(self, centre: Square, mut visit: impl FnMut(Square)) {
        let ([low, high], first) = (self.0.to_array(), centre.index().wrapping_sub(32));
        for_each_bit((low | high).rotate_right(first as u32), first, &mut visit);
    }

    /// Calls `visit` with each square, and a number whose bits say which of `marks` hold it.
    #[inline(always)]
    pub fn for_each_marked<const N: usize>(
        self,
        marks: [Self; N],
        mut visit: impl FnMut(Square, usize),
    ) {
        for word in 0..2 {
            let mut bits = self.0.to_array()[word];
            while bits != 0 {
                let (bit, mut number) = (bits.trailing_zeros() as usize, 0);
                for mark in marks.iter().rev() {
                    number = 2 * number + (mark.0.to_array()[word] >> bit & 1) as usize;
                }
                visit(Square::at(64 * word + bit), number);
                bits &= bits - 1;
            }
        }
    }

    #[inline(always)]
    pub const fn len(self) -> usize {
        let [low, high] = self.0.to_array();
        (low.count_ones() + high.count_ones()) as usize
    }
}

/// For each square, a number whose bits say which of some sets hold it.
pub struct Marks([u64x2; 16]);

impl Marks {
    /// The words that the sets have for the same sixteen squares are a matrix of bits to transpose.
    #[inline(always)]
    pub fn new<const N: usize>(sets: [Bitboard; N]) -> Self {
        let mut rows = [u64x2::ZERO; 16];
        for (row, set) in rows[..N].iter_mut().zip(sets) {
            *row = set.0;
        }
        swap_corners::<8>(&mut rows, 0x00ff);
        swap_corners::<4>(&mut rows, 0x0f0f);
        swap_corners::<2>(&mut rows, 0x3333);
        swap_corners::<1>(&mut rows, 0x5555);
        Self(rows)
    }

    #[inline(always)]
    pub fn at(&self, square: Square) -> usize {
        let words: &[u16; 8] = bytemuck::cast_ref(&self.0[square.index() % 16]);
        words[square.index() / 16].into()
    }
}

/// Exchanges two opposite corners, `SIZE` bits wide, of each square twice as wide. The columns of
/// one are those in `mask`.
#[inline(always)]
fn swap_corners<const SIZE: usize>(rows: &mut [u64x2; 16], mask: u16) {
    let mask = u64x2::splat(bytemuck::cast([mask; 4]));
    for pair in 0..rows.len() / 2 {
        let upper = pair / SIZE * 2 * SIZE + pair % SIZE;
        let differences = ((rows[upper] >> SIZE as u32) ^ rows[upper + SIZE]) & mask;
        rows[upper + SIZE] ^= differences;
        rows[upper] ^= differences << SIZE as u32;
    }
}

#[inline(always)]
fn for_each_bit(mut bits: u64, first: usize, visit: &mut impl FnMut(Square)) {
    while bits != 0 {
        visit(Square::at(first.wrapping_add(bits.trailing_zeros() as usize)));
        bits &= bits - 1;
    }
}

pub struct Squares(u128);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let square = Square::at(NonZero::new(self.0)?.trailing_zeros() as usize);
        self.0 &= self.0 - 1;
        Some(square)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self.bits())
    }
}

impl FromIterator<Square> for Bitboard {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |all, square| all | Self::of(square))
    }
}

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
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
