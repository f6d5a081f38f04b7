//! Where the search looks less, and where more: pruning, reductions and extensions.

use super::node::{Candidate, Node, SearchArgs};
use super::picker::Picker;
use super::tuning::{self, PLY};
use super::{ContinuationKey, NO_EVAL, Search};
use crate::search::{Bound, Context, NodeKind, NonPv, Score, ln_product};
use crate::simd::Simd;
use crate::xiangqi::Move;
use crate::xiangqi::eval::policy::POLICY_SCALE;

/// Beyond these points, a lead over alpha and a shortfall from it say nothing new about a position.
const LARGEST_LEAD: i32 = 100;
const LARGEST_SHORTFALL: i32 = 200;

/// A lead of these points begins to decide a game, and one of this many more has done so.
const DECISIVE_LEAD: i32 = 600;
const DECISIVE_SPAN: i32 = 400;

/// The late move reduction (LMR), before anything else is known about it.
#[inline(always)]
pub fn late_move_reduction(depth: i32, candidate: &Candidate) -> i32 {
    let base_reduction = ln_product(depth as usize, candidate.number as usize);
    tuning::reduction_base()
        + base_reduction * tuning::reduction_slope() / PLY
        + candidate.gap * tuning::reduction_gap() / POLICY_SCALE
        - candidate.history * PLY / tuning::history_per_ply()
        + i32::from(candidate.gives_check) * tuning::reduction_check()
        + i32::from(candidate.is_capture) * tuning::reduction_capture()
}

/// The further reduction in a game that is all but over, so that the search reaches its mate.
/// The loser's moves get most of it, since a mate must answer every one of them.
#[inline(always)]
fn decided_reduction(alpha: Score) -> i32 {
    if alpha.0.abs() <= DECISIVE_LEAD || alpha.is_mate() {
        return 0;
    }
    let whole =
        if alpha > Score::DRAW { tuning::reduction_won() } else { tuning::reduction_lost() };
    whole * (alpha.0.abs() - DECISIVE_LEAD).min(DECISIVE_SPAN) / DECISIVE_SPAN
}

/// The most that a quiet move is expected to score with this many plies after it.
#[inline(always)]
fn futility_value(node: &Node, depth: i32) -> Score {
    node.eval + tuning::futility_base() + tuning::futility_per_depth() * depth
}

impl Search {
    /// The ply that a reduced move gets back or loses, now that its effect on the evaluation is known.
    #[inline(always)]
    pub(super) fn hindsight(&self, node: &Node) -> i32 {
        let parent = self.stack.before(node.args.ply, 1);
        if parent.eval == NO_EVAL || parent.reduction == 0 {
            return 0;
        }
        let loss = node.eval.0 + parent.eval.0;
        i32::from(parent.reduction >= tuning::hindsight_reduction() && loss < 0)
            - i32::from(node.args.depth > 1 && loss > tuning::hindsight_margin())
    }

    /// Razoring, reverse futility pruning, null move and `ProbCut`, for a zero-window node.
    #[inline(always)]
    pub(super) fn prune_node(
        &mut self,
        simd: impl Simd,
        context: &mut Context,
        node: &Node,
        adjusted_eval: Score,
    ) -> Option<Score> {
        let SearchArgs { ply, depth, alpha, beta, .. } = node.args;
        if alpha - adjusted_eval
            > tuning::razor_base() + tuning::razor_per_depth_squared() * depth * depth
        {
            let score = self.quiescence::<NonPv>(simd, context, ply, alpha, beta);
            if score <= alpha {
                return Some(score);
            }
        }
        let margin = tuning::reverse_futility_per_depth() * depth
            + tuning::reverse_futility_per_depth_squared() * depth * depth / 4
            - tuning::reverse_futility_improving() * i32::from(node.improving)
            - tuning::reverse_futility_new() * i32::from(node.entry.is_none());
        if depth <= tuning::reverse_futility_depth()
            && !node.was_pv
            && adjusted_eval - margin.max(0) >= beta
        {
            if node.entry.is_none() {
                // This is what quiescence would store, and it spares the next visit the evaluation.
                context.table.store(
                    node.key,
                    ply,
                    node.entry(None, adjusted_eval, 0, Bound::Lower),
                );
            }
            return Some(beta + (adjusted_eval - beta) / 2);
        }
        match self.null_move(simd, context, node, adjusted_eval) {
            None => self.probcut(simd, context, node),
            cutoff => cutoff,
        }
    }

    /// Null move pruning: an expected cut node is cut off if the mover could pass and still reach beta.
    #[inline(always)]
    fn null_move(
        &mut self,
        simd: impl Simd,
        context: &mut Context,
        node: &Node,
        adjusted_eval: Score,
    ) -> Option<Score> {
        let (SearchArgs { ply, depth, alpha, beta, .. }, position) = (node.args, &self.position);
        // Short of major pieces, having to move is often what loses.
        if !node.args.cut_node
            || depth < tuning::null_move_depth()
            || adjusted_eval < beta
            || position.state().mv.is_none()
            || position.board().majors(position.side()) == 0
        {
            return None;
        }
        let lead = (adjusted_eval - beta).min(tuning::null_move_largest_lead());
        let reduction = tuning::null_move_reduction()
            + tuning::null_move_reduction_per_depth() * depth
            + tuning::null_move_reduction_per_point() * lead;
        self.stack[ply].continuation = ContinuationKey::NONE;
        self.position.pass();
        context.table.prefetch(self.position.table_key());
        context.count_node();
        self.stack[ply + 1].raw_eval = None;
        self.evaluate_early(simd, ply + 1);
        let args = SearchArgs::zero_window(ply + 1, depth - reduction / PLY, -alpha, false);
        let score = -self.search::<NonPv>(simd, context, args);
        self.position.unmake();
        (score >= beta).then_some(if score.is_win() { beta } else { score })
    }

    /// Cuts off if a shallow search finds a capture that beats beta by a wide margin.
    #[inline(always)]
    fn probcut(&mut self, simd: impl Simd, context: &mut Context, node: &Node) -> Option<Score> {
        let SearchArgs { ply, depth, beta, cut_node, .. } = node.args;
        let target = beta + tuning::probcut_margin();
        if depth < tuning::probcut_depth() || node.entry.is_some_and(|entry| entry.score < target) {
            return None;
        }
        let depth = depth - tuning::probcut_reduction();
        let mut picker = Picker::all(node.tt_move(), None, self.stack.continuations(ply));
        picker.keep_to_captures(target - node.eval);
        while let Some(mv) = picker.next(simd, self) {
            self.make(simd, context, ply, mv, self.position.board().gives_check(mv));
            let args = SearchArgs::zero_window(ply + 1, depth, -target + 1, !cut_node);
            let mut score =
                -self.quiescence::<NonPv>(simd, context, args.ply, args.alpha, args.beta);
            if score >= target {
                score = -self.search::<NonPv>(simd, context, args);
            }
            self.unmake();
            if context.stopped() {
                return Some(Score::DRAW);
            }
            if score >= target {
                let entry = node.entry(Some(mv), score, depth + 1, Bound::Lower);
                context.table.store(node.key, ply, entry);
                return Some(if score.is_mate() { score } else { score - (target - beta) });
            }
        }
        None
    }

    /// How much less than the full depth a move is searched at first.
    #[inline(always)]
    pub(super) fn reduction(&self, node: &Node, candidate: &Candidate) -> i32 {
        let tt_move_captures =
            node.tt_move().is_some_and(|mv| self.position.board().is_capture(mv));
        let siblings_refuted = self.stack[node.args.ply + 1].cutoffs > 2;
        let by_eval = if node.in_check {
            tuning::reduction_in_check()
        } else {
            let shortfall = (node.args.alpha - node.eval).clamp(-LARGEST_LEAD, LARGEST_SHORTFALL);
            i32::from(!node.improving) * tuning::reduction_not_improving()
                + shortfall * tuning::reduction_per_shortfall() / 100
        };
        late_move_reduction(node.args.depth, candidate) + by_eval - tuning::reduction_off_pv()
            + i32::from(!node.was_pv) * tuning::reduction_off_pv()
            + i32::from(node.args.cut_node) * tuning::reduction_cut_node()
            + i32::from(tt_move_captures) * tuning::reduction_tt_capture()
            + i32::from(siblings_refuted) * tuning::reduction_refuted_siblings()
            + decided_reduction(node.args.alpha)
    }

    /// Has the picker leave out the quiet moves that do not check, if all of them are futile.
    /// The answer is then the most that one of those could score.
    #[inline(always)]
    pub(super) fn prune_quiets(&self, node: &Node, picker: &mut Picker) -> Option<Score> {
        let SearchArgs { depth, alpha, .. } = node.args;
        let value = futility_value(node, depth - 1);
        if node.in_check || depth - 1 > tuning::futility_depth() || value > alpha {
            return None;
        }
        if self.checks_are_futile(value, alpha) && node.tt_move().is_none() {
            picker.skip_quiets();
        } else {
            picker.keep_to_quiet_checks();
        }
        Some(value)
    }

    #[inline(always)]
    fn checks_are_futile(&self, futility_value: Score, alpha: Score) -> bool {
        // A side that has just checked may have given up material to mate with a further check.
        futility_value + tuning::futility_of_checks() <= alpha
            && !alpha.is_mate()
            && !self.position.past().last().is_some_and(|reply| reply.in_check)
    }

    /// Late move and policy pruning, then futility, history and static exchange (SEE) pruning of one move.
    #[inline(always)]
    pub(super) fn prune_move(
        &self,
        simd: impl Simd,
        node: &Node,
        candidate: &Candidate,
        reduction: i32,
        alpha: Score,
        picker: &mut Picker,
    ) -> bool {
        let (depth, board) = (node.args.depth, self.position.board());
        let is_unlikely = candidate.gap > tuning::gap_base() + tuning::gap_per_depth() * depth
            && !alpha.is_mate();
        if is_unlikely
            || 16 * candidate.number * (2 - i32::from(node.improving))
                >= tuning::lmp_base() + tuning::lmp_per_depth_squared() * depth * depth
        {
            picker.skip_quiets();
        }
        let reduced = (depth - 1 - reduction / PLY).max(0).min(depth);
        let may_be_futile = !node.in_check && reduced <= tuning::futility_depth();
        if candidate.is_capture || candidate.gives_check {
            let margin =
                tuning::capture_futility_base() + tuning::capture_futility_per_depth() * reduced;
            let is_futile = may_be_futile
                && !candidate.gives_check
                && node.eval + board.gain(candidate.mv) + margin <= alpha;
            return is_futile
                || !board.see_at_least(
                    simd,
                    candidate.mv,
                    tuning::see_capture_per_depth() * depth,
                );
        }
        let value = futility_value(node, reduced);
        let is_futile = may_be_futile && value <= alpha;
        if is_futile && self.checks_are_futile(value, alpha) {
            picker.skip_quiets();
        }
        let see_threshold = tuning::see_quiet_per_depth_squared() * reduced * reduced;
        is_unlikely
            || is_futile
            || candidate.history < tuning::history_pruning_per_depth() * depth
            || !board.see_at_least(simd, candidate.mv, see_threshold)
    }

    /// The TT move's singular or negative extension, or the score of a multi-cut.
    #[inline(always)]
    pub(super) fn extension<N: NodeKind>(
        &mut self,
        simd: impl Simd,
        context: &mut Context,
        node: &Node,
        mv: Move,
    ) -> Result<i32, Score> {
        let SearchArgs { ply, depth, beta, cut_node, .. } = node.args;
        let Some(entry) = node.entry.filter(|entry| {
            depth >= tuning::singular_depth()
                && entry.mv == Some(mv)
                && entry.bound.is_lower()
                && entry.depth >= depth - 3
                && !entry.score.is_mate()
                && ply < 2 * context.root_depth as usize
        }) else {
            return Ok(0);
        };
        let singular_beta = entry.score - tuning::singular_margin_per_depth() * depth / 4;
        let args = SearchArgs::zero_window(ply, (depth - 1) / 2, singular_beta, cut_node);
        let best_other = self.node::<NonPv>(simd, context, args, Some(mv));
        if best_other < singular_beta {
            let lead = if N::PV { 0 } else { singular_beta - best_other };
            let is_quiet = !self.position.board().is_capture(mv);
            Ok(1 + i32::from(lead > tuning::double_extension_margin())
                + i32::from(is_quiet && lead > tuning::triple_extension_margin()))
        } else if !N::PV && best_other >= beta && !best_other.is_mate() {
            Err(best_other)
        } else {
            Ok(if entry.score >= beta || cut_node { -2 } else { 0 })
        }
    }
}
