//! `sanqi eval`: what a net makes of a position without any search.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;

use super::position_args::PositionArgs;
use crate::registry::with_game;
use crate::search::{Searchable, Worker};
use crate::training::read_net;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The net to ask [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
    /// Print a line of JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        with_game!(self.position.variant()?, G => self.evaluate(&self.position.game::<G>()?))
    }

    fn evaluate<G: Searchable>(&self, game: &G) -> anyhow::Result<()> {
        let net = self.net.as_deref().map(|path| read_net(path, G::Worker::load_net));
        let mut worker = G::Worker::new(net.transpose()?.map(Arc::new));
        worker.stop_scaling();
        let moves = worker.set_root(game, 1);
        let moves: Vec<_> =
            moves.into_iter().map(|mv| game.write_move(mv, self.position.style())).collect();
        let points = worker.evaluate_root().0;
        let text = if self.json {
            json!({ "score": { "cp": points }, "moves": moves }).to_string()
        } else {
            format!("score {points:+}\nmoves {}", moves.join(" "))
        };
        Ok(writeln!(io::stdout(), "{text}")?)
    }
}
