//! The arguments that give one position, and say how its moves are written.

use super::UsageError;
use super::game_args::GameArgs;
use super::style_args::StyleArgs;
use crate::game::{Game, Style, Variant};

#[derive(clap::Args)]
pub struct PositionArgs {
    #[command(flatten)]
    game: GameArgs,
    /// h8i9j10 for gomoku, `FEN [moves ...]` for xiangqi, `startpos [moves ...]` for any game
    #[arg(long, default_value = "startpos")]
    position: String,
    #[command(flatten)]
    style: StyleArgs,
}

impl PositionArgs {
    pub fn variant(&self) -> Result<Variant, UsageError> {
        self.game.variant()
    }

    pub fn game<G: Game>(&self) -> anyhow::Result<G> {
        Ok(G::parse(self.variant()?, &self.position)?.with_rows(self.style.rows()))
    }

    pub fn style(&self) -> Style {
        self.style.style()
    }
}
