//! The board, which keeps the windows, patterns and threats of every empty point up to date.
//!
//! A stone changes one window of each empty point in line with it. Occupied points keep what they
//! had when they were taken, which is right again by the time they are emptied.

pub(crate) mod candidates;
pub(crate) mod pattern;
pub(crate) mod point;
pub(crate) mod ring;
pub(crate) mod threat;
pub(crate) mod window;

use super::Rule;
use crate::game::{BySide, Side, zobrist};
use pattern::{Pattern, Tables};
use point::{CELLS, DIRECTIONS, MAX_SIZE, Point, STRIDE};
use ring::{RING_POINTS, RingKeys};
use threat::{BothPatterns, LineMask, Patterns, Threat, ThreatCounts, ThreatTable};

/// The furthest that any window sees.
const MAX_REACH: i8 = 5;
pub const MAX_NEIGHBOURS: usize = 8 * MAX_REACH as usize;
/// The bits that each direction has in a set of neighbours.
const SLOTS_PER_LINE: usize = 16;
/// The slots that a shape reaches.
const SHAPE_SLOTS: u64 = {
    let line =
        ((2_u16 << (2 * window::SHAPE_REACH)) - 1) << (MAX_REACH as usize - window::SHAPE_REACH);
    line as u64 * 0x0001_0001_0001_0001
};

const TURN_KEY: u64 = zobrist(2 * CELLS as u64);
static STONE_KEYS: [[u64; 2]; CELLS] = {
    let mut keys = [[0; 2]; CELLS];
    let mut index = 0;
    while index < 2 * CELLS {
        keys[index / 2][index % 2] = zobrist(index as u64);
        index += 1;
    }
    keys
};

/// What an empty point sees along its four lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Zeroable)]
#[repr(C, align(32))]
pub struct Cell {
    keys: [u32; 4],
    pub shapes: [u16; 4],
    patterns: BothPatterns,
    threats: BySide<Threat>,
    /// Its own place, so that a saved copy can be put back.
    index: u16,
}

/// The shape that a stone gave one point along one direction.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub struct Change {
    pub shape: u16,
    pub direction: u16,
    /// The key of the point's ring, of which that stone is no part.
    pub ring_key: u16,
}

/// What a stone did to an empty point whose ring it joined.
#[derive(Clone, Copy, Default)]
pub struct RingChange {
    pub shapes: [u16; 4],
    /// Before and after.
    pub keys: [u16; 2],
}

/// What one stone did, which is enough to take it back or to update an evaluation.
#[derive(Clone)]
struct Placement {
    point: Point,
    ring_key: u16,
    threat_counts: BySide<ThreatCounts>,
    /// How many of the cells are in use, and how many of those are near enough to have a new shape.
    count: usize,
    shape_count: usize,
    cells_before: [Cell; MAX_NEIGHBOURS],
    changes: [Change; MAX_NEIGHBOURS],
    ring_count: usize,
    ring_changes: [RingChange; RING_POINTS],
}

/// The way from a point to one in line with it.
#[derive(Clone, Copy)]
struct Slot {
    offset: i32,
    /// What each unit of a stone's digit on the first point adds to the second's key.
    weight: u32,
    line: LineMask,
}

#[derive(Clone)]
pub struct Board {
    rule: Rule,
    size: u8,
    tables: &'static Tables,
    threat_tables: BySide<&'static ThreatTable>,
    slots: [Slot; 4 * SLOTS_PER_LINE],
    /// The slots of one line that are within reach.
    reach_mask: u32,
    to_move: Side,
    key: u64,
    cells: Box<[Cell; CELLS]>,
    stones: [Option<Side>; CELLS],
    /// `Quiet` on occupied points. Kept apart from the cells so that it can be scanned quickly.
    threats: BySide<[Threat; CELLS]>,
    threat_counts: BySide<ThreatCounts>,
    /// The empty points of each line in each direction, shifted up by `MAX_REACH`.
    vacancies: [[u32; 64]; 4],
    ring_keys: RingKeys,
    stone_count: usize,
    /// One for each stone. Any beyond those are spare.
    placements: Vec<Placement>,
}

impl Board {
    pub fn new(rule: Rule, size: u8) -> Self {
        let tables = Tables::of(rule);
        let slot = |number: usize| {
            let (columns, rows) = DIRECTIONS[number / SLOTS_PER_LINE];
            let steps = (number % SLOTS_PER_LINE) as i8 - MAX_REACH;
            Slot {
                offset: (i32::from(rows) * STRIDE as i32 + i32::from(columns)) * i32::from(steps),
                weight: window::weight(-steps, tables.reach),
                line: LineMask::new(number / SLOTS_PER_LINE),
            }
        };
        let slots = std::array::from_fn(slot);
        let mut board = Self {
            rule,
            size,
            tables,
            threat_tables: BySide::from_fn(|side| ThreatTable::get(rule.can_foul(side))),
            slots,
            reach_mask: (0..SLOTS_PER_LINE).map(|n| u32::from(slots[n].weight != 0) << n).sum(),
            to_move: Side::First,
            key: zobrist((3 * CELLS + rule as usize * STRIDE + usize::from(size)) as u64),
            cells: bytemuck::zeroed_box(),
            stones: [None; CELLS],
            threats: BySide([[Threat::Quiet; CELLS]; 2]),
            threat_counts: BySide::default(),
            vacancies: [[0; 64]; 4],
            ring_keys: RingKeys::EMPTY,
            stone_count: 0,
            placements: Vec::new(),
        };
        for point in Point::all(size) {
            board.toggle_vacancy(point);
            let key = |direction| window::empty_key(point, direction, size, tables.reach);
            board.cells[point.index()] = Cell {
                keys: std::array::from_fn(key),
                index: point.index() as u16,
                ..Cell::default()
            };
        }
        board
    }

    pub const fn rule(&self) -> Rule {
        self.rule
    }

    pub const fn size(&self) -> u8 {
        self.size
    }

    pub const fn to_move(&self) -> Side {
        self.to_move
    }

    /// A hash of the rule, the size, the stones and the turn.
    pub const fn key(&self) -> u64 {
        self.key
    }

    #[inline]
    pub fn key_after(&self, point: Point) -> u64 {
        self.key ^ stone_key(point, self.to_move) ^ TURN_KEY
    }

    #[inline]
    pub fn stone_at(&self, point: Point) -> Option<Side> {
        self.stones[point.index()]
    }

    #[inline]
    pub fn is_vacant(&self, point: Point) -> bool {
        point.is_on(self.size) && self.stone_at(point).is_none()
    }

    pub fn vacant_points(&self) -> impl Iterator<Item = Point> {
        Point::all(self.size).filter(|&point| self.stone_at(point).is_none())
    }

    /// The empty points of row `y`, a bit for each column.
    #[inline]
    pub fn vacant_in_row(&self, y: usize) -> u32 {
        self.vacancies[0][y] >> MAX_REACH
    }

    #[inline]
    pub fn stone_count(&self) -> usize {
        self.stone_count
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.stone_count() == usize::from(self.size).pow(2)
    }

    /// The point of the stone with this number, counted from 0 in the order of placing.
    #[inline]
    pub fn placed(&self, number: usize) -> Point {
        self.placements[number].point
    }

    /// The empty points whose shapes the stone of this number changed, as it found and left them.
    #[inline(always)]
    pub fn changes_by(&self, number: usize) -> impl Iterator<Item = (&Cell, &Change)> {
        let placement = &self.placements[number];
        placement.cells_before[..placement.shape_count].iter().zip(&placement.changes)
    }

    /// A point's shapes as Black sees them. An occupied point has those that it last had.
    #[inline(always)]
    pub fn shapes(&self, point: Point) -> [u16; 4] {
        self.cells[point.index()].shapes
    }

    /// The empty points a knight's leap from the stone of this number, as it found them.
    #[inline(always)]
    pub fn ring_changes_by(&self, number: usize) -> &[RingChange] {
        let placement = &self.placements[number];
        &placement.ring_changes[..placement.ring_count]
    }

    /// The key of the ring that the stone of this number was placed in.
    #[inline(always)]
    pub fn ring_key_under(&self, number: usize) -> u16 {
        self.placements[number].ring_key
    }

    #[inline(always)]
    pub fn ring_key(&self, point: Point) -> u16 {
        self.ring_keys.at(point.index())
    }

    /// What a stone of `side` would make on an empty point.
    #[inline]
    pub fn patterns(&self, point: Point, side: Side) -> Patterns {
        self.cells[point.index()].patterns.of(side)
    }

    /// The same, if one more stone stood elsewhere for each of `extras`.
    #[inline]
    pub fn patterns_with(&self, point: Point, side: Side, extras: &[(Point, Side)]) -> Patterns {
        let Cell { mut keys, patterns, .. } = self.cells[point.index()];
        let mut patterns = patterns.of(side);
        for &(extra, owner) in extras {
            if let Some((direction, steps)) = point.line_to(extra) {
                keys[direction] += window::weight(steps, self.tables.reach) * window::digit(owner);
                let window = self.tables.windows[keys[direction] as usize];
                patterns = patterns.with(direction, window.patterns[side]);
            }
        }
        patterns
    }

    #[inline]
    pub fn threat_of(&self, patterns: Patterns, side: Side) -> Threat {
        self.threat_tables[side].levels()[patterns.index()]
    }

    /// What a stone of `side` would threaten on a point.
    #[inline]
    pub fn threat(&self, point: Point, side: Side) -> Threat {
        self.threats[side][point.index()]
    }

    #[inline]
    pub fn threat_counts(&self, side: Side) -> ThreatCounts {
        self.threat_counts[side]
    }

    #[inline]
    pub fn may_be_foul(&self, point: Point, side: Side) -> bool {
        self.threat_tables[side].may_be_foul(self.patterns(point, side))
    }

    /// The points where `side` would make the threat `least` or a stronger one.
    #[inline]
    pub fn threat_points(&self, side: Side, least: Threat) -> impl Iterator<Item = Point> {
        const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);
        const HIGH_BITS: u64 = 0x80 * EACH_BYTE;
        let rows = if self.threat_counts[side].reaches(least) { usize::from(self.size) } else { 0 };
        let threats: &[u8] = bytemuck::cast_slice(&self.threats[side]);
        let row_bits = move |row: &[u8; STRIDE]| {
            // Adding the distance to 0x80 carries into the high bit of the bytes that are enough.
            let words: [u64; (MAX_SIZE as usize).div_ceil(8)] = std::array::from_fn(|word| {
                let bytes = u64::from_le_bytes(row.as_chunks().0[word]);
                (bytes + (0x80 - least as u64) * EACH_BYTE) & HIGH_BITS
            });
            words[0] >> 7 | words[1] >> 6 | words[2] >> 5
        };
        let rows = threats.as_chunks().0[..rows].iter().map(row_bits).enumerate();
        rows.flat_map(|(y, row)| {
            bits(row).map(move |bit| Point::at(y * STRIDE + bit % 8 * 8 + bit / 8))
        })
    }

    /// The empty points that a stone here would affect along one direction.
    #[inline]
    pub fn neighbours_along(&self, point: Point, direction: usize) -> impl Iterator<Item = Point> {
        let line = ((1 << SLOTS_PER_LINE) - 1) << (direction * SLOTS_PER_LINE);
        bits(self.vacant_slots(point) & line).map(move |slot| self.slots[slot].from(point))
    }

    /// The directions in which a stone of `side` on this point makes or made the pattern.
    pub fn lines_with(
        &self,
        point: Point,
        side: Side,
        pattern: Pattern,
    ) -> impl Iterator<Item = usize> + use<> {
        let patterns = self.patterns(point, side);
        (0..4).filter(move |&direction| patterns.along(direction) == pattern)
    }

    /// The points in line with the stone of this number where `side` has at least this threat.
    #[inline]
    pub fn threats_near(
        &self,
        number: usize,
        side: Side,
        least: Threat,
    ) -> impl Iterator<Item = Point> {
        let Placement { cells_before, count, .. } = &self.placements[number];
        let points = cells_before[..*count].iter().map(|cell| Point::at(cell.index.into()));
        points.filter(move |&point| self.threat(point, side) >= least)
    }

    /// Hands the turn to the other side.
    pub fn pass(&mut self) {
        self.to_move = !self.to_move;
        self.key ^= TURN_KEY;
    }

    /// Puts a stone of the side to move on an empty point.
    pub fn place(&mut self, point: Point) {
        debug_assert!(self.is_vacant(point));
        let (side, number) = (self.to_move, self.stone_count);
        if number == self.placements.len() {
            self.add_placement(point);
        }
        self.stone_count += 1;
        self.stones[point.index()] = Some(side);
        self.toggle_vacancy(point);
        self.join_rings(point, side, number);
        self.key ^= stone_key(point, side);
        self.pass();

        let slots = self.vacant_slots(point);
        let Self { tables, threat_tables, cells, threats, ring_keys, .. } = self;
        let (placement, mut threat_counts) = (&mut self.placements[number], self.threat_counts);
        (placement.point, placement.threat_counts) = (point, threat_counts);
        for side in Side::BOTH {
            threat_counts[side].replace(threats[side][point.index()], Threat::Quiet);
            threats[side][point.index()] = Threat::Quiet;
        }
        let (windows, digit, mut count) = (&*tables.windows, window::digit(side), 0);
        // Few of the points can have a new threat. A second pass over those spares many look-ups.
        let (mut stirred, mut stirred_count) = ([0_u16; MAX_NEIGHBOURS.next_power_of_two()], 0);
        // The points that get a new shape come first, so that the net can stop after them.
        for slots in [slots & SHAPE_SLOTS, slots & !SHAPE_SLOTS] {
            placement.shape_count = count;
            let mut slots = bits(slots);
            while count < MAX_NEIGHBOURS
                && let Some(number) = slots.next()
            {
                let (slot, direction) = (self.slots[number], number / SLOTS_PER_LINE);
                let index = slot.from(point).index();
                let cell = &mut cells[index];
                placement.cells_before[count] = *cell;
                cell.keys[direction] += slot.weight * digit;
                let window = windows[cell.keys[direction] as usize];
                placement.changes[count] = Change {
                    shape: window.shape,
                    direction: direction as u16,
                    ring_key: ring_keys.at(index),
                };
                cell.shapes[direction] = window.shape;
                let before = cell.patterns;
                cell.patterns = before.with(slot.line, window.patterns);
                stirred[stirred_count % stirred.len()] = index as u16;
                stirred_count += usize::from(before.may_differ_in_threat(cell.patterns));
                count += 1;
            }
        }
        placement.count = count;
        let levels = BySide::from_fn(|side| threat_tables[side].levels());
        for &index in &stirred[..stirred_count] {
            let index = usize::from(index) % CELLS;
            let cell = &mut cells[index];
            for side in Side::BOTH {
                let threat = levels[side][cell.patterns.of(side).index()];
                threat_counts[side].replace(cell.threats[side], threat);
                (cell.threats[side], threats[side][index]) = (threat, threat);
            }
        }
        self.threat_counts = threat_counts;
    }

    /// Adds the stone of this number to the rings around it, and notes those of empty points.
    #[inline(always)]
    fn join_rings(&mut self, point: Point, side: Side, number: usize) {
        let Self { ring_keys, cells, vacancies, placements, .. } = self;
        let (placement, mut count) = (&mut placements[number], 0);
        placement.ring_key = ring_keys.at(point.index());
        ring_keys.add(
            point,
            side,
            #[inline(always)]
            |index, keys| {
                // Writing every point and keeping some avoids a branch that cannot be predicted.
                placement.ring_changes[count % RING_POINTS] =
                    RingChange { shapes: cells[index].shapes, keys };
                count +=
                    (vacancies[0][index / STRIDE] >> MAX_REACH >> (index % STRIDE) & 1) as usize;
            },
        );
        placement.ring_count = count;
    }

    #[cold]
    fn add_placement(&mut self, point: Point) {
        let (cells_before, changes) = ([Cell::default(); _], [Change::default(); _]);
        self.placements.push(Placement {
            point,
            threat_counts: self.threat_counts,
            count: 0,
            shape_count: 0,
            cells_before,
            changes,
            ring_key: 0,
            ring_count: 0,
            ring_changes: Default::default(),
        });
    }

    /// Takes back the last stone, whose owner must not be the side to move.
    pub fn undo(&mut self) {
        self.stone_count -= 1;
        let placement = &self.placements[self.stone_count];
        let point = placement.point;
        for cell in &placement.cells_before[..placement.count] {
            let index = usize::from(cell.index) % CELLS;
            self.cells[index] = *cell;
            for side in Side::BOTH {
                self.threats[side][index] = cell.threats[side];
            }
        }
        for side in Side::BOTH {
            self.threats[side][point.index()] = self.cells[point.index()].threats[side];
        }
        self.threat_counts = placement.threat_counts;
        self.pass();
        self.key ^= stone_key(point, self.to_move);
        self.ring_keys.remove(point, self.to_move);
        self.toggle_vacancy(point);
        self.stones[point.index()] = None;
    }

    #[inline(always)]
    fn toggle_vacancy(&mut self, point: Point) {
        for (vacancies, (line, place)) in self.vacancies.iter_mut().zip(lines_through(point)) {
            vacancies[line] ^= 1 << MAX_REACH << place;
        }
    }

    /// A bit for each slot that leads from the point to an empty one within reach.
    #[inline(always)]
    fn vacant_slots(&self, point: Point) -> u64 {
        let lines = lines_through(point);
        let along = |direction: usize| {
            let (line, place) = lines[direction];
            u64::from(self.vacancies[direction][line] >> place & self.reach_mask)
                << (direction * SLOTS_PER_LINE)
        };
        along(0) | along(1) | along(2) | along(3)
    }
}

impl Slot {
    #[inline(always)]
    fn from(self, point: Point) -> Point {
        Point::at(point.index().wrapping_add_signed(self.offset as isize))
    }
}

pub fn stone_key(point: Point, side: Side) -> u64 {
    STONE_KEYS[point.index()][side.index()]
}

/// For each direction, the number of the point's line and its place on that line.
#[inline(always)]
fn lines_through(point: Point) -> [(usize, u8); 4] {
    let (x, y) = (point.x(), point.y());
    [(y, x), (x, y), (x + 31 - y, x), (x + y, x)].map(|(line, place)| (usize::from(line), place))
}

/// The places of the set bits of a word, lowest first.
pub struct Bits(u64);

#[inline(always)]
pub const fn bits(word: u64) -> Bits {
    Bits(word)
}

impl Bits {
    #[inline(always)]
    const fn take_lowest(&mut self) -> usize {
        let place = self.0.trailing_zeros() as usize % 64;
        self.0 &= self.0.wrapping_sub(1);
        place
    }
}

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        (self.0 != 0).then(|| self.take_lowest())
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.count_ones() as usize;
        (count, Some(count))
    }
}

impl ExactSizeIterator for Bits {}
