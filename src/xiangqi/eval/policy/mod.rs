//! The policy, which says how likely each quiet move is to be the best.
//!
//! A move's lanes are the sum of the rows of its two ends, clipped and squared. Their weights are the
//! sum of the rows of the position's pieces, so that where those stand decides what a move is worth.

pub mod inputs;

use arrayvec::ArrayVec;
use bytemuck::Zeroable;

use crate::game::Side;
use crate::simd::{LANES, Row, Simd};
use crate::xiangqi::board::Board;
use crate::xiangqi::{Move, Piece};
use inputs::{End, MOST_ORIGINS, MOVE_INPUTS, POSITION_INPUTS, Quiets};

/// The moves' rows, the position's, and the biases of the lanes' weights.
pub const WEIGHTS: usize = (MOVE_INPUTS + POSITION_INPUTS + 1) * LANES;
/// The integer that stands for 1.
pub const SCALE: i16 = 2048;
/// What stands for a factor of e between the policy scores of two moves.
pub const POLICY_SCALE: i32 = 1024;

/// With all weights zero it has no opinion. Weights so large that the sums wrap only spoil the order
/// of the moves, so none are refused.
#[derive(Zeroable)]
pub struct Policy {
    /// The length is a power of two, so that a mask can stand for a bounds check.
    moves: [Row; MOVE_INPUTS.next_power_of_two()],
    position: [Row; POSITION_INPUTS],
    biases: Row,
}

impl Policy {
    pub fn new(weights: &[i16; WEIGHTS]) -> Box<Self> {
        let mut policy: Box<Self> = bytemuck::zeroed_box();
        let Self { moves, position, biases } = &mut *policy;
        let rows = moves[..MOVE_INPUTS].iter_mut().chain(position).chain([biases]);
        for (row, weights) in rows.zip(weights.as_chunks().0) {
            row.0 = *weights;
        }
        policy
    }

    /// Tells `rate` each pseudo-legal quiet move of `side`, and its score in units of
    /// [`POLICY_SCALE`].
    #[inline(always)]
    pub fn rate_quiets<S: Simd>(
        &self,
        simd: S,
        board: &Board,
        side: Side,
        mut rate: impl FnMut(Piece, Move, i32),
    ) {
        const UNIT: i32 = ((SCALE as i64).pow(3) >> 15) as i32;
        let mut weights = simd.load(&self.biases);
        board.occupied().for_each(
            #[inline(always)]
            |square| {
                if let Some(piece) = board.piece_at(square) {
                    let row = &self.position[inputs::position_input(side, piece, square)];
                    weights = simd.add(weights, simd.load(row));
                }
            },
        );
        let weights = simd.max(weights, simd.splat(-i16::MAX));
        let mut quiets = Quiets::new();
        quiets.list(board, side);
        let mut origins = ArrayVec::<_, MOST_ORIGINS>::new();
        for origin in &quiets.origins {
            origins.push(self.plus(simd, simd.splat(0), origin));
        }
        for quiet in &quiets.moves {
            let origin = origins[usize::from(quiet.origin)];
            let lanes = simd.clip(self.plus(simd, origin, &quiet.target), SCALE);
            let sums = simd.dot(simd.zero_sums(), simd.mul_scaled(lanes, weights), lanes);
            rate(quiet.piece, quiet.mv, simd.total(sums) >> (UNIT / POLICY_SCALE).ilog2());
        }
    }

    #[inline(always)]
    fn plus<S: Simd>(&self, simd: S, mut sums: S::Words, end: &End) -> S::Words {
        for &input in end {
            sums = simd.add(sums, simd.load(&self.moves[usize::from(input) % self.moves.len()]));
        }
        sums
    }
}
