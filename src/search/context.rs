//! What a node function needs from the driver: the table, the node count and the order to stop.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

use super::clock::TimeBudget;
use super::table::TranspositionTable;
use super::{MAX_PLY, Signals};
use crate::game::Move;

/// The nodes between looks at the clock: well under a millisecond.
const POLL_INTERVAL: u64 = 256;

/// More than a game of self-play has room for. A long search could otherwise fill the memory.
const MOST_SAMPLES: usize = 2_000;

/// The state of one search that all its threads share.
pub struct SearchControl<'a> {
    pub signals: &'a Signals,
    pub budget: Option<TimeBudget>,
    pub node_limit: u64,
    pub sample_interval: Option<u64>,
    pub started: Instant,
    /// When the clock began to run. A ponder search sets it once the guess is confirmed.
    pub clock_started: OnceLock<Instant>,
    pub nodes: AtomicU64,
    pub tablebase_hits: AtomicU64,
    pub finished: AtomicBool,
}

impl SearchControl<'_> {
    /// The time charged to the mover, or `None` while pondering.
    pub fn time_charged(&self) -> Option<Duration> {
        (!self.signals.is_pondering())
            .then(|| self.clock_started.get_or_init(Instant::now).elapsed())
    }

    fn out_of_time(&self) -> bool {
        self.budget.is_some_and(|budget| self.time_charged() >= Some(budget.deadline))
    }
}

/// The best line from each ply of the path being searched.
pub struct PvTable(Box<[Vec<u16>]>);

impl Default for PvTable {
    fn default() -> Self {
        Self(vec![Vec::new(); MAX_PLY + 2].into())
    }
}

/// One thread's view of a running search.
pub struct Context<'a> {
    pub table: &'a TranspositionTable,
    /// The depth of the current iteration.
    pub root_depth: i32,
    pub(super) control: &'a SearchControl<'a>,
    pub(super) deepest_ply: usize,
    pv_table: &'a mut PvTable,
    nodes: u64,
    nodes_shared: u64,
    next_poll: u64,
    stopped: bool,
    /// While this is false, no limit stops the search.
    pub(super) may_stop: bool,
    /// The count of nodes that replaces all limits, once they have run out.
    last_node: Option<u64>,
    samples_offered: u64,
    /// The codes of the moves from the root to each position that was sampled.
    pub(super) samples: Vec<Vec<u16>>,
}

impl<'a> Context<'a> {
    pub(super) fn new(
        table: &'a TranspositionTable,
        control: &'a SearchControl<'a>,
        pv_table: &'a mut PvTable,
    ) -> Self {
        Self {
            table,
            root_depth: 0,
            control,
            deepest_ply: 0,
            pv_table,
            nodes: 0,
            nodes_shared: 0,
            next_poll: POLL_INTERVAL.min(control.node_limit),
            stopped: false,
            may_stop: true,
            last_node: None,
            samples_offered: 0,
            samples: Vec::new(),
        }
    }

    /// Counts a node. Call it once for each move made.
    #[inline]
    pub fn count_node(&mut self) {
        self.count_nodes(1);
    }

    #[inline]
    pub fn count_nodes(&mut self, nodes: u64) {
        self.nodes += nodes;
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    pub fn count_tablebase_hit(&self) {
        self.control.tablebase_hits.fetch_add(1, Relaxed);
    }

    /// Whether the search must unwind. Scores found after that are not to be used or stored.
    #[inline]
    pub fn stopped(&self) -> bool {
        self.stopped
    }

    /// Empties the line at `ply`. Call it on entering a PV node.
    #[inline]
    pub fn begin_line(&mut self, ply: usize) {
        self.pv_table.0[ply].clear();
        self.deepest_ply = self.deepest_ply.max(ply);
    }

    /// Makes the line at `ply` consist of `mv` and the line of the next ply.
    pub fn extend_line(&mut self, ply: usize, mv: impl Move) {
        let (earlier, later) = self.pv_table.0.split_at_mut(ply + 1);
        let line = &mut earlier[ply];
        line.clear();
        line.push(mv.to_bits());
        line.append(&mut later[0]);
    }

    pub(super) fn line<M: Move>(&self, ply: usize) -> Vec<M> {
        self.pv_table.0[ply].iter().map_while(|&bits| M::from_bits(bits)).collect()
    }

    /// Whether self-play wants positions from inside the tree.
    #[inline]
    pub fn takes_samples(&self) -> bool {
        self.control.sample_interval.is_some()
    }

    /// Offers the position that these moves lead to from the root.
    ///
    /// Offers are counted rather than nodes, which would favour what follows a long forcing line.
    #[cold]
    pub fn offer_sample(&mut self, path: impl Iterator<Item = impl Move>) {
        self.samples_offered += 1;
        let is_due = |interval| self.samples_offered.is_multiple_of(interval);
        if self.control.sample_interval.is_some_and(is_due) && self.samples.len() < MOST_SAMPLES {
            self.samples.push(path.map(Move::to_bits).collect());
        }
    }

    /// The nodes of this thread alone.
    pub fn own_nodes(&self) -> u64 {
        self.nodes
    }

    /// Adds this thread's latest nodes to the shared count, and returns that count.
    pub(super) fn share_nodes(&mut self) -> u64 {
        let fresh = self.nodes - std::mem::replace(&mut self.nodes_shared, self.nodes);
        self.control.nodes.fetch_add(fresh, Relaxed) + fresh
    }

    /// Lets a search that has stopped go on for this many nodes.
    pub(super) fn resume(&mut self, nodes: u64) {
        (self.stopped, self.last_node) = (false, Some(self.nodes + nodes));
    }

    #[cold]
    fn poll(&mut self) {
        let control = self.control;
        let nodes_left = control.node_limit.saturating_sub(self.share_nodes());
        let nodes_left = self.last_node.map_or(nodes_left, |last| last.saturating_sub(self.nodes));
        self.next_poll = self.nodes + POLL_INTERVAL.min(nodes_left);
        let is_told = || {
            control.signals.is_stopped() || control.finished.load(Relaxed) || control.out_of_time()
        };
        self.stopped |= self.may_stop && (nodes_left == 0 || self.last_node.is_none() && is_told());
    }
}
