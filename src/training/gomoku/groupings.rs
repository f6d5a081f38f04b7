//! The factoriser: ways to group the net's rows, so that rare ones learn from their kin.

use std::hash::Hash;

use super::super::tensor::grouping;
use crate::game::Side;
use crate::gomoku::eval::ring::{self, Ring};
use crate::gomoku::eval::tension::{self, TENSIONS};
use crate::gomoku::eval::{HEADS, shapes};

/// Shapes are grouped by both sides' patterns, and by each side's pattern and room.
pub fn of_shapes() -> Vec<Vec<usize>> {
    let prospects = shapes::prospects();
    let mut groupings = vec![grouped(&prospects, |both| both.0.map(|side| side.pattern as u8))];
    for side in Side::BOTH {
        groupings.push(grouped(&prospects, |both| both[side].pattern as u8));
        groupings.push(grouped(&prospects, |both| both[side].room));
    }
    groupings
}

/// Rings are grouped by where one side's stones are, and by how many each side has.
pub fn of_rings() -> Vec<Vec<usize>> {
    let rings: Vec<_> = ring::rings().collect();
    let only = |ring: &Ring, side| ring.map(|stone| stone.filter(|&owner| owner == side));
    let counts = |ring: &Ring| Side::BOTH.map(|side| only(ring, side).iter().flatten().count());
    let by_side = Side::BOTH.map(|side| grouped(&rings, |ring| ring::least_key(only(ring, side))));
    by_side.into_iter().chain([grouped(&rings, counts)]).collect()
}

/// A view's tensions are grouped by head, and across the heads whole, by threes and by fours.
pub fn of_tensions() -> Vec<Vec<usize>> {
    let row =
        |row: usize| (row / TENSIONS / 2, row / TENSIONS % 2, tension::levels(row % TENSIONS));
    let rows: Vec<_> = (0..2 * HEADS * TENSIONS).map(row).collect();
    vec![
        grouped(&rows, |&(head, view, [.., four_three, open_four])| {
            (head, view, four_three, open_four)
        }),
        grouped(&rows, |&(_, view, levels)| (view, levels)),
        grouped(&rows, |&(_, view, [three, double, .., open_four])| {
            (view, three, double, open_four)
        }),
        grouped(&rows, |&(_, view, [_, _, fours @ ..])| (view, fours)),
    ]
}

/// Numbers items by a property that they share with their kin. The first, which stands for
/// nothing on the board, has no kin.
fn grouped<T, K: Eq + Hash>(items: &[T], key: impl Fn(&T) -> K) -> Vec<usize> {
    grouping(std::iter::once(None).chain(items[1..].iter().map(key).map(Some)))
}
