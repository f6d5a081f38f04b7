//! What a search has found.

use std::time::Duration;

use super::{Bound, Score};

/// A move with its score and the play expected after it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line<M> {
    /// The score for the side to move.
    pub score: Score,
    /// The move, then the replies. It is never empty.
    pub moves: Vec<M>,
    /// Whether the score is exact, or the search ended before it could say.
    pub(crate) bound: Bound,
}

/// The result of a search, or its state after an iteration.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis<M> {
    /// The best lines, best first. There are none if no move can be played.
    pub lines: Vec<Line<M>>,
    /// The depth of the last whole iteration.
    pub depth: u32,
    /// The positions visited by all threads.
    pub nodes: u64,
    /// Those of them that endgame tables settled.
    pub tablebase_hits: u64,
    /// The time taken.
    pub elapsed: Duration,
    pub(crate) deepest_ply: usize,
    pub(crate) hash_per_mille: u32,
    /// Each root move, with the nodes that one thread spent on it.
    pub(crate) root_nodes: Vec<(M, u64)>,
    /// The codes of the moves to each position that this thread sampled from its tree.
    pub(crate) samples: Vec<Vec<u16>>,
}

impl<M: Copy> Analysis<M> {
    /// The move to play, if there is one.
    pub fn best_move(&self) -> Option<M> {
        self.lines.first().map(|line| line.moves[0])
    }

    /// The best move's score, if there is a move.
    pub fn score(&self) -> Option<Score> {
        self.lines.first().map(|line| line.score)
    }

    /// The same findings, with each move in another type.
    pub(crate) fn map<N>(&self, twin: impl Fn(M) -> N) -> Analysis<N> {
        let line = |Line { score, moves, bound }: &Line<M>| Line {
            score: *score,
            moves: moves.iter().copied().map(&twin).collect(),
            bound: *bound,
        };
        Analysis {
            lines: self.lines.iter().map(line).collect(),
            depth: self.depth,
            nodes: self.nodes,
            tablebase_hits: self.tablebase_hits,
            elapsed: self.elapsed,
            deepest_ply: self.deepest_ply,
            hash_per_mille: self.hash_per_mille,
            root_nodes: self.root_nodes.iter().map(|&(mv, nodes)| (twin(mv), nodes)).collect(),
            samples: self.samples.clone(),
        }
    }

    pub(crate) fn nodes_per_second(&self) -> u64 {
        (u128::from(self.nodes) * 1_000_000 / self.elapsed.as_micros().max(1)) as u64
    }
}
