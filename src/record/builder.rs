//! Grows a record move by move on a real board, which checks each move and enforces the limits.

use std::fmt::Display;
use std::time::Duration;

use super::error::{MoveNumber, Problem};
use super::game::Verdict;
use super::tree::NodeId;
use super::{MAX_DEPTH, Record, read_move};
use crate::game::{Game, MAX_MOVES, Side, excerpt};
use crate::xiangqi::notation::MoveTextError;

/// How a format counts moves, so that an error gives the number that the user sees.
#[derive(Clone, Copy)]
pub enum Numbering {
    Single,
    Paired,
}

/// A record under construction, with a cursor in its tree.
pub struct Builder<G> {
    pub record: Record,
    /// The position at the cursor.
    game: G,
    cursor: NodeId,
    numbering: Numbering,
}

impl<G: Game> Builder<G> {
    /// Starts a record whose next move is played in `game`.
    pub fn new(game: G, numbering: Numbering) -> Self {
        let mut record = Record::from_game(&game);
        record.verdict = Verdict::Unknown;
        let cursor = record.tree.main_line().last().unwrap_or(NodeId::ROOT);
        Self { record, game, cursor, numbering }
    }

    pub const fn game(&self) -> &G {
        &self.game
    }

    pub const fn cursor(&self) -> NodeId {
        self.cursor
    }

    /// Plays a move written in any notation.
    pub fn play_text(&mut self, text: &str) -> Result<(), Problem> {
        let mv = read_move(&self.game, text).map_err(|cause| self.refuse(text, cause))?;
        self.play(mv, text)
    }

    /// Plays a move, as a variation if the cursor already has a continuation. An error quotes it
    /// as `written`.
    pub fn play(&mut self, mv: G::Move, written: impl Display) -> Result<(), Problem> {
        if self.record.tree.ply(self.cursor) >= MAX_MOVES {
            return Err(Problem::TooLong);
        }
        self.game.play(mv).map_err(|cause| self.refuse(written, cause))?;
        self.cursor = self.record.tree.add(self.cursor, mv);
        if self.record.tree.depth(self.cursor) > MAX_DEPTH {
            return Err(Problem::TooDeep);
        }
        Ok(())
    }

    /// The error for a move that cannot be played at the cursor.
    pub fn refuse(&self, written: impl Display, cause: impl Into<MoveTextError>) -> Problem {
        let played = self.record.tree.ply(self.cursor);
        let side = self.game.side_to_move();
        let number = match self.numbering {
            Numbering::Single => MoveNumber::Single(played + 1),
            Numbering::Paired => MoveNumber::Paired {
                number: paired_number(played, side),
                colour: self.record.variant().colour(side),
                ply: played + 1,
            },
        };
        Problem::Move { number, text: excerpt(&written.to_string()), cause: cause.into() }
    }

    /// Adds to the comment on the move at the cursor.
    pub fn comment(&mut self, text: &str) {
        self.record.tree.add_comment(self.cursor, text);
    }

    /// Sets the thinking time of the move at the cursor.
    pub fn time(&mut self, time: Duration) {
        self.record.tree.set_time(self.cursor, time);
    }

    /// Moves the cursor to any node.
    pub fn go_to(&mut self, target: NodeId) {
        let tree = &self.record.tree;
        let parent = |node| tree.parent(node).unwrap_or(NodeId::ROOT);
        let mut fork = target;
        let mut descent = Vec::new();
        while self.cursor != fork {
            if tree.ply(self.cursor) >= tree.ply(fork) {
                self.game.undo();
                self.cursor = parent(self.cursor);
            } else {
                descent.push(fork);
                fork = parent(fork);
            }
        }
        for node in descent.into_iter().rev() {
            self.record.replay(&mut self.game, node);
        }
        self.cursor = target;
    }

    /// The record. If its file gave no result, it gets the one that the rules give.
    pub fn finish(mut self) -> Record {
        if self.record.verdict == Verdict::Unknown {
            self.go_to(self.record.tree.main_line().last().unwrap_or(NodeId::ROOT));
            self.record.verdict = Verdict::on_board(&self.game);
        }
        self.record
    }
}

/// The number that a move by `side` shares with its pair, when `played` moves came before it.
pub const fn paired_number(played: usize, side: Side) -> usize {
    match side {
        Side::First => played.div_ceil(2) + 1,
        Side::Second => played / 2 + 1,
    }
}

/// The way through a tree that is stored depth first, where flags on each move say what follows.
#[derive(Default)]
pub struct FlaggedWalk {
    /// The positions that have another move to come.
    forks: Vec<NodeId>,
}

impl FlaggedWalk {
    /// Takes the cursor to where the next stored move is played, given the flags of the move just
    /// played from `parent`. It returns `false` when the tree is complete.
    pub fn advance<G: Game>(
        &mut self,
        builder: &mut Builder<G>,
        parent: NodeId,
        has_continuation: bool,
        has_alternative: bool,
    ) -> bool {
        if has_alternative {
            self.forks.push(parent);
        }
        has_continuation || self.forks.pop().inspect(|&fork| builder.go_to(fork)).is_some()
    }
}
