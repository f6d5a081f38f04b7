//! Rings: the stones a knight's leap from a point. They are its nearest neighbours that no line
//! through it shows.
//!
//! A ring's key has a digit in base 3 for each leap. Its number is the same in every reflection.

use super::point::{CELLS, Point, STRIDE};
use super::window;
use crate::game::Side;

/// In columns and rows, going round, so that a quarter turn moves each leap on by two places.
const LEAPS: [(isize, isize); 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

const KEYS: usize = 3_usize.pow(LEAPS.len() as u32);
/// The number of rings that differ by more than a reflection.
pub const RINGS: usize = 873;

/// The points of a ring.
pub const RING_POINTS: usize = LEAPS.len();

/// The stone at each leap.
pub type Ring = [Option<Side>; RING_POINTS];

/// The key of every point's ring. Leaps off the board wrap to cells that are no point.
#[derive(Clone)]
pub struct RingKeys([u16; CELLS]);

impl RingKeys {
    pub const EMPTY: Self = Self([0; CELLS]);

    #[inline(always)]
    pub fn at(&self, index: usize) -> u16 {
        self.0[index % CELLS]
    }

    /// Adds a stone, and tells `changed` each cell that it is a leap from, with its old and new key.
    #[inline(always)]
    pub fn add(&mut self, stone: Point, side: Side, changed: impl FnMut(usize, [u16; 2])) {
        self.add_digit(stone, window::digit(side) as u16, changed);
    }

    #[inline(always)]
    pub fn remove(&mut self, stone: Point, side: Side) {
        self.add_digit(stone, (window::digit(side) as u16).wrapping_neg(), |_, _| ());
    }

    #[inline(always)]
    fn add_digit(
        &mut self,
        stone: Point,
        mut digit: u16,
        mut changed: impl FnMut(usize, [u16; 2]),
    ) {
        for (columns, rows) in LEAPS {
            let centre =
                stone.index().wrapping_add_signed(-rows * STRIDE as isize - columns) % CELLS;
            let old = self.0[centre];
            self.0[centre] = old.wrapping_add(digit);
            changed(centre, [old, self.0[centre]]);
            digit = digit.wrapping_mul(3);
        }
    }
}

/// The number of each key's ring.
pub struct RingNumbers(Box<[u16; KEYS.next_power_of_two()]>);

impl RingNumbers {
    pub fn new() -> Self {
        let mut numbers: Box<[u16; _]> = bytemuck::zeroed_box();
        for (number, ring) in (0..).zip(rings()) {
            for image in reflections(ring) {
                numbers[key(image)] = number;
            }
        }
        Self(numbers)
    }

    /// For each ring, the one that `viewer` sees in it, whose stones take the place of Black's.
    pub fn seen_by(&self, viewer: Side) -> Vec<u16> {
        let seen = |side| if side == Side::First { viewer } else { !viewer };
        let mut numbers = vec![0; RINGS];
        for (&number, ring) in self.0.iter().zip((0..KEYS).map(ring)) {
            numbers[usize::from(number)] = self.0[key(ring.map(|stone| stone.map(seen)))];
        }
        numbers
    }

    #[inline(always)]
    pub fn of(&self, key: u16) -> u16 {
        self.0[usize::from(key) % self.0.len()]
    }
}

/// Every ring in the order of their numbers, each as its reflection with the least key.
pub fn rings() -> impl Iterator<Item = Ring> {
    (0..KEYS).map(ring).filter(|&ring| least_key(ring) == key(ring))
}

/// A key that a ring shares with its reflections alone.
pub fn least_key(ring: Ring) -> usize {
    reflections(ring).map(key).fold(KEYS, usize::min)
}

fn ring(key: usize) -> Ring {
    let stones = [None, Some(Side::First), Some(Side::Second)];
    std::array::from_fn(|leap| stones[key / 3_usize.pow(leap as u32) % 3])
}

fn key(ring: Ring) -> usize {
    ring.iter().rev().fold(0, |key, stone| 3 * key + stone.map_or(0, window::digit) as usize)
}

fn reflections(ring: Ring) -> impl Iterator<Item = Ring> {
    (0..4).flat_map(move |quarter_turns| {
        let mut turned = ring;
        turned.rotate_left(2 * quarter_turns);
        let mut mirrored = turned;
        mirrored.reverse();
        [turned, mirrored]
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gomoku::Rule;
    use crate::gomoku::board::Board;
    use crate::gomoku::board::point::MAX_SIZE;

    #[test]
    fn kept_keys_name_the_rings_that_are_on_the_board() {
        let (mut rng, rings) = (fastrand::Rng::with_seed(1), rings().collect::<Vec<_>>());
        assert_eq!(rings.len(), RINGS);
        let numbers = RingNumbers::new();
        let mut board = Board::new(Rule::Freestyle, MAX_SIZE);
        for _ in 0..300 {
            board.place(rng.choice(board.vacant_points().collect::<Vec<_>>()).unwrap());
            if rng.u8(..4) == 0 {
                board.undo();
            }
        }
        for point in Point::all(MAX_SIZE) {
            let ring = LEAPS.map(|(columns, rows)| {
                board.stone_at(point.shifted(columns as i8, rows as i8, MAX_SIZE)?)
            });
            let number = numbers.of(board.ring_key(point));
            assert_eq!(key(rings[usize::from(number)]), least_key(ring), "{point}");
        }
    }
}
