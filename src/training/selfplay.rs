//! Self-play on many threads, into one file.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{io, mem};

use cpu_time::ProcessTime;
use rayon::prelude::*;

use super::error::DataFault;
use super::games_file::{GameTotals, Writer};
use super::played::TrainingGame;
use super::player::{Branching, Player, Style};
use super::provenance::Maker;
use super::{TrainingError, read_net, thread_pool};
use crate::envelope::seal_of;
use crate::search::{Searchable, Searcher, Worker};
use crate::xiangqi::Tablebase;

/// A megabyte of hash holds several searches of this size, and stays in the processor's cache.
const NODES_PER_HASH_MB: u64 = 16_000;
const LARGEST_HASH_MB: u64 = 64;

/// A run of self-play. It ends at the first limit that it meets.
pub struct SelfPlay<'a> {
    pub style: Style,
    /// Position texts that games may begin from, each of a game that is not over.
    pub starts: &'a [String],
    pub out: &'a Path,
    pub net: Option<&'a Path>,
    pub tablebase: Arc<Tablebase>,
    /// Whether to play without any trained net.
    pub untrained: bool,
    pub seed: Option<u64>,
    pub threads: usize,
    /// How many games the file should hold.
    pub games: Option<u32>,
    /// No game starts after this long.
    pub duration: Option<Duration>,
}

/// What the threads share.
struct Ledger {
    writer: Writer,
    unplayed: Range<u32>,
    cpu_clock: ProcessTime,
    /// The whole seconds on that clock that the file has been told of.
    cpu_seconds_booked: u64,
}

impl Ledger {
    fn append(&mut self, game: &TrainingGame) -> io::Result<()> {
        let seconds = self.cpu_clock.elapsed().as_secs();
        let fresh = seconds - mem::replace(&mut self.cpu_seconds_booked, seconds);
        self.writer.append(game, fresh as u32).inspect_err(|_| self.unplayed = 0..0)
    }
}

impl SelfPlay<'_> {
    /// Plays, and tells `progress` what the file holds at the start and after each game.
    pub fn run<G: Searchable>(
        &self,
        progress: &(dyn Fn(GameTotals) + Sync),
    ) -> Result<GameTotals, TrainingError> {
        if self.style.branching.is_some() && !G::Worker::SAMPLES_ITS_TREE {
            return Err(TrainingError::NoBranches(G::FAMILY.name));
        }
        let started = Instant::now();
        let pool = thread_pool(self.threads)?;
        let net = self
            .net
            .map(|path| read_net(path, |bytes| G::Worker::load_net(bytes).map(|_| bytes.to_vec())));
        let net = net.transpose()?;
        let players = (0..self.threads).map(|_| self.player::<G>(net.as_deref()));
        let mut players = players.collect::<Result<Vec<_>, _>>()?;

        let maker = self.maker::<G>(net.as_deref());
        let writer = Writer::open(self.out, self.style.variant, self.seed, maker);
        let writer = writer.map_err(|fault| fault.at(self.out))?;
        progress(writer.totals);
        let (seed, first) = (writer.seed, writer.next_number);
        let missing = self.games.unwrap_or(u32::MAX).saturating_sub(writer.totals.games as u32);
        let ledger = Mutex::new(Ledger {
            writer,
            unplayed: first..first.saturating_add(missing),
            cpu_clock: ProcessTime::now(),
            cpu_seconds_booked: 0,
        });
        let ledger = || ledger.lock().expect("no thread panics while it writes");

        let keep_playing = |player: &mut Player<G>| {
            while self.duration.is_none_or(|duration| started.elapsed() < duration) {
                let Some(number) = ledger().unplayed.next() else { break };
                let game = player.play(seed, number);
                let mut ledger = ledger();
                ledger.append(&game)?;
                progress(ledger.writer.totals);
            }
            Ok(())
        };
        pool.install(|| players.par_iter_mut().with_max_len(1).try_for_each(keep_playing))
            .map_err(|error| DataFault::Io(error).at(self.out))?;
        Ok(ledger().writer.totals)
    }

    fn player<G: Searchable>(&self, net: Option<&[u8]>) -> Result<Player<'_, G>, TrainingError> {
        let hash_mb = (self.style.nodes / NODES_PER_HASH_MB).clamp(1, LARGEST_HASH_MB);
        let mut searcher = Searcher::new(hash_mb as usize, 1)?;
        searcher.set_net(net).expect("the net has been loaded once");
        if self.untrained {
            searcher.set_untrained();
        }
        searcher.stop_scaling();
        searcher.set_tablebase(&self.tablebase);
        Ok(Player { searcher, style: self.style, starts: self.starts })
    }

    fn maker<G: Searchable>(&self, net: Option<&[u8]>) -> Maker {
        let Style { nodes, balance, resign, exploration_rate, start_share, start_plies, .. } =
            self.style;
        let starts = match self.starts.len() {
            0 => String::new(),
            count => {
                format!(", {count} starts, start-share {start_share}, start-plies {start_plies}")
            }
        };
        let tables = match self.tablebase.materials().len() {
            0 => String::new(),
            count => format!(", {count} tables"),
        };
        let branches =
            self.style.branching.map_or_else(String::new, |Branching { interval, nodes }| {
                format!(", branch-every {interval}, branch-nodes {nodes}")
            });
        let net = net.unwrap_or(G::Worker::BUILT_IN_NET);
        Maker {
            engine: format!("sanqi {}, bench {}", env!("CARGO_PKG_VERSION"), G::BENCH_NODES),
            net: if self.untrained { "untrained".into() } else { seal_of(net) },
            nodes,
            options: format!(
                "balance {balance}, resign {resign}, detours {exploration_rate}{starts}{tables}{branches}"
            ),
        }
    }
}
