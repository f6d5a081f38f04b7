//! How remote a point is from a stone. A fight stays in one place for some moves, which the policy
//! cannot know: it sees the stones, but not their order.

use crate::gomoku::Point;
use crate::gomoku::board::point::{CELLS, MAX_SIZE, STRIDE};

/// Points further than this many half steps are all alike.
const FURTHEST: usize = 16;
/// A point that can be in one five with the stone counts as this many half steps nearer.
const IN_LINE: usize = 4;

// No two points are so far apart that the difference of their indices is that of two near ones.
const _: () = assert!(MAX_SIZE as usize + FURTHEST / 2 <= STRIDE);

/// By the difference of the two indices, plus `CELLS`.
static BY_OFFSET: [u8; 2 * CELLS] = {
    let (mut table, mut index) = ([0; _], 0);
    while index < table.len() {
        let centred = index + STRIDE / 2;
        let (columns, rows) = (centred % STRIDE, centred / STRIDE);
        table[index] = half_steps(columns.abs_diff(STRIDE / 2), rows.abs_diff(CELLS / STRIDE));
        index += 1;
    }
    table
};

/// The remoteness from `stone` of each point, by its index.
#[inline(always)]
pub fn remoteness_from(stone: Point) -> &'static [u8] {
    &BY_OFFSET[CELLS - stone.index()..][..CELLS]
}

/// A straight step is two half steps, and a diagonal one three.
const fn half_steps(columns: usize, rows: usize) -> u8 {
    let steps = if columns > rows { columns } else { rows };
    let distance = columns + rows + steps;
    let is_in_line = steps <= 4 && (columns == 0 || rows == 0 || columns == rows);
    let capped = if distance < FURTHEST { distance } else { FURTHEST };
    (capped + if is_in_line { 0 } else { IN_LINE }) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_agrees_with_the_coordinates_on_the_largest_board() {
        for stone in Point::all(MAX_SIZE) {
            for point in Point::all(MAX_SIZE) {
                let (columns, rows) =
                    (point.x().abs_diff(stone.x()), point.y().abs_diff(stone.y()));
                let expected = half_steps(columns.into(), rows.into());
                assert_eq!(remoteness_from(stone)[point.index()], expected, "{stone} {point}");
            }
        }
    }
}
