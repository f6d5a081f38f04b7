//! Runs the net on the board of a search.

use std::sync::Arc;

use super::accumulator::{Accumulator, activate};
use super::layer::narrow;
use super::surroundings::{PARTS, row_numbers};
use super::tension::tension;
use super::{Net, POLICY_SCALE, UNIT, WEIGHT_SCALE};
use crate::gomoku::Point;
use crate::gomoku::board::Board;
use crate::search::Score;
use crate::simd::{InstructionSet, LANES, Row, Simd, dispatch, prefetch};

pub struct Evaluator {
    net: Arc<Net>,
    instructions: InstructionSet,
    accumulator: Accumulator,
    /// The key of the position that was last given a value, and its first layer. Its policy is
    /// often asked for next.
    valued: Option<(u64, Row)>,
}

impl Evaluator {
    pub fn new(net: Arc<Net>, instructions: InstructionSet) -> Self {
        Self { net, instructions, accumulator: Accumulator::new(), valued: None }
    }

    /// Notes that only the first `stones` stones of the board are still what they were.
    #[inline]
    pub fn keep(&mut self, stones: usize) {
        self.accumulator.keep(stones);
        self.valued = None;
    }

    /// The position's worth to the side to move.
    pub fn value(&mut self, board: &Board) -> Score {
        let sum = dispatch!(self.instructions, simd => {
            let first = self.first_layer(simd, board);
            self.valued = Some((board.key(), first));
            let head = self.net.head(board);
            let second = simd.load(&narrow(&head.second.apply(simd, &first), 0));
            head.bias + simd.total(simd.dot(simd.zero_sums(), second, simd.load(&head.output)))
        });
        Score::estimate(sum / WEIGHT_SCALE * Score::SCALE / UNIT)
    }

    /// Writes the policy score of each of the points, in units of [`POLICY_SCALE`].
    pub fn policy(&mut self, board: &Board, points: &[Point], scores: &mut [i32]) {
        dispatch!(self.instructions, simd => {
            let first = match self.valued.take() {
                Some((key, first)) if key == board.key() => first,
                _ => self.first_layer(simd, board),
            };
            let weights = narrow(&self.net.head(board).policy.apply(simd, &first), i16::MIN);
            // V8 would otherwise narrow them anew for each point.
            let weights = simd.load(std::hint::black_box(&weights));
            let (rows, numbers) = (&*self.net.policy_rows[board.to_move()], row_numbers());
            let keys = self.accumulator.keys();
            for (&point, score) in points.iter().zip(scores) {
                let mut lanes = simd.splat(0);
                for &key in &keys(point).0[..PARTS] {
                    lanes = simd.add(lanes, simd.load(&rows[numbers(key)]));
                }
                let policy_score =
                    simd.total(simd.dot(simd.zero_sums(), activate(simd, lanes), weights));
                *score = policy_score >> (UNIT * UNIT / POLICY_SCALE).ilog2();
            }
        });
    }

    #[inline(always)]
    fn first_layer<S: Simd>(&mut self, simd: S, board: &Board) -> Row {
        let (mover, head) = (board.to_move(), self.net.head(board));
        let tension_row =
            |view: usize, side| &head.tensions[view][tension(board.threat_counts(side))];
        let tensions = [tension_row(0, mover), tension_row(1, !mover)];
        for row in tensions {
            prefetch(row);
        }
        let views = self.accumulator.update(simd, &self.net.value_rows, board);
        let mut sums = [0; LANES];
        for (view, side) in [mover, !mover].into_iter().enumerate() {
            let pooled = head.first[view].apply(simd, &narrow(&views[side.index()], 0));
            for lane in 0..LANES {
                sums[lane] += pooled[lane] + i32::from(tensions[view].0[lane]);
            }
        }
        narrow(&sums, 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;
    use crate::gomoku::{Gomoku, Rule};

    fn opinion(evaluator: &mut Evaluator, board: &Board, points: &[Point]) -> (Score, Vec<i32>) {
        let [mut before, mut after] = [(); 2].map(|()| vec![0; points.len()]);
        evaluator.policy(board, points, &mut before);
        let value = evaluator.value(board);
        evaluator.policy(board, points, &mut after);
        assert_eq!(before, after, "the policy is the same after a value");
        (value, after)
    }

    #[test]
    fn updates_reflections_and_instruction_sets_all_give_the_same_numbers() {
        let mut rng = fastrand::Rng::with_seed(1);
        let sets = InstructionSet::available();
        for (rule, size) in Rule::ALL.into_iter().zip([22, 9, 15, 6, 12]) {
            let mut game = Gomoku::start(rule.variant(size).unwrap());
            let mut kept = Evaluator::new(Net::built_in(), sets[0]);
            for (_, &set) in (0..30).zip(sets.iter().cycle()) {
                for _ in 0..3 {
                    match rng.choice(game.legal_moves()).filter(|_| rng.u8(..3) > 0) {
                        Some(point) => game.play(point).unwrap(),
                        None => kept.keep(game.undo().map_or(0, |_| game.history().len())),
                    }
                }
                let symmetry = rng.u8(..8);
                let reflect = |point: Point| point.reflected(symmetry, size);
                let stones: Vec<_> =
                    game.stones().rev().map(|(p, side)| (reflect(p), side)).collect();
                let image =
                    Gomoku::with_stones(game.variant(), &stones, game.side_to_move()).unwrap();
                let points: Vec<_> = game.board().vacant_points().collect();
                let images: Vec<_> = points.iter().copied().map(reflect).collect();
                let fresh =
                    opinion(&mut Evaluator::new(Net::built_in(), set), image.board(), &images);
                assert_eq!(opinion(&mut kept, game.board(), &points), fresh, "{game:?}");
            }
        }
    }

    #[test]
    fn swapping_the_colours_changes_nothing_outside_renju() {
        let value = |text| {
            let game = Gomoku::parse(Rule::Standard.variant(15).unwrap(), text).unwrap();
            Evaluator::new(Net::built_in(), InstructionSet::best()).value(game.board())
        };
        assert_eq!(value("h8i9h10/g7j10/w"), value("g7j10/h8i9h10/b"));
        assert!(value("h8i9h10/a1o15/b") > value("h8i9h10/g7j10/b"));
    }
}
