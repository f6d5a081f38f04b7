//! `sanqi tensors`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::game_args::variant;
use super::learning_args::blame_usage;
use crate::training::Description;

#[derive(clap::Args)]
pub struct Args {
    /// The net's game
    #[arg(long)]
    game: String,
    /// The net file
    net: PathBuf,
    /// Widen the net's first layer to this
    #[arg(long)]
    width: Option<usize>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let description = Description::of(variant(&self.game, None)?, &self.net, self.width);
        let json = serde_json::to_string(&description.map_err(blame_usage)?)?;
        Ok(writeln!(io::stdout(), "{json}")?)
    }
}
