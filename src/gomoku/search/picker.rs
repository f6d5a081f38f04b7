//! Hands out a node's moves: the TT move, then the rest by policy score.

use arrayvec::ArrayVec;

use super::remoteness::remoteness_from;
use super::{HISTORY_LIMIT, Search, tuning};
use crate::gomoku::Point;
use crate::gomoku::board::candidates::Points;
use crate::gomoku::board::point::{CELLS, MAX_SIZE};
use crate::search::Context;
use crate::simd::{PREFETCHES, dispatch};

/// The list of moves is padded to whole blocks, which are searched a register at a time.
const BLOCK: usize = 16;
const PADDING: i32 = i32::MIN;

/// The moves that are picked at once, so that their buckets of the table arrive side by side.
/// Without a prefetch instruction the search stands still for each batch, so they are larger.
const BATCH: usize = if PREFETCHES { 3 } else { 5 };

/// A move, and its policy gap: how far its policy score is below the best.
#[derive(Clone, Copy)]
pub struct PickedMove {
    pub point: Point,
    pub policy_gap: i32,
}

#[derive(PartialEq, Eq)]
enum Stage {
    HashMove,
    Rate,
    Near,
    Far,
}

pub struct Picker {
    stage: Stage,
    tt_move: Option<Point>,
    /// Each is a policy score times `CELLS` plus the index of a point, so that it sorts as a number.
    moves: ArrayVec<i32, { (MAX_SIZE as usize).pow(2) + BLOCK }>,
    /// The last of them that were picked, best first, and how many of those are handed out.
    batch: [i32; BATCH],
    handed_out: usize,
    best_policy_score: i32,
    /// Whether every move that it leaves out is known to lose.
    exhaustive: bool,
}

impl Picker {
    #[inline]
    pub fn new(tt_move: Option<Point>) -> Self {
        Self {
            stage: Stage::HashMove,
            tt_move,
            moves: ArrayVec::new(),
            batch: [i32::MAX; _],
            handed_out: BATCH,
            best_policy_score: i32::MIN,
            exhaustive: false,
        }
    }

    /// Whether every move not handed out is known to lose. Ask once the moves have run out.
    pub const fn is_exhaustive(&self) -> bool {
        self.exhaustive
    }

    /// The next move that is no foul.
    #[inline]
    pub fn next(
        &mut self,
        search: &mut Search,
        context: &Context,
        ply: usize,
    ) -> Option<PickedMove> {
        if self.stage == Stage::HashMove {
            self.stage = Stage::Rate;
            let playable =
                |&point: &Point| search.board.is_vacant(point) && !search.board.is_foul(point);
            if let Some(point) = self.tt_move.filter(playable) {
                return Some(PickedMove { point, policy_gap: 0 });
            }
        }
        if self.stage == Stage::Rate {
            self.stage = Stage::Near;
            let mut points = Points::new();
            self.exhaustive = search.board.list_choices(&search.stack[ply].candidates, &mut points);
            self.rate(search, ply, &points);
        }
        loop {
            if self.handed_out >= BATCH {
                self.pick_batch(search, context);
            }
            let best = Some(self.batch[self.handed_out]).filter(|&best| best != PADDING)?;
            self.handed_out += 1;
            let (policy_score, point) = (best >> CELLS.ilog2(), point_of(best));
            self.best_policy_score = self.best_policy_score.max(policy_score);
            if Some(point) != self.tt_move && !search.board.is_foul(point) {
                return Some(PickedMove {
                    point,
                    policy_gap: self.best_policy_score - policy_score,
                });
            }
        }
    }

    /// Goes on to the points far from every stone.
    #[cold]
    pub fn widen(&mut self, search: &Search, ply: usize) {
        let candidates = &search.stack[ply].candidates;
        let far = search.board.vacant_points().filter(|&point| !candidates.contains(point));
        self.moves.clear();
        self.moves.extend(far.map(|point| point.index() as i32));
        self.moves.extend([PADDING; BLOCK]);
        (self.batch, self.handed_out) = ([i32::MAX; _], BATCH);
        (self.stage, self.exhaustive) = (Stage::Far, true);
        self.best_policy_score = tuning::policy_gap_base();
    }

    #[inline]
    fn pick_batch(&mut self, search: &Search, context: &Context) {
        dispatch!(search.instructions, _simd => {
            let mut ceiling = self.batch[BATCH - 1];
            for packed in &mut self.batch {
                ceiling = best_below(&self.moves, ceiling);
                *packed = ceiling;
            }
        });
        for packed in self.batch {
            context.table.prefetch(search.board.key_after(point_of(packed)));
        }
        self.handed_out = 0;
    }

    fn rate(&mut self, search: &mut Search, ply: usize, points: &[Point]) {
        let history = &search.history[search.board.to_move()];
        let killer = search.stack[ply].killer;
        let countermove =
            search.countermoves[search.board.to_move()][search.board.placed_ago(1).index()];
        for _ in points.chunks(BLOCK) {
            self.moves.extend([PADDING; BLOCK]);
        }
        search.evaluator.policy(&search.board, points, &mut self.moves);
        let [killer, countermove, refutation] = [killer, countermove, search.stack[ply + 1].killer]
            .map(|mv| mv.map_or(-1, |mv| mv.index() as i32));
        let [last, own, earlier] =
            [1, 2, 4].map(|stones| remoteness_from(search.board.placed_ago(stones)));
        dispatch!(search.instructions, _simd => {
            for (rating, point) in self.moves.iter_mut().zip(points) {
                let index = point.index() as i32;
                let learnt = history[point.index()].get() * tuning::history_weight() / HISTORY_LIMIT
                    + i32::from(index == killer) * tuning::killer_bonus()
                    + i32::from(index == countermove) * tuning::countermove_bonus()
                    + i32::from(index == refutation) * tuning::refutation_bonus();
                let remoteness = i32::from(last[point.index()]) * tuning::remoteness_from_last()
                    + i32::from(own[point.index()]) * tuning::remoteness_from_own()
                    + i32::from(earlier[point.index()]) * tuning::remoteness_from_earlier();
                *rating = (*rating + learnt - remoteness) << CELLS.ilog2() | index;
            }
        });
    }
}

#[inline(always)]
fn point_of(packed: i32) -> Point {
    Point::at(packed as usize % CELLS)
}

/// It is [`PADDING`] if there is none.
#[inline(always)]
fn best_below(moves: &[i32], ceiling: i32) -> i32 {
    let mut best = [PADDING; BLOCK];
    for block in moves.as_chunks::<BLOCK>().0 {
        for (best, &packed) in best.iter_mut().zip(block) {
            *best = (*best).max(if packed < ceiling { packed } else { PADDING });
        }
    }
    best.into_iter().fold(PADDING, i32::max)
}
