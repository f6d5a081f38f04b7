//! The engine for one game: its table, its threads and what they have learnt.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};
use thiserror::Error;
use web_time::Instant;

use super::clock::TimeBudget;
use super::context::{PvTable, SearchControl};
use super::deepening::Deepening;
use super::table::TranspositionTable;
use super::{Analysis, Context, Limits, NetError, Score, Searchable, Signals, Worker};
use crate::game::BySide;

pub const MAX_THREADS: usize = 256;
pub const MAX_HASH_MB: usize = 65_536;

/// The stack of a thread that searches: room for a line of the greatest length with a move list at every ply.
pub const STACK_BYTES: usize = 16 << 20;

/// A timed search spends at most one part in this many on preparing its table.
const PREPARATION_SHARE: u32 = 8;

/// Why a searcher could not have the memory or threads asked for.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum ResourceError {
    /// The hash table, in megabytes, is above the limit or more than the system can supply.
    #[error("cannot have {0} MB of hash; the limit is {MAX_HASH_MB} MB or the memory available")]
    Hash(usize),
    /// The number of threads is out of range or more than the system can start.
    #[error("cannot have {0} threads; the range is 1 to {MAX_THREADS}")]
    Threads(usize),
}

type Net<G> = <<G as Searchable>::Worker as Worker<G>>::Net;
type Tables<G> = <<G as Searchable>::Worker as Worker<G>>::Tables;

struct Thread<G: Searchable> {
    worker: G::Worker,
    pv_table: PvTable,
}

/// Searches positions of one game, and remembers what it learns from one search to the next.
///
/// With one thread and no time limit, the same calls give the same results on every machine.
pub struct Searcher<G: Searchable> {
    table: Arc<TranspositionTable>,
    /// The first leads the search, on the caller's thread. The others run on the pool.
    threads: Vec<Thread<G>>,
    pool: Option<ThreadPool>,
    net: Option<Arc<Net<G>>>,
    tables: Tables<G>,
    /// The score of the last search for each side.
    last_scores: BySide<Option<Score>>,
}

impl<G: Searchable> Searcher<G> {
    /// A searcher with a hash table of `hash_mb` megabytes and `threads` threads.
    ///
    /// # Errors
    /// If either number is out of range or more than the system can supply.
    pub fn new(hash_mb: usize, threads: usize) -> Result<Self, ResourceError> {
        Self::with_net(hash_mb, threads, None)
    }

    /// The same, for one that never evaluates with the built-in net if it is given another.
    pub(crate) fn with_net(
        hash_mb: usize,
        threads: usize,
        net: Option<Net<G>>,
    ) -> Result<Self, ResourceError> {
        let (table, net) = (allocate_table(hash_mb)?, net.map(Arc::new));
        let mut searcher = Self {
            table,
            threads: Vec::new(),
            pool: None,
            net,
            tables: Default::default(),
            last_scores: BySide::default(),
        };
        searcher.set_threads(threads)?;
        Ok(searcher)
    }

    /// Replaces the table with an empty one. After an error the old one stays.
    pub(crate) fn set_hash(&mut self, megabytes: usize) -> Result<(), ResourceError> {
        self.table = allocate_table(megabytes)?;
        Ok(())
    }

    pub(crate) fn set_threads(&mut self, count: usize) -> Result<(), ResourceError> {
        self.pool = match count {
            1 => None,
            2..=MAX_THREADS => {
                let pool = ThreadPoolBuilder::new().num_threads(count - 1).stack_size(STACK_BYTES);
                Some(pool.build().map_err(|_| ResourceError::Threads(count))?)
            }
            _ => return Err(ResourceError::Threads(count)),
        };
        self.threads.resize_with(count, || Thread {
            worker: G::Worker::new(self.net.clone()),
            pv_table: PvTable::default(),
        });
        self.share_tables();
        Ok(())
    }

    /// Evaluates with the net in this file's bytes, or with the built-in one.
    pub(crate) fn set_net(&mut self, bytes: Option<&[u8]>) -> Result<(), NetError> {
        self.net = bytes.map(G::Worker::load_net).transpose()?.map(Arc::new);
        self.forget();
        Ok(())
    }

    pub(crate) fn set_tables(&mut self, tables: Tables<G>) {
        self.tables = tables;
        self.share_tables();
    }

    fn share_tables(&mut self) {
        self.threads.iter_mut().for_each(|thread| thread.worker.set_tables(&self.tables));
    }

    /// Evaluates without any trained net, until the searcher is next cleared.
    pub(crate) fn set_untrained(&mut self) {
        for thread in &mut self.threads {
            thread.worker = G::Worker::untrained();
        }
        self.share_tables();
    }

    /// Searches with unscaled evaluations, until the searcher is next cleared.
    pub(crate) fn stop_scaling(&mut self) {
        self.threads.iter_mut().for_each(|thread| thread.worker.stop_scaling());
    }

    /// Forgets everything learnt, so that the next search is like the first.
    pub fn clear(&mut self) {
        self.forget();
        self.table.prepare(|| true);
    }

    /// Forgets at once, whatever the table's size, and leaves its preparation for later.
    pub(crate) fn forget(&mut self) {
        self.table.forget();
        self.last_scores = BySide::default();
        for thread in &mut self.threads {
            thread.worker = G::Worker::new(self.net.clone());
        }
        self.share_tables();
    }

    /// The table, which another thread may read while a search runs.
    pub(crate) fn table(&self) -> Arc<TranspositionTable> {
        Arc::clone(&self.table)
    }

    /// Searches until a limit is met. However tight that is, it finds a move if there is one.
    pub fn search(&mut self, game: &G, limits: &Limits<G::Move>) -> Analysis<G::Move> {
        self.search_at_level(game, limits, &Signals::default(), &mut |_| ())
    }

    /// Searches until a limit is met, or `is_enough` says so of an iteration.
    pub(crate) fn search_until(
        &mut self,
        game: &G,
        limits: &Limits<G::Move>,
        signals: &Signals,
        is_enough: impl Fn(&Analysis<G::Move>) -> bool,
    ) -> Analysis<G::Move> {
        self.run_threads(game, limits, signals, &mut |analysis| !is_enough(analysis))
    }

    /// Searches under `signals`, and calls `report` after each iteration.
    ///
    /// It returns when it has nothing left to do, even while pondering.
    pub(crate) fn search_with(
        &mut self,
        game: &G,
        limits: &Limits<G::Move>,
        signals: &Signals,
        report: &mut dyn FnMut(&Analysis<G::Move>),
    ) -> Analysis<G::Move> {
        // Sampling the table would slow the tiny searches that nobody watches.
        let table = Arc::clone(&self.table);
        let with_fill = |analysis| Analysis { hash_per_mille: table.per_mille_full(), ..analysis };
        with_fill(self.search_at_level(game, limits, signals, &mut |analysis| {
            report(&with_fill(analysis.clone()));
        }))
    }

    fn search_at_level(
        &mut self,
        game: &G,
        limits: &Limits<G::Move>,
        signals: &Signals,
        report: &mut dyn FnMut(&Analysis<G::Move>),
    ) -> Analysis<G::Move> {
        let handicap = limits.level.handicap::<G>();
        let weakened = limits.weakened(handicap);
        let mut analysis = self.run_threads(game, &weakened, signals, &mut |analysis| {
            report(analysis);
            true
        });
        if let Some(handicap) = handicap {
            handicap.choose(&mut analysis.lines, limits.seed ^ game.symmetry_key());
        }
        analysis.lines.truncate(limits.lines);
        analysis
    }

    fn run_threads(
        &mut self,
        game: &G,
        limits: &Limits<G::Move>,
        signals: &Signals,
        goes_on: &mut dyn FnMut(&Analysis<G::Move>) -> bool,
    ) -> Analysis<G::Move> {
        let started = Instant::now();
        let clock_started = limits.started.unwrap_or(started);
        let control = &SearchControl {
            signals,
            budget: TimeBudget::new(limits, game.time_management()),
            node_limit: limits.nodes.unwrap_or(u64::MAX),
            sample_interval: limits.sample_interval,
            started,
            clock_started: if signals.is_pondering() {
                OnceLock::new()
            } else {
                clock_started.into()
            },
            nodes: AtomicU64::new(0),
            tablebase_hits: AtomicU64::new(0),
            finished: AtomicBool::new(false),
        };
        match limits.allowance(game.time_management()) {
            Some(allowance) => {
                let time = allowance / PREPARATION_SHARE;
                self.table.prepare(|| clock_started.elapsed() < time && !signals.is_stopped());
                self.table.use_ready_part();
            }
            None => self.table.use_whole(),
        }
        self.table.begin_search();
        let table = &*self.table;
        let (main_thread, helpers) =
            self.threads.split_first_mut().expect("there is always a thread");
        let last_score = &mut self.last_scores[game.side_to_move()];
        let mut run_main = || {
            let context = Context::new(table, control, &mut main_thread.pv_table);
            let analysis = Deepening::new(&mut main_thread.worker, context, game, limits)
                .run_main(*last_score, &mut *goes_on);
            *last_score = analysis.score();
            control.finished.store(true, Relaxed);
            analysis
        };
        let mut results = vec![None; helpers.len()];
        let analysis = match &self.pool {
            None => run_main(),
            Some(pool) => pool.in_place_scope(|scope| {
                for (Thread { worker, pv_table }, result) in helpers.iter_mut().zip(&mut results) {
                    scope.spawn(move |_| {
                        let context = Context::new(table, control, pv_table);
                        *result = Some(Deepening::new(worker, context, game, limits).run_helper());
                        // The first thread to reach the limit on depth has answered for all.
                        control.finished.store(true, Relaxed);
                    });
                }
                run_main()
            }),
        };
        Analysis {
            nodes: control.nodes.load(Relaxed),
            tablebase_hits: control.tablebase_hits.load(Relaxed),
            elapsed: started.elapsed(),
            ..results
                .into_iter()
                .flatten()
                .fold(analysis, |held, other| best_result(held, other, limits.last_depth()))
        }
    }
}

fn allocate_table(megabytes: usize) -> Result<Arc<TranspositionTable>, ResourceError> {
    let bytes = megabytes.checked_mul(1 << 20).filter(|_| megabytes <= MAX_HASH_MB);
    bytes.and_then(TranspositionTable::new).map(Arc::new).ok_or(ResourceError::Hash(megabytes))
}

/// Prefers a helper's result only if it alone reached the last depth, or if it found a faster
/// win, or more by looking deeper.
fn best_result<M: Copy>(held: Analysis<M>, other: Analysis<M>, last_depth: u32) -> Analysis<M> {
    match &other.lines[..] {
        _ if other.depth != held.depth && other.depth.max(held.depth) == last_depth => {
            if other.depth == last_depth { other } else { held }
        }
        [line] if line.bound.is_lower() && Some(line.score) > held.score() => {
            if line.score.is_win() || other.depth > held.depth { other } else { held }
        }
        _ => held,
    }
}
