//! Surroundings: all that the net sees from an empty point, which is four shapes and a ring.
//!
//! Each of the five has a key, to which a stone adds a constant. The key gives the number of a row.

use std::array::from_fn;

use once_cell::sync::Lazy;

use super::ring::{self, LEAPS, RINGS};
use super::shapes::{self, SHAPE_REACH, SHAPES};
use crate::game::Side;
use crate::gomoku::Point;
use crate::gomoku::board::point::{DIRECTIONS, STRIDE};
use crate::gomoku::board::window;

/// The shapes' rows, and then the rings'.
pub const ROWS: usize = SHAPES + RINGS;
/// The parts of a point's surroundings: the shapes by direction, and then the ring.
pub const PARTS: usize = 5;
/// The points whose surroundings one stone is in.
pub const NEIGHBOURS: usize = 8 * SHAPE_REACH + LEAPS.len();

/// The rings' keys follow those of the shapes.
const FIRST_RING_KEY: usize = window::arm_count(SHAPE_REACH).pow(2);

/// The key of each part, padded to the size of a vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(16))]
pub struct Keys(pub [u16; 8]);

impl Keys {
    /// Those of a point on an empty board.
    pub fn empty(point: Point, size: u8) -> Self {
        Self(from_fn(|part| match part {
            ..4 => window::empty_key(point, part, size, SHAPE_REACH) as u16,
            4 => FIRST_RING_KEY as u16,
            _ => 0,
        }))
    }

    #[inline(always)]
    pub fn plus(self, other: &Self) -> Self {
        Self(from_fn(|part| self.0[part].wrapping_add(other.0[part])))
    }
}

/// The look-up of the number of a key's row, as Black sees it.
#[inline(always)]
pub fn row_numbers() -> impl Fn(u16) -> usize + Copy {
    static NUMBERS: Lazy<Box<[u16; 1 << 16]>> = Lazy::new(|| {
        let mut numbers: Box<[u16; _]> = bytemuck::zeroed_box();
        let known = joined(shapes::numbers(), ring::numbers());
        numbers[..known.len()].copy_from_slice(&known);
        numbers
    });
    let numbers = &**NUMBERS;
    move |key| numbers[usize::from(key)].into()
}

/// For each row, the one that `viewer` sees in its place, whose stones stand for Black's.
pub fn seen_by(viewer: Side) -> Vec<u16> {
    joined(shapes::seen_by(viewer), ring::seen_by(viewer))
}

/// The numbers of some shapes' rows, and then of some rings'.
fn joined(shapes: Vec<u16>, rings: Vec<u16>) -> Vec<u16> {
    shapes.into_iter().chain(rings.into_iter().map(|ring| SHAPES as u16 + ring)).collect()
}

/// What a stone does to the point at some distance from it.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Effect {
    /// What it adds to the keys: `weight` to that of `part`, and nothing to the others.
    pub gain: Keys,
    pub weight: u16,
    pub part: u8,
    /// From the stone's index to the point's.
    pub offset: i16,
}

impl Effect {
    /// One for each of the [`NEIGHBOURS`].
    pub fn all(side: Side) -> impl Iterator<Item = Self> {
        let steps = || -(SHAPE_REACH as i8)..=SHAPE_REACH as i8;
        steps()
            .flat_map(move |rows| steps().filter_map(move |columns| Self::new(side, columns, rows)))
    }

    /// `None` if the point so many columns and rows from the stone does not see it.
    pub fn new(side: Side, columns: i8, rows: i8) -> Option<Self> {
        let along = |(part, (x, y)): (usize, (i8, i8))| {
            let steps = if x == 0 { rows } else { columns };
            let weight = window::weight(-steps, SHAPE_REACH);
            ((x * steps, y * steps) == (columns, rows) && weight != 0).then_some((part, weight))
        };
        let leap = LEAPS.iter().position(|&leap| leap == (-columns, -rows));
        let in_ring = leap.map(|leap| (PARTS - 1, 3_u32.pow(leap as u32)));
        let (part, weight) = DIRECTIONS.into_iter().enumerate().find_map(along).or(in_ring)?;
        let weight = (weight * window::digit(side)) as u16;
        Some(Self {
            gain: Keys(from_fn(|other| if other == part { weight } else { 0 })),
            weight,
            part: part as u8,
            offset: i16::from(rows) * STRIDE as i16 + i16::from(columns),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gomoku::Rule;
    use crate::gomoku::board::Board;
    use crate::gomoku::board::window::Arm;

    #[test]
    fn the_effects_of_the_stones_add_up_to_what_a_point_sees() {
        let (mut rng, size) = (fastrand::Rng::with_seed(1), 11);
        let mut board = Board::new(Rule::Freestyle, size);
        for _ in 0..50 {
            board.place(rng.choice(board.vacant_points().collect::<Vec<_>>()).unwrap());
        }
        assert_eq!(Effect::all(Side::First).count(), NEIGHBOURS);
        let (arms, rings) = (window::arms(SHAPE_REACH), ring::rings().collect::<Vec<_>>());
        assert_eq!(rings.len(), RINGS);
        for point in board.vacant_points() {
            let mut keys = Keys::empty(point, size);
            for (stone, side) in (0..board.stone_count()).map(|number| board.stone(number)) {
                let offset = point.index() as i16 - stone.index() as i16;
                let effect = Effect::all(side).find(|effect| effect.offset == offset);
                keys = keys.plus(&effect.unwrap_or_default().gain);
            }
            let look =
                |(columns, rows)| point.shifted(columns, rows, size).map(|it| board.stone_at(it));
            for ((x, y), key) in DIRECTIONS.into_iter().zip(keys.0) {
                let [behind, ahead] = [-1, 1].map(|sign| {
                    let arm: Arm =
                        (1..=4).map_while(|n| look((sign * n * x, sign * n * y))).collect();
                    arms.iter().position(|it| *it == arm).unwrap()
                });
                assert_eq!(usize::from(key), behind * arms.len() + ahead, "{point}");
            }
            let ring = rings[row_numbers()(keys.0[PARTS - 1]) - SHAPES];
            assert_eq!(
                ring::least_key(ring),
                ring::least_key(LEAPS.map(|leap| look(leap).flatten()))
            );
        }
    }
}
