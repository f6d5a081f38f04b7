//! The board, which keeps the patterns and threats of every empty point up to date.

pub(crate) mod bitboard;
pub(crate) mod candidates;
mod lines;
pub(crate) mod pattern;
pub(crate) mod point;
pub(crate) mod threat;
pub(crate) mod threat_map;
pub(crate) mod window;

use std::array::from_fn;

use wide::u8x16;

use super::Rule;
use crate::game::{BySide, Side, zobrist};
use bitboard::Bitboard;
use lines::{Lines, STRETCH, Stretches};
use pattern::{BothPatterns, Pattern};
use point::{CELLS, Point, STRIDE};
use threat::{BothCounts, BothThreats, Patterns, Threat, ThreatCounts, ThreatTable};
use threat_map::{ThreatMap, points_around, top_bits};
use window::{MAX_REACH, MIN_REACH};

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

/// What one stone changed, which is enough to take it back.
#[derive(Clone)]
struct Placement {
    point: Point,
    side: Side,
    threats: BothThreats,
    threat_counts: BothCounts,
    patterns: Stretches,
    /// The points whose threats it may have changed, with what those were.
    stirred: [(Point, BothThreats); 4 * STRETCH],
    stirred_count: usize,
}

#[derive(Clone)]
pub struct Board {
    rule: Rule,
    size: u8,
    threat_tables: BySide<&'static ThreatTable>,
    to_move: Side,
    key: u64,
    stones: [Option<Side>; CELLS],
    /// For each row, a bit for each empty point.
    vacancies: [u32; STRIDE],
    bitboard: Bitboard,
    lines: Lines,
    threats: ThreatMap,
    threat_counts: BothCounts,
    stone_count: usize,
    /// One for each stone. Any beyond those are spare.
    placements: Vec<Placement>,
}

impl Board {
    pub fn new(rule: Rule, size: u8) -> Self {
        Self {
            rule,
            size,
            threat_tables: BySide::from_fn(|side| ThreatTable::get(rule.can_foul(side))),
            to_move: Side::First,
            key: zobrist((3 * CELLS + rule as usize * STRIDE + usize::from(size)) as u64),
            stones: [None; CELLS],
            vacancies: from_fn(|y| if y < size.into() { (1 << size) - 1 } else { 0 }),
            bitboard: Bitboard::new(size),
            lines: Lines::new(rule, size),
            threats: ThreatMap::new(size),
            threat_counts: BothCounts::default(),
            stone_count: 0,
            placements: Vec::new(),
        }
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
        self.vacancies[y]
    }

    pub const fn bitboard(&self) -> &Bitboard {
        &self.bitboard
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

    /// The point of the stone placed so many stones ago, or of the first if there are fewer.
    #[inline]
    pub fn placed_ago(&self, stones: usize) -> Point {
        self.placed(self.stone_count.saturating_sub(stones))
    }

    /// The point and the owner of the stone with this number.
    #[inline]
    pub fn stone(&self, number: usize) -> (Point, Side) {
        (self.placements[number].point, self.placements[number].side)
    }

    /// What a stone of `side` would make on an empty point.
    #[inline]
    pub fn patterns(&self, point: Point, side: Side) -> Patterns {
        self.lines.patterns(point)[side]
    }

    /// The same, if one more stone stood elsewhere for each of `extras`.
    #[inline]
    pub fn patterns_with(&self, point: Point, side: Side, extras: &[(Point, Side)]) -> Patterns {
        self.lines.patterns_with(point, side, extras)
    }

    #[inline]
    pub fn threat_of(&self, patterns: Patterns, side: Side) -> Threat {
        self.threat_tables[side].levels()[patterns.index()]
    }

    /// What a stone of `side` would threaten on a point.
    #[inline]
    pub fn threat(&self, point: Point, side: Side) -> Threat {
        self.threats[point].of(side)
    }

    #[inline]
    pub fn threat_counts(&self, side: Side) -> ThreatCounts {
        self.threat_counts.of(side)
    }

    #[inline]
    pub fn may_be_foul(&self, point: Point, side: Side) -> bool {
        self.rule.can_foul(side) && self.threat_tables[side].may_be_foul(self.patterns(point, side))
    }

    /// The points where `side` would make the threat `least` or a stronger one.
    #[inline]
    pub fn threat_points(&self, side: Side, least: Threat) -> impl Iterator<Item = Point> {
        let rows = if self.threat_counts(side).reaches(least) { self.size.into() } else { 0 };
        self.threats.points(rows, side, least)
    }

    /// The empty points that a stone here would affect along one direction.
    #[inline]
    pub fn neighbours_along(&self, point: Point, direction: usize) -> impl Iterator<Item = Point> {
        let line = ((1 << STRETCH) - 1) << (direction * STRETCH);
        points_around(point, !top_bits(self.threats_around(point)) & line)
    }

    /// The directions in which a stone of `side` on this point would make the pattern.
    pub fn lines_with(
        &self,
        point: Point,
        side: Side,
        pattern: Pattern,
    ) -> impl Iterator<Item = usize> + use<> {
        let patterns = self.patterns(point, side);
        (0..4).filter(move |&direction| patterns.along(direction) == pattern)
    }

    /// Some empty points, among which are all whose threats the last stone changed.
    #[inline]
    pub fn last_stirred(&self) -> impl Iterator<Item = Point> {
        let Placement { stirred, stirred_count, .. } = &self.placements[self.stone_count - 1];
        stirred[..*stirred_count].iter().map(|&(point, _)| point)
    }

    #[inline]
    fn threats_around(&self, point: Point) -> [u8x16; 4] {
        match self.lines.reach() {
            MIN_REACH => self.threats.around::<MIN_REACH>(point),
            _ => self.threats.around::<MAX_REACH>(point),
        }
    }

    /// Hands the turn to the other side.
    pub fn pass(&mut self) {
        self.to_move = !self.to_move;
        self.key ^= TURN_KEY;
    }

    /// Puts a stone of the side to move on an empty point.
    pub fn place(&mut self, point: Point) {
        match self.lines.reach() {
            MIN_REACH => self.place_within::<MIN_REACH>(point),
            _ => self.place_within::<MAX_REACH>(point),
        }
    }

    /// The reach is a constant, so that the loops along the lines are unrolled.
    #[inline(always)]
    fn place_within<const REACH: usize>(&mut self, point: Point) {
        debug_assert!(self.is_vacant(point));
        let (side, number) = (self.to_move, self.stone_count);
        if number == self.placements.len() {
            self.add_placement(point);
        }
        let before = self.lines.add::<REACH>(point, side);
        self.stone_count += 1;
        self.stones[point.index()] = Some(side);
        self.bitboard.toggle(point, side);
        self.vacancies[usize::from(point.y())] ^= 1 << point.x();
        self.key ^= stone_key(point, side);
        self.pass();

        let placement = &mut self.placements[number];
        (placement.point, placement.side, placement.patterns) = (point, side, before);
        (placement.threats, placement.threat_counts) = (self.threats[point], self.threat_counts);
        let (threats, after) = (self.threats.around::<REACH>(point), self.lines.around(point));
        let unstirred = from_fn(|line| keeps_its_threats(before[line], after[line], threats[line]));

        let mut counts = self.threat_counts;
        let mut replace = |point, new| {
            let old = std::mem::replace(&mut self.threats[point], new);
            counts.replace(old, new);
            old
        };
        replace(point, BothThreats::TAKEN);
        let levels = BySide::from_fn(|side| self.threat_tables[side].levels());
        let mut stirred_count = 0;
        for near in points_around(point, !top_bits(unstirred)) {
            let patterns = self.lines.patterns(near);
            let new = BySide::from_fn(|side| levels[side][patterns[side].index()]);
            placement.stirred[stirred_count % placement.stirred.len()] =
                (near, replace(near, BothThreats::new(new)));
            stirred_count += 1;
        }
        placement.stirred_count = stirred_count;
        self.threat_counts = counts;
    }

    #[cold]
    fn add_placement(&mut self, point: Point) {
        self.placements.push(Placement {
            point,
            side: self.to_move,
            threats: BothThreats::default(),
            threat_counts: self.threat_counts,
            patterns: Stretches::default(),
            stirred: [(point, BothThreats::default()); _],
            stirred_count: 0,
        });
    }

    /// Takes back the last stone, whose owner must not be the side to move.
    pub fn undo(&mut self) {
        self.pass();
        self.stone_count -= 1;
        let placement = &self.placements[self.stone_count];
        let point = placement.point;
        self.lines.remove(point, self.to_move, &placement.patterns);
        for &(near, threats) in &placement.stirred[..placement.stirred_count] {
            self.threats[near] = threats;
        }
        (self.threats[point], self.threat_counts) = (placement.threats, placement.threat_counts);
        self.key ^= stone_key(point, self.to_move);
        self.vacancies[usize::from(point.y())] ^= 1 << point.x();
        self.stones[point.index()] = None;
        self.bitboard.toggle(point, self.to_move);
    }
}

/// Sets the top bit of the lanes whose threats cannot have changed with their patterns on one line.
/// A pattern below an open three matters only to a four, which it may make a four plus.
#[inline(always)]
fn keeps_its_threats(before: u8x16, after: u8x16, threats: u8x16) -> u8x16 {
    let strong = (before | after) & u8x16::splat(BothPatterns::FROM_OPEN_THREE);
    let matters = strong | BothThreats::fours(threats);
    let spares = |side: u8| {
        let is_clear = |bits: u8x16| (bits & u8x16::splat(side)).simd_eq(u8x16::ZERO);
        is_clear(before ^ after) | is_clear(matters)
    };
    spares(0x0f) & spares(0xf0) | threats
}

pub fn stone_key(point: Point, side: Side) -> u64 {
    STONE_KEYS[point.index()][side.index()]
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
