//! `sanqi train`.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;

use super::UsageError;
use super::force_args::ForceArgs;
use super::game_args::variant;
use super::learning_args::{Threads, number_in};
use crate::training::{
    Epoch, Loss, Progress, Schedule, Summary, TargetMix, Training, TrainingError, corpus,
};

#[derive(clap::Args)]
pub struct Args {
    /// The game whose net to train; one gomoku net serves every rule and size
    #[arg(long)]
    game: String,
    /// Self-play files, shards, and folders of shards
    #[arg(required = true, value_name = "PATH")]
    data: Vec<PathBuf>,
    /// The net to write; the loss plot goes to NET.svg
    #[arg(long, value_name = "NET")]
    out: PathBuf,
    /// Start from this net instead of random weights
    #[arg(long, value_name = "NET")]
    init: Option<PathBuf>,
    /// The width of the net's first layer; with --init, that net is widened
    #[arg(long)]
    width: Option<usize>,
    /// Train the policy alone, and leave the evaluation of --init as it is
    #[arg(long, requires = "init")]
    policy_only: bool,
    /// Replace the scores in other nets' games with this net's evaluations; repeat it for a mean
    #[arg(long, value_name = "NET")]
    rescore: Vec<PathBuf>,
    /// Go on from NET.checkpoint, if an interrupted run left one
    #[arg(long)]
    resume: bool,
    /// The passes over the data
    #[arg(long, default_value = "10")]
    epochs: NonZero<u16>,
    /// The positions in each step
    #[arg(long, default_value = "4096")]
    batch: NonZero<usize>,
    /// The highest learning rate
    #[arg(long, default_value_t = 0.002, value_parser = number_in(0.0..=1.0))]
    rate: f64,
    /// The weight decay
    #[arg(long, default_value_t = 0.05, value_parser = number_in(0.0..=100.0))]
    decay: f64,
    /// The share of the game's result in each label; the rest is the search's score
    #[arg(long, value_name = "SHARE", default_value_t = 0.2, value_parser = number_in(0.0..=1.0))]
    blend: f64,
    /// The share of each score that is taken from the positions that followed, as in TD(λ)
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = number_in(0.0..=1.0))]
    lookahead: f64,
    /// The share of a policy's target that goes by the search's nodes; the rest is its best move
    #[arg(long, value_name = "SHARE", default_value_t = 0.5, value_parser = number_in(0.0..=1.0))]
    runners_up: f64,
    /// The share of the games kept for measuring the loss
    #[arg(long, value_name = "SHARE", default_value_t = 0.02, value_parser = number_in(0.0..=0.5))]
    held_out: f64,
    /// Decides the first weights and the order of the positions
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    force: ForceArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let epochs = self.epochs.get().into();
        let variant = variant(&self.game, None)?;
        let data = corpus::files_of(variant.family(), &self.data)?;
        let guard = self.force.guard(data.iter().chain(&self.init).chain(&self.rescore));
        let training = Training {
            data: &data,
            out: &self.out,
            init: self.init.as_deref(),
            width: self.width,
            policy_only: self.policy_only,
            rescore: &self.rescore,
            resume: self.resume,
            guard: &guard,
            schedule: Schedule {
                epochs,
                batch: self.batch.get(),
                rate: self.rate as f32,
                decay: self.decay as f32,
            },
            mix: TargetMix {
                lambda: self.lookahead as f32,
                result_weight: self.blend as f32,
                runner_up_weight: self.runners_up as f32,
            },
            held_out_share: self.held_out,
            seed: self.seed,
            threads: self.threads.count(),
        };
        let show = |progress| {
            // A closed log is no reason to stop training.
            let _ = writeln!(io::stderr(), "{}", describe_progress(&progress, epochs));
        };
        let Summary { last, net_bytes, rounding } = match training.run(variant, &show) {
            Err(error @ (TrainingError::Width(_) | TrainingError::NoModel(_))) => {
                return Err(UsageError(error.to_string()).into());
            }
            ended => ended?,
        };
        let mut out = io::stdout().lock();
        writeln!(out, "{}: {net_bytes} bytes, {}", self.out.display(), describe_epoch(last))?;
        writeln!(
            out,
            "quantised against float: {:.1} points apart on average, {:.1} at most, in {} positions",
            rounding.mean, rounding.worst, rounding.positions
        )?;
        Ok(())
    }
}

fn describe_progress(progress: &Progress, epochs: usize) -> String {
    match *progress {
        Progress::Loaded { games, training, held_out } => {
            format!("{games} games: {training} positions to learn from, {held_out} held out")
        }
        Progress::Baseline(loss) => format!("before training: held out {}", describe_loss(loss)),
        Progress::Resumed { epochs } => format!("resuming after epoch {epochs}"),
        Progress::Epoch { number, losses, samples, elapsed } => {
            let rate = samples as f64 / elapsed.as_secs_f64();
            format!("epoch {number}/{epochs}: {}, {rate:.0} positions/s", describe_epoch(losses))
        }
    }
}

fn describe_epoch(Epoch { training, held_out }: Epoch) -> String {
    let held_out = held_out.map(|loss| format!(", held out {}", describe_loss(loss)));
    format!("loss {}{}", describe_loss(training), held_out.unwrap_or_default())
}

fn describe_loss(Loss { value, policy }: Loss) -> String {
    if policy > 0.0 { format!("{value:.6} (policy {policy:.6})") } else { format!("{value:.6}") }
}
