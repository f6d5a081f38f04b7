//! The floating-point twin of the xiangqi net.
//!
//! Each side's view of the inputs is summed into an accumulator. The squares of its clipped lanes
//! feed an output chosen by the material, and a linear term and the relations' are added.

mod policy;
mod relations;

use std::array::from_fn;
use std::hash::Hash;
use std::sync::Arc;

use arrayvec::ArrayVec;

use super::lanes::add;
use super::model::{Loss, Model, Prediction, value_loss};
use super::optimiser::random_weights;
use super::played::Label;
use super::tensor::{Gradient, Matrix, Tensor, dequantise, grouping};
use crate::game::{Game, Side};
use crate::search::{NetError, NetFormat, Score};
use crate::xiangqi::eval::features::{self, Feature, FeatureGroup};
use crate::xiangqi::eval::first_layout;
use crate::xiangqi::eval::net::{
    self, BUCKETS, FORMAT, INPUTS, Input, MOST_INPUTS, Net, OUTPUT_SCALE, ROW_SCALE, SIDE_INPUTS,
    WIDTHS,
};
use crate::xiangqi::eval::policy as engine_policy;
use crate::xiangqi::{Board, Kind, Move, Piece, Square, Xiangqi};

const DEFAULT_WIDTH: usize = 64;
/// An output weight times a lane must fit in 16 bits.
const CLIP: f32 = 1.98;
/// So must the sum of a lane's bias and inputs.
const ROW_CLIP: f32 = 1.17;
/// Values and offsets are stored as 16-bit points.
const LINEAR_CLIP: f32 = 50.0;

/// Positions are learnt from up to this many plies after a capture.
const LATEST_SAMPLE: u16 = 100;

/// The tensors, in the order of the net file.
const ROWS: usize = 0;
const BIASES: usize = 1;
const VALUES: usize = 2;
const OUTPUT: usize = 3;
const OFFSETS: usize = 4;
/// The first of the policy's, and of the relations'.
const POLICY: usize = 5;
const RELATIONS: usize = POLICY + policy::TENSORS;
const SCALES: [f32; RELATIONS + relations::SCALES.len()] = {
    let mut scales = [engine_policy::SCALE as f32; _];
    scales.split_at_mut(RELATIONS).1.copy_from_slice(&relations::SCALES);
    (scales[ROWS], scales[BIASES]) = (ROW_SCALE as f32, ROW_SCALE as f32);
    (scales[VALUES], scales[OFFSETS]) = (Score::SCALE as f32, Score::SCALE as f32);
    scales[OUTPUT] = OUTPUT_SCALE as f32;
    scales
};

/// The kind of piece that each of a side's slots in a sample is for.
const SLOTS: [Kind; 16] = {
    use Kind::{
        Advisor as A, Cannon as C, Chariot as R, Elephant as E, Horse as H, King, Pawn as P,
    };
    [King, A, A, E, E, H, H, R, R, C, C, P, P, P, P, P]
};
const CAPTURED: u8 = Square::COUNT as u8;

/// A position, turned so that Red is to move, with its target.
pub struct Sample {
    /// For each side, the square of the piece in each slot.
    squares: [[u8; SLOTS.len()]; 2],
    /// The expected result, where the largest number stands for a win.
    target: u16,
    best: Move,
}

/// The inputs that one piece or feature turns on: in Red's view, and in Black's.
type Inputs = [u16; 2];

pub struct Scratch {
    /// Only the first `piece_count` are on the board.
    pieces: [(Square, Piece); 2 * SLOTS.len()],
    piece_count: usize,
    inputs: ArrayVec<Inputs, MOST_INPUTS>,
    bucket: usize,
    /// Both views' clipped accumulators.
    lanes: Matrix,
    /// Of the loss along the logit.
    gradient: f32,
    policy: policy::Scratch,
    relations: relations::Scratch,
}

pub struct XiangqiModel {
    width: usize,
}

/// Calls a method with the net's width as a constant, so that a whole row stays in registers.
macro_rules! with_width {
    ($model:ident.$method:ident($($argument:expr),*)) => {
        match $model.width {
            32 => Self::$method::<32>($($argument),*),
            64 => Self::$method::<64>($($argument),*),
            128 => Self::$method::<128>($($argument),*),
            _ => Self::$method::<256>($($argument),*),
        }
    };
}

impl XiangqiModel {
    const fn of_width(width: usize) -> Self {
        Self { width }
    }

    #[inline(always)]
    fn unpack(sample: &Sample, mirrored: bool, scratch: &mut Scratch) -> Board {
        // Writing every slot and keeping some avoids a branch that cannot be predicted.
        let (pieces, mut count) = (&mut scratch.pieces, 0);
        for side in Side::BOTH {
            for (kind, index) in SLOTS.into_iter().zip(sample.squares[side.index()]) {
                let square = Square::at(usize::from(index % CAPTURED));
                pieces[count] =
                    (if mirrored { square.mirrored() } else { square }, Piece::new(side, kind));
                count += usize::from(index != CAPTURED);
            }
        }
        scratch.piece_count = count;
        let inputs = &mut scratch.inputs;
        inputs.clear();
        for &(square, piece) in &pieces[..count] {
            inputs.push(views(Input::of_piece(piece, square)));
        }
        let board = Board::with_pieces(pieces[..count].iter().copied());
        features::for_each_feature(
            &board,
            #[inline(always)]
            |feature| {
                inputs.push(views(Input::of_feature(feature)));
            },
        );
        scratch.bucket = net::bucket(board.majors(Side::First), board.majors(Side::Second));
        board
    }

    #[inline(always)]
    fn logit<const N: usize>(weights: &[Matrix], scratch: &mut Scratch) -> f32 {
        let active = &scratch.inputs;
        let output = weights[OUTPUT].row(scratch.bucket).as_chunks::<N>().0;
        let rows = weights[ROWS].rows::<N>();
        let mut sums = [0.0; 16];
        for (view, lanes) in scratch.lanes.rows_mut::<N>().iter_mut().enumerate() {
            let mut accumulator = weights[BIASES].rows::<N>()[0];
            for inputs in active {
                add(&mut accumulator, &rows[usize::from(inputs[view])]);
            }
            for (lane, sum) in accumulator.into_iter().enumerate() {
                lanes[lane] = sum.clamp(0.0, 1.0);
            }
            for (lanes, output) in
                lanes.as_chunks::<16>().0.iter().zip(output[view].as_chunks::<16>().0)
            {
                sums = from_fn(|lane| sums[lane] + lanes[lane] * lanes[lane] * output[lane]);
            }
        }
        let values = weights[VALUES].values();
        let mut linear = weights[OFFSETS].values()[scratch.bucket];
        for inputs in active {
            let (value, sign) = value_and_sign(*inputs);
            linear += sign * values[value];
        }
        linear + sums.iter().sum::<f32>()
    }

    #[inline(always)]
    fn add_gradient<const N: usize>(
        weights: &[Matrix],
        scratch: &Scratch,
        gradients: &mut [Gradient],
    ) {
        let &Scratch { bucket, gradient, .. } = scratch;
        let active = &scratch.inputs;
        let output = weights[OUTPUT].row(bucket).as_chunks::<N>().0;
        for (view, lanes) in scratch.lanes.rows::<N>().iter().enumerate() {
            let (mut by_output, mut by_row) = ([0.0; N], [0.0; N]);
            for lane in 0..N {
                let unsaturated = if lanes[lane] < 1.0 { lanes[lane] } else { 0.0 };
                by_output[lane] = gradient * lanes[lane] * lanes[lane];
                by_row[lane] = 2.0 * gradient * unsaturated * output[view][lane];
            }
            add(&mut gradients[OUTPUT].row_mut(bucket).as_chunks_mut().0[view], &by_output);
            add(&mut gradients[BIASES].row_mut(0).as_chunks_mut().0[0], &by_row);
            let inputs = || active.iter().map(|inputs| usize::from(inputs[view]));
            let rows = gradients[ROWS].values_mut(inputs()).as_chunks_mut().0;
            for input in inputs() {
                add(&mut rows[input], &by_row);
            }
        }
        gradients[OFFSETS].row_mut(bucket)[0] += gradient;
        for inputs in active {
            let (value, sign) = value_and_sign(*inputs);
            gradients[VALUES].row_mut(value)[0] += sign * gradient;
        }
    }
}

impl Model for XiangqiModel {
    type Game = Xiangqi;
    type Sample = Sample;
    type Scratch = Scratch;

    const FORMAT: NetFormat = FORMAT;
    const SCALES: &[f32] = &SCALES;

    fn new(width: Option<usize>) -> Result<Self, &'static str> {
        let width = Some(width.unwrap_or(DEFAULT_WIDTH)).filter(|width| WIDTHS.contains(width));
        width.map(Self::of_width).ok_or("32, 64, 128 or 256")
    }

    fn import(file: &[u8]) -> Result<(Self, Vec<Matrix>), NetError> {
        let weights = net::decode(file)?;
        let model = Self::of_width(net::width(weights.len())?);
        let first_lacking = match weights.len() - net::value_weights(model.width) {
            0 => POLICY,
            engine_policy::WEIGHTS => RELATIONS,
            _ => SCALES.len(),
        };
        let tensors = model.tensors();
        let mut matrices = dequantise(&tensors, &SCALES, weights);
        matrices.splice(first_lacking.., untrained(&tensors[first_lacking..]));
        Ok((model, matrices))
    }

    /// The new lanes begin with no weight in the output.
    fn inherit(&self, weights: &mut Vec<Matrix>, narrower: Vec<Matrix>) -> bool {
        let width = narrower[BIASES].values().len();
        if width > self.width {
            return false;
        }
        weights[OUTPUT].values_mut().fill(0.0);
        for (tensor, (wide, narrow)) in weights.iter_mut().zip(narrower).enumerate() {
            if matches!(tensor, VALUES | OFFSETS | POLICY..) {
                *wide = narrow;
            } else {
                let views =
                    wide.values_mut().chunks_mut(self.width).zip(narrow.values().chunks(width));
                views.for_each(|(wide, narrow)| wide[..width].copy_from_slice(narrow));
            }
        }
        true
    }

    fn outgrown_weights(&self, state: &[f32]) -> Option<Vec<f32>> {
        let released_length = 7_584 * self.width + 3_790;
        if state.len() != released_length {
            return None;
        }
        let first_weight = released_length - first_layout::weight_count(self.width);
        let mut weights = first_layout::convert(&state[first_weight..])?;
        weights.extend(untrained(&self.tensors()[POLICY..]).iter().flat_map(Matrix::values));
        Some(weights)
    }

    fn tensors(&self) -> Vec<Tensor> {
        let together = || vec![vec![0; BUCKETS]];

        let layer = |rows, width| Tensor { clip: CLIP, ..Tensor::new(rows, width) };
        let linear = |rows| Tensor { clip: LINEAR_CLIP, decay: 0.0, ..Tensor::new(rows, 1) };
        let value = [
            Tensor {
                initial: (-0.05, 0.05),
                clip: ROW_CLIP,
                decay: 10.0,
                groupings: factoriser(INPUTS),
                own_rate: 0.3,
                own_decay: 12.0,
                ..layer(INPUTS, self.width)
            },
            Tensor { initial: (0.3, 0.3), clip: ROW_CLIP, decay: 0.0, ..layer(1, self.width) },
            Tensor {
                rate: 2.0,
                own_rate: 0.3,
                groupings: factoriser(SIDE_INPUTS),
                ..linear(SIDE_INPUTS)
            },
            Tensor {
                initial: (-0.1, 0.1),
                groupings: together(),
                ..layer(BUCKETS, 2 * self.width)
            },
            Tensor { groupings: together(), ..linear(BUCKETS) },
        ];
        value.into_iter().chain(policy::tensors()).chain(relations::tensors()).collect()
    }

    fn scratch(&self) -> Scratch {
        let lanes = Matrix::zeros(2, self.width);
        Scratch {
            pieces: [(Square::at(0), Piece::new(Side::First, Kind::King)); _],
            piece_count: 0,
            inputs: ArrayVec::new(),
            bucket: 0,
            lanes,
            gradient: 0.0,
            policy: policy::Scratch::new(),
            relations: relations::Scratch::default(),
        }
    }

    fn sample(&self, game: &Xiangqi, label: &Label<Move>) -> Option<Sample> {
        // The search never trusts the net with a check or an exchange still to be resolved.
        if game.in_check() || game.is_capture(label.best) || label.score.is_mate() {
            return None;
        }
        // The net cannot see the move limit that such a score reckons with.
        if game.plies_without_capture() > LATEST_SAMPLE {
            return None;
        }
        let mover = game.side_to_move();
        let mut squares = [[CAPTURED; SLOTS.len()]; 2];
        for (square, piece) in game.pieces() {
            let mut slots = squares[usize::from(piece.side() != mover)].iter_mut().zip(SLOTS);
            let (slot, _) =
                slots.find(|(slot, kind)| *kind == piece.kind() && **slot == CAPTURED)?;
            *slot = square.seen_by(mover).index() as u8;
        }
        let target = (label.target * f32::from(u16::MAX)).round() as u16;
        Some(Sample { squares, target, best: label.best.seen_by(mover) })
    }

    #[inline(always)]
    fn forward(
        &self,
        weights: &[Matrix],
        sample: &Sample,
        symmetry: u32,
        scratch: &mut Scratch,
    ) -> Prediction {
        let mirrored = symmetry % 2 == 1;
        let board = Self::unpack(sample, mirrored, scratch);
        let best = if mirrored { sample.best.mirrored() } else { sample.best };
        let policy = policy::forward(&weights[POLICY..], &board, best, &mut scratch.policy);
        let Scratch { pieces, piece_count, bucket, relations, .. } = scratch;
        let logit =
            relations::forward(&weights[RELATIONS..], &pieces[..*piece_count], *bucket, relations)
                + with_width!(self.logit(weights, scratch));
        let (loss, gradient) = value_loss(logit, f32::from(sample.target) / f32::from(u16::MAX));
        scratch.gradient = gradient;
        Prediction { logit, loss: Loss { value: loss.into(), policy: policy.into() } }
    }

    #[inline(always)]
    fn backward(&self, weights: &[Matrix], scratch: &mut Scratch, gradients: &mut [Gradient]) {
        with_width!(self.add_gradient(weights, scratch, gradients));
        policy::backward(&scratch.policy, &mut gradients[POLICY..]);
        let (weights, gradients) = (&weights[RELATIONS..], &mut gradients[RELATIONS..]);
        relations::backward(weights, &scratch.relations, scratch.gradient, gradients);
    }

    fn quantised(net: Net) -> impl FnMut(&Xiangqi) -> i32 {
        let net = Arc::new(net);
        move |game| net.evaluate(game)
    }
}

/// The parts that a net lacks, with no opinion yet. Were their rows zero too, they could never learn one.
fn untrained(tensors: &[Tensor]) -> Vec<Matrix> {
    random_weights(tensors, &mut fastrand::Rng::with_seed(1))
}

#[inline(always)]
fn views(input: Input) -> Inputs {
    Side::BOTH.map(|viewer| input.row(viewer) as u16)
}

/// An input's entry among the values is its number in its owner's view.
#[inline(always)]
fn value_and_sign([reds, blacks]: Inputs) -> (usize, f32) {
    (reds.min(blacks).into(), if reds < blacks { 1.0 } else { -1.0 })
}

/// Ways to group the first `count` inputs so that rare ones learn from their kin.
///
/// Features are grouped by group, by measure, by setting, and with the neighbours on the measure's
/// scale that share a part of their setting.
fn factoriser(count: usize) -> Vec<Vec<usize>> {
    let mut keys = vec![Default::default(); INPUTS];
    for (piece, square) in net::placements() {
        keys[Input::of_piece(piece, square).row(Side::First)] =
            place_groups(square).map(|group| (piece.index(), (0, group)));
    }
    for side in Side::BOTH {
        for (number, (group, [first, second, value])) in FeatureGroup::catalogue().enumerate() {
            let family = Piece::COUNT + 2 * group as usize + side.index();
            let pairs = [
                (0, 0),
                (0, value),
                (first, second),
                (first, value.div_ceil(2)),
                (second, value / 2),
            ];
            keys[Input::of_feature(Feature::new(side, number)).row(Side::First)] =
                pairs.map(|pair| (family, pair));
        }
    }
    numbered(&keys[..count])
}

/// A piece's places are grouped all together, by rank, with their mirror images, and in two
/// staggered sets of patches.
fn place_groups(square: Square) -> [usize; 5] {
    let (rank, wing) = (usize::from(square.rank()), usize::from(square.file().abs_diff(4)));
    let patch = |shift: usize| 5 * ((rank + shift) >> 1) + ((wing + shift) >> 1);
    [0, rank, rank * 5 + wing, patch(0), patch(1)]
}

/// The groupings in which rows with the same key are together, from each row's key in each of them.
fn numbered<K: Copy + Eq + Hash, const WAYS: usize>(keys: &[[K; WAYS]]) -> Vec<Vec<usize>> {
    (0..WAYS).map(|way| grouping(keys.iter().map(|keys| keys[way]))).collect()
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::super::model::assert_gradients_match;
    use super::*;

    /// Positions from all stages of some random games, with their samples.
    fn random_samples(model: &XiangqiModel, rng: &mut Rng) -> Vec<(Xiangqi, Sample)> {
        let mut samples = Vec::new();
        for _ in 0..4 {
            let mut game = Xiangqi::default();
            while let Some(best) =
                rng.choice(game.legal_moves()).filter(|_| game.outcome().is_none())
            {
                let label = Label::new(best, Score::DRAW, rng.f32());
                let sample = model.sample(&game, &label).filter(|_| rng.usize(..20) == 0);
                samples.extend(sample.map(|sample| (game.clone(), sample)));
                game.play(best).unwrap();
            }
        }
        assert!(samples.len() > 20);
        samples
    }

    #[test]
    fn gradients_match_finite_differences() {
        let model = XiangqiModel::of_width(32);
        let samples = random_samples(&model, &mut Rng::with_seed(1));
        let samples: Vec<_> = samples.into_iter().map(|(_, sample)| sample).collect();
        assert_gradients_match(&model, &samples);
    }

    #[test]
    fn the_engine_computes_what_the_float_net_does_from_the_same_weights() {
        let mut rng = Rng::with_seed(2);
        // With relations, each of up to 448 observers' lanes is rounded by as much as 0.2 points.
        let cases = WIDTHS.map(|width| [(width, false, 1.1), (width, true, 12.0)]);
        for (width, has_relations, tolerance) in cases.concat() {
            let model = XiangqiModel::of_width(width);
            let mut weights = random_weights(&model.tensors(), &mut rng);
            for weight in weights.iter_mut().flat_map(Matrix::values_mut) {
                *weight += 0.3 * (rng.f32() - 0.5);
            }
            if !has_relations {
                weights[RELATIONS..].iter_mut().for_each(|tensor| tensor.values_mut().fill(0.0));
            }
            let file = model.export(&weights);
            let (model, weights) = XiangqiModel::import(&file).unwrap();
            assert_eq!(model.export(&weights), file);

            let (net, mut scratch) = (Arc::new(Net::load(&file).unwrap()), model.scratch());
            for (game, sample) in random_samples(&model, &mut rng) {
                let mirrored = game.history().iter().map(|mv| mv.mirrored());
                let mut reflection = Xiangqi::default();
                mirrored.for_each(|mv| reflection.play(mv).unwrap());
                for (symmetry, game) in (0..).zip([game, reflection]) {
                    let logit = model.forward(&weights, &sample, symmetry, &mut scratch).logit;
                    let error = logit * Score::SCALE as f32 - net.evaluate(&game) as f32;
                    assert!(error.abs() < tolerance, "{error} in {}", game.setup_text());
                }
            }
        }
    }

    #[test]
    fn a_net_whose_sums_could_overflow_is_refused() {
        let model = XiangqiModel::of_width(256);
        let mut weights = random_weights(&model.tensors(), &mut Rng::with_seed(3));
        weights[ROWS].values_mut().fill(ROW_CLIP);
        weights[BIASES].values_mut().fill(ROW_CLIP);
        assert!(Net::load(&model.export(&weights)).is_ok());
        weights[OUTPUT].row_mut(5).fill(CLIP);
        assert!(matches!(Net::load(&model.export(&weights)), Err(NetError::Overflow(_))));
    }

    #[test]
    fn relations_whose_lanes_could_overflow_are_refused() {
        let model = XiangqiModel::of_width(32);
        let tensors = model.tensors();
        let mut weights = random_weights(&tensors, &mut Rng::with_seed(4));
        for (weights, tensor) in weights.iter_mut().zip(&tensors).skip(RELATIONS) {
            weights.values_mut().fill(-tensor.clip);
        }
        assert!(Net::load(&model.export(&weights)).is_ok());
        weights[RELATIONS].row_mut(7)[0] = 1.0;
        assert!(matches!(Net::load(&model.export(&weights)), Err(NetError::Overflow(_))));
    }

    #[test]
    fn a_net_that_gains_a_policy_or_relations_evaluates_as_before() {
        let weights = net::decode(net::BUILT_IN_FILE).unwrap();
        let value_weights = net::value_weights(net::width(weights.len()).unwrap());
        for length in [value_weights, value_weights + engine_policy::WEIGHTS] {
            let file = FORMAT.encode(&weights[..length]);
            let (model, matrices) = XiangqiModel::import(&file).unwrap();
            let [before, after] =
                [file, model.export(&matrices)].map(|file| Arc::new(Net::load(&file).unwrap()));
            for (game, _) in random_samples(&model, &mut Rng::with_seed(5)) {
                assert_eq!(after.evaluate(&game), before.evaluate(&game));
            }
        }
    }

    #[test]
    fn only_quiet_positions_are_learnt_from() {
        let model = XiangqiModel::of_width(32);
        let is_kept = |moves: &str, best: &str, score| {
            let game =
                Xiangqi::parse(Xiangqi::VARIANT, &format!("startpos moves {moves}")).unwrap();
            let label = Label::new(game.parse_move(best).unwrap(), score, 0.5);
            model.sample(&game, &label).is_some()
        };
        assert!(is_kept("h2e2", "h9g7", Score::DRAW));
        assert!(!is_kept("h2e2", "h9g7", Score::win_in(9)));
        assert!(!is_kept("h2e2", "b7b0", Score::DRAW));
        assert!(!is_kept("h2e2 h7e7 e2e6", "e7f7", Score::DRAW));
    }

    #[test]
    fn a_hundred_million_samples_fit_in_four_gigabytes() {
        assert!(size_of::<Sample>() * 100_000_000 < 3_700_000_000);
    }
}
