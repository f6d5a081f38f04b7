//! From a record to text: the formats, and what each of them leaves out.

use std::fmt;

use super::game::Verdict;
use super::{Notation, Record, WriteError, pgn, psq, sgf};
use crate::game::{Game, Side, Variant};
use crate::gomoku::Gomoku;
use crate::registry::with_game;

/// A format that records are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The main line as one position text.
    Moves,
    /// PGN, for any game. The notation applies to xiangqi; other games use their coordinates.
    Pgn(Notation),
    /// SGF, for gomoku.
    Sgf,
    /// Piskvork's format, for gomoku.
    Psq,
}

impl Format {
    /// The usual ending of a file's name, without the dot.
    pub const fn extension(self) -> &'static str {
        match self {
            Self::Moves => "txt",
            Self::Pgn(_) => "pgn",
            Self::Sgf => "sgf",
            Self::Psq => "psq",
        }
    }

    /// Whether games of this variant can be written in the format.
    pub fn holds(self, variant: Variant) -> bool {
        matches!(self, Self::Moves | Self::Pgn(_)) || variant.belongs_to(Gomoku::FAMILY)
    }

    /// The format that players of a game expect.
    pub(crate) fn usual(variant: Variant) -> Self {
        if Self::Sgf.holds(variant) { Self::Sgf } else { Self::Pgn(Notation::default()) }
    }

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Moves => "a move list",
            Self::Pgn(_) => "PGN",
            Self::Sgf => "SGF",
            Self::Psq => "psq",
        }
    }
}

/// A part of a record that a format has no place for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Dropped {
    /// One or more of the [`Record::tags`].
    Tags,
    /// The players' names.
    Players,
    /// A result that does not follow from the moves.
    Result,
    /// The comments.
    Comments,
    /// The variations.
    Variations,
    /// The thinking times.
    Times,
    /// The rule or the board size, which must then be given when the text is read.
    Rule,
}

impl fmt::Display for Dropped {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Tags => "tags",
            Self::Players => "player names",
            Self::Result => "result",
            Self::Comments => "comments",
            Self::Variations => "variations",
            Self::Times => "move times",
            Self::Rule => "rule or board size",
        })
    }
}

/// A record as text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written {
    /// The text, which ends with a line end. The texts of many games can share a file.
    pub text: String,
    /// What the record has and the text lacks.
    pub dropped: Vec<Dropped>,
}

impl Written {
    /// A text, with whether each part was lost in writing it.
    pub(super) fn new(text: String, losses: &[(Dropped, bool)]) -> Self {
        let dropped = losses.iter().filter(|(_, lost)| *lost).map(|&(part, _)| part).collect();
        Self { text, dropped }
    }
}

impl Record {
    /// Writes the record, and says what the format leaves out.
    ///
    /// # Errors
    /// If the format cannot hold even the moves.
    pub fn write(&self, format: Format) -> Result<Written, WriteError> {
        let variant = self.variant();
        if !format.holds(variant) {
            return Err(WriteError::OtherGame { format: format.name(), game: variant.name() });
        }
        match format {
            Format::Moves => Ok(with_game!(variant, G => self.write_moves::<G>())),
            Format::Pgn(notation) => Ok(with_game!(variant, G => pgn::write::<G>(self, notation))),
            Format::Sgf => Ok(sgf::write(self)),
            Format::Psq => psq::write(self),
        }
    }

    fn write_moves<G: Game>(&self) -> Written {
        let game: G = self.final_position();
        let losses = [
            (Dropped::Tags, self.tags().next().is_some()),
            (Dropped::Players, Side::BOTH.iter().any(|&side| self.player(side).is_some())),
            (Dropped::Result, self.verdict != Verdict::on_board(&game)),
            (Dropped::Comments, self.tree.has_comments()),
            (Dropped::Variations, self.tree.has_variations()),
            (Dropped::Times, self.tree.has_times()),
            (Dropped::Rule, self.variant() != G::FAMILY.default_variant()),
        ];
        Written::new(game.position_text() + "\n", &losses)
    }
}
