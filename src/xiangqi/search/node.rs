//! The node function: settle the node cheaply if possible, else search its moves and learn.

use arrayvec::ArrayVec;

use super::history::{ContinuationKeys, bonus};
use super::picker::Picker;
use super::{NO_EVAL, Search, tt_adjusted_eval, tuning};
use crate::search::{Bound, Context, MAX_PLY, NodeKind, NonPv, Pv, Score, TtEntry};
use crate::simd::{Simd, kernel};
use crate::xiangqi::Move;

/// The most moves of one node that are marked down for not being its best.
const MOST_SEARCHED_MOVES: usize = 32;

/// The arguments of a search of one node.
#[derive(Clone, Copy)]
pub struct SearchArgs {
    pub ply: usize,
    pub depth: i32,
    pub alpha: Score,
    pub beta: Score,
    /// Whether the node is expected to fail high.
    pub cut_node: bool,
}

impl SearchArgs {
    /// The question whether a score reaches `beta`.
    pub fn zero_window(ply: usize, depth: i32, beta: Score, cut_node: bool) -> Self {
        Self { ply, depth, alpha: beta - 1, beta, cut_node }
    }
}

/// What is known about a node before its moves are searched.
pub struct Node {
    pub args: SearchArgs,
    pub key: u64,
    pub entry: Option<TtEntry<Move>>,
    /// A move to leave out, while testing whether it is the only good one.
    pub excluded: Option<Move>,
    pub was_pv: bool,
    pub in_check: bool,
    /// The evaluation as the table keeps it.
    pub raw_eval: Score,
    /// The static evaluation, with its corrections.
    pub eval: Score,
    /// Whether that reaches beta, or is better than at the mover's last turn.
    pub improving: bool,
}

impl Node {
    pub fn tt_move(&self) -> Option<Move> {
        self.entry.and_then(|entry| entry.mv)
    }

    pub fn entry(&self, mv: Option<Move>, score: Score, depth: i32, bound: Bound) -> TtEntry<Move> {
        TtEntry { mv, score, eval: self.raw_eval, depth, bound, was_pv: self.was_pv }
    }
}

/// A move that is about to be searched.
pub struct Candidate {
    pub mv: Move,
    /// Its place among the node's moves, from 1.
    pub number: i32,
    pub is_capture: bool,
    pub gives_check: bool,
    pub history: i32,
    /// See [`Picker::gap`].
    pub gap: i32,
}

impl Search {
    #[inline(always)]
    pub(super) fn search<N: NodeKind>(
        &mut self,
        simd: impl Simd,
        context: &mut Context,
        args: SearchArgs,
    ) -> Score {
        if args.depth > 0 && args.ply < MAX_PLY {
            self.node::<N>(simd, context, args, None)
        } else {
            self.quiescence::<N>(simd, context, args.ply, args.alpha, args.beta)
        }
    }

    /// Each node is a kernel of its own, so that the whole search may use the newer instructions.
    #[inline]
    pub(super) fn node<N: NodeKind>(
        &mut self,
        simd: impl Simd,
        context: &mut Context,
        mut args: SearchArgs,
        excluded: Option<Move>,
    ) -> Score {
        kernel!(simd, {
            let ply = args.ply;
            if N::PV {
                context.begin_line(ply);
            }
            let key = match self.settle(context, ply, args.alpha, args.beta) {
                Ok(key) => key,
                Err(score) => return score,
            };
            args.alpha = args.alpha.max(Score::loss_in(ply));
            args.beta = args.beta.min(Score::win_in(ply + 1));
            if args.alpha >= args.beta {
                return args.alpha;
            }
            let entry = context.table.probe::<Move>(key, ply);
            if let Some(entry) = entry
                && !N::PV
                && excluded.is_none()
                && entry.depth >= args.depth
                && entry.settles(args.beta)
                && self.position.has_time_for(entry.score, ply)
            {
                if let Some(mv) = entry.mv.filter(|_| entry.score >= args.beta) {
                    self.reward_tt_move(ply, mv, bonus(args.depth) / 2);
                }
                return entry.score;
            }
            let mut node = self.evaluate_node::<N>(simd, args, key, entry, excluded);
            if entry.is_none() {
                self.update_history_by_eval(&node);
                if context.takes_samples() {
                    self.offer_sample(context, ply, node.eval, args.beta);
                }
            }
            if !N::PV && !node.in_check && excluded.is_none() && !args.beta.is_mate() {
                node.args.depth += self.hindsight(&node);
                let adjusted_eval = tt_adjusted_eval(node.eval, entry);
                if let Some(score) = self.prune_node(simd, context, &node, adjusted_eval) {
                    return score;
                }
            }
            if (N::PV || args.cut_node)
                && args.depth >= tuning::iir_depth()
                && node.tt_move().is_none()
            {
                node.args.depth -= 1;
            }
            self.search_moves::<N>(simd, context, &node)
        })
    }

    /// Evaluates the node, and readies the stack entries below it.
    #[inline(always)]
    fn evaluate_node<N: NodeKind>(
        &mut self,
        simd: impl Simd,
        args: SearchArgs,
        key: u64,
        entry: Option<TtEntry<Move>>,
        excluded: Option<Move>,
    ) -> Node {
        let in_check = self.position.in_check();
        let (raw_eval, eval) = self.evaluations(simd, args.ply, entry);
        let plies_back = if self.stack.before(args.ply, 2).eval == NO_EVAL { 4 } else { 2 };
        let earlier = self.stack.before(args.ply, plies_back).eval;
        self.stack[args.ply].eval = eval;
        self.stack[args.ply + 1].killer = None;
        self.stack[args.ply + 2].cutoffs = 0;
        let was_pv = N::PV || entry.is_some_and(|entry| entry.was_pv);
        let improving = eval > earlier || eval >= args.beta;
        Node { args, key, entry, excluded, was_pv, in_check, raw_eval, eval, improving }
    }

    #[inline(always)]
    fn search_moves<N: NodeKind>(
        &mut self,
        simd: impl Simd,
        context: &mut Context,
        node: &Node,
    ) -> Score {
        let SearchArgs { ply, depth, mut alpha, beta, .. } = node.args;
        let continuations = self.stack.continuations(ply);
        let mut picker = Picker::all(node.tt_move(), self.stack[ply].killer, continuations);
        let left_out = if N::PV { None } else { self.prune_quiets(node, &mut picker) };
        let (mut best, mut best_move, mut number) = (Score::loss_in(ply), None, 0);
        let mut searched_moves = ArrayVec::<Move, MOST_SEARCHED_MOVES>::new();
        let mut prefetched = None;
        while let Some(mv) = picker.next(simd, self) {
            if Some(mv) == node.excluded {
                continue;
            }
            number += 1;
            let is_unforeseen = Some(mv) != prefetched;
            if is_unforeseen {
                context.table.prefetch(self.position.key_after(mv));
            }
            // Memory takes longer to answer than one move takes to make.
            prefetched = picker.upcoming();
            if let Some(upcoming) = prefetched {
                context.table.prefetch(self.position.key_after(upcoming));
            }
            let candidate = self.candidate(continuations, mv, number, picker.gap());
            let reduction = self.reduction(node, &candidate);
            if !best.is_loss()
                && self.prune_move(simd, node, &candidate, reduction, alpha, &mut picker)
            {
                continue;
            }
            // Only now, so that a node on the principal variation prunes as any other does.
            let reduction = reduction - i32::from(N::PV) * tuning::reduction_on_pv();
            let extension = match self.extension::<N>(simd, context, node, mv) {
                Ok(plies) => plies,
                Err(score) => return score,
            };
            self.make(simd, context, ply, mv, candidate.gives_check);
            if is_unforeseen && node.entry.is_none_or(|entry| entry.depth == 0) {
                self.evaluate_early(simd, ply + 1);
            }
            let args = SearchArgs { depth: depth + extension, alpha, ..node.args };
            let score = self.search_child::<N>(simd, context, args, number, reduction, best);
            self.unmake();
            if context.stopped() {
                return Score::DRAW;
            }
            best = best.max(score);
            if score > alpha {
                (alpha, best_move) = (score, Some(mv));
                if N::PV {
                    context.extend_line(ply, mv);
                }
                if score >= beta {
                    self.stack[ply].cutoffs += 1;
                    break;
                }
            } else if !searched_moves.is_full() {
                searched_moves.push(mv);
            }
        }
        best = best.max(left_out.unwrap_or(best));
        if node.excluded.is_some() {
            return if number == 0 { alpha } else { best };
        }
        if best >= beta && !best.is_mate() && !beta.is_mate() {
            // The shallower the search, the more of its lead over beta is noise.
            best = best - (best - beta) / (depth + 1);
        }
        let bound = Bound::of(best, node.args.alpha, beta);
        self.update_histories(node, best_move, &searched_moves);
        self.update_correction_history(node, best_move, best, bound);
        context.table.store(node.key, ply, node.entry(best_move, best, depth, bound));
        best
    }

    #[inline(always)]
    pub(super) fn candidate(
        &self,
        continuations: ContinuationKeys,
        mv: Move,
        number: i32,
        gap: i32,
    ) -> Candidate {
        let board = self.position.board();
        let is_capture = board.is_capture(mv);
        let history = if is_capture {
            self.histories.capture(board, mv)
        } else {
            self.histories.quiet_scorer(self.position.side(), continuations)(board.mover(mv), mv)
        };
        Candidate { mv, number, is_capture, gives_check: board.gives_check(mv), history, gap }
    }

    /// Scores the move just made for its mover, whose `args` it is: reduced first, if it is late.
    #[inline(always)]
    pub(super) fn search_child<N: NodeKind>(
        &mut self,
        simd: impl Simd,
        context: &mut Context,
        args: SearchArgs,
        number: i32,
        reduction: i32,
        best: Score,
    ) -> Score {
        let SearchArgs { alpha, beta, cut_node, .. } = args;
        let (ply, mut depth) = (args.ply + 1, args.depth - 1);
        let zero_window = |depth, cut_node| SearchArgs::zero_window(ply, depth, -alpha, cut_node);
        let mut score = alpha + 1;
        if number > 1 && depth > 0 {
            let reduced = (depth - reduction / tuning::PLY).max(1).min(depth);
            self.stack[args.ply].reduction = depth - reduced;
            score = -self.search::<NonPv>(simd, context, zero_window(reduced, true));
            self.stack[args.ply].reduction = 0;
            if score > alpha && reduced < depth {
                depth += i32::from(score > best + tuning::deeper_margin());
                depth -= i32::from(score < best + tuning::shallower_margin() && !N::PV);
                if reduced < depth {
                    score = -self.search::<NonPv>(simd, context, zero_window(depth, !cut_node));
                }
                self.reward_last_move(ply, bonus(depth) * tuning::reduced_bonus_share() / 64);
            }
        } else if number > 1 || !N::PV {
            score = -self.search::<NonPv>(simd, context, zero_window(depth, !cut_node));
        }
        if N::PV && score > alpha {
            let open = SearchArgs { ply, depth, alpha: -beta, beta: -alpha, cut_node: false };
            score = -self.search::<Pv>(simd, context, open);
        }
        score
    }

    /// Rewards the best move and marks down the others, or rewards the move that left no good one.
    #[inline(always)]
    fn update_histories(&mut self, node: &Node, best_move: Option<Move>, searched_moves: &[Move]) {
        let SearchArgs { ply, depth, alpha, cut_node, .. } = node.args;
        let Some(best) = best_move else {
            if cut_node {
                self.reward_last_move(ply, bonus(depth) / 2);
            }
            return;
        };
        let beats_the_evaluation = !node.in_check && node.eval <= alpha;
        let bonus = bonus(depth + i32::from(beats_the_evaluation));
        let (board, continuations) = (self.position.board(), self.stack.continuations(ply));
        let best_is_quiet = !board.is_capture(best);
        if best_is_quiet {
            self.stack[ply].killer = best_move;
        }
        let malus = bonus * tuning::malus_share() / 64;
        for (mv, bonus) in searched_moves.iter().map(|&mv| (mv, -malus)).chain([(best, bonus)]) {
            if board.is_capture(mv) {
                self.histories.update_capture(board, mv, bonus);
            } else if best_is_quiet {
                self.histories.update_quiet(continuations, board.mover(mv), mv, bonus);
            }
        }
    }

    /// Rewards a move from the table, if it is a quiet one. After a clash of keys it may be any move.
    #[inline(always)]
    fn reward_tt_move(&mut self, ply: usize, mv: Move, bonus: i32) {
        let board = self.position.board();
        if let Some(piece) = board.piece_at(mv.from())
            && piece.side() == self.position.side()
            && !board.is_capture(mv)
        {
            self.histories.update_quiet(self.stack.continuations(ply), piece, mv, bonus);
        }
    }

    /// Rewards the move that led to this ply, if it was a quiet one.
    #[inline(always)]
    fn reward_last_move(&mut self, ply: usize, bonus: i32) {
        let state = self.position.state();
        if let (Some(last), None) = (state.mv, state.captured)
            && let Some(piece) = self.position.board().piece_at(last.to())
        {
            self.histories.update_quiet(self.stack.continuations(ply - 1), piece, last, bonus);
        }
    }

    /// Rewards or marks down the quiet move that led here, by what it did to the evaluation.
    #[inline(always)]
    fn update_history_by_eval(&mut self, node: &Node) {
        let (ply, state) = (node.args.ply, self.position.state());
        let before = self.stack[ply - 1].eval;
        if let (Some(last), None) = (state.mv, state.captured)
            && !node.in_check
            && before != NO_EVAL
        {
            let limit = tuning::largest_improvement();
            let bonus = (-node.eval - before).clamp(-limit, limit) * tuning::bonus_per_point();
            self.histories.update_butterfly(!self.position.side(), last, bonus);
        }
    }

    /// Notes the evaluation's error, if the search has shown one that no capture explains.
    #[inline(always)]
    fn update_correction_history(
        &mut self,
        node: &Node,
        best_move: Option<Move>,
        best: Score,
        bound: Bound,
    ) {
        let shown = if best > node.eval { bound.is_lower() } else { bound.is_upper() };
        let captures = best_move.is_some_and(|mv| self.position.board().is_capture(mv));
        if shown && !captures && !node.in_check {
            let (continuations, error) =
                (self.stack.continuations(node.args.ply), best - node.eval);
            self.histories.update_correction(&self.position, continuations, error, node.args.depth);
        }
    }
}
