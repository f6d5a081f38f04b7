//! A whole training run: from self-play files to a checked net file.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::checkpoint::{self, Epoch};
use super::corpus::Corpus;
use super::model::{Loss, Model};
use super::optimiser::{Optimiser, random_weights};
use super::played::{Hindsight, PlayedGame};
use super::plot::loss_plot;
use super::tensor::Matrix;
use super::trainer::{Schedule, Trainer};
use super::{TrainingError, read_net, rng_for, thread_pool};
use crate::search::{NetError, Score, Searchable, Worker};

/// What to learn from, how, and where the net goes.
pub struct Training<'a> {
    pub data: &'a [PathBuf],
    /// The net file. The plot and the checkpoint get its name with a further extension.
    pub out: &'a Path,
    pub init: Option<&'a Path>,
    pub width: Option<usize>,
    /// Whether to go on from the checkpoint, if there is one.
    pub resume: bool,
    pub schedule: Schedule,
    pub hindsight: Hindsight,
    pub held_out_share: f64,
    pub seed: u64,
    pub threads: usize,
}

/// A stage of the run that has just ended.
pub enum Progress {
    Loaded {
        games: usize,
        training: usize,
        held_out: usize,
    },
    /// The held-out loss of the net that the run continues from.
    Baseline(Loss),
    Resumed {
        epochs: usize,
    },
    Epoch {
        number: usize,
        losses: Epoch,
        samples: usize,
        elapsed: Duration,
    },
}

/// How the run ended.
pub struct Summary {
    pub last: Epoch,
    pub net_bytes: usize,
    pub rounding: Rounding,
}

/// How far the engine's evaluation with the exported net is from the trained one, in points.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rounding {
    pub positions: usize,
    pub mean: f32,
    pub worst: f32,
}

impl Training<'_> {
    pub(super) fn run_model<M: Model>(
        &self,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Summary, TrainingError> {
        thread_pool(self.threads)?.install(|| self.train::<M>(progress))
    }

    fn train<M: Model>(&self, progress: &dyn Fn(Progress)) -> Result<Summary, TrainingError> {
        let (model, weights) = self.starting_net::<M>()?;
        self.check_destination::<M>()?;
        let mut trainer = Trainer::new(&model, weights);
        let checkpoint_path = self.out.with_added_extension("checkpoint");
        let mut history = self.earlier_epochs(&checkpoint_path, &mut trainer.optimiser)?;

        let mut corpus = Corpus::load(&model, self.data, self.hindsight, self.held_out_share)?;
        let (training, held_out) = (corpus.training.len(), corpus.held_out.len());
        if training == 0 {
            return Err(TrainingError::NoSamples);
        }
        progress(Progress::Loaded { games: corpus.games, training, held_out });
        if !history.is_empty() {
            progress(Progress::Resumed { epochs: history.len() });
        } else if let Some(loss) = self.init.and_then(|_| trainer.test(&corpus.held_out)) {
            progress(Progress::Baseline(loss));
        }

        for epoch in 0..self.schedule.epochs {
            let started = Instant::now();
            let mut rng = rng_for(self.seed, epoch as u64 + 1);
            // Finished epochs are shuffled too, so that a resumed run gives the very same net.
            rng.shuffle(&mut corpus.training);
            if epoch < history.len() {
                continue;
            }
            let losses = Epoch {
                training: trainer.learn(&corpus.training, &self.schedule, epoch, &mut rng),
                held_out: trainer.test(&corpus.held_out),
            };
            history.push(losses);
            replace(&checkpoint_path, &checkpoint::encode(&history, &mut trainer.optimiser))?;
            replace(&self.out.with_added_extension("svg"), loss_plot(&history).as_bytes())?;
            let elapsed = started.elapsed();
            progress(Progress::Epoch { number: epoch + 1, losses, samples: training, elapsed });
        }

        let weights = trainer.optimiser.weights();
        let file = model.export(weights);
        let rounding = rounding(&model, weights, &file, &corpus.witnesses)?;
        replace(self.out, &file)?;
        fs::remove_file(&checkpoint_path).map_err(TrainingError::io(&checkpoint_path))?;
        Ok(Summary { last: history[history.len() - 1], net_bytes: file.len(), rounding })
    }

    /// Fails now, rather than after the work, if the net cannot be written or would destroy data.
    fn check_destination<M: Model>(&self) -> Result<(), TrainingError> {
        match fs::read(self.out) {
            Ok(old) if !old.is_empty() && matches!(M::import(&old), Err(NetError::Foreign)) => {
                Err(TrainingError::InTheWay(self.out.to_owned()))
            }
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(TrainingError::io(self.out)(error))
            }
            _ => {
                let draft = draft_of(self.out);
                let tried = fs::write(&draft, []).and_then(|()| fs::remove_file(&draft));
                tried.map_err(TrainingError::io(self.out))
            }
        }
    }

    fn starting_net<M: Model>(&self) -> Result<(M, Vec<Matrix>), TrainingError> {
        if let Some(path) = self.init {
            return read_net(path, M::import);
        }
        let model = M::new(self.width).map_err(TrainingError::Width)?;
        let weights = random_weights(&model.tensors(), &mut rng_for(self.seed, 0));
        Ok((model, weights))
    }

    fn earlier_epochs(
        &self,
        path: &Path,
        optimiser: &mut Optimiser,
    ) -> Result<Vec<Epoch>, TrainingError> {
        match self.resume.then(|| fs::read(path)) {
            Some(Ok(bytes)) => checkpoint::restore(&bytes, optimiser)
                .map_err(|cause| TrainingError::Checkpoint { path: path.to_owned(), cause }),
            Some(Err(error)) if error.kind() != ErrorKind::NotFound => {
                Err(TrainingError::io(path)(error))
            }
            _ => Ok(Vec::new()),
        }
    }
}

/// Loads the file as the engine does, which proves that no sum can overflow, and compares the two.
fn rounding<M: Model>(
    model: &M,
    weights: &[Matrix],
    file: &[u8],
    games: &[PlayedGame],
) -> Result<Rounding, TrainingError> {
    let net = <M::Game as Searchable>::Worker::load_net(file).map_err(TrainingError::Export)?;
    let mut quantised = M::quantised(net);
    let mut scratch = model.scratch();
    let mut errors = Vec::new();
    for game in games {
        game.replay(Hindsight::default(), |position, label| {
            if let Some(sample) = model.sample(position, label) {
                let logit = model.forward(weights, &sample, 0, &mut scratch).logit;
                errors.push((logit * Score::SCALE as f32 - quantised(position) as f32).abs());
            }
        });
    }
    Ok(Rounding {
        positions: errors.len(),
        mean: errors.iter().sum::<f32>() / errors.len().max(1) as f32,
        worst: errors.into_iter().fold(0.0, f32::max),
    })
}

fn draft_of(path: &Path) -> PathBuf {
    path.with_added_extension("part")
}

/// Writes a file so that a kill leaves either the old one or the new.
fn replace(path: &Path, bytes: &[u8]) -> Result<(), TrainingError> {
    let draft = draft_of(path);
    let written = fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, path));
    written.map_err(TrainingError::io(path))
}
