//! What is settled without evaluation: wins that the threats show at once, and continuous fours.

use std::collections::HashSet;

use arrayvec::ArrayVec;

use super::{Search, tuning};
use crate::gomoku::Point;
use crate::gomoku::board::Board;
use crate::gomoku::board::candidates::Points;
use crate::gomoku::board::threat::Threat;
use crate::search::{Bound, Context, MAX_PLY, NodeKind, Pv, Score, TtEntry};

/// The plies that the side to move needs to win, if its threats alone show that it does, and the
/// threat to make. The other side must have no five to make.
#[inline]
pub fn sure_win(board: &Board) -> Option<(usize, Threat)> {
    let mover = board.to_move();
    let (ours, theirs) = (board.threat_counts(mover), board.threat_counts(!mover));
    if !ours.reaches(Threat::DoubleThree) {
        return None;
    }
    if board.rule().can_foul(mover) {
        // Black's threes may be false, or turn false with the next stone.
        let mut fours = board.threat_points(mover, Threat::OpenOrDoubleFour);
        return fours.any(|point| !board.is_foul(point)).then_some((3, Threat::OpenOrDoubleFour));
    }
    if ours.reaches(Threat::OpenOrDoubleFour) {
        return Some((3, Threat::OpenOrDoubleFour));
    }
    // One stone cannot stop two lines, and without a four the other side gets only one.
    let double = [Threat::FourThree, Threat::DoubleThree].into_iter().find(|&t| ours.count(t) > 0);
    double.filter(|_| !theirs.reaches(Threat::Four)).map(|threat| (5, threat))
}

/// The state of one search for continuous fours.
struct VcfSearch<'a> {
    /// The fours that may still be tried.
    budget: i32,
    /// If every four is to be tried, the positions that are known to lead nowhere.
    dead_ends: Option<&'a mut HashSet<u64>>,
}

impl Search {
    /// The score of a position that needs no search.
    #[inline]
    pub(super) fn settled<N: NodeKind>(&self, context: &mut Context, ply: usize) -> Option<Score> {
        let (board, mover) = (&self.board, self.board.to_move());
        let (plies, threat) = if board.threat_counts(mover).reaches(Threat::Five) {
            (1, Threat::Five)
        } else if self.faces_four() {
            return None;
        } else if board.is_full() {
            return Some(Score::DRAW);
        } else {
            sure_win(board)?
        };
        if N::PV {
            let fits =
                |&point: &Point| board.threat(point, mover) == threat && !board.is_foul(point);
            if let Some(point) = board.threat_points(mover, threat).find(fits) {
                context.begin_line(ply + 1);
                context.extend_line(ply, point);
            }
        }
        Some(Score::win_in(ply + plies))
    }

    /// A win by continuous fours and its first move, for a side that has no four to block.
    ///
    /// It is quick rather than complete: each four must build on the one before.
    #[inline]
    pub(super) fn vcf<N: NodeKind>(
        &mut self,
        context: &mut Context,
        ply: usize,
    ) -> Option<(Score, Point)> {
        let (mover, least) = (self.board.to_move(), self.least_useful_four());
        if !self.board.threat_counts(mover).reaches(least) {
            return None;
        }
        let mut fours = Points::new();
        self.board.threat_points(mover, least).for_each(|point| fours.push(point));
        let mut vcf = VcfSearch { budget: tuning::vcf_budget(), dead_ends: None };
        self.try_fours::<N>(context, ply, &fours, &mut vcf)
    }

    /// The win that a four at the root starts, by any fours at all and however long.
    ///
    /// Each iteration takes up the search where the last one ran out of budget.
    pub(super) fn exhaustive_vcf(&mut self, context: &mut Context, four: Point) -> Option<Score> {
        let budget = self.root_vcf_budget(context)?;
        let mut dead_ends = std::mem::take(&mut self.dead_ends);
        let mut vcf = VcfSearch { budget, dead_ends: Some(&mut dead_ends) };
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

    /// A bare four leads nowhere, unless its block can be a foul.
    #[inline]
    fn least_useful_four(&self) -> Threat {
        if self.board.rule().can_foul(!self.board.to_move()) {
            Threat::Four
        } else {
            Threat::FourPlus
        }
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
        let mut fours = ArrayVec::<Point, 41>::new();
        if self.faces_four() {
            // The block made a four, so the attack goes on only if blocking that makes one too.
            fours.extend(
                board.blocks().into_iter().filter(|&p| board.threat(p, mover) >= Threat::Four),
            );
        } else if N::PV && vcf.dead_ends.is_some() {
            return self.continue_with_any_four(context, ply, vcf);
        } else if board.threat_counts(mover).reaches(self.least_useful_four()) {
            fours.extend(board.threats_near(board.placed_ago(2), mover, self.least_useful_four()));
        }
        self.try_fours::<N>(context, ply, &fours, vcf).map(|(score, _)| score)
    }

    fn continue_with_any_four(
        &mut self,
        context: &mut Context,
        ply: usize,
        vcf: &mut VcfSearch,
    ) -> Option<Score> {
        let (key, mover) = (self.board.key(), self.board.to_move());
        if vcf.dead_ends.as_ref()?.contains(&key) {
            return None;
        }
        let last = self.board.placed_ago(2);
        let mut fours: Vec<_> = self.board.threat_points(mover, Threat::Four).collect();
        fours.sort_by_key(|&four| last.line_to(four).is_none_or(|(_, steps)| steps.abs() > 4));
        let Some((score, four)) = self.try_fours::<Pv>(context, ply, &fours, vcf) else {
            if vcf.budget > 0 && !context.stopped() {
                vcf.dead_ends.as_mut()?.insert(key);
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
