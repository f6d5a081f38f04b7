//! Xiangqi's side of the search: one thread's state, and the root as the shared driver sees it.

mod history;
mod node;
mod picker;
mod proof;
mod quiescence;
mod rulings;
mod selectivity;
mod stack;
mod tuning;

use std::sync::Arc;

use super::eval::net::{self, Net};
use super::eval::{Evaluator, scale};
use super::rules::position::{MOVE_LIMIT, Position};
use super::rules::repetition::Arbiter;
use super::{Board, Move, Tablebase, Xiangqi};
use crate::game::Side;
use crate::search::{
    Bound, Context, Handicap, Handicaps, NetError, Parameter, Pv, Score, Searchable,
    TimeManagement, TtEntry, Worker,
};
use crate::simd::{InstructionSet, PREFETCHES, Scalar, Simd, dispatch};
use history::{ContinuationKey, Histories};
use node::SearchArgs;
use picker::Picker;
use stack::{NO_EVAL, Stack};

pub struct Search {
    position: Position,
    evaluator: Evaluator,
    histories: Box<Histories>,
    stack: Stack,
    arbiter: Arbiter,
    tablebase: Arc<Tablebase>,
    /// Whether evaluations shrink in drawn endings and towards the move limit.
    scales: bool,
}

impl Search {
    /// The score if the rules or the endgame tables give it, and else the position's table key.
    #[inline(always)]
    fn settle(
        &mut self,
        context: &Context,
        ply: usize,
        alpha: Score,
        beta: Score,
    ) -> Result<u64, Score> {
        let key = self.position.ruling(&mut self.arbiter, ply, alpha, beta)?;
        // The tables know nothing of the game so far, in which the best line might repeat.
        if self.tablebase.may_cover(self.position.board())
            && self.position.occurrences().next().is_none()
            && let Some(score) = self.tablebase.score(&self.position, ply)
        {
            context.count_tablebase_hit();
            return Err(score);
        }
        Ok(key)
    }

    #[inline(always)]
    fn make(
        &mut self,
        simd: impl Simd,
        context: &mut Context,
        ply: usize,
        mv: Move,
        gives_check: bool,
    ) {
        let board = self.position.board();
        self.stack[ply].continuation = ContinuationKey::new(board.mover(mv), mv.to());
        self.evaluator.push(simd, board, mv);
        self.position.make(mv, gives_check);
        self.histories.prefetch_correction(&self.position, self.stack.continuations(ply + 1));
        self.stack[ply + 1].raw_eval = None;
        context.count_node();
    }

    #[inline(always)]
    fn unmake(&mut self) {
        self.position.unmake();
        self.evaluator.pop();
    }

    #[inline(always)]
    fn raw_eval(&mut self, simd: impl Simd, ply: usize) -> Score {
        // A closure here would be compiled apart, without the newer instructions.
        if let Some(known) = self.stack[ply].raw_eval {
            return known;
        }
        let eval = self.evaluate(simd);
        *self.stack[ply].raw_eval.insert(eval)
    }

    /// The net's opinion of the position, with the scales for endings.
    #[inline(always)]
    fn evaluate(&mut self, simd: impl Simd) -> Score {
        let (board, side) = (self.position.board(), self.position.side());
        let points = self.evaluator.points(simd, &self.position);
        Score::estimate(if self.scales { scale_by_material(board, side, points) } else { points })
    }

    /// Evaluates a position that is unlikely to be in the table, while memory fetches its slot.
    #[inline(always)]
    fn evaluate_early(&mut self, simd: impl Simd, ply: usize) {
        if PREFETCHES && !self.position.in_check() {
            self.raw_eval(simd, ply);
        }
    }

    /// The evaluation as the table keeps it, and as the clock and past errors adjust it.
    #[inline(always)]
    fn evaluations(
        &mut self,
        simd: impl Simd,
        ply: usize,
        entry: Option<TtEntry<Move>>,
    ) -> (Score, Score) {
        if self.position.in_check() {
            return (NO_EVAL, NO_EVAL);
        }
        let correction = self.histories.correction(&self.position, self.stack.continuations(ply));
        let raw = match entry {
            Some(entry) => entry.eval,
            None => self.raw_eval(simd, ply),
        };
        if !self.scales {
            return (raw, Score::estimate(raw.0 + correction));
        }
        let scale_by_move_limit = scale_by_move_limit(&self.position, raw.0);
        // Left whole, the correction would feed on itself and talk a book draw up into a lead.
        let (board, side) = (self.position.board(), self.position.side());
        (raw, Score::estimate(scale_by_move_limit + scale::scale_ending(board, side, correction)))
    }

    /// Offers self-play a position that is new to the table, if it is undecided and the net's error
    /// could carry it across beta.
    #[cold]
    fn offer_sample(&self, context: &mut Context, ply: usize, eval: Score, beta: Score) {
        const FROM_LEVEL: i32 = 600;
        const FROM_BETA: i32 = 150;
        let past = self.position.past();
        let path = past[past.len() + 1 - ply..].iter().chain([self.position.state()]);
        let has_no_pass = path.clone().all(|state| state.mv.is_some());
        if has_no_pass && eval.0.abs() < FROM_LEVEL && (eval - beta).abs() < FROM_BETA {
            context.offer_sample(path.filter_map(|state| state.mv));
        }
    }
}

/// Material scaling: the net learns from weak play, which loses endings that deeper searches hold.
/// A large lead wins them all the same.
#[inline(always)]
fn scale_by_material(board: &Board, side: Side, points: i32) -> i32 {
    const ENDING_MAJORS: i32 = 7;
    const MOST_MISSING: i32 = 5;
    const SMALL_LEAD: i32 = 300;
    let points = scale::scale_ending(board, side, points);
    let majors = i32::from(board.majors(side) + board.majors(!side));
    let percent = (ENDING_MAJORS - majors).clamp(0, MOST_MISSING) * tuning::ending_discount();
    points - points.clamp(-SMALL_LEAD, SMALL_LEAD) * percent / 100
}

/// Move-limit scaling: a lead is worth less with each ply that passes without a capture.
#[inline(always)]
fn scale_by_move_limit(position: &Position, points: i32) -> i32 {
    let clock = i32::from(position.state().clock.min(MOVE_LIMIT));
    points * (tuning::move_limit_scale_plies() - clock) / tuning::move_limit_scale_plies()
}

/// An evaluation, replaced by the table's score if that is known to be nearer the truth.
#[inline(always)]
fn tt_adjusted_eval(eval: Score, entry: Option<TtEntry<Move>>) -> Score {
    let nearer = |entry: &TtEntry<Move>| !entry.score.is_mate() && entry.settles(eval);
    entry.filter(nearer).map_or(eval, |entry| entry.score)
}

impl Worker<Xiangqi> for Search {
    type Net = Net;
    type Tables = Arc<Tablebase>;

    const BUILT_IN_NET: &'static [u8] = net::BUILT_IN_FILE;
    const SAMPLES_ITS_TREE: bool = true;

    fn aspiration_window() -> i32 {
        tuning::aspiration()
    }

    fn load_net(bytes: &[u8]) -> Result<Net, NetError> {
        Net::load(bytes)
    }

    fn new(net: Option<Arc<Net>>) -> Self {
        Self {
            position: Xiangqi::default().position,
            evaluator: Evaluator::new(net.unwrap_or_else(Net::built_in)),
            histories: bytemuck::zeroed_box(),
            stack: Stack::EMPTY,
            arbiter: Arbiter::default(),
            tablebase: Arc::default(),
            scales: true,
        }
    }

    fn untrained() -> Self {
        Self::new(Some(Arc::default()))
    }

    fn set_tables(&mut self, tablebase: &Arc<Tablebase>) {
        self.tablebase = Arc::clone(tablebase);
    }

    fn stop_scaling(&mut self) {
        self.scales = false;
    }

    fn scaled(Xiangqi { position, .. }: &Xiangqi, score: Score) -> Score {
        Score(scale_by_move_limit(
            position,
            scale_by_material(position.board(), position.side(), score.0),
        ))
    }

    fn set_root(&mut self, game: &Xiangqi, wanted: usize) -> Vec<Move> {
        self.position.clone_from(&game.position);
        self.evaluator.set_root(self.position.board());
        self.histories.age();
        self.stack = Stack::EMPTY;
        self.stack[0].eval = self.evaluations(Scalar, 0, None).1;
        if wanted == 1
            && let Some(mv) = self.tablebase.racing_move(&self.position)
        {
            return vec![mv];
        }
        let mut picker = Picker::all(None, None, self.stack.continuations(0));
        std::iter::from_fn(|| picker.next(Scalar, self)).collect()
    }

    fn evaluate_root(&mut self) -> Score {
        self.evaluate(Scalar)
    }

    fn search_root_move(
        &mut self,
        context: &mut Context,
        mv: Move,
        index: usize,
        depth: i32,
        alpha: Score,
        beta: Score,
    ) -> Score {
        let candidate = self.candidate(self.stack.continuations(0), mv, index as i32 + 1, 0);
        let reduction = selectivity::late_move_reduction(depth, &candidate) - tuning::PLY;
        self.stack[2].cutoffs = 0;
        self.make(Scalar, context, 0, mv, candidate.gives_check);
        let args = SearchArgs { ply: 0, depth, alpha, beta, cut_node: false };
        let score = dispatch!(InstructionSet::best(), simd => {
            self.search_child::<Pv>(simd, context, args, candidate.number, reduction, alpha)
        });
        self.unmake();
        if score > alpha && !context.stopped() && self.position.occurrences().next().is_none() {
            let (eval, bound) = (self.evaluate_root(), Bound::Lower);
            let entry = TtEntry { mv: Some(mv), score, eval, depth, bound, was_pv: true };
            context.table.store(self.position.table_key(), 0, entry);
        }
        score
    }
}

impl Xiangqi {
    /// The key under which a search stores this position.
    pub(crate) fn table_key(&self) -> u64 {
        self.position.table_key()
    }
}

impl Searchable for Xiangqi {
    type Worker = Search;

    const BENCH_NODES: u64 = 2_367_531;

    const BENCH_SCORES: &'static [Score] =
        &[Score(22), Score(13), Score(67), Score(0), Score(41), Score(33), Score(15)];

    const PARAMETERS: &'static [Parameter] = tuning::PARAMETERS;

    const HANDICAPS: &'static Handicaps = &[
        Handicap { depth: 1, nodes: 2_000, candidates: 12, misjudgement: 1_600 },
        Handicap { depth: 1, nodes: 2_000, candidates: 8, misjudgement: 700 },
        Handicap { depth: 1, nodes: 2_000, candidates: 4, misjudgement: 200 },
        Handicap { depth: 3, nodes: 4_000, candidates: 4, misjudgement: 280 },
        Handicap { depth: 4, nodes: 6_000, candidates: 3, misjudgement: 160 },
        Handicap { depth: 5, nodes: 10_000, candidates: 3, misjudgement: 70 },
        Handicap { depth: 7, nodes: 20_000, candidates: 3, misjudgement: 40 },
        Handicap { depth: 9, nodes: 30_000, candidates: 2, misjudgement: 22 },
        Handicap { depth: 14, nodes: 40_000, candidates: 1, misjudgement: 0 },
    ];

    #[rustfmt::skip]
    const BENCH: &'static [(&'static str, u8, &'static str, u32)] = &[
        ("xiangqi", 9, "startpos", 18),
        ("xiangqi", 9, "startpos moves h2e2 h9g7 h0g2 i9h9 i0h0 b9c7 c3c4 g6g5 h0h6 h7i7", 18),
        ("xiangqi", 9, "startpos moves c0e2 h7d7 h0g2 h9g7 i0h0 g6g5 c3c4 b9a7 b0c2 a9a8", 18),
        ("xiangqi", 9, "2bakab2/9/2n1c1n2/p3p1p1p/2p4r1/6P2/P1P1P3P/2N1C1N2/4A4/1RB1KAB2 w", 18),
        ("xiangqi", 9, "3akab2/9/4b1n2/p1N1p3p/6p2/2P6/P3c1r1P/2C1B4/4A4/3RKAB2 b", 18),
        ("xiangqi", 9, "2b1ka3/4a4/4b4/4P3p/2n6/6B2/c7P/3N2C2/4A4/2BAK4 w", 20),
        ("xiangqi", 9, "3ak4/4a4/4b4/2R6/6b2/4P4/7r1/4B4/4A4/3AK1B2 w", 20),
    ];

    fn time_management(&self) -> TimeManagement {
        let majors = Side::BOTH.map(|side| i32::from(self.position.board().majors(side)));
        tuning::time_management(tuning::time_moves_to_plan_for() + majors[0] + majors[1])
    }
}
