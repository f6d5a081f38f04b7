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

/// For commands that read records, which mostly name their game themselves.
#[derive(clap::Args)]
pub struct OptionalGameArgs {
    /// freestyle (also gomoku), standard, renju, caro, caro6, xiangqi or jiaqi [default: as the
    /// file says]
    #[arg(long)]
    game: Option<String>,
    /// The board: 5 to 22 for gomoku (default 15); 5, 7 or 9 for jiaqi (default 5)
    #[arg(long, requires = "game")]
    size: Option<u8>,
}

impl OptionalGameArgs {
    pub fn variant(&self) -> Result<Option<Variant>, UsageError> {
        self.game.as_deref().map(|game| variant(game, self.size)).transpose()
    }
}

/// The variant that `--game` and `--size` name.
pub fn variant(game: &str, size: Option<u8>) -> Result<Variant, UsageError> {
    Variant::new(game, size).map_err(|error| UsageError(error.to_string()))
}
