//! The net's inputs that depend on how the pieces work together: mobility, threats, king safety.
//!
//! A net could infer these from the pieces' points, but only from far more games than a CPU plays.
//! None of them changes when left and right are exchanged.

use arrayvec::ArrayVec;

use super::attacks::{self, Lines};
use super::bitboard::Bitboard;
use super::board::Board;
use super::{Kind, Square};
use crate::game::Side;

/// Something measured about one side or one of its pieces. Each reading is an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gauge {
    /// The moves of one piece to points where it would not be lost.
    HorseMoves,
    ChariotMoves,
    CannonMoves,
    KingMoves,
    /// The points attacked across the river, in threes.
    Space,
    /// The points of the other palace that are attacked.
    Siege,
    /// The kind of a piece in danger, times four, plus how grave the danger is.
    Danger,
    /// A chariot or a cannon on the other king's rank or file, and the pieces between them.
    Aim,
    /// Which of horse, chariot and cannon could check from a safe point, a bit for each.
    Checks,
}

impl Gauge {
    /// How many readings each gauge has.
    pub const RANGES: [usize; 9] = [9, 18, 18, 5, 16, 10, 4 * Kind::COUNT, 16, 8];

    /// The number of the first reading of the gauge with this index.
    const fn start(gauge: usize) -> usize {
        if gauge == 0 { 0 } else { Self::start(gauge - 1) + Self::RANGES[gauge - 1] }
    }
}

/// The number of different readings of all gauges.
pub const READINGS: usize = Gauge::start(Gauge::RANGES.len());

/// A side has a reading for the moves of 7 pieces, the danger to 15, the aim of 4, and 3 more.
pub const MOST_READINGS: usize = 2 * 29;

macro_rules! reading {
    ($gauge:ident, $value:expr) => {
        const { Gauge::start(Gauge::$gauge as usize) } + $value
    };
}

/// The points that one side attacks.
struct Control {
    side: Side,
    /// By its pawns, advisors and elephants.
    minor: Bitboard,
    horses: Bitboard,
    chariots: Bitboard,
    cannons: Bitboard,
    all: Bitboard,
    /// Where each horse, chariot and cannon could go.
    reach: [ArrayVec<Bitboard, 2>; 3],
}

impl Control {
    #[inline(always)]
    fn new(board: &Board, side: Side) -> Self {
        let occupied = board.occupied();
        let mut minor = attacks::pawns(side, board.pieces(side, Kind::Pawn));
        for square in board.pieces(side, Kind::Advisor) {
            minor |= attacks::advisor(square);
        }
        for square in board.pieces(side, Kind::Elephant) {
            minor |= attacks::elephant(square, occupied);
        }
        let [mut horses, mut chariots, mut cannons] = [Bitboard::EMPTY; 3];
        let mut reach = [const { ArrayVec::new_const() }; 3];
        for square in board.pieces(side, Kind::Horse) {
            let attacked = attacks::horse(square, occupied);
            horses |= attacked;
            reach[0].push(attacked);
        }
        for square in board.pieces(side, Kind::Chariot) {
            let attacked = Lines::new(square, occupied).direct();
            chariots |= attacked;
            reach[1].push(attacked);
        }
        for square in board.pieces(side, Kind::Cannon) {
            let lines = Lines::new(square, occupied);
            cannons |= lines.screened();
            reach[2].push(lines.direct() & !occupied);
        }
        let all = minor | horses | chariots | cannons | attacks::king(board.king(side));
        Self { side, minor, horses, chariots, cannons, all, reach }
    }
}

/// Calls `visit` with the number of each reading and the side that it is about.
#[inline(always)]
pub fn for_each_reading(board: &Board, mut visit: impl FnMut(Side, usize)) {
    let controls = [Control::new(board, Side::First), Control::new(board, Side::Second)];
    for side in Side::BOTH {
        let (own, other) = (&controls[side.index()], &controls[(!side).index()]);
        let mut visit = |reading| visit(side, reading);
        freedom(board, own, other, &mut visit);
        dangers(board, own, other, &mut visit);
        aims(board, side, &mut visit);
    }
}

#[inline(always)]
fn freedom(board: &Board, own: &Control, other: &Control, visit: &mut impl FnMut(usize)) {
    let (side, occupied) = (own.side, board.occupied());
    let free = !(board.side(side) | other.all);
    let backed = |others: Bitboard| free | (own.minor | others) & !(board.side(side) | other.minor);
    let safe = [backed(own.chariots | own.cannons), free, backed(own.chariots | own.horses)];
    let firsts = [reading!(HorseMoves, 0), reading!(ChariotMoves, 0), reading!(CannonMoves, 0)];

    let target = board.king(!side);
    let lines = Lines::new(target, occupied);
    let checking = [attacks::horse_origins(target, occupied), lines.direct(), lines.screened()];
    let mut checks = 0;
    for kind in 0..3 {
        for &reach in &own.reach[kind] {
            let moves = reach & safe[kind];
            visit(firsts[kind] + moves.len());
            checks |= usize::from((moves & checking[kind]).any()) << kind;
        }
    }
    visit(reading!(Checks, checks));
    visit(reading!(KingMoves, (attacks::king(board.king(side)) & free).len()));
    visit(reading!(Space, (own.all & Bitboard::half(!side)).len() / 3));
    visit(reading!(Siege, (own.all & Bitboard::palace(!side)).len()));
}

/// The grades are: unguarded, attacked but guarded, attacked and unguarded, attacked by a lesser.
#[inline(always)]
fn dangers(board: &Board, own: &Control, other: &Control, visit: &mut impl FnMut(usize)) {
    let light = board.kind(Kind::Horse) | board.kind(Kind::Cannon);
    let outranked = light & other.minor
        | board.kind(Kind::Chariot) & (other.minor | other.horses | other.cannons);
    let endangered = (other.all | light & !own.all) & !board.kind(Kind::King);
    let grave = outranked | other.all & !own.all;
    let odd = outranked | other.all & own.all;
    for square in endangered & board.side(own.side) {
        let kind = board.piece_at(square).map_or(0, |piece| piece.kind.index());
        let grade = 2 * usize::from(grave.contains(square)) + usize::from(odd.contains(square));
        visit(reading!(Danger, 4 * kind + grade));
    }
}

#[inline(always)]
fn aims(board: &Board, side: Side, visit: &mut impl FnMut(usize)) {
    let (king, cannons) = (board.king(!side), board.kind(Kind::Cannon));
    let sliders = (board.kind(Kind::Chariot) | cannons) & board.side(side);
    for square in sliders & (Bitboard::file(king) | Bitboard::rank(king)) {
        let screens = (between(square, king) & board.occupied()).len().min(3);
        let on_file = usize::from(square.file() == king.file());
        visit(reading!(Aim, 8 * usize::from(cannons.contains(square)) + 4 * on_file + screens));
    }
}

/// The points between two that share a rank or a file.
#[inline(always)]
fn between(a: Square, b: Square) -> Bitboard {
    let span = Bitboard(Bitboard::of(a.max(b)).0 - 2 * Bitboard::of(a.min(b)).0);
    if a.file() == b.file() { span & Bitboard::file(a) } else { span }
}
