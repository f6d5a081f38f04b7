//! The floating-point twin of the relations between xiangqi's pieces.

use arrayvec::ArrayVec;

use super::super::lanes::{Lanes, each_lane, plus, scatter, through_square};
use super::super::tensor::{Gradient, Matrix, Tensor, add_scaled};
use super::{numbered, place_groups};
use crate::game::Side;
use crate::simd::LANES;
use crate::xiangqi::eval::net::{self, BUCKETS, PLACES};
use crate::xiangqi::eval::relations::{
    FILE_OFFSETS, LANE_SCALE, MOST_FILES_LEFT, MOST_OBSERVERS, OUTPUT_SCALE, Observer, PAIRS,
    RANK_OFFSETS, ROLES, Sight,
};
use crate::xiangqi::{Piece, Square};

/// The tensors, in the order of the net file.
const PAIR_ROWS: usize = 0;
const PLACE_ROWS: usize = 1;
const OUTPUT: usize = 2;
pub const SCALES: [f32; 3] = [LANE_SCALE as f32, LANE_SCALE as f32, OUTPUT_SCALE as f32];

/// A place's row and 32 pairs' must fit in 16 bits, and so must a weight of the output.
const PAIR_CLIP: f32 = 0.93;
const CLIP: f32 = 1.98;

/// One observer's rows.
struct Observation {
    pairs: [u16; 32],
    place: usize,
    output: usize,
}

/// What the forward pass leaves for the backward one.
#[derive(Default)]
pub struct Scratch {
    observations: ArrayVec<Observation, MOST_OBSERVERS>,
    /// Each one's, clipped.
    lanes: [Lanes; MOST_OBSERVERS],
    pieces: usize,
}

/// The output starts at zero, so that a net which gains relations says what it said before.
pub fn tensors() -> [Tensor; SCALES.len()] {
    let mut places = vec![Default::default(); PLACES];
    for (piece, square) in net::placements().filter(|(piece, _)| piece.side() == Side::First) {
        places[net::place(piece, square)] =
            place_groups(square).map(|group| (piece.index(), group));
    }
    let rows = |count| Tensor { clip: CLIP, rate: 3.0, ..Tensor::new(count, LANES) };
    [
        Tensor {
            initial: (-0.02, 0.02),
            clip: PAIR_CLIP,
            rate: 0.8,
            // So many rows would otherwise learn single games by heart.
            decay: 25.0,
            groupings: numbered(&(0..PAIRS).map(pair_groups).collect::<Vec<_>>()),
            own_rate: 0.5,
            own_decay: 12.0,
            ..rows(PAIRS)
        },
        Tensor { initial: (0.1, 0.5), groupings: numbered(&places), own_rate: 0.3, ..rows(PLACES) },
        Tensor {
            groupings: vec![(0..BUCKETS * ROLES).map(|row| row % ROLES).collect()],
            own_rate: 0.2,
            own_decay: 10.0,
            ..rows(BUCKETS * ROLES)
        },
    ]
}

/// A pair is grouped with the same pieces anywhere, with its mirror image, in two staggered sets of
/// patches, and with what any other observer would see.
fn pair_groups(pair: usize) -> [[usize; 3]; 5] {
    let (rank, file) = (pair % RANK_OFFSETS, pair / RANK_OFFSETS % FILE_OFFSETS);
    let (pieces, distance) = (pair / RANK_OFFSETS / FILE_OFFSETS, file.abs_diff(MOST_FILES_LEFT));
    [
        [pieces, 0, 0],
        [pieces, distance, rank],
        [pieces, distance / 2, rank / 2],
        [pieces, file.div_ceil(2), rank.div_ceil(2)],
        [pieces % Piece::COUNT, distance, rank],
    ]
}

/// The relations' part of the logit, with Red to move.
#[inline(always)]
pub fn forward(
    weights: &[Matrix],
    pieces: &[(Square, Piece)],
    bucket: usize,
    scratch: &mut Scratch,
) -> f32 {
    scratch.observations.clear();
    scratch.pieces = pieces.len();
    for &(square, piece) in pieces {
        let Some(observer) = Observer::of(piece, square) else { continue };
        let mut pairs = [0; 32];
        for (pair, &(square, piece)) in pairs.iter_mut().zip(pieces) {
            *pair = observer.pair(Sight::of(piece, square)) as u16;
        }
        let output = bucket * ROLES + observer.role(Side::First);
        scratch.observations.push(Observation { pairs, place: observer.place.into(), output });
    }
    // Apart from the rest, this loop is vectorised, and memory fetches many rows at once.
    for (observation, lanes) in scratch.observations.iter().zip(&mut scratch.lanes) {
        let place = weights[PLACE_ROWS].rows()[observation.place];
        *lanes = plus(place, &weights[PAIR_ROWS], &observation.pairs[..pieces.len()]);
    }
    let mut sums = [0.0; LANES];
    for (observation, lanes) in scratch.observations.iter().zip(&mut scratch.lanes) {
        let weights = &weights[OUTPUT].rows::<LANES>()[observation.output];
        for lane in 0..LANES {
            lanes[lane] = lanes[lane].clamp(0.0, 1.0);
            sums[lane] += lanes[lane] * lanes[lane] * weights[lane];
        }
    }
    sums.iter().sum()
}

/// Adds the gradients of the weights, from that along the logit.
#[inline(always)]
pub fn backward(weights: &[Matrix], scratch: &Scratch, gradient: f32, gradients: &mut [Gradient]) {
    for (observation, lanes) in scratch.observations.iter().zip(&scratch.lanes) {
        let Observation { pairs, place, output } = observation;
        let weights = &weights[OUTPUT].rows::<LANES>()[*output];
        let squares: Lanes = each_lane(|lane| lanes[lane] * lanes[lane]);
        let by_row = through_square(each_lane(|lane| gradient * weights[lane]), lanes);
        add_scaled(gradients[OUTPUT].row_mut(*output), gradient, &squares);
        add_scaled(gradients[PLACE_ROWS].row_mut(*place), 1.0, &by_row);
        scatter(&mut gradients[PAIR_ROWS], &pairs[..scratch.pieces], &by_row);
    }
}
