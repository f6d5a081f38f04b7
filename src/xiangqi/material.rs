//! Endings that the rules declare drawn because neither side has enough to mate with.

use super::Kind;
use super::board::Board;
use super::position::Position;
use crate::game::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Material {
    Enough,
    /// A mate can only happen on this move.
    TooLittleUnlessMate,
    TooLittle,
}

#[inline]
fn material(board: &Board) -> Material {
    if (board.kind(Kind::Chariot) | board.kind(Kind::Horse) | board.kind(Kind::Pawn)).any() {
        return Material::Enough;
    }
    let unless_mate = |possible: bool| {
        if possible { Material::TooLittleUnlessMate } else { Material::TooLittle }
    };
    let attacker = match Side::BOTH.map(|side| board.count(side, Kind::Cannon)) {
        [0, 0] => return Material::TooLittle,
        [1, 0] => Side::First,
        [0, 1] => Side::Second,
        [1, 1] if board.kind(Kind::Advisor).is_empty() => {
            return unless_mate(board.kind(Kind::Elephant).any());
        }
        _ => return Material::Enough,
    };
    let has_elephant = board.count(attacker, Kind::Elephant) > 0;
    match [attacker, !attacker].map(|side| board.count(side, Kind::Advisor)) {
        [0, 0] => Material::TooLittle,
        [0, 1] => unless_mate(has_elephant),
        [0, 2] if !has_elephant => Material::TooLittleUnlessMate,
        _ => Material::Enough,
    }
}

impl Position {
    /// Whether the game is drawn for want of material.
    #[inline]
    pub fn lacks_material(&self) -> bool {
        match material(self.board()) {
            Material::Enough => false,
            Material::TooLittleUnlessMate => !self.ends_at_once(),
            Material::TooLittle => true,
        }
    }

    /// Whether the mover has no move, or has one that leaves the other side with none.
    #[cold]
    fn ends_at_once(&self) -> bool {
        let mut trial = Self::new(self.board().clone(), self.side(), 0);
        let moves = self.legal_moves();
        moves.is_empty()
            || moves.into_iter().any(|mv| {
                trial.play(mv);
                let mated = !trial.has_legal_move();
                trial.unmake();
                mated
            })
    }
}
