//! The search driver that all games share: deepening, aspiration, the clock, the hash table and
//! threads. Each game brings its own node function, as a [`Worker`].

mod clock;
mod context;
mod deepening;
mod history;
mod level;
mod limits;
mod parameters;
mod proof;
mod report;
mod score;
mod searcher;
mod signals;
mod table;
mod weights;

use std::sync::Arc;

use crate::game::Game;

pub(crate) use clock::TimeManagement;
pub(crate) use context::Context;
pub(crate) use history::{History, ln_product};
pub(crate) use level::{Handicap, Handicaps, Level};
pub(crate) use limits::Clock;
pub use limits::Limits;
pub(crate) use parameters::{Parameter, parameters};
pub use proof::{Attack, Solvable};
pub(crate) use proof::{LARGEST_TREE, Proof, ProofBudget, ProofEnd, ProofProblem, Prover};
pub use report::{Analysis, Line};
pub use score::Score;
pub(crate) use searcher::{MAX_HASH_MB, MAX_THREADS, STACK_BYTES};
pub use searcher::{ResourceError, Searcher};
pub use signals::Signals;
pub(crate) use table::{Bound, TranspositionTable, TtEntry};
#[cfg(feature = "embedding")]
pub(crate) use weights::NETS_ARE_BUILT_IN;
pub use weights::NetError;
pub(crate) use weights::{NetFormat, built_in_file};

/// No line is searched further than this many plies from the root.
pub(crate) const MAX_PLY: usize = 240;

/// The last iteration of a search.
pub(crate) const MAX_DEPTH: u32 = 100;

/// A game that the engine can search.
pub trait Searchable: Game {
    /// The game's node function.
    #[doc(hidden)]
    type Worker: Worker<Self>;

    /// What `bench` searches: the game's rule, board size, position text and depth.
    #[doc(hidden)]
    const BENCH: &'static [(&'static str, u8, &'static str, u32)];

    /// The nodes that `bench` counts on one thread: the signature of this search and its net.
    #[doc(hidden)]
    const BENCH_NODES: u64;

    /// The score of each of those positions, which is the rest of the signature.
    #[doc(hidden)]
    const BENCH_SCORES: &'static [Score];

    /// The numbers that `sanqi tune` can tune.
    #[doc(hidden)]
    const PARAMETERS: &'static [Parameter];

    /// What holds each level back.
    #[doc(hidden)]
    const HANDICAPS: &'static Handicaps = &level::USUAL_HANDICAPS;

    /// How the side to move should spend its clock.
    #[doc(hidden)]
    fn time_management(&self) -> TimeManagement;
}

/// What one thread keeps for searching a game: its board, evaluation state and histories.
pub trait Worker<G: Game>: Send + Sized {
    /// The evaluation's weights.
    type Net: Send + Sync;

    /// The game's endgame tables, of which the default has none.
    type Tables: Default + Send + Sync;

    /// The file of the net that is built in.
    const BUILT_IN_NET: &'static [u8];

    /// Whether the net's policy learns from the moves that were nearly best, as well as the best.
    const LEARNS_FROM_RUNNERS_UP: bool = false;

    /// Whether the search gives samples of its tree, from which self-play's branches grow.
    const SAMPLES_ITS_TREE: bool = false;

    /// Half the width of the first aspiration window.
    fn aspiration_window() -> i32;

    /// Reads a net file.
    fn load_net(bytes: &[u8]) -> Result<Self::Net, NetError>;

    /// A worker that has learnt nothing yet. Without a net it uses the built-in evaluation.
    fn new(net: Option<Arc<Self::Net>>) -> Self;

    /// A worker whose evaluation owes nothing to training, for self-play that starts from nothing.
    fn untrained() -> Self;

    /// Probes these tables from now on.
    fn set_tables(&mut self, _tables: &Self::Tables) {}

    /// Leaves out the scaling of evaluations for drawn endings and the move limit. A net that
    /// learnt from scaled scores would have them scaled twice.
    fn stop_scaling(&mut self) {}

    /// What that scaling makes of a score for the side to move in `game`.
    fn scaled(_game: &G, score: Score) -> Score {
        score
    }

    /// Sets up `game` as the root, and lists the moves worth searching, most promising first.
    ///
    /// The list may leave out moves that are plainly worse, but only if `wanted` is not above the
    /// number it keeps. It is empty only if no move can be played at all.
    fn set_root(&mut self, game: &G, wanted: usize) -> Vec<G::Move>;

    /// The root's static evaluation.
    fn evaluate_root(&mut self) -> Score;

    /// Plays a root move, searches it and takes it back. The score fails soft.
    ///
    /// The first move has `index` 0 and gets the whole window; later ones should be tried with a
    /// zero window first. The variation that follows is left at ply 1 of `context`. Once the
    /// context has stopped, the score means nothing.
    fn search_root_move(
        &mut self,
        context: &mut Context,
        mv: G::Move,
        index: usize,
        depth: i32,
        alpha: Score,
        beta: Score,
    ) -> Score;
}

/// Whether a node can be on the principal variation, known at compile time.
pub(crate) trait NodeKind {
    const PV: bool;
}

/// A node searched with an open window.
pub(crate) struct Pv;

/// A node searched with a zero window.
pub(crate) struct NonPv;

impl NodeKind for Pv {
    const PV: bool = true;
}

impl NodeKind for NonPv {
    const PV: bool = false;
}
