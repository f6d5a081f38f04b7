//! Where the search spends less and where more: pruning, reductions and extensions.

use super::node::{Node, Task, is_decisive};
use super::picker::Choice;
use super::{Search, tuning};
use crate::gomoku::net::POLICY_SCALE;
use crate::gomoku::threat::Threat;
use crate::search::{Context, NodeKind, NonPv, Score, ln_1024};

const PLY: i32 = 1024;

/// The reduction for a move's lateness, in 1024ths of a ply.
#[inline]
fn lateness(depth: i32, tried: i32) -> i32 {
    static LOGARITHMS: [i32; 64] = {
        let mut table = [0; 64];
        let mut n = 0;
        while n < table.len() {
            table[n] = ln_1024(n as u32);
            n += 1;
        }
        table
    };
    let ln = |n: i32| LOGARITHMS[n.clamp(0, 63) as usize];
    ln(depth) * ln(tried + 1) / PLY * tuning::REDUCTION_LATE / PLY
}

/// The plies by which a root move is reduced.
pub fn root_reduction(depth: i32, index: usize) -> i32 {
    (lateness(depth, index as i32) / PLY).clamp(0, (depth - 2).max(0))
}

impl Task {
    /// Whether this move and all after it are too late or too unpromising to try.
    #[inline]
    pub fn is_done_before<N: NodeKind>(&self, node: &Node, choice: Choice, tried: i32) -> bool {
        let depth = self.depth + i32::from(N::PV);
        let more = depth * (tuning::MOVES_PER_PLY + depth * tuning::MOVES_PER_SQUARE) / 16;
        tried >= tuning::MOVES_BASE + (more >> i32::from(!node.improving))
            || choice.lag > tuning::LAG_BASE + depth * tuning::LAG_PER_PLY
    }

    /// The plies by which a move's first search is reduced.
    #[inline]
    pub fn reduction(&self, node: &Node, choice: Choice, tried: i32, threat: Threat) -> i32 {
        if tried == 0 {
            return 0;
        }
        let reduction = lateness(self.depth, tried)
            + choice.lag * tuning::REDUCTION_LAG / POLICY_SCALE
            + i32::from(self.expects_cut) * tuning::REDUCTION_CUT_NODE
            + i32::from(!node.improving) * tuning::REDUCTION_DECLINING
            - i32::from(node.was_pv) * tuning::REDUCTION_PV
            - i32::from(threat > Threat::Quiet && !node.threatened) * tuning::REDUCTION_FORCING;
        reduction / PLY
    }

    /// Whether the line is still short enough to be extended.
    #[inline]
    pub const fn may_extend(&self, context: &Context) -> bool {
        self.ply < 2 * context.root_depth as usize
    }
}

impl Search {
    /// Reverse futility and razoring: a score for a null-window node far outside its window.
    #[inline]
    pub(super) fn prune_node(
        &mut self,
        context: &mut Context,
        task: &Task,
        node: &Node,
    ) -> Option<Score> {
        let futility = task.depth * tuning::FUTILITY_PER_PLY
            - i32::from(node.improving) * tuning::FUTILITY_IMPROVING
            + i32::from(node.threatened) * tuning::FUTILITY_THREATENED;
        let razor = tuning::RAZOR_BASE + task.depth * tuning::RAZOR_PER_PLY;
        let stands = node.estimate - futility >= task.beta;
        let hopeless = task.depth <= tuning::RAZOR_DEPTH && node.estimate + razor <= task.alpha;
        ((stands || hopeless) && !is_decisive(task.beta))
            .then(|| self.horizon::<NonPv>(context, task, node))
    }

    /// The hash move's extension if no other move comes near it, or the node's score as an error
    /// if another move fails high too.
    #[inline]
    pub(super) fn test_singularity<N: NodeKind>(
        &mut self,
        context: &mut Context,
        task: &Task,
        node: &Node,
    ) -> Result<i32, Score> {
        let Some(entry) = node.entry.filter(|entry| {
            task.depth >= tuning::SINGULAR_DEPTH
                && entry.depth >= task.depth - 3
                && entry.bound.is_lower()
                && !is_decisive(entry.score)
                && task.may_extend(context)
        }) else {
            return Ok(0);
        };
        let beta = entry.score - task.depth * tuning::SINGULAR_PER_PLY;
        let others = Task {
            depth: (task.depth - 1) / 2,
            alpha: beta - 1,
            beta,
            excluded: entry.mv,
            ..*task
        };
        let score = self.search::<NonPv>(context, others);
        if score < beta {
            Ok(1 + i32::from(
                !N::PV
                    && score < beta - tuning::SINGULAR_TWICE
                    && task.ply < context.root_depth as usize,
            ))
        } else if !N::PV && score >= task.beta {
            Err(score)
        } else {
            Ok(-i32::from(entry.score >= task.beta))
        }
    }
}
