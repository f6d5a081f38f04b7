//! Self-play on many threads, into one file.

use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::data::{Fault, Tally, Writer};
use super::player::{Player, Style};
use super::{TrainingError, read_net, thread_pool};
use crate::search::{Searchable, Searcher};

/// A megabyte of hash holds several searches of this size, and stays in the processor's cache.
const NODES_PER_HASH_MB: u64 = 16_000;
const LARGEST_HASH_MB: u64 = 64;

/// A run of self-play. It ends at the first limit that it meets.
pub struct SelfPlay<'a> {
    pub style: Style,
    pub out: &'a Path,
    pub net: Option<&'a Path>,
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
}

impl SelfPlay<'_> {
    /// Plays, and tells `progress` what the file holds at the start and after each game.
    pub fn run<G: Searchable>(
        &self,
        progress: &(dyn Fn(Tally) + Sync),
    ) -> Result<Tally, TrainingError> {
        let started = Instant::now();
        let pool = thread_pool(self.threads)?;
        let players: Result<Vec<_>, _> = (0..self.threads).map(|_| self.player::<G>()).collect();
        let mut players = players?;

        let writer = Writer::open(self.out, self.style.variant, self.seed);
        let writer = writer.map_err(|fault| fault.at(self.out))?;
        progress(writer.tally);
        let (seed, first) = (writer.seed, writer.next_number);
        let missing = self.games.unwrap_or(u32::MAX).saturating_sub(writer.tally.games as u32);
        let ledger = Mutex::new(Ledger { writer, unplayed: first..first.saturating_add(missing) });
        let ledger = || ledger.lock().expect("no thread panics while it writes");

        let keep_playing = |player: &mut Player<G>| {
            while self.duration.is_none_or(|duration| started.elapsed() < duration) {
                let Some(number) = ledger().unplayed.next() else { break };
                let game = player.play(seed, number);
                let mut ledger = ledger();
                ledger.writer.append(&game).inspect_err(|_| ledger.unplayed = 0..0)?;
                progress(ledger.writer.tally);
            }
            Ok(())
        };
        pool.install(|| players.par_iter_mut().with_max_len(1).try_for_each(keep_playing))
            .map_err(|error| Fault::Io(error).at(self.out))?;
        Ok(ledger().writer.tally)
    }

    fn player<G: Searchable>(&self) -> Result<Player<G>, TrainingError> {
        let hash_mb = (self.style.nodes / NODES_PER_HASH_MB).clamp(1, LARGEST_HASH_MB);
        let mut searcher = Searcher::new(hash_mb as usize, 1)?;
        if let Some(path) = self.net {
            read_net(path, |bytes| searcher.set_net(Some(bytes)))?;
        } else if self.untrained {
            searcher.set_untrained();
        }
        Ok(Player { searcher, style: self.style })
    }
}
