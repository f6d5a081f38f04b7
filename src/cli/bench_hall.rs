//! `sanqi bench-hall`: the hall's load benchmark.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use clap::value_parser;

use crate::server::benchmark::{self, MOST_GAMES};

#[derive(clap::Args)]
pub struct Args {
    /// How many games are played at once, at a move a second each
    #[arg(long, default_value_t = 500, value_parser = value_parser!(u32).range(1..=MOST_GAMES as i64))]
    games: u32,
    /// How long they are played
    #[arg(long, default_value_t = 60, value_parser = value_parser!(u32).range(1..=3600))]
    seconds: u32,
    /// Where the temporary data file goes; the disk decides much of the result
    #[arg(long, value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { games, seconds, folder } = self;
        let report = benchmark::run(&std::env::current_exe()?, &folder, games as usize, seconds)
            .with_context(|| format!("cannot run the benchmark in {}", folder.display()))?;
        let (moves, elapsed) = (report.moves(), report.elapsed.as_secs_f64());
        let [median, slow, slowest] =
            [50, 99, 100].map(|percent| report.percentile(percent).as_secs_f64() * 1000.0);
        let mut out = io::stdout().lock();
        writeln!(out, "{games} games, {moves} moves in {elapsed:.1} s")?;
        writeln!(out, "relay: median {median:.1} ms, 99% {slow:.1} ms, slowest {slowest:.1} ms")?;
        if let Some(megabytes) = report.peak_megabytes {
            writeln!(out, "peak memory: {megabytes} MB")?;
        }
        Ok(())
    }
}
