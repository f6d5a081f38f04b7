//! A fully connected layer with a row of inputs and a row of outputs.

use std::array::from_fn;

use super::{LAYER_WEIGHTS, UNIT, WEIGHT_SCALE};
use crate::search::NetError;
use crate::simd::{LANES, Row, Simd};

const HALF: usize = LANES / 2;

pub struct Layer {
    /// For each pair of inputs and each half of the outputs, the two weights of each output.
    weights: [[Row; 2]; HALF],
    biases: [[i32; HALF]; 2],
}

impl Layer {
    pub fn new(weights: &[i16; LAYER_WEIGHTS]) -> Result<Self, NetError> {
        let weight = |input: usize, output: usize| weights[input * LANES + output];
        let mut biases = [[0; HALF]; 2];
        for (output, bias) in biases.as_flattened_mut().iter_mut().enumerate() {
            *bias =
                checked_bias((0..LANES).map(|input| weight(input, output)), weight(LANES, output))?;
        }
        let row =
            |pair, half| Row(from_fn(|lane| weight(2 * pair + lane % 2, half * HALF + lane / 2)));
        Ok(Self { weights: from_fn(|pair| from_fn(|half| row(pair, half))), biases })
    }

    /// The outputs for inputs that are not negative.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, inputs: &Row) -> [i32; LANES] {
        let (mut low, mut high) =
            (simd.load_sums(&self.biases[0]), simd.load_sums(&self.biases[1]));
        // A loop of known length would be unrolled whole and reordered, until the registers spill.
        let groups = std::hint::black_box(inputs.0.as_chunks::<8>().0);
        for (inputs, weights) in groups.iter().zip(self.weights.as_chunks::<4>().0) {
            for (&pair, weights) in inputs.as_chunks().0.iter().zip(weights) {
                let pair = simd.splat_pair(pair);
                low = simd.dot(low, pair, simd.load(&weights[0]));
                high = simd.dot(high, pair, simd.load(&weights[1]));
            }
        }
        let mut outputs: [i32; LANES] =
            bytemuck::cast([simd.store_sums(low), simd.store_sums(high)]);
        for output in &mut outputs {
            *output >>= WEIGHT_SCALE.ilog2();
        }
        outputs
    }
}

/// The numbers as a row, each held between `floor` and the largest lane.
#[inline(always)]
pub fn narrow(numbers: &[i32; LANES], floor: i16) -> Row {
    let mut row = Row::default();
    for (lane, &number) in row.0.iter_mut().zip(numbers) {
        *lane = number.clamp(floor.into(), i16::MAX.into()) as i16;
    }
    row
}

/// The start of an output's sum, with the half that rounds it, if no inputs can overflow that sum.
pub fn checked_bias(weights: impl Iterator<Item = i16>, bias: i16) -> Result<i32, NetError> {
    let start = i32::from(bias) * UNIT + WEIGHT_SCALE / 2;
    let largest: i64 = weights.map(|weight| i64::from(weight).abs() * i64::from(i16::MAX)).sum();
    let fits = largest + i64::from(start.abs()) <= i64::from(i32::MAX);
    fits.then_some(start).ok_or(NetError::Overflow("the sum of a layer"))
}
