//! One thread's iterative deepening: the root moves, aspiration windows and the decision to stop.

use std::cmp::Reverse;
use std::marker::PhantomData;
use std::sync::atomic::Ordering::Relaxed;

use super::clock::Confidence;
use super::{Analysis, Bound, Context, Limits, Line, Score, Searchable, Worker};

/// Shallower scores swing too much for a narrow window to pay.
const FIRST_ASPIRATION_DEPTH: u32 = 4;

/// A forced result that no iteration has changed for this long ends a limited search.
const ITERATIONS_TO_TRUST_A_PROOF: u32 = 6;

/// Where the best move was worth no more than this, the others are not worth a second look.
const HOPELESS: Score = Score(-1000);

/// Replacing a refuted move may take this many nodes beyond the limits, or this part of a node limit.
const GRACE_NODES: u64 = 1000;
const GRACE_SHARE: u64 = 8;

struct RootMove<M> {
    /// The last search in which the move was best. Until then it holds the move alone.
    line: Line<M>,
    /// The score in the current pass, or the lowest of all if the move has not been best in it.
    rank: Score,
    /// Whether the move's last search showed that it loses, or all but.
    refuted: bool,
    nodes: u64,
}

pub struct Deepening<'a, G: Searchable> {
    worker: &'a mut G::Worker,
    context: Context<'a>,
    limits: &'a Limits<G::Move>,
    moves: Vec<RootMove<G::Move>>,
    depth_done: u32,
    /// Whether the limits have run out, and a refuted move is being replaced.
    is_replacing: bool,
    game: PhantomData<G>,
}

impl<'a, G: Searchable> Deepening<'a, G> {
    pub fn new(
        worker: &'a mut G::Worker,
        context: Context<'a>,
        game: &G,
        limits: &'a Limits<G::Move>,
    ) -> Self {
        let restricted = !limits.only.is_empty() || !limits.banned.is_empty();
        let mut moves = worker.set_root(game, if restricted { usize::MAX } else { limits.lines });
        for (list, keep_listed) in [(&limits.only, true), (&limits.banned, false)] {
            let keep = |mv: &G::Move| list.contains(mv) == keep_listed;
            if moves.iter().any(keep) {
                moves.retain(keep);
            }
        }
        let score = worker.evaluate_root();
        let root_move = |mv| RootMove {
            line: Line { score, moves: vec![mv], bound: Bound::None },
            rank: -Score::INFINITE,
            refuted: false,
            nodes: 0,
        };
        let moves = moves.into_iter().map(root_move).collect();
        Self {
            worker,
            context,
            limits,
            moves,
            depth_done: 0,
            is_replacing: false,
            game: PhantomData,
        }
    }

    /// Deepens while the limits and `goes_on`, which sees each iteration, allow it.
    /// This thread decides when to stop, by `last_turn`'s score among other things.
    pub fn run_main(
        mut self,
        last_turn: Option<Score>,
        mut goes_on: impl FnMut(&Analysis<G::Move>) -> bool,
    ) -> Analysis<G::Move> {
        let (mut stable_iterations, mut proven_iterations) = (0, 0);
        let mut last_whole = None;
        while let Some(before) = self.moves.first().map(|best| best.line.clone()) {
            if !self.iterate() {
                break;
            }
            let analysis = self.analysis();
            if !goes_on(&analysis) {
                break;
            }

            let best = &self.moves[0];
            last_whole = Some(best.line.clone());
            let kept = |same: bool, count: u32| if same { count + 1 } else { 0 };
            stable_iterations = kept(best.line.moves[0] == before.moves[0], stable_iterations);
            let score = best.line.score;
            proven_iterations = kept(score.is_mate() && score == before.score, proven_iterations);
            let confidence = Confidence {
                stable_iterations,
                node_fraction: best.nodes as f64 / self.context.own_nodes().max(1) as f64,
                score_drop: before.score - score,
                setback: last_turn.map_or(0, |expected| expected - score),
            };
            if self.has_done_enough(&analysis, confidence, proven_iterations) {
                break;
            }
        }
        self.replace_refuted_move(last_whole);
        Analysis { samples: std::mem::take(&mut self.context.samples), ..self.analysis() }
    }

    /// Deepens until told to stop or at the last depth, filling the table for the main thread.
    pub fn run_helper(mut self) -> Analysis<G::Move> {
        while !self.moves.is_empty() && self.iterate() {}
        self.analysis()
    }

    fn has_done_enough(
        &self,
        analysis: &Analysis<G::Move>,
        confidence: Confidence,
        proven_iterations: u32,
    ) -> bool {
        let (limits, control) = (self.limits, self.context.control);
        let win = self.moves[0].line.score.mate().filter(|&moves| moves > 0);
        if win.zip(limits.mate).is_some_and(|(found, wanted)| found.unsigned_abs() <= wanted)
            || limits.soft_nodes.is_some_and(|nodes| analysis.nodes >= nodes)
        {
            return true;
        }
        let Some(elapsed) = control.time_charged() else { return false };
        let proven = proven_iterations >= ITERATIONS_TO_TRUST_A_PROOF
            && limits.lines == 1
            && limits.mate.is_none();
        match control.budget {
            Some(budget) => {
                let only_move = self.moves.len() == 1
                    && self.depth_done >= FIRST_ASPIRATION_DEPTH
                    && !limits.wants_score;
                proven || only_move || !budget.allows_iteration(elapsed, confidence)
            }
            None => {
                proven && (limits.ends_on_proof || limits.nodes.or(limits.soft_nodes).is_some())
            }
        }
    }

    /// Searches one ply deeper, and says whether it got to the end.
    fn iterate(&mut self) -> bool {
        let depth = self.depth_done + 1;
        if depth > self.limits.last_depth() {
            return false;
        }
        self.context.root_depth = depth as i32;
        self.context.deepest_ply = 0;
        for first in 0..self.limits.lines.min(self.moves.len()) {
            self.aspire(first, depth);
            if self.context.stopped() {
                return false;
            }
            self.moves[..=first].sort_by_key(|root| Reverse(root.rank));
        }
        self.depth_done = depth;
        true
    }

    /// Finds the best of the moves from `first` on, widening the window until its score is exact
    /// or a first win.
    fn aspire(&mut self, first: usize, depth: u32) {
        let expected = self.moves[first].line.score;
        let mut margin = G::Worker::aspiration_window() + expected.0.abs() / 16;
        let (mut alpha, mut beta) = if depth < FIRST_ASPIRATION_DEPTH || expected.is_mate() {
            (-Score::INFINITE, Score::INFINITE)
        } else {
            (expected - margin, expected + margin)
        };
        // The quickest win can take far longer to find than the first, which should be told at once.
        let is_provisional = depth < self.limits.last_depth() && self.limits.mate.is_none();
        let mut fail_highs = 0;
        loop {
            // A move that fails high is usually confirmed by less than the full depth.
            let depth = (depth as i32 - fail_highs.min(3)).max(1);
            let score = self.search_root(first, depth, alpha, beta);
            self.moves[first..].sort_by_key(|root| Reverse(root.rank));
            if self.context.stopped() {
                return;
            }
            match Bound::of(score, alpha, beta) {
                Bound::Upper => {
                    beta = Score(alpha.0.midpoint(beta.0));
                    alpha = if score.is_mate() { -Score::INFINITE } else { score - margin };
                    fail_highs = 0;
                }
                Bound::Lower if score.is_win() && !expected.is_win() && is_provisional => return,
                Bound::Lower => {
                    beta = if score.is_mate() { Score::INFINITE } else { score + margin };
                    fail_highs += i32::from(!score.is_mate());
                }
                _ => return,
            }
            margin = (margin + margin / 2).min(1000);
        }
    }

    fn search_root(&mut self, first: usize, depth: i32, mut alpha: Score, beta: Score) -> Score {
        let moves = &mut self.moves[first..];
        for root in moves.iter_mut() {
            root.rank = -Score::INFINITE;
        }
        let mut best = -Score::INFINITE;
        for (index, root) in moves.iter_mut().enumerate() {
            let (mv, nodes_before) = (root.line.moves[0], self.context.own_nodes());
            // However tight the limits are, the move that is reported has been searched.
            self.context.may_stop = self.depth_done > 0 || first + index > 0 && !self.is_replacing;
            self.context.begin_line(1);
            let score =
                self.worker.search_root_move(&mut self.context, mv, index, depth, alpha, beta);
            root.nodes += self.context.own_nodes() - nodes_before;
            if self.context.stopped() {
                break;
            }
            root.refuted = score.is_loss() || index == 0 && score <= Score::ALL_BUT_LOST;
            best = best.max(score);
            if index == 0 || score > alpha {
                let bound = Bound::of(score, alpha, beta);
                if bound != Bound::Upper {
                    self.context.extend_line(0, mv);
                    let line = self.context.line(0);
                    // A move that fails high has no reply to show, so its last one stays.
                    if line.len() > 1 || bound == Bound::Exact || score.is_mate() {
                        root.line.moves = line;
                    }
                }
                (root.rank, root.line.score, root.line.bound) = (score, score, bound);
            } else if score.is_loss() && root.line.bound != Bound::None && score < root.line.score {
                // Otherwise a search that is cut off would list it with the hopes of an earlier depth.
                root.line = Line { score, bound: Bound::Upper, moves: vec![mv] };
            }
            alpha = alpha.max(score);
            if alpha >= beta {
                break;
            }
        }
        best
    }

    /// If the limits ran out just as the best move was found to lose, deepens afresh on the others.
    /// The table makes that quick.
    fn replace_refuted_move(&mut self, last_whole: Option<Line<G::Move>>) {
        // The last whole iteration showed that no other move is worth more than this.
        let ceiling = last_whole.as_ref().map_or(Score::INFINITE, |line| line.score);
        if let Some(line) =
            last_whole.filter(|line| line.score <= HOPELESS && self.is_cut_off_at_a_loss())
        {
            let kept = self.moves.iter().position(|root| root.line.moves[0] == line.moves[0]);
            self.moves[..=kept.unwrap_or(0)].rotate_right(1);
            self.moves[0].line = line;
            return;
        }
        let depth_reached = self.depth_done;
        let is_timed = self.context.control.budget.is_some();
        let share = self.limits.nodes.filter(|_| !is_timed).map_or(0, |nodes| nodes / GRACE_SHARE);
        let (mut grace, mut refuted) = (share.max(GRACE_NODES), Vec::new());
        while self.is_cut_off_at_a_loss() {
            refuted.extend(self.moves.extract_if(.., |root| root.refuted));
            for root in &mut self.moves {
                root.line.bound = Bound::None;
            }
            self.context.resume(std::mem::take(&mut grace));
            (self.depth_done, self.is_replacing) = (0, true);
            while self.depth_done < depth_reached.max(1) && self.iterate() {}
        }
        if !refuted.is_empty() {
            for root in &mut self.moves {
                root.line.score = root.line.score.min(if root.line.score.is_win() {
                    Score::INFINITE
                } else {
                    ceiling
                });
            }
            self.moves.extend(refuted);
            self.moves.sort_by_key(|root| {
                Reverse((root.line.bound != Bound::None).then_some(root.line.score))
            });
        }
    }

    /// Whether the search was stopped with its best move refuted, and some other move not.
    fn is_cut_off_at_a_loss(&self) -> bool {
        self.context.stopped() && self.moves[0].refuted && !self.moves.iter().all(|it| it.refuted)
    }

    fn analysis(&mut self) -> Analysis<G::Move> {
        let searched = self.moves.iter().filter(|root| root.line.bound != Bound::None);
        let reported =
            |root: &RootMove<_>| Line { score: root.line.score.reported(), ..root.line.clone() };
        let mut lines: Vec<_> = searched.take(self.limits.lines).map(reported).collect();
        put_in_order(&mut lines);
        Analysis {
            lines,
            depth: self.depth_done,
            nodes: self.context.share_nodes(),
            elapsed: self.context.control.started.elapsed(),
            deepest_ply: self.context.deepest_ply,
            tablebase_hits: self.context.control.tablebase_hits.load(Relaxed),
            hash_per_mille: 0,
            root_nodes: self.moves.iter().map(|root| (root.line.moves[0], root.nodes)).collect(),
            samples: Vec::new(),
        }
    }
}

/// A search that is cut off leaves its last lines with the scores of the depth before. Each was
/// searched again, though, to show that it is no better than the exact line above it.
fn put_in_order<M>(lines: &mut [Line<M>]) {
    for later in 1..lines.len() {
        let Line { score, bound, .. } = lines[later - 1];
        if bound == Bound::Exact && !score.is_mate() && !lines[later].score.is_mate() {
            lines[later].score = lines[later].score.min(score);
        }
    }
    lines.sort_by_key(|line| Reverse(line.score));
}
