//! Every point's window and patterns, stored line by line.
//!
//! The points that a stone affects along one line lie side by side, so that vector instructions
//! update them without a branch. Taken points and those off the board are updated like the others.

use std::array::from_fn;

use wide::{u8x16, u32x4};

use super::pattern::{BothPatterns, Tables};
use super::point::{CELLS, MAX_SIZE, Point, STRIDE};
use super::threat::Patterns;
use super::window::{self, MAX_REACH};
use crate::game::{BySide, Side};
use crate::gomoku::Rule;

/// The lanes of a vector of patterns. Those of a stretch come first: a stone's point, and the
/// points within [`MAX_REACH`] of it.
pub const STRETCH: usize = 16;
/// The vectors that hold the keys of a stretch.
const KEY_VECTORS: usize = (2 * MAX_REACH + 1).div_ceil(4);

/// The places in the tables, which hold all lines end to end, with a window's reach between them.
const PLACES: usize = 4096;

const SIZE: usize = MAX_SIZE as usize;
/// The rows, columns and diagonals of the largest board have numbers below this.
pub const LINES: usize = 6 * SIZE;

/// For each point and direction, the place where its stretch begins.
static STRETCHES: [[u16; 4]; CELLS] = {
    const _: () = assert!(LINES * (SIZE + MAX_REACH) < PLACES);
    let (mut starts, mut number) = ([[0; 4]; CELLS], 0);
    while number < 4 * SIZE * SIZE {
        let (x, y, direction) = (number % SIZE, number / SIZE % SIZE, number / SIZE / SIZE);
        let (line, step) = line_and_step_at(x, y, direction);
        starts[y * STRIDE + x][direction] = (line * (SIZE + MAX_REACH) + step) as u16;
        number += 1;
    }
    starts
};

/// The number of the line through a point, and how far along it the point is.
#[inline(always)]
pub const fn line_and_step(point: Point, direction: usize) -> (usize, usize) {
    line_and_step_at(point.x() as usize, point.y() as usize, direction)
}

#[inline(always)]
const fn line_and_step_at(x: usize, y: usize, direction: usize) -> (usize, usize) {
    match direction {
        0 => (y, x),
        1 => (SIZE + x, y),
        2 => (3 * SIZE + x - y, x),
        _ => (4 * SIZE + x + y, x),
    }
}

/// The patterns of the four stretches around a point.
pub type Stretches = [u8x16; 4];

#[derive(Clone)]
pub struct Lines {
    tables: &'static Tables,
    /// What each side's stone adds to the keys of its stretch.
    weights: BySide<[u32x4; KEY_VECTORS]>,
    keys: Box<[u32; PLACES + STRETCH]>,
    patterns: Box<[BothPatterns; PLACES + STRETCH]>,
}

impl Lines {
    pub fn new(rule: Rule, size: u8) -> Self {
        let tables = Tables::of(rule);
        let weight = |lane: usize| window::weight(MAX_REACH as i8 - lane as i8, tables.reach);
        let weights = BySide::from_fn(|side| {
            bytemuck::cast(from_fn::<_, { 4 * KEY_VECTORS }, _>(|lane| {
                weight(lane) * window::digit(side)
            }))
        });
        let mut keys: Box<[u32; _]> = bytemuck::zeroed_box();
        for point in Point::all(size) {
            for direction in 0..4 {
                keys[start(point, direction) + MAX_REACH] =
                    window::empty_key(point, direction, size, tables.reach);
            }
        }
        Self { tables, weights, keys, patterns: bytemuck::zeroed_box() }
    }

    /// How far a stone changes windows.
    #[inline(always)]
    pub const fn reach(&self) -> usize {
        self.tables.reach
    }

    /// What a stone of each side would make on an empty point.
    #[inline(always)]
    pub fn patterns(&self, point: Point) -> BySide<Patterns> {
        Patterns::of_both(from_fn(|direction| self.patterns[start(point, direction) + MAX_REACH]))
    }

    /// The same for one side, if one more stone stood elsewhere for each of `extras`.
    #[inline]
    pub fn patterns_with(&self, point: Point, side: Side, extras: &[(Point, Side)]) -> Patterns {
        let (mut patterns, mut added) = (self.patterns(point)[side], [0; 4]);
        for &(extra, owner) in extras {
            if let Some((direction, steps)) = point.line_to(extra) {
                added[direction] += window::weight(steps, self.reach()) * window::digit(owner);
                let key = self.keys[start(point, direction) + MAX_REACH] + added[direction];
                patterns = patterns.with(direction, self.tables.patterns()(key).of(side));
            }
        }
        patterns
    }

    /// Adds a stone, and returns the patterns that were around it. `REACH` is [`Self::reach`].
    #[inline(always)]
    pub fn add<const REACH: usize>(&mut self, point: Point, side: Side) -> Stretches {
        let (mut before, patterns_of) = (Stretches::default(), self.tables.patterns());
        // Taken out of their boxes, lest each store of a pattern have the boxes read again.
        let (keys, patterns) = (&mut *self.keys, &mut *self.patterns);
        for (direction, before) in before.iter_mut().enumerate() {
            let start = start(point, direction);
            *before = stretch(patterns, start);
            shift_keys(&mut keys[start..], self.weights[side], |keys, weights| keys + weights);
            for step in 1..=REACH {
                for place in [start + MAX_REACH - step, start + MAX_REACH + step] {
                    patterns[place] = patterns_of(keys[place]);
                }
            }
        }
        before
    }

    /// The patterns around a point.
    #[inline(always)]
    pub fn around(&self, point: Point) -> Stretches {
        from_fn(|direction| stretch(&*self.patterns, start(point, direction)))
    }

    /// Takes back the last stone, given the patterns from before it.
    #[inline(always)]
    pub fn remove(&mut self, point: Point, side: Side, before: &Stretches) {
        let (keys, patterns, weights) = (&mut *self.keys, &mut *self.patterns, self.weights[side]);
        for (direction, before) in before.iter().enumerate() {
            let start = start(point, direction);
            patterns[start..][..STRETCH].copy_from_slice(bytemuck::cast_slice(before.as_array()));
            shift_keys(&mut keys[start..], weights, |keys, weights| keys - weights);
        }
    }
}

#[inline(always)]
fn stretch(patterns: &[BothPatterns], start: usize) -> u8x16 {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&patterns[start..][..STRETCH]))
}

#[inline(always)]
fn shift_keys(
    keys: &mut [u32],
    weights: [u32x4; KEY_VECTORS],
    shift: impl Fn(u32x4, u32x4) -> u32x4,
) {
    for (keys, weights) in keys[..4 * KEY_VECTORS].as_chunks_mut().0.iter_mut().zip(weights) {
        *keys = shift(u32x4::from_array(*keys), weights).to_array();
    }
}

#[inline(always)]
fn start(point: Point, direction: usize) -> usize {
    usize::from(STRETCHES[point.index()][direction]) % PLACES
}
