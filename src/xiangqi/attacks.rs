//! Where each piece attacks, from tables built at compile time.

use super::bitboard::Bitboard;
use super::occupancy::{DIAGONAL, ORTHOGONAL, Occupancy, Step, line_bytes};
use super::square::by_square;
use super::{Kind, Square};
use crate::game::Side;

/// A step, and the index of the neighbouring point that blocks it.
type Leap = (Step, usize);

/// A table of the points that `$keep` accepts among those one of `$steps` away.
macro_rules! step_table {
    ($steps:expr, |$from:ident, $to:ident| $keep:expr) => {{
        let mut table = [Bitboard::EMPTY; Square::SLOTS];
        let mut index = 0;
        while index < Square::COUNT * $steps.len() {
            let ($from, (files, ranks)) =
                (Square::at(index / $steps.len()), $steps[index % $steps.len()]);
            if let Some($to) = $from.offset(files, ranks)
                && $keep
            {
                table[$from.index()] = table[$from.index()].union(Bitboard::of($to));
            }
            index += 1;
        }
        table
    }};
}

type StepTable = [Bitboard; Square::SLOTS];

static KING: StepTable = step_table!(ORTHOGONAL, |from, to| from.in_palace() && to.in_palace());
static ADVISOR: StepTable = step_table!(DIAGONAL, |from, to| from.in_palace() && to.in_palace());
static PAWN: [StepTable; 2] = [
    step_table!(ORTHOGONAL, |from, to| is_pawn_step(Side::First, from, to)),
    step_table!(ORTHOGONAL, |from, to| is_pawn_step(Side::Second, from, to)),
];
static PAWN_ORIGINS: [StepTable; 2] = [
    step_table!(ORTHOGONAL, |to, from| is_pawn_step(Side::First, from, to)),
    step_table!(ORTHOGONAL, |to, from| is_pawn_step(Side::Second, from, to)),
];

const fn is_pawn_step(side: Side, from: Square, to: Square) -> bool {
    let (before, after) = (from.seen_by(side).rank(), to.seen_by(side).rank());
    after > before || after == before && before >= 5
}

/// Indexed by square, then by which of four neighbouring points are occupied.
type LeapTable = [[Bitboard; 16]; Square::SLOTS];

#[rustfmt::skip]
static HORSE: LeapTable = leap_table(true, &[
    ((-1, -2), 0), ((1, -2), 0), ((-2, -1), 1), ((-2, 1), 1),
    ((2, -1), 2), ((2, 1), 2), ((-1, 2), 3), ((1, 2), 3),
]);
#[rustfmt::skip]
static HORSE_ORIGINS: LeapTable = leap_table(true, &[
    ((-1, -2), 0), ((-2, -1), 0), ((1, -2), 1), ((2, -1), 1),
    ((-1, 2), 2), ((-2, 1), 2), ((1, 2), 3), ((2, 1), 3),
]);
static ELEPHANT: LeapTable =
    leap_table(false, &[((-2, -2), 0), ((2, -2), 1), ((-2, 2), 2), ((2, 2), 3)]);

#[expect(clippy::large_stack_arrays, reason = "it runs at compile time")]
const fn leap_table(crosses_river: bool, leaps: &[Leap]) -> LeapTable {
    let mut table = [[Bitboard::EMPTY; 16]; Square::SLOTS];
    let mut index = 0;
    while index < Square::COUNT * 16 * leaps.len() {
        let (from, blocked) = (Square::at(index / 16 / leaps.len()), index % 16);
        let ((files, ranks), leg) = leaps[index / 16 % leaps.len()];
        if let Some(to) = from.offset(files, ranks)
            && blocked >> leg & 1 == 0
            && (crosses_river || from.half().index() == to.half().index())
        {
            table[from.index()][blocked] = table[from.index()][blocked].union(Bitboard::of(to));
        }
        index += 1;
    }
    table
}

/// What a slider sees along one line. Each point stands for the whole line that crosses there, so
/// that all files share one table, and all ranks another.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Sight {
    /// Up to and including the first piece each way.
    direct: Bitboard,
    /// Beyond the first piece, up to and including the second.
    screened: Bitboard,
}

/// The sights from one place on a line, by the line's byte of the [`Occupancy`].
type Sights = [Sight; 256];

static ALONG_FILE: [Sights; 10] = sights(Bitboard::rank(Square::at(0)), 9);
static ALONG_RANK: [Sights; 9] = sights(Bitboard::file(Square::at(0)), 1);

/// The table for a line that is crossed by `first`, and by its copies `stride` squares apart.
const fn sights<const PLACES: usize>(first: Bitboard, stride: usize) -> [Sights; PLACES] {
    let mut table = [[Sight { direct: Bitboard::EMPTY, screened: Bitboard::EMPTY }; 256]; PLACES];
    let (first, mut index) = (first.bits(), 0);
    while index < PLACES * 256 {
        let (place, filling) = (index / 256, index % 256);
        let (mut seen, mut step) = ([0; 2], -1);
        while step <= 1 {
            let (mut point, mut passed) = (place.wrapping_add_signed(step), 0);
            while point < PLACES && passed < 2 {
                seen[passed] |= first << (stride * point);
                passed += filling << 1 >> point & 1;
                point = point.wrapping_add_signed(step);
            }
            step += 2;
        }
        table[place][filling] =
            Sight { direct: Bitboard::new(seen[0]), screened: Bitboard::new(seen[1]) };
        index += 1;
    }
    table
}

/// What it takes to look along a square's file and rank, in that order.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lines {
    /// The other points of both.
    cross: Bitboard,
    sights: [&'static Sights; 2],
    bytes: [u8; 2],
}

static LINES: [Lines; Square::SLOTS] = by_square!(|at| Lines {
    cross: Bitboard::new(Bitboard::file(at).bits() ^ Bitboard::rank(at).bits()),
    sights: [&ALONG_FILE[at.rank() as usize], &ALONG_RANK[at.file() as usize]],
    bytes: line_bytes(at),
});

/// The occupied points that can stand in the way of a move to or from one square.
#[derive(Clone, Copy)]
pub struct View {
    at: Square,
    // Bytes of the occupancy, widened so that the compiler does not pack them into one register.
    file: usize,
    rank: usize,
    neighbours: usize,
}

impl View {
    #[inline(always)]
    pub fn new(at: Square, occupancy: &Occupancy) -> Self {
        let [file, rank] = LINES[at.index()].bytes;
        let (file, rank) = (occupancy.byte(file.into()), occupancy.byte(rank.into()));
        Self { at, file, rank, neighbours: occupancy.byte(at.index()) }
    }

    #[inline(always)]
    pub fn at(self) -> Square {
        self.at
    }

    /// The view once the piece on `square` has left.
    #[inline(always)]
    pub fn without(self, square: Square) -> Self {
        let Self { at, file, rank, neighbours } = Self::new(self.at, Occupancy::of(square));
        let neighbours = self.neighbours ^ neighbours;
        Self { at, file: self.file ^ file, rank: self.rank ^ rank, neighbours }
    }

    /// The view once a piece stands on `square`.
    #[inline(always)]
    pub fn with(self, square: Square) -> Self {
        let Self { at, file, rank, neighbours } = Self::new(self.at, Occupancy::of(square));
        let neighbours = self.neighbours | neighbours;
        Self { at, file: self.file | file, rank: self.rank | rank, neighbours }
    }

    #[inline(always)]
    fn sights(self) -> [&'static Sight; 2] {
        let [file, rank] = LINES[self.at.index()].sights;
        [&file[self.file % 256], &rank[self.rank % 256]]
    }

    /// A chariot's attacks.
    #[inline(always)]
    pub fn direct(self) -> Bitboard {
        let [file, rank] = self.sights();
        (file.direct | rank.direct) & cross(self.at)
    }

    /// A cannon's attacks: the points on which it could capture.
    #[inline(always)]
    pub fn screened(self) -> Bitboard {
        let [file, rank] = self.sights();
        (file.screened | rank.screened) & cross(self.at)
    }

    #[inline(always)]
    pub fn elephant(self) -> Bitboard {
        ELEPHANT[self.at.index()][self.neighbours / 16 % 16]
    }

    #[inline(always)]
    pub fn horse(self) -> Bitboard {
        HORSE[self.at.index()][self.neighbours % 16]
    }

    /// The points from which a horse attacks this one.
    #[inline(always)]
    pub fn horse_origins(self) -> Bitboard {
        HORSE_ORIGINS[self.at.index()][self.neighbours / 16 % 16]
    }

    /// The points on which a piece here could capture.
    #[inline(always)]
    pub fn attacks(self, side: Side, kind: Kind) -> Bitboard {
        match kind {
            Kind::King => king(self.at),
            Kind::Advisor => advisor(self.at),
            Kind::Elephant => self.elephant(),
            Kind::Horse => self.horse(),
            Kind::Chariot => self.direct(),
            Kind::Cannon => self.screened(),
            Kind::Pawn => PAWN[side.index()][self.at.index()],
        }
    }

    /// The points to which a piece here could move, if they are empty.
    #[inline(always)]
    pub fn steps(self, side: Side, kind: Kind) -> Bitboard {
        self.attacks(side, if kind == Kind::Cannon { Kind::Chariot } else { kind })
    }
}

/// The other points of a square's rank and file.
#[inline(always)]
pub fn cross(square: Square) -> Bitboard {
    LINES[square.index()].cross
}

/// The points between two that share a rank or a file.
#[inline(always)]
pub fn between(a: Square, b: Square) -> Bitboard {
    (Bitboard::below(a) ^ Bitboard::below(b)) & cross(a) & cross(b)
}

/// The points on which a piece can change whether a king on `king` is in check: its rank, its file
/// and its four diagonal neighbours.
#[inline(always)]
pub fn king_lines(king: Square) -> Bitboard {
    static CORNERS: StepTable = step_table!(DIAGONAL, |_from, _to| true);
    static TABLE: StepTable =
        by_square!(|at| CORNERS[at.index()].union(Bitboard::file(at)).union(Bitboard::rank(at)));
    TABLE[king.index()]
}

#[inline(always)]
pub fn king(from: Square) -> Bitboard {
    KING[from.index()]
}

#[inline(always)]
pub fn advisor(from: Square) -> Bitboard {
    ADVISOR[from.index()]
}

/// The points a horse's move away, were nothing in the way.
#[inline(always)]
pub fn horse_leaps(square: Square) -> Bitboard {
    HORSE_ORIGINS[square.index()][0]
}

/// The points that any of `side`'s `pawns` attacks.
#[inline(always)]
pub fn pawns(side: Side, pawns: Bitboard) -> Bitboard {
    const FILE_A: u128 = Bitboard::file(Square::at(0)).bits();
    let (all, crossed) = (pawns.bits(), pawns.bits() & Bitboard::half(!side).bits());
    let ahead = if side == Side::First { all << 9 } else { all >> 9 };
    Bitboard::new(ahead | (crossed & !FILE_A) >> 1 | crossed << 1 & !FILE_A) & Bitboard::ALL
}

/// The points from which a pawn of `side` attacks `to`.
#[inline(always)]
pub fn pawn_origins(side: Side, to: Square) -> Bitboard {
    PAWN_ORIGINS[side.index()][to.index()]
}
