//! Learning from self-play: playing and storing games, and training a game's net on them.

mod checkpoint;
pub mod corpus;
mod dataset;
mod error;
mod games_file;
mod gomoku;
mod jiaqi;
mod lanes;
mod model;
mod optimiser;
mod played;
mod player;
mod plot;
mod provenance;
mod rescoring;
mod run;
mod selfplay;
mod tensor;
mod trainer;
mod xiangqi;

use std::path::{Path, PathBuf};
use std::{fs, io};

use fastrand::Rng;
use rayon::{ThreadPool, ThreadPoolBuilder};
use thiserror::Error;

use crate::game::Variant;
use crate::output::OutputError;
use crate::search::STACK_BYTES;
use crate::search::{NetError, ResourceError};

pub use checkpoint::Epoch;
pub use games_file::GameTotals;
pub use model::Loss;
pub use played::TargetMix;
pub use player::{Branching, Style};
pub use run::{Progress, Summary, Training};
pub use selfplay::SelfPlay;
pub use trainer::Schedule;

impl Training<'_> {
    /// Trains the net of the variant's game. A game that gains a model needs a line here.
    pub fn run(
        &self,
        variant: Variant,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Summary, TrainingError> {
        match variant.family().name {
            "gomoku" => self.run_model::<gomoku::GomokuModel>(progress),
            "xiangqi" => self.run_model::<xiangqi::XiangqiModel>(progress),
            "jiaqi" => self.run_model::<jiaqi::JiaqiModel>(progress),
            game => Err(TrainingError::NoModel(game)),
        }
    }
}

/// Why self-play or training could not go on.
#[derive(Debug, Error)]
pub enum TrainingError {
    #[error(transparent)]
    Data(#[from] error::DataError),
    #[error(transparent)]
    Output(#[from] OutputError),
    #[error(transparent)]
    Resource(#[from] ResourceError),
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{}: {cause}", path.display())]
    Net { path: PathBuf, cause: NetError },
    #[error("{}: {cause}", path.display())]
    Checkpoint { path: PathBuf, cause: checkpoint::CheckpointError },
    #[error("{0} has no net to train")]
    NoModel(&'static str),
    #[error("the width must be {0}")]
    Width(&'static str),
    #[error("the files hold no positions to learn from")]
    NoSamples,
    #[error("this game's net has no policy; leave out --policy-only")]
    NoPolicy,
    #[error("the search of {0} grows no branches; leave out --branch-every")]
    NoBranches(&'static str),
    #[error("the trained net cannot be exported: {0}")]
    Export(NetError),
}

impl TrainingError {
    fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io { path: path.to_owned(), cause }
    }
}

pub fn read_net<T>(
    path: &Path,
    load: impl FnOnce(&[u8]) -> Result<T, NetError>,
) -> Result<T, TrainingError> {
    let bytes = fs::read(path).map_err(TrainingError::io(path))?;
    load(&bytes).map_err(|cause| TrainingError::Net { path: path.to_owned(), cause })
}

fn thread_pool(threads: usize) -> Result<ThreadPool, ResourceError> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    pool.build().map_err(|_| ResourceError::Threads(threads))
}

/// One of a seed's many streams. Neighbouring seeds share none of theirs.
fn rng_for(seed: u64, stream: u64) -> Rng {
    Rng::with_seed(Rng::with_seed(seed).u64(..) ^ stream).fork()
}
