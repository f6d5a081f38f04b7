//! The evaluation: a weighted sum of the stone count and the patterns on the board.
//!
//! Every term has a weight for each *stage*: the empty board, the board two thirds full, the end of
//! placing, and the moving phase. While stones are being placed, two neighbouring stages are blended.
//! Weights are from the side to move's view. A net file holds, for each size in turn, the four
//! weights of each plain term and then of each pattern.

use once_cell::sync::OnceCell;

use super::board::{Board, QUIET_LIMIT};
use super::grid::{SIZES, size_index};
use super::moves::Move;
use super::patterns::{MAX_WINDOWS, Patterns};
use super::point::{Point, PointSet};
use crate::game::{BySide, Side};
use crate::search::{NetError, NetFormat, Score};

pub const FORMAT: NetFormat = NetFormat { game: "jiaqi", layout: 1 };

pub const STAGES: usize = 4;
const MOVING_STAGE: usize = STAGES - 1;

/// The weight that is worth one point of score.
pub const WEIGHT_UNIT: i32 = 16;

/// What the shares of the stages add up to, and the value of a plain term that counts once.
pub const WHOLE: i32 = 64;

/// No evaluation goes beyond this, so that a known ending outranks them all.
pub const LARGEST_EVALUATION: i32 = 8_000;

/// The number of terms that are not patterns.
pub const PLAIN_TERMS: usize = 4;

/// The lead in stones, the same again as the move limit nears, and whose turn it is.
pub fn plain_terms(board: &Board) -> [i32; PLAIN_TERMS] {
    let lead = board.lead() * WHOLE;
    let quiet_plies = i32::from(board.quiet_plies().min(QUIET_LIMIT));
    let [white, black] = Side::BOTH.map(|side| WHOLE * i32::from(side == board.to_move()));
    [lead, lead * quiet_plies / i32::from(QUIET_LIMIT), white, black]
}

/// The two stages that a board lies between, each with its share.
pub fn stage_shares(board: &Board) -> [(usize, i32); 2] {
    if !board.is_placing() {
        return [(MOVING_STAGE, WHOLE), (MOVING_STAGE, 0)];
    }
    let thirds = 3 * WHOLE * i32::from(board.total()) / i32::from(board.grid().capacity);
    let (stage, progress) =
        if thirds < 2 * WHOLE { (0, thirds / 2) } else { (1, thirds - 2 * WHOLE) };
    [(stage, WHOLE - progress), (stage + 1, progress)]
}

/// The number of terms, plain or pattern, on a board of this size.
pub fn term_count(size: u8) -> usize {
    PLAIN_TERMS + Patterns::of_size(size).count
}

/// The number of terms that come before this size's in a net.
pub fn first_term(size: u8) -> usize {
    SIZES[..size_index(size)].iter().copied().map(term_count).sum()
}

/// The number of weights in a net.
pub fn weight_count() -> usize {
    STAGES * SIZES.map(term_count).iter().sum::<usize>()
}

/// A value for each side to move and stage.
type Values = BySide<[i32; STAGES]>;

/// The weights for all three boards.
pub struct Net([Weights; SIZES.len()]);

impl Net {
    pub fn decode(bytes: &[u8]) -> Result<Self, NetError> {
        let weights = FORMAT.decode(bytes)?;
        if weights.len() != weight_count() {
            return Err(NetError::Layout(FORMAT.layout));
        }
        let terms = weights.as_chunks().0;
        Ok(Self(SIZES.map(|size| Weights::new(size, &terms[first_term(size)..]))))
    }

    pub fn built_in() -> &'static Self {
        static NET: OnceCell<Net> = OnceCell::new();
        NET.get_or_init(|| {
            let mut weights = vec![0; weight_count()];
            for size in SIZES {
                weights[first_term(size) * STAGES..][..STAGES].fill(20 * WEIGHT_UNIT as i16);
            }
            Self::decode(&FORMAT.encode(&weights)).expect("the built-in net is valid")
        })
    }

    pub fn for_size(&self, size: u8) -> &Weights {
        &self.0[size_index(size)]
    }
}

/// The weights for one board, arranged for the search.
#[derive(Clone)]
pub struct Weights {
    patterns: &'static Patterns,
    plain: [[i16; STAGES]; PLAIN_TERMS],
    /// By the first pattern of a window's class, plus the code in which White's stones are ones.
    values: Box<[Values]>,
}

/// What the windows of a board hold and are worth, kept up to date from move to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Accumulator {
    codes: [u8; MAX_WINDOWS],
    sums: Values,
}

impl Weights {
    fn new(size: u8, terms: &[[i16; STAGES]]) -> Self {
        let patterns = Patterns::of_size(size);
        let mut values = vec![Values::default(); patterns.count].into_boxed_slice();
        for class in &patterns.classes {
            for code in 0..class.codes() {
                let weights = |code| terms[PLAIN_TERMS + class.pattern(code)].map(i32::from);
                values[class.first + code] = BySide([code, class.recoloured(code)].map(weights));
            }
        }
        Self { patterns, plain: std::array::from_fn(|term| terms[term]), values }
    }

    pub fn accumulate(&self, board: &Board) -> Accumulator {
        let mut accumulator = Accumulator { codes: [0; MAX_WINDOWS], sums: Values::default() };
        for (window, code) in self.patterns.windows.iter().zip(&mut accumulator.codes) {
            *code = window.code(board, Side::First) as u8;
            let values = &self.values[window.class.first + usize::from(*code)];
            exchange(&mut accumulator.sums, &Values::default(), values);
        }
        accumulator
    }

    /// Follows a move that took the stones on `taken`.
    #[inline]
    pub fn update(&self, accumulator: &mut Accumulator, mover: Side, mv: Move, taken: PointSet) {
        let (own, enemy) = (digit(mover), digit(!mover));
        match mv {
            Move::Place(to) => self.change(accumulator, to, own),
            Move::Step(from, to) => {
                self.change(accumulator, from, -own);
                self.change(accumulator, to, own);
            }
            Move::Pass => {}
        }
        for point in taken.points() {
            self.change(accumulator, point, own - enemy);
        }
    }

    /// Adds `difference` to a point's digit in all its windows.
    #[inline]
    fn change(&self, accumulator: &mut Accumulator, point: Point, difference: i16) {
        let mut sums = accumulator.sums;
        for member in self.patterns.through(point) {
            let code = &mut accumulator.codes[usize::from(member.window)];
            let values = |code: u8| &self.values[usize::from(member.first) + usize::from(code)];
            let old = values(*code);
            *code = (i16::from(*code) + difference * i16::from(member.place)) as u8;
            exchange(&mut sums, old, values(*code));
        }
        accumulator.sums = sums;
    }

    #[inline]
    pub fn evaluate(&self, board: &Board, accumulator: &Accumulator) -> Score {
        let terms = plain_terms(board);
        let mut total = 0;
        for (stage, share) in stage_shares(board) {
            let plain = terms.iter().zip(&self.plain);
            let plain: i32 = plain.map(|(term, weights)| term * i32::from(weights[stage])).sum();
            let sum = plain / WHOLE + accumulator.sums[board.to_move()][stage];
            total += i64::from(sum) * i64::from(share);
        }
        let points = (total / i64::from(WHOLE * WEIGHT_UNIT)) as i32;
        Score::estimate(points.clamp(-LARGEST_EVALUATION, LARGEST_EVALUATION))
    }
}

const fn digit(side: Side) -> i16 {
    side.index() as i16 + 1
}

#[inline]
fn exchange(sums: &mut Values, old: &Values, new: &Values) {
    for side in Side::BOTH {
        for stage in 0..STAGES {
            sums[side][stage] += new[side][stage] - old[side][stage];
        }
    }
}
