//! `sanqi corpus`.

use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::json;

use super::files::{count, tell};
use super::game_args::GameArgs;
use super::learning_args::number_in;
use crate::training::corpus::{self, Header, Packed, Shard, Wanted};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Pack the games that a folder of shards does not hold yet, and list the new shards
    Pack {
        /// Self-play files, which may still be growing
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// The folder of shards
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// Print a JSON line for each shard
        #[arg(long)]
        json: bool,
    },
    /// Check shards, and say what they hold and what made them
    List {
        /// Shards, and folders of them
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Print a JSON line for each shard
        #[arg(long)]
        json: bool,
    },
    /// Print a position from each game, for `selfplay --starts`
    Starts {
        #[command(flatten)]
        game: GameArgs,
        /// Self-play files, shards, and folders of shards
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        wanted: WantedArgs,
    },
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct WantedArgs {
    /// The position after this many of the engine's own moves
    #[arg(long, value_name = "PLIES")]
    line: Option<usize>,
    /// The first position with no more than this many pieces
    #[arg(long, value_name = "PIECES")]
    ending: Option<usize>,
    /// The position whose win rate is furthest from the result, if by at least this much
    #[arg(long, value_name = "SHARE", value_parser = number_in(0.0..=1.0))]
    disputed: Option<f64>,
}

impl WantedArgs {
    fn wanted(&self) -> Wanted {
        let disputed = self.disputed.map(|gap| Wanted::Disputed(gap as f32));
        let wanted = self.line.map(Wanted::Line).or(self.ending.map(Wanted::Ending)).or(disputed);
        wanted.expect("one of the three is required")
    }
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        match self.action {
            Action::Pack { files, out, json } => {
                let Packed { shards, known_games, branches } = corpus::pack(&files, &out)?;
                if branches > 0 {
                    tell(&format!(
                        "shards hold no branches, and left out {branches}; to train on them, keep the games files"
                    ));
                }
                if known_games > 0 || shards.is_empty() {
                    let (known, new) =
                        (count(known_games as usize, "game"), count(shards.len(), "new shard"));
                    tell(&format!("{new}; {known} had been packed before"));
                }
                Ok(print(&shards, json)?)
            }
            Action::List { paths, json } => {
                let mut shards = Vec::new();
                for path in paths {
                    for file in corpus::files_at(&path)? {
                        shards.push(Shard::read(&file)?);
                    }
                }
                Ok(print(&shards, json)?)
            }
            Action::Starts { game, paths, wanted } => {
                let variant = game.variant()?;
                let files = corpus::files_of(variant.family(), &paths)?;
                let starts = corpus::starts(&files, variant, wanted.wanted())?;
                anyhow::ensure!(
                    !starts.is_empty(),
                    "no game of {} has such a position",
                    variant.name()
                );
                let mut out = io::stdout().lock();
                Ok(starts.iter().try_for_each(|start| writeln!(out, "{start}"))?)
            }
        }
    }
}

fn print(shards: &[Shard], as_json: bool) -> io::Result<()> {
    let mut out = io::stdout().lock();
    for shard in shards {
        writeln!(out, "{}", if as_json { json_line(shard) } else { describe(shard) })?;
    }
    if !as_json && shards.len() > 1 {
        writeln!(out, "{}: {}", count(shards.len(), "shard"), totals(shards))?;
    }
    Ok(())
}

fn json_line(Shard { path, bytes, header }: &Shard) -> String {
    let Header { provenance, games, positions, cpu_seconds } = header;
    let maker = provenance.maker.as_ref();
    let line = json!({
        "file": path.to_string_lossy(),
        "rule": provenance.rule,
        "size": provenance.size,
        "games": games,
        "positions": positions,
        "bytes": bytes,
        "engine": maker.map(|maker| &maker.engine),
        "net": maker.map(|maker| &maker.net),
        "nodes": maker.map(|maker| maker.nodes),
        "options": maker.map(|maker| &maker.options),
        "seed": provenance.seed,
        "cpu_seconds": maker.map(|_| cpu_seconds),
    });
    line.to_string()
}

fn describe(shard: &Shard) -> String {
    let provenance = &shard.header.provenance;
    let maker = provenance.maker.as_ref().map_or("maker not on record".into(), |maker| {
        format!("{}, net {}, {} nodes, {}", maker.engine, maker.net, maker.nodes, maker.options)
    });
    format!(
        "{}: {}\n  {} {}, seed {}, {}",
        shard.path.display().to_string().escape_debug(),
        totals(std::slice::from_ref(shard)),
        provenance.rule,
        provenance.size,
        provenance.seed,
        maker.escape_debug()
    )
}

fn totals(shards: &[Shard]) -> String {
    let sum = |part: fn(&Shard) -> u64| shards.iter().map(part).fold(0, u64::saturating_add);
    let (positions, bytes) = (sum(|it| it.header.positions), sum(|it| it.bytes as u64));
    format!(
        "{} games, {positions} positions, {bytes} bytes, {:.2} bytes a position, {:.2} CPU hours",
        sum(|it| it.header.games.into()),
        bytes as f64 / positions.max(1) as f64,
        sum(|it| it.header.cpu_seconds) as f64 / 3600.0
    )
}
