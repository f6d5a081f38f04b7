//! A whole training run: from self-play files to a checked net file.

use std::fmt::Display;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::checkpoint::{self, Epoch, Recipe};
use super::dataset::Dataset;
use super::model::{Loss, Model};
use super::optimiser::{Optimiser, random_weights};
use super::played::{TargetMix, TrainingGame};
use super::plot::{is_loss_plot, loss_plot};
use super::rescoring::Rescorer;
use super::tensor::{Matrix, Tensor};
use super::trainer::{Schedule, Trainer};
use super::{TrainingError, read_net, rng_for, thread_pool};
use crate::envelope::seal_of;
use crate::output::{Guard, Kind, Output, OutputError};
use crate::search::{NetFormat, Score, Searchable, Worker};

/// What to learn from, how, and where the net goes.
pub struct Training<'a> {
    /// Games files and shards.
    pub data: &'a [PathBuf],
    /// The net file. The plot and the checkpoint get its name with a further extension.
    pub out: &'a Path,
    pub init: Option<&'a Path>,
    pub width: Option<usize>,
    /// Whether to leave the value as it is.
    pub policy_only: bool,
    /// The nets whose evaluations replace the scores in other nets' games.
    pub rescore: &'a [PathBuf],
    /// Whether to go on from the checkpoint, if there is one.
    pub resume: bool,
    pub guard: &'a Guard,
    pub schedule: Schedule,
    pub mix: TargetMix,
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
        let tensors = self.tensors(&model)?;
        let [net_file, checkpoint_file, plot_file] = self.outputs()?;
        let rescorer = Rescorer::load(self.rescore)?;
        let mut dataset =
            Dataset::load(&model, self.data, self.mix, &rescorer, self.held_out_share)?;
        let recipe = self.recipe(&dataset, &model.export(&weights), &rescorer.checksums);
        let mut trainer = Trainer::new(&model, tensors, weights);
        let mut history =
            self.earlier_epochs(&model, checkpoint_file.path(), &recipe, &mut trainer.optimiser)?;

        let (training, held_out) = (dataset.training.len(), dataset.held_out.len());
        if training == 0 {
            return Err(TrainingError::NoSamples);
        }
        progress(Progress::Loaded { games: dataset.games, training, held_out });
        if !history.is_empty() {
            progress(Progress::Resumed { epochs: history.len() });
        } else if let Some(loss) = self.init.and_then(|_| trainer.test(&dataset.held_out)) {
            progress(Progress::Baseline(loss));
        }

        for epoch in 0..self.schedule.epochs {
            let started = Instant::now();
            let mut rng = rng_for(self.seed, epoch as u64 + 1);
            // Finished epochs are shuffled too, so that a resumed run gives the very same net.
            rng.shuffle(&mut dataset.training);
            if epoch < history.len() {
                continue;
            }
            let losses = Epoch {
                training: trainer.learn(&dataset.training, &self.schedule, epoch, &mut rng),
                held_out: trainer.test(&dataset.held_out),
            };
            history.push(losses);
            checkpoint_file.write(checkpoint::encode(&recipe, &history, &mut trainer.optimiser))?;
            plot_file.write(loss_plot(&history))?;
            let elapsed = started.elapsed();
            progress(Progress::Epoch { number: epoch + 1, losses, samples: training, elapsed });
        }

        let weights = trainer.optimiser.weights();
        let file = model.export(weights);
        let rounding = rounding(&model, weights, &file, &dataset.check_games)?;
        net_file.write(&file)?;
        fs::remove_file(checkpoint_file.path())
            .map_err(TrainingError::io(checkpoint_file.path()))?;
        Ok(Summary { last: history[history.len() - 1], net_bytes: file.len(), rounding })
    }

    /// The net, its checkpoint and its plot. A refusal comes now, rather than after the work.
    fn outputs(&self) -> Result<[Output; 3], OutputError> {
        let beside = |extension| self.out.with_added_extension(extension);
        let net = Kind::by_head("a net", |head| head.starts_with(NetFormat::MAGIC));
        let state =
            Kind::by_head("a checkpoint", |head| head.starts_with(checkpoint::ENVELOPE.magic));
        let plot = Kind::by_head("a loss plot", is_loss_plot);
        Ok([
            Output::new(self.out, &net, self.guard)?,
            Output::new(beside("checkpoint"), &state, self.guard)?,
            Output::new(beside("svg"), &plot, self.guard)?,
        ])
    }

    fn recipe<M: Model>(
        &self,
        dataset: &Dataset<M>,
        first_net: &[u8],
        rescorers: &[String],
    ) -> Recipe {
        let Schedule { epochs, batch, rate, decay } = self.schedule;
        let TargetMix { lambda, result_weight, runner_up_weight } = self.mix;
        let data = format!("{} games with checksum {:08x}", dataset.games, dataset.checksum());
        let parts: [(_, &dyn Display); _] = [
            ("the data", &data),
            ("--epochs", &epochs),
            ("--batch", &batch),
            ("--rate", &rate),
            ("--decay", &decay),
            ("--blend", &result_weight),
            ("--lookahead", &lambda),
            ("--runners-up", &runner_up_weight),
            ("--held-out", &self.held_out_share),
            ("--seed", &self.seed),
            ("the first net's checksum", &seal_of(first_net)),
            ("--policy-only", &self.policy_only),
            ("the checksums of --rescore", &format!("[{}]", rescorers.join(", "))),
        ];
        parts.iter().map(|(name, value)| ((*name).to_owned(), value.to_string())).collect()
    }

    fn starting_net<M: Model>(&self) -> Result<(M, Vec<Matrix>), TrainingError> {
        let init = self.init.map(|path| read_net(path, M::import)).transpose()?;
        if self.width.is_none()
            && let Some(init) = init
        {
            return Ok(init);
        }
        let model = M::new(self.width).map_err(TrainingError::Width)?;
        let mut weights = random_weights(&model.tensors(), &mut rng_for(self.seed, 0));
        let fits = init.is_none_or(|(_, narrower)| model.inherit(&mut weights, narrower));
        fits.then_some((model, weights)).ok_or(TrainingError::Width("at least that of --init"))
    }

    /// The model's tensors, with no learning rate for those that are to stay as they are.
    fn tensors(&self, model: &impl Model) -> Result<Vec<Tensor>, TrainingError> {
        let mut tensors = model.tensors();
        if self.policy_only {
            if !tensors.iter().any(|tensor| tensor.is_of_policy) {
                return Err(TrainingError::NoPolicy);
            }
            for tensor in tensors.iter_mut().filter(|tensor| !tensor.is_of_policy) {
                tensor.rate = 0.0;
            }
        }
        Ok(tensors)
    }

    fn earlier_epochs(
        &self,
        model: &impl Model,
        path: &Path,
        recipe: &Recipe,
        optimiser: &mut Optimiser,
    ) -> Result<Vec<Epoch>, TrainingError> {
        match self.resume.then(|| fs::read(path)) {
            Some(Ok(bytes)) => {
                checkpoint::restore(&bytes, recipe, self.schedule.epochs, optimiser, |state| {
                    model.outgrown_weights(state)
                })
                .map_err(|cause| TrainingError::Checkpoint { path: path.to_owned(), cause })
            }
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
    games: &[TrainingGame],
) -> Result<Rounding, TrainingError> {
    let net = <M::Game as Searchable>::Worker::load_net(file).map_err(TrainingError::Export)?;
    let mut quantised = M::quantised(net);
    let mut scratch = model.scratch();
    let mut errors = Vec::new();
    for game in games {
        game.replay(TargetMix::default(), |position, label| {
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
