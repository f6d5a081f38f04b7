//! Windows: what an empty point sees along one line, as a number.
//!
//! A window has two arms, which end at the window's reach or at the edge. An arm's number is an
//! offset for its length plus its stones in base 3, so a new stone adds a constant to the key.

use super::point::{DIRECTIONS, Point};
use crate::game::Side;

/// The reach that sees every five through a point.
pub const MIN_REACH: usize = 4;
/// The reach that also sees what lies beyond its ends.
pub const MAX_REACH: usize = 5;

/// The stones on one side of a point, nearest first.
pub type Arm = arrayvec::ArrayVec<Option<Side>, MAX_REACH>;

/// The number of arms no longer than `reach`.
pub const fn arm_count(reach: usize) -> usize {
    first_arm(reach + 1)
}

/// The number of the empty arm of this length.
pub const fn first_arm(length: usize) -> usize {
    3_usize.pow(length as u32) / 2
}

/// Numbers the unordered pairs.
pub const fn pair_number(a: usize, b: usize) -> usize {
    let (high, low) = if a > b { (a, b) } else { (b, a) };
    high * (high + 1) / 2 + low
}

/// A stone's digit in an arm's number.
#[inline(always)]
pub const fn digit(side: Side) -> u32 {
    side.index() as u32 + 1
}

/// Every arm no longer than `reach`, in the order of their numbers.
pub fn arms(reach: usize) -> Vec<Arm> {
    let arm = |length: u32, stones: usize| {
        let stone =
            |step| [None, Some(Side::First), Some(Side::Second)][stones / 3_usize.pow(step) % 3];
        (0..length).map(stone).collect()
    };
    let of_length = |length| (0..3_usize.pow(length)).map(move |stones| arm(length, stones));
    (0..=reach as u32).flat_map(of_length).collect()
}

/// The key of a point's window on an empty board.
pub fn empty_key(point: Point, direction: usize, size: u8, reach: usize) -> u32 {
    let (columns, rows) = DIRECTIONS[direction];
    let room = |line: u8, step: i8| match step {
        0 => size,
        1.. => size - 1 - line,
        _ => line,
    };
    let arm = |sign: i8| {
        let room = room(point.x(), sign * columns).min(room(point.y(), sign * rows));
        first_arm(usize::from(room).min(reach))
    };
    (arm(-1) * arm_count(reach) + arm(1)) as u32
}

/// What each unit of a stone's digit adds to the key of a window, `steps` ahead of its centre.
pub const fn weight(steps: i8, reach: usize) -> u32 {
    let distance = steps.unsigned_abs() as usize;
    if distance == 0 || distance > reach {
        return 0;
    }
    3_u32.pow(distance as u32 - 1) * if steps < 0 { arm_count(reach) as u32 } else { 1 }
}
