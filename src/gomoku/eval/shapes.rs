//! Shapes: the windows that the net sees, and what they have in common.

use crate::game::{BySide, Side};
use crate::gomoku::Rule;
use crate::gomoku::board::pattern::{Judge, Pattern, Room};
use crate::gomoku::board::window::{self, Arm};

pub const SHAPE_REACH: usize = window::MIN_REACH;
/// The number of shapes. A shape is the same from either end, and all without a stone are shape 0.
pub const SHAPES: usize = window::pair_number(window::arm_count(SHAPE_REACH), 0);

/// One half of a shape.
#[derive(Clone, Copy)]
struct ShapeArm {
    number: usize,
    has_stone: bool,
}

impl ShapeArm {
    /// The arm as `viewer` sees it, whose stones take the place of Black's.
    fn new(arm: &Arm, viewer: Side) -> Self {
        let digit =
            |stone: &Option<Side>| stone.map_or(0, |side| if side == viewer { 1 } else { 2 });
        let stones = arm.iter().rev().fold(0, |number, stone| 3 * number + digit(stone));
        Self { number: window::first_arm(arm.len()) + stones, has_stone: stones != 0 }
    }

    /// The shape that two arms make.
    fn join(self, other: Self) -> u16 {
        if self.has_stone || other.has_stone {
            window::pair_number(self.number, other.number) as u16
        } else {
            0
        }
    }
}

/// The shape of each key, as Black sees it.
pub fn numbers() -> Vec<u16> {
    let arms = window::arms(SHAPE_REACH);
    let arms: Vec<_> = arms.iter().map(|arm| ShapeArm::new(arm, Side::First)).collect();
    arms.iter().flat_map(|behind| arms.iter().map(|ahead| behind.join(*ahead))).collect()
}

/// For each shape as Black sees it, the same window's shape as `viewer` sees it.
pub fn seen_by(viewer: Side) -> Vec<u16> {
    let arms = window::arms(SHAPE_REACH);
    let arms: Vec<_> =
        arms.iter().map(|arm| [Side::First, viewer].map(|v| ShapeArm::new(arm, v))).collect();
    let mut seen = vec![0; SHAPES];
    for (index, ahead) in arms.iter().enumerate() {
        for behind in &arms[..=index] {
            seen[usize::from(behind[0].join(ahead[0]))] = behind[1].join(ahead[1]);
        }
    }
    seen
}

/// What one side can do with a shape.
#[derive(Clone, Copy)]
pub struct Prospect {
    /// What its stone would make in freestyle.
    pub pattern: Pattern,
    /// The same for shapes that differ only beyond the other side's stones.
    pub room: usize,
}

/// For each shape, the prospects of its viewer, as `Side::First`, and of the other side.
pub fn prospects() -> Vec<BySide<Prospect>> {
    let arms = window::arms(SHAPE_REACH);
    let mut judge = Judge::new(Rule::Freestyle, Side::First);
    let mut prospects = vec![BySide([Prospect { pattern: Pattern::Nothing, room: 0 }; 2]); SHAPES];
    for (index, ahead) in arms.iter().enumerate() {
        for behind in &arms[..=index] {
            let shape = ShapeArm::new(behind, Side::First).join(ShapeArm::new(ahead, Side::First));
            prospects[usize::from(shape)] = BySide::from_fn(|side| {
                let line = [behind, ahead].map(|arm| Room::new(arm, side, Rule::Freestyle));
                let room = window::pair_number(line[0].number(), line[1].number());
                Prospect { pattern: judge.pattern(line), room }
            });
        }
    }
    prospects
}
