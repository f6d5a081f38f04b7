//! The net that training starts from, and its description for the trainer in `gpu/`.

use std::path::Path;

use serde::Serialize;

use super::model::Model;
use super::optimiser::random_weights;
use super::tensor::{Matrix, Tensor};
use super::{TrainingError, read_net, rng_for};

/// The net in `init`, widened if a `width` is given, or else one of random weights.
pub fn starting_net<M: Model>(
    init: Option<&Path>,
    width: Option<usize>,
    seed: u64,
) -> Result<(M, Vec<Matrix>), TrainingError> {
    let init = init.map(|path| read_net(path, M::import)).transpose()?;
    if width.is_none()
        && let Some(init) = init
    {
        return Ok(init);
    }
    let model = M::new(width).map_err(TrainingError::Width)?;
    let mut weights = random_weights(&model.tensors(), &mut rng_for(seed, 0));
    let fits = init.is_none_or(|(_, narrower)| model.inherit(&mut weights, narrower));
    fits.then_some((model, weights)).ok_or(TrainingError::Width("at least that of --init"))
}

/// All that another trainer needs to continue from a net, and to write the next.
#[derive(Serialize)]
pub struct Description {
    version: u16,
    game: &'static str,
    layout: u16,
    /// In the order of the file.
    tensors: Vec<DescribedTensor>,
}

#[derive(Serialize)]
struct DescribedTensor {
    #[serde(flatten)]
    tensor: Tensor,
    scale: f32,
    weights: Vec<f32>,
}

impl Description {
    pub(super) fn of_model<M: Model>(
        net: &Path,
        width: Option<usize>,
    ) -> Result<Self, TrainingError> {
        let (model, weights) = starting_net::<M>(Some(net), width, 0)?;
        let parts = model.tensors().into_iter().zip(M::SCALES).zip(weights);
        let tensors = parts.map(|((tensor, &scale), weights)| DescribedTensor {
            tensor,
            scale,
            weights: weights.values().to_vec(),
        });
        let (game, layout) = (M::FORMAT.game, M::FORMAT.layout);
        Ok(Self { version: 1, game, layout, tensors: tensors.collect() })
    }
}
