//! How a game ended.

use super::Side;

/// The result of a finished game, and the rule that ended it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// Who won, or `None` for a draw.
    pub winner: Option<Side>,
    /// The rule, in lower case with hyphens: `five`, `double-three`, `checkmate`.
    pub reason: &'static str,
}

impl Outcome {
    pub(crate) const fn win(winner: Side, reason: &'static str) -> Self {
        Self { winner: Some(winner), reason }
    }

    pub(crate) const fn draw(reason: &'static str) -> Self {
        Self { winner: None, reason }
    }

    /// `1-0` if the side that starts the game won, `0-1` if it lost, or `1/2-1/2`.
    pub const fn result(self) -> &'static str {
        match self.winner {
            Some(Side::First) => "1-0",
            Some(Side::Second) => "0-1",
            None => "1/2-1/2",
        }
    }
}
