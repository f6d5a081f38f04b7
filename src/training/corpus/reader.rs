//! Reads games files and shards alike.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::shard::{self, Unpacker};
use crate::training::error::DataFault;
use crate::training::games_file;
use crate::training::played::TrainingGame;

/// No version of a games file spends less on a searched position.
const LEAST_PLY_BYTES: u64 = 4;

pub enum GameReader {
    GamesFile(Box<games_file::Reader>),
    Shard(Box<Unpacker>),
}

impl GameReader {
    pub fn open(path: &Path) -> Result<Self, DataFault> {
        let mut input = BufReader::new(File::open(path)?);
        if !input.fill_buf()?.starts_with(shard::ENVELOPE.magic) {
            return Ok(Self::GamesFile(games_file::Reader::new(input).into()));
        }
        let mut file = Vec::new();
        input.read_to_end(&mut file)?;
        Ok(Self::Shard(Unpacker::new(&file)?.into()))
    }

    /// A bound on the positions in a regular file, found without reading its games.
    pub fn most_positions(path: &Path) -> u64 {
        match fs::metadata(path).ok().filter(fs::Metadata::is_file) {
            Some(about) => match Self::open(path) {
                Ok(Self::Shard(shard)) => shard.header.positions,
                _ => about.len() / LEAST_PLY_BYTES,
            },
            None => 0,
        }
    }

    /// The checksum of the net that played the game last read, if the file says.
    pub fn net(&self) -> Option<&str> {
        let provenance = match self {
            Self::GamesFile(reader) => reader.provenance()?,
            Self::Shard(unpacker) => &unpacker.header.provenance,
        };
        provenance.maker.as_ref().map(|maker| maker.net.as_str())
    }

    pub fn next_game(&mut self) -> Result<Option<TrainingGame>, DataFault> {
        match self {
            Self::GamesFile(reader) => reader.next_game(),
            Self::Shard(unpacker) => unpacker.next_game(),
        }
    }
}
