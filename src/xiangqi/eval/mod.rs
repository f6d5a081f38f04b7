//! Evaluates the positions along a search's path, keeping the accumulators for each.

pub(crate) mod features;
pub(crate) mod first_layout;
mod hand_crafted;
pub(crate) mod net;
pub(crate) mod policy;
pub(super) mod scale;

use std::sync::Arc;

use super::Move;
use super::board::Board;
use super::rules::position::Position;
use crate::search::MAX_PLY;
use crate::simd::{Simd, kernel};
use net::{Accumulator, Net};
use policy::Policy;

/// Room for any number of moves that a byte can count, which spares the bounds checks.
const PATH: usize = 256;
const _: () = assert!(MAX_PLY < PATH);

pub struct Evaluator {
    net: Arc<Net>,
    /// The moves made since the root.
    moves: u8,
    /// For each of the net's blocks, its sums after each number of those moves.
    accumulators: Box<[[Accumulator; PATH]]>,
    /// Likewise the net's linear term, for Red.
    linear: [i32; PATH],
}

impl Evaluator {
    pub fn new(net: Arc<Net>) -> Self {
        let accumulators = bytemuck::zeroed_slice_box(net.blocks().len());
        Self { net, moves: 0, accumulators, linear: [0; PATH] }
    }

    pub fn set_root(&mut self, board: &Board) {
        self.moves = 0;
        for (block, accumulators) in self.net.blocks().iter().zip(&mut self.accumulators) {
            accumulators[0] = block.refresh(board);
        }
        self.linear[0] = board.iter().map(|(square, piece)| self.net.value(piece, square)).sum();
    }

    #[inline(always)]
    pub fn policy(&self) -> &Policy {
        self.net.policy()
    }

    /// Follows a move that is about to be made on `board`.
    #[inline(always)]
    pub fn push(&mut self, simd: impl Simd, board: &Board, mv: Move) {
        let before = usize::from(self.moves);
        self.moves += 1;
        let (net, after) = (&*self.net, usize::from(self.moves));
        let (piece, victim) = (board.mover(mv), board.piece_at(mv.to()));
        match (net.blocks(), &mut *self.accumulators) {
            // A loop would cost a net of the shipped width more than its sums do.
            ([low, high], [lows, highs]) => {
                lows[after] = low.accumulator_after(simd, &lows[before], piece, mv, victim);
                highs[after] = high.accumulator_after(simd, &highs[before], piece, mv, victim);
            }
            (blocks, accumulators) => kernel!(simd, {
                for (block, accumulators) in blocks.iter().zip(accumulators) {
                    accumulators[after] =
                        block.accumulator_after(simd, &accumulators[before], piece, mv, victim);
                }
            }),
        }
        let taken = victim.map_or(0, |victim| net.value(victim, mv.to()));
        self.linear[after] =
            self.linear[before] + net.value(piece, mv.to()) - net.value(piece, mv.from()) - taken;
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.moves -= 1;
    }

    /// The worth to the mover of `position`, which the moves pushed must have led to.
    #[inline(always)]
    pub fn points<S: Simd>(&self, simd: S, position: &Position) -> i32 {
        match self.accumulators.len() {
            2 => self.output::<S, 2>(simd, position),
            _ => self.points_by_other_net(simd, position),
        }
    }

    /// Kept apart, so that the search reaches a net of the shipped width without a jump table.
    #[inline(never)]
    fn points_by_other_net<S: Simd>(&self, simd: S, position: &Position) -> i32 {
        match self.accumulators.len() {
            1 => self.output::<S, 1>(simd, position),
            4 => self.output::<S, 4>(simd, position),
            8 => self.output::<S, 8>(simd, position),
            _ => kernel!(simd, hand_crafted::evaluate(position.board(), position.side())),
        }
    }

    #[inline(always)]
    fn output<S: Simd, const BLOCKS: usize>(&self, simd: S, position: &Position) -> i32 {
        kernel!(simd, {
            let moves = usize::from(self.moves);
            let accumulators = std::array::from_fn(|block| &self.accumulators[block][moves]);
            let (board, side) = (position.board(), position.side());
            self.net.output::<S, BLOCKS>(simd, board, side, accumulators, self.linear[moves])
        })
    }
}
