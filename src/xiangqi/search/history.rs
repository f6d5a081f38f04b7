//! The butterfly, continuation, capture and correction histories.

use bytemuck::Zeroable;

use super::tuning;
use crate::game::Side;
use crate::search::History;
use crate::simd::{CACHE_LINE, prefetch};
use crate::xiangqi::board::Board;
use crate::xiangqi::eval::net;
use crate::xiangqi::rules::position::Position;
use crate::xiangqi::{Kind, Move, Piece, Square};

const CORRECTION_SLOTS: usize = 1 << 13;

type ByPieceAndTarget<T> = [[T; Square::SLOTS]; Piece::COUNT];

/// The continuation history of one side's moves after one earlier move, by [`net::place`].
#[derive(Zeroable)]
#[repr(align(64))]
struct ContinuationHistory([History; net::PLACES]);

/// An earlier move, as an index into the continuation history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ContinuationKey(u16);

impl ContinuationKey {
    /// A pass, or no move at all.
    pub const NONE: Self = Self(2 * net::PLACES as u16);

    #[inline(always)]
    pub fn new(piece: Piece, to: Square) -> Self {
        Self((piece.side().index() * net::PLACES + net::place(piece, to)) as u16)
    }
}

/// The last move and the one before it.
pub type ContinuationKeys = [ContinuationKey; 2];

#[derive(Zeroable)]
pub struct Histories {
    quiet: [[[History; Square::SLOTS]; Square::SLOTS]; 2],
    continuation: [[ContinuationHistory; 2]; 2 * net::PLACES + 1],
    capture: ByPieceAndTarget<[History; Kind::COUNT]>,
    /// For each group of pieces and for the last two moves, by a key, and then by the side to move.
    correction: [[[History<{ tuning::CORRECTION_LIMIT }>; 2]; CORRECTION_SLOTS]; 5],
}

/// The reward for a move that was best at this depth.
pub fn bonus(depth: i32) -> i32 {
    (tuning::bonus_base() + tuning::bonus_per_depth() * depth).min(tuning::largest_bonus())
}

impl Histories {
    /// Fades the butterfly history, which a new root outdates sooner than it does the others.
    pub fn age(&mut self) {
        self.quiet.as_flattened_mut().as_flattened_mut().iter_mut().for_each(History::fade);
    }

    /// A function that scores `side`'s quiet moves after these earlier moves.
    #[inline(always)]
    pub fn quiet_scorer(
        &self,
        side: Side,
        continuations: ContinuationKeys,
    ) -> impl Fn(Piece, Move) -> i32 {
        let (last, earlier) = (
            self.continuation_history(side, continuations[0]),
            self.continuation_history(side, continuations[1]),
        );
        let quiet = &self.quiet[side.index()];
        #[inline(always)]
        move |piece, mv| {
            let place = net::place(piece, mv.to());
            quiet[mv.from().index()][mv.to().index()].get()
                + last[place].get()
                + earlier[place].get()
        }
    }

    /// Starts loading all that scoring `side`'s quiet moves will need from far memory.
    #[inline(always)]
    pub fn prefetch_continuations(&self, side: Side, continuations: ContinuationKeys) {
        for continuation in continuations {
            let first = self.continuation_history(side, continuation).as_ptr();
            for line in 0..size_of::<ContinuationHistory>() / CACHE_LINE {
                prefetch(first.wrapping_byte_add(line * CACHE_LINE));
            }
        }
    }

    #[inline(always)]
    fn continuation_history(
        &self,
        side: Side,
        continuation: ContinuationKey,
    ) -> &[History; net::PLACES] {
        &self.continuation[usize::from(continuation.0)][side.index()].0
    }

    /// Rewards a quiet move, whatever came before it.
    #[inline]
    pub fn update_butterfly(&mut self, side: Side, mv: Move, bonus: i32) {
        self.quiet[side.index()][mv.from().index()][mv.to().index()].update(bonus);
    }

    #[inline(always)]
    pub fn update_quiet(
        &mut self,
        continuations: ContinuationKeys,
        piece: Piece,
        mv: Move,
        bonus: i32,
    ) {
        let place = net::place(piece, mv.to());
        self.update_butterfly(piece.side(), mv, bonus);
        for continuation in
            continuations.into_iter().filter(|&continuation| continuation != ContinuationKey::NONE)
        {
            self.continuation[usize::from(continuation.0)][piece.side().index()].0[place]
                .update(bonus);
        }
    }

    #[inline(always)]
    pub fn capture(&self, board: &Board, mv: Move) -> i32 {
        let victim = board.piece_at(mv.to()).map_or(0, |victim| victim.kind().index());
        self.capture[board.mover(mv).index()][mv.to().index()][victim].get()
    }

    pub fn update_capture(&mut self, board: &Board, mv: Move, bonus: i32) {
        let victim = board.piece_at(mv.to()).map_or(0, |victim| victim.kind().index());
        self.capture[board.mover(mv).index()][mv.to().index()][victim].update(bonus);
    }

    /// The points by which searches have beaten the evaluation in positions like this one.
    #[inline(always)]
    pub fn correction(&self, position: &Position, continuations: ContinuationKeys) -> i32 {
        let (slots, mut sum) = (correction_slots(position, continuations), 0);
        for (table, slot) in self.correction.iter().zip(slots) {
            sum += table[slot][position.side().index()].get();
        }
        sum / tuning::correction_per_point()
    }

    /// Starts loading what [`correction`](Self::correction) will need.
    #[inline(always)]
    pub fn prefetch_correction(&self, position: &Position, continuations: ContinuationKeys) {
        for (table, slot) in self.correction.iter().zip(correction_slots(position, continuations)) {
            prefetch(&raw const table[slot]);
        }
    }

    pub fn update_correction(
        &mut self,
        position: &Position,
        continuations: ContinuationKeys,
        error: i32,
        depth: i32,
    ) {
        let bonus =
            (error * depth / 4).clamp(-tuning::CORRECTION_LIMIT / 4, tuning::CORRECTION_LIMIT / 4);
        for (table, slot) in
            self.correction.iter_mut().zip(correction_slots(position, continuations))
        {
            table[slot][position.side().index()].update(bonus);
        }
    }
}

#[inline(always)]
fn correction_slots(position: &Position, [last, earlier]: ContinuationKeys) -> [usize; 5] {
    let [[a, b], [c, d]] = position.state().group_keys.0;
    let slot = |key| usize::from(key) % CORRECTION_SLOTS;
    let moves = last.0.wrapping_mul(ContinuationKey::NONE.0 + 1).wrapping_add(earlier.0);
    [slot(a), slot(b), slot(c), slot(d), slot(moves)]
}
