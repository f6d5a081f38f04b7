//! The value lanes of every empty point, and their sum, after each stone of the board.
//!
//! A stone gives each point that sees it a new version, and leaves the old one as it was. So nothing
//! is ever undone, and a stone costs nothing unless the net is asked after it.

use arrayvec::ArrayVec;

use super::shapes::SHAPE_REACH;
use super::surroundings::{Effect, Keys, NEIGHBOURS, ROWS, row_numbers};
use super::{ROW_SCALE, UNIT};
use crate::game::{BySide, Side};
use crate::gomoku::Point;
use crate::gomoku::board::point::{MAX_SIZE, STRIDE};
use crate::gomoku::board::{Board, bits};
use crate::simd::{LANES, Row, Simd, prefetch};

/// How far to either side a stone is seen in each row, from the fourth above it to the fourth below.
/// These points fit in the bits of one word.
const SPANS: [usize; 2 * SHAPE_REACH + 1] = [4, 3, 2, 2, 4, 2, 2, 3, 4];

/// A row in Black's view and in White's.
pub type Views = [Row; 2];

/// WebAssembly loads an activation sooner than it works one out. Elsewhere the room costs more.
const KEEPS_ACTIVATIONS: bool = cfg!(target_arch = "wasm32");

/// The sum of a point's rows in one view.
#[derive(Clone, Copy, Default)]
struct Lanes {
    sum: Row,
    activation: [Row; KEEPS_ACTIVATIONS as usize],
}

impl Lanes {
    #[inline(always)]
    fn new<S: Simd>(simd: S, sum: S::Words) -> Self {
        Self { sum: simd.store(sum), activation: [simd.store(activate(simd, sum)); _] }
    }

    #[inline(always)]
    fn activation<S: Simd>(&self, simd: S) -> S::Words {
        match self.activation.first() {
            Some(kept) => simd.load(kept),
            None => activate(simd, simd.load(&self.sum)),
        }
    }
}

/// The state after some number of stones.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Frame {
    /// The sum of the activated lanes of the empty points, in each view.
    pooled: [[i32; LANES]; 2],
    /// The number of each point's version.
    versions: [u16; MAX_SIZE as usize * STRIDE],
    /// A bit for each empty point, in rows and columns shifted by [`SHAPE_REACH`].
    vacancies: [u32; MAX_SIZE as usize + 2 * SHAPE_REACH],
    version_count: usize,
}

impl Frame {
    /// Takes all but the pooled lanes from the frame before a stone, and fills the stone's point.
    #[inline(always)]
    fn follow(&mut self, before: &Self, size: u8, stone: Point) {
        let rows = self.versions.as_chunks_mut::<STRIDE>().0.iter_mut().take(size.into());
        for (row, earlier) in rows.zip(before.versions.as_chunks().0) {
            // Copied as one block, they would take WebAssembly a call out of its module.
            *row = *std::hint::black_box(earlier);
        }
        self.vacancies = before.vacancies;
        self.toggle(stone);
    }

    #[inline(always)]
    fn toggle(&mut self, point: Point) {
        self.vacancies[SHAPE_REACH + usize::from(point.y())] ^= 1 << SHAPE_REACH << point.x();
    }

    /// A bit for each of the points of [`SPANS`] around a stone that is empty.
    #[inline(always)]
    fn vacancies_around(&self, stone: Point) -> u64 {
        let (rows, mut word) = (&self.vacancies[stone.y().into()..][..SPANS.len()], 0);
        for row in (0..SPANS.len()).rev() {
            let (skipped, width) = (SHAPE_REACH - SPANS[row], 2 * SPANS[row] + 1);
            word = word << width | (u64::from(rows[row] >> stone.x() >> skipped) % (1 << width));
        }
        word
    }
}

pub struct Accumulator {
    /// By the stone's side, for the points of [`SPANS`] row after row.
    effects: BySide<[Effect; 64]>,
    /// Which of those points see the stone.
    neighbours: u64,
    size: u8,
    /// By the number of stones.
    frames: Vec<Frame>,
    /// The most stones for which the frame is that of the board.
    valid: usize,
    /// By version: a point's keys, and its lanes in each view.
    keys: Vec<Keys>,
    lanes: Vec<[Lanes; 2]>,
}

impl Accumulator {
    pub fn new() -> Self {
        let (mut effects, mut neighbours) = (BySide([[Effect::default(); 64]; 2]), 0);
        let spanned = (-(SHAPE_REACH as i8)..).zip(SPANS).flat_map(|(rows, span)| {
            (-(span as i8)..=span as i8).map(move |columns| (columns, rows))
        });
        for (place, (columns, rows)) in spanned.enumerate() {
            for side in Side::BOTH {
                if let Some(effect) = Effect::new(side, columns, rows) {
                    effects[side][place] = effect;
                    neighbours |= 1 << place;
                }
            }
        }
        let (frames, keys, lanes) = Default::default();
        Self { effects, neighbours, size: 0, frames, valid: 0, keys, lanes }
    }

    /// Notes that only the first `stones` stones of the board are still what they were.
    #[inline]
    pub fn keep(&mut self, stones: usize) {
        self.valid = self.valid.min(stones);
    }

    /// Catches up with the board, and returns the pooled lanes in Black's view and in White's.
    #[inline(always)]
    pub fn update(
        &mut self,
        simd: impl Simd,
        rows: &[Views; ROWS],
        board: &Board,
    ) -> &[[i32; LANES]; 2] {
        let stones = board.stone_count();
        if board.size() != self.size {
            self.start(board.size());
        }
        if stones >= self.frames.len() {
            self.make_room(stones);
        }
        for number in self.valid..stones {
            self.add_stone(simd, rows, number, board.stone(number));
        }
        self.valid = stones;
        &self.frames[stones].pooled
    }

    /// The look-up of the keys of a point that was empty at the last update.
    #[inline(always)]
    pub fn keys<'a>(&'a self) -> impl Fn(Point) -> &'a Keys {
        let (versions, keys) = (&self.frames[self.valid].versions, &self.keys[..]);
        move |point| &keys[usize::from(versions[point.index()])]
    }

    /// Begins with an empty board, on which the points that see the same edges share a version.
    #[cold]
    fn start(&mut self, size: u8) {
        let mut keys = Vec::new();
        let mut frame =
            Frame { pooled: [[0; _]; 2], versions: [0; _], vacancies: [0; _], version_count: 0 };
        for point in Point::all(size) {
            let own = Keys::empty(point, size);
            let version = keys.iter().position(|&known| known == own).unwrap_or_else(|| {
                keys.push(own);
                keys.len() - 1
            });
            frame.versions[point.index()] = version as u16;
            frame.toggle(point);
        }
        frame.version_count = keys.len();
        self.lanes = vec![Default::default(); keys.len()];
        (self.size, self.frames, self.valid, self.keys) = (size, vec![frame], 0, keys);
    }

    #[cold]
    fn make_room(&mut self, stones: usize) {
        let versions = self.frames[0].version_count + stones * NEIGHBOURS;
        self.frames.resize(stones + 1, self.frames[0]);
        self.keys.resize(versions, Keys::default());
        self.lanes.resize(versions, Default::default());
    }

    /// Makes the frame after the stone of this number from the one before it.
    #[inline(always)]
    fn add_stone(
        &mut self,
        simd: impl Simd,
        rows: &[Views; ROWS],
        number: usize,
        (stone, side): (Point, Side),
    ) {
        let (earlier, later) = self.frames.split_at_mut(number + 1);
        let (before, after) = (&earlier[number], &mut later[0]);
        after.follow(before, self.size, stone);
        let first_new = before.version_count;
        let (old_keys, new_keys) = self.keys.split_at_mut(first_new);
        let (old_lanes, new_lanes) = self.lanes.split_at_mut(first_new);

        // Most rows are in no near cache, so all are sent for before any is used.
        let mut changes = ArrayVec::<_, NEIGHBOURS>::new();
        let (effects, numbers) = (&self.effects[side], row_numbers());
        let neighbours = bits(before.vacancies_around(stone) & self.neighbours);
        for (new, place) in new_keys[..NEIGHBOURS].iter_mut().zip(neighbours) {
            let effect = &effects[place];
            let index = stone.index().wrapping_add_signed(effect.offset.into());
            let version = (first_new + changes.len()) as u16;
            let old = usize::from(std::mem::replace(&mut after.versions[index], version));
            let key = old_keys[old].0[usize::from(effect.part) % new.0.len()];
            *new = old_keys[old].plus(&effect.gain);
            let lost = &rows[numbers(key)];
            let gained = &rows[numbers(key.wrapping_add(effect.weight))];
            for row in [&lost[0], &lost[1], &gained[0], &gained[1]] {
                prefetch(row);
            }
            changes.push((&old_lanes[old], lost, gained));
        }
        after.version_count = first_new + changes.len();

        const { assert!((NEIGHBOURS as i32 + 1) * UNIT <= i16::MAX as i32, "the gain must fit") };
        let taken = &old_lanes[usize::from(before.versions[stone.index()])];
        // Both views in one loop would spill from sixteen registers of 128 bits.
        for view in 0..2 {
            let mut gain = simd.sub(simd.splat(0), taken[view].activation(simd));
            for (&(old, lost, gained), new) in changes.iter().zip(&mut *new_lanes) {
                let change = simd.sub(simd.load(&gained[view]), simd.load(&lost[view]));
                let lanes = Lanes::new(simd, simd.add(simd.load(&old[view].sum), change));
                gain = simd.add(gain, simd.sub(lanes.activation(simd), old[view].activation(simd)));
                new[view] = lanes;
            }
            let gain = simd.store(gain);
            for lane in 0..LANES {
                after.pooled[view][lane] = before.pooled[view][lane] + i32::from(gain.0[lane]);
            }
        }
    }
}

/// Limits the lanes to between 0 and 1, and squares them.
#[inline(always)]
pub fn activate<S: Simd>(simd: S, lanes: S::Words) -> S::Words {
    const _: () = assert!((ROW_SCALE as i32).pow(2) >> 15 == UNIT);
    let clipped = simd.clip(lanes, ROW_SCALE);
    simd.mul_scaled(clipped, clipped)
}
