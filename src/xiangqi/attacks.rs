//! Where each piece attacks, from tables built at compile time.
//!
//! Chariots and cannons look up their rank and their file separately, in one table of 10 KB.
//! Tables over both lines at once would take megabytes, and push the net out of the cache.

use std::hint::select_unpredictable;

use super::bitboard::Bitboard;
use super::{Kind, Piece, Square};
use crate::game::Side;

/// Files and ranks to go.
type Step = (i8, i8);

/// A step, and the index of the neighbouring point that blocks it.
type Leap = (Step, usize);

/// Both lists are in the order of the squares' indices.
const ORTHOGONAL: [Step; 4] = [(0, -1), (-1, 0), (1, 0), (0, 1)];
const DIAGONAL: [Step; 4] = [(-1, -1), (1, -1), (-1, 1), (1, 1)];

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
                table[$from.index()].0 |= Bitboard::of($to).0;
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
            table[from.index()][blocked].0 |= Bitboard::of(to).0;
        }
        index += 1;
    }
    table
}

/// What a slider sees along one line, a bit for each point.
#[derive(Clone, Copy)]
struct Sight {
    /// Up to and including the first piece each way.
    direct: u16,
    /// Beyond the first piece, up to and including the second.
    screened: u16,
}

/// The ways to occupy a line's eight inner points. Its ends hide nothing, so they do not count.
const FILLINGS: usize = 256;

/// Indexed by the slider's place on its line, then by the filling. Spare rows save a bounds check.
static SIGHTS: [[Sight; FILLINGS]; 16] = {
    let mut table = [[Sight { direct: 0, screened: 0 }; FILLINGS]; 16];
    let mut index = 0;
    while index < 10 * FILLINGS * 2 {
        let (place, filling) = (index / 2 / FILLINGS, index / 2 % FILLINGS);
        let (sight, step) = (&mut table[place][filling], [-1, 1][index % 2]);
        let (mut point, mut passed) = (place.wrapping_add_signed(step), 0);
        while point < 10 && passed < 2 {
            *(if passed == 0 { &mut sight.direct } else { &mut sight.screened }) |= 1 << point;
            passed += filling << 1 >> point & 1;
            point = point.wrapping_add_signed(step);
        }
        index += 1;
    }
    table
};

/// Four points of file a, from rank 0 up.
const FOUR_POINTS: u64 = 1 | 1 << 9 | 1 << 18 | 1 << 27;

/// Multiplying by this brings four bits that are nine apart together, in the top of the word.
const GATHER: u64 = 1 << 60 | 1 << 52 | 1 << 44 | 1 << 36;

/// For each half of a file, by a bit for each of its points: the whole ranks through those.
static RANKS: [[Bitboard; 32]; 2] = {
    let mut table = [[Bitboard::EMPTY; 32]; 2];
    let mut index = 0;
    while index < 10 * 32 {
        let (rank, bits) = (index / 32, index % 32);
        if bits >> (rank % 5) & 1 != 0 {
            table[rank / 5][bits].0 |= Bitboard::rank(Square::at(9 * rank)).0;
        }
        index += 1;
    }
    table
};

/// A square's coordinates in the forms that spare a division and any shift of all 128 bits.
#[derive(Clone, Copy)]
struct Coordinates {
    file_points: Bitboard,
    /// The rank's point on file a.
    rank_start: Bitboard,
    file: u8,
    rank: u8,
    /// Where the rank's inner points begin, counted from the start of its bank.
    shift: u8,
}

static COORDINATES: [Coordinates; Square::SLOTS] = {
    const fn of(square: Square) -> Coordinates {
        let (file, rank) = (square.file(), square.rank());
        let (file_points, rank_start) = (Bitboard::file(square), Bitboard(1 << (9 * rank)));
        Coordinates { file_points, rank_start, file, rank, shift: 9 * (rank % 5) + 1 }
    }
    let mut table = [of(Square::at(0)); Square::SLOTS];
    let mut index = 0;
    while index < Square::COUNT {
        table[index] = of(Square::at(index));
        index += 1;
    }
    table
};

/// The rank and the file through a square, as a chariot and a cannon there see them.
#[derive(Clone, Copy)]
pub struct Lines {
    at: &'static Coordinates,
    rank: Sight,
    file: Sight,
}

impl Lines {
    #[inline(always)]
    pub fn new(square: Square, occupied: Bitboard) -> Self {
        let at = &COORDINATES[square.index()];
        let (near, far) = (occupied.0 as u64, (occupied.0 >> 45) as u64);
        let gather = |ranks: u64| (ranks >> at.file & FOUR_POINTS).wrapping_mul(GATHER) >> 60;
        let on_file = gather(near >> 9) | gather(far) << 4;
        let on_rank = select_unpredictable(at.rank < 5, near, far) >> at.shift;
        let sight =
            |place: u8, filling| SIGHTS[usize::from(place % 16)][filling as usize % FILLINGS];
        Self { at, rank: sight(at.file, on_rank), file: sight(at.rank, on_file) }
    }

    /// A chariot's attacks.
    #[inline(always)]
    pub fn direct(self) -> Bitboard {
        self.spread(self.rank.direct, self.file.direct)
    }

    /// A cannon's attacks: the points on which it could capture.
    #[inline(always)]
    pub fn screened(self) -> Bitboard {
        self.spread(self.rank.screened, self.file.screened)
    }

    #[inline(always)]
    fn spread(self, on_rank: u16, on_file: u16) -> Bitboard {
        let ranks = RANKS[0][usize::from(on_file % 32)] | RANKS[1][usize::from(on_file / 32 % 32)];
        ranks & self.at.file_points | Bitboard(self.at.rank_start.0 * u128::from(on_rank & 511))
    }
}

/// The points on which a piece can change whether a king on the indexed square is in check.
static KING_LINES: StepTable = {
    let mut table = step_table!(DIAGONAL, |_from, _to| true);
    let mut index = 0;
    while index < Square::COUNT {
        let square = Square::at(index);
        table[index].0 |= Bitboard::file(square).0 | Bitboard::rank(square).0;
        index += 1;
    }
    table
};

/// The rank, the file and the four diagonal neighbours of `king`.
#[inline(always)]
pub fn king_lines(king: Square) -> Bitboard {
    KING_LINES[king.index()]
}

/// The occupied points from ten indices below `square` upwards.
#[inline(always)]
fn surroundings(square: Square, occupied: Bitboard) -> usize {
    (occupied.0 << 10 >> square.index()) as usize
}

#[inline(always)]
fn occupied_diagonals(square: Square, occupied: Bitboard) -> usize {
    let near = surroundings(square, occupied);
    near & 1 | near >> 1 & 2 | near >> 16 & 4 | near >> 17 & 8
}

#[inline(always)]
pub fn king(from: Square) -> Bitboard {
    KING[from.index()]
}

#[inline(always)]
pub fn advisor(from: Square) -> Bitboard {
    ADVISOR[from.index()]
}

#[inline(always)]
pub fn elephant(from: Square, occupied: Bitboard) -> Bitboard {
    ELEPHANT[from.index()][occupied_diagonals(from, occupied)]
}

#[inline(always)]
pub fn horse(from: Square, occupied: Bitboard) -> Bitboard {
    let near = surroundings(from, occupied);
    HORSE[from.index()][near >> 1 & 1 | near >> 8 & 2 | near >> 9 & 4 | near >> 16 & 8]
}

/// The points from which a horse attacks `to`.
#[inline(always)]
pub fn horse_origins(to: Square, occupied: Bitboard) -> Bitboard {
    HORSE_ORIGINS[to.index()][occupied_diagonals(to, occupied)]
}

#[inline(always)]
pub fn pawn(side: Side, from: Square) -> Bitboard {
    PAWN[side.index()][from.index()]
}

/// The points that any of `side`'s `pawns` attacks.
#[inline(always)]
pub fn pawns(side: Side, pawns: Bitboard) -> Bitboard {
    const FILE_A: u128 = Bitboard::file(Square::at(0)).0;
    let ahead = if side == Side::First { pawns.0 << 9 } else { pawns.0 >> 9 };
    let crossed = (pawns & Bitboard::half(!side)).0;
    Bitboard(ahead | (crossed & !FILE_A) >> 1 | crossed << 1 & !FILE_A) & Bitboard::ALL
}

/// The points from which a pawn of `side` attacks `to`.
#[inline(always)]
pub fn pawn_origins(side: Side, to: Square) -> Bitboard {
    PAWN_ORIGINS[side.index()][to.index()]
}

/// The points on which `piece` could capture.
#[inline(always)]
pub fn of(piece: Piece, from: Square, occupied: Bitboard) -> Bitboard {
    match piece.kind {
        Kind::King => king(from),
        Kind::Advisor => advisor(from),
        Kind::Elephant => elephant(from, occupied),
        Kind::Horse => horse(from, occupied),
        Kind::Chariot => Lines::new(from, occupied).direct(),
        Kind::Cannon => Lines::new(from, occupied).screened(),
        Kind::Pawn => pawn(piece.side, from),
    }
}

/// The empty points to which `piece` can move.
#[inline(always)]
pub fn quiet_steps(piece: Piece, from: Square, occupied: Bitboard) -> Bitboard {
    let kind = if piece.kind == Kind::Cannon { Kind::Chariot } else { piece.kind };
    of(Piece { kind, ..piece }, from, occupied) & !occupied
}
