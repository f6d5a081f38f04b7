//! What a stone would make along one line, for every window, worked out from the rule itself.

use bytemuck::{Pod, Zeroable};
use once_cell::sync::OnceCell;

use super::window::{self, Arm, MAX_REACH, MIN_REACH};
use crate::game::{BySide, Side};
use crate::gomoku::Rule;

/// What a stone makes along one line. Only runs through that stone count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pattern {
    Nothing,
    /// One more stone makes a three.
    Two,
    /// One more stone makes an open three.
    OpenTwo,
    /// One more stone makes a four.
    Three,
    /// One more stone makes an open four.
    OpenThree,
    /// One more stone wins.
    Four,
    /// One more stone wins, whatever is played first.
    OpenFour,
    Five,
    /// Two fours on one line, by a side that can foul.
    DoubleFour,
    /// Six or more in a row, by a side that can foul.
    Overline,
}

impl Pattern {
    pub const ALL: [Self; 10] = [
        Self::Nothing,
        Self::Two,
        Self::OpenTwo,
        Self::Three,
        Self::OpenThree,
        Self::Four,
        Self::OpenFour,
        Self::Five,
        Self::DoubleFour,
        Self::Overline,
    ];
}

/// Black's pattern in the low four bits, and White's above it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct BothPatterns(u8);

impl BothPatterns {
    /// The bits that only an open three and the stronger patterns have.
    pub const FROM_OPEN_THREE: u8 = (16 - Pattern::OpenThree as u8) * 0x11;

    const fn new(BySide([black, white]): BySide<Pattern>) -> Self {
        Self(black as u8 | (white as u8) << 4)
    }

    #[inline(always)]
    pub const fn of(self, side: Side) -> Pattern {
        Pattern::ALL[(self.0 >> (4 * side.index()) & 0xf) as usize]
    }
}

/// The patterns of one rule.
pub struct Tables {
    /// How far a window sees: a step further where the length or the ends of a run matter.
    pub reach: usize,
    /// By a window's key. The length is a power of two, so that a mask can stand for a bounds check.
    patterns: Box<[BothPatterns; window::arm_count(MAX_REACH).pow(2).next_power_of_two()]>,
}

impl Tables {
    pub fn of(rule: Rule) -> &'static Self {
        static TABLES: [OnceCell<Tables>; Rule::ALL.len()] = [const { OnceCell::new() }; _];
        TABLES[rule as usize].get_or_init(|| Self::new(rule))
    }

    fn new(rule: Rule) -> Self {
        let reach = if rule == Rule::Freestyle { MIN_REACH } else { MAX_REACH };
        let rooms = |arm: &Arm| BySide::from_fn(|side| Room::new(arm, side, rule));
        let arms: Vec<_> = window::arms(reach).iter().map(rooms).collect();
        let mut judges = BySide::from_fn(|side| Judge::new(rule, side));
        let mut patterns: Box<[BothPatterns; _]> = bytemuck::zeroed_box();
        for (behind, patterns) in arms.iter().zip(patterns.chunks_mut(arms.len())) {
            for (ahead, both) in arms.iter().zip(patterns) {
                let pattern = |side| judges[side].pattern([behind[side], ahead[side]]);
                *both = BothPatterns::new(BySide::from_fn(pattern));
            }
        }
        Self { reach, patterns }
    }

    /// The look-up of a key. It holds the table, whose address is then not read again after a store.
    #[inline(always)]
    pub fn patterns(&self) -> impl Fn(u32) -> BothPatterns {
        let patterns = &*self.patterns;
        move |key| patterns[key as usize % patterns.len()]
    }
}

/// The part of an arm that one side can use: up to the first enemy stone.
#[derive(Clone, Copy)]
pub struct Room {
    length: u8,
    /// The side's own stones, the nearest in the lowest bit.
    stones: u8,
    /// Whether it ends at an enemy stone, under a rule that tells those from the edge.
    hemmed: bool,
}

impl Room {
    pub const COUNT: usize = 128;

    pub fn new(arm: &Arm, side: Side, rule: Rule) -> Self {
        let length = arm.iter().take_while(|&&stone| stone != Some(!side)).count();
        let stones =
            arm[..length].iter().rev().fold(0, |bits, s| bits << 1 | u8::from(s.is_some()));
        Self { length: length as u8, stones, hemmed: length < arm.len() && rule.is_caro() }
    }

    pub fn number(self) -> usize {
        usize::from(u8::from(self.hemmed) << 6 | 1 << self.length | self.stones)
    }

    fn run(self) -> u32 {
        self.stones.trailing_ones()
    }
}

/// A stone with the room on either side of it.
type Line = [Room; 2];

/// An empty point of a line: its arm, and its place in that arm.
type Gap = (usize, u8);

fn gaps(line: Line) -> impl Iterator<Item = Gap> {
    let all = (0..2).flat_map(move |arm| (0..line[arm].length).map(move |step| (arm, step)));
    all.filter(move |&(arm, step)| line[arm].stones >> step & 1 == 0)
}

fn filled(mut line: Line, (arm, step): Gap) -> Line {
    line[arm].stones |= 1 << step;
    line
}

fn blocked(mut line: Line, (arm, step): Gap) -> Line {
    line[arm] = Room { length: step, stones: line[arm].stones & ((1 << step) - 1), hemmed: true };
    line
}

/// Names the patterns of one side, and remembers them.
pub struct Judge {
    rule: Rule,
    side: Side,
    known: Vec<Option<Pattern>>,
}

impl Judge {
    pub fn new(rule: Rule, side: Side) -> Self {
        Self { rule, side, known: vec![None; Room::COUNT.pow(2)] }
    }

    #[inline]
    pub fn pattern(&mut self, line: Line) -> Pattern {
        let index = line[0].number() * Room::COUNT + line[1].number();
        self.known[index].unwrap_or_else(|| {
            let pattern = self.work_out(line);
            *self.known[index].insert(pattern)
        })
    }

    fn work_out(&mut self, line: Line) -> Pattern {
        let can_foul = self.rule.can_foul(self.side);
        if self.wins(line) {
            Pattern::Five
        } else if can_foul && run_length(line) > 5 {
            Pattern::Overline
        } else if self.winning_gaps(line).next().is_none() {
            let one_short = |gap| match self.pattern(filled(line, gap)) {
                Pattern::OpenFour => Pattern::OpenThree,
                Pattern::Four => Pattern::Three,
                Pattern::OpenThree => Pattern::OpenTwo,
                Pattern::Three => Pattern::Two,
                _ => Pattern::Nothing,
            };
            gaps(line).map(one_short).max().unwrap_or(Pattern::Nothing)
        } else if gaps(line).any(|gap| self.winning_gaps(blocked(line, gap)).next().is_none()) {
            Pattern::Four
        } else if can_foul && run_length(line) != 4 {
            Pattern::DoubleFour
        } else {
            Pattern::OpenFour
        }
    }

    fn wins(&self, line: Line) -> bool {
        let hemmed = line.iter().all(|room| room.hemmed && room.run() == u32::from(room.length));
        self.rule.run_wins(self.side, run_length(line), hemmed)
    }

    fn winning_gaps(&self, line: Line) -> impl Iterator<Item = Gap> {
        gaps(line).filter(move |&gap| self.wins(filled(line, gap)))
    }
}

fn run_length([behind, ahead]: Line) -> u32 {
    behind.run() + 1 + ahead.run()
}
