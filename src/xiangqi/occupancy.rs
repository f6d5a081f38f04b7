//! Which points are occupied, kept in the forms that index the attack tables.

use std::ops::BitXorAssign;

use super::Square;
use super::square::by_square;

/// Files and ranks to go.
pub type Step = (i8, i8);

pub const ORTHOGONAL: [Step; 4] = [(0, -1), (-1, 0), (1, 0), (0, 1)];
pub const DIAGONAL: [Step; 4] = [(-1, -1), (1, -1), (-1, 1), (1, 1)];

const BYTES: usize = 128;

/// A byte for each point, then one for each file and each rank.
///
/// A point's byte has a bit for each [`ORTHOGONAL`] neighbour, and above those one for each
/// [`DIAGONAL`] neighbour. A line's byte has a bit for each point but its ends, which hide nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Occupancy([u8; BYTES]);

/// The byte that holds a square's file, and the one that holds its rank.
pub const fn line_bytes(square: Square) -> [u8; 2] {
    let first = Square::COUNT as u8;
    [first + square.file(), first + Square::FILES + square.rank()]
}

impl Occupancy {
    pub const EMPTY: Self = Self([0; BYTES]);

    /// That of a board with only this point occupied.
    #[inline(always)]
    pub fn of(square: Square) -> &'static Self {
        static ALONE: [Occupancy; Square::SLOTS] = by_square!(|at| Occupancy::work_out(at));
        &ALONE[square.index()]
    }

    const fn work_out(square: Square) -> Self {
        let (mut bytes, mut bit) = ([0; BYTES], 0);
        while bit < 8 {
            let (files, ranks) = [ORTHOGONAL, DIAGONAL][bit / 4][bit % 4];
            if let Some(neighbour) = square.offset(-files, -ranks) {
                bytes[neighbour.index()] = 1 << bit;
            }
            bit += 1;
        }
        let [file, rank] = line_bytes(square);
        bytes[file as usize] = (1_u16 << square.rank() >> 1) as u8;
        bytes[rank as usize] = (1_u16 << square.file() >> 1) as u8 & 127;
        Self(bytes)
    }

    #[inline(always)]
    pub fn byte(&self, index: usize) -> usize {
        self.0[index % BYTES].into()
    }
}

impl BitXorAssign<&Self> for Occupancy {
    #[inline(always)]
    fn bitxor_assign(&mut self, other: &Self) {
        for index in 0..BYTES {
            self.0[index] ^= other.0[index];
        }
    }
}
