//! The order in which a node tries its moves, and the histories that it is learnt from.

use arrayvec::ArrayVec;

use super::board::Board;
use super::moves::Move;
use super::point::Point;
use crate::game::Side;
use crate::search::History;

/// What closing one sandwich is worth, against the histories.
const SANDWICH_RANK: i32 = 8_000;
const BONUS_PER_PLY: i32 = 150;
const LARGEST_BONUS: i32 = 1_500;

/// How well each move has done, by mover and by the point that tells it from its rivals.
pub struct Histories {
    placements: [[History; Point::COUNT]; 2],
    /// Also by the point last placed on or vacated, which for a step is its destination.
    replies: Box<[[[History; Point::COUNT]; 2]]>,
}

impl Default for Histories {
    fn default() -> Self {
        Self {
            placements: bytemuck::Zeroable::zeroed(),
            replies: bytemuck::zeroed_slice_box(2 * Point::COUNT),
        }
    }
}

impl Histories {
    fn rank(&self, board: &Board, previous: Option<Move>, mv: Move) -> i32 {
        let side = board.to_move().index();
        let reply = reply_slot(previous, mv)
            .map_or(0, |(row, point)| self.replies[row][side][point.index()].get());
        match mv {
            Move::Place(to) => {
                reply
                    + self.placements[side][to.index()].get()
                    + SANDWICH_RANK * board.sandwiches_at(to)
            }
            _ => reply,
        }
    }

    /// Rewards the move that cut a node off, at the expense of those tried before it.
    pub fn learn(&mut self, side: Side, previous: Option<Move>, picker: &Picker, depth: i32) {
        let bonus = (BONUS_PER_PLY * depth).min(LARGEST_BONUS);
        for (age, &(_, mv)) in picker.moves[..picker.tried].iter().rev().enumerate() {
            let bonus = if age == 0 { bonus } else { -bonus };
            if let Some((row, point)) = reply_slot(previous, mv) {
                self.replies[row][side.index()][point.index()].update(bonus);
            }
            if let Move::Place(to) = mv {
                self.placements[side.index()][to.index()].update(bonus);
            }
        }
    }
}

fn reply_slot(previous: Option<Move>, mv: Move) -> Option<(usize, Point)> {
    match (previous, mv) {
        (Some(Move::Place(last)), Move::Place(to)) => Some((last.index(), to)),
        (_, Move::Step(from, to)) => Some((Point::COUNT + to.index(), from)),
        _ => None,
    }
}

/// Hands out a node's moves, most promising first, sorting no more of them than it is asked for.
#[derive(Default)]
pub struct Picker {
    moves: ArrayVec<(i32, Move), { Point::COUNT }>,
    tried: usize,
}

impl Picker {
    /// Lists the moves of a board on which the game goes on. `hinted` need not be legal.
    pub fn fill(
        &mut self,
        board: &Board,
        histories: &Histories,
        previous: Option<Move>,
        hinted: Option<Move>,
    ) {
        board.for_each_move(|mv| {
            let rank =
                if Some(mv) == hinted { i32::MAX } else { histories.rank(board, previous, mv) };
            self.moves.push((rank, mv));
        });
    }

    pub fn len(&self) -> usize {
        self.moves.len()
    }

    pub fn pick(&mut self) -> Option<Move> {
        let rest = &mut self.moves[self.tried..];
        let (best, _) = rest.iter().enumerate().max_by_key(|(_, (rank, _))| *rank)?;
        rest.swap(0, best);
        self.tried += 1;
        Some(rest[0].1)
    }
}
