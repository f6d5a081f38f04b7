//! Evaluates the positions along a search's path, doing the net's sums only when they are needed.

use std::sync::Arc;

use super::board::Board;
use super::net::{Change, Net};
use super::position::Position;
use super::{endings, simple};
use crate::search::{MAX_PLY, Score};
use crate::simd::{InstructionSet, Row, Simd, dispatch};

pub struct Evaluator {
    /// Without one it uses the hand-written evaluation.
    net: Option<Arc<Net>>,
    instructions: InstructionSet,
    /// The moves from the root.
    changes: Vec<Change>,
    /// The net's sums and its linear term after each number of those moves.
    sums: Box<[Row]>,
    linear: [i32; MAX_PLY + 1],
    /// The number of moves that the sums have caught up with.
    applied: usize,
}

impl Evaluator {
    pub fn new(net: Arc<Net>, instructions: InstructionSet) -> Self {
        let rows = net.sum_rows();
        Self {
            net: (rows > 0).then_some(net),
            instructions,
            changes: Vec::with_capacity(MAX_PLY),
            sums: bytemuck::zeroed_slice_box((MAX_PLY + 1) * rows),
            linear: [0; MAX_PLY + 1],
            applied: 0,
        }
    }

    pub fn set_root(&mut self, board: &Board) {
        self.changes.clear();
        self.applied = 0;
        if let Some(net) = &self.net {
            self.linear[0] = net.rebuild(board, &mut self.sums[..net.sum_rows()]);
        }
    }

    #[inline(always)]
    pub fn push(&mut self, change: Change) {
        self.changes.push(change);
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.changes.pop();
        self.applied = self.applied.min(self.changes.len());
    }

    /// The worth to the mover of `position`, which the moves pushed must have led to.
    #[inline]
    pub fn evaluate(&mut self, position: &Position) -> Score {
        let points = dispatch!(self.instructions, simd => self.points(simd, position));
        Score::estimate(endings::temper(position.board(), position.side(), points))
    }

    #[inline(always)]
    fn points<S: Simd>(&mut self, simd: S, position: &Position) -> i32 {
        let (board, side) = (position.board(), position.side());
        let Some(net) = &self.net else { return simple::evaluate(board, side) };
        let (rows, moves) = (net.sum_rows(), self.changes.len());
        for done in self.applied..moves {
            let (before, after) = self.sums[done * rows..].split_at_mut(rows);
            let step = net.update(simd, self.changes[done], before, after);
            self.linear[done + 1] = self.linear[done] + step;
        }
        self.applied = moves;
        net.output(simd, board, side, &self.sums[moves * rows..], self.linear[moves])
    }
}
