//! How an engine is started, and what it may spend on a move.

use std::collections::BTreeMap;
use std::io;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

use crate::game::Variant;

/// The language that an engine is spoken to in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Gomocup,
    Ucci,
    Uci,
}

impl Protocol {
    /// The protocols in which a game can be played.
    pub fn for_game(variant: Variant) -> &'static [Self] {
        match variant.family().name {
            "gomoku" => &[Self::Gomocup],
            "xiangqi" => &[Self::Ucci, Self::Uci],
            _ => &[Self::Uci],
        }
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Gomocup => "gomocup",
            Self::Ucci => "ucci",
            Self::Uci => "uci",
        }
    }
}

/// A game clock: the time on it, and what each move adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeControl {
    pub base_ms: u64,
    pub increment_ms: u64,
}

/// What an engine is told to keep within.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MoveLimits {
    pub move_time_ms: Option<u64>,
    pub clock: Option<TimeControl>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
}

/// Everything that makes one competitor.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EngineConfig {
    pub name: String,
    pub program: String,
    pub arguments: Vec<String>,
    /// The working folder, if it is not ours.
    pub dir: Option<PathBuf>,
    /// `None` until it has been chosen for the game and the engine.
    pub protocol: Option<Protocol>,
    /// What a UCI engine calls Red's back rank, if its options are not to decide.
    pub first_rank: Option<u8>,
    /// The least time between the engine's reply and our next command.
    pub pause_ms: u64,
    pub hash_mb: Option<u64>,
    pub threads: Option<u64>,
    pub options: BTreeMap<String, String>,
    pub limits: MoveLimits,
    /// Whether its forfeits void their pair, instead of counting as losses.
    pub void_forfeits: bool,
}

impl EngineConfig {
    pub(super) fn command(&self) -> io::Result<Command> {
        let mut command = Command::new(self.locate_program()?);
        command.args(&self.arguments);
        if let Some(dir) = &self.dir {
            if !dir.is_dir() {
                return Err(io::Error::other(format!("there is no folder {}", dir.display())));
            }
            command.current_dir(dir);
        }
        Ok(command)
    }

    /// Systems disagree on whether a relative path starts from the old working folder or the new
    /// one, so it is settled here: the engine's folder, then ours. A bare name may be on `PATH`.
    fn locate_program(&self) -> io::Result<PathBuf> {
        let program = Path::new(&self.program);
        match self.dir.as_ref().map(|dir| dir.join(program)) {
            Some(inside) if inside.is_file() => path::absolute(inside),
            _ if program.components().count() > 1 => path::absolute(program),
            _ => Ok(program.into()),
        }
    }
}
