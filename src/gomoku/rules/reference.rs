//! The rules as the rule books word them, slowly, and the tests that hold the board to them.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;

use crate::game::{Game, Side};
use crate::gomoku::board::point::DIRECTIONS;
use crate::gomoku::board::threat::Threat;
use crate::gomoku::{Foul, Gomoku, Point, Rule};

const BLACK: Side = Side::First;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Reference {
    rule: Rule,
    size: u8,
    stones: Vec<Option<Side>>,
}

/// An unbroken line of one colour, and the points at its two ends if the board has them.
struct Run {
    stones: BTreeSet<Point>,
    ends: [Option<Point>; 2],
}

impl Reference {
    pub fn of(game: &Gomoku) -> Self {
        let size = game.variant().size();
        Self {
            rule: game.rule(),
            size,
            stones: Point::all(size).map(|p| game.stone_at(p)).collect(),
        }
    }

    fn place_of(&self, point: Point) -> usize {
        usize::from(point.y()) * usize::from(self.size) + usize::from(point.x())
    }

    fn at(&self, point: Point) -> Option<Side> {
        self.stones[self.place_of(point)]
    }

    fn with(&self, point: Point, side: Side) -> Self {
        let mut next = self.clone();
        next.stones[self.place_of(point)] = Some(side);
        next
    }

    fn empty_points(&self) -> impl Iterator<Item = Point> {
        Point::all(self.size).filter(|&point| self.at(point).is_none())
    }

    fn empty_points_along(&self, point: Point, (dx, dy): (i8, i8)) -> impl Iterator<Item = Point> {
        let line =
            (-4..=4).filter_map(move |steps| point.shifted(steps * dx, steps * dy, self.size));
        line.filter(|&point| self.at(point).is_none())
    }

    fn run(&self, stone: Point, (dx, dy): (i8, i8)) -> Run {
        let mut stones = BTreeSet::from([stone]);
        let ends = [-1, 1].map(|sign| {
            let mut next = stone.shifted(sign * dx, sign * dy, self.size);
            while let Some(point) = next.filter(|&point| self.at(point) == self.at(stone)) {
                stones.insert(point);
                next = point.shifted(sign * dx, sign * dy, self.size);
            }
            next
        });
        Run { stones, ends }
    }

    fn wins(&self, point: Point, side: Side) -> bool {
        let after = self.with(point, side);
        DIRECTIONS.into_iter().any(|direction| {
            let Run { stones, ends } = after.run(point, direction);
            let hemmed = ends.iter().all(|end| end.is_some_and(|end| after.at(end) == Some(!side)));
            match (self.rule, stones.len()) {
                (Rule::Caro | Rule::Caro6, 5) => !hemmed,
                (_, 5) | (Rule::Freestyle | Rule::Caro6, 6..) => true,
                (Rule::Renju, 6..) => side != BLACK,
                _ => false,
            }
        })
    }

    fn can_win(&self, side: Side) -> bool {
        self.empty_points().any(|point| self.wins(point, side))
    }

    fn foul(&self, point: Point, side: Side) -> Option<Foul> {
        if self.rule != Rule::Renju || side != BLACK || self.wins(point, side) {
            return None;
        }
        let after = self.with(point, BLACK);
        let count = |along: &dyn Fn((i8, i8)) -> usize| DIRECTIONS.map(along).iter().sum::<usize>();
        if count(&|line| usize::from(after.run(point, line).stones.len() > 5)) > 0 {
            Some(Foul::Overline)
        } else if count(&|line| after.fours(point, line)) > 1 {
            Some(Foul::DoubleFour)
        } else if count(&|line| usize::from(after.straight_four_points(point, line).count() > 0))
            > 1
            && count(&|line| usize::from(after.has_real_three(point, line))) > 1
        {
            Some(Foul::DoubleThree)
        } else {
            None
        }
    }

    /// The different sets of four stones, this one among them, that one more makes exactly five.
    fn fours(&self, stone: Point, line: (i8, i8)) -> usize {
        let four = |fifth| {
            let mut stones = self.with(fifth, BLACK).run(stone, line).stones;
            (stones.len() == 5 && stones.remove(&fifth)).then_some(stones)
        };
        self.empty_points_along(stone, line).filter_map(four).collect::<BTreeSet<_>>().len()
    }

    fn straight_four_points(&self, stone: Point, line: (i8, i8)) -> impl Iterator<Item = Point> {
        self.empty_points_along(stone, line).filter(move |&fourth| {
            let after = self.with(fourth, BLACK);
            let Run { stones, ends } = after.run(stone, line);
            let makes_five = |end: Point| {
                after.at(end).is_none() && after.with(end, BLACK).run(stone, line).stones.len() == 5
            };
            stones.len() == 4
                && stones.contains(&fourth)
                && ends.iter().all(|end| end.is_some_and(makes_five))
        })
    }

    fn has_real_three(&self, stone: Point, line: (i8, i8)) -> bool {
        let is_fair = |fourth| !self.wins(fourth, BLACK) && self.foul(fourth, BLACK).is_none();
        self.straight_four_points(stone, line).any(is_fair)
    }

    /// The result with best play for `mover`: 1, 0 or -1. Only a few points may be empty.
    pub fn result(&self, mover: Side, known: &mut HashMap<Self, i32>) -> i32 {
        if let Some(&result) = known.get(self) {
            return result;
        }
        let mut best = self.can_win(mover).then_some(1);
        for point in self.empty_points() {
            if best != Some(1) {
                best = best.max(Some(self.result_of(point, mover, known)));
            }
        }
        *known.entry(self.clone()).or_insert(best.unwrap_or(0))
    }

    /// The same after a move.
    pub fn result_of(&self, point: Point, mover: Side, known: &mut HashMap<Self, i32>) -> i32 {
        if self.wins(point, mover) {
            1
        } else if self.foul(point, mover).is_some() {
            -1
        } else {
            -self.with(point, mover).result(!mover, known)
        }
    }
}

/// An undecided position with up to `stones` stones, most of one colour, and no five to make
/// unless `fours` allows it.
pub fn random_position(rng: &mut Rng, rule: Rule, size: u8, stones: usize, fours: bool) -> Gomoku {
    let black_share = [0.5, 0.75, 0.75, 0.3][rng.usize(..4)];
    let stone = |_| (rng.u8(..size), rng.u8(..size), rng.f32() < black_share);
    let tries: Vec<_> = (0..8 * stones).map(stone).collect();
    position(rule, size, &tries, stones, fours, Side::BOTH[rng.usize(..2)])
}

/// Places up to `most` of the stones, each a column, a row and whether it is black, if they fit.
fn position(
    rule: Rule,
    size: u8,
    stones: &[(u8, u8, bool)],
    most: usize,
    fours: bool,
    mover: Side,
) -> Gomoku {
    let variant = rule.variant(size).unwrap();
    let mut board = Gomoku::start(variant).board().clone();
    let mut placed = Vec::new();
    for &(x, y, is_black) in stones {
        let (point, side) = (Point::new(x, y).unwrap(), if is_black { BLACK } else { !BLACK });
        let limit = if fours { Threat::Five } else { Threat::Four };
        let threat = board.threat(point, side);
        let hides_fours = threat == Threat::Quiet && board.may_be_foul(point, side) && !fours;
        if placed.len() < most && board.is_vacant(point) && threat < limit && !hides_fours {
            if board.to_move() != side {
                board.pass();
            }
            board.place(point);
            placed.push((point, side));
        }
    }
    Gomoku::with_stones(variant, &placed, mover).unwrap()
}

mod tests {
    use proptest::bool::weighted;
    use proptest::collection::vec;
    use proptest::prelude::{Just, Strategy};
    use proptest::sample::select;

    use super::*;
    use crate::property;

    /// Checks undecided positions under these rules, with no five to make unless `fours` allows it.
    fn for_each_position(rules: &[Rule], count: u32, fours: bool, mut test: impl FnMut(Gomoku)) {
        let boards = (5..=10_u8, select(&[0.3, 0.5, 0.75, 0.75])).prop_flat_map(|(size, black)| {
            let stones = vec((0..size, 0..size, weighted(black)), 0..usize::from(size).pow(2));
            (Just(size), stones)
        });
        let positions = (select(rules.to_vec()), boards, select(&Side::BOTH));
        property::check(count, &positions, |(rule, (size, stones), mover)| {
            test(position(rule, size, &stones, usize::MAX, fours, mover));
        });
    }

    #[test]
    fn fives_are_where_the_rules_say() {
        for_each_position(&Rule::ALL, 400, true, |game| {
            let slow = Reference::of(&game);
            for side in Side::BOTH {
                let fives: BTreeSet<_> =
                    slow.empty_points().filter(|&p| slow.wins(p, side)).collect();
                let fast: BTreeSet<_> = game.board().threat_points(side, Threat::Five).collect();
                assert_eq!(fast, fives, "{game:?}");
                assert_eq!(
                    game.board().threat_counts(side).count(Threat::Five) as usize,
                    fives.len()
                );
            }
        });
    }

    #[test]
    fn fouls_are_where_the_rules_say() {
        let mut false_threes = 0;
        let mut test = |game: Gomoku| {
            let slow = Reference::of(&game);
            let fouls =
                slow.empty_points().filter_map(|point| Some((point, slow.foul(point, BLACK)?)));
            assert_eq!(game.fouls(), fouls.collect::<Vec<_>>(), "{game:?}");
            let suspects =
                slow.empty_points().filter(|&point| game.board().may_be_foul(point, BLACK));
            false_threes += suspects.count() - game.fouls().len();
        };
        for fours in [false, true] {
            for_each_position(&[Rule::Renju], 400, fours, &mut test);
        }
        assert!(false_threes > 10, "only {false_threes} points needed the recursive test");
    }

    #[test]
    fn the_blocks_are_the_moves_that_stop_every_five() {
        for_each_position(&Rule::ALL, 300, true, |game| {
            let (slow, mover) = (Reference::of(&game), game.side_to_move());
            if slow.can_win(!mover) {
                let stops = |&point: &Point| !slow.with(point, mover).can_win(!mover);
                let blocks: BTreeSet<_> = game.board().blocks().into_iter().collect();
                assert_eq!(blocks, slow.empty_points().filter(stops).collect(), "{game:?}");
            }
        });
    }

    #[test]
    fn an_unstoppable_four_leaves_no_block_and_any_other_four_leaves_one() {
        for_each_position(&Rule::ALL, 300, false, |game| {
            let (mut board, mover) = (game.board().clone(), game.side_to_move());
            for point in game.legal_moves() {
                let threat = board.threat(point, mover);
                board.place(point);
                assert_eq!(
                    board.threat_counts(mover).reaches(Threat::Five),
                    threat >= Threat::Four,
                    "{game:?}"
                );
                let unstoppable = threat >= Threat::Four && board.blocks().is_empty();
                assert_eq!(unstoppable, threat == Threat::OpenOrDoubleFour, "{point} in {game:?}");
                board.undo();
            }
        });
    }

    #[test]
    fn only_a_parry_prevents_an_unstoppable_four() {
        for_each_position(&Rule::ALL, 400, false, |game| {
            let (mut board, mover) = (game.board().clone(), game.side_to_move());
            let Some(parries) = board.parries() else { return };
            for point in game.legal_moves() {
                board.place(point);
                let mut fours = board.threat_points(!mover, Threat::OpenOrDoubleFour);
                let stands = fours.any(|four| !board.is_foul(four));
                drop(fours);
                let is_exact = !game.rule().can_foul(!mover);
                assert!(stands || parries.contains(&point), "{point} in {game:?}");
                assert!(!(is_exact && stands && parries.contains(&point)), "{point} in {game:?}");
                board.undo();
            }
        });
    }

    #[test]
    fn a_board_depends_on_its_stones_and_not_on_how_they_came() {
        let mut rng = Rng::with_seed(6);
        for (rule, size) in Rule::ALL.into_iter().zip([22, 5, 15, 20, 9]) {
            let mut game = Gomoku::start(rule.variant(size).unwrap());
            for _ in 0..150 {
                match rng.choice(game.legal_moves()).filter(|_| rng.u8(..4) > 0) {
                    Some(point) => game.play(point).unwrap(),
                    None => drop(game.undo()),
                }
                let mut stones: Vec<_> = game.stones().collect();
                rng.shuffle(&mut stones);
                let fresh =
                    Gomoku::with_stones(game.variant(), &stones, game.side_to_move()).unwrap();
                let [played, rebuilt] = [game.board(), fresh.board()].map(|board| {
                    let seen = |point| {
                        Side::BOTH.map(|s| (board.patterns(point, s), board.threat(point, s)))
                    };
                    let points: Vec<_> = board.vacant_points().map(seen).collect();
                    (board.key(), Side::BOTH.map(|side| board.threat_counts(side)), points)
                });
                assert_eq!(played, rebuilt, "{game:?}");
                assert_eq!(game.outcome(), fresh.outcome());
            }
        }
    }
}
