//! Turns self-play files into a model's samples.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::data::{DataError, Fault, Reader};
use super::model::Model;
use super::played::{Hindsight, PLY_BYTES, PlayedGame};
use crate::game::Game;

/// Games are read this many at a time, so that only their samples stay in memory.
const CHUNK_GAMES: usize = 2048;
/// The games kept whole, for comparing the exported net with the trained one.
const WITNESS_GAMES: usize = 32;

pub struct Corpus<M: Model> {
    pub training: Vec<M::Sample>,
    pub held_out: Vec<M::Sample>,
    pub games: usize,
    pub witnesses: Vec<PlayedGame>,
}

impl<M: Model> Corpus<M> {
    /// Reads the files, and holds out about `held_out_share` of their games.
    ///
    /// The opening decides whether a game is held out. So a game stays on its side from run to
    /// run, and no copy of it can be on the other.
    pub fn load(
        model: &M,
        files: &[PathBuf],
        hindsight: Hindsight,
        held_out_share: f64,
    ) -> Result<Self, DataError> {
        let mut corpus =
            Self { training: Vec::new(), held_out: Vec::new(), games: 0, witnesses: Vec::new() };
        // Growing by doubling would need thrice the memory wherever the allocator has to copy.
        // Room that is never written to costs nothing, and without it the vector simply grows.
        let bytes: u64 = files.iter().flat_map(fs::metadata).map(|file| file.len()).sum();
        let _ = corpus.training.try_reserve_exact(bytes as usize / PLY_BYTES);
        for path in files {
            corpus.add(model, path, hindsight, held_out_share).map_err(|f| f.at(path))?;
        }
        Ok(corpus)
    }

    fn add(
        &mut self,
        model: &M,
        path: &Path,
        hindsight: Hindsight,
        held_out_share: f64,
    ) -> Result<(), Fault> {
        let mut reader = Reader::open(path)?;
        let mut games = std::iter::from_fn(|| reader.next_game().transpose()).fuse();
        loop {
            let chunk: Vec<_> = games.by_ref().take(CHUNK_GAMES).collect::<Result<_, _>>()?;
            if chunk.is_empty() {
                return Ok(());
            }
            let samples: Vec<_> =
                chunk.par_iter().map(|game| samples(model, game, hindsight)).collect();
            let mut samples = samples.into_iter().collect::<Result<Vec<_>, _>>()?;
            M::compact(&mut samples);
            for (game, samples) in chunk.into_iter().zip(samples) {
                let lot = super::rng_for(0, game.opening_hash().into()).f64();
                let set =
                    if lot < held_out_share { &mut self.held_out } else { &mut self.training };
                set.extend(samples);
                self.games += 1;
                if self.witnesses.len() < WITNESS_GAMES {
                    self.witnesses.push(game);
                }
            }
        }
    }
}

fn samples<M: Model>(
    model: &M,
    game: &PlayedGame,
    hindsight: Hindsight,
) -> Result<Vec<M::Sample>, Fault> {
    let family = M::Game::FAMILY;
    if !game.variant.belongs_to(family) {
        return Err(Fault::WrongGame {
            found: game.variant.name().into(),
            wanted: family.name.into(),
        });
    }
    let mut samples = Vec::with_capacity(game.plies.len());
    game.replay(hindsight, |position, label| samples.extend(model.sample(position, label)))
        .ok_or(Fault::IllegalMove(game.number))?;
    Ok(samples)
}
