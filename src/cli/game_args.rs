//! The arguments that choose a game.

use super::UsageError;
use crate::game::Variant;

#[derive(clap::Args)]
pub struct GameArgs {
    /// freestyle (also gomoku), standard, renju, caro, caro6, xiangqi or jiaqi
    #[arg(long)]
    game: String,
    /// The board: 5 to 22 for gomoku (default 15); 5, 7 or 9 for jiaqi (default 5)
    #[arg(long)]
    size: Option<u8>,
}

impl GameArgs {
    pub fn variant(&self) -> Result<Variant, UsageError> {
        variant(&self.game, self.size)
    }
}

/// The variant that `--game` and `--size` name.
pub fn variant(game: &str, size: Option<u8>) -> Result<Variant, UsageError> {
    Variant::new(game, size).map_err(|error| UsageError(error.to_string()))
}
