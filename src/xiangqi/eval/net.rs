//! The net: its inputs and its file.
//!
//! Each side views the board as a set of inputs, one for each piece on its point, and one for each
//! feature of [`features`]. The inputs' rows are summed, clipped and squared, and weighed by an
//! output layer that suits the material left. A linear term beside it keeps material right where
//! the lanes saturate. The accumulators follow the moves; the features are added afresh each time.
//! The [`relations`] of the pieces are a further term.

use std::array::from_fn;
use std::sync::Arc;

use once_cell::sync::Lazy;

use super::features::{FEATURES, Feature, FeatureGroup, MOST_FEATURES};
use super::policy::{self, Policy};
use super::relations::{self, Relations};
use super::{Evaluator, first_layout};
use crate::game::Side;
use crate::search::{NetError, NetFormat, built_in_file};
use crate::simd::{LANES, Row, Scalar, prefer_huge_pages};
use crate::xiangqi::{Kind, Piece, Square, Xiangqi};

/// The file holds the rows, their biases, the inputs' values, the output weights and the offsets.
/// The policy's weights follow, and then the relations'. It may end before either.
pub const FORMAT: NetFormat = NetFormat { game: "xiangqi", layout: 2 };
pub static BUILT_IN_FILE: &[u8] = built_in_file(include_bytes!("../../../nets/xiangqi.net"));
/// The lanes that a view may have.
pub const WIDTHS: [usize; 4] = [32, 64, 128, 256];
/// The pairs of a kind and a point that it can reach.
pub const PLACES: usize = 346;
/// The inputs that are about one side: its places, then its features.
pub const SIDE_INPUTS: usize = PLACES + FEATURES;
pub const INPUTS: usize = 2 * SIDE_INPUTS;
pub const BUCKETS: usize = 16;
/// The integer that stands for 1 in a row.
pub const ROW_SCALE: i16 = 255;
/// The integer that stands for 1 in the output layer.
pub const OUTPUT_SCALE: i16 = 64;

/// No position turns on more inputs.
pub const MOST_INPUTS: usize = 32 + MOST_FEATURES;

static PLACE: [[u16; Square::SLOTS]; Piece::COUNT] = {
    let mut table = [[0; Square::SLOTS]; Piece::COUNT];
    let (mut index, mut place) = (0, 0);
    while index < Kind::COUNT * Square::COUNT {
        let (kind, square) = (Kind::ALL[index / Square::COUNT], Square::at(index % Square::COUNT));
        let (red, black) = (Piece::new(Side::First, kind), Piece::new(Side::Second, kind));
        if red.can_stand_on(square) {
            table[red.index()][square.index()] = place;
            table[black.index()][square.seen_by(Side::Second).index()] = place;
            place += 1;
        }
        index += 1;
    }
    assert!(place as usize == PLACES);
    table
};

#[inline(always)]
pub(crate) const fn place(piece: Piece, square: Square) -> usize {
    PLACE[piece.index()][square.index()] as usize
}

/// An input as the engine numbers it: twice its number among a side's, plus that side.
#[derive(Clone, Copy, Default)]
pub struct Input(u16);

const _: () = assert!(INPUTS <= Input::SLOTS);

impl Input {
    /// A power of two, so that a mask can stand for a bounds check.
    pub const SLOTS: usize = 1 << 13;

    #[inline(always)]
    const fn new(about: Side, number: usize) -> Self {
        Self((2 * number + about.index()) as u16)
    }

    #[inline(always)]
    pub fn of_piece(piece: Piece, square: Square) -> Self {
        Self::new(piece.side(), place(piece, square))
    }

    #[inline(always)]
    pub const fn of_feature(feature: Feature) -> Self {
        Self((2 * PLACES + feature.index()) as u16)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize % Self::SLOTS
    }

    /// Its row in the file for `viewer`, whose own inputs come first.
    #[inline(always)]
    pub const fn row(self, viewer: Side) -> usize {
        ((self.index() % 2) ^ viewer.index()) * SIDE_INPUTS + self.index() / 2
    }
}

/// The output layer for these numbers of horses, chariots and cannons.
#[inline(always)]
pub fn bucket(movers_majors: u8, others_majors: u8) -> usize {
    usize::from(4 * movers_majors.div_ceil(2) + others_majors.div_ceil(2))
}

/// The number of weights before the policy's.
pub const fn value_weights(width: usize) -> usize {
    (INPUTS + 1 + 2 * BUCKETS) * width + SIDE_INPUTS + BUCKETS
}

/// The width of a net with this many weights.
pub fn width(weight_count: usize) -> Result<usize, NetError> {
    let fits = |&width: &usize| {
        let ends = [0, policy::WEIGHTS, policy::WEIGHTS + relations::WEIGHTS];
        ends.iter().any(|end| value_weights(width) + end == weight_count)
    };
    WIDTHS.into_iter().find(fits).ok_or(NetError::Layout(FORMAT.layout))
}

/// The weights of the net in a file, in today's layout.
pub fn decode(file: &[u8]) -> Result<Vec<i16>, NetError> {
    match FORMAT.decode(file) {
        Err(error @ NetError::Layout(layout)) if layout == first_layout::FORMAT.layout => {
            let weights = first_layout::FORMAT.decode(file)?;
            if weights.is_empty() {
                Ok(weights)
            } else {
                first_layout::convert(&weights).ok_or(error)
            }
        }
        weights => weights,
    }
}

/// A net of no width stands for the hand-written evaluation.
pub struct Net {
    /// The width, in [`Row`]s.
    pub(super) blocks: usize,
    /// By [`Input`], as Red sees it. That of the same input about the other side is Black's view.
    pub(super) rows: Box<[Row]>,
    pub(super) biases: Box<[Row]>,
    /// By bucket, for the mover's view and then for the other's.
    pub(super) output: Box<[Row]>,
    /// The linear term of each input, for Red, and of each bucket, for the mover.
    pub(super) values: Box<[i32; Input::SLOTS]>,
    pub(super) offsets: [i16; BUCKETS],
    pub(crate) policy: Box<Policy>,
    pub(super) relations: Box<Relations>,
}

impl Default for Net {
    fn default() -> Self {
        Self::arranged(0, &[0; value_weights(0)], &[], bytemuck::zeroed_box())
    }
}

/// Every piece on every square that it can reach, Red's first.
pub fn placements() -> impl Iterator<Item = (Piece, Square)> {
    let everywhere = Piece::ALL.into_iter().flat_map(|p| Square::all().map(move |at| (p, at)));
    everywhere.filter(|(piece, square)| piece.can_stand_on(*square))
}

impl Net {
    /// Reads a net file, and proves that no position can overflow its sums.
    pub fn load(bytes: &[u8]) -> Result<Self, NetError> {
        let weights = decode(bytes)?;
        if weights.is_empty() {
            return Ok(Self::default());
        }
        let width = width(weights.len())?;
        let (weights, rest) = weights.split_at(value_weights(width));
        let (policy, relations) = rest.split_at(rest.len().min(policy::WEIGHTS));
        check_sums(width, weights)?;
        let relations = relations.as_array().map(Relations::new).transpose()?;
        Ok(Self::arranged(width, weights, policy, relations.unwrap_or_else(bytemuck::zeroed_box)))
    }

    fn arranged(width: usize, weights: &[i16], policy: &[i16], relations: Box<Relations>) -> Self {
        let [by_side, biases, values, output, offsets] = tensors(width, weights);
        let mut rows: Box<[Row]> = bytemuck::zeroed_slice_box(Input::SLOTS * width / LANES);
        prefer_huge_pages(&rows);
        let lanes: &mut [i16] = bytemuck::cast_slice_mut(&mut rows);
        let mut signed: Box<[i32; Input::SLOTS]> = bytemuck::zeroed_box();
        for (side, sign) in Side::BOTH.into_iter().zip([1, -1]) {
            for (number, &value) in values.iter().enumerate() {
                let input = Input::new(side, number);
                let row = &by_side[input.row(Side::First) * width..][..width];
                lanes[input.index() * width..][..width].copy_from_slice(row);
                signed[input.index()] = sign * i32::from(value);
            }
        }
        let aligned = |weights: &[i16]| weights.as_chunks().0.iter().copied().map(Row).collect();
        Self {
            blocks: width / LANES,
            rows,
            biases: aligned(biases),
            output: aligned(output),
            values: signed,
            offsets: from_fn(|bucket| offsets[bucket]),
            policy: policy.as_array().map_or_else(bytemuck::zeroed_box, Policy::new),
            relations,
        }
    }

    /// The net that sanqi plays with.
    pub fn built_in() -> Arc<Self> {
        static NET: Lazy<Arc<Net>> =
            Lazy::new(|| Arc::new(Net::load(BUILT_IN_FILE).expect("the shipped net is valid")));
        NET.clone()
    }

    /// The net's own opinion of a position, in points, worked out from nothing.
    pub fn evaluate(self: &Arc<Self>, game: &Xiangqi) -> i32 {
        let mut evaluator = Evaluator::new(Arc::clone(self));
        evaluator.set_root(game.position.board());
        evaluator.points(Scalar, &game.position)
    }
}

/// The rows, the biases, the values, the output weights and the offsets.
fn tensors(width: usize, mut weights: &[i16]) -> [&[i16]; 5] {
    [INPUTS * width, width, SIDE_INPUTS, BUCKETS * 2 * width, BUCKETS].map(|length| {
        let (tensor, rest) = weights.split_at(length);
        weights = rest;
        tensor
    })
}

/// The size of the largest weight.
pub(super) fn largest(weights: &[i16]) -> i32 {
    weights.iter().map(|weight| weight.unsigned_abs()).max().map_or(0, i32::from)
}

fn check_sums(width: usize, weights: &[i16]) -> Result<(), NetError> {
    let [rows, biases, _, output, _] = tensors(width, weights);
    let size = |weight: &i16| i32::from(*weight).abs();
    let groups = FeatureGroup::ALL
        .map(|group| (group.most(), PLACES + group.numbers().start..PLACES + group.numbers().end));
    let mut reach = largest(biases);
    for rows in rows.chunks(SIDE_INPUTS * width) {
        for (most, inputs) in groups.iter().chain(&[(16, 0..PLACES)]) {
            reach += *most as i32 * largest(&rows[inputs.start * width..inputs.end * width]);
        }
    }
    if reach > i16::MAX.into() {
        return Err(NetError::Overflow("an accumulator"));
    }
    let ceiling = i32::from(ROW_SCALE);
    let overflows = |layer: &[i16]| {
        let total = |sign| layer.iter().filter(|w| w.signum() == sign).map(size).sum::<i32>();
        total(1).max(total(-1)).checked_mul(ceiling * ceiling).is_none()
    };
    if largest(output) * ceiling > i16::MAX.into() || output.chunks(2 * width).any(overflows) {
        return Err(NetError::Overflow("the output layer"));
    }
    Ok(())
}
