//! The node function: principal variation search, in stages.

use arrayvec::ArrayVec;

use super::picker::{PickedMove, Picker};
use super::selectivity::threat_extension;
use super::{ALL_BUT_LOST, NO_EVAL, PLY, Search, table_depth, tuning};
use crate::gomoku::Point;
use crate::gomoku::board::threat::Threat;
use crate::search::{Bound, Context, MAX_PLY, NodeKind, NonPv, Pv, Score, TtEntry};

/// What a move changes in the evaluation beyond these points is no noise.
const MOST_SWING: i32 = 300;

/// A position that self-play samples is within these points of level, and of beta.
const SAMPLED_LEAD: i32 = 700;
const SAMPLED_MARGIN: i32 = 300;

/// The arguments of a search of one node.
#[derive(Clone, Copy)]
pub struct SearchArgs {
    pub ply: usize,
    /// In 1024ths of a ply.
    pub depth: i32,
    pub alpha: Score,
    pub beta: Score,
    pub cut_node: bool,
    /// A move to leave out, in order to learn whether it is the only good one.
    pub excluded: Option<Point>,
}

impl SearchArgs {
    pub const fn new(ply: usize, depth: i32, alpha: Score, beta: Score) -> Self {
        Self { ply, depth, alpha, beta, cut_node: false, excluded: None }
    }

    /// The question to the next ply whether a move beats alpha.
    fn zero_window(&self, depth: i32, cut_node: bool) -> Self {
        Self { cut_node, ..Self::new(self.ply + 1, depth, -self.alpha - 1, -self.alpha) }
    }

    /// The question to the next ply with the whole window.
    fn child(&self, depth: i32) -> Self {
        Self::new(self.ply + 1, depth, -self.beta, -self.alpha)
    }
}

/// What is known about a node before any move is tried.
pub struct Node {
    pub entry: Option<TtEntry<Point>>,
    /// The evaluation as the table keeps it.
    pub raw_eval: Score,
    /// The static evaluation, corrected and smoothed.
    pub eval: Score,
    /// The same, or the TT score where that says more.
    pub adjusted_eval: Score,
    /// Whether the value is above that of two plies earlier.
    pub improving: bool,
    /// Whether the other side has an open three.
    pub threatened: bool,
    pub was_pv: bool,
}

impl Node {
    pub fn tt_move(&self) -> Option<Point> {
        self.entry.and_then(|entry| entry.mv)
    }

    /// Whether the position is new and undecided, and the net's error could carry it across beta.
    fn is_worth_sampling(&self, beta: Score) -> bool {
        self.entry.is_none()
            && self.eval.0.abs() < SAMPLED_LEAD
            && (self.eval - beta).abs() < SAMPLED_MARGIN
    }

    const fn entry(
        &self,
        mv: Option<Point>,
        score: Score,
        depth: i32,
        bound: Bound,
    ) -> TtEntry<Point> {
        TtEntry { mv, score, eval: self.raw_eval, depth, bound, was_pv: self.was_pv }
    }
}

impl Search {
    pub(super) fn search<N: NodeKind>(
        &mut self,
        context: &mut Context,
        mut args: SearchArgs,
    ) -> Score {
        let ply = args.ply;
        if N::PV {
            context.begin_line(ply);
        }
        if let Some(score) = self.settled::<N>(context, ply) {
            return score;
        } else if ply >= MAX_PLY || context.stopped() {
            return Score::DRAW;
        } else if self.board.faces_four() {
            return self.block::<N>(context, args);
        }
        // With no five to make or to block, no game ends sooner than this.
        if Score::loss_in(ply + 4) >= args.beta {
            return args.beta;
        } else if Score::win_in(ply + 3) <= args.alpha {
            return args.alpha;
        }

        let entry = context.table.probe(self.board.key(), ply);
        if let Some(entry) = entry.filter(|entry| !N::PV && is_tt_cutoff(entry, &args)) {
            if let Some(point) = entry.mv.filter(|_| entry.score >= args.beta && args.depth > 0) {
                self.update_histories(&args, point, &[]);
            }
            return entry.score;
        }
        if args.depth <= 0
            && let Some(entry) = entry.filter(is_proof)
        {
            return entry.score;
        }
        let node = self.evaluate_node::<N>(ply, entry);
        if context.takes_samples() && node.is_worth_sampling(args.beta) {
            context.offer_sample((1..=ply).rev().map(|stones| self.board.placed_ago(stones)));
        }
        if args.depth <= -i32::from(node.threatened) * tuning::threatened_horizon() {
            return self.quiescence::<N>(context, &args, &node);
        }
        if !N::PV && args.excluded.is_none() {
            if let Some(score) = self.prune_node(context, &args, &node) {
                return score;
            }
            // Fours cost no evaluation, and the policy may rank the first too low to be tried.
            if let Some(win) = self.win_by_fours::<N>(context, ply, &node, args.beta) {
                return win;
            }
        }
        if args.depth >= tuning::iir_depth() && node.tt_move().is_none() {
            args.depth -= tuning::iir_reduction();
        }
        self.try_moves::<N>(context, args, &node)
    }

    /// Answers a four. The reply is forced, so it costs no depth.
    fn block<N: NodeKind>(&mut self, context: &mut Context, mut args: SearchArgs) -> Score {
        self.stack[args.ply].eval = NO_EVAL;
        let mut best = Score::loss_in(args.ply + 2);
        for point in self.board.blocks() {
            if self.board.is_foul(point) {
                continue;
            }
            self.make(context, args.ply, point);
            let child = SearchArgs { cut_node: !N::PV && !args.cut_node, ..args.child(args.depth) };
            let score = -self.search::<N>(context, child);
            self.board.undo();
            if score > best {
                best = score;
                if N::PV {
                    context.extend_line(args.ply, point);
                }
                if score >= args.beta {
                    break;
                }
                args.alpha = args.alpha.max(score);
            }
        }
        best
    }

    #[inline]
    fn evaluate_node<N: NodeKind>(&mut self, ply: usize, entry: Option<TtEntry<Point>>) -> Node {
        let raw_eval = entry.map_or_else(|| self.evaluator.value(&self.board), |entry| entry.eval);
        let eval =
            smoothed(raw_eval.0 + self.corrections.of(&self.board), self.stack[ply - 1].eval);
        let informed = entry.filter(|entry| !is_decisive(entry.score) && entry.settles(eval));
        let threats = self.board.threat_counts(!self.board.to_move());
        self.stack[ply].eval = eval;
        Node {
            entry,
            raw_eval,
            eval,
            adjusted_eval: informed.map_or(eval, |entry| entry.score),
            improving: ply < 2 || eval > self.stack[ply - 2].eval,
            threatened: threats.reaches(Threat::OpenOrDoubleFour),
            was_pv: N::PV || entry.is_some_and(|entry| entry.was_pv),
        }
    }

    /// Quiescence: the stand pat, unless a VCF wins.
    #[inline]
    pub(super) fn quiescence<N: NodeKind>(
        &mut self,
        context: &mut Context,
        args: &SearchArgs,
        node: &Node,
    ) -> Score {
        let score = node.adjusted_eval;
        if score < args.beta
            && let Some(win) = self.win_by_fours::<N>(context, args.ply, node, Score::DRAW)
        {
            return win;
        }
        if node.entry.is_none_or(|entry| entry.depth <= 0) {
            let bound = if score >= args.beta { Bound::Lower } else { Bound::Exact };
            context.table.store(self.board.key(), args.ply, node.entry(None, score, 0, bound));
        }
        score
    }

    /// Finds and stores a VCF that scores at least `least`, unless an earlier visit found none.
    #[inline]
    fn win_by_fours<N: NodeKind>(
        &mut self,
        context: &mut Context,
        ply: usize,
        node: &Node,
        least: Score,
    ) -> Option<Score> {
        if !N::PV && node.entry.is_some_and(|entry| !is_stand_pat(&entry)) {
            return None;
        }
        let (win, four) = self.vcf::<N>(context, ply).filter(|&(win, _)| win >= least)?;
        context.table.store(self.board.key(), ply, node.entry(Some(four), win, 0, Bound::Lower));
        Some(win)
    }

    fn try_moves<N: NodeKind>(
        &mut self,
        context: &mut Context,
        mut args: SearchArgs,
        node: &Node,
    ) -> Score {
        let (ply, first_alpha, first_depth) = (args.ply, args.alpha, args.depth);
        let tt_move = node.tt_move();
        let mut picker = Picker::new(tt_move);
        // A move that is not tried here leaves an open three standing, or is a foul.
        let (mut best, mut best_move) = (Score::loss_in(ply + 4), None);
        let (mut tried, mut searched_moves) = (0, ArrayVec::<Point, 16>::new());
        self.stack[ply + 1].killer = None;
        self.stack[ply + 2].cutoffs = 0;
        loop {
            let Some(picked) = picker.next(self, context, ply) else {
                if picker.is_exhaustive() || !best.is_loss() {
                    break;
                } else if args.alpha >= ALL_BUT_LOST {
                    best = ALL_BUT_LOST;
                    break;
                }
                picker.widen(self, ply);
                continue;
            };
            if Some(picked.point) == args.excluded {
                continue;
            }
            if !is_decisive(best) && args.prunes_late_move::<N>(node, picked, tried) {
                break;
            } else if is_decisive(best) && args.gives_up_after(tried) {
                best = ALL_BUT_LOST;
                break;
            }
            let threat = self.board.threat(picked.point, self.board.to_move());
            if !is_decisive(best) && threat == Threat::Quiet && args.is_futile(node, picked) {
                tried += 1;
                continue;
            }
            let mut depth = args.depth - PLY + threat_extension(node, threat);
            if Some(picked.point) == tt_move {
                match self.singular_extension::<N>(context, &args, node) {
                    Ok(extension) => depth += extension,
                    Err(cut) => return cut,
                }
            }
            let score = self.try_move::<N>(context, &args, node, picked, (tried, depth, best));
            if context.stopped() {
                return Score::DRAW;
            }
            tried += 1;
            best = best.max(score);
            if score <= args.alpha {
                let _ = searched_moves.try_push(picked.point);
                continue;
            }
            best_move = Some(picked.point);
            if N::PV {
                context.extend_line(ply, picked.point);
            }
            if score >= args.beta {
                self.stack[ply].cutoffs += 1;
                break;
            }
            args.alpha = score;
            if args.depth > 2 * PLY && !is_decisive(score) {
                args.depth -= tuning::raised_reduction();
            }
        }
        if let Some(point) = best_move {
            self.update_histories(&args, point, &searched_moves);
        }
        if args.excluded.is_none() {
            let bound = Bound::of(best, first_alpha, args.beta);
            let entry = node.entry(best_move, best, table_depth(first_depth), bound);
            if !is_decisive(best) && entry.settles(node.eval) {
                self.corrections.update(&self.board, best - node.eval, args.depth);
            }
            context.table.store(self.board.key(), ply, entry);
        }
        best
    }

    /// Searches a move to `depth`: first reduced and with a zero window, unless it is the first.
    #[inline]
    fn try_move<N: NodeKind>(
        &mut self,
        context: &mut Context,
        args: &SearchArgs,
        node: &Node,
        picked: PickedMove,
        (tried, mut depth, best): (i32, i32, Score),
    ) -> Score {
        let reduction = if tried == 0 { 0 } else { self.reduction(args, node, picked, tried) };
        let reduced = depth - reduction.min(depth).max(0);
        if reduction < tuning::least_reduction() {
            depth = reduced;
        }
        self.make(context, args.ply, picked.point);
        let mut score = args.alpha + 1;
        if reduced < depth {
            score = -self.search::<NonPv>(context, args.zero_window(reduced, true));
            let surprises = !is_decisive(best) && score > best + tuning::deeper_margin();
            depth += i32::from(surprises && args.may_extend(context)) * tuning::deeper_extension();
        }
        let proven = reduced < depth && score.is_win();
        if score > args.alpha && !proven && (!N::PV || tried > 0) {
            score = -self.search::<NonPv>(context, args.zero_window(depth, !args.cut_node));
        }
        if N::PV && score > args.alpha {
            score = -self.search::<Pv>(context, args.child(depth));
        }
        self.board.undo();
        score
    }

    fn update_histories(&mut self, args: &SearchArgs, best: Point, searched_moves: &[Point]) {
        let bonus = args.per_ply(tuning::history_per_ply()).clamp(0, tuning::history_most());
        let history = &mut self.history[self.board.to_move()];
        history[best.index()].update(bonus);
        for point in searched_moves {
            history[point.index()].update(-bonus);
        }
        self.stack[args.ply].killer = Some(best);
        let last = self.board.placed_ago(1);
        self.countermoves[self.board.to_move()][last.index()] = Some(best);
    }
}

/// An evaluation, drawn towards that of the position before. Part of each swing is the net's noise.
#[inline]
fn smoothed(points: i32, before: Score) -> Score {
    let swing = if before == NO_EVAL { 0 } else { points + before.0 };
    Score::estimate(points - swing.clamp(-MOST_SWING, MOST_SWING) * tuning::smoothing() / 64)
}

/// Whether a score is forced, or all but.
#[inline]
pub fn is_decisive(score: Score) -> bool {
    score.0.abs() >= -ALL_BUT_LOST.0
}

/// Whether an entry rests on the evaluation alone, with no search for fours behind it.
#[inline]
fn is_stand_pat(entry: &TtEntry<Point>) -> bool {
    entry.depth <= 0 && entry.bound == Bound::Lower
}

#[inline]
fn is_proof(entry: &TtEntry<Point>) -> bool {
    entry.score.is_mate() && entry.settles(Score::DRAW)
}

/// Whether a stored score answers a zero-window search. A proof holds at any depth.
#[inline]
fn is_tt_cutoff(entry: &TtEntry<Point>, args: &SearchArgs) -> bool {
    let proven = is_proof(entry) && entry.score.is_win() == (entry.score >= args.beta);
    let deep_enough = proven || entry.depth >= table_depth(args.depth);
    args.excluded.is_none() && entry.settles(args.beta) && deep_enough
}
