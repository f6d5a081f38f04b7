//! What a stone would threaten, from its patterns along all four lines.
//!
//! Ranking every point by a threat level that its four patterns decide is an idea from Rapfi.

use bytemuck::{Pod, Zeroable};
use once_cell::sync::OnceCell;
use wide::{u8x16, u64x2};

use super::pattern::{BothPatterns, Pattern};
use crate::game::{BySide, Side};

/// The strongest thing that a stone would make.
///
/// In renju a point that is surely a foul is `Quiet`, but any other may still be a double three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Zeroable)]
#[repr(u8)]
pub enum Threat {
    #[default]
    Quiet = 0,
    OpenThree,
    DoubleThree,
    /// A four that builds little on its other lines.
    Four,
    /// A four with an open two or a three on another line.
    FourPlus,
    FourThree,
    /// An open four, or two fours.
    OpenOrDoubleFour,
    Five,
}

impl Threat {
    /// The threat whose number is in the low three bits.
    #[inline(always)]
    const fn from_number(number: u8) -> Self {
        match number % 8 {
            0 => Self::Quiet,
            1 => Self::OpenThree,
            2 => Self::DoubleThree,
            3 => Self::Four,
            4 => Self::FourPlus,
            5 => Self::FourThree,
            6 => Self::OpenOrDoubleFour,
            _ => Self::Five,
        }
    }
}

/// Black's threat on a point in the low four bits, and White's above it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct BothThreats(u8);

impl BothThreats {
    /// Of a point that is not empty, or not on the board. Neither side threatens anything there.
    pub const TAKEN: Self = Self(0x80);

    #[inline(always)]
    pub const fn new(BySide([black, white]): BySide<Threat>) -> Self {
        Self(black as u8 | (white as u8) << 4)
    }

    #[inline(always)]
    pub const fn of(self, side: Side) -> Threat {
        Threat::from_number(self.0 >> (4 * side.index()))
    }

    /// In each lane, one of the four bits of each side that could make a four there.
    #[inline(always)]
    pub fn fours(threats: u8x16) -> u8x16 {
        const { assert!(Threat::Four as u8 + 1 == 4) };
        (threats + u8x16::splat(0x11)) & u8x16::splat(0x44)
    }
}

/// A pattern for each of the four directions, in four bits each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Patterns(u16);

impl Patterns {
    /// Each side's, from the patterns of both along each direction.
    #[inline(always)]
    pub fn of_both([a, b, c, d]: [BothPatterns; 4]) -> BySide<Self> {
        // In this order, one shift moves the upper two between the lower two.
        let word = u32::from_le_bytes([a, c, b, d].map(bytemuck::cast));
        BySide::from_fn(|side| {
            let own = word >> (4 * side.index()) & 0x0f0f_0f0f;
            Self((own | own >> 12) as u16)
        })
    }

    #[inline(always)]
    pub fn with(self, direction: usize, pattern: Pattern) -> Self {
        Self(self.0 & !(0xf << (4 * direction)) | (pattern as u16) << (4 * direction))
    }

    #[inline]
    pub fn along(self, direction: usize) -> Pattern {
        Pattern::ALL[usize::from(self.0 >> (4 * direction) & 0xf)]
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub fn count(self, pattern: Pattern) -> usize {
        (0..4).filter(|&direction| self.along(direction) == pattern).count()
    }

    /// The fours that renju counts, of which one line can hold two.
    pub fn fours(self) -> usize {
        self.count(Pattern::Four)
            + self.count(Pattern::OpenFour)
            + 2 * self.count(Pattern::DoubleFour)
    }

    fn are_surely_foul(self) -> bool {
        self.count(Pattern::Overline) > 0 || self.fours() > 1
    }

    fn threat(self, can_foul: bool) -> Threat {
        let threes = self.count(Pattern::OpenThree);
        let builds = self.count(Pattern::Three) + self.count(Pattern::OpenTwo) > 0;
        match self.fours() {
            _ if self.count(Pattern::Five) > 0 => Threat::Five,
            _ if can_foul && self.are_surely_foul() => Threat::Quiet,
            0 if threes > 1 => Threat::DoubleThree,
            0 if threes > 0 => Threat::OpenThree,
            0 => Threat::Quiet,
            fours if fours > 1 || self.count(Pattern::OpenFour) > 0 => Threat::OpenOrDoubleFour,
            _ if threes > 0 => Threat::FourThree,
            _ if builds => Threat::FourPlus,
            _ => Threat::Four,
        }
    }
}

/// The meaning of every combination of patterns, for one side.
pub struct ThreatTable {
    levels: Box<[Threat; 1 << 16]>,
    suspects: Box<[bool; 1 << 16]>,
}

impl ThreatTable {
    pub fn get(can_foul: bool) -> &'static Self {
        static TABLES: [OnceCell<ThreatTable>; 2] = [const { OnceCell::new() }; _];
        TABLES[usize::from(can_foul)].get_or_init(|| Self::new(can_foul))
    }

    fn new(can_foul: bool) -> Self {
        let mut table = Self { levels: bytemuck::zeroed_box(), suspects: bytemuck::zeroed_box() };
        let mut combinations = vec![Patterns::default()];
        for direction in 0..4 {
            let extend =
                |patterns: Patterns| Pattern::ALL.map(|next| patterns.with(direction, next));
            combinations = combinations.into_iter().flat_map(extend).collect();
        }
        for patterns in combinations {
            let (index, threat) = (usize::from(patterns.0), patterns.threat(can_foul));
            table.levels[index] = threat;
            table.suspects[index] = can_foul
                && threat != Threat::Five
                && (patterns.are_surely_foul() || patterns.count(Pattern::OpenThree) > 1);
        }
        table
    }

    /// Indexed by patterns.
    #[inline(always)]
    pub fn levels(&self) -> &[Threat; 1 << 16] {
        &self.levels
    }

    /// Whether the patterns look like a foul. Only the recursive test of threes can clear them.
    #[inline(always)]
    pub fn may_be_foul(&self, patterns: Patterns) -> bool {
        self.suspects[usize::from(patterns.0)]
    }
}

/// How many points carry each threat above `Quiet`, in nine bits each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThreatCounts(u64);

impl ThreatCounts {
    const BITS: u32 = 9;

    /// The counts of a single point.
    const fn one(threat: Threat) -> Self {
        Self(1 << (Self::BITS * threat as u32) >> Self::BITS)
    }

    #[inline(always)]
    pub fn count(self, threat: Threat) -> u32 {
        (self.from(threat) % (1 << Self::BITS)) as u32
    }

    /// Whether any point carries this threat or a stronger one.
    #[inline(always)]
    pub fn reaches(self, threat: Threat) -> bool {
        self.from(threat) != 0
    }

    #[inline(always)]
    fn from(self, threat: Threat) -> u64 {
        self.0 >> (Self::BITS * (threat as u32 - 1))
    }
}

/// The counts of both sides in one vector, so that one step updates them.
#[derive(Clone, Copy, Debug, Default)]
pub struct BothCounts(u64x2);

impl BothCounts {
    #[inline(always)]
    pub fn of(self, side: Side) -> ThreatCounts {
        ThreatCounts(self.0.as_array()[side.index()])
    }

    /// Notes a change of one point's threats.
    #[inline(always)]
    pub fn replace(&mut self, old: BothThreats, new: BothThreats) {
        static OF_ONE_POINT: [u64x2; 256] = {
            let (mut counts, mut byte) = ([u64x2::ZERO; _], 0);
            while byte < 256 {
                let both = BothThreats(byte as u8);
                let [black, white] = [both.of(Side::First), both.of(Side::Second)];
                counts[byte] =
                    u64x2::from_array([ThreatCounts::one(black).0, ThreatCounts::one(white).0]);
                byte += 1;
            }
            counts
        };
        self.0 = self.0 + OF_ONE_POINT[usize::from(new.0)] - OF_ONE_POINT[usize::from(old.0)];
    }
}
