//! Whether a king is in check, now or after a move.

use super::attacks::{self, View};
use super::bitboard::Bitboard;
use super::board::Board;
use super::{Kind, Move};
use crate::game::Side;

impl Board {
    /// The pieces that would check or face a king of `side` with this view.
    #[inline(always)]
    pub fn checkers(&self, side: Side, king: View) -> Bitboard {
        let pieces = |kind| self.pieces(!side, kind);
        king.direct() & (pieces(Kind::Chariot) | pieces(Kind::King))
            | king.screened() & pieces(Kind::Cannon)
            | king.horse_origins() & pieces(Kind::Horse)
            | attacks::pawn_origins(!side, king.at()) & pieces(Kind::Pawn)
    }

    /// The pieces that check or face `side`'s king.
    #[inline(always)]
    pub fn checkers_now(&self, side: Side) -> Bitboard {
        self.checkers(side, self.view(self.king(side)))
    }

    /// The pieces that would check or face `side`'s king after its pseudo-legal move.
    #[inline(always)]
    pub fn checkers_after(&self, side: Side, mv: Move) -> Bitboard {
        let king = if mv.from() == self.king(side) { mv.to() } else { self.king(side) };
        let view = self.view(king).without(mv.from()).with(mv.to());
        self.checkers(side, view) & !Bitboard::of(mv.to())
    }

    /// Whether a legal move checks the other king.
    #[inline(always)]
    pub fn gives_check(&self, mv: Move) -> bool {
        let piece = self.mover(mv);
        let (side, king) = (piece.side(), self.king(!piece.side()));
        let (from, to) = (Bitboard::of(mv.from()), Bitboard::of(mv.to()));
        if (attacks::king_lines(king) & (from | to) | attacks::horse_leaps(king) & to).is_empty() {
            return false;
        }
        let view = self.view(king).without(mv.from()).with(mv.to());
        let mut checking_points = [Bitboard::EMPTY; Kind::COUNT];
        checking_points[Kind::Horse.index()] = view.horse_origins();
        checking_points[Kind::Chariot.index()] = view.direct();
        checking_points[Kind::Cannon.index()] = view.screened();
        checking_points[Kind::Pawn.index()] = attacks::pawn_origins(side, king);
        (self.checkers(!side, view) & !from | checking_points[piece.kind().index()] & to).any()
    }
}
