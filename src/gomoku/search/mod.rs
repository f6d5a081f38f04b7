//! Gomoku's side of the search: one thread's state, and the root as the shared driver sees it.
//!
//! A forced score is a proof: a loss is claimed only once every move has been tried or is known to
//! leave a threat standing.

mod correction;
mod node;
mod picker;
mod planner;
mod proof;
mod remoteness;
mod selectivity;
mod tactics;
#[cfg(test)]
mod tests;
mod tuning;
mod vcf;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use super::board::Board;
use super::board::candidates::{Candidates, Points};
use super::board::point::CELLS;
use super::board::threat::Threat;
use super::eval::{self, Evaluator, Net};
use super::{Gomoku, Point, Rule};
use crate::game::{BySide, Game};
use crate::search::{
    Context, History, MAX_PLY, NetError, NonPv, Parameter, Pv, Score, Searchable, TimeManagement,
    Worker,
};
use crate::simd::InstructionSet;
use correction::Corrections;
use node::{SearchArgs, is_decisive};
pub use vcf::has_quick_win;

/// Stands for the evaluation of a position with a four to block, which has none.
const NO_EVAL: Score = Score(-Score::INFINITE.0);

/// The score of a position in which every likely move loses. The others seldom help, so they are
/// tried only when the window asks for a proof.
const ALL_BUT_LOST: Score = Score::ALL_BUT_LOST;

const HISTORY_LIMIT: i32 = 16_384;

/// One ply of depth. A move costs more or less than that, by how forcing and how promising it is.
const PLY: i32 = 1024;

/// A depth as the table keeps it: in half plies, rounded up.
#[inline]
const fn table_depth(depth: i32) -> i32 {
    (depth + PLY / 2 - 1).div_euclid(PLY / 2)
}

/// What the search keeps about one ply of its path.
#[derive(Clone, Copy)]
struct StackEntry {
    candidates: Candidates,
    eval: Score,
    /// The last move that failed high among this ply's siblings.
    killer: Option<Point>,
    /// How many nodes of this ply have failed high under the same grandparent.
    cutoffs: i32,
}

pub struct Search {
    board: Board,
    instructions: InstructionSet,
    evaluator: Evaluator,
    history: Box<BySide<[History<HISTORY_LIMIT>; CELLS]>>,
    /// The countermoves: by a side and the other's last stone, the move that was last best after it.
    countermoves: Box<BySide<[Option<Point>; CELLS]>>,
    corrections: Box<Corrections>,
    stack: Box<[StackEntry]>,
    /// Whether the root's moves are the near points, followed by the far ones.
    has_reserves: bool,
    /// The fours tried from this root in the search for any fours, and where they led nowhere.
    root_fours: u64,
    dead_ends: HashSet<u64>,
}

impl Search {
    #[inline]
    fn make(&mut self, context: &mut Context, ply: usize, point: Point) {
        // A four is answered without a look at the table.
        if self.board.threat(point, self.board.to_move()) < Threat::Four {
            context.table.prefetch(self.board.key_after(point));
        }
        self.stack[ply + 1].candidates = self.stack[ply].candidates;
        self.stack[ply + 1].candidates.add(point);
        self.evaluator.keep(self.board.stone_count());
        self.board.place(point);
        context.count_node();
    }

    /// Whether a root move is tried only once all the near ones have lost, as a proof needs.
    fn is_reserve(&self, point: Point) -> bool {
        self.has_reserves && !self.stack[0].candidates.contains(point)
    }

    /// The root's moves: the narrowest choice that has `wanted`, and the reserves behind it.
    fn root_moves(&self, wanted: usize) -> (Points, Points) {
        let (board, candidates) = (&self.board, &self.stack[0].candidates);
        let allowed = |mut points: Points| {
            points.retain(|point| !board.is_foul(*point));
            points
        };
        let fives = board.threat_points(board.to_move(), Threat::Five).collect();
        let mut forced = [fives, self.forced_moves()].into_iter().map(allowed);
        if let Some(points) = forced.find(|points| points.len() >= wanted) {
            return (points, Points::new());
        }
        let all = allowed(board.vacant_points().collect());
        let (near, far): (Points, _) =
            all.iter().copied().partition(|&point| candidates.contains(point));
        if near.len() >= wanted {
            (near, far)
        } else if all.is_empty() {
            // Black has only fouls left, and no way to pass.
            (board.vacant_points().collect(), Points::new())
        } else {
            (all, Points::new())
        }
    }

    /// The answers to a four or an open three, or the centre of an empty board. Otherwise none.
    fn forced_moves(&self) -> Points {
        let (board, mut points) = (&self.board, Points::new());
        if board.faces_four() {
            points.extend(board.blocks());
            // With no way out, blocking one five at least looks like a defence.
            if points.is_empty() {
                points.extend(board.threat_points(!board.to_move(), Threat::Five));
            }
        } else if board.stone_count() == 0 {
            points.extend(Point::new(board.size() / 2, board.size() / 2));
        } else {
            board.list_choices(&Candidates::default(), &mut points);
        }
        points
    }
}

impl Worker<Gomoku> for Search {
    type Net = Net;
    type Tables = ();

    const BUILT_IN_NET: &'static [u8] = eval::BUILT_IN_FILE;
    const LEARNS_FROM_RUNNERS_UP: bool = true;
    const SAMPLES_ITS_TREE: bool = true;

    fn aspiration_window() -> i32 {
        tuning::aspiration()
    }

    fn load_net(bytes: &[u8]) -> Result<Net, NetError> {
        Net::load(bytes)
    }

    fn new(net: Option<Arc<Net>>) -> Self {
        let entry = StackEntry {
            candidates: Candidates::default(),
            eval: NO_EVAL,
            killer: None,
            cutoffs: 0,
        };
        Self {
            board: Board::new(Rule::Freestyle, Gomoku::FAMILY.default_size),
            instructions: InstructionSet::best(),
            evaluator: Evaluator::new(net.unwrap_or_else(Net::built_in), InstructionSet::best()),
            history: Box::new(BySide([[History::default(); CELLS]; 2])),
            countermoves: Box::new(BySide([[None; CELLS]; 2])),
            corrections: Corrections::new(),
            stack: vec![entry; MAX_PLY + 2].into(),
            has_reserves: false,
            root_fours: 0,
            dead_ends: HashSet::new(),
        }
    }

    fn untrained() -> Self {
        Self::new(Some(Net::hand_crafted().into()))
    }

    fn set_root(&mut self, game: &Gomoku, wanted: usize) -> Vec<Point> {
        self.board.clone_from(game.board());
        self.evaluator.keep(0);
        self.root_fours = 0;
        self.dead_ends.clear();
        self.stack[0].candidates = Candidates::of(&self.board);
        self.stack[0].eval = self.evaluator.value(&self.board);
        if game.outcome().is_some() {
            return Vec::new();
        }
        let (points, reserves) = self.root_moves(wanted.max(1));
        self.has_reserves = !reserves.is_empty();
        let mut policy_scores = vec![0; points.len()];
        self.evaluator.policy(&self.board, &points, &mut policy_scores);
        let mut rated: Vec<_> = policy_scores.into_iter().map(Reverse).zip(points).collect();
        rated.sort_unstable();
        rated.into_iter().map(|(_, point)| point).chain(reserves).collect()
    }

    fn evaluate_root(&mut self) -> Score {
        self.stack[0].eval
    }

    fn search_root_move(
        &mut self,
        context: &mut Context,
        point: Point,
        index: usize,
        depth: i32,
        alpha: Score,
        beta: Score,
    ) -> Score {
        let threat = self.board.threat(point, self.board.to_move());
        if threat == Threat::Five {
            context.count_node();
            return Score::win_in(1);
        } else if self.board.is_foul(point) {
            return Score::loss_in(1);
        } else if index > 0 && alpha > ALL_BUT_LOST && self.is_reserve(point) {
            return ALL_BUT_LOST;
        }
        if threat >= Threat::Four
            && !alpha.is_win()
            && !self.board.faces_four()
            && let Some(win) = self.exhaustive_vcf(context, point)
        {
            return win;
        }
        let depth = depth * PLY;
        let reduction = match selectivity::root_reduction(depth, index as i32) {
            None if !is_decisive(alpha) => return ALL_BUT_LOST,
            reduction => reduction.unwrap_or(0),
        };
        self.stack[2].cutoffs = 0;
        self.make(context, 0, point);
        let child = |depth, beta: Score| SearchArgs::new(1, depth, -beta, -alpha);
        let mut score = alpha + 1;
        if index > 0 {
            let zero_window = |depth| SearchArgs { cut_node: true, ..child(depth, alpha + 1) };
            score = -self.search::<NonPv>(context, zero_window(depth - PLY - reduction));
            if score > alpha && reduction > 0 {
                score = -self.search::<NonPv>(context, zero_window(depth - PLY));
            }
        }
        if score > alpha {
            score = -self.search::<Pv>(context, child(depth - PLY, beta));
        }
        self.board.undo();
        score
    }
}

impl Searchable for Gomoku {
    type Worker = Search;

    const BENCH_NODES: u64 = 1_551_763;

    const BENCH_SCORES: &'static [Score] =
        &[Score(87), Score(29967), Score(762), Score(231), Score(16), Score(-213), Score(-110)];

    const PARAMETERS: &'static [Parameter] = tuning::PARAMETERS;

    const BENCH: &'static [(&'static str, u8, &'static str, u32)] = &[
        ("freestyle", 15, "c3e4d6f7", 14),
        ("freestyle", 15, "h8i9h10h9g9i7i11f8", 14),
        ("freestyle", 20, "b10d11e9e12c13", 14),
        ("standard", 15, "m3k4l6j6k8", 14),
        ("renju", 15, "h8h7h6h9i10", 14),
        ("renju", 15, "h8i7f10g9i9", 14),
        ("caro", 15, "h8i9j8i8i7", 14),
    ];

    fn time_management(&self) -> TimeManagement {
        let vacant = i32::from(self.variant().size()).pow(2) - self.board().stone_count() as i32;
        tuning::time_management(((vacant + 1) / 2).clamp(1, tuning::time_moves_to_plan_for()))
    }
}
