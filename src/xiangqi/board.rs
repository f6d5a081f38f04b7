//! Where the pieces stand, and what follows from that alone: attacks, checks and legality.

use super::attacks::{self, Lines};
use super::bitboard::Bitboard;
use super::{Kind, Move, Piece, Square};
use crate::game::{BySide, Side};

/// What stands on each square, by [`Square::index`].
pub type Placement = [Option<Piece>; Square::COUNT];

/// The pieces on the board. It knows neither whose turn it is nor what came before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    by_kind: [Bitboard; Kind::COUNT],
    by_side: BySide<Bitboard>,
    squares: [Option<Piece>; Square::SLOTS],
    counts: BySide<[u8; Kind::COUNT]>,
    kings: BySide<Square>,
}

impl Board {
    /// A board with these pieces, which must include both kings.
    pub fn new(placement: &Placement) -> Self {
        Self::with_pieces(
            Square::all().zip(placement).filter_map(|(at, piece)| Some((at, (*piece)?))),
        )
    }

    /// A board with these pieces, each on a point of its own, which must include both kings.
    #[inline(always)]
    pub fn with_pieces(pieces: impl Iterator<Item = (Square, Piece)>) -> Self {
        let mut board = Self {
            by_kind: [Bitboard::EMPTY; Kind::COUNT],
            by_side: BySide::default(),
            squares: [None; Square::SLOTS],
            counts: BySide::default(),
            kings: BySide([Square::at(0); 2]),
        };
        pieces.for_each(|(square, piece)| {
            board.put(piece, square);
            if piece.kind == Kind::King {
                board.kings[piece.side] = square;
            }
        });
        board
    }

    #[inline(always)]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.squares[square.index()]
    }

    /// The piece that makes `mv`, which must start from an occupied square.
    #[inline(always)]
    pub fn mover(&self, mv: Move) -> Piece {
        self.piece_at(mv.from()).expect("a move starts from a piece")
    }

    #[inline(always)]
    pub fn is_capture(&self, mv: Move) -> bool {
        self.piece_at(mv.to()).is_some()
    }

    /// Every piece with its square, by index.
    pub fn iter(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.occupied().into_iter().filter_map(|square| Some((square, self.piece_at(square)?)))
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_side[Side::First] | self.by_side[Side::Second]
    }

    #[inline(always)]
    pub fn side(&self, side: Side) -> Bitboard {
        self.by_side[side]
    }

    #[inline(always)]
    pub fn kind(&self, kind: Kind) -> Bitboard {
        self.by_kind[kind.index()]
    }

    #[inline(always)]
    pub fn pieces(&self, side: Side, kind: Kind) -> Bitboard {
        self.side(side) & self.kind(kind)
    }

    #[inline(always)]
    pub fn count(&self, side: Side, kind: Kind) -> u8 {
        self.counts[side][kind.index()]
    }

    /// The number of `side`'s horses, chariots and cannons.
    #[inline(always)]
    pub fn majors(&self, side: Side) -> u8 {
        let count = |kind| self.count(side, kind);
        count(Kind::Horse) + count(Kind::Chariot) + count(Kind::Cannon)
    }

    #[inline(always)]
    pub fn king(&self, side: Side) -> Square {
        self.kings[side]
    }

    /// Moves a piece, and returns the one that it captures.
    #[inline(always)]
    pub fn apply(&mut self, mv: Move) -> Option<Piece> {
        let captured = self.piece_at(mv.to());
        if let Some(piece) = captured {
            self.toggle(piece, Bitboard::of(mv.to()));
            self.counts[piece.side][piece.kind.index()] -= 1;
        }
        self.shift(mv);
        captured
    }

    /// Takes back [`apply`](Self::apply).
    #[inline(always)]
    pub fn revert(&mut self, mv: Move, captured: Option<Piece>) {
        self.shift(Move::new(mv.to(), mv.from()));
        if let Some(piece) = captured {
            self.put(piece, mv.to());
        }
    }

    #[inline(always)]
    fn shift(&mut self, mv: Move) {
        let piece = self.mover(mv);
        self.toggle(piece, Bitboard::of(mv.from()) | Bitboard::of(mv.to()));
        self.squares[mv.from().index()] = None;
        self.squares[mv.to().index()] = Some(piece);
        if piece.kind == Kind::King {
            self.kings[piece.side] = mv.to();
        }
    }

    #[inline(always)]
    fn put(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, Bitboard::of(square));
        self.squares[square.index()] = Some(piece);
        self.counts[piece.side][piece.kind.index()] += 1;
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, squares: Bitboard) {
        self.by_kind[piece.kind.index()] ^= squares;
        self.by_side[piece.side] ^= squares;
    }

    /// The pieces of `side` that attack `square`, were only `occupied` on the board.
    #[inline(always)]
    pub fn attackers(&self, side: Side, square: Square, occupied: Bitboard) -> Bitboard {
        let lines = Lines::new(square, occupied);
        let mut found = lines.direct() & self.kind(Kind::Chariot)
            | lines.screened() & self.kind(Kind::Cannon)
            | attacks::horse_origins(square, occupied) & self.kind(Kind::Horse)
            | attacks::pawn_origins(side, square) & self.kind(Kind::Pawn)
            | attacks::advisor(square) & self.kind(Kind::Advisor)
            | attacks::king(square) & self.kind(Kind::King);
        if (attacks::elephant(square, Bitboard::EMPTY) & self.pieces(side, Kind::Elephant)).any() {
            found |= attacks::elephant(square, occupied) & self.kind(Kind::Elephant);
        }
        found & occupied & self.side(side)
    }

    /// The pieces of either side that would check a king of `side` on `king`, or face it.
    #[inline(always)]
    pub fn checkers(&self, side: Side, king: Square, occupied: Bitboard) -> Bitboard {
        let lines = Lines::new(king, occupied);
        lines.direct() & (self.kind(Kind::Chariot) | self.kind(Kind::King))
            | lines.screened() & self.kind(Kind::Cannon)
            | attacks::horse_origins(king, occupied) & self.kind(Kind::Horse)
            | attacks::pawn_origins(!side, king) & self.kind(Kind::Pawn)
    }

    /// Whether `side`'s king is attacked or faces the other.
    pub fn is_in_check(&self, side: Side) -> bool {
        (self.checkers(side, self.king(side), self.occupied()) & self.side(!side)).any()
    }

    /// Whether `side` has a piece that moves this way, whatever becomes of its king.
    #[inline]
    pub fn is_pseudo_legal(&self, side: Side, mv: Move) -> bool {
        let Some(piece) = self.piece_at(mv.from()).filter(|piece| piece.side == side) else {
            return false;
        };
        match self.piece_at(mv.to()) {
            None => attacks::quiet_steps(piece, mv.from(), self.occupied()).contains(mv.to()),
            Some(victim) => {
                victim.side != side
                    && attacks::of(piece, mv.from(), self.occupied()).contains(mv.to())
            }
        }
    }

    /// The pieces that would check or face `side`'s king after its pseudo-legal move.
    #[inline]
    pub fn checkers_after(&self, side: Side, mv: Move) -> Bitboard {
        let (from, to) = (Bitboard::of(mv.from()), Bitboard::of(mv.to()));
        let king = if mv.from() == self.king(side) { mv.to() } else { self.king(side) };
        self.checkers(side, king, self.occupied() ^ from | to) & self.side(!side) & !to
    }

    /// Whether a legal move checks the other king.
    #[inline(always)]
    pub fn gives_check(&self, mv: Move) -> bool {
        let (piece, from, to) = (self.mover(mv), Bitboard::of(mv.from()), Bitboard::of(mv.to()));
        let king = self.king(!piece.side);
        let reach = if piece.kind == Kind::Horse {
            attacks::horse_origins(king, Bitboard::EMPTY)
        } else {
            Bitboard::EMPTY
        };
        (attacks::king_lines(king) & (from | to) | reach & to).any()
            && self.attacks_king_after(piece, mv)
    }

    fn attacks_king_after(&self, piece: Piece, mv: Move) -> bool {
        let (king, from) = (self.king(!piece.side), Bitboard::of(mv.from()));
        let occupied = self.occupied() ^ from | Bitboard::of(mv.to());
        (self.checkers(!piece.side, king, occupied) & self.side(piece.side) & !from).any()
            || attacks::of(piece, mv.to(), occupied).contains(king)
    }

    /// Calls `visit` with each pseudo-legal capture of `side`.
    #[inline(always)]
    pub fn for_each_capture(&self, side: Side, mut visit: impl FnMut(Move)) {
        let (occupied, victims) = (self.occupied(), self.side(!side));
        self.for_each_piece(
            side,
            #[inline(always)]
            |piece, from| {
                for to in attacks::of(piece, from, occupied) & victims {
                    visit(Move::new(from, to));
                }
            },
        );
    }

    /// Calls `visit` with each pseudo-legal move of `side` that captures nothing, and that starts
    /// or ends in `zone`.
    #[inline(always)]
    pub fn for_each_quiet(&self, side: Side, zone: Bitboard, mut visit: impl FnMut(Piece, Move)) {
        let occupied = self.occupied();
        self.for_each_piece(
            side,
            #[inline(always)]
            |piece, from| {
                let targets = if zone.contains(from) { Bitboard::ALL } else { zone };
                for to in attacks::quiet_steps(piece, from, occupied) & targets {
                    visit(piece, Move::new(from, to));
                }
            },
        );
    }

    /// Visits `side`'s pieces kind by kind, unrolled so that `visit` is compiled for each kind.
    #[inline(always)]
    pub fn for_each_piece(&self, side: Side, mut visit: impl FnMut(Piece, Square)) {
        macro_rules! each {
            ($($kind:ident)+) => {$(
                for square in self.pieces(side, Kind::$kind) {
                    visit(Piece::new(side, Kind::$kind), square);
                }
            )+};
        }
        each!(Chariot Horse Cannon Pawn Elephant Advisor);
        visit(Piece::new(side, Kind::King), self.king(side));
    }
}
