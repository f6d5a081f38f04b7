//! Proves a victory by continuous fours (VCF): by plans at every node, and by any fours at the root.

use std::collections::HashSet;

use super::planner::{Plan, Planner};
use super::tactics::sure_win;
use super::{Search, tuning};
use crate::gomoku::Point;
use crate::gomoku::board::Board;
use crate::gomoku::board::threat::Threat;
use crate::gomoku::rules::defence::Answers;
use crate::search::{Bound, Context, MAX_PLY, NodeKind, Pv, Score, TtEntry};

/// Whether the search is likely to find a win here before it tries any move, so that the net's
/// value is not used. The side to move must have no five to make or block.
pub fn has_quick_win(board: &Board) -> bool {
    sure_win(board).is_some()
        || Planner::new(board).is_some_and(|mut planner| planner.next(&mut Plan::new()))
}

/// The state of one search for continuous fours.
struct VcfSearch<'a> {
    /// The fours that may still be tried.
    budget: i32,
    guide: Guide<'a>,
}

/// How the attacker's fours are chosen.
enum Guide<'a> {
    /// What is left of a plan. Where it fails, another is made.
    Plan(&'a mut Plan),
    /// Every four is tried, but not in these positions, which are known to lead nowhere.
    DeadEnds(&'a mut HashSet<u64>),
}

impl VcfSearch<'_> {
    const fn dead_ends(&mut self) -> Option<&mut HashSet<u64>> {
        match &mut self.guide {
            Guide::Plan(_) => None,
            Guide::DeadEnds(keys) => Some(keys),
        }
    }
}

impl Search {
    /// A win by continuous fours and its first move, for a side that has no four to block.
    #[inline]
    pub(super) fn vcf<N: NodeKind>(
        &mut self,
        context: &mut Context,
        ply: usize,
    ) -> Option<(Score, Point)> {
        self.try_plans::<N>(context, ply, &mut tuning::vcf_budget())
    }

    fn try_plans<N: NodeKind>(
        &mut self,
        context: &mut Context,
        ply: usize,
        budget: &mut i32,
    ) -> Option<(Score, Point)> {
        let (mut planner, mut plan) = (Planner::new(&self.board)?, Plan::new());
        let mut win = None;
        while win.is_none() && planner.next(&mut plan) {
            let first = plan.pop()?;
            let mut vcf = VcfSearch { budget: *budget, guide: Guide::Plan(&mut plan) };
            win = self.try_fours::<N>(context, ply, &[first], &mut vcf);
            *budget = vcf.budget;
        }
        context.count_nodes((tuning::vcf_budget() - planner.budget).unsigned_abs().into());
        win
    }

    /// The win that a four at the root starts, by any fours at all and however long.
    ///
    /// Each iteration takes up the search where the last one ran out of budget.
    pub(super) fn exhaustive_vcf(&mut self, context: &mut Context, four: Point) -> Option<Score> {
        let budget = self.root_vcf_budget(context)?;
        let mut dead_ends = std::mem::take(&mut self.dead_ends);
        let mut vcf = VcfSearch { budget, guide: Guide::DeadEnds(&mut dead_ends) };
        self.board.place(four);
        let score = self.win_after_blocks::<Pv>(context, 1, &mut vcf);
        self.board.undo();
        self.root_fours += u64::from((budget - vcf.budget).unsigned_abs());
        self.dead_ends = dead_ends;
        score
    }

    fn root_vcf_budget(&self, context: &Context) -> Option<i32> {
        let earned = context.own_nodes() / tuning::NODES_PER_ROOT_FOUR as u64;
        let budget =
            earned.min(tuning::MOST_ROOT_FOURS as u64).saturating_sub(self.root_fours) as i32;
        (budget >= tuning::LEAST_ROOT_FOURS).then_some(budget)
    }

    fn try_fours<N: NodeKind>(
        &mut self,
        context: &mut Context,
        ply: usize,
        fours: &[Point],
        vcf: &mut VcfSearch,
    ) -> Option<(Score, Point)> {
        for &four in fours {
            if vcf.budget == 0 || ply + 3 >= MAX_PLY || context.stopped() {
                break;
            } else if self.board.is_foul(four) {
                continue;
            }
            vcf.budget -= 1;
            self.board.place(four);
            context.count_node();
            let score = self.win_after_blocks::<N>(context, ply + 1, vcf);
            self.board.undo();
            if let Some(score) = score {
                if N::PV {
                    context.extend_line(ply, four);
                }
                return Some((score, four));
            }
        }
        None
    }

    /// The attacker's slowest win after the blocks of its four, if it wins after all of them.
    fn win_after_blocks<N: NodeKind>(
        &mut self,
        context: &mut Context,
        ply: usize,
        vcf: &mut VcfSearch,
    ) -> Option<Score> {
        let mut slowest = Score::win_in(ply + 2);
        if N::PV {
            context.begin_line(ply);
        }
        for block in self.board.blocks() {
            if self.board.is_foul(block) {
                continue;
            }
            self.board.place(block);
            context.count_node();
            let score = self.continue_fours::<N>(context, ply + 1, vcf);
            self.board.undo();
            if score? < slowest {
                slowest = score?;
                if N::PV {
                    context.extend_line(ply, block);
                }
            }
        }
        Some(slowest)
    }

    #[inline]
    fn continue_fours<N: NodeKind>(
        &mut self,
        context: &mut Context,
        ply: usize,
        vcf: &mut VcfSearch,
    ) -> Option<Score> {
        if N::PV {
            context.begin_line(ply);
        }
        if let Some(score) = self.settled::<N>(context, ply) {
            return score.is_win().then_some(score);
        }
        let (board, mover) = (&self.board, self.board.to_move());
        let is_four = |&point: &Point| board.threat(point, mover) >= Threat::Four;
        let win = if board.faces_four() {
            // The block made a four, so the attack goes on only if blocking that makes one too.
            let fours: Answers = board.blocks().into_iter().filter(is_four).collect();
            self.try_fours::<N>(context, ply, &fours, vcf)
        } else if let Guide::Plan(plan) = &mut vcf.guide {
            let planned = plan.pop().filter(is_four);
            self.try_fours::<N>(context, ply, planned.as_slice(), vcf)
                .or_else(|| self.try_plans::<N>(context, ply, &mut vcf.budget))
        } else {
            return self.continue_with_any_four(context, ply, vcf);
        };
        win.map(|(score, _)| score)
    }

    fn continue_with_any_four(
        &mut self,
        context: &mut Context,
        ply: usize,
        vcf: &mut VcfSearch,
    ) -> Option<Score> {
        let (key, mover) = (self.board.key(), self.board.to_move());
        if vcf.dead_ends()?.contains(&key) {
            return None;
        }
        let last = self.board.placed_ago(2);
        let mut fours: Vec<_> = self.board.threat_points(mover, Threat::Four).collect();
        fours.sort_by_key(|&four| last.line_to(four).is_none_or(|(_, steps)| steps.abs() > 4));
        let Some((score, four)) = self.try_fours::<Pv>(context, ply, &fours, vcf) else {
            if vcf.budget > 0 && !context.stopped() {
                vcf.dead_ends()?.insert(key);
            }
            return None;
        };
        // The table carries the win to the searches of the next moves, which may be shorter.
        let root_stones = self.board.stone_count() - ply;
        self.evaluator.keep(root_stones);
        let eval = self.evaluator.value(&self.board);
        self.evaluator.keep(root_stones);
        let entry =
            TtEntry { mv: Some(four), score, eval, depth: 0, bound: Bound::Lower, was_pv: true };
        context.table.store(key, ply, entry);
        Some(score)
    }
}
