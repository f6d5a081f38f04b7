//! Where the pieces stand, and where they can go.

pub(super) mod attacks;
pub(super) mod bitboard;
mod checks;
pub(super) mod geometry;
pub(super) mod moves;
mod occupancy;
pub(super) mod piece;
pub(super) mod see;
mod sliders;
pub(super) mod square;

use super::{Kind, Move, Piece, Square};
use crate::game::{BySide, Side};
use attacks::AttackView;
use bitboard::Bitboard;
use geometry::Geometry;
use occupancy::Occupancy;

/// More than any position has, even counting moves that leave the king in check.
pub const MOST_MOVES: usize = 128;

/// What stands on each square, by [`Square::index`].
pub type Placement = [Option<Piece>; Square::COUNT];

/// Where a side's pieces of one kind stand, if a set has at most two. The first is filled first.
type Pair = [Option<&'static Geometry>; 2];

/// The pieces on the board. It knows neither whose turn it is nor what came before.
#[derive(Clone, Debug)]
pub struct Board {
    occupancy: Occupancy,
    by_piece: [[Bitboard; Kind::COUNT]; 2],
    by_side: BySide<Bitboard>,
    squares: [Option<Piece>; Square::SLOTS],
    /// The pawns' pairs mean nothing.
    pairs: [[Pair; Kind::COUNT]; 2],
    majors: BySide<u8>,
}

impl PartialEq for Board {
    /// Leaves out the pairs, whose order depends on the moves that were made.
    fn eq(&self, other: &Self) -> bool {
        let facts = |b: &Self| (b.squares, b.occupancy, b.by_piece, b.by_side, b.majors);
        facts(self) == facts(other)
    }
}

impl Eq for Board {}

impl Board {
    /// A board with these pieces, which must include both kings and be no more than a set has.
    pub fn new(placement: &Placement) -> Self {
        Self::with_pieces(
            Square::all().zip(placement).filter_map(|(at, piece)| Some((at, (*piece)?))),
        )
    }

    /// The same as [`new`](Self::new), for pieces that each have a point of their own.
    #[inline(always)]
    pub fn with_pieces(pieces: impl Iterator<Item = (Square, Piece)>) -> Self {
        let mut board = Self {
            occupancy: Occupancy::EMPTY,
            by_piece: Default::default(),
            by_side: BySide::default(),
            squares: [None; Square::SLOTS],
            pairs: Default::default(),
            majors: BySide::default(),
        };
        for (square, piece) in pieces {
            board.put(piece, square);
        }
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
    pub fn view(&self, square: Square) -> AttackView {
        self.view_from(Geometry::of(square))
    }

    #[inline(always)]
    pub fn view_from(&self, point: &'static Geometry) -> AttackView {
        AttackView::new(point, &self.occupancy)
    }

    #[inline(always)]
    pub fn side(&self, side: Side) -> Bitboard {
        self.by_side[side]
    }

    #[inline(always)]
    pub fn kind(&self, kind: Kind) -> Bitboard {
        self.pieces(Side::First, kind) | self.pieces(Side::Second, kind)
    }

    #[inline(always)]
    pub fn pieces(&self, side: Side, kind: Kind) -> Bitboard {
        self.by_piece[side.index()][kind.index()]
    }

    #[inline(always)]
    pub fn count(&self, side: Side, kind: Kind) -> u8 {
        match kind {
            Kind::Pawn => self.pieces(side, kind).len() as u8,
            _ => self.pairs[side.index()][kind.index()].iter().flatten().count() as u8,
        }
    }

    /// The number of `side`'s horses, chariots and cannons.
    #[inline(always)]
    pub fn majors(&self, side: Side) -> u8 {
        self.majors[side]
    }

    #[inline(always)]
    pub fn king(&self, side: Side) -> &'static Geometry {
        self.pairs[side.index()][Kind::King.index()][0].expect("each side has a king")
    }

    /// Calls `visit` with the number and the view of each of `side`'s pieces of a kind of which
    /// a set has two.
    #[inline(always)]
    pub fn for_pair(&self, side: Side, kind: Kind, mut visit: impl FnMut(usize, AttackView)) {
        let pair = &self.pairs[side.index()][kind.index()];
        if let Some(first) = pair[0] {
            visit(0, self.view_from(first));
            if let Some(second) = pair[1] {
                visit(1, self.view_from(second));
            }
        }
    }

    /// The points that `side`'s pawns, advisors and elephants attack.
    #[inline(always)]
    pub fn minor_attacks(&self, side: Side) -> Bitboard {
        let mut points = attacks::pawns(side, self.pieces(side, Kind::Pawn));
        self.for_pair(
            side,
            Kind::Advisor,
            #[inline(always)]
            |_, at| points |= at.at().advisor_steps,
        );
        self.for_pair(
            side,
            Kind::Elephant,
            #[inline(always)]
            |_, at| points |= at.elephant(),
        );
        points
    }

    /// Moves a piece, and returns the one that it captures.
    #[inline(always)]
    pub fn apply(&mut self, mv: Move) -> Option<Piece> {
        let captured = self.piece_at(mv.to());
        if let Some(piece) = captured {
            self.lift(piece, mv.to());
        }
        self.shift(mv.from(), mv.to());
        captured
    }

    /// Takes back [`apply`](Self::apply).
    #[inline(always)]
    pub fn revert(&mut self, mv: Move, captured: Option<Piece>) {
        self.shift(mv.to(), mv.from());
        if let Some(piece) = captured {
            self.put(piece, mv.to());
        }
    }

    #[inline(always)]
    fn shift(&mut self, from: Square, to: Square) {
        let piece = self.squares[from.index()].take().expect("a move starts from a piece");
        self.squares[to.index()] = Some(piece);
        let (from, to) = (Geometry::of(from), Geometry::of(to));
        let mut change = from.occupancy;
        change ^= &to.occupancy;
        let pair = self.toggle(piece, from.alone | to.alone, &change);
        pair[usize::from(pair[0] != Some(from))] = Some(to);
    }

    #[inline(always)]
    fn put(&mut self, piece: Piece, square: Square) {
        self.squares[square.index()] = Some(piece);
        self.majors[piece.side()] += u8::from(piece.kind().is_major());
        let point = Geometry::of(square);
        let pair = self.toggle(piece, point.alone, &point.occupancy);
        *pair = [Some(point), pair[0]];
    }

    /// Takes a piece off a square that another is about to fill.
    #[inline(always)]
    fn lift(&mut self, piece: Piece, square: Square) {
        self.majors[piece.side()] -= u8::from(piece.kind().is_major());
        let point = Geometry::of(square);
        let pair = self.toggle(piece, point.alone, &point.occupancy);
        *pair = [pair[usize::from(pair[0] == Some(point))], None];
    }

    /// Adds or removes a piece on some squares, and returns the pair that must follow suit.
    #[inline(always)]
    fn toggle(&mut self, piece: Piece, squares: Bitboard, occupancy: &Occupancy) -> &mut Pair {
        self.occupancy ^= occupancy;
        self.by_piece.as_flattened_mut()[piece.index()] ^= squares;
        self.by_side[piece.side()] ^= squares;
        &mut self.pairs.as_flattened_mut()[piece.index()]
    }

    /// The pieces of `side` that attack the point with this view.
    #[inline(always)]
    pub fn attackers(&self, side: Side, view: AttackView) -> Bitboard {
        let pieces = |kind| self.pieces(side, kind);
        view.direct() & pieces(Kind::Chariot)
            | view.screened() & pieces(Kind::Cannon)
            | view.horse_origins() & pieces(Kind::Horse)
            | view.elephant() & pieces(Kind::Elephant)
            | view.at().pawn_origins[side.index()] & pieces(Kind::Pawn)
            | view.at().advisor_steps & pieces(Kind::Advisor)
            | view.at().king_steps & pieces(Kind::King)
    }

    /// The points on which the piece on `from` could capture.
    #[inline(always)]
    pub fn attacks(&self, piece: Piece, from: Square) -> Bitboard {
        self.view(from).attacks(piece.side(), piece.kind())
    }

    /// Whether `side` has a piece that moves this way, whatever becomes of its king.
    #[inline]
    pub fn is_pseudo_legal(&self, side: Side, mv: Move) -> bool {
        let Some(piece) = self.piece_at(mv.from()).filter(|piece| piece.side() == side) else {
            return false;
        };
        let kind = match self.piece_at(mv.to()) {
            Some(victim) if victim.side() == side => return false,
            None if piece.kind() == Kind::Cannon => Kind::Chariot,
            _ => piece.kind(),
        };
        self.view(mv.from()).attacks(side, kind).contains(mv.to())
    }

    /// Calls `visit` with each pseudo-legal capture of `side`.
    #[inline(always)]
    pub fn for_each_capture(&self, side: Side, mut visit: impl FnMut(Move)) {
        let mut attacked = attacks::pawns(side, self.pieces(side, Kind::Pawn));
        self.for_each_but_pawns(
            side,
            #[inline(always)]
            |kind, from| attacked |= from.attacks(side, kind),
        );
        for to in attacked & self.side(!side) {
            for from in self.attackers(side, self.view(to)) {
                visit(Move::new(from, to));
            }
        }
    }

    /// Calls `visit` with each pseudo-legal move of `side` that captures nothing.
    #[inline(always)]
    pub fn for_each_quiet(&self, side: Side, mut visit: impl FnMut(Move)) {
        let empty = !self.occupied();
        self.for_each_piece(
            side,
            #[inline(always)]
            |kind, view| {
                let from = view.at().square;
                let targets = view.steps(side, kind) & empty;
                if matches!(kind, Kind::Chariot | Kind::Cannon) {
                    targets.for_each(
                        #[inline(always)]
                        |to| visit(Move::new(from, to)),
                    );
                } else {
                    targets.for_each_near(
                        from,
                        #[inline(always)]
                        |to| visit(Move::new(from, to)),
                    );
                }
            },
        );
    }

    /// Visits `side`'s pieces kind by kind, unrolled so that `visit` is compiled for each kind.
    #[inline(always)]
    pub fn for_each_piece(&self, side: Side, mut visit: impl FnMut(Kind, AttackView)) {
        for square in self.pieces(side, Kind::Pawn) {
            visit(Kind::Pawn, self.view(square));
        }
        self.for_each_but_pawns(side, visit);
    }

    #[inline(always)]
    pub fn for_each_but_pawns(&self, side: Side, mut visit: impl FnMut(Kind, AttackView)) {
        macro_rules! each {
            ($($kind:ident)+) => {$(
                self.for_pair(side, Kind::$kind, #[inline(always)] |_, at| visit(Kind::$kind, at));
            )+};
        }
        each!(Chariot Horse Cannon Elephant Advisor);
        visit(Kind::King, self.view_from(self.king(side)));
    }
}
