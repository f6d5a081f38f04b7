//! Victory by continuous fours (VCF): a quick search for every node, and a whole one for the root.

use std::collections::HashSet;

use super::tactics::sure_win;
use super::{Search, tuning};
use crate::gomoku::Point;
use crate::gomoku::board::Board;
use crate::gomoku::board::candidates::Points;
use crate::gomoku::board::pattern::Pattern;
use crate::gomoku::board::threat::Threat;
use crate::search::{Bound, Context, MAX_PLY, NodeKind, Pv, Score, TtEntry};

/// Lists the fours that begin a quick VCF. A bare four leads nowhere, unless its block can be a foul.
#[inline]
fn list_first_fours(board: &Board, fours: &mut Points) {
    let mover = board.to_move();
    let least = if board.rule().can_foul(!mover) { Threat::Four } else { Threat::FourPlus };
    if board.threat_counts(mover).reaches(least) {
        board.threat_points(mover, least).for_each(|point| fours.push(point));
    }
}

/// Lists the fours that go on with a quick VCF after a block: those that make at least an open two
/// with the last one.
#[inline]
fn list_next_fours(board: &Board, fours: &mut Points) {
    let (mover, last) = (board.to_move(), board.placed_ago(2));
    if board.faces_four() {
        // The block made a four, so the attack goes on only if blocking that makes one too.
        fours
            .extend(board.blocks().into_iter().filter(|&p| board.threat(p, mover) >= Threat::Four));
    } else if board.threat_counts(mover).reaches(Threat::Four) {
        fours.extend(board.threats_near(last, mover, Threat::Four).filter(|&four| {
            last.line_to(four).is_some_and(|(direction, _)| {
                board.patterns(four, mover).along(direction) >= Pattern::OpenTwo
            })
        }));
    }
}

/// Whether the search finds a win here before it tries any move, so that the net's value is not
/// used. The side to move must have no five to make or block.
pub fn has_quick_win(board: &Board) -> bool {
    wins_quickly(&mut board.clone(), list_first_fours, &mut tuning::vcf_budget())
}

/// The slow twin of [`Search::continue_fours`], which keeps no line, score or count of nodes.
fn wins_quickly(board: &mut Board, list_fours: fn(&Board, &mut Points), budget: &mut i32) -> bool {
    if sure_win(board).is_some() {
        return true;
    }
    let mut fours = Points::new();
    list_fours(board, &mut fours);
    fours.iter().any(|&four| {
        if *budget == 0 || board.is_foul(four) {
            return false;
        }
        *budget -= 1;
        board.place(four);
        let wins = board.blocks().into_iter().all(|block| {
            if board.is_foul(block) {
                return true;
            }
            board.place(block);
            let wins = wins_quickly(board, list_next_fours, budget);
            board.undo();
            wins
        });
        board.undo();
        wins
    })
}

/// The state of one search for continuous fours.
struct VcfSearch<'a> {
    /// The fours that may still be tried.
    budget: i32,
    /// If every four is to be tried, the positions that are known to lead nowhere.
    dead_ends: Option<&'a mut HashSet<u64>>,
}

impl Search {
    /// A win by continuous fours and its first move, for a side that has no four to block.
    ///
    /// It is quick rather than complete: each four must build on the one before.
    #[inline]
    pub(super) fn vcf<N: NodeKind>(
        &mut self,
        context: &mut Context,
        ply: usize,
    ) -> Option<(Score, Point)> {
        let mut fours = Points::new();
        list_first_fours(&self.board, &mut fours);
        if fours.is_empty() {
            return None;
        }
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
        if N::PV && vcf.dead_ends.is_some() && !self.board.faces_four() {
            return self.continue_with_any_four(context, ply, vcf);
        }
        let mut fours = Points::new();
        list_next_fours(&self.board, &mut fours);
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
