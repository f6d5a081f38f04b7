//! What a search is asked for.

use std::time::Duration;

use web_time::Instant;

use super::{Handicap, Level, MAX_DEPTH};

/// When a search ends, and how many lines it reports. It ends at the first limit that it meets.
#[derive(Clone, Debug)]
pub struct Limits<M> {
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    /// No iteration starts after this many nodes.
    pub(crate) soft_nodes: Option<u64>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) clock: Option<Clock>,
    /// Kept back from every time limit, for the reply to reach the host.
    pub(crate) overhead: Duration,
    /// When the host's clock began to run, if that was before the search started.
    pub(crate) started: Option<Instant>,
    /// A win in this many moves ends the search.
    pub(crate) mate: Option<u32>,
    pub(crate) lines: usize,
    /// Whether the score matters as well as the move, so that an only move gets its time too.
    pub(crate) wants_score: bool,
    /// Whether a forced result ends the search, though it has no limit on time or nodes.
    pub(crate) ends_on_proof: bool,
    /// The only root moves to search, unless it is empty.
    pub(crate) only: Vec<M>,
    /// Root moves not to search. A list of all the moves is ignored.
    pub(crate) banned: Vec<M>,
    pub(crate) level: Level,
    /// Decides the mistakes of a weak level.
    pub(crate) seed: u64,
    /// One in this many of the positions that the tree offers is noted as a sample.
    pub(crate) sample_interval: Option<u64>,
}

impl<M> Default for Limits<M> {
    fn default() -> Self {
        Self {
            depth: None,
            nodes: None,
            soft_nodes: None,
            move_time: None,
            clock: None,
            overhead: Duration::ZERO,
            started: None,
            mate: None,
            lines: 1,
            wants_score: false,
            ends_on_proof: false,
            only: Vec::new(),
            banned: Vec::new(),
            level: Level::FULL,
            seed: 0,
            sample_interval: None,
        }
    }
}

impl<M> Limits<M> {
    /// Stops after the iteration of this depth.
    #[must_use]
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Stops after this many nodes.
    #[must_use]
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Stops after this long, or sooner if there is only one move to consider.
    #[must_use]
    pub fn move_time(self, time: Duration) -> Self {
        Self { move_time: Some(time), ..self }
    }

    /// Reports the best `count` moves, each with its own score and variation.
    #[must_use]
    pub fn lines(self, count: usize) -> Self {
        Self { lines: count.max(1), ..self }
    }

    /// The same limits for another type of move, without the moves that have no twin there.
    pub(crate) fn for_moves<N>(&self, twin: impl Fn(M) -> Option<N>) -> Limits<N>
    where
        M: Copy,
    {
        let twins = |moves: &[M]| moves.iter().copied().filter_map(&twin).collect();
        Limits {
            depth: self.depth,
            nodes: self.nodes,
            soft_nodes: self.soft_nodes,
            move_time: self.move_time,
            clock: self.clock,
            overhead: self.overhead,
            started: self.started,
            mate: self.mate,
            lines: self.lines,
            wants_score: self.wants_score,
            ends_on_proof: self.ends_on_proof,
            only: twins(&self.only),
            banned: twins(&self.banned),
            level: self.level,
            seed: self.seed,
            sample_interval: self.sample_interval,
        }
    }

    /// These limits, held to the handicap of their level, if it has one.
    pub(super) fn weakened(&self, handicap: Option<&Handicap>) -> Self
    where
        M: Clone,
    {
        let Some(handicap) = handicap else { return self.clone() };
        Self {
            depth: Some(self.depth.unwrap_or(u32::MAX).min(handicap.depth)),
            nodes: Some(self.nodes.unwrap_or(u64::MAX).min(handicap.nodes)),
            lines: self.lines.max(handicap.candidates),
            ..self.clone()
        }
    }

    /// The depth of the last iteration that may be searched.
    pub(super) fn last_depth(&self) -> u32 {
        self.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH)
    }

    /// Whether the search can be counted on to end without being told to.
    pub(crate) fn is_bounded(&self) -> bool {
        self.depth.is_some_and(|depth| depth < MAX_DEPTH)
            || self.nodes.or(self.soft_nodes).is_some()
            || self.move_time.is_some()
            || self.clock.is_some()
    }
}

/// The mover's game clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub remaining: Duration,
    /// Added after each move.
    pub increment: Duration,
    /// The moves until the clock is refilled, if it ever is.
    pub moves_to_go: Option<u32>,
}
