//! The points near the stones, which are all that a search usually needs to try.

use super::point::{MAX_SIZE, Point, STRIDE};
use super::{Board, bits};

/// Of the square around a stone. About one best move in a thousand is further from every stone.
const RADIUS: usize = 2;
const SIDE: usize = 2 * RADIUS + 1;

pub type Points = arrayvec::ArrayVec<Point, { (MAX_SIZE as usize).pow(2) }>;

/// A bit for each point, in rows and columns shifted by `RADIUS` so that the edges need no care.
#[derive(Clone, Copy, Default)]
pub struct Candidates([u32; STRIDE]);

impl Candidates {
    pub fn of(board: &Board) -> Self {
        let mut candidates = Self::default();
        for number in 0..board.stone_count() {
            candidates.add(board.placed(number));
        }
        candidates
    }

    #[inline]
    pub fn add(&mut self, stone: Point) {
        for row in &mut self.0[usize::from(stone.y())..][..SIDE] {
            *row |= ((1 << SIDE) - 1) << stone.x();
        }
    }

    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        self.row(point.y().into()) >> point.x() & 1 != 0
    }

    /// Lists the empty points inside the candidates.
    #[inline]
    pub fn list(&self, board: &Board, points: &mut Points) {
        for y in (0..usize::from(board.size())).step_by(2) {
            // Two rows at a time halve the loops whose length cannot be predicted.
            let row = |y| u64::from(self.row(y) & board.vacant_in_row(y));
            for place in bits(row(y) | row(y + 1) << STRIDE) {
                points.push(Point::at(y * STRIDE + place));
            }
        }
    }

    /// A bit for each column of a row.
    #[inline]
    pub fn row(&self, y: usize) -> u32 {
        self.0[y + RADIUS] >> RADIUS
    }
}
