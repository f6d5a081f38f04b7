//! Passes over samples on many threads: the batches, the schedule and the losses.

use std::f32::consts::PI;

use fastrand::Rng;
use rayon::prelude::*;

use super::model::{Loss, Model};
use super::optimiser::{Optimiser, Step};
use super::tensor::{Gradient, Matrix, Tensor, add_scaled};
use crate::simd::{InstructionSet, dispatch};

/// The share of a run over which the learning rate climbs, while Adam's moments settle.
const WARM_UP: f32 = 0.02;
/// The last learning rate, as a share of the highest.
const FINAL_RATE: f32 = 0.01;

/// How long and how fast to learn.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub epochs: usize,
    pub batch: usize,
    /// The highest learning rate.
    pub rate: f32,
    pub decay: f32,
}

impl Schedule {
    /// The learning rate once this share of the run is done: a short climb, then half a cosine.
    fn rate_at(&self, done: f32) -> f32 {
        let fall = FINAL_RATE + (1.0 - FINAL_RATE) * f32::midpoint(1.0, (PI * done).cos());
        self.rate * fall.min(done / WARM_UP)
    }
}

/// What one thread works with.
struct Learner<M: Model> {
    scratch: M::Scratch,
    gradients: Vec<Gradient>,
    loss: Loss,
}

impl<M: Model> Learner<M> {
    #[inline(always)]
    fn forward_backward<const LEARN: bool>(
        &mut self,
        model: &M,
        weights: &[Matrix],
        samples: &[M::Sample],
        mut rng: Rng,
    ) {
        for sample in samples {
            self.loss += model.forward(weights, sample, rng.u32(..), &mut self.scratch).loss;
            if LEARN {
                model.backward(weights, &mut self.scratch, &mut self.gradients);
            }
        }
    }

    #[inline(always)]
    fn absorb(&mut self, other: &mut Self) {
        for (own, other) in self.gradients.iter_mut().zip(&mut other.gradients) {
            other.drain(
                #[inline(always)]
                |row, gradients| add_scaled(own.row_mut(row), 1.0, gradients),
            );
        }
    }
}

/// Trains a model on the threads of the current pool.
pub struct Trainer<'a, M: Model> {
    model: &'a M,
    pub optimiser: Optimiser,
    learners: Vec<Learner<M>>,
}

impl<'a, M: Model> Trainer<'a, M> {
    pub fn new(model: &'a M, tensors: Vec<Tensor>, weights: Vec<Matrix>) -> Self {
        let learner = |_| Learner {
            scratch: model.scratch(),
            gradients: tensors.iter().map(|t| Gradient::zeros(t.rows, t.width)).collect(),
            loss: Loss::default(),
        };
        let learners = (0..rayon::current_num_threads()).map(learner).collect();
        Self { model, optimiser: Optimiser::new(tensors, weights), learners }
    }

    /// Learns from each sample once, in the order given, and returns the mean loss on the way.
    pub fn learn(
        &mut self,
        samples: &[M::Sample],
        schedule: &Schedule,
        epoch: usize,
        rng: &mut Rng,
    ) -> Loss {
        let batches = samples.len().div_ceil(schedule.batch) as u64;
        let steps = batches * schedule.epochs as u64;
        for (number, batch) in (batches * epoch as u64 + 1..).zip(samples.chunks(schedule.batch)) {
            let rate = schedule.rate_at((number as f32 - 0.5) / steps as f32);
            let (model, weights) = (self.model, self.optimiser.weights());
            let total =
                Self::share_out::<true>(&mut self.learners, model, weights, batch, rng.u64(..));
            // A short last batch gets a short step, or its few samples would count for too much.
            let samples = schedule.batch.min(samples.len());
            let step = Step { number, rate, decay: schedule.decay, samples };
            self.optimiser.step(&mut total.gradients, step);
        }
        self.take_mean_loss(samples.len())
    }

    /// The mean loss, if there are samples.
    pub fn test(&mut self, samples: &[M::Sample]) -> Option<Loss> {
        (!samples.is_empty()).then(|| {
            let (model, weights) = (self.model, self.optimiser.weights());
            Self::share_out::<false>(&mut self.learners, model, weights, samples, 0);
            self.take_mean_loss(samples.len())
        })
    }

    /// Splits some samples among the learners, and returns the one that holds their gradient.
    fn share_out<'l, const LEARN: bool>(
        learners: &'l mut [Learner<M>],
        model: &M,
        weights: &[Matrix],
        samples: &[M::Sample],
        seed: u64,
    ) -> &'l mut Learner<M> {
        let set = InstructionSet::best();
        let shares = samples.par_chunks(samples.len().div_ceil(learners.len()));
        // One share to a job fixes the order of the sums, so that a run can be repeated exactly.
        let jobs = learners.par_iter_mut().zip(shares).enumerate().with_max_len(1);
        jobs.map(|(index, (learner, share))| {
            let rng = super::rng_for(seed, index as u64);
            dispatch!(set, _simd => learner.forward_backward::<LEARN>(model, weights, share, rng));
            learner
        })
        .reduce_with(|learner, other| {
            dispatch!(set, _simd => learner.absorb(other));
            learner
        })
        .expect("there is a sample and a learner")
    }

    fn take_mean_loss(&mut self, samples: usize) -> Loss {
        let mut sum = Loss::default();
        for learner in &mut self.learners {
            sum += std::mem::take(&mut learner.loss);
        }
        Loss { value: sum.value / samples as f64, policy: sum.policy / samples as f64 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_climbs_briefly_and_then_falls() {
        let schedule = Schedule { epochs: 1, batch: 1, rate: 2.0, decay: 0.0 };
        for (done, rate) in [(0.01, 1.0), (0.02, 2.0), (0.5, 1.01), (1.0, 0.02)] {
            assert!((schedule.rate_at(done) - rate).abs() < 0.005, "after {done}");
        }
    }
}
