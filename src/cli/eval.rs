//! `sanqi eval`: what a net makes of a position without any search.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use serde_json::json;

use super::game_args::GameArgs;
use super::style_args::StyleArgs;
use crate::game::Game;
use crate::registry::with_game;
use crate::search::{Searchable, Worker};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// h8i9j10 for gomoku, `FEN [moves ...]` for xiangqi, `startpos [moves ...]` for any game
    #[arg(long, default_value = "startpos")]
    position: String,
    /// The net to ask [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
    #[command(flatten)]
    style: StyleArgs,
    /// Print a line of JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let variant = self.game.variant()?;
        with_game!(variant, G => self.evaluate(&G::parse(variant, &self.position)?.with_rows(self.style.rows())))
    }

    fn evaluate<G: Searchable>(&self, game: &G) -> anyhow::Result<()> {
        let load = |path: &PathBuf| {
            let named = || path.display().to_string();
            G::Worker::load_net(&fs::read(path).with_context(named)?).with_context(named)
        };
        let mut worker = G::Worker::new(self.net.as_ref().map(load).transpose()?.map(Arc::new));
        worker.stop_scaling();
        let moves = worker.set_root(game, 1);
        let moves: Vec<_> =
            moves.into_iter().map(|mv| game.write_move(mv, self.style.style())).collect();
        let points = worker.evaluate_root().0;
        let text = if self.json {
            json!({ "score": { "cp": points }, "moves": moves }).to_string()
        } else {
            format!("score {points:+}\nmoves {}", moves.join(" "))
        };
        Ok(writeln!(io::stdout(), "{text}")?)
    }
}
