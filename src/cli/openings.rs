//! `sanqi openings`.

use std::io::{self, Write};

use clap::value_parser;
use indicatif::ProgressBar;

use super::game_args::GameArgs;
use crate::tournament::openings::Recipe;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// How many to print
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// The same seed gives the same openings
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Nodes of the search that accepts an opening
    #[arg(long, default_value_t = 20_000, value_parser = value_parser!(u64).range(100..))]
    nodes: u64,
    /// The largest score that counts as level
    #[arg(long, value_name = "SCORE", default_value_t = 80, value_parser = value_parser!(i32).range(0..=10_000))]
    balance: i32,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let variant = self.game.variant()?;
        let recipe = Recipe { seed: self.seed, nodes: self.nodes, balance: self.balance };
        let bar = ProgressBar::new(self.count.into());
        let openings = recipe.generate(variant, self.count as usize, |_| bar.inc(1))?;
        bar.finish_and_clear();
        let mut out = io::stdout().lock();
        openings.iter().try_for_each(|opening| writeln!(out, "{opening}"))?;
        let found = openings.len();
        anyhow::ensure!(
            found == self.count as usize,
            "only {found} distinct, balanced openings were found; try a larger --balance"
        );
        Ok(())
    }
}
