//! Steps on rows of floats that the nets have in common, forwards and backwards.

use super::tensor::{Gradient, Matrix};
use crate::simd::LANES;

pub type Lanes = [f32; LANES];

/// As `array::from_fn`, but sure to be inlined, and so compiled for the caller's instruction set.
#[inline(always)]
pub fn each_lane<const N: usize>(value: impl Fn(usize) -> f32) -> [f32; N] {
    let mut lanes = [0.0; N];
    for (lane, result) in lanes.iter_mut().enumerate() {
        *result = value(lane);
    }
    lanes
}

#[inline(always)]
pub fn add<const N: usize>(target: &mut [f32; N], source: &[f32; N]) {
    for lane in 0..N {
        target[lane] += source[lane];
    }
}

/// Adds the rows of these inputs to `sums`.
#[inline(always)]
pub fn plus(mut sums: Lanes, rows: &Matrix, inputs: &[u16]) -> Lanes {
    let rows = rows.rows();
    for &input in inputs {
        add(&mut sums, &rows[usize::from(input)]);
    }
    sums
}

/// Adds the gradients along a sum of rows to those of each row.
#[inline(always)]
pub fn scatter(gradient: &mut Gradient, inputs: &[u16], by_lanes: &Lanes) {
    let rows = gradient.values_mut(inputs.iter().map(|&input| input.into())).as_chunks_mut().0;
    for &input in inputs {
        add(&mut rows[usize::from(input)], by_lanes);
    }
}

/// The gradients along some sums, from those along the squares of the sums once they are clipped.
#[inline(always)]
pub fn through_square(gradients: Lanes, clipped: &Lanes) -> Lanes {
    each_lane(|lane| if clipped[lane] < 1.0 { 2.0 * clipped[lane] * gradients[lane] } else { 0.0 })
}
