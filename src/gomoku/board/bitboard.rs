//! The stones alone, as a word for each line, from which shifts find the fours.
//!
//! A stone is placed here in a small part of the time that the patterns and threats take. In return
//! fouls are only suspected.
//!
//! A set of the points around a centre is a word with a bit for each lane of its four stretches.

use std::array::from_fn;

use super::lines::{LINES, STRETCH, line_and_step};
use super::point::Point;
use super::window::MAX_REACH;
use crate::game::Side;
use crate::gomoku::Rule;

/// The lanes that a stretch has on the board.
const WITHIN_REACH: u64 = (1 << (2 * MAX_REACH + 1)) - 1;
const CENTRES: u64 = in_each_stretch(1 << MAX_REACH);
/// The first lanes of the spans that hold the centre.
const STARTS: u64 = in_each_stretch(0b1_1111 << (MAX_REACH - 4));
/// The two points that make a five of four stones in a row.
const STRAIGHT_FOUR: u64 = 0b10_0001;

/// Each line has the points that Black can use in its low half, which are the empty ones and its
/// own, and White's in its high half.
#[derive(Clone)]
pub struct Bitboard([u64; LINES]);

impl Bitboard {
    pub fn new(size: u8) -> Self {
        let mut bitboard = Self([0; _]);
        for point in Point::all(size) {
            bitboard.toggle(point, Side::First);
            bitboard.toggle(point, Side::Second);
        }
        bitboard
    }

    /// Places a stone, or takes it back.
    #[inline(always)]
    pub fn toggle(&mut self, point: Point, side: Side) {
        let first = 1 << MAX_REACH << (32 * (!side).index());
        for direction in 0..4 {
            let (line, step) = line_and_step(point, direction);
            self.0[line] ^= first << step;
        }
    }

    #[inline]
    pub fn is_vacant(&self, point: Point) -> bool {
        let (line, step) = line_and_step(point, 0);
        (self.0[line] & self.0[line] >> 32) >> step & 1 << MAX_REACH != 0
    }

    /// What a stone of `side` would have around an empty point.
    #[inline(always)]
    pub fn spans(&self, point: Point, side: Side, rule: Rule) -> Spans {
        let [a, b, c, d] = from_fn(|direction| {
            let (line, step) = line_and_step(point, direction);
            self.0[line] >> step & (WITHIN_REACH << 32 | WITHIN_REACH)
        });
        let (low, high) = (a | b << STRETCH, c | d << STRETCH);
        let half = |side: Side| {
            let [low, high] = [low, high].map(|word| (word >> (32 * side.index())) as u32);
            u64::from(high) << 32 | u64::from(low)
        };
        let usable = half(side);
        let own = usable & !half(!side) | CENTRES;
        let pairs = usable & usable >> 1;
        let mut live = pairs & pairs >> 2 & usable >> 4 & STARTS;
        if !rule.run_wins(side, 6, false) {
            live &= !(own << 1 | own >> 5);
        }
        let hems = if rule.is_caro() { half(!side) & !usable } else { 0 };
        live &= !(hems << 1 & hems >> 5);
        let (sum, first_carry) = full_adder(own, own >> 1, own >> 2);
        let (ones, second_carry) = full_adder(sum, own >> 3, own >> 4);
        let count = [ones, first_carry ^ second_carry, first_carry & second_carry];
        Spans { own, hems, empty: usable & !own, live, count }
    }
}

/// The spans through a stone: the rows of five points, each kept in the bit of its first lane.
#[derive(Clone, Copy)]
pub struct Spans {
    own: u64,
    /// In caro, the other side's stones.
    hems: u64,
    empty: u64,
    /// Those that the stone's side could fill and win by.
    live: u64,
    /// The binary digits of the number of its stones in each.
    count: [u64; 3],
}

impl Spans {
    /// The points that would then make a five.
    #[inline(always)]
    pub const fn five_points(&self) -> u64 {
        self.points_of(self.count[2])
    }

    /// The points where the other side stops every five.
    #[inline(always)]
    pub const fn blocks(&self) -> u64 {
        let (fives, fours) = (self.five_points(), self.live & self.count[2]);
        let far_ends = ((fours & self.hems << 1) << 5 | (fours & self.hems >> 5) >> 1) & self.empty;
        match (has_several(fives), has_several(fives & fives.wrapping_sub(1))) {
            (false, _) => fives | far_ends,
            // One stone may take the point of one five, and hem the other in.
            (true, false) => fives & far_ends,
            (true, true) => 0,
        }
    }

    /// The points that would then make a four with the stone.
    #[inline(always)]
    pub const fn four_points(&self) -> u64 {
        self.points_of(self.count[0] & self.count[1])
    }

    /// The points that would then make at least an open two with the stone.
    #[inline(always)]
    pub const fn building_points(&self) -> u64 {
        let inner = (self.live & self.live >> 1) << 1;
        let pairs = inner | inner << 1;
        self.points_of(self.count[1]) | (pairs | pairs << 2) & self.empty
    }

    /// What is left once the other side has taken these points.
    #[inline(always)]
    pub const fn blocked_at(self, points: u64) -> Self {
        let pairs = points | points >> 1;
        let live = self.live & !(pairs | pairs >> 2 | points >> 4);
        Self { live, empty: self.empty & !points, ..self }
    }

    /// Whether the stone makes an overline or two fours, or what looks like two threes.
    #[inline(always)]
    pub const fn may_be_foul(&self) -> bool {
        let pairs = self.own & self.own >> 1;
        let threes = self.live & self.count[0] & self.count[1];
        let open_threes = threes & threes >> 1 & !self.own;
        let lines = (open_threes + in_each_stretch(0x7fff)) & in_each_stretch(0x8000);
        let fives = self.five_points();
        let is_double_four = has_several(fives) && fives != STRAIGHT_FOUR << fives.trailing_zeros();
        pairs & pairs >> 2 & pairs >> 4 != 0 || has_several(lines) || is_double_four
    }

    /// The empty points of those of the spans that are live.
    #[inline(always)]
    const fn points_of(&self, spans: u64) -> u64 {
        let spans = spans & self.live;
        let pairs = spans | spans << 1;
        (pairs | pairs << 2 | spans << 4) & self.empty
    }
}

#[inline(always)]
const fn has_several(bits: u64) -> bool {
    bits & bits.wrapping_sub(1) != 0
}

/// The sum and the carry of each bit.
#[inline(always)]
const fn full_adder(a: u64, b: u64, c: u64) -> (u64, u64) {
    (a ^ b ^ c, a & b | c & (a ^ b))
}

const fn in_each_stretch(lanes: u64) -> u64 {
    lanes | lanes << STRETCH | lanes << (2 * STRETCH) | lanes << (3 * STRETCH)
}

#[cfg(test)]
mod tests {
    use super::super::pattern::Pattern;
    use super::super::threat::Threat;
    use super::super::threat_map::{lanes_of, points_around};
    use super::*;
    use crate::gomoku::rules::reference::random_position;

    #[test]
    fn shifts_find_the_fours_fives_and_fouls_that_the_patterns_do() {
        let (mut rng, mut fouls, mut fours) = (fastrand::Rng::with_seed(1), 0, 0);
        let rules = [Rule::Freestyle, Rule::Standard, Rule::Renju, Rule::Caro, Rule::Renju];
        for (rule, (size, stones)) in rules.into_iter().cycle().zip([(22, 250), (9, 40)].repeat(15))
        {
            let game = random_position(&mut rng, rule, size, stones, false);
            let board = game.board();
            for (point, side) in board.vacant_points().flat_map(|p| Side::BOTH.map(|s| (p, s))) {
                let spans = board.bitboard().spans(point, side, rule);
                if board.foul(point, side).is_some() {
                    assert!(spans.may_be_foul(), "{point} in {game:?}");
                    fouls += 1;
                }
                for near in points_around(point, spans.empty) {
                    let (direction, _) = point.line_to(near).unwrap();
                    let before = board.patterns(near, side).along(direction);
                    let after = board.patterns_with(near, side, &[(point, side)]).along(direction);
                    let is_in = |points: u64| points & lanes_of(&[near], point) != 0;
                    if before < Pattern::Four && after != Pattern::Overline {
                        let is_four = after >= Pattern::Four;
                        assert_eq!(is_in(spans.four_points()), is_four, "{point}{near} {game:?}");
                        fours += usize::from(is_four);
                    } else if before != Pattern::Five {
                        let is_five = after == Pattern::Five;
                        assert_eq!(is_in(spans.five_points()), is_five, "{point}{near} {game:?}");
                    }
                }
            }
        }
        assert!(fouls >= 10 && fours >= 1000, "{fouls} fouls and {fours} fours");
    }

    #[test]
    fn shifts_find_the_blocks_that_the_threats_do() {
        let (mut rng, mut choices) = (fastrand::Rng::with_seed(2), 0);
        for rule in Rule::ALL.into_iter().cycle().take(500) {
            let game = random_position(&mut rng, rule, 9, 30, false);
            let (before, side) = (game.board(), game.board().to_move());
            for four in before.threat_points(side, Threat::Four) {
                if before.threat_counts(side).reaches(Threat::Five) {
                    break;
                }
                let mut after = before.clone();
                after.place(four);
                let blocks = before.bitboard().spans(four, side, rule).blocks();
                assert_eq!(blocks, lanes_of(&after.blocks(), four), "{four} in {game:?}");
                choices += usize::from(has_several(blocks));
            }
        }
        assert!(choices >= 10, "only {choices} fours had a choice of blocks");
    }
}
