//! The node function: a principal variation search, with futility pruning, late move reductions
//! and, while stones are being placed, a limit on the moves tried.
//!
//! There is no quiescence search, because nearly every position has a capture; the evaluation is
//! fitted with the threats on the board. There is no null move, because having to move often hurts.

mod ordering;
mod path;
mod tuning;

use std::sync::Arc;

use super::board::grid::{Grid, SIZES};
use super::board::moves::Move;
use super::board::{Board, QUIET_LIMIT, REPETITION_LIMIT};
use super::eval::{Accumulator, BUILT_IN_FILE, LARGEST_EVALUATION, Net, Weights};
use super::rules::Jiaqi;
use crate::search::{
    Bound, Context, MAX_PLY, NetError, NodeKind, NonPv, Parameter, Pv, Score, Searchable, Solvable,
    TimeManagement, TtEntry, Worker, ln_product,
};
use ordering::{Histories, Picker};
use path::Path;

/// A repetition inside the search, for the side with more stones. That side could go round again,
/// so it is as good as a win, but it proves none.
const REPETITION_WIN: i32 = LARGEST_EVALUATION + 1_000;

impl Solvable for Jiaqi {}

impl Searchable for Jiaqi {
    type Worker = Search;

    const BENCH_NODES: u64 = 454_404;

    const BENCH_SCORES: &'static [Score] =
        &[Score(107), Score(332), Score::win_in(13), Score(54), Score(44)];

    const PARAMETERS: &'static [Parameter] = tuning::PARAMETERS;

    const BENCH: &'static [(&'static str, u8, &'static str, u32)] = &[
        ("jiaqi", 5, "startpos", 13),
        ("jiaqi", 5, "W2BW/1B2/1W1B1/W2B/B3W/1WB1/1B1W1/B2W/W3B w", 14),
        ("jiaqi", 5, "WBBWW/WB1W/BWWBB/WB1B/BB1WW/1WBW/WWBB1/BB1W/W1WBB w", 27),
        ("jiaqi", 7, "startpos", 11),
        ("jiaqi", 9, "startpos", 10),
    ];

    fn time_management(&self) -> TimeManagement {
        let board = self.board();
        let placements = i32::from(board.grid().capacity - board.total()) / 2;
        tuning::time_management(placements + tuning::time_planned_steps())
    }
}

/// The state at one ply of the line being searched.
#[derive(Clone, Copy)]
struct StackEntry {
    board: Board,
    accumulator: Accumulator,
    previous: Option<Move>,
    /// The earliest place on the path that the node's score depends on. A score that depends on how
    /// the node was reached must stay out of the table: here a repetition wins or loses the game.
    rests_on: usize,
}

pub struct Search {
    net: Option<Arc<Net>>,
    weights: Weights,
    stack: Vec<StackEntry>,
    /// The positions before the node being searched.
    path: Path,
    /// The root's place on the path.
    root: usize,
    histories: Histories,
}

impl Worker<Jiaqi> for Search {
    type Net = Net;
    type Tables = ();

    const BUILT_IN_NET: &'static [u8] = BUILT_IN_FILE;

    fn aspiration_window() -> i32 {
        tuning::aspiration()
    }

    fn load_net(bytes: &[u8]) -> Result<Net, NetError> {
        Net::decode(bytes)
    }

    fn new(net: Option<Arc<Net>>) -> Self {
        let board = Board::empty(Grid::of_size(SIZES[0]));
        let weights = weights_for(net.as_deref(), &board);
        let stack = vec![StackEntry::root(&board, &weights); MAX_PLY + 1];
        Self {
            net,
            weights,
            stack,
            path: Path::default(),
            root: 0,
            histories: Histories::default(),
        }
    }

    fn untrained() -> Self {
        Self::new(Some(Net::baseline().into()))
    }

    fn set_root(&mut self, game: &Jiaqi, _wanted: usize) -> Vec<Move> {
        let board = game.board();
        if board.grid().size != self.stack[0].board.grid().size {
            self.weights = weights_for(self.net.as_deref(), board);
        }
        self.stack[0] = StackEntry::root(board, &self.weights);
        self.path.clear();
        game.earlier_keys().for_each(|key| self.path.push(key));
        self.root = self.path.len();
        let mut moves = board.legal_moves().to_vec();
        moves.sort_by_cached_key(|&mv| {
            self.descend(0, mv);
            self.path.pop();
            self.evaluate(1)
        });
        moves
    }

    fn evaluate_root(&mut self) -> Score {
        self.evaluate(0)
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
        self.search_move::<Pv>(context, SearchArgs { ply: 0, depth, alpha, beta }, mv, index)
    }
}

fn weights_for(net: Option<&Net>, board: &Board) -> Weights {
    net.unwrap_or_else(|| Net::built_in()).for_size(board.grid().size).clone()
}

impl StackEntry {
    fn root(board: &Board, weights: &Weights) -> Self {
        Self { board: *board, accumulator: weights.accumulate(board), previous: None, rests_on: 0 }
    }
}

/// Where a search stands, and what it is asked.
#[derive(Clone, Copy)]
struct SearchArgs {
    ply: usize,
    depth: i32,
    alpha: Score,
    beta: Score,
}

impl Search {
    fn search<Kind: NodeKind>(&mut self, context: &mut Context, args: SearchArgs) -> Score {
        let SearchArgs { ply, depth, alpha, beta } = args;
        if Kind::PV {
            context.begin_line(ply);
        }
        if let Some(score) = self.judge_ending(ply) {
            return score;
        }
        let eval = self.evaluate(ply);
        if depth <= 0 || ply == MAX_PLY {
            return eval;
        }
        // Nothing here can beat an ending that has already been found nearer the root.
        let fastest = Score::win_in(ply + 1);
        if !Kind::PV && (fastest <= alpha || -fastest >= beta) {
            return if fastest <= alpha { fastest } else { -fastest };
        }

        let board = &self.stack[ply].board;
        let key = self.table_key(ply);
        let entry = context.table.probe::<Move>(key, ply);
        if !Kind::PV {
            if let Some(entry) = entry
                && entry.depth >= depth
                && entry.settles(beta)
                && is_clear_of_limit(board, &entry)
            {
                return entry.score;
            }
            let margin = (tuning::futility_base() + tuning::futility_per_ply() * depth).max(0);
            if depth <= tuning::futility_depth() && eval - margin >= beta && !beta.is_loss() {
                return eval - margin;
            }
        }

        let (score, mv) =
            self.search_moves::<Kind>(context, args, entry.and_then(|entry| entry.mv));
        if !context.stopped() {
            let holds_anywhere = self.stack[ply].rests_on >= self.root + ply;
            let bound = if holds_anywhere { Bound::of(score, alpha, beta) } else { Bound::None };
            context.table.store(
                key,
                ply,
                TtEntry { mv, score, eval, depth, bound, was_pv: Kind::PV },
            );
        }
        score
    }

    /// Returns the best score, and the move if it is above alpha.
    fn search_moves<Kind: NodeKind>(
        &mut self,
        context: &mut Context,
        mut args: SearchArgs,
        tt_move: Option<Move>,
    ) -> (Score, Option<Move>) {
        let SearchArgs { ply, depth, .. } = args;
        let StackEntry { board, previous, .. } = &self.stack[ply];
        let (mover, previous) = (board.mover(), *previous);
        let mut picker = Picker::default();
        let selective = board.is_placing() && !Kind::PV;
        let sixteenths =
            tuning::placements_base() + tuning::placements_per_square() * depth * depth;
        let enough = if selective { sixteenths as usize / 16 } else { usize::MAX };

        let (mut best, mut best_move) = (-Score::INFINITE, None);
        for index in 0.. {
            // Every move is tried before a loss is believed.
            if index >= enough && !best.is_loss() {
                break;
            }
            let board = &self.stack[ply].board;
            let Some(mv) = picker.pick(board, &self.histories, previous, tt_move) else { break };
            let score = self.search_move::<Kind>(context, args, mv, index);
            if context.stopped() {
                break;
            }
            let rests_on = self.stack[ply + 1].rests_on;
            self.stack[ply].rests_on = self.stack[ply].rests_on.min(rests_on);
            best = best.max(score);
            if score > args.alpha {
                (args.alpha, best_move) = (score, Some(mv));
                if Kind::PV {
                    context.extend_line(ply, mv);
                }
            }
            if score >= args.beta {
                self.stack[ply].rests_on = rests_on;
                self.histories.update(mover, previous, &picker, depth);
                break;
            }
        }
        (best, best_move)
    }

    /// Searches the `index`th move of a node, as cheaply as its policy score allows.
    fn search_move<Kind: NodeKind>(
        &mut self,
        context: &mut Context,
        SearchArgs { ply, depth, alpha, beta }: SearchArgs,
        mv: Move,
        index: usize,
    ) -> Score {
        self.descend(ply, mv);
        if depth > 1 {
            context.table.prefetch(self.table_key(ply + 1));
        }
        context.count_node();
        let reply = SearchArgs { ply: ply + 1, depth: depth - 1, alpha: -beta, beta: -alpha };
        let zero_window = SearchArgs { alpha: -alpha - 1, ..reply };

        let mut score = Score::INFINITE;
        let reduction = reduction(depth, index);
        if reduction > 0 {
            score = -self.search::<NonPv>(
                context,
                SearchArgs { depth: zero_window.depth - reduction, ..zero_window },
            );
        }
        if score > alpha && (!Kind::PV || index > 0) {
            score = -self.search::<NonPv>(context, zero_window);
        }
        if Kind::PV && score > alpha {
            score = -self.search::<Pv>(context, reply);
        }
        self.path.pop();
        score
    }

    /// Plays a move into the next stack entry, and puts the position that it leaves on the path.
    #[inline]
    fn descend(&mut self, ply: usize, mv: Move) {
        let [parent, child, ..] = &mut self.stack[ply..] else {
            unreachable!("the last ply makes no move")
        };
        self.path.push(parent.board.key());
        *child = *parent;
        child.previous = Some(mv);
        let taken = child.board.play(mv);
        self.weights.update(&mut child.accumulator, parent.board.mover(), mv, taken);
    }

    /// A win that was proved before some position had occurred twice may be none afterwards.
    fn table_key(&self, ply: usize) -> u64 {
        self.stack[ply].board.key() ^ self.path.repeated()
    }

    fn evaluate(&self, ply: usize) -> Score {
        self.weights.evaluate(&self.stack[ply].board, &self.stack[ply].accumulator)
    }

    /// The score of a node that ends the game or repeats the line. It resets the node's `rests_on`.
    fn judge_ending(&mut self, ply: usize) -> Option<Score> {
        let StackEntry { board, rests_on, .. } = &mut self.stack[ply];
        *rests_on = usize::MAX;
        if board.is_placing() {
            return None;
        }
        let sign = board.lead().signum();
        let result = Score(Score::win_in(ply).0 * sign);
        if board.ending().is_some() {
            return Some(result);
        }
        if board.quiet_plies() >= QUIET_LIMIT {
            *rests_on = 0;
            return Some(result);
        }
        let mut earlier = self.path.find(board.key());
        let latest = earlier.next()?;
        if earlier.nth(REPETITION_LIMIT - 3).is_some() {
            Some(result)
        } else if latest > self.root {
            *rests_on = latest;
            Some(Score(REPETITION_WIN * sign))
        } else {
            None
        }
    }
}

/// Whether the move limit lies beyond all that a table entry has seen. The key does not say.
fn is_clear_of_limit(board: &Board, entry: &TtEntry<Move>) -> bool {
    let horizon = entry.score.plies_to_end().map_or(entry.depth, |plies| plies as i32);
    i32::from(board.quiet_plies()) + horizon < i32::from(QUIET_LIMIT)
}

fn reduction(depth: i32, index: usize) -> i32 {
    if depth < tuning::reduction_depth() || index == 0 {
        return 0;
    }
    let product = ln_product(depth as usize, index + 1);
    ((tuning::reduction_base() + product * tuning::reduction_slope() / 1024) / 1024).min(depth - 2)
}
