//! `sanqi selfplay`.

use std::io::{self, IsTerminal, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use clap::value_parser;

use super::game_args::GameArgs;
use super::learning_args::{Threads, number_in};
use super::tables_args::TablesArgs;
use crate::game::MAX_MOVES;
use crate::registry::with_game;
use crate::tournament::openings::Openings;
use crate::training::{Branching, GameTotals, SelfPlay, Style};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The file to create or add to
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Stop when the file holds this many games [default: play until killed]
    #[arg(long)]
    games: Option<u32>,
    /// Start no game after this long
    #[arg(long, value_parser = number_in(0.0..=1e6))]
    minutes: Option<f64>,
    /// The nodes for each move, after which no iteration starts
    #[arg(long, default_value_t = 2000, value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    nodes: u64,
    /// Play with this net instead of the built-in one
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
    /// Play with the hand-made evaluation, to start a line of nets from nothing
    #[arg(long, conflicts_with = "net")]
    untrained: bool,
    /// Chooses the openings; give each machine its own [default: the file's last, or random]
    #[arg(long, visible_alias = "shard")]
    seed: Option<u64>,
    /// Reject openings that favour a side by more than this
    #[arg(long, value_name = "POINTS", default_value_t = 300)]
    balance: u16,
    /// Call a game won once its score stays this high
    #[arg(long, value_name = "POINTS", default_value = "1200")]
    resign: NonZero<u16>,
    /// The chance that a move is the second best or a random one
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = number_in(0.0..=1.0))]
    detours: f64,
    /// Begin games from the positions in this file, which is read as `match --openings` reads it
    #[arg(long, value_name = "FILE")]
    starts: Option<PathBuf>,
    /// The share of the games that do; the rest begin with random moves
    #[arg(long, value_name = "SHARE", default_value_t = 1.0, requires = "starts", value_parser = number_in(0.0..=1.0))]
    start_share: f64,
    /// The plies after a start that are drawn from the best few, so that its games differ
    #[arg(long, value_name = "PLIES", default_value_t = 2, requires = "starts")]
    start_plies: u8,
    /// Except in jiaqi, also play a few plies from one in this many of a search's doubtful positions
    #[arg(long, value_name = "POSITIONS")]
    branch_every: Option<NonZero<u64>>,
    /// The nodes for each of those plies
    #[arg(long, value_name = "NODES", default_value_t = 400, requires = "branch_every", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    branch_nodes: u64,
    #[command(flatten)]
    tables: TablesArgs,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let variant = self.game.variant()?;
        let starts = self
            .starts
            .map(|path| Openings::read(&path, variant, MAX_MOVES, super::files::tell_notes))
            .transpose()?;
        let selfplay = SelfPlay {
            style: Style {
                variant,
                nodes: self.nodes,
                balance: self.balance.into(),
                resign: self.resign.get().into(),
                exploration_rate: self.detours,
                start_share: self.start_share,
                start_plies: self.start_plies.into(),
                branching: self.branch_every.map(|interval| Branching {
                    interval: interval.get(),
                    nodes: self.branch_nodes,
                }),
            },
            starts: starts.as_ref().map_or(&[], Openings::positions),
            out: &self.out,
            net: self.net.as_deref(),
            tablebase: self.tables.open()?,
            untrained: self.untrained,
            seed: self.seed,
            threads: self.threads.count(),
            games: self.games,
            duration: self.minutes.map(|minutes| Duration::from_secs_f64(minutes * 60.0)),
        };
        let meter = Meter::new();
        let totals = with_game!(variant, G => selfplay.run::<G>(&|totals| meter.show(totals)));
        meter.bar.finish_and_clear();
        selfplay.tablebase.soundness()?;
        Ok(writeln!(io::stdout(), "{}", describe(totals?))?)
    }
}

fn describe(
    GameTotals { games, positions, results: [first, second, draws] }: GameTotals,
) -> String {
    format!("{games} games, {positions} positions, +{first} -{second} ={draws}")
}

/// Shows progress: in place on a terminal, and as an occasional line in a log.
struct Meter {
    bar: indicatif::ProgressBar,
    /// When progress was last shown, and the positions then.
    shown: Mutex<Option<(Instant, u64)>>,
}

impl Meter {
    fn new() -> Self {
        Self { bar: indicatif::ProgressBar::new_spinner(), shown: Mutex::default() }
    }

    fn show(&self, totals: GameTotals) {
        let on_terminal = io::stderr().is_terminal();
        let interval = Duration::from_secs(if on_terminal { 1 } else { 30 });
        let Ok(mut shown) = self.shown.lock() else { return };
        let line = match *shown {
            None => describe(totals),
            Some((then, _)) if then.elapsed() < interval => return,
            Some((then, before)) => {
                let rate = (totals.positions - before) as f64 / then.elapsed().as_secs_f64();
                format!("{}, {rate:.0} positions/s", describe(totals))
            }
        };
        *shown = Some((Instant::now(), totals.positions));
        if on_terminal {
            self.bar.set_message(line);
        } else {
            // A closed log is no reason to stop playing.
            let _ = writeln!(io::stderr(), "{line}");
        }
    }
}
