//! Turns games files and shards into a model's samples.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::corpus::GameReader;
use super::error::{DataError, DataFault};
use super::model::Model;
use super::played::{TargetMix, TrainingGame};
use super::rescoring::Rescorer;
use crate::game::Game;

/// Games are read this many at a time, so that only their samples stay in memory.
const CHUNK_GAMES: usize = 2048;
/// The games kept whole, for comparing the exported net with the trained one.
const CHECK_GAMES: usize = 32;

pub struct Dataset<M: Model> {
    pub training: Vec<M::Sample>,
    pub held_out: Vec<M::Sample>,
    pub games: usize,
    pub check_games: Vec<TrainingGame>,
    /// Of the games in their order, whichever files hold them.
    checksum: crc32fast::Hasher,
}

impl<M: Model> Dataset<M> {
    /// Reads the files, and holds out about `held_out_share` of their games.
    ///
    /// The opening decides whether a game is held out. So a game stays on its side from run to
    /// run, and no copy of it can be on the other.
    pub fn load(
        model: &M,
        files: &[PathBuf],
        mix: TargetMix,
        rescorer: &Rescorer<M>,
        held_out_share: f64,
    ) -> Result<Self, DataError> {
        let mut dataset = Self {
            training: Vec::new(),
            held_out: Vec::new(),
            games: 0,
            check_games: Vec::new(),
            checksum: crc32fast::Hasher::new(),
        };
        // Growing by doubling would need thrice the memory wherever the allocator has to copy.
        // Room that is never written to costs nothing, and without it the vector simply grows.
        let positions: u64 = files.iter().map(|path| GameReader::most_positions(path)).sum();
        let _ = dataset.training.try_reserve_exact(positions as usize);
        for path in files {
            dataset.add(model, path, mix, rescorer, held_out_share).map_err(|f| f.at(path))?;
        }
        Ok(dataset)
    }

    pub fn checksum(&self) -> u64 {
        self.checksum.finish()
    }

    fn add(
        &mut self,
        model: &M,
        path: &Path,
        mix: TargetMix,
        rescorer: &Rescorer<M>,
        held_out_share: f64,
    ) -> Result<(), DataFault> {
        let mut reader = GameReader::open(path)?;
        let next_game = || {
            let game = reader.next_game().transpose()?;
            Some(game.map(|game| (game, rescorer.outranks(reader.net()).then_some(rescorer))))
        };
        let mut games = std::iter::from_fn(next_game).fuse();
        loop {
            let chunk: Vec<_> = games.by_ref().take(CHUNK_GAMES).collect::<Result<_, _>>()?;
            if chunk.is_empty() {
                return Ok(());
            }
            let samples: Vec<_> = chunk
                .par_iter()
                .map(|(game, rescorer)| samples(model, game, mix, *rescorer))
                .collect();
            let mut samples = samples.into_iter().collect::<Result<Vec<_>, _>>()?;
            M::compact(&mut samples);
            for ((game, _), samples) in chunk.into_iter().zip(samples) {
                let lot = super::rng_for(0, game.opening_hash().into()).f64();
                let set =
                    if lot < held_out_share { &mut self.held_out } else { &mut self.training };
                set.extend(samples);
                self.games += 1;
                (game.number, game.winner, &game.setup, &game.plies).hash(&mut self.checksum);
                game.branches.iter().for_each(|branch| branch.hash(&mut self.checksum));
                if self.check_games.len() < CHECK_GAMES {
                    self.check_games.push(game);
                }
            }
        }
    }
}

fn samples<M: Model>(
    model: &M,
    game: &TrainingGame,
    mix: TargetMix,
    rescorer: Option<&Rescorer<M>>,
) -> Result<Vec<M::Sample>, DataFault> {
    let family = M::Game::FAMILY;
    if !game.variant.belongs_to(family) {
        return Err(DataFault::WrongGame {
            found: game.variant.name().into(),
            wanted: family.name.into(),
        });
    }
    let illegal = || DataFault::IllegalMove(game.number);
    let rescored = rescorer.map(|nets| nets.rescored(game).ok_or_else(illegal)).transpose()?;
    let game = rescored.as_ref().unwrap_or(game);
    let mut samples = Vec::with_capacity(game.positions() as usize);
    let mut add = |position: &_, label: &_| samples.extend(model.sample(position, label));
    game.replay(mix, &mut add).and_then(|()| game.replay_branches(mix, add)).ok_or_else(illegal)?;
    Ok(samples)
}
