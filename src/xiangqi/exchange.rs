//! Static exchange evaluation: what a run of captures on one point wins or loses.

use super::bitboard::Bitboard;
use super::board::Board;
use super::{Kind, Move, Piece, Square};
use crate::game::Side;

/// The kinds in the order in which they join an exchange.
const CHEAPEST_FIRST: [Kind; Kind::COUNT] = [
    Kind::Pawn,
    Kind::Advisor,
    Kind::Elephant,
    Kind::Horse,
    Kind::Cannon,
    Kind::Chariot,
    Kind::King,
];

/// What a piece on `square` is worth in an exchange, in points.
#[inline(always)]
pub fn worth(piece: Piece, square: Square) -> i32 {
    const WORTH: [i32; Kind::COUNT] = [0, 110, 110, 400, 900, 400, 60];
    const CROSSED_PAWN: i32 = 110;
    if piece.kind == Kind::Pawn && square.half() != piece.side {
        CROSSED_PAWN
    } else {
        WORTH[piece.kind.index()]
    }
}

impl Board {
    /// The worth of the piece that `mv` captures, if any.
    #[inline(always)]
    pub fn gain(&self, mv: Move) -> i32 {
        self.piece_at(mv.to()).map_or(0, |victim| worth(victim, mv.to()))
    }

    /// Whether `mv` and the best run of recaptures gain at least `threshold`. Pins are ignored.
    #[inline]
    pub fn exchange_gains(&self, mv: Move, threshold: i32) -> bool {
        let (mover, to) = (self.mover(mv), mv.to());
        // What the last side to capture has to spare, should the other now stop.
        let mut surplus = self.gain(mv) - threshold;
        if surplus < 0 {
            return false;
        }
        let (mut side, mut at_stake) = (mover.side, worth(mover, to));
        let mut occupied = (self.occupied() ^ Bitboard::of(mv.from())) & !Bitboard::of(to);
        while surplus < at_stake {
            // Each capture can give a cannon a screen, take one away or free a horse's leg.
            let attackers = self.attackers(!side, to, occupied);
            let Some((kind, from)) = self.cheapest(attackers) else { break };
            occupied ^= Bitboard::of(from);
            if kind == Kind::King && self.bars_king(!side, to, occupied) {
                break;
            }
            side = !side;
            // A tie suits the mover, so the other side must do better by a point.
            surplus = at_stake - surplus - 1;
            at_stake = worth(Piece::new(side, kind), to);
        }
        side == mover.side
    }

    /// Whether `side`'s king would be in check on `square`, or face the other.
    #[inline(never)]
    fn bars_king(&self, side: Side, square: Square, occupied: Bitboard) -> bool {
        (self.checkers(side, square, occupied) & occupied & self.side(!side)).any()
    }

    #[inline(always)]
    fn cheapest(&self, pieces: Bitboard) -> Option<(Kind, Square)> {
        if pieces.is_empty() {
            return None;
        }
        CHEAPEST_FIRST
            .into_iter()
            .find_map(|kind| Some((kind, (pieces & self.kind(kind)).first()?)))
    }
}
