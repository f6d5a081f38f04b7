//! What the search keeps about each ply of its path.

use std::ops::{Index, IndexMut};

use super::history::{ContinuationKey, ContinuationKeys};
use crate::search::{MAX_PLY, Score};
use crate::xiangqi::Move;

/// Stands for the evaluation of a position in check, which has none.
pub const NO_EVAL: Score = Score(-Score::INFINITE.0);

/// Room for every ply, and for the two after the last and the four before the root.
const SLOTS: usize = (MAX_PLY + 7).next_power_of_two();

#[derive(Clone, Copy)]
pub struct StackEntry {
    /// The net's evaluation, if it has been worked out since the move that led here.
    pub raw_eval: Option<Score>,
    /// The evaluation with its corrections.
    pub eval: Score,
    /// The move being searched.
    pub continuation: ContinuationKey,
    /// The last quiet move that was best among this ply's siblings.
    pub killer: Option<Move>,
    /// How many nodes of this ply have failed high under the same grandparent.
    pub cutoffs: u32,
    /// The plies by which the move being searched is reduced.
    pub reduction: i32,
}

/// The index wraps, so it needs no bounds check, and the plies before the root have empty stack entries.
pub struct Stack([StackEntry; SLOTS]);

impl Stack {
    pub const EMPTY: Self = Self(
        [StackEntry {
            raw_eval: None,
            eval: NO_EVAL,
            continuation: ContinuationKey::NONE,
            killer: None,
            cutoffs: 0,
            reduction: 0,
        }; SLOTS],
    );

    #[inline(always)]
    pub fn before(&self, ply: usize, plies: usize) -> &StackEntry {
        &self[ply.wrapping_sub(plies)]
    }

    #[inline(always)]
    pub fn continuations(&self, ply: usize) -> ContinuationKeys {
        [self.before(ply, 1).continuation, self.before(ply, 2).continuation]
    }
}

impl Index<usize> for Stack {
    type Output = StackEntry;

    #[inline(always)]
    fn index(&self, ply: usize) -> &StackEntry {
        &self.0[ply % SLOTS]
    }
}

impl IndexMut<usize> for Stack {
    #[inline(always)]
    fn index_mut(&mut self, ply: usize) -> &mut StackEntry {
        &mut self.0[ply % SLOTS]
    }
}
