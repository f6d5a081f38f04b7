//! The floating-point twin of the gomoku net.

mod features;
mod groupings;
mod layers;

use super::lanes::{Lanes, each_lane, through_square};
use super::model::{Loss, Model, Prediction, policy_loss, value_loss};
use super::played::Label;
use super::tensor::{Gradient, Matrix, Tensor, add_scaled, dequantise, total};
use crate::gomoku::eval::ring::RINGS;
use crate::gomoku::eval::shapes::SHAPES;
use crate::gomoku::eval::tension::TENSIONS;
use crate::gomoku::eval::{
    self, FORMAT, HEADS, LAYER_WEIGHTS, OUTPUT_WEIGHTS, ROW_SCALE, UNIT, WEIGHT_SCALE,
};
use crate::gomoku::{Gomoku, Point};
use crate::search::{NetError, NetFormat};
use crate::simd::LANES;
use features::{Extractor, Features, Sample};
use layers::{
    PointTensors, clipped_sums, layer, layer_back, rectified, rows_back, through_rectifier,
};

/// The tensors, in the order of the net file.
const VALUE_ROWS: usize = 0;
const POLICY_ROWS: usize = 1;
const FIRST: usize = 2;
const SECOND: usize = 3;
const POLICY: usize = 4;
const OUTPUT: usize = 5;
const FIRST_OF_OTHER: usize = 6;
const POLICY_RINGS: usize = 7;
const VALUE_RINGS: usize = 8;
const TENSION_ROWS: usize = 9;
const SCALES: [f32; 10] = {
    let (row, weight) = (ROW_SCALE as f32, WEIGHT_SCALE as f32);
    [row, row, weight, weight, weight, weight, weight, row, row, UNIT as f32]
};

const FOR_VALUE: PointTensors = [VALUE_ROWS, VALUE_RINGS];
const FOR_POLICY: PointTensors = [POLICY_ROWS, POLICY_RINGS];

/// Keeps the sum of a layer within 32 bits.
const CLIP: f32 = 1.95;
/// These keep the sum of four shapes' rows and a ring's within 16.
const SHAPE_CLIP: f32 = 1.7;
const RING_CLIP: f32 = 1.15;

pub struct Scratch {
    features: Features,
    head_index: usize,
    tension_rows: [usize; 2],
    /// The clipped sums of each point's value rows in both views, and of each choice's policy rows.
    /// The backward pass turns them into the gradients along those sums.
    points: [Vec<Lanes>; 2],
    choices: Vec<Lanes>,
    accumulators: [Lanes; 2],
    first: Lanes,
    second: Lanes,
    policy_weights: Lanes,
    /// Of the loss along the logit, and along each choice's logit.
    value_gradient: f32,
    policy_gradients: Vec<f32>,
}

pub struct GomokuModel {
    extractor: Extractor,
}

impl Model for GomokuModel {
    type Game = Gomoku;
    type Sample = Sample;
    type Scratch = Scratch;

    const FORMAT: NetFormat = FORMAT;
    const SCALES: &[f32] = &SCALES;

    fn new(width: Option<usize>) -> Result<Self, &'static str> {
        let fits = width.is_none_or(|width| width == LANES);
        fits.then(|| Self { extractor: Extractor::new() }).ok_or("32")
    }

    fn import(file: &[u8]) -> Result<(Self, Vec<Matrix>), NetError> {
        let model = Self { extractor: Extractor::new() };
        let matrices = dequantise(&model.tensors(), &SCALES, eval::decode(file)?);
        Ok((model, matrices))
    }

    fn outgrown_weights(&self, state: &[f32]) -> Option<Vec<f32>> {
        const RELEASED_LENGTH: usize = 2_167_831;
        (state.len() == RELEASED_LENGTH).then(|| {
            let mut weights = state[RELEASED_LENGTH - eval::LEAST_WEIGHTS..].to_vec();
            weights.resize(eval::WEIGHTS, 0.0);
            weights
        })
    }

    fn tensors(&self) -> Vec<Tensor> {
        let by_shape = groupings::of_shapes();
        let rows = |initial| Tensor {
            initial,
            clip: SHAPE_CLIP,
            rate: 0.3,
            groupings: by_shape.clone(),
            own_rate: 0.25,
            own_decay: 120.0,
            ..Tensor::new(SHAPES, LANES)
        };
        let by_role = |width, spread: f32| Tensor {
            initial: (-spread, spread),
            clip: CLIP,
            rate: 0.5,
            groupings: vec![vec![0; HEADS]],
            ..Tensor::new(HEADS, width)
        };
        let rings = Tensor {
            clip: RING_CLIP,
            rows: RINGS,
            groupings: groupings::of_rings(),
            rate: 0.6,
            ..rows((0.0, 0.0))
        };
        let of_policy = |tensor| Tensor { is_of_policy: true, ..tensor };
        vec![
            rows((0.03, 0.05)),
            of_policy(rows((0.08, 0.12))),
            by_role(LAYER_WEIGHTS, 0.25),
            by_role(LAYER_WEIGHTS, 0.3),
            of_policy(by_role(LAYER_WEIGHTS, 0.3)),
            by_role(OUTPUT_WEIGHTS, 0.3),
            by_role(LAYER_WEIGHTS, 0.0),
            of_policy(rings.clone()),
            rings,
            Tensor {
                rows: 2 * HEADS * TENSIONS,
                groupings: groupings::of_tensions(),
                rate: 0.6,
                ..rows((0.0, 0.0))
            },
        ]
    }

    fn scratch(&self) -> Scratch {
        Scratch {
            features: Features::new(),
            head_index: 0,
            tension_rows: [0; 2],
            points: Default::default(),
            choices: Vec::new(),
            accumulators: [[0.0; LANES]; 2],
            first: [0.0; LANES],
            second: [0.0; LANES],
            policy_weights: [0.0; LANES],
            value_gradient: 0.0,
            policy_gradients: Vec::new(),
        }
    }

    fn sample(&self, game: &Gomoku, label: &Label<Point>) -> Option<Sample> {
        Sample::new(game, label)
    }

    fn compact(games: &mut [Vec<Sample>]) {
        Sample::share_points(games);
    }

    /// The net gives all reflections of a position the same value, so none is drawn.
    #[inline(always)]
    fn forward(
        &self,
        weights: &[Matrix],
        sample: &Sample,
        _: u32,
        scratch: &mut Scratch,
    ) -> Prediction {
        self.extractor.extract(sample, &mut scratch.features);
        let head_index = usize::from(sample.head_index);
        let mut first = [0.0; LANES];
        for (view, half) in [FIRST, FIRST_OF_OTHER].into_iter().enumerate() {
            let (shapes, points) = (&scratch.features.points[view], &mut scratch.points[view]);
            clipped_sums(weights, FOR_VALUE, shapes, points);
            let mut accumulator = [0.0; LANES];
            for lanes in &*points {
                accumulator = each_lane(|lane| accumulator[lane] + lanes[lane] * lanes[lane]);
            }
            scratch.accumulators[view] = rectified(accumulator);
            let sums = layer(weights[half].row(head_index), &scratch.accumulators[view]);
            scratch.tension_rows[view] =
                (2 * head_index + view) * TENSIONS + usize::from(sample.tensions[view]);
            let tension = weights[TENSION_ROWS].row(scratch.tension_rows[view]);
            first = each_lane(|lane| first[lane] + sums[lane] + tension[lane]);
        }
        scratch.head_index = head_index;
        scratch.first = rectified(first);
        scratch.second = rectified(layer(weights[SECOND].row(head_index), &scratch.first));
        let output = weights[OUTPUT].row(head_index);
        let logit =
            output[LANES] + total(each_lane::<LANES>(|lane| output[lane] * scratch.second[lane]));
        let (value, gradient) = value_loss(logit, sample.target());
        scratch.value_gradient = gradient;
        let mut policy = 0.0;
        if !scratch.features.policy.is_empty() {
            policy = policy_forward(weights, scratch);
        }
        Prediction { logit, loss: Loss { value: value.into(), policy: policy.into() } }
    }

    #[inline(always)]
    fn backward(&self, weights: &[Matrix], scratch: &mut Scratch, gradients: &mut [Gradient]) {
        let (head_index, gradient) = (scratch.head_index, scratch.value_gradient);
        let (output, by_output) =
            (weights[OUTPUT].row(head_index), gradients[OUTPUT].row_mut(head_index));
        for (sum, input) in by_output.iter_mut().zip(scratch.second.into_iter().chain([1.0])) {
            *sum += gradient * input;
        }
        let by_second =
            through_rectifier(each_lane(|lane| gradient * output[lane]), &scratch.second);
        let mut by_first =
            layer_back(weights, gradients, (SECOND, head_index), &scratch.first, &by_second);

        if !scratch.features.policy.is_empty() {
            let mut by_weights = [0.0; LANES];
            for (lanes, &gradient) in scratch.choices.iter_mut().zip(&scratch.policy_gradients) {
                by_weights =
                    each_lane(|lane| by_weights[lane] + gradient * lanes[lane] * lanes[lane]);
                *lanes = through_square(
                    each_lane(|lane| gradient * scratch.policy_weights[lane]),
                    lanes,
                );
            }
            rows_back(gradients, FOR_POLICY, &scratch.features.choices, &scratch.choices);
            let by_policy =
                layer_back(weights, gradients, (POLICY, head_index), &scratch.first, &by_weights);
            by_first = each_lane(|lane| by_first[lane] + by_policy[lane]);
        }

        let by_first = through_rectifier(by_first, &scratch.first);
        for (view, half) in [FIRST, FIRST_OF_OTHER].into_iter().enumerate() {
            let (accumulator, points) = (&scratch.accumulators[view], &mut scratch.points[view]);
            let by_accumulator =
                layer_back(weights, gradients, (half, head_index), accumulator, &by_first);
            let by_accumulator = through_rectifier(by_accumulator, accumulator);
            for lanes in &mut *points {
                *lanes = through_square(by_accumulator, lanes);
            }
            rows_back(gradients, FOR_VALUE, &scratch.features.points[view], points);
            add_scaled(gradients[TENSION_ROWS].row_mut(scratch.tension_rows[view]), 1.0, &by_first);
        }
    }
}

/// The cross-entropy of the policy's target among the choices. Its gradients are left in `scratch`.
#[inline(always)]
fn policy_forward(weights: &[Matrix], scratch: &mut Scratch) -> f32 {
    let Scratch { choices, policy_gradients: gradients, policy_weights, .. } = scratch;
    *policy_weights = layer(weights[POLICY].row(scratch.head_index), &scratch.first);
    clipped_sums(weights, FOR_POLICY, &scratch.features.choices, choices);
    gradients.resize(choices.len(), 0.0);
    for (logit, lanes) in gradients.iter_mut().zip(choices.iter()) {
        *logit = total(each_lane::<LANES>(|lane| lanes[lane] * lanes[lane] * policy_weights[lane]));
    }
    policy_loss(gradients, &scratch.features.policy)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::super::model::assert_gradients_match;
    use super::super::optimiser::random_weights;
    use super::*;
    use crate::game::Game;
    use crate::gomoku::Rule;
    use crate::gomoku::board::candidates::{Candidates, Points};
    use crate::gomoku::eval::{Evaluator, Net, POLICY_SCALE};
    use crate::search::Score;
    use crate::simd::InstructionSet;

    /// Openings under every rule, each with the moves to choose from and its sample.
    fn random_samples(rng: &mut Rng) -> Vec<(Gomoku, Points, Sample)> {
        let variants = Rule::ALL.into_iter().cycle().zip([15, 22, 15, 7, 20, 9, 15, 15]);
        let sample = |(rule, size): (Rule, u8)| {
            let (game, mut choices) =
                (Gomoku::random_opening(rule.variant(size).unwrap(), rng), Points::new());
            game.board().list_choices(&Candidates::of(game.board()), &mut choices);
            let moves = rng.choose_multiple(choices.iter().copied(), 2);
            let mut label = Label::new(moves[0], Score::DRAW, rng.f32());
            label.runners_up.extend(moves.get(1).map(|&point| (point, 0.3)));
            let sample = Sample::new(&game, &label).unwrap();
            (game, choices, sample)
        };
        variants.map(sample).collect()
    }

    #[test]
    fn gradients_match_finite_differences() {
        let samples = random_samples(&mut Rng::with_seed(1)).into_iter().map(|(.., sample)| sample);
        assert_gradients_match(&GomokuModel::new(None).unwrap(), &samples.collect::<Vec<_>>());
    }

    #[test]
    fn the_engine_computes_what_the_float_net_does_from_the_same_weights() {
        let (mut rng, model) = (Rng::with_seed(2), GomokuModel::new(None).unwrap());
        let mut weights = random_weights(&model.tensors(), &mut rng);
        for weight in weights.iter_mut().flat_map(Matrix::values_mut) {
            *weight += 0.4 * (rng.f32() - 0.5);
        }
        let file = model.export(&weights);
        let (model, weights) = GomokuModel::import(&file).unwrap();
        let mut evaluator =
            Evaluator::new(Net::load(&file).unwrap().into(), InstructionSet::best());
        let mut scratch = model.scratch();
        for (game, choices, sample) in random_samples(&mut rng) {
            let logit = model.forward(&weights, &sample, 0, &mut scratch).logit;
            evaluator.keep(0);
            let value = evaluator.value(game.board()).0 as f32 / Score::SCALE as f32;
            assert!((value - logit).abs() < 0.03, "{value} against {logit} in {game:?}");

            assert_eq!(scratch.choices.len(), choices.len());
            let mut logits = vec![0; choices.len()];
            evaluator.policy(game.board(), &choices, &mut logits);
            for ((lanes, logit), point) in scratch.choices.iter().zip(logits).zip(choices) {
                let float = total(each_lane::<LANES>(|lane| {
                    lanes[lane] * lanes[lane] * scratch.policy_weights[lane]
                }));
                let error = logit as f32 / POLICY_SCALE as f32 - float;
                assert!(error.abs() < 0.1, "{point} is off by {error} in {game:?}");
            }
        }
    }

    #[test]
    fn samples_are_small_and_show_the_same_once_they_share_their_points() {
        let (mut rng, model) = (Rng::with_seed(4), GomokuModel::new(None).unwrap());
        let shown = |sample: &Sample| {
            let mut features = Features::new();
            model.extractor.extract(sample, &mut features);
            (features.points, features.choices, features.policy)
        };
        let mut games: [Vec<Sample>; 20] = Default::default();
        for samples in &mut games[1..] {
            let mut game = Gomoku::start(Rule::ALL[0].variant(9).unwrap());
            while game.outcome().is_none() {
                let best = rng.choice(game.legal_moves()).unwrap();
                let label = Label::new(best, Score::DRAW, 0.5);
                samples.extend(Sample::new(&game, &label));
                game.play(best).unwrap();
                // What follows is then a branch of the line so far.
                if rng.u8(..10) == 0 {
                    game.undo();
                    game.undo();
                }
            }
        }
        let before: Vec<_> = games.iter().flatten().map(shown).collect();
        let parries = before.iter().filter(|shown| shown.0[0].len() > 20 && shown.1.len() < 8);
        assert!(parries.count() > 5, "too few positions have a three to answer");
        GomokuModel::compact(&mut games);
        assert_eq!(games.iter().flatten().map(shown).collect::<Vec<_>>(), before);
        assert!(size_of::<Sample>() <= 32);
    }

    #[test]
    fn a_set_up_shows_the_net_what_the_same_stones_played_in_turn_do() {
        let shown = |text| {
            let game = Gomoku::parse(Rule::Renju.variant(15).unwrap(), text).unwrap();
            let mut label = Label::new(game.parse_move("g7").unwrap(), Score::DRAW, 0.5);
            label.runners_up.push((game.parse_move("j9").unwrap(), 1.0 / 3.0));
            let mut features = Features::new();
            Extractor::new().extract(&Sample::new(&game, &label).unwrap(), &mut features);
            (features.points, features.choices, features.policy)
        };
        let played = shown("h8h9i9i10j8");
        assert_eq!(shown("h8i9j8/h9i10/w"), played);
        assert_eq!(shown("h9i10/h8i9j8/b"), played);
        assert_eq!(
            played.2.iter().map(|entry| entry.1).collect::<Vec<_>>(),
            [1.0 / 3.0, 2.0 / 3.0]
        );
    }

    #[test]
    fn only_weights_beyond_the_clip_can_overflow() {
        let model = GomokuModel::new(None).unwrap();
        let mut weights = random_weights(&model.tensors(), &mut Rng::with_seed(3));
        for (matrix, tensor) in weights.iter_mut().zip(model.tensors()) {
            matrix.values_mut().fill(-tensor.clip);
        }
        assert!(Net::load(&model.export(&weights)).is_ok());
        for tensor in 0..TENSION_ROWS {
            let mut weights = weights.clone();
            weights[tensor].values_mut().fill(2.1);
            assert!(matches!(Net::load(&model.export(&weights)), Err(NetError::Overflow(_))));
        }
    }
}
