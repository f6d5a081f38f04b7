//! Where each piece attacks, with the other pieces standing as they do.

use super::bitboard::Bitboard;
use super::geometry::Geometry;
use super::occupancy::Occupancy;
use super::sliders::SliderAttacks;
use crate::game::Side;
use crate::xiangqi::{Kind, Square};

/// The occupied points that can stand in the way of a move to or from one point.
#[derive(Clone, Copy)]
pub struct AttackView {
    at: &'static Geometry,
    // Bytes of the occupancy, widened so that the compiler does not pack them into one register.
    file: usize,
    rank: usize,
    neighbours: usize,
}

impl AttackView {
    #[inline(always)]
    pub fn new(at: &'static Geometry, occupancy: &Occupancy) -> Self {
        let (file, rank) = (occupancy.line(at.lines[0]), occupancy.line(at.lines[1]));
        Self { at, file, rank, neighbours: occupancy.neighbours(at.square) }
    }

    #[inline(always)]
    pub fn at(self) -> &'static Geometry {
        self.at
    }

    /// The view once the piece on `point` has left.
    #[inline(always)]
    pub fn without(self, point: &Geometry) -> Self {
        let Self { at, file, rank, neighbours } = Self::new(self.at, &point.occupancy);
        let neighbours = self.neighbours ^ neighbours;
        Self { at, file: self.file ^ file, rank: self.rank ^ rank, neighbours }
    }

    /// The view once a piece stands on `point`.
    #[inline(always)]
    pub fn with(self, point: &Geometry) -> Self {
        let Self { at, file, rank, neighbours } = Self::new(self.at, &point.occupancy);
        let neighbours = self.neighbours | neighbours;
        Self { at, file: self.file | file, rank: self.rank | rank, neighbours }
    }

    #[inline(always)]
    fn slider_attacks(self) -> [&'static SliderAttacks; 2] {
        let [file, rank] = self.at.slider_attacks;
        [&file[self.file % 256], &rank[self.rank % 256]]
    }

    /// A chariot's attacks.
    #[inline(always)]
    pub fn direct(self) -> Bitboard {
        let [file, rank] = self.slider_attacks();
        (file.direct | rank.direct) & self.at.cross
    }

    /// A cannon's attacks: the points on which it could capture.
    #[inline(always)]
    pub fn screened(self) -> Bitboard {
        let [file, rank] = self.slider_attacks();
        (file.screened | rank.screened) & self.at.cross
    }

    #[inline(always)]
    pub fn elephant(self) -> Bitboard {
        self.at.elephant_leaps[self.neighbours / 16 % 16]
    }

    #[inline(always)]
    pub fn horse(self) -> Bitboard {
        self.at.horse_leaps[self.neighbours % 16]
    }

    /// The points from which a horse attacks this one.
    #[inline(always)]
    pub fn horse_origins(self) -> Bitboard {
        self.at.horse_origins[self.neighbours / 16 % 16]
    }

    /// The points on which a piece here could capture.
    #[inline(always)]
    pub fn attacks(self, side: Side, kind: Kind) -> Bitboard {
        match kind {
            Kind::King => self.at.king_steps,
            Kind::Advisor => self.at.advisor_steps,
            Kind::Elephant => self.elephant(),
            Kind::Horse => self.horse(),
            Kind::Chariot => self.direct(),
            Kind::Cannon => self.screened(),
            Kind::Pawn => self.at.pawn_steps[side.index()],
        }
    }

    /// The points to which a piece here could move, if they are empty.
    #[inline(always)]
    pub fn steps(self, side: Side, kind: Kind) -> Bitboard {
        self.attacks(side, if kind == Kind::Cannon { Kind::Chariot } else { kind })
    }
}

const FILE_A: u128 = Bitboard::file(Square::at(0)).bits();

/// The points on which a piece hobbles one of the `horses`.
#[inline(always)]
pub fn legs(horses: Bitboard) -> Bitboard {
    let all = horses.bits();
    Bitboard::new(all << 9 | all >> 9 | (all & !FILE_A) >> 1 | all << 1 & !FILE_A) & Bitboard::ALL
}

/// The points that any of `side`'s `pawns` attacks.
#[inline(always)]
pub fn pawns(side: Side, pawns: Bitboard) -> Bitboard {
    let (all, crossed) = (pawns.bits(), pawns.bits() & Bitboard::half(!side).bits());
    let ahead = if side == Side::First { all << 9 } else { all >> 9 };
    Bitboard::new(ahead | (crossed & !FILE_A) >> 1 | crossed << 1 & !FILE_A) & Bitboard::ALL
}
