//! The net: its inputs, its file and its kernels.
//!
//! Each side views the board as a set of inputs, one for each piece on its point, and one for each
//! reading of [`activity`]. The inputs' rows are summed, clipped and squared, and weighed by an
//! output layer that suits the material left. A linear term beside it keeps material right where
//! the lanes saturate. The pieces' sums follow the moves; the readings are added afresh each time.

use std::sync::Arc;

use arrayvec::ArrayVec;
use once_cell::sync::Lazy;

use super::activity::{self, MOST_READINGS, READINGS};
use super::board::Board;
use super::{Kind, Move, Piece, Square, Xiangqi};
use crate::game::Side;
use crate::search::{NetError, NetFormat, Score};
use crate::simd::{LANES, Row, Scalar, Simd};

/// The file holds the rows, their biases, the inputs' values, the output weights and the offsets.
pub const FORMAT: NetFormat = NetFormat { game: "xiangqi", layout: 1 };
/// The lanes that a view may have.
pub const WIDTHS: [usize; 4] = [32, 64, 128, 256];
/// The pairs of a kind and a point that it can reach.
pub const PLACES: usize = 346;
/// The inputs that are about one side: its places, then its readings.
pub const SIDE_INPUTS: usize = PLACES + READINGS;
pub const INPUTS: usize = 2 * SIDE_INPUTS;
pub const BUCKETS: usize = 16;
/// The integer that stands for 1 in a row.
pub const ROW_SCALE: i16 = 255;
/// The integer that stands for 1 in the output layer.
pub const OUTPUT_SCALE: i16 = 64;

/// No position turns on more inputs.
pub const MOST_INPUTS: usize = 32 + MOST_READINGS;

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
pub(super) fn place(piece: Piece, square: Square) -> usize {
    usize::from(PLACE[piece.index()][square.index()])
}

/// The input that a piece is to `viewer`, whose own pieces come first.
#[inline(always)]
pub fn input(viewer: Side, piece: Piece, square: Square) -> usize {
    usize::from(piece.side != viewer) * SIDE_INPUTS + place(piece, square)
}

/// The input that a reading about `side` is to `viewer`.
#[inline(always)]
pub fn reading_input(viewer: Side, side: Side, reading: usize) -> usize {
    usize::from(side != viewer) * SIDE_INPUTS + PLACES + reading
}

/// The output layer for these numbers of horses, chariots and cannons.
#[inline(always)]
pub fn bucket(movers_majors: u8, others_majors: u8) -> usize {
    usize::from(4 * movers_majors.div_ceil(2) + others_majors.div_ceil(2))
}

/// The width of a net with this many weights.
pub fn width(weight_count: usize) -> Option<usize> {
    let count = |width| (INPUTS + 1 + 2 * BUCKETS) * width + SIDE_INPUTS + BUCKETS;
    WIDTHS.into_iter().find(|&width| count(width) == weight_count)
}

/// A piece on a point.
type Placed = (Piece, Square);

/// What one move does to the inputs.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    piece: Piece,
    from: Square,
    to: Square,
    captured: Option<Piece>,
}

impl Change {
    /// The change that `mv` is about to make to `board`.
    #[inline(always)]
    pub fn of(board: &Board, mv: Move) -> Self {
        let (from, to) = (mv.from(), mv.to());
        Self { piece: board.mover(mv), from, to, captured: board.piece_at(to) }
    }
}

/// The inputs that a position's readings are to the mover and to the other side.
type Readings = ArrayVec<[u16; 2], MOST_READINGS>;

/// A net without weights stands for the hand-written evaluation.
#[derive(Default)]
pub struct Net {
    /// The [`Row`]s in one view.
    span: usize,
    rows: Box<[Row]>,
    biases: Box<[Row]>,
    /// The linear term of each input, for the viewer.
    values: Box<[i32]>,
    output: Box<[Row]>,
    offsets: Box<[i16]>,
}

impl Net {
    /// Reads a net file, and proves that no position can overflow its sums.
    pub fn load(bytes: &[u8]) -> Result<Self, NetError> {
        let weights = FORMAT.decode(bytes)?;
        if weights.is_empty() {
            return Ok(Self::default());
        }
        let width = width(weights.len()).ok_or(NetError::Layout(FORMAT.layout))?;
        let (rows, rest) = weights.split_at(INPUTS * width);
        let (biases, rest) = rest.split_at(width);
        let (values, rest) = rest.split_at(SIDE_INPUTS);
        let (output, offsets) = rest.split_at(BUCKETS * 2 * width);

        let size = |weight: &i16| i32::from(*weight).abs();
        let largest = |weights: &[i16]| weights.iter().map(size).max().unwrap_or(0);
        if largest(biases) + MOST_INPUTS as i32 * largest(rows) > i16::MAX.into() {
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
        let aligned = |weights: &[i16]| weights.as_chunks().0.iter().copied().map(Row).collect();
        Ok(Self {
            span: width / LANES,
            rows: aligned(rows),
            biases: aligned(biases),
            values: [1, -1]
                .iter()
                .flat_map(|sign| values.iter().map(move |&v| sign * i32::from(v)))
                .collect(),
            output: aligned(output),
            offsets: offsets.into(),
        })
    }

    /// The net that sanqi plays with.
    pub fn built_in() -> Arc<Self> {
        static NET: Lazy<Arc<Net>> = Lazy::new(|| {
            let file = include_bytes!("../../nets/xiangqi.net");
            Arc::new(Net::load(file).expect("the shipped net is valid"))
        });
        NET.clone()
    }

    /// The net's own opinion of a position, in points, worked out from nothing.
    pub fn evaluate(&self, game: &Xiangqi) -> i32 {
        let (board, side) = (game.position.board(), game.position.side());
        let mut sums = vec![Row::default(); self.sum_rows()];
        let linear = self.rebuild(board, &mut sums);
        self.output(Scalar, board, side, &sums, linear)
    }

    /// The [`Row`]s that hold both views of a position, Red's first.
    pub(super) fn sum_rows(&self) -> usize {
        2 * self.span
    }

    /// Fills `sums` for a board, and returns the linear term for Red.
    pub(super) fn rebuild(&self, board: &Board, sums: &mut [Row]) -> i32 {
        for (viewer, view) in Side::BOTH.into_iter().zip(sums.chunks_mut(self.span)) {
            view.copy_from_slice(&self.biases);
            for (square, piece) in board.iter() {
                for (sum, row) in view.iter_mut().zip(self.row(viewer, (piece, square))) {
                    *sum = Scalar.add(*sum, *row);
                }
            }
        }
        board.iter().map(|(square, piece)| self.value((piece, square))).sum()
    }

    /// Writes the sums after a move, and returns the change in the linear term for Red.
    #[inline(always)]
    pub(super) fn update<S: Simd>(
        &self,
        simd: S,
        change: Change,
        before: &[Row],
        after: &mut [Row],
    ) -> i32 {
        let (left, entered) = ((change.piece, change.from), (change.piece, change.to));
        let captured = change.captured.map(|victim| (victim, change.to));
        for viewer in Side::BOTH {
            let start = viewer.index() * self.span;
            let (before, after) = (&before[start..][..self.span], &mut after[start..][..self.span]);
            let (left, entered) = (self.row(viewer, left), self.row(viewer, entered));
            let captured = captured.map(|placed| self.row(viewer, placed));
            for index in 0..self.span {
                let step = simd.sub(simd.load(&entered[index]), simd.load(&left[index]));
                let mut sum = simd.add(simd.load(&before[index]), step);
                if let Some(captured) = captured {
                    sum = simd.sub(sum, simd.load(&captured[index]));
                }
                after[index] = simd.store(sum);
            }
        }
        self.value(entered) - self.value(left) - captured.map_or(0, |placed| self.value(placed))
    }

    /// The evaluation for `side`, whose turn it is.
    #[inline(always)]
    pub(super) fn output<S: Simd>(
        &self,
        simd: S,
        board: &Board,
        side: Side,
        sums: &[Row],
        linear: i32,
    ) -> i32 {
        let mut readings = Readings::new();
        activity::for_each_reading(
            board,
            #[inline(always)]
            |about, reading| {
                readings
                    .push([side, !side].map(|viewer| reading_input(viewer, about, reading) as u16));
            },
        );
        let bucket = bucket(board.majors(side), board.majors(!side));
        let points = match self.span {
            1 => self.finish::<S, 1>(simd, side, sums, &readings, bucket),
            2 => self.finish::<S, 2>(simd, side, sums, &readings, bucket),
            4 => self.finish::<S, 4>(simd, side, sums, &readings, bucket),
            _ => self.finish::<S, 8>(simd, side, sums, &readings, bucket),
        };
        points + if side == Side::First { linear } else { -linear }
    }

    /// Adds the readings to the sums, in registers, and applies the output layer.
    #[inline(always)]
    fn finish<S: Simd, const SPAN: usize>(
        &self,
        simd: S,
        side: Side,
        sums: &[Row],
        readings: &Readings,
        bucket: usize,
    ) -> i32 {
        const UNIT: i64 = ROW_SCALE as i64 * ROW_SCALE as i64 * OUTPUT_SCALE as i64;
        let (rows, sums) = (self.rows.as_chunks::<SPAN>().0, sums.as_chunks::<SPAN>().0);
        let mut views = [[simd.splat(0); SPAN]; 2];
        add(simd, &mut views[0], &sums[side.index()]);
        add(simd, &mut views[1], &sums[(!side).index()]);
        let mut linear = i32::from(self.offsets[bucket]);
        for &[movers, others] in readings {
            add(simd, &mut views[0], &rows[usize::from(movers)]);
            add(simd, &mut views[1], &rows[usize::from(others)]);
            linear += self.values[usize::from(movers)];
        }
        let mut total = simd.zero_sums();
        let output = &self.output[2 * SPAN * bucket..][..2 * SPAN];
        for (&sum, weights) in views.as_flattened().iter().zip(output) {
            let clipped = simd.clip(sum, ROW_SCALE);
            total = simd.dot(total, simd.mul(clipped, simd.load(weights)), clipped);
        }
        linear + (i64::from(simd.total(total)) * i64::from(Score::SCALE) / UNIT) as i32
    }

    #[inline(always)]
    fn row(&self, viewer: Side, (piece, square): Placed) -> &[Row] {
        &self.rows[input(viewer, piece, square) * self.span..][..self.span]
    }

    #[inline(always)]
    fn value(&self, (piece, square): Placed) -> i32 {
        self.values[input(Side::First, piece, square)]
    }
}

#[inline(always)]
fn add<S: Simd, const SPAN: usize>(simd: S, sums: &mut [S::Words; SPAN], rows: &[Row; SPAN]) {
    for index in 0..SPAN {
        sums[index] = simd.add(sums[index], simd.load(&rows[index]));
    }
}
