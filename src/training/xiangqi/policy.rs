//! The floating-point twin of xiangqi's policy.

use arrayvec::ArrayVec;

use super::super::lanes::{Lanes, add, each_lane, plus, scatter, through_square};
use super::super::model::policy_loss;
use super::super::tensor::{Gradient, Matrix, Tensor, total};
use super::{numbered, place_groups};
use crate::game::Side;
use crate::simd::LANES;
use crate::xiangqi::eval::net;
use crate::xiangqi::eval::policy::inputs::{
    self, END_INPUTS, LINE_BITS, LINES, MOBILITIES, MOBILITY, MOST_ORIGINS, MOVE_INPUTS,
    POSITION_INPUTS, Quiets, SAFETY, SAFETY_BITS, THREAT_BITS, THREATS,
};
use crate::xiangqi::{Board, Kind, MOST_MOVES, Move};

/// The tensors, in the order of the net file.
const MOVE_ROWS: usize = 0;
const POSITION_ROWS: usize = 1;
const BIASES: usize = 2;
pub const TENSORS: usize = 3;

/// A quarter of what 16 bits hold. The sums of trained rows stay well inside the whole.
const CLIP: f32 = 4.0;

/// What the forward pass leaves for the backward one.
pub struct Scratch {
    position: ArrayVec<u16, 32>,
    quiets: Quiets,
    /// Each move's clipped lanes, and the weights that they share.
    lanes: Vec<Lanes>,
    weights: Lanes,
    /// Each move's logit, and then the gradient along it.
    gradients: ArrayVec<f32, MOST_MOVES>,
}

impl Scratch {
    pub const fn new() -> Self {
        Self {
            position: ArrayVec::new_const(),
            quiets: Quiets::new(),
            lanes: Vec::new(),
            weights: [0.0; LANES],
            gradients: ArrayVec::new_const(),
        }
    }
}

pub fn tensors() -> [Tensor; TENSORS] {
    let rows = |count, rate, groupings| Tensor {
        clip: CLIP,
        rate,
        groupings,
        own_decay: 2.0,
        is_of_policy: true,
        ..Tensor::new(count, LANES)
    };
    [
        Tensor { initial: (-0.05, 0.11), ..rows(MOVE_INPUTS, 2.0, move_groupings()) },
        rows(POSITION_INPUTS, 6.0, position_groupings()),
        Tensor { decay: 0.0, ..rows(1, 15.0, Vec::new()) },
    ]
}

/// Only near places are grouped. A vector for a whole kind would move several times in each step.
fn position_groupings() -> Vec<Vec<usize>> {
    let mut keys = vec![[(0, 0); 3]; POSITION_INPUTS];
    for (piece, square) in net::placements() {
        let [_, _, groups @ ..] = place_groups(square);
        keys[inputs::position_input(Side::First, piece, square)] =
            groups.map(|group| (piece.index(), group));
    }
    numbered(&keys)
}

/// Places are grouped as for the value, and sets of bits by kind and by each pair of bits.
fn move_groupings() -> Vec<Vec<usize>> {
    let mut keys = vec![[(0, 0, 0); 4]; MOVE_INPUTS];
    for first in [0, END_INPUTS] {
        for (piece, square) in net::placements().filter(|(piece, _)| piece.side() == Side::First) {
            let [_, groups @ ..] = place_groups(square);
            keys[first + net::place(piece, square)] =
                groups.map(|group| (first, piece.index(), group));
        }
        let sets = [
            (SAFETY, Kind::COUNT, SAFETY_BITS),
            (LINES, 1, LINE_BITS),
            (THREATS, Kind::COUNT, THREAT_BITS),
        ];
        for (start, kinds, bits) in sets {
            for (number, key) in keys[first + start..][..kinds << bits].iter_mut().enumerate() {
                let (kind, set) = (number >> bits, number % (1 << bits));
                *key = [0, 2, 4, 6].map(|shift| (first + start, kind, set >> shift & 3));
            }
        }
        for (number, key) in keys[first + MOBILITY..first + END_INPUTS].iter_mut().enumerate() {
            let (kind, moves) = (number / MOBILITIES, number % MOBILITIES);
            *key = [1, 2, 3, 5].map(|step| (first + MOBILITY, kind, moves / step));
        }
    }
    numbered(&keys)
}

/// Leaves in `scratch` the logit of each of Red's quiet moves.
#[inline(always)]
fn logits(weights: &[Matrix], board: &Board, scratch: &mut Scratch) {
    let Scratch { position, quiets, .. } = scratch;
    position.clear();
    for (square, piece) in board.iter() {
        position.push(inputs::position_input(Side::First, piece, square) as u16);
    }
    quiets.list(board, Side::First);
    scratch.weights = plus(weights[BIASES].rows()[0], &weights[POSITION_ROWS], position);
    let mut origins = [[0.0; LANES]; MOST_ORIGINS];
    for (sums, origin) in origins.iter_mut().zip(&quiets.origins) {
        *sums = plus(*sums, &weights[MOVE_ROWS], origin);
    }
    scratch.lanes.clear();
    scratch.gradients.clear();
    for quiet in &quiets.moves {
        let mut lanes =
            plus(origins[usize::from(quiet.origin)], &weights[MOVE_ROWS], &quiet.target);
        let mut terms = scratch.weights;
        for lane in 0..LANES {
            lanes[lane] = lanes[lane].clamp(0.0, 1.0);
            terms[lane] *= lanes[lane] * lanes[lane];
        }
        scratch.lanes.push(lanes);
        scratch.gradients.push(total(terms));
    }
}

/// The weighted cross-entropy of `best` among Red's quiet moves.
#[inline(always)]
pub fn forward(weights: &[Matrix], board: &Board, best: Move, scratch: &mut Scratch) -> f32 {
    logits(weights, board, scratch);
    let place = scratch.quiets.moves.iter().position(|quiet| quiet.mv == best);
    policy_loss(&mut scratch.gradients, &[(place.expect("a sample's best move is quiet"), 1.0)])
}

#[inline(always)]
pub fn backward(scratch: &Scratch, gradients: &mut [Gradient]) {
    let (mut by_weights, mut by_origins) = ([0.0; LANES], [[0.0; LANES]; MOST_ORIGINS]);
    for ((quiet, lanes), &gradient) in
        scratch.quiets.moves.iter().zip(&scratch.lanes).zip(&scratch.gradients)
    {
        by_weights = each_lane(|lane| by_weights[lane] + gradient * lanes[lane] * lanes[lane]);
        let by_lanes = through_square(each_lane(|lane| gradient * scratch.weights[lane]), lanes);
        add(&mut by_origins[usize::from(quiet.origin)], &by_lanes);
        scatter(&mut gradients[MOVE_ROWS], &quiet.target, &by_lanes);
    }
    for (origin, by_origin) in scratch.quiets.origins.iter().zip(&by_origins) {
        scatter(&mut gradients[MOVE_ROWS], origin, by_origin);
    }
    scatter(&mut gradients[POSITION_ROWS], &scratch.position, &by_weights);
    scatter(&mut gradients[BIASES], &[0], &by_weights);
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::super::super::optimiser::random_weights;
    use super::super::super::tensor::{dequantise, quantise};
    use super::*;
    use crate::game::Game;
    use crate::simd::{InstructionSet, dispatch};
    use crate::xiangqi::Xiangqi;
    use crate::xiangqi::eval::policy::{POLICY_SCALE, Policy, SCALE};

    #[test]
    fn the_engine_rates_moves_as_the_float_policy_does() {
        let (mut rng, scales) = (Rng::with_seed(1), [f32::from(SCALE); TENSORS]);
        let mut weights = random_weights(&tensors(), &mut rng);
        for weight in weights.iter_mut().flat_map(Matrix::values_mut) {
            *weight += 0.5 * (rng.f32() - 0.5);
        }
        let rounded = quantise(&weights, &scales);
        let policy = Policy::new(rounded.as_array().unwrap());
        let (weights, mut scratch) = (dequantise(&tensors(), &scales, rounded), Scratch::new());
        let mut game = Xiangqi::default();
        for set in InstructionSet::available().into_iter().cycle().take(30) {
            let (board, mut scores) = (&Board::with_pieces(game.pieces()), Vec::new());
            dispatch!(set, simd => {
                policy.rate_quiets(simd, board, Side::First, |_, _, score| scores.push(score));
            });
            logits(&weights, board, &mut scratch);
            assert_eq!(scores.len(), scratch.gradients.len());
            for (score, logit) in scores.into_iter().zip(&scratch.gradients) {
                let error = logit - score as f32 / POLICY_SCALE as f32;
                assert!(error.abs() < 0.03, "off by {error} in {}", game.setup_text());
            }
            for _ in 0..2 {
                game.play(rng.choice(game.legal_moves()).unwrap()).unwrap();
            }
        }
    }
}
