//! What the trainer needs to know about a game's net.

use std::ops::AddAssign;
use std::sync::Arc;

use super::played::Label;
use super::tensor::{Gradient, Matrix, Tensor, quantise};
use crate::game::Game;
use crate::search::{NetError, NetFormat, Searchable, Worker};

/// The net that the engine loads for a game.
pub type Net<G> = <<G as Searchable>::Worker as Worker<G>>::Net;

/// How wrong a net is about some samples.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Loss {
    pub value: f64,
    /// Zero for a net that does not predict moves.
    pub policy: f64,
}

impl AddAssign for Loss {
    fn add_assign(&mut self, other: Self) {
        self.value += other.value;
        self.policy += other.policy;
    }
}

/// What a net makes of one sample.
#[derive(Clone, Copy, Debug)]
pub struct Prediction {
    /// The logarithm of the odds that the side to move wins: the score over `Score::SCALE`.
    pub logit: f32,
    /// The trainer minimises the sum of the parts.
    pub loss: Loss,
}

/// The floating-point twin of a game's net. Weights and gradients follow the order of `tensors`.
///
/// `forward`, `backward` and all that they call should be `#[inline(always)]`: the trainer
/// compiles them once for each instruction set.
pub trait Model: Sized + Sync {
    type Game: Searchable;
    /// A position and its label, as small as can be: all of them are held in memory.
    type Sample: Send + Sync;
    /// What `forward` leaves for `backward`. Each thread has one.
    type Scratch: Send;

    const FORMAT: NetFormat;
    /// For each tensor, the integer that stands for 1 in the file.
    const SCALES: &[f32];

    /// A net of this width, or of the usual one. The error says which widths there are.
    fn new(width: Option<usize>) -> Result<Self, &'static str>;

    /// The net in a file, and its weights.
    fn import(file: &[u8]) -> Result<(Self, Vec<Matrix>), NetError>;

    /// Copies a net's weights into the random ones of this net, so that both say the same. The
    /// answer is whether this one is wide enough.
    fn inherit(&self, weights: &mut Vec<Matrix>, narrower: Vec<Matrix>) -> bool {
        let fits = weights.iter().zip(&narrower).all(|(a, b)| a.values().len() == b.values().len());
        *weights = narrower;
        fits
    }

    /// Today's weights from an optimiser's state in release 0.1.0, if the net has grown since. Such
    /// a state is known by its length, and ends with the weights.
    fn outgrown_weights(&self, _state: &[f32]) -> Option<Vec<f32>> {
        None
    }

    /// A net file with the weights quantised. The trainer checks that the engine accepts it.
    fn export(&self, weights: &[Matrix]) -> Vec<u8> {
        Self::FORMAT.encode(&quantise(weights, Self::SCALES))
    }

    fn tensors(&self) -> Vec<Tensor>;

    fn scratch(&self) -> Self::Scratch;

    /// The position as a sample, unless it is not worth learning from.
    fn sample(
        &self,
        game: &Self::Game,
        label: &Label<<Self::Game as Game>::Move>,
    ) -> Option<Self::Sample>;

    /// Lets some games' samples, each line's in the order of play, share what they have in common.
    fn compact(_games: &mut [Vec<Self::Sample>]) {}

    /// Evaluates a sample. The random bits of `symmetry` choose a reflection, and 0 means none.
    fn forward(
        &self,
        weights: &[Matrix],
        sample: &Self::Sample,
        symmetry: u32,
        scratch: &mut Self::Scratch,
    ) -> Prediction;

    /// Adds the gradient of the loss that `forward` has just found.
    fn backward(&self, weights: &[Matrix], scratch: &mut Self::Scratch, gradients: &mut [Gradient]);

    /// The engine's evaluation with an exported net, in points, to compare with `forward`'s.
    fn quantised(net: Net<Self::Game>) -> impl FnMut(&Self::Game) -> i32 {
        let mut worker = <Self::Game as Searchable>::Worker::new(Some(Arc::new(net)));
        move |game| {
            worker.set_root(game, 1);
            worker.evaluate_root().0
        }
    }
}

/// The squared error of the win rate that `logit` stands for, and its gradient along the logit.
#[inline(always)]
pub fn value_loss(logit: f32, target: f32) -> (f32, f32) {
    let win_rate = 1.0 / (1.0 + (-logit.clamp(-20.0, 20.0)).exp());
    let error = win_rate - target;
    (error * error, 2.0 * error * win_rate * (1.0 - win_rate))
}

/// The cross-entropy of some moves' `logits`, which it turns into the gradients along them. Each
/// target is the place of a move and its share.
#[inline(always)]
pub fn policy_loss(logits: &mut [f32], targets: &[(usize, f32)]) -> f32 {
    /// How much this counts beside the value's squared error.
    const WEIGHT: f32 = 0.01;
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    for logit in logits.iter_mut() {
        *logit = (*logit - highest).max(-30.0).exp();
    }
    let (sum, odds) = (logits.iter().sum::<f32>(), logits);
    let loss: f32 = targets.iter().map(|&(place, share)| share * (sum / odds[place]).ln()).sum();
    for odds in odds.iter_mut() {
        *odds *= WEIGHT / sum;
    }
    for &(place, share) in targets {
        odds[place] -= WEIGHT * share;
    }
    WEIGHT * loss
}

/// Asserts that `backward` agrees with finite differences of `forward`, for every tensor.
///
/// The weights are drawn as for a new net, with some noise added so that none is zero.
#[cfg(test)]
pub fn assert_gradients_match<M: Model>(model: &M, samples: &[M::Sample]) {
    const STEP: f32 = 2e-3;
    const WEIGHTS_PER_TENSOR: usize = 24;

    let mut rng = fastrand::Rng::with_seed(1);
    let tensors = model.tensors();
    let mut weights = super::optimiser::random_weights(&tensors, &mut rng);
    for weight in weights.iter_mut().flat_map(Matrix::values_mut) {
        *weight += 0.1 * (rng.f32() - 0.5);
    }
    let mut gradients: Vec<_> = tensors.iter().map(|t| Gradient::zeros(t.rows, t.width)).collect();
    let mut scratch = model.scratch();
    for (symmetry, sample) in (0..).zip(samples) {
        model.forward(&weights, sample, symmetry, &mut scratch);
        model.backward(&weights, &mut scratch, &mut gradients);
    }
    let mut loss_with = |tensor: usize, index: usize, change: f32| {
        let kept = weights[tensor].values()[index];
        weights[tensor].values_mut()[index] += change;
        let mut loss = Loss::default();
        for (symmetry, sample) in (0..).zip(samples) {
            loss += model.forward(&weights, sample, symmetry, &mut scratch).loss;
        }
        weights[tensor].values_mut()[index] = kept;
        loss.value + loss.policy
    };
    for (tensor, gradient) in gradients.iter_mut().enumerate() {
        let mut gradients = Vec::new();
        gradient.drain(|row, sums| gradients.extend((row * sums.len()..).zip(sums.to_vec())));
        // Errors are pooled, because a step across the corner of a ReLU spoils the odd weight.
        let (mut error, mut size) = (0.0, 0.0);
        for (index, gradient) in rng.choose_multiple(gradients, WEIGHTS_PER_TENSOR) {
            let rise = loss_with(tensor, index, STEP) - loss_with(tensor, index, -STEP);
            error += (rise / f64::from(2.0 * STEP) - f64::from(gradient)).abs();
            size += f64::from(gradient.abs());
        }
        assert!(error < 0.03 * size, "tensor {tensor} is off by {error} in {size}");
    }
}
