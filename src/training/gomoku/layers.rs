//! The layers of the net, forwards and backwards.

use super::super::lanes::{Lanes, each_lane};
use super::super::tensor::{Gradient, Matrix, total};
use super::features::Surroundings;
use crate::simd::LANES;

/// The rows by shape and by ring that make a point's lanes.
pub type PointTensors = [usize; 2];

/// The largest lane that the engine can hand to a layer.
const CEILING: f32 = 64.0;

#[inline(always)]
pub fn clipped_sums(
    weights: &[Matrix],
    tensors: PointTensors,
    points: &[Surroundings],
    sums: &mut Vec<Lanes>,
) {
    let [shapes, rings] = tensors.map(|tensor| weights[tensor].rows::<LANES>());
    if sums.len() != points.len() {
        sums.resize(points.len(), [0.0; LANES]);
    }
    for (sum, numbers) in sums.iter_mut().zip(points) {
        let mut lanes = [0.0; LANES];
        for (&number, rows) in numbers.iter().zip([shapes, shapes, shapes, shapes, rings]) {
            let row = std::hint::select_unpredictable(
                number == 0,
                &[0.0; LANES],
                &rows[usize::from(number)],
            );
            lanes = each_lane(|lane| lanes[lane] + row[lane]);
        }
        *sum = each_lane(|lane| lanes[lane].clamp(0.0, 1.0));
    }
}

/// Adds the gradients along each point's lanes to those of its rows that have weights.
#[inline(always)]
pub fn rows_back(
    gradients: &mut [Gradient],
    [shapes, rings]: PointTensors,
    points: &[Surroundings],
    by_lanes: &[Lanes],
) {
    scatter::<0, 4>(&mut gradients[shapes], points, by_lanes);
    scatter::<4, 5>(&mut gradients[rings], points, by_lanes);
}

/// The same for the rows of one tensor, which a point's numbers from `START` to `END` name.
#[inline(always)]
fn scatter<const START: usize, const END: usize>(
    gradient: &mut Gradient,
    points: &[Surroundings],
    by_lanes: &[Lanes],
) {
    const BLOCK: usize = 64;
    for (points, by_lanes) in points.chunks(BLOCK).zip(by_lanes.chunks(BLOCK)) {
        // Writing every use and keeping some avoids a branch that cannot be predicted.
        let (mut uses, mut count) = ([(0_u16, 0_u16); 4 * BLOCK], 0);
        for (point, numbers) in (0..).zip(points) {
            for &number in &numbers[START..END] {
                uses[count % (4 * BLOCK)] = (point, number);
                count += usize::from(number != 0);
            }
        }
        let rows = gradient.values_mut(uses[..count].iter().map(|&(_, number)| number.into()));
        let rows = rows.as_chunks_mut::<LANES>().0;
        for &(point, number) in &uses[..count] {
            let (row, by_lanes) = (&mut rows[usize::from(number)], &by_lanes[usize::from(point)]);
            *row = each_lane(|lane| row[lane] + by_lanes[lane]);
        }
    }
}

#[inline(always)]
pub fn layer(weights: &[f32], inputs: &Lanes) -> Lanes {
    let rows = weights.as_chunks::<LANES>().0;
    let mut outputs = rows[LANES];
    for (input, row) in inputs.iter().zip(rows) {
        outputs = each_lane(|lane| outputs[lane] + input * row[lane]);
    }
    outputs
}

/// Adds a layer's gradient, and returns the gradients along its inputs.
#[inline(always)]
pub fn layer_back(
    weights: &[Matrix],
    gradients: &mut [Gradient],
    (tensor, head_index): (usize, usize),
    inputs: &Lanes,
    by_outputs: &Lanes,
) -> Lanes {
    let sums = gradients[tensor].row_mut(head_index).as_chunks_mut::<LANES>().0;
    for (index, sum) in sums.iter_mut().enumerate() {
        let input = inputs.get(index).copied().unwrap_or(1.0);
        *sum = each_lane(|lane| sum[lane] + input * by_outputs[lane]);
    }
    let mut by_inputs = [0.0; LANES];
    for (gradient, row) in
        by_inputs.iter_mut().zip(weights[tensor].row(head_index).as_chunks::<LANES>().0)
    {
        *gradient = total(each_lane::<LANES>(|lane| row[lane] * by_outputs[lane]));
    }
    by_inputs
}

#[inline(always)]
pub fn rectified(lanes: Lanes) -> Lanes {
    each_lane(|lane| lanes[lane].clamp(0.0, CEILING))
}

#[inline(always)]
pub fn through_rectifier(gradients: Lanes, outputs: &Lanes) -> Lanes {
    each_lane(
        |lane| if outputs[lane] > 0.0 && outputs[lane] < CEILING { gradients[lane] } else { 0.0 },
    )
}
