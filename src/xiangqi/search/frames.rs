//! What the search keeps about each ply of its path.

use std::ops::{Index, IndexMut};

use super::history::{Cue, Cues};
use crate::search::{MAX_PLY, Score};
use crate::xiangqi::Move;

/// Stands for the evaluation of a position in check, which has none.
pub const NO_EVAL: Score = Score(-Score::INFINITE.0);

/// Room for every ply, and for the two after the last and the two before the root.
const SLOTS: usize = (MAX_PLY + 5).next_power_of_two();

#[derive(Clone, Copy)]
pub struct Frame {
    /// The net's evaluation, if it has been worked out since the move that led here.
    pub raw_eval: Option<Score>,
    /// The evaluation with its corrections.
    pub eval: Score,
    /// The move being searched.
    pub cue: Cue,
    /// The last quiet move that was best among this ply's siblings.
    pub killer: Option<Move>,
    /// How many nodes of this ply have failed high under the same grandparent.
    pub cutoffs: u32,
}

/// The index wraps, so it needs no bounds check, and the plies before the root have empty frames.
pub struct Frames([Frame; SLOTS]);

impl Frames {
    pub const EMPTY: Self = Self(
        [Frame { raw_eval: None, eval: NO_EVAL, cue: Cue::NONE, killer: None, cutoffs: 0 }; SLOTS],
    );

    #[inline(always)]
    pub fn before(&self, ply: usize, plies: usize) -> &Frame {
        &self[ply.wrapping_sub(plies)]
    }

    #[inline(always)]
    pub fn cues(&self, ply: usize) -> Cues {
        [self.before(ply, 1).cue, self.before(ply, 2).cue]
    }
}

impl Index<usize> for Frames {
    type Output = Frame;

    #[inline(always)]
    fn index(&self, ply: usize) -> &Frame {
        &self.0[ply % SLOTS]
    }
}

impl IndexMut<usize> for Frames {
    #[inline(always)]
    fn index_mut(&mut self, ply: usize) -> &mut Frame {
        &mut self.0[ply % SLOTS]
    }
}
