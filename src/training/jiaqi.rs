//! Jiaqi's evaluation as a model: a logistic regression on its terms, for all boards at once.

use std::collections::HashMap;
use std::hash::Hash;

use super::model::{Loss, Model, Prediction, value_loss};
use super::played::Label;
use super::tensor::{Gradient, Matrix, Tensor, dequantise};
use crate::jiaqi::{Jiaqi, Move, Net, STAGES, Term, Terms, WEIGHT_UNIT};
use crate::search::{NetError, NetFormat, Score};

/// The stored weight that adds one to the logit.
const WEIGHT_SCALE: f32 = (WEIGHT_UNIT * Score::SCALE) as f32;

type Row = [f32; STAGES];

pub struct JiaqiModel;

pub struct Sample {
    terms: Terms,
    target: f32,
}

#[derive(Default)]
pub struct Scratch {
    /// Each term of the sample, and the number of times that it counts.
    terms: Vec<(usize, f32)>,
    /// The gradient of the loss along each stage's sum.
    stage_gradients: Row,
}

impl Model for JiaqiModel {
    type Game = Jiaqi;
    type Sample = Sample;
    type Scratch = Scratch;

    const FORMAT: NetFormat = Net::FORMAT;
    const SCALES: &[f32] = &[WEIGHT_SCALE];

    fn new(width: Option<usize>) -> Result<Self, &'static str> {
        width.map_or(Ok(Self), |_| Err("left out, since jiaqi's evaluation has no layers"))
    }

    fn import(file: &[u8]) -> Result<(Self, Vec<Matrix>), NetError> {
        Ok((Self, dequantise(&Self.tensors(), Self::SCALES, Net::weights_in(file)?)))
    }

    fn tensors(&self) -> Vec<Tensor> {
        let terms: Vec<_> = Term::all().collect();
        let groupings = vec![
            number_groups(terms.iter().map(|term| term.likeness(false))),
            number_groups(terms.iter().map(|term| term.likeness(true))),
        ];
        let clip = f32::from(i16::MAX) / WEIGHT_SCALE;
        vec![Tensor { clip, groupings, ..Tensor::new(terms.len(), STAGES) }]
    }

    fn scratch(&self) -> Scratch {
        Scratch::default()
    }

    fn sample(&self, game: &Jiaqi, label: &Label<Move>) -> Option<Sample> {
        Some(Sample { terms: Terms::of(game), target: label.target })
    }

    /// Mirror images have the same terms, so the symmetry is of no use.
    #[inline(always)]
    fn forward(
        &self,
        weights: &[Matrix],
        sample: &Sample,
        _symmetry: u32,
        scratch: &mut Scratch,
    ) -> Prediction {
        scratch.terms.clear();
        scratch.terms.extend(sample.terms.amounts());
        let rows: &[Row] = weights[0].values().as_chunks().0;
        let mut sums = Row::default();
        for &(term, amount) in &scratch.terms {
            sums = std::array::from_fn(|stage| sums[stage] + amount * rows[term][stage]);
        }
        let shares = sample.terms.shares();
        let logit = sums.iter().zip(shares).map(|(sum, share)| sum * share).sum();
        let (loss, gradient) = value_loss(logit, sample.target);
        scratch.stage_gradients = shares.map(|share| share * gradient);
        Prediction { logit, loss: Loss { value: loss.into(), policy: 0.0 } }
    }

    #[inline(always)]
    fn backward(&self, _weights: &[Matrix], scratch: &mut Scratch, gradients: &mut [Gradient]) {
        let Scratch { ref terms, stage_gradients } = *scratch;
        let values = gradients[0].values_mut(terms.iter().map(|&(term, _)| term));
        let rows: &mut [Row] = values.as_chunks_mut().0;
        for &(term, amount) in terms {
            rows[term] =
                std::array::from_fn(|stage| rows[term][stage] + amount * stage_gradients[stage]);
        }
    }
}

/// Numbers the distinct keys from 0, and gives each key's number.
fn number_groups<K: Eq + Hash>(keys: impl Iterator<Item = K>) -> Vec<usize> {
    let mut numbers = HashMap::new();
    keys.map(|key| {
        let unused = numbers.len();
        *numbers.entry(key).or_insert(unused)
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;
    use crate::jiaqi::tests::random_game;
    use crate::training::model::assert_gradients_match;

    const NET: &[u8] = include_bytes!("../../nets/jiaqi.net");

    fn sample(game: &Jiaqi) -> Sample {
        Sample { terms: Terms::of(game), target: 0.9 }
    }

    #[test]
    fn the_gradients_match_finite_differences() {
        let samples: Vec<_> = random_game(5, 1).step_by(4).map(|game| sample(&game)).collect();
        assert_gradients_match(&JiaqiModel, &samples);
    }

    #[test]
    fn the_model_is_the_engines_evaluation() {
        let (model, weights) = JiaqiModel::import(NET).unwrap();
        assert!(model.export(&weights) == NET);
        let mut engine = JiaqiModel::quantised(Net::decode(NET).unwrap());
        for game in [5, 7, 9].into_iter().flat_map(|size| random_game(size, 1)) {
            let logit = model.forward(&weights, &sample(&game), 0, &mut model.scratch()).logit;
            let difference = logit * Score::SCALE as f32 - engine(&game) as f32;
            assert!(difference.abs() < 1.5, "{difference} in {}", game.setup_text());
        }
    }
}
