//! `sanqi perft`: counts move sequences, to check a move generator against another.

use std::io::{self, Write};

use rayon::prelude::*;

use super::position_args::PositionArgs;
use crate::game::Game;
use crate::registry::with_game;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The length of the sequences, in plies
    #[arg(long, value_parser = clap::value_parser!(u32).range(..=20))]
    depth: u32,
    /// Before the total, print the count that follows each first move
    #[arg(long)]
    divide: bool,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        with_game!(self.position.variant()?, G => self.count(&self.position.game::<G>()?))
    }

    fn count<G: Game>(&self, game: &G) -> anyhow::Result<()> {
        let mut out = io::stdout().lock();
        let Some(rest) = self.depth.checked_sub(1) else { return Ok(writeln!(out, "1")?) };
        let count_after = |mv| {
            let mut game = game.clone();
            game.play(mv).map(|()| (mv, game.perft(rest)))
        };
        let counts: Vec<_> =
            game.legal_moves().into_par_iter().map(count_after).collect::<Result<_, _>>()?;
        if self.divide {
            for &(mv, count) in &counts {
                writeln!(out, "{}: {count}", game.write_move(mv, self.position.style()))?;
            }
        }
        Ok(writeln!(out, "{}", counts.iter().map(|(_, count)| count).sum::<u64>())?)
    }
}
