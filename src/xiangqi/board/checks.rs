//! Whether a king is in check, now or after a move.

use arrayvec::ArrayVec;

use super::attacks::AttackView;
use super::bitboard::Bitboard;
use super::geometry::Geometry;
use super::{Board, MOST_MOVES};
use crate::game::Side;
use crate::xiangqi::{Kind, Move};

impl Board {
    /// The pieces that would check or face a king of `side` with this view.
    #[inline(always)]
    pub fn checkers(&self, side: Side, king: AttackView) -> Bitboard {
        let pieces = |kind| self.pieces(!side, kind);
        king.direct() & (pieces(Kind::Chariot) | pieces(Kind::King))
            | king.screened() & pieces(Kind::Cannon)
            | king.horse_origins() & pieces(Kind::Horse)
            | king.at().pawn_origins[(!side).index()] & pieces(Kind::Pawn)
    }

    /// The pieces that check or face `side`'s king.
    #[inline(always)]
    pub fn checkers_now(&self, side: Side) -> Bitboard {
        self.checkers(side, self.view_from(self.king(side)))
    }

    /// The points that a quiet answer to a check must leave or enter: the king's, and those in
    /// line with both it and a checker.
    ///
    /// Any checker will do, because one move can answer two from different points: a cannon's
    /// screen may step away to block the other check.
    #[inline(always)]
    pub fn check_zone(&self, side: Side) -> Bitboard {
        let (king, checkers) = (self.king(side), self.checkers_now(side).into_iter());
        let lines = checkers.fold(Bitboard::EMPTY, |lines, at| lines | Geometry::of(at).king_lines);
        king.king_lines & lines | king.alone
    }

    /// Two sets of points. A move of `side` that checks leaves one of the first, or enters one of
    /// the second.
    #[inline(always)]
    pub fn checking_zones(&self, side: Side) -> (Bitboard, Bitboard) {
        let king = self.king(!side);
        (king.king_lines, king.cross | king.horse_origins[0])
    }

    /// The pieces that would check or face `side`'s king after its pseudo-legal move.
    #[inline(always)]
    pub fn checkers_after(&self, side: Side, mv: Move) -> Bitboard {
        let (from, to) = (Geometry::of(mv.from()), Geometry::of(mv.to()));
        let king = if from == self.king(side) { to } else { self.king(side) };
        self.checkers(side, self.view_from(king).without(from).with(to)) & !to.alone
    }

    /// The moves of `side` that leave its king safe, captures first.
    #[inline]
    pub fn legal_moves(&self, side: Side) -> ArrayVec<Move, MOST_MOVES> {
        let mut moves = ArrayVec::new();
        self.for_each_capture(side, |mv| moves.push(mv));
        self.for_each_quiet(side, |mv| moves.push(mv));
        let risky =
            if self.checkers_now(side).any() { Bitboard::ALL } else { self.king(side).king_lines };
        moves.retain(|mv| {
            !risky.contains(mv.from()) && !risky.contains(mv.to())
                || self.checkers_after(side, *mv).is_empty()
        });
        moves
    }

    /// Whether a legal move checks the other king.
    #[inline(always)]
    pub fn gives_check(&self, mv: Move) -> bool {
        let piece = self.mover(mv);
        let (side, king) = (piece.side(), self.king(!piece.side()));
        let (from, to) = (Geometry::of(mv.from()), Geometry::of(mv.to()));
        if (king.king_lines & (from.alone | to.alone) | king.horse_origins[0] & to.alone).is_empty()
        {
            return false;
        }
        let view = self.view_from(king).without(from).with(to);
        let mut checking_points = [Bitboard::EMPTY; Kind::COUNT];
        checking_points[Kind::Horse.index()] = view.horse_origins();
        checking_points[Kind::Chariot.index()] = view.direct();
        checking_points[Kind::Cannon.index()] = view.screened();
        checking_points[Kind::Pawn.index()] = king.pawn_origins[side.index()];
        (self.checkers(!side, view) & !from.alone
            | checking_points[piece.kind().index()] & to.alone)
            .any()
    }
}
