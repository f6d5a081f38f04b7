//! The net: its inputs, its file and its kernels.
//!
//! Each side views the board as a set of inputs, one for each piece on its point, and one for each
//! feature of [`features`]. The inputs' rows are summed, clipped and squared, and weighed by an
//! output layer that suits the material left. A linear term beside it keeps material right where
//! the lanes saturate. The accumulators follow the moves; the features are added afresh each time.

use std::array::from_fn;
use std::sync::Arc;

use bytemuck::Zeroable;
use once_cell::sync::Lazy;

use super::features::{self, FEATURES, Feature, FeatureGroup, MOST_FEATURES};
use super::policy::{self, Policy};
use super::{Evaluator, first_layout};
use crate::game::Side;
use crate::search::{NetError, NetFormat, Score, built_in_file};
use crate::simd::{LANES, Row, Scalar, Simd};
use crate::xiangqi::board::Board;
use crate::xiangqi::{Kind, Move, Piece, Square, Xiangqi};

/// The file holds the rows, their biases, the inputs' values, the output weights and the offsets.
/// The policy's weights follow, if the net has a policy.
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
pub(crate) fn place(piece: Piece, square: Square) -> usize {
    usize::from(PLACE[piece.index()][square.index()])
}

/// The input that a piece is to `viewer`, whose own pieces come first.
#[inline(always)]
pub fn input(viewer: Side, piece: Piece, square: Square) -> usize {
    usize::from(piece.side() != viewer) * SIDE_INPUTS + place(piece, square)
}

/// The input that a feature is to `viewer`.
#[inline(always)]
pub fn feature_input(viewer: Side, feature: Feature) -> usize {
    usize::from(feature.about() != viewer) * SIDE_INPUTS + PLACES + feature.number()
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
        matches!(weight_count.checked_sub(value_weights(width)), Some(0 | policy::WEIGHTS))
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

/// 32 lanes of Red's view, and the same lanes of Black's.
pub type Accumulator = [Row; 2];

/// The length is a power of two, so that a mask can stand for a bounds check.
type ByFeature<T> = [T; Feature::COUNT.next_power_of_two()];

/// The weights of 32 lanes. A wider net is several of these side by side.
#[derive(Zeroable)]
pub struct Block {
    pieces: [[Accumulator; Square::SLOTS]; Piece::COUNT],
    features: ByFeature<Accumulator>,
    biases: Row,
    /// For the mover's view and for the other's.
    output: [[Row; 2]; BUCKETS],
}

impl Block {
    /// The sums of a board's pieces, worked out from nothing.
    pub fn refresh(&self, board: &Board) -> Accumulator {
        board.iter().fold([self.biases; 2], |accumulators, (square, piece)| {
            let rows = &self.pieces[piece.index()][square.index()];
            [0, 1].map(|view| Scalar.add(accumulators[view], rows[view]))
        })
    }

    /// What a move makes of these sums.
    #[inline(always)]
    pub fn accumulator_after(
        &self,
        simd: impl Simd,
        accumulators: &Accumulator,
        piece: Piece,
        mv: Move,
        victim: Option<Piece>,
    ) -> Accumulator {
        let rows = |piece: Piece, square: Square| &self.pieces[piece.index()][square.index()];
        let mut perspectives = [simd.load(&accumulators[0]), simd.load(&accumulators[1])];
        add(simd, &mut perspectives, rows(piece, mv.to()));
        subtract(simd, &mut perspectives, rows(piece, mv.from()));
        if let Some(victim) = victim {
            subtract(simd, &mut perspectives, rows(victim, mv.to()));
        }
        [simd.store(perspectives[0]), simd.store(perspectives[1])]
    }
}

/// The linear term of each input, for Red, and of each output layer, for the mover.
#[derive(Zeroable)]
struct Linear {
    pieces: [[i32; Square::SLOTS]; Piece::COUNT],
    features: ByFeature<i32>,
    offsets: [i16; BUCKETS],
}

/// A net without blocks stands for the hand-written evaluation.
pub struct Net {
    blocks: Box<[Block]>,
    linear: Linear,
    policy: Box<Policy>,
}

impl Default for Net {
    fn default() -> Self {
        Self { blocks: Box::default(), linear: Linear::zeroed(), policy: bytemuck::zeroed_box() }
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
        let (weights, policy) = weights.split_at(value_weights(width));
        let (rows, rest) = weights.split_at(INPUTS * width);
        let (biases, rest) = rest.split_at(width);
        let (values, rest) = rest.split_at(SIDE_INPUTS);
        let (output, offsets) = rest.split_at(BUCKETS * 2 * width);

        let size = |weight: &i16| i32::from(*weight).abs();
        let largest = |weights: &[i16]| weights.iter().map(size).max().unwrap_or(0);
        let groups = FeatureGroup::ALL.map(|group| {
            (group.most(), PLACES + group.numbers().start..PLACES + group.numbers().end)
        });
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
        let mut net = Self { blocks: bytemuck::zeroed_slice_box(width / LANES), ..Self::default() };
        net.linear.offsets.copy_from_slice(offsets);
        net.arrange(rows, biases, values, output);
        if let Some(weights) = policy.as_array() {
            net.policy = Policy::new(weights);
        }
        Ok(net)
    }

    /// Puts the weights where a piece or a feature finds both its views with one look.
    fn arrange(&mut self, rows: &[i16], biases: &[i16], values: &[i16], output: &[i16]) {
        let span = self.blocks.len();
        for (number, block) in self.blocks.iter_mut().enumerate() {
            let row = |weights: &[i16], row: usize| Row(weights.as_chunks().0[row * span + number]);
            for (piece, square) in placements() {
                block.pieces[piece.index()][square.index()] =
                    Side::BOTH.map(|viewer| row(rows, input(viewer, piece, square)));
            }
            for feature in Feature::all() {
                block.features[feature.index()] =
                    Side::BOTH.map(|viewer| row(rows, feature_input(viewer, feature)));
            }
            block.biases = row(biases, 0);
            block.output = from_fn(|bucket| [0, 1].map(|view| row(output, 2 * bucket + view)));
        }
        let value = |side: Side, input: usize| [1, -1][side.index()] * i32::from(values[input]);
        for (piece, square) in placements() {
            self.linear.pieces[piece.index()][square.index()] =
                value(piece.side(), place(piece, square));
        }
        for feature in Feature::all() {
            self.linear.features[feature.index()] =
                value(feature.about(), PLACES + feature.number());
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

    #[inline(always)]
    pub(crate) fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    #[inline(always)]
    pub(crate) fn policy(&self) -> &Policy {
        &self.policy
    }

    /// A piece's linear term, for Red.
    #[inline(always)]
    pub(crate) fn value(&self, piece: Piece, square: Square) -> i32 {
        self.linear.pieces[piece.index()][square.index()]
    }

    /// Adds the features to the accumulators and linear term, and returns the evaluation for
    /// `side`, whose turn it is. The number of blocks is a constant, to keep the sums in registers.
    #[inline(always)]
    pub(crate) fn output<S: Simd, const BLOCKS: usize>(
        &self,
        simd: S,
        board: &Board,
        side: Side,
        accumulators: [&Accumulator; BLOCKS],
        mut linear: i32,
    ) -> i32 {
        const UNIT: i64 = ROW_SCALE as i64 * ROW_SCALE as i64 * OUTPUT_SCALE as i64;
        let blocks = &self.blocks[..BLOCKS];
        // Sums that the registers cannot hold beside the bitboards are better made afterwards.
        let adds_at_once = 2 * BLOCKS <= S::SPARE_ROWS;
        let (mut listed, mut count) = ([0; MOST_FEATURES.next_power_of_two()], 0);
        let mut perspectives = [[simd.splat(0); 2]; BLOCKS];
        features::for_each_feature(
            board,
            #[inline(always)]
            |feature| {
                let index = feature.index() % self.linear.features.len();
                if adds_at_once {
                    for block in 0..BLOCKS {
                        add(simd, &mut perspectives[block], &blocks[block].features[index]);
                    }
                } else {
                    listed[count % listed.len()] = index as u16;
                    count += 1;
                }
                linear += self.linear.features[index];
            },
        );
        let bucket = bucket(board.majors(side), board.majors(!side));
        let mut total = simd.zero_sums();
        for ((block, mut views), accumulator) in blocks.iter().zip(perspectives).zip(accumulators) {
            add(simd, &mut views, accumulator);
            for &index in &listed[..count] {
                add(simd, &mut views, &block.features[usize::from(index) % block.features.len()]);
            }
            for viewer in Side::BOTH {
                let weights = simd.load(&block.output[bucket][usize::from(viewer != side)]);
                let clipped = simd.clip(views[viewer.index()], ROW_SCALE);
                total = simd.dot(total, simd.mul(clipped, weights), clipped);
            }
        }
        let points = (i64::from(simd.total(total)) * i64::from(Score::SCALE) / UNIT) as i32;
        points
            + i32::from(self.linear.offsets[bucket])
            + if side == Side::First { linear } else { -linear }
    }
}

#[inline(always)]
fn add<S: Simd>(simd: S, accumulators: &mut [S::Words; 2], rows: &Accumulator) {
    *accumulators = [
        simd.add(accumulators[0], simd.load(&rows[0])),
        simd.add(accumulators[1], simd.load(&rows[1])),
    ];
}

#[inline(always)]
fn subtract<S: Simd>(simd: S, accumulators: &mut [S::Words; 2], rows: &Accumulator) {
    *accumulators = [
        simd.sub(accumulators[0], simd.load(&rows[0])),
        simd.sub(accumulators[1], simd.load(&rows[1])),
    ];
}
