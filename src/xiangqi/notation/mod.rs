//! The ways that people write a xiangqi move: ICCS, WXF, Chinese, and the algebraic of `XBoard`.
//!
//! A move is read by trying every piece that the text can mean. It is refused unless exactly one of
//! them can make it.

mod algebraic;
mod description;
mod spelling;
#[cfg(test)]
mod tests;

use thiserror::Error;

use super::{Move, Xiangqi};
use crate::game::MoveError;
use algebraic::Algebraic;
use description::Description;

/// A standard way to write xiangqi moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Notation {
    /// The two points: H2-E2
    #[default]
    Iccs,
    /// Piece, file, direction and number: C2=5
    Wxf,
    /// The same in characters: 炮二平五
    Chinese,
}

impl Notation {
    /// Writes a move that is legal in `game`.
    pub(crate) fn write(self, game: &Xiangqi, mv: Move) -> String {
        let described = || Description::of(game, mv);
        match self {
            Self::Iccs => format!("{}-{}", mv.from(), mv.to()).to_ascii_uppercase(),
            Self::Wxf => spelling::wxf(described()),
            Self::Chinese => spelling::chinese(described(), game.position.side()),
        }
    }
}

/// Why a written move was refused.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum MoveTextError {
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error("the move is ambiguous: it could be {0} or {1}")]
    Ambiguous(Move, Move),
}

/// Reads a move in any of the notations, and checks that it can be played.
pub fn read(game: &Xiangqi, text: &str) -> Result<Move, MoveTextError> {
    let text = without_marks(text);
    if let Some(description) = spelling::parse(text) {
        return only_legal(game, description.candidates(game));
    }
    let by_letter = Algebraic::parse(text).map(|mv| only_legal(game, mv.candidates(game)));
    match (by_letter, Move::parse(text)) {
        // `H0g2` has both forms, and the mixed case speaks for a piece's letter.
        (Some(Ok(mv)), _) => Ok(mv),
        (_, Some(mv)) => Ok(game.check_move(mv).map(|()| mv)?),
        (Some(Err(error)), None) => Err(error),
        (None, None) => Err(MoveError::Malformed { example: "h2e2, C2=5 or 炮二平五" }.into()),
    }
}

/// Whether a word has the form of a move in one of the notations.
pub fn is_move(text: &str) -> bool {
    let text = without_marks(text);
    spelling::parse(text).is_some()
        || Move::parse(text).is_some()
        || Algebraic::parse(text).is_some()
}

/// A move without the signs for check, mate and merit that may follow it.
fn without_marks(text: &str) -> &str {
    text.trim_end_matches(['+', '#', '!', '?'])
}

fn only_legal(
    game: &Xiangqi,
    candidates: impl Iterator<Item = Move>,
) -> Result<Move, MoveTextError> {
    let mut found = None;
    let mut refusal = MoveError::Illegal("no piece is placed to make this move");
    for mv in candidates {
        match (game.check_move(mv), found) {
            (Ok(()), Some(other)) => return Err(MoveTextError::Ambiguous(other, mv)),
            (Ok(()), None) => found = Some(mv),
            (Err(reason), _) => refusal = reason,
        }
    }
    found.ok_or(refusal.into())
}
