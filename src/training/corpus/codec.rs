//! How a shard codes its games: a move by its place among the candidates, and a score by its
//! change. The models learn from game to game, so a shard is read from its start.

use super::candidates::{self, Candidate};
use super::entropy::{BitModel, ChoiceModel, Coder, NumberModel, code_bits};
use crate::game::{MAX_MOVES, Variant};
use crate::search::Score;
use crate::training::played::{MOST_RUNNERS_UP, Ply, RunnerUp, TrainingGame, WINNERS};

/// An opening may be as long as any position text, and the game goes on from there.
const MOST_PLIES: u32 = 2 * MAX_MOVES as u32;
const LONGEST_SETUP: u32 = 4096;
/// Self-play's scores are multiples of this, so their remainders are coded apart, almost free.
const SCORE_STEP: i32 = 4;
/// How unsettled the scores have been of late, as the length of their mean change in bits.
const SWINGS: usize = 8;
/// The chances that part an unexpected move from a likely one, and that from a forced one.
const EXPECTATIONS: [f64; 2] = [0.15, 0.6];

/// What the scores of a game have been so far.
#[derive(Default)]
struct Trend {
    /// The last estimate in steps, from the view of the side that is now to move.
    expected: i32,
    /// A running mean of the changes in steps, times 4.
    swing: u32,
}

/// The models that are not for moves.
#[derive(Default)]
struct Models {
    number: NumberModel,
    result: NumberModel,
    setup_length: NumberModel,
    /// By the byte before.
    setup_bytes: Vec<[BitModel; 256]>,
    length: NumberModel,
    /// By whether the ply before was searched.
    is_searched: [BitModel; 2],
    is_exploration: BitModel,
    /// By whether the ply is the last.
    is_mate: [BitModel; 2],
    forced_score: NumberModel,
    /// By the swing, and by how expected the best move was.
    score_change: [[NumberModel; EXPECTATIONS.len() + 1]; SWINGS],
    score_remainder: [BitModel; SCORE_STEP as usize],
    /// By how many there have been, and by how expected the best move was.
    has_runner_up: [[BitModel; EXPECTATIONS.len() + 1]; MOST_RUNNERS_UP],
    sixteenths: [NumberModel; MOST_RUNNERS_UP],
}

pub struct Codec<C> {
    pub coder: C,
    variant: Variant,
    last_number: u32,
    models: Box<Models>,
    opening_moves: ChoiceModel,
    best_moves: ChoiceModel,
    other_moves: ChoiceModel,
    /// The candidates of the current ply.
    candidates: Vec<Candidate>,
}

/// Codes one of the candidates, and says which it was and how likely.
fn code_move(
    coder: &mut impl Coder,
    model: &mut ChoiceModel,
    candidates: &[Candidate],
    code: u16,
) -> Option<(u16, f64)> {
    let place = candidates.iter().position(|candidate| candidate.code == code);
    let classes = candidates.iter().map(|candidate| usize::from(candidate.class));
    let (place, chance) = model.code(coder, classes, place.unwrap_or(candidates.len()))?;
    Some((candidates[place].code, chance))
}

impl<C: Coder> Codec<C> {
    pub fn new(coder: C, variant: Variant) -> Self {
        let weights = candidates::first_weights(variant);
        let moves = || ChoiceModel::new(weights.iter().copied());
        let setup_bytes = vec![[BitModel::default(); _]; 256];
        Self {
            coder,
            variant,
            last_number: 0,
            models: Box::new(Models { setup_bytes, ..Models::default() }),
            opening_moves: ChoiceModel::new(weights.iter().map(|_| 1)),
            best_moves: moves(),
            other_moves: moves(),
            candidates: Vec::new(),
        }
    }

    /// Codes a game, which a decoder is not given. `None` means a move that is no candidate, or
    /// damaged data.
    pub fn game(&mut self, known: Option<&TrainingGame>) -> Option<TrainingGame> {
        let (coder, models) = (&mut self.coder, &mut self.models);
        let step = known.map_or(0, |game| game.number.wrapping_sub(self.last_number));
        let step = models.number.code_signed(coder, step.cast_signed())?;
        self.last_number = self.last_number.wrapping_add_signed(step);
        let result =
            models.result.code(coder, known.map_or(0, |game| game.result_code().into()))?;
        let known_plies = known.map_or(&[][..], |game| &game.plies);
        let length = models.length.code(coder, known_plies.len() as u32)?;
        let length = Some(length).filter(|&length| length <= MOST_PLIES)? as usize;
        let mut game = TrainingGame {
            variant: self.variant,
            number: self.last_number,
            winner: *WINNERS.get(result as usize)?,
            setup: self.setup(known.map_or("", |game| &game.setup))?,
            plies: Vec::with_capacity(length),
            branches: Vec::new(),
        };

        let (mut board, mut trend) = (candidates::at_start(&game)?, Trend::default());
        let unknown = Ply::default();
        for index in 0..length {
            let known = known_plies.get(index).unwrap_or(&unknown);
            self.candidates.clear();
            board.list(&mut self.candidates);
            let follows_search = game.plies.last().is_some_and(|ply| ply.score.is_some());
            let is_searched = &mut self.models.is_searched[usize::from(follows_search)];
            let ply = if is_searched.code(&mut self.coder, known.score.is_some())? {
                self.searched_ply(known, &mut trend, index + 1 == length)?
            } else {
                let model = &mut self.opening_moves;
                Ply::unsearched(
                    code_move(&mut self.coder, model, &self.candidates, known.played)?.0,
                )
            };
            board.play(ply.played)?;
            game.plies.push(ply);
        }
        Some(game)
    }

    fn setup(&mut self, known: &str) -> Option<String> {
        let length = self.models.setup_length.code(&mut self.coder, known.len() as u32)?;
        let mut bytes = Vec::new();
        for index in 0..Some(length).filter(|&length| length <= LONGEST_SETUP)? as usize {
            let tree = &mut self.models.setup_bytes[usize::from(*bytes.last().unwrap_or(&0))];
            let byte = *known.as_bytes().get(index).unwrap_or(&0);
            bytes.push(code_bits(&mut self.coder, tree, byte.into())? as u8);
        }
        String::from_utf8(bytes).ok()
    }

    fn searched_ply(&mut self, known: &Ply, trend: &mut Trend, is_last: bool) -> Option<Ply> {
        let (best, chance) =
            code_move(&mut self.coder, &mut self.best_moves, &self.candidates, known.best)?;
        let expectation = EXPECTATIONS.iter().filter(|&&least| chance >= least).count();
        let score = self.score(known.score.unwrap_or_default(), trend, expectation, is_last)?;
        let mut ply = Ply { score: Some(score), ..Ply::unsearched(best) };

        let Self { coder, models, other_moves, candidates, .. } = self;
        candidates.retain(|candidate| candidate.code != best);
        if models.is_exploration.code(coder, known.is_exploration())? {
            ply.played = code_move(coder, other_moves, candidates, known.played)?.0;
        }
        for rank in 0..MOST_RUNNERS_UP {
            let known = known.runners_up.get(rank).copied();
            if !models.has_runner_up[rank][expectation].code(coder, known.is_some())? {
                break;
            }
            let RunnerUp { code, sixteenths } = known.unwrap_or_default();
            let (code, _) = code_move(coder, other_moves, candidates, code)?;
            let sixteenths = models.sixteenths[rank].code(coder, sixteenths.into())?;
            ply.runners_up.push(RunnerUp { code, sixteenths: sixteenths.try_into().ok()? });
        }
        Some(ply)
    }

    fn score(
        &mut self,
        known: Score,
        trend: &mut Trend,
        expectation: usize,
        is_last: bool,
    ) -> Option<Score> {
        let (coder, models) = (&mut self.coder, &mut self.models);
        let points = if models.is_mate[usize::from(is_last)].code(coder, known.is_mate())? {
            // The sign goes with the distance from the fastest result, which is never reached.
            let ceiling = Score::win_in(0).0 + 1;
            let distance = known.0.signum() * ceiling - known.0;
            let distance = models.forced_score.code_signed(coder, distance)?;
            distance.signum() * ceiling - distance
        } else {
            let swing = (trend.swing / 4 + 1).ilog2().min(SWINGS as u32 - 1) as usize;
            let change = known.0.div_euclid(SCORE_STEP) - trend.expected;
            let change = models.score_change[swing][expectation].code_signed(coder, change)?;
            let change = i32::from(i16::try_from(change).ok()?);
            let remainder = known.0.rem_euclid(SCORE_STEP) as u64;
            let remainder = code_bits(coder, &mut models.score_remainder, remainder)?;
            let steps = trend.expected + change;
            *trend = Trend { expected: -steps, swing: trend.swing * 3 / 4 + change.unsigned_abs() };
            steps * SCORE_STEP + remainder as i32
        };
        i16::try_from(points).ok().map(|_| Score(points))
    }
}
