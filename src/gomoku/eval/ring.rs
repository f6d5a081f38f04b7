//! Rings: the stones a knight's leap from a point. They are its nearest neighbours that no line
//! through it shows.
//!
//! A ring's key has a digit in base 3 for each leap. Its number is the same in every reflection.

use crate::game::Side;
use crate::gomoku::board::window;

/// In columns and rows, going round, so that a quarter turn moves each leap on by two places.
pub const LEAPS: [(i8, i8); 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

const KEYS: usize = 3_usize.pow(LEAPS.len() as u32);
/// The number of rings that differ by more than a reflection.
pub const RINGS: usize = 873;

/// The stone at each leap.
pub type Ring = [Option<Side>; LEAPS.len()];

/// The number of each key's ring.
pub fn numbers() -> Vec<u16> {
    let mut numbers = vec![0; KEYS];
    for (number, ring) in (0..).zip(rings()) {
        for image in reflections(ring) {
            numbers[key(image)] = number;
        }
    }
    numbers
}

/// For each ring, the one that `viewer` sees in it, whose stones take the place of Black's.
pub fn seen_by(viewer: Side) -> Vec<u16> {
    let (numbers, seen) = (numbers(), |side| if side == Side::First { viewer } else { !viewer });
    rings().map(|ring| numbers[key(ring.map(|stone| stone.map(seen)))]).collect()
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
