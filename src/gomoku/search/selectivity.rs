//! Where the search spends less and where more: pruning, reductions and extensions.

use super::node::{Node, SearchArgs, is_decisive};
use super::picker::PickedMove;
use super::{PLY, Search, tuning};
use crate::gomoku::board::Board;
use crate::gomoku::board::threat::Threat;
use crate::gomoku::eval::POLICY_SCALE;
use crate::search::{Context, NodeKind, NonPv, Score, ln_product};

/// Beyond this many, more forcing moves say nothing new about how sharp a position is.
const MOST_FORCING: u32 = 12;
/// Likewise for the points by which a position falls short of alpha, or beta is from level.
const MOST_POINTS: i32 = 400;
/// And for the moves of a node that have been refuted.
const MOST_CUTOFFS: i32 = 4;
/// The depth beyond which the policy gap counts no more heavily.
const DEEP: i32 = 20 * PLY;

/// The product of the logarithms of the depth and of a move's number, as a depth.
#[inline]
fn base_reduction(depth: i32, tried: i32) -> i32 {
    let capped = |n: i32| n.clamp(0, 63) as usize;
    ln_product(capped((depth + PLY / 2) / PLY), capped(tried + 1))
}

/// The depth by which a root move is reduced, or `None` if it is too late to be tried.
pub fn root_reduction(depth: i32, index: i32) -> Option<i32> {
    let reduction = base_reduction(depth, index) * tuning::root_reduction_late() / PLY;
    (index < tuning::root_moves_base() + depth * tuning::root_moves_per_ply() / PLY)
        .then_some(reduction.min(depth - 2 * PLY).max(0))
}

/// What a move that makes this threat gives back of its ply.
#[inline]
pub fn threat_extension(node: &Node, threat: Threat) -> i32 {
    match threat {
        Threat::Four if node.threatened => tuning::parry_extension() - tuning::delay_reduction(),
        _ if node.threatened => tuning::parry_extension(),
        Threat::OpenThree | Threat::DoubleThree => tuning::three_extension(),
        Threat::Four => -tuning::four_reduction(),
        Threat::FourPlus => tuning::four_plus_extension(),
        Threat::FourThree => -tuning::four_three_reduction(),
        _ => 0,
    }
}

/// A measure of the threats that the other side could make. The strong ones count double.
#[inline]
fn forcing_moves(board: &Board) -> i32 {
    let counts = board.threat_counts(!board.to_move());
    let strong = [Threat::DoubleThree, Threat::FourPlus, Threat::FourThree];
    let strong: u32 = strong.into_iter().map(|threat| counts.count(threat)).sum();
    (counts.count(Threat::OpenThree) + 2 * strong).min(MOST_FORCING) as i32
}

impl SearchArgs {
    /// An amount for each ply of the depth.
    #[inline]
    pub const fn per_ply(&self, amount: i32) -> i32 {
        self.depth * amount / PLY
    }

    /// Late move pruning and policy pruning: whether this move and all after it
    /// are too late or too unpromising to try.
    #[inline]
    pub fn prunes_late_move<N: NodeKind>(
        &self,
        node: &Node,
        picked: PickedMove,
        tried: i32,
    ) -> bool {
        let deeper = Self { depth: self.depth + i32::from(N::PV) * tuning::lmp_pv(), ..*self };
        let more = deeper.per_ply(tuning::lmp_per_ply() + deeper.per_ply(tuning::lmp_per_square()));
        let more = if node.improving { more } else { more * tuning::lmp_not_improving() / 64 };
        let base = tuning::lmp_base() + i32::from(node.threatened) * tuning::lmp_threatened();
        16 * (tried + 1) > base + more
            || picked.policy_gap
                > tuning::policy_gap_base() + deeper.per_ply(tuning::policy_gap_per_ply())
    }

    /// Whether to stop after this many moves that all lose, since the window asks for no proof.
    #[inline]
    pub fn gives_up_after(&self, tried: i32) -> bool {
        !is_decisive(self.alpha)
            && tried >= tuning::moves_when_lost() + self.per_ply(tuning::moves_when_lost_per_ply())
    }

    /// Futility pruning: whether a move that makes no threat is unlikely to reach alpha.
    #[inline]
    pub fn is_futile(&self, node: &Node, picked: PickedMove) -> bool {
        let margin = tuning::quiet_futility_base() + self.per_ply(tuning::quiet_futility_per_ply())
            - picked.policy_gap * tuning::quiet_futility_policy_gap() / POLICY_SCALE;
        !node.threatened && !is_decisive(self.alpha) && node.adjusted_eval + margin <= self.alpha
    }

    /// Whether the line is still short enough to be extended.
    #[inline]
    pub const fn may_extend(&self, context: &Context) -> bool {
        self.ply < 2 * context.root_depth as usize
    }
}

impl Search {
    /// Reverse futility and razoring: a score for a zero-window node far outside its window.
    #[inline]
    pub(super) fn prune_node(
        &mut self,
        context: &mut Context,
        args: &SearchArgs,
        node: &Node,
    ) -> Option<Score> {
        let slope = tuning::futility_per_ply() + args.per_ply(tuning::futility_per_square()) / 4;
        let futility = tuning::futility_base() + args.per_ply(slope)
            - i32::from(node.improving) * tuning::futility_improving()
            + i32::from(node.threatened) * tuning::futility_threatened()
            + forcing_moves(&self.board) * tuning::futility_per_forcing()
            + args.beta.0.clamp(-MOST_POINTS, MOST_POINTS) * tuning::futility_per_lead() / 100;
        let razor = tuning::razor_base() + args.per_ply(tuning::razor_per_ply());
        let stands = node.adjusted_eval - futility.max(0) >= args.beta;
        let hopeless =
            args.depth <= tuning::razor_depth() && node.adjusted_eval + razor <= args.alpha;
        if !(stands || hopeless) || is_decisive(args.beta) {
            return None;
        }
        let score = self.quiescence::<NonPv>(context, args, node);
        let blended = || args.beta + (score - args.beta) * tuning::futility_share() / 64;
        Some(if stands { blended() } else { score })
    }

    /// The depth by which the first search of a move after the first is reduced.
    #[inline]
    pub(super) fn reduction(
        &self,
        args: &SearchArgs,
        node: &Node,
        picked: PickedMove,
        tried: i32,
    ) -> i32 {
        let kind = match self.board.threat(picked.point, self.board.to_move()) {
            _ if node.threatened => tuning::reduction_threatened(),
            Threat::Quiet => 0,
            Threat::OpenThree | Threat::DoubleThree => -tuning::reduction_three(),
            _ => -tuning::reduction_four(),
        };
        let shortfall = (args.alpha - node.adjusted_eval).clamp(-MOST_POINTS, MOST_POINTS);
        let per_gap = tuning::reduction_policy_gap()
            + args.depth.min(DEEP) * tuning::reduction_policy_gap_per_ply() / PLY;
        let beat_alpha_before =
            node.was_pv && node.entry.is_some_and(|entry| entry.score > args.alpha);
        tuning::reduction_base()
            + kind
            + base_reduction(args.depth, tried) * tuning::reduction_late() / PLY
            + picked.policy_gap * per_gap / POLICY_SCALE
            + shortfall * tuning::reduction_per_shortfall() / 100
            + i32::from(args.cut_node) * tuning::reduction_cut_node()
            + i32::from(!node.improving) * tuning::reduction_not_improving()
            + self.stack[args.ply + 1].cutoffs.min(MOST_CUTOFFS) * tuning::reduction_per_cutoff()
            + i32::from(args.beta - args.alpha > 1) * tuning::reduction_open_window()
            - i32::from(node.was_pv) * tuning::reduction_pv()
            - i32::from(beat_alpha_before) * tuning::reduction_tt_above_alpha()
            - i32::from(node.tt_move().is_none()) * tuning::reduction_no_tt_move()
            - forcing_moves(&self.board) * tuning::reduction_per_forcing()
    }

    /// The singular extension of the TT move if no other move comes near it, or the node's score as an error
    /// if another move fails high too.
    #[inline]
    pub(super) fn singular_extension<N: NodeKind>(
        &mut self,
        context: &mut Context,
        args: &SearchArgs,
        node: &Node,
    ) -> Result<i32, Score> {
        let Some(entry) = node.entry.filter(|entry| {
            args.depth >= tuning::singular_depth()
                && entry.depth >= super::table_depth(args.depth - 3 * PLY)
                && entry.bound.is_lower()
                && !is_decisive(entry.score)
                && args.may_extend(context)
        }) else {
            return Ok(0);
        };
        let beta = entry.score - args.per_ply(tuning::singular_per_ply());
        let depth = (args.depth - PLY) / 2;
        let others = SearchArgs { depth, alpha: beta - 1, beta, excluded: entry.mv, ..*args };
        let score = self.search::<NonPv>(context, others);
        if score < beta {
            let twice = !N::PV
                && score < beta - tuning::double_extension_margin()
                && args.ply < context.root_depth as usize;
            Ok(tuning::singular_extension() << i32::from(twice))
        } else if !N::PV && score >= args.beta {
            Err(score)
        } else {
            Ok(-i32::from(entry.score >= args.beta) * tuning::negative_extension())
        }
    }
}
