//! The state of a training run between epochs. `docs/training.md` gives the format.

use super::data::{sealed, unsealed};
use super::model::Loss;
use super::optimiser::Optimiser;

/// The magic, then the version.
const PREFIX: &[u8; 10] = b"SANQICKP\x01\x00";
const EPOCH_BYTES: usize = 4 * size_of::<f64>();

/// The mean losses of one pass over the data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Epoch {
    pub training: Loss,
    /// `None` if no game is held out.
    pub held_out: Option<Loss>,
}

pub fn encode(history: &[Epoch], optimiser: &mut Optimiser) -> Vec<u8> {
    let mut bytes = [&PREFIX[..], &(history.len() as u32).to_le_bytes()].concat();
    for Epoch { training, held_out } in history {
        let held_out = held_out.unwrap_or(Loss { value: f64::NAN, policy: f64::NAN });
        let losses = [training.value, training.policy, held_out.value, held_out.policy];
        bytes.extend(losses.into_iter().flat_map(f64::to_le_bytes));
    }
    optimiser.state().for_each(|number| bytes.extend(number.to_le_bytes()));
    sealed(bytes)
}

/// Restores the optimiser and returns the epochs done. The error says what is wrong with the file.
pub fn restore(bytes: &[u8], optimiser: &mut Optimiser) -> Result<Vec<Epoch>, &'static str> {
    const DAMAGED: &str = "the checkpoint is truncated or damaged";
    if !bytes.starts_with(PREFIX) {
        return Err("not a checkpoint that this sanqi can read");
    }
    let content = unsealed(bytes).and_then(|content| content.strip_prefix(PREFIX));
    let (epochs, content) = content.and_then(<[u8]>::split_first_chunk).ok_or(DAMAGED)?;
    let history_bytes = (u32::from_le_bytes(*epochs) as usize).saturating_mul(EPOCH_BYTES);
    let (history, state) = content.split_at_checked(history_bytes).ok_or(DAMAGED)?;
    if state.len() != optimiser.state().count() * size_of::<f32>() {
        return Err("the checkpoint is of a net of another game or width");
    }
    for (number, &bytes) in optimiser.state().zip(state.as_chunks().0) {
        *number = f32::from_le_bytes(bytes);
    }
    let epoch = |losses: &[[u8; 8]; 4]| {
        let [value, policy, held_value, held_policy] = losses.map(f64::from_le_bytes);
        let held_out = Loss { value: held_value, policy: held_policy };
        Epoch {
            training: Loss { value, policy },
            held_out: (!held_value.is_nan()).then_some(held_out),
        }
    };
    Ok(history.as_chunks().0.as_chunks().0.iter().map(epoch).collect())
}

#[cfg(test)]
mod tests {
    use super::super::optimiser::random_weights;
    use super::super::tensor::Tensor;
    use super::*;

    fn optimiser(rows: usize, seed: u64) -> Optimiser {
        let tensors = vec![Tensor { initial: (-1.0, 1.0), ..Tensor::new(rows, 3) }];
        let weights = random_weights(&tensors, &mut fastrand::Rng::with_seed(seed));
        Optimiser::new(tensors, weights)
    }

    #[test]
    fn only_a_whole_checkpoint_of_the_same_net_is_restored() {
        let training = Loss { value: 0.25, policy: 2.0 };
        let history = [Some(training), None].map(|held_out| Epoch { training, held_out });
        let (mut saved, mut restored) = (optimiser(2, 1), optimiser(2, 2));
        let bytes = encode(&history, &mut saved);
        assert!((0..bytes.len()).all(|length| restore(&bytes[..length], &mut restored).is_err()));
        assert!(restore(&bytes, &mut optimiser(3, 1)).unwrap_err().contains("another game"));
        assert_eq!(restore(&bytes, &mut restored).unwrap(), history);
        assert!(saved.state().eq(restored.state()));
    }
}
