//! The part of the net that sees how the pieces stand to each other.
//!
//! Each king, horse, chariot and cannon is an observer, with lanes of its own. They sum a row for
//! its place and a row for each piece, by what that is and how many files and ranks away. So what
//! the net learns about two pieces holds wherever they meet. The lanes are clipped, squared and
//! weighed by the observer's kind.

use bytemuck::Zeroable;
use wide::u8x32;

use super::net::{self, BUCKETS, PLACES};
use crate::game::Side;
use crate::search::{NetError, Score};
use crate::simd::{LANES, Row, Simd};
use crate::xiangqi::board::Board;
use crate::xiangqi::board::square::by_square;
use crate::xiangqi::{Kind, Move, Piece, Square};

pub const OBSERVING_KINDS: [Kind; 4] = [Kind::King, Kind::Horse, Kind::Chariot, Kind::Cannon];
pub const MOST_OBSERVERS: usize = 14;
/// One for each piece of a set.
const SLOTS: usize = 32;

/// An observer is mirrored onto the left wing, so the edge is at most this many files to its left.
pub const MOST_FILES_LEFT: usize = 4;
pub const FILE_OFFSETS: usize = MOST_FILES_LEFT + Square::FILES as usize;
pub const RANK_OFFSETS: usize = 2 * Square::RANKS as usize - 1;
const OFFSETS: usize = FILE_OFFSETS * RANK_OFFSETS;

/// By the observer's kind, the piece, of which its own side's come first, and the two offsets.
pub const PAIRS: usize = OBSERVING_KINDS.len() * Piece::COUNT * OFFSETS;
/// The kinds of the mover's observers, and then of the other side's.
pub const ROLES: usize = 2 * OBSERVING_KINDS.len();
/// The rows of the pairs, of the places, and of the output for each bucket and role.
pub const WEIGHTS: usize = (PAIRS + PLACES + BUCKETS * ROLES) * LANES;

/// The integer that stands for 1 in a lane.
pub const LANE_SCALE: i16 = 1 << 10;
/// The integer that stands for 1 in the output's weights.
pub const OUTPUT_SCALE: i16 = 1 << 14;

/// The rows of one kind of observer, and then zeros up to a power of two, so that a mask can stand
/// for a bounds check.
const SPAN: usize = (Piece::COUNT * OFFSETS + OFFSETS).next_power_of_two();
/// Sights count in eighths of a row, which x86 scales to an address for nothing.
const EIGHTHS: usize = 8;

/// A piece on its point: its part of a pair's number, for each way that an observer can face.
#[derive(Clone, Copy, Zeroable)]
pub struct Sight([u16; 4]);

static SIGHTS: [[Sight; Square::SLOTS]; Piece::COUNT] = {
    let mut table = [[Sight::NOTHING; Square::SLOTS]; Piece::COUNT];
    let mut index = 0;
    while index < Piece::COUNT * Square::COUNT * 4 {
        let (piece, facing) = (Piece::ALL[index / 4 / Square::COUNT], index % 4);
        let square = Square::at(index / 4 % Square::COUNT);
        let identity = (piece.side().index() ^ (facing / 2)) * Kind::COUNT + piece.kind().index();
        table[piece.index()][square.index()].0[facing] =
            (EIGHTHS * (identity * OFFSETS + coordinates(turned(square, facing)))) as u16;
        index += 1;
    }
    table
};

impl Sight {
    /// Leads every observer to a row of zeros.
    const NOTHING: Self = Self([(EIGHTHS * Piece::COUNT * OFFSETS) as u16; 4]);

    #[inline(always)]
    pub fn of(piece: Piece, square: Square) -> Self {
        SIGHTS[piece.index()][square.index()]
    }
}

/// A point as it looks from `facing`: twice the observer's side, plus one if it is mirrored.
#[inline(always)]
const fn turned(square: Square, facing: usize) -> Square {
    (if facing % 2 == 1 { square.mirrored() } else { square }).seen_by(Side::BOTH[facing / 2])
}

/// A number whose differences tell both offsets.
#[inline(always)]
const fn coordinates(square: Square) -> usize {
    square.file() as usize * RANK_OFFSETS + square.rank() as usize
}

#[derive(Clone, Copy, Zeroable)]
pub struct Observer {
    /// Its part of a pair's number.
    origin: u16,
    facing: u8,
    /// Its role if Red is to move.
    role: u8,
    /// The number of the row for where it stands.
    pub place: u16,
}

impl Observer {
    /// The piece as an observer, if it is one.
    #[inline(always)]
    pub fn of(piece: Piece, square: Square) -> Option<Self> {
        static OBSERVERS: [[Option<Observer>; Square::SLOTS]; Piece::COUNT] = {
            let (mut table, mut index) = ([[None; Square::SLOTS]; Piece::COUNT], 0);
            while index < Piece::COUNT {
                table[index] = by_square!(|at| Observer::new(Piece::ALL[index], at));
                index += 1;
            }
            table
        };
        OBSERVERS[piece.index()][square.index()]
    }

    const fn new(piece: Piece, square: Square) -> Option<Self> {
        const NO_OFFSET: usize = MOST_FILES_LEFT * RANK_OFFSETS + RANK_OFFSETS / 2;
        let mut kind = 0;
        while OBSERVING_KINDS[kind].index() != piece.kind().index() {
            kind += 1;
            if kind == OBSERVING_KINDS.len() {
                return None;
            }
        }
        let side = piece.side().index();
        let facing = 2 * side + (square.file() as usize > MOST_FILES_LEFT) as usize;
        let point = turned(square, facing);
        Some(Self {
            origin: (kind * SPAN + NO_OFFSET - coordinates(point)) as u16,
            facing: facing as u8,
            role: (side * OBSERVING_KINDS.len() + kind) as u8,
            place: net::place(Piece::new(Side::First, piece.kind()), point) as u16,
        })
    }

    /// The number in the net's file of the row for something that it sees.
    #[inline(always)]
    pub const fn pair(self, sight: Sight) -> usize {
        let (kind, origin) = (self.origin as usize / SPAN, self.origin as usize % SPAN);
        kind * Piece::COUNT * OFFSETS + origin + self.offset(sight)
    }

    #[inline(always)]
    const fn offset(self, sight: Sight) -> usize {
        sight.0[self.facing as usize % 4] as usize / EIGHTHS % SPAN
    }

    #[inline(always)]
    pub const fn role(self, mover: Side) -> usize {
        (self.role as usize ^ (mover.index() * OBSERVING_KINDS.len())) % ROLES
    }
}

#[derive(Clone, Copy, Zeroable)]
pub struct Relations {
    /// One span more than is used keeps any origin in bounds.
    pairs: [[Row; SPAN]; OBSERVING_KINDS.len() + 1],
    places: [Row; PLACES],
    output: [[Row; ROLES]; BUCKETS],
}

impl Relations {
    /// Reads the weights, and proves that no lane can overflow. No weights can overflow the output.
    pub fn new(weights: &[i16; WEIGHTS]) -> Result<Box<Self>, NetError> {
        let (pairs, rest) = weights.split_at(PAIRS * LANES);
        let (places, output) = rest.split_at(PLACES * LANES);
        if SLOTS as i32 * net::largest(pairs) + net::largest(places) > i16::MAX.into() {
            return Err(NetError::Overflow("an observer's lanes"));
        } else if output.contains(&i16::MIN) {
            return Err(NetError::Overflow("an observer's output"));
        }
        let mut relations: Box<Self> = bytemuck::zeroed_box();
        let fill = |rows: &mut [Row], with| bytemuck::cast_slice_mut(rows).copy_from_slice(with);
        let by_kind = pairs.chunks(Piece::COUNT * OFFSETS * LANES);
        for (span, pairs) in relations.pairs.iter_mut().zip(by_kind) {
            fill(&mut span[..Piece::COUNT * OFFSETS], pairs);
        }
        fill(&mut relations.places, places);
        fill(relations.output.as_flattened_mut(), output);
        Ok(relations)
    }

    #[inline(always)]
    fn row(&self, observer: Observer, sight: Sight) -> &Row {
        let origin = usize::from(observer.origin) % (OBSERVING_KINDS.len() * SPAN);
        &self.pairs.as_flattened()[origin..][..SPAN][observer.offset(sight)]
    }

    /// An observer's lanes among these pieces.
    #[inline(always)]
    fn sum<S: Simd>(&self, simd: S, observer: Observer, pieces: &Pieces) -> S::Words {
        let mut lanes = simd.load(&self.places[usize::from(observer.place)]);
        for &sight in &pieces.sights {
            lanes = simd.add(lanes, simd.load(self.row(observer, sight)));
        }
        lanes
    }

    /// What a move of one of the pieces adds to them.
    #[inline(always)]
    fn change<S: Simd>(
        &self,
        simd: S,
        observer: Observer,
        left: Sight,
        reached: Sight,
    ) -> S::Words {
        simd.sub(simd.load(self.row(observer, reached)), simd.load(self.row(observer, left)))
    }
}

/// What a move did to the board.
#[derive(Clone, Copy)]
pub struct Change {
    pub mv: Move,
    pub piece: Piece,
    pub victim: Option<Piece>,
}

/// The pieces of one position. The observers have the first slots.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
struct Pieces {
    sights: [Sight; SLOTS],
    squares: [u8; SLOTS],
    observers: [Observer; MOST_OBSERVERS],
    observer_count: usize,
}

impl Pieces {
    #[inline(always)]
    fn observers(&self) -> &[Observer] {
        &self.observers[..self.observer_count]
    }

    #[inline(always)]
    fn slot(&self, square: Square) -> usize {
        let found = u8x32::from_array(self.squares).simd_eq(u8x32::splat(square.index() as u8));
        found.to_bitmask().trailing_zeros() as usize % SLOTS
    }

    #[inline(always)]
    fn put(&mut self, slot: usize, piece: Piece, square: Square) {
        (self.sights[slot], self.squares[slot]) = (Sight::of(piece, square), square.index() as u8);
    }

    #[inline(always)]
    const fn clear(&mut self, slot: usize) {
        (self.sights[slot], self.squares[slot]) = (Sight::NOTHING, u8::MAX);
    }
}

/// The pieces of one position, and the lanes of its observers.
#[derive(Zeroable)]
pub struct Outlook {
    lanes: [Row; MOST_OBSERVERS],
    pieces: Pieces,
}

impl Outlook {
    /// Works the lanes out from nothing.
    pub fn survey(&mut self, simd: impl Simd, relations: &Relations, board: &Board) {
        let pieces = &mut self.pieces;
        (0..SLOTS).for_each(|slot| pieces.clear(slot));
        let mut others = (0..SLOTS).rev();
        pieces.observer_count = 0;
        for (square, piece) in board.iter() {
            if let Some(observer) = Observer::of(piece, square) {
                pieces.observers[pieces.observer_count] = observer;
                pieces.put(pieces.observer_count, piece, square);
                pieces.observer_count += 1;
            } else if let Some(slot) = others.next() {
                pieces.put(slot, piece, square);
            }
        }
        for (lanes, &observer) in self.lanes.iter_mut().zip(pieces.observers()) {
            *lanes = simd.store(relations.sum(simd, observer, pieces));
        }
    }

    /// Works them out from those `before` a change.
    #[inline(always)]
    pub fn follow(
        &mut self,
        simd: impl Simd,
        relations: &Relations,
        before: &Self,
        Change { mv, piece, victim }: Change,
    ) {
        let slot = before.pieces.slot(mv.from());
        self.pieces = before.pieces;
        self.pieces.put(slot, piece, mv.to());
        let (left, reached) = (Sight::of(piece, mv.from()), Sight::of(piece, mv.to()));
        // Updating the mover's and the victim's too is quicker than telling them from the rest.
        let lanes = self.lanes.iter_mut().zip(&before.lanes);
        for ((lanes, before), &observer) in lanes.zip(before.pieces.observers()) {
            let change = relations.change(simd, observer, left, reached);
            *lanes = simd.store(simd.add(simd.load(before), change));
        }
        if let Some(observer) = Observer::of(piece, mv.to()) {
            // The list of pieces that was just written would be slower to read.
            let stale = relations.sum(simd, observer, &before.pieces);
            let change = relations.change(simd, observer, left, reached);
            self.lanes[slot] = simd.store(simd.add(stale, change));
            self.pieces.observers[slot] = observer;
        }
        if let Some(victim) = victim {
            let taken = Sight::of(victim, mv.to());
            for (lanes, &observer) in self.lanes.iter_mut().zip(self.pieces.observers()) {
                let row = simd.load(relations.row(observer, taken));
                *lanes = simd.store(simd.sub(simd.load(lanes), row));
            }
            self.remove(before.pieces.slot(mv.to()));
        }
    }

    /// Empties a slot, or fills an observer's with the last observer.
    #[inline(always)]
    const fn remove(&mut self, slot: usize) {
        let Self { lanes, pieces } = self;
        if slot >= pieces.observer_count {
            return pieces.clear(slot);
        }
        pieces.observer_count -= 1;
        let last = pieces.observer_count;
        (lanes[slot], pieces.observers[slot]) = (lanes[last], pieces.observers[last]);
        (pieces.sights[slot], pieces.squares[slot]) = (pieces.sights[last], pieces.squares[last]);
        pieces.clear(last);
    }

    /// The worth of the relations to the mover.
    #[inline(always)]
    pub fn points(
        &self,
        simd: impl Simd,
        relations: &Relations,
        bucket: usize,
        mover: Side,
    ) -> i32 {
        const UNIT: i64 = (LANE_SCALE as i64).pow(2) * OUTPUT_SCALE as i64 / (1 << 15);
        let (output, mut total) = (&relations.output[bucket], simd.zero_sums());
        for (lanes, observer) in self.lanes.iter().zip(self.pieces.observers()) {
            let clipped = simd.clip(simd.load(lanes), LANE_SCALE);
            let weighed = simd.mul_scaled(clipped, simd.load(&output[observer.role(mover)]));
            total = simd.dot(total, weighed, clipped);
        }
        (i64::from(simd.total(total)) * i64::from(Score::SCALE) / UNIT) as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A pair's number by plain arithmetic on files and ranks.
    fn slow_pair((observer, at): (Piece, Square), (piece, square): (Piece, Square)) -> usize {
        let offset =
            |of: fn(Square) -> u8, sign| sign * (i32::from(of(square)) - i32::from(of(at)));
        let files = offset(Square::file, if at.file() > 4 { -1 } else { 1 });
        let ranks = offset(Square::rank, if observer.side() == Side::First { 1 } else { -1 });
        let kind = OBSERVING_KINDS.iter().position(|&kind| kind == observer.kind()).unwrap();
        let identity = 7 * usize::from(piece.side() != observer.side()) + piece.kind().index();
        ((kind * 14 + identity) * 13 + (files + 4) as usize) * 19 + (ranks + 9) as usize
    }

    #[test]
    fn a_pair_is_numbered_by_its_pieces_and_their_offsets() {
        for (piece, at) in net::placements() {
            let observer = Observer::of(piece, at);
            assert_eq!(observer.is_some(), OBSERVING_KINDS.contains(&piece.kind()));
            let Some(observer) = observer else { continue };
            for seen @ (other, square) in net::placements() {
                assert_eq!(observer.pair(Sight::of(other, square)), slow_pair((piece, at), seen));
            }
        }
    }
}
