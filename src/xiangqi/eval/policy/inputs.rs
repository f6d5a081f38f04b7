//! What the policy is shown of a position, of the point that a piece leaves, and of the point to
//! which it goes. Each input is the number of a row.

use arrayvec::ArrayVec;

use crate::game::Side;
use crate::xiangqi::board::Board;
use crate::xiangqi::board::attacks::{self, AttackView};
use crate::xiangqi::board::bitboard::{Bitboard, Marks};
use crate::xiangqi::board::geometry::Geometry;
use crate::xiangqi::eval::net::{PLACES, place};
use crate::xiangqi::{Kind, MOST_MOVES, Move, Piece, Square};

/// A bit for each kind of attacker of a point, and one for a guard besides the piece that moves.
pub const SAFETY_BITS: usize = 5;
/// For each side, a bit for a point that shields a piece, for one that could, and for a horse's leg.
pub const LINE_BITS: usize = 6;
/// A bit for each kind of thing that a piece attacks, guards or aims at from a point.
pub const THREAT_BITS: usize = 7;
/// The counts that a piece's safe moves from a point can have.
pub const MOBILITIES: usize = 18;

/// The mover's pieces by place, and then the other side's.
pub const POSITION_INPUTS: usize = 2 * PLACES;
/// Where each group begins among the inputs of one end of a move. The places come first.
pub const SAFETY: usize = PLACES;
pub const LINES: usize = SAFETY + (Kind::COUNT << SAFETY_BITS);
pub const THREATS: usize = LINES + (1 << LINE_BITS);
pub const MOBILITY: usize = THREATS + (Kind::COUNT << THREAT_BITS);
pub const END_INPUTS: usize = MOBILITY + Kind::COUNT * MOBILITIES;
/// The origin's, and then the target's.
pub const MOVE_INPUTS: usize = 2 * END_INPUTS;

/// One for each piece of a side.
pub const MOST_ORIGINS: usize = 16;

/// The inputs of one end of a move: its place, safety, lines, threats and mobility.
pub type End = [u16; 5];

#[inline(always)]
pub fn position_input(mover: Side, piece: Piece, square: Square) -> usize {
    usize::from(piece.side() != mover) * PLACES + place(piece, square)
}

/// A pseudo-legal move that captures nothing.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Quiet {
    pub mv: Move,
    pub piece: Piece,
    /// The place of its piece among the origins.
    pub origin: u8,
    pub target: End,
}

/// The inputs of one side's quiet moves.
pub struct Quiets {
    pub origins: ArrayVec<End, MOST_ORIGINS>,
    pub moves: ArrayVec<Quiet, MOST_MOVES>,
}

impl Quiets {
    #[inline(always)]
    pub const fn new() -> Self {
        Self { origins: ArrayVec::new_const(), moves: ArrayVec::new_const() }
    }

    /// Replaces the moves with those of `side` on this board.
    #[inline(always)]
    pub fn list(&mut self, board: &Board, side: Side) {
        let (survey, empty) = (Survey::new(board, side), !board.occupied());
        self.origins.clear();
        self.moves.clear();
        // A copy of the loop for each kind is quicker than one that asks for the kind at each move.
        macro_rules! list {
            ($($kind:ident)+) => {$(
                let piece = Piece::new(side, Kind::$kind);
                for from in board.pieces(side, Kind::$kind) {
                    let (view, origin) = (board.view(from), self.origins.len() as u8);
                    self.origins.push(survey.end(0, side, Kind::$kind, view.at(), view));
                    for to in view.steps(side, Kind::$kind) & empty {
                        let there = board.view(to).without(view.at());
                        let target = survey.end(END_INPUTS, side, Kind::$kind, view.at(), there);
                        self.moves.push(Quiet { mv: Move::new(from, to), piece, origin, target });
                    }
                }
            )+};
        }
        list!(Chariot Horse Cannon Pawn Elephant Advisor King);
    }
}

/// What one side's pieces do to the points of the board.
#[derive(Default)]
struct Influence {
    /// The points attacked by chariots or the king, by cannons, by horses and by minor pieces.
    attacks: [Bitboard; 4],
    once: Bitboard,
    twice: Bitboard,
    /// The points between a chariot or a cannon and a major piece or king that it attacks.
    open_lines: Bitboard,
    /// The same where it would attack if a screen came or went.
    closed_lines: Bitboard,
    horse_legs: Bitboard,
}

impl Influence {
    #[inline(always)]
    fn new(board: &Board, side: Side) -> Self {
        let pawns = attacks::pawns(side, board.pieces(side, Kind::Pawn));
        let horse_legs = attacks::legs(board.pieces(side, Kind::Horse));
        let mut found = Self { once: pawns, horse_legs, ..Self::default() };
        found.attacks[3] = pawns;
        let prizes = majors(board, !side) | board.king(!side).alone;
        board.for_each_but_pawns(
            side,
            #[inline(always)]
            |kind, view| {
                const CLASS: [usize; Kind::COUNT] = [0, 3, 3, 2, 0, 1, 3];
                let attacks = view.attacks(side, kind);
                found.attacks[CLASS[kind.index()]] |= attacks;
                found.twice |= found.once & attacks;
                found.once |= attacks;
                if matches!(kind, Kind::Chariot | Kind::Cannon) {
                    let cover = view.direct() | view.screened();
                    for prize in cover & prizes {
                        let line = view.at().between(Geometry::of(prize));
                        if attacks.contains(prize) {
                            found.open_lines |= line;
                        } else {
                            found.closed_lines |= line;
                        }
                    }
                }
            },
        );
        found
    }
}

#[inline(always)]
fn majors(board: &Board, side: Side) -> Bitboard {
    let pieces = |kind| board.pieces(side, kind);
    pieces(Kind::Horse) | pieces(Kind::Chariot) | pieces(Kind::Cannon)
}

/// All that the ends of one side's moves are read from.
struct Survey {
    /// For each point, the bits of its attackers, of a guard, of a second guard and of its lines.
    marks: Marks,
    /// The other side's king, chariots, horses and cannons, and unguarded pieces.
    prey: [Bitboard; 4],
    /// The mover's pieces that are attacked.
    wards: Bitboard,
    /// The empty points that the other side does not attack.
    free: Bitboard,
}

impl Survey {
    #[inline(always)]
    fn new(board: &Board, side: Side) -> Self {
        let (own, other) = (Influence::new(board, side), Influence::new(board, !side));
        let [heavy, cannons, horses, minor] = other.attacks;
        let marks = Marks::new([
            heavy,
            cannons,
            horses,
            minor,
            own.once,
            own.twice,
            own.open_lines,
            own.closed_lines,
            own.horse_legs,
            other.open_lines,
            other.closed_lines,
            other.horse_legs,
        ]);
        let (king, chariots) = (board.king(!side).alone, board.pieces(!side, Kind::Chariot));
        let loose = board.side(!side) & !(other.once | king);
        Self {
            marks,
            prey: [king, chariots, majors(board, !side) & !chariots, loose],
            wards: board.side(side) & other.once & !board.king(side).alone,
            free: !(board.occupied() | other.once),
        }
    }

    /// The inputs, counted from `first`, of a piece from `from` at the point with this view.
    #[inline(always)]
    fn end(&self, first: usize, side: Side, kind: Kind, from: &Geometry, view: AttackView) -> End {
        const ATTACKERS: usize = (1 << (SAFETY_BITS - 1)) - 1;
        let square = view.at().square;
        // Only a cannon does not attack the points to which it can go.
        let guards_itself = first == END_INPUTS && kind != Kind::Cannon;
        let marks = self.marks.at(square);
        let safety = marks & ATTACKERS | marks >> usize::from(guards_itself) & (ATTACKERS + 1);
        let lines = (marks >> (SAFETY_BITS + 1)) % (1 << LINE_BITS);

        let attacks = view.attacks(side, kind);
        let aims = match kind {
            Kind::Chariot => view.screened(),
            Kind::Cannon => view.direct(),
            _ => Bitboard::EMPTY,
        };
        let [king, chariots, light, loose] = self.prey;
        let meetings = [
            attacks & king,
            attacks & chariots,
            attacks & light,
            attacks & loose,
            attacks & self.wards & !from.alone,
            aims & king,
            aims & (chariots | light),
        ];
        let mut threats = 0;
        for meeting in meetings.iter().rev() {
            threats = 2 * threats + usize::from(meeting.any());
        }
        let mobility = (view.steps(side, kind) & self.free).len();
        [
            (first + place(Piece::new(side, kind), square)) as u16,
            (first + SAFETY + (kind.index() << SAFETY_BITS) + safety) as u16,
            (first + LINES + lines) as u16,
            (first + THREATS + (kind.index() << THREAT_BITS) + threats) as u16,
            (first + MOBILITY + kind.index() * MOBILITIES + mobility) as u16,
        ]
    }
}
