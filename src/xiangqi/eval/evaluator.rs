//! Runs the net on the positions along a search's path, keeping the sums of the pieces for each.

use std::sync::Arc;

use super::features::{self, MOST_FEATURES};
use super::hand_crafted;
use super::net::{self, Input, Net, OUTPUT_SCALE, ROW_SCALE};
use super::policy::Policy;
use super::relations::{Change, Outlook};
use crate::game::Side;
use crate::search::{MAX_PLY, Score};
use crate::simd::{Row, Scalar, Simd, kernel};
use crate::xiangqi::Move;
use crate::xiangqi::board::Board;
use crate::xiangqi::rules::position::Position;

/// Room for any number of moves that a byte can count, which spares the bounds checks.
const PATH: usize = 256;
const _: () = assert!(MAX_PLY < PATH);

/// The width of the shipped net, in rows. The search reaches it without a jump table.
const SHIPPED: usize = 2;

/// The lanes of Red's view and of Black's.
type Accumulator<const BLOCKS: usize> = [[Row; BLOCKS]; 2];

/// Calls a method with the net's width as a constant, so that the sums can stay in registers.
macro_rules! with_blocks {
    ($self:ident.$method:ident($simd:ident, $($argument:expr),+), $without_net:expr) => {
        if $self.net.blocks == SHIPPED {
            $self.$method::<_, SHIPPED>($simd, $($argument),+)
        } else {
            kernel!($simd, match $self.net.blocks {
                1 => $self.$method::<_, 1>($simd, $($argument),+),
                4 => $self.$method::<_, 4>($simd, $($argument),+),
                8 => $self.$method::<_, 8>($simd, $($argument),+),
                _ => $without_net,
            })
        }
    };
}

pub struct Evaluator {
    net: Arc<Net>,
    /// The moves made since the root.
    moves: u8,
    /// An [`Accumulator`] for each number of those moves.
    sums: Box<[Row]>,
    /// Likewise the net's linear term, for Red.
    linear: [i32; PATH],
    /// Likewise. The last is worked out only when it is needed, which it is not after a TT cutoff.
    outlooks: Box<[Outlook]>,
    /// The last move, until its outlook has followed it.
    unfollowed: Option<Change>,
}

impl Evaluator {
    pub fn new(net: Arc<Net>) -> Self {
        let sums = bytemuck::zeroed_slice_box(PATH * 2 * net.blocks);
        let outlooks = bytemuck::zeroed_slice_box(PATH);
        Self { net, moves: 0, sums, linear: [0; PATH], outlooks, unfollowed: None }
    }

    pub fn set_root(&mut self, board: &Board) {
        let net = &*self.net;
        let inputs = || board.iter().map(|(square, piece)| Input::of_piece(piece, square).index());
        for view in 0..2 {
            for (block, &bias) in net.biases.iter().enumerate() {
                let rows = inputs().map(|input| net.rows[(input ^ view) * net.blocks + block]);
                self.sums[view * net.blocks + block] = rows.fold(bias, |a, b| Scalar.add(a, b));
            }
        }
        self.linear[0] = inputs().map(|input| net.values[input]).sum();
        self.outlooks[0].survey(Scalar, &net.relations, board);
        (self.moves, self.unfollowed) = (0, None);
    }

    #[inline(always)]
    pub fn policy(&self) -> &Policy {
        &self.net.policy
    }

    /// Follows a move that is about to be made on `board`.
    #[inline(always)]
    pub fn push(&mut self, simd: impl Simd, board: &Board, mv: Move) {
        let (piece, victim) = (board.mover(mv), board.piece_at(mv.to()));
        self.catch_up(simd);
        self.unfollowed = Some(Change { mv, piece, victim });
        let (left, reached) = (Input::of_piece(piece, mv.from()), Input::of_piece(piece, mv.to()));
        let taken = victim.map(|victim| Input::of_piece(victim, mv.to()));
        let value = |input: Input| self.net.values[input.index()];
        let before = self.linear[usize::from(self.moves)];
        self.linear[usize::from(self.moves + 1)] =
            before + value(reached) - value(left) - taken.map_or(0, value);
        self.moves += 1;
        with_blocks!(self.update(simd, left, reached, taken), ());
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        (self.moves, self.unfollowed) = (self.moves - 1, None);
    }

    /// The worth to the mover of `position`, which the moves pushed must have led to.
    #[inline(always)]
    pub fn points(&mut self, simd: impl Simd, position: &Position) -> i32 {
        let (board, side) = (position.board(), position.side());
        self.catch_up(simd);
        with_blocks!(self.output(simd, board, side), hand_crafted::evaluate(board, side))
    }

    /// Brings the outlook up to date with the moves.
    #[inline(always)]
    fn catch_up(&mut self, simd: impl Simd) {
        if let Some(change) = self.unfollowed.take()
            && let [before, after, ..] = &mut self.outlooks[usize::from(self.moves - 1)..]
        {
            let relations = &*self.net.relations;
            kernel!(simd, after.follow(simd, relations, before, change));
        }
    }

    /// Makes the sums after the last move from those before it.
    #[inline(always)]
    fn update<S: Simd, const BLOCKS: usize>(
        &mut self,
        simd: S,
        left: Input,
        reached: Input,
        taken: Option<Input>,
    ) {
        let rows = &self.net.rows.as_chunks::<BLOCKS>().0[..Input::SLOTS];
        let path = self.sums.as_chunks_mut::<BLOCKS>().0.as_chunks_mut::<2>().0;
        let [before, after] = &mut path[usize::from(self.moves - 1)..][..2] else { return };
        for view in 0..2 {
            let (left, reached) = (&rows[left.index() ^ view], &rows[reached.index() ^ view]);
            for block in 0..BLOCKS {
                let change = simd.sub(simd.load(&reached[block]), simd.load(&left[block]));
                after[view][block] = simd.store(simd.add(simd.load(&before[view][block]), change));
            }
        }
        if let Some(taken) = taken {
            for (view, sums) in after.iter_mut().enumerate() {
                for (sum, row) in sums.iter_mut().zip(&rows[taken.index() ^ view]) {
                    *sum = simd.store(simd.sub(simd.load(sum), simd.load(row)));
                }
            }
        }
    }

    /// Adds the features to the pieces' sums and linear term, and weighs the lanes for `side`.
    #[inline(always)]
    fn output<S: Simd, const BLOCKS: usize>(&self, simd: S, board: &Board, side: Side) -> i32 {
        const UNIT: i64 = ROW_SCALE as i64 * ROW_SCALE as i64 * OUTPUT_SCALE as i64;
        kernel!(simd, {
            let (net, moves) = (&*self.net, usize::from(self.moves));
            let rows = &net.rows.as_chunks::<BLOCKS>().0[..Input::SLOTS];
            let (mut inputs, mut count) =
                ([Input::default(); MOST_FEATURES.next_power_of_two()], 0);
            let mut linear = self.linear[moves];
            features::for_each_feature(
                board,
                #[inline(always)]
                |feature| {
                    let input = Input::of_feature(feature);
                    inputs[count % inputs.len()] = input;
                    count += 1;
                    linear += net.values[input.index()];
                },
            );
            let bucket = net::bucket(board.majors(side), board.majors(!side));
            let (sums, weights) =
                (nth::<BLOCKS>(&self.sums, moves), nth::<BLOCKS>(&net.output, bucket));

            // Each pass over the features fills the registers with rows of one view or of both.
            let (mut total, at_once) = (simd.zero_sums(), S::SPARE_ROWS.min(2 * BLOCKS));
            for first in (0..2 * BLOCKS).step_by(at_once) {
                let place =
                    |number: usize| ((first + number) / BLOCKS % 2, (first + number) % BLOCKS);
                let mut lanes = [[simd.splat(0); BLOCKS]; 2];
                let lanes = &mut lanes.as_flattened_mut()[..at_once];
                for input in &inputs[..count] {
                    for (number, lanes) in lanes.iter_mut().enumerate() {
                        let (view, block) = place(number);
                        *lanes = simd.add(*lanes, simd.load(&rows[input.index() ^ view][block]));
                    }
                }
                for (number, &lanes) in lanes.iter().enumerate() {
                    let (view, block) = place(number);
                    let clipped =
                        simd.clip(simd.add(lanes, simd.load(&sums[view][block])), ROW_SCALE);
                    let weights = simd.load(&weights[view ^ side.index()][block]);
                    total = simd.dot(total, simd.mul(clipped, weights), clipped);
                }
            }
            let points = (i64::from(simd.total(total)) * i64::from(Score::SCALE) / UNIT) as i32;
            points
                + self.outlooks[moves].points(simd, &net.relations, bucket, side)
                + i32::from(net.offsets[bucket])
                + if side == Side::First { linear } else { -linear }
        })
    }
}

#[inline(always)]
fn nth<const BLOCKS: usize>(rows: &[Row], index: usize) -> &Accumulator<BLOCKS> {
    &rows.as_chunks().0.as_chunks().0[index]
}
