//! A gomoku position as a training sample, and the shapes that it shows to the net.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::super::played::{Label, MOST_RUNNERS_UP};
use crate::game::{BySide, Game, Side};
use crate::gomoku::board::bits;
use crate::gomoku::board::candidates::{Candidates, Points};
use crate::gomoku::board::point::{CELLS, STRIDE};
use crate::gomoku::eval::shapes::{SHAPE_REACH, SHAPES};
use crate::gomoku::eval::surroundings::{Effect, Keys, row_numbers};
use crate::gomoku::eval::tension::tension;
use crate::gomoku::search::has_quick_win;
use crate::gomoku::{Gomoku, Point, eval};

/// A point in its low bits, and a small number above them.
#[derive(Clone, Copy, Default, PartialEq)]
struct Tagged(u16);

impl Tagged {
    const LARGEST_TAG: u16 = u16::MAX / CELLS as u16;

    const fn new(point: Point, tag: u16) -> Self {
        Self(tag * CELLS as u16 + point.index() as u16)
    }

    #[inline(always)]
    fn point(self) -> Point {
        Point::at(usize::from(self.0) % CELLS)
    }

    #[inline(always)]
    const fn tag(self) -> u16 {
        self.0 / CELLS as u16
    }
}

pub struct Sample {
    /// Lists of stones, tagged with their sides, and of choices, shared with other samples. A thin
    /// pointer saves room.
    points: Arc<Box<[Tagged]>>,
    /// Where the game's stones are listed, and how many of them are on the board.
    first_stone: u32,
    stones: u16,
    /// Where the moves to choose from are listed, and how many there are if they are restricted.
    first_choice: u32,
    choices: u8,
    size: u8,
    mover: Side,
    pub head_index: u8,
    /// The mover's and the other's.
    pub tensions: [u8; 2],
    /// Moves tagged with their weights. A lost position has none: its moves only drag the game out.
    policy: [Tagged; 1 + MOST_RUNNERS_UP],
    /// The expected result, where the largest number stands for a win.
    target: u16,
}

impl Sample {
    /// The sample, unless the search would settle this position without the net.
    pub fn new(game: &Gomoku, label: &Label<Point>) -> Option<Self> {
        let board = game.board();
        if !board.needs_judgement() || label.score.is_win() && has_quick_win(board) {
            return None;
        }
        let mut choices = Points::new();
        if !board.list_choices(&Candidates::default(), &mut choices) {
            choices.clear();
        }
        let stones = game.stones().map(|(point, side)| Tagged::new(point, side.index() as u16));
        let points = stones.chain(choices.iter().map(|&point| Tagged::new(point, 0)));
        let mut policy = [Tagged::default(); _];
        if !label.score.is_loss() {
            let rest = 1.0 - label.runners_up.iter().map(|other| other.1).sum::<f32>();
            let moves = label.runners_up.iter().copied().chain([(label.best, rest)]);
            for (slot, (point, share)) in policy.iter_mut().zip(moves) {
                let weight = share.clamp(0.0, 1.0) * f32::from(Tagged::LARGEST_TAG);
                *slot = Tagged::new(point, weight.round() as u16);
            }
        }
        Some(Self {
            points: Arc::new(points.collect()),
            first_stone: 0,
            stones: board.stone_count() as u16,
            first_choice: board.stone_count() as u32,
            choices: choices.len().try_into().ok()?,
            size: board.size(),
            mover: game.side_to_move(),
            head_index: eval::head_index(game.rule(), game.side_to_move()) as u8,
            tensions: [board.to_move(), !board.to_move()]
                .map(|side| tension(board.threat_counts(side)) as u8),
            policy,
            target: (label.target * f32::from(u16::MAX)).round() as u16,
        })
    }

    #[inline(always)]
    pub fn target(&self) -> f32 {
        f32::from(self.target) / f32::from(u16::MAX)
    }

    /// Gives the samples of these games a single list of points, with each line's moves once.
    ///
    /// A list for each game would fragment the heap, at several times the cost of the points.
    pub fn share_points(games: &mut [Vec<Self>]) {
        let mut points = Vec::<Tagged>::new();
        let mut line = 0..0;
        for sample in games.iter_mut().flat_map(|samples| samples.iter_mut().rev()) {
            if !points[line.clone()].starts_with(sample.stones()) {
                line = points.len()..points.len() + sample.stones().len();
                points.extend_from_slice(sample.stones());
            }
            let first_choice = points.len() as u32;
            points.extend_from_slice(sample.restricted_choices());
            (sample.first_stone, sample.first_choice) = (line.start as u32, first_choice);
        }
        let points = Arc::new(points.into_boxed_slice());
        for sample in games.iter_mut().flatten() {
            sample.points = Arc::clone(&points);
        }
    }

    fn stones(&self) -> &[Tagged] {
        &self.points[self.first_stone as usize..][..self.stones.into()]
    }

    fn restricted_choices(&self) -> &[Tagged] {
        &self.points[self.first_choice as usize..][..self.choices.into()]
    }
}

/// The numbers of an empty point's four shapes, and then that of its ring.
pub type Surroundings = [u16; 5];

/// One position's empty points, as the mover sees them.
pub struct Features {
    /// The points that see a stone, and the same points as the other side sees them.
    pub points: [Vec<Surroundings>; 2],
    /// The moves to choose from.
    pub choices: Vec<Surroundings>,
    /// Places among the choices, with shares that sum to 1. It is empty if there is no target.
    pub policy: ArrayVec<(usize, f32), { 1 + MOST_RUNNERS_UP }>,
    /// The points of the choices.
    chosen_from: Points,
    keys: Box<[Keys; CELLS]>,
}

/// The tables that turn samples into features.
pub struct Extractor {
    effects: BySide<Vec<Effect>>,
    /// For each shape, what the other side sees in it.
    swapped: Vec<u16>,
    /// Likewise for each ring.
    swapped_rings: Vec<u16>,
    /// The keys of the empty board, by its size.
    empty_keys: Vec<Vec<Keys>>,
}

impl Features {
    pub fn new() -> Self {
        Self {
            points: Default::default(),
            choices: Vec::new(),
            policy: ArrayVec::new(),
            chosen_from: Points::new(),
            keys: Box::new([Keys::default(); CELLS]),
        }
    }
}

impl Extractor {
    pub fn new() -> Self {
        let empty_keys = |size: u8| {
            let mut keys = vec![Keys::default(); usize::from(size) * STRIDE];
            Point::all(size).for_each(|point| keys[point.index()] = Keys::empty(point, size));
            keys
        };
        let largest = Gomoku::FAMILY.sizes.iter().copied().max().unwrap_or(0);
        Self {
            effects: BySide::from_fn(|side| Effect::all(side).collect()),
            swapped: eval::shapes::seen_by(Side::Second),
            swapped_rings: eval::ring::seen_by(Side::Second),
            empty_keys: (0..=largest).map(empty_keys).collect(),
        }
    }

    #[inline(always)]
    pub fn extract(&self, sample: &Sample, features: &mut Features) {
        let (stones, restricted) = (sample.stones(), sample.restricted_choices());
        let size = usize::from(sample.size);
        let Features { points: [points, swapped], choices, chosen_from, policy, keys } = features;
        keys[..size * STRIDE].copy_from_slice(&self.empty_keys[size]);
        let (mut candidates, mut taken) = (Candidates::default(), [0_u32; STRIDE]);
        for tagged in stones {
            // The mover counts as the first side.
            let side = Side::BOTH[(usize::from(tagged.tag()) + sample.mover.index()) % 2];
            let stone = tagged.point();
            for effect in &self.effects[side] {
                // Keys off the board are never read, and so never reset.
                let index = stone.index().wrapping_add_signed(effect.offset.into()) % CELLS;
                keys[index] = keys[index].plus(&effect.gain);
            }
            candidates.add(stone);
            taken[usize::from(stone.y())] |= 1 << stone.x();
        }

        // Only the points in line with a stone, or a leap from it, can see one.
        let mut sight = [0_u32; STRIDE];
        for (y, &stones) in taken[..size].iter().enumerate() {
            for distance in 1..=SHAPE_REACH {
                let beside = stones << distance | stones >> distance;
                sight[y] |= beside;
                let leap = if distance < 3 {
                    stones << (3 - distance) | stones >> (3 - distance)
                } else {
                    0
                };
                sight[y + distance] |= beside | stones | leap;
                sight[y.wrapping_sub(distance) % STRIDE] |= beside | stones | leap;
            }
        }
        let numbers = row_numbers();
        let surroundings = |point: Point| {
            let [a, b, c, d, ring, ..] = keys[point.index()].0;
            [numbers(a), numbers(b), numbers(c), numbers(d), numbers(ring) - SHAPES]
                .map(|n| n as u16)
        };
        points.clear();
        chosen_from.clear();
        chosen_from.extend(restricted.iter().map(|tagged| tagged.point()));
        for y in 0..size {
            let empty = !taken[y] & ((1 << size) - 1);
            for x in bits((empty & sight[y]).into()) {
                points.push(surroundings(Point::at(y * STRIDE + x)));
            }
            let near = if restricted.is_empty() { candidates.row(y) } else { 0 };
            for x in bits((empty & near).into()) {
                chosen_from.push(Point::at(y * STRIDE + x));
            }
        }
        swapped.clear();
        swapped.extend(points.iter().map(|&[shapes @ .., ring]| {
            let [a, b, c, d] = shapes.map(|shape| self.swapped[usize::from(shape)]);
            [a, b, c, d, self.swapped_rings[usize::from(ring)]]
        }));
        choices.clear();
        choices.extend(chosen_from.iter().map(|&point| surroundings(point)));

        policy.clear();
        for tagged in sample.policy.into_iter().filter(|tagged| tagged.tag() > 0) {
            let place = chosen_from.iter().position(|&point| point == tagged.point());
            policy.extend(place.map(|place| (place, f32::from(tagged.tag()))));
        }
        let total: f32 = policy.iter().map(|entry| entry.1).sum();
        policy.iter_mut().for_each(|entry| entry.1 /= total);
    }
}
