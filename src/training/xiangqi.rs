//! The floating-point twin of the xiangqi net.
//!
//! Each side's view of the pieces is summed into an accumulator. The squares of its clipped lanes
//! feed an output chosen by the material, and a plain piece-square term is added.

use std::array::from_fn;

use super::model::{Loss, Model, Verdict, value_loss};
use super::played::Label;
use super::tensor::{Gradient, Matrix, Tensor};
use crate::game::{Game, Side};
use crate::search::{NetError, Score};
use crate::xiangqi::net::{
    self, BUCKETS, FORMAT, INPUTS, Net, OUTPUT_SCALE, PLACES, ROW_SCALE, WIDTHS,
};
use crate::xiangqi::{Kind, Move, Piece, Square, Xiangqi};

const DEFAULT_WIDTH: usize = 128;
/// An output weight times a lane must fit in 16 bits.
const CLIP: f32 = 1.98;
/// Values and offsets are stored as 16-bit points.
const LINEAR_CLIP: f32 = 50.0;

/// The tensors, in the order of the net file.
const ROWS: usize = 0;
const BIASES: usize = 1;
const VALUES: usize = 2;
const OUTPUT: usize = 3;
const OFFSETS: usize = 4;
const SCALES: [f32; 5] = {
    let points = Score::SCALE as f32;
    [ROW_SCALE as f32, ROW_SCALE as f32, points, OUTPUT_SCALE as f32, points]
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
}

/// The inputs that one piece turns on: in Red's view, and in Black's.
type Inputs = [u16; 2];

pub struct Scratch {
    pieces: [Inputs; 2 * SLOTS.len()],
    count: usize,
    /// How many of the pieces, from the first on, are the mover's.
    movers: usize,
    bucket: usize,
    /// Both views' clipped accumulators.
    lanes: Matrix,
    /// Of the loss along the logit.
    slope: f32,
}

pub struct XiangqiModel {
    width: usize,
    /// By reflection, piece and square.
    inputs: Box<[[[Inputs; Square::COUNT + 1]; Piece::COUNT]; 2]>,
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
    fn of_width(width: usize) -> Self {
        let mut inputs = Box::new([[[[0; 2]; Square::COUNT + 1]; Piece::COUNT]; 2]);
        for (piece, square) in placements() {
            for (table, shown) in inputs.iter_mut().zip([square, square.mirrored()]) {
                table[piece.index()][square.index()] =
                    Side::BOTH.map(|viewer| net::input(viewer, piece, shown) as u16);
            }
        }
        Self { width, inputs }
    }

    #[inline(always)]
    fn unpack(&self, sample: &Sample, mirrored: bool, scratch: &mut Scratch) {
        let inputs = &self.inputs[usize::from(mirrored)];
        let (mut count, mut majors) = (0, [0; 2]);
        for side in Side::BOTH {
            scratch.movers = count;
            for (kind, square) in SLOTS.into_iter().zip(sample.squares[side.index()]) {
                // Writing every slot and keeping some avoids a branch that cannot be predicted.
                scratch.pieces[count] = inputs[Piece::new(side, kind).index()][usize::from(square)];
                count += usize::from(square != CAPTURED);
                majors[side.index()] += u8::from(square != CAPTURED && kind.is_major());
            }
        }
        scratch.count = count;
        scratch.bucket = net::bucket(majors[0], majors[1]);
    }

    #[inline(always)]
    fn logit<const N: usize>(weights: &[Matrix], scratch: &mut Scratch) -> f32 {
        let pieces = &scratch.pieces[..scratch.count];
        let output = weights[OUTPUT].row(scratch.bucket).as_chunks::<N>().0;
        let rows = weights[ROWS].rows::<N>();
        let mut sums = [0.0; 16];
        for (view, lanes) in scratch.lanes.rows_mut::<N>().iter_mut().enumerate() {
            let mut accumulator = weights[BIASES].rows::<N>()[0];
            for inputs in pieces {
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
        for (index, inputs) in pieces.iter().enumerate() {
            let (place, sign) = place_and_sign(*inputs, index < scratch.movers);
            linear += sign * values[place];
        }
        linear + sums.iter().sum::<f32>()
    }

    #[inline(always)]
    fn add_gradient<const N: usize>(
        weights: &[Matrix],
        scratch: &Scratch,
        gradients: &mut [Gradient],
    ) {
        let &Scratch { bucket, slope, .. } = scratch;
        let pieces = &scratch.pieces[..scratch.count];
        let output = weights[OUTPUT].row(bucket).as_chunks::<N>().0;
        for (view, lanes) in scratch.lanes.rows::<N>().iter().enumerate() {
            let (mut by_output, mut by_row) = ([0.0; N], [0.0; N]);
            for lane in 0..N {
                let unsaturated = if lanes[lane] < 1.0 { lanes[lane] } else { 0.0 };
                by_output[lane] = slope * lanes[lane] * lanes[lane];
                by_row[lane] = 2.0 * slope * unsaturated * output[view][lane];
            }
            add(&mut gradients[OUTPUT].row_mut(bucket).as_chunks_mut().0[view], &by_output);
            add(&mut gradients[BIASES].row_mut(0).as_chunks_mut().0[0], &by_row);
            let inputs = || pieces.iter().map(|inputs| usize::from(inputs[view]));
            let rows = gradients[ROWS].values_mut(inputs()).as_chunks_mut().0;
            for input in inputs() {
                add(&mut rows[input], &by_row);
            }
        }
        gradients[OFFSETS].row_mut(bucket)[0] += slope;
        for (index, inputs) in pieces.iter().enumerate() {
            let (place, sign) = place_and_sign(*inputs, index < scratch.movers);
            gradients[VALUES].row_mut(place)[0] += sign * slope;
        }
    }
}

impl Model for XiangqiModel {
    type Game = Xiangqi;
    type Sample = Sample;
    type Scratch = Scratch;

    fn new(width: Option<usize>) -> Result<Self, &'static str> {
        let width = Some(width.unwrap_or(DEFAULT_WIDTH)).filter(|width| WIDTHS.contains(width));
        width.map(Self::of_width).ok_or("32, 64, 128 or 256")
    }

    fn import(file: &[u8]) -> Result<(Self, Vec<Matrix>), NetError> {
        let weights = FORMAT.decode(file)?;
        let model =
            Self::of_width(net::width(weights.len()).ok_or(NetError::Layout(FORMAT.layout))?);
        let mut weights = weights.into_iter();
        let take = |(tensor, scale)| Matrix::dequantised(tensor, &mut weights, scale);
        let matrices = model.tensors().iter().zip(SCALES).map(take).collect();
        Ok((model, matrices))
    }

    fn export(&self, weights: &[Matrix]) -> Vec<u8> {
        let quantised =
            weights.iter().zip(SCALES).flat_map(|(matrix, scale)| matrix.quantised(scale));
        FORMAT.encode(&quantised.collect::<Vec<_>>())
    }

    fn tensors(&self) -> Vec<Tensor> {
        let by_input = |group: fn(Square) -> Square, rows: usize| {
            let mut groups = vec![0; INPUTS];
            let mut seen = Vec::new();
            for (piece, square) in placements() {
                let key = (piece, group(square));
                let known = seen.iter().position(|&other| other == key);
                groups[net::input(Side::First, piece, square)] = known.unwrap_or(seen.len());
                seen.extend(known.is_none().then_some(key));
            }
            groups.truncate(rows);
            groups
        };
        let anywhere = |_| Square::at(0);
        let on_rank = |square: Square| Square::at(square.index() - usize::from(square.file()));
        let on_either_wing = |square: Square| square.min(square.mirrored());
        let kin =
            |rows| [anywhere, on_rank, on_either_wing].map(|group| by_input(group, rows)).to_vec();
        let together = || vec![vec![0; BUCKETS]];

        let layer = |rows, width| Tensor { clip: CLIP, ..Tensor::new(rows, width) };
        let linear = |rows| Tensor { clip: LINEAR_CLIP, decay: 0.0, ..Tensor::new(rows, 1) };
        vec![
            Tensor { initial: (-0.05, 0.05), groupings: kin(INPUTS), ..layer(INPUTS, self.width) },
            Tensor { initial: (0.3, 0.3), decay: 0.0, ..layer(1, self.width) },
            Tensor { rate: 2.0, groupings: kin(PLACES), ..linear(PLACES) },
            Tensor {
                initial: (-0.1, 0.1),
                groupings: together(),
                ..layer(BUCKETS, 2 * self.width)
            },
            Tensor { groupings: together(), ..linear(BUCKETS) },
        ]
    }

    fn scratch(&self) -> Scratch {
        let lanes = Matrix::zeros(2, self.width);
        Scratch {
            pieces: [[0; 2]; 2 * SLOTS.len()],
            count: 0,
            movers: 0,
            bucket: 0,
            lanes,
            slope: 0.0,
        }
    }

    fn sample(&self, game: &Xiangqi, label: &Label<Move>) -> Option<Sample> {
        // The search never trusts the net with a check or an exchange still to be resolved.
        if game.in_check() || game.is_capture(label.best) || label.score.is_forced() {
            return None;
        }
        let mover = game.side_to_move();
        let mut squares = [[CAPTURED; SLOTS.len()]; 2];
        for (square, piece) in game.pieces() {
            let mut slots = squares[usize::from(piece.side != mover)].iter_mut().zip(SLOTS);
            let (slot, _) = slots.find(|(slot, kind)| *kind == piece.kind && **slot == CAPTURED)?;
            *slot = square.seen_by(mover).index() as u8;
        }
        Some(Sample { squares, target: (label.target * f32::from(u16::MAX)).round() as u16 })
    }

    #[inline(always)]
    fn forward(
        &self,
        weights: &[Matrix],
        sample: &Sample,
        symmetry: u32,
        scratch: &mut Scratch,
    ) -> Verdict {
        self.unpack(sample, symmetry % 2 == 1, scratch);
        let logit = with_width!(self.logit(weights, scratch));
        let (loss, slope) = value_loss(logit, f32::from(sample.target) / f32::from(u16::MAX));
        scratch.slope = slope;
        Verdict { logit, loss: Loss { value: loss.into(), policy: 0.0 } }
    }

    #[inline(always)]
    fn backward(&self, weights: &[Matrix], scratch: &mut Scratch, gradients: &mut [Gradient]) {
        with_width!(self.add_gradient(weights, scratch, gradients));
    }

    fn quantised(net: Net) -> impl FnMut(&Xiangqi) -> i32 {
        move |game| net.evaluate(game)
    }
}

/// Every piece on every square that it can reach, Red's first.
fn placements() -> impl Iterator<Item = (Piece, Square)> {
    let pieces =
        Side::BOTH.into_iter().flat_map(|side| Kind::ALL.map(|kind| Piece::new(side, kind)));
    let everywhere = pieces.flat_map(|piece| Square::all().map(move |square| (piece, square)));
    everywhere.filter(|(piece, square)| piece.can_stand_on(*square))
}

/// A piece's entry among the values is its input in its owner's view.
#[inline(always)]
fn place_and_sign(inputs: Inputs, movers: bool) -> (usize, f32) {
    (inputs[0].min(inputs[1]).into(), if movers { 1.0 } else { -1.0 })
}

#[inline(always)]
fn add<const N: usize>(target: &mut [f32; N], source: &[f32; N]) {
    for lane in 0..N {
        target[lane] += source[lane];
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::super::model::assert_gradients_match;
    use super::super::optimiser::random_weights;
    use super::*;

    /// Positions from all stages of some random games, with their samples.
    fn random_samples(model: &XiangqiModel, rng: &mut Rng) -> Vec<(Xiangqi, Sample)> {
        let mut samples = Vec::new();
        for _ in 0..4 {
            let mut game = Xiangqi::default();
            while let Some(best) =
                rng.choice(game.legal_moves()).filter(|_| game.outcome().is_none())
            {
                let label = Label { best, score: Score::DRAW, target: rng.f32() };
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
        for width in WIDTHS {
            let model = XiangqiModel::of_width(width);
            let mut weights = random_weights(&model.tensors(), &mut rng);
            for weight in weights.iter_mut().flat_map(Matrix::values_mut) {
                *weight += 0.3 * (rng.f32() - 0.5);
            }
            let file = model.export(&weights);
            let (model, weights) = XiangqiModel::import(&file).unwrap();
            assert_eq!(model.export(&weights), file);

            let (net, mut scratch) = (Net::load(&file).unwrap(), model.scratch());
            for (game, sample) in random_samples(&model, &mut rng) {
                let mirrored = game.history().iter().map(|mv| mv.mirrored());
                let mut reflection = Xiangqi::default();
                mirrored.for_each(|mv| reflection.play(mv).unwrap());
                for (symmetry, game) in (0..).zip([game, reflection]) {
                    let logit = model.forward(&weights, &sample, symmetry, &mut scratch).logit;
                    let error = logit * Score::SCALE as f32 - net.evaluate(&game) as f32;
                    assert!(error.abs() < 1.1, "{error} in {}", game.setup_text());
                }
            }
        }
    }

    #[test]
    fn a_net_whose_sums_could_overflow_is_refused() {
        let model = XiangqiModel::of_width(256);
        let mut weights = random_weights(&model.tensors(), &mut Rng::with_seed(3));
        weights[ROWS].values_mut().fill(CLIP);
        weights[BIASES].values_mut().fill(CLIP);
        assert!(Net::load(&model.export(&weights)).is_ok());
        weights[OUTPUT].row_mut(5).fill(CLIP);
        assert!(matches!(Net::load(&model.export(&weights)), Err(NetError::Overflow(_))));
    }

    #[test]
    fn only_quiet_positions_are_learnt_from() {
        let model = XiangqiModel::of_width(32);
        let is_kept = |moves: &str, best: &str, score| {
            let game =
                Xiangqi::parse(Xiangqi::VARIANT, &format!("startpos moves {moves}")).unwrap();
            let label = Label { best: game.parse_move(best).unwrap(), score, target: 0.5 };
            model.sample(&game, &label).is_some()
        };
        assert!(is_kept("h2e2", "h9g7", Score::DRAW));
        assert!(!is_kept("h2e2", "h9g7", Score::win_in(9)));
        assert!(!is_kept("h2e2", "b7b0", Score::DRAW));
        assert!(!is_kept("h2e2 h7e7 e2e6", "e7f7", Score::DRAW));
    }

    #[test]
    fn a_hundred_million_samples_fit_in_four_gigabytes() {
        assert!(size_of::<Sample>() * 100_000_000 < 3_500_000_000);
    }
}
