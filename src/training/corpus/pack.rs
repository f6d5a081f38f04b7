//! Packs the games that a folder of shards does not hold yet.

use std::collections::HashSet;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use super::shard::Packer;
use super::{EXTENSION, GameReader, Shard, files_at};
use crate::envelope::seal_of;
use crate::output::{Guard, Kind, Output};
use crate::training::TrainingError;
use crate::training::error::{DataError, DataFault};
use crate::training::played::TrainingGame;
use crate::training::provenance::Provenance;

/// What a run of packing came to.
pub struct Packed {
    pub shards: Vec<Shard>,
    /// The games that the folder held already.
    pub known_games: u64,
    /// The branches that were left out, since a shard holds none.
    pub branches: usize,
}

/// Tells whether a game is in the folder, by the game itself. So it does not matter how games
/// files were named, copied or joined.
struct Inventory {
    /// Only the shards of a game's own seed can hold it, so the others are never unpacked.
    unread: Vec<Shard>,
    hasher: RandomState,
    hashes: HashSet<u64>,
}

impl Inventory {
    fn of(folder: &Path) -> Result<Self, DataError> {
        let files = if folder.is_dir() { files_at(folder)? } else { Vec::new() };
        let unread = files.iter().map(|file| Shard::read(file)).collect::<Result<_, _>>()?;
        Ok(Self { unread, hasher: RandomState::new(), hashes: HashSet::new() })
    }

    /// Notes a game, and says whether it is new.
    fn admit(&mut self, provenance: &Provenance, game: &TrainingGame) -> Result<bool, DataError> {
        let is_akin = |shard: &mut Shard| {
            let held = &shard.header.provenance;
            (held.seed, &held.rule) == (provenance.seed, &provenance.rule)
        };
        for Shard { path, .. } in self.unread.extract_if(.., is_akin) {
            let mut reader = GameReader::open(&path).map_err(|fault| fault.at(&path))?;
            while let Some(held) = reader.next_game().map_err(|fault| fault.at(&path))? {
                self.hashes.insert(self.hasher.hash_one((provenance.seed, held)));
            }
        }
        Ok(self.hashes.insert(self.hasher.hash_one((provenance.seed, game))))
    }
}

/// Adds a shard to `folder` for each provenance that has new games in the games files.
///
/// Nothing is written unless every file can be read.
pub fn pack(files: &[PathBuf], folder: &Path) -> Result<Packed, TrainingError> {
    let mut inventory = Inventory::of(folder)?;
    let (mut packers, mut known_games, mut branches) = (Vec::<Packer>::new(), 0, 0);
    for path in files {
        let at_file = |fault: DataFault| fault.at(path);
        let GameReader::GamesFile(mut reader) = GameReader::open(path).map_err(at_file)? else {
            return Err(DataFault::Foreign.at(path).into());
        };
        while let Some(mut game) = reader.next_game().map_err(at_file)? {
            branches += std::mem::take(&mut game.branches).len();
            let provenance = reader.provenance().expect("a game follows a header");
            if !inventory.admit(provenance, &game)? {
                known_games += 1;
                continue;
            }
            let has_room = |it: &Packer| it.header.provenance == *provenance && !it.is_full();
            let place = packers.iter().rposition(has_room).unwrap_or_else(|| {
                packers.push(Packer::new(provenance.clone(), game.variant));
                packers.len() - 1
            });
            packers[place].add(&game, reader.cpu_seconds).map_err(at_file)?;
        }
    }
    fs::create_dir_all(folder).map_err(TrainingError::io(folder))?;
    let guard = Guard::new(files, false);
    let shards = packers.into_iter().map(|packer| write(packer, folder, &guard));
    Ok(Packed { shards: shards.collect::<Result<_, _>>()?, known_games, branches })
}

/// A shard is named after its contents, so that those of many people can share a folder.
fn write(packer: Packer, folder: &Path, guard: &Guard) -> Result<Shard, TrainingError> {
    let header = packer.header.clone();
    let bytes = packer.into_bytes();
    let Provenance { rule, size, .. } = &header.provenance;
    let path = folder.join(format!("{rule}-{size}-{}.{EXTENSION}", seal_of(&bytes)));
    // A shard is never rewritten, so nothing that is there already counts as an earlier output.
    Output::new(&path, &Kind::by_head("this shard", |_| false), guard)?.write(&bytes)?;
    Ok(Shard { path, bytes: bytes.len(), header })
}
