//! Correction history: by how much searches have beaten the net after a stone on each point.

use super::{PLY, tuning};
use crate::game::BySide;
use crate::gomoku::board::Board;
use crate::gomoku::board::point::CELLS;
use crate::search::History;

const LIMIT: i32 = 1_024;

/// By the side to move: for the other's last stone, and for its own.
pub struct Corrections(BySide<[[History<LIMIT>; CELLS]; 2]>);

impl Corrections {
    pub fn new() -> Box<Self> {
        Box::new(Self(BySide([[[History::default(); CELLS]; 2]; 2])))
    }

    /// The points to add to the board's evaluation.
    #[inline]
    pub fn of(&self, board: &Board) -> i32 {
        let ([others, own], [last, earlier]) = (&self.0[board.to_move()], last_stones(board));
        (others[last].get() * tuning::correction_by_last_stone()
            + own[earlier].get() * tuning::correction_by_own_stone())
            / LIMIT
    }

    /// Learns from the points by which a search of this depth beat the evaluation.
    #[inline]
    pub fn update(&mut self, board: &Board, error: i32, depth: i32) {
        // An open three is answered beyond the horizon, where the depth is negative.
        let weighed = error * depth.max(PLY / 2) / PLY;
        let bonus = (weighed / tuning::correction_step()).clamp(-LIMIT / 4, LIMIT / 4);
        for (table, index) in self.0[board.to_move()].iter_mut().zip(last_stones(board)) {
            table[index].update(bonus);
        }
    }
}

/// The indices of the last stone and the one before it.
#[inline]
fn last_stones(board: &Board) -> [usize; 2] {
    [1, 2].map(|stones| board.placed_ago(stones).index())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;
    use crate::gomoku::{Gomoku, Rule};

    #[test]
    fn a_correction_has_the_sign_of_the_error_at_any_depth() {
        let game = Gomoku::parse(Rule::Freestyle.variant(15).unwrap(), "h8i9").unwrap();
        for depth in [-PLY / 2, 0, 3 * PLY] {
            for error in [-300, 300] {
                let mut corrections = Corrections::new();
                corrections.update(game.board(), error, depth);
                assert_eq!(corrections.of(game.board()).signum(), error.signum(), "at {depth}");
            }
        }
    }
}
