//! The endgame scale factor, for endings that the books give as drawn, although one side is well ahead in material.

use crate::game::Side;
use crate::xiangqi::board::Board;
use crate::xiangqi::{Kind, Square};

/// The share of a lead that counts in an ordinary position.
const WHOLE: i32 = 64;
/// The defender must still take care.
const DRAWISH: i32 = 16;
/// Not zero, so that the leader keeps pressing for a mistake.
const DRAWN: i32 = 1;
/// A pawn beyond this rank is low: it can no longer stand in front of the palace.
const LAST_HIGH_RANK: u8 = 6;

/// Shrinks points for `side` if the side that they favour has too little to win with.
#[inline(always)]
pub fn scale_ending(board: &Board, side: Side, points: i32) -> i32 {
    let leader = if points > 0 { side } else { !side };
    if board.majors(leader) > 1 { points } else { points * winning_share(board, leader) / WHOLE }
}

#[inline(never)]
fn winning_share(board: &Board, leader: Side) -> i32 {
    let [chariots, horses, cannons, pawns, own_advisors] =
        [Kind::Chariot, Kind::Horse, Kind::Cannon, Kind::Pawn, Kind::Advisor]
            .map(|kind| board.count(leader, kind));
    let defending = |kind| board.count(!leader, kind);
    let (elephants, majors) = (defending(Kind::Elephant), board.majors(!leader));
    let guards = defending(Kind::Advisor) + elephants;
    match (chariots, horses, cannons, pawns) {
        (0, 0, 0, 0) => 0,
        (1, _, _, 0) if guards == 4 || defending(Kind::Chariot) > 0 && guards > 0 => DRAWN,
        (1, _, _, 0) if majors > 0 && guards + majors >= 4 => DRAWN,
        (1, _, _, 0) if majors > 0 && guards + majors == 3 => DRAWISH,
        (0, 1, _, 0) if guards + majors >= 2 || majors > 0 => DRAWN,
        (0, 1, _, 0) if elephants > 0 => DRAWISH,
        (0, 0, 1, 0) if own_advisors == 0 || majors > 0 => DRAWN,
        (0, 0, 1, 0) if elephants > 0 && guards >= 2 => DRAWN,
        (0, 0, 0, 1) if guards + majors > 0 => DRAWN,
        (0, 0, 0, 2) if guards + 2 * majors >= 3 => DRAWN,
        (0, 0, 1, 1) if majors == 0 && can_break_through(board, leader) => WHOLE,
        (0, _, _, 1) if guards + 2 * majors >= 4 => DRAWISH,
        _ => WHOLE,
    }
}

/// Whether a cannon and a pawn beat all four guards. The cannon needs an advisor and an elephant for
/// screens, and the pawn must be high.
fn can_break_through(board: &Board, leader: Side) -> bool {
    let is_high = |pawn: Square| pawn.seen_by(leader).rank() <= LAST_HIGH_RANK;
    [Kind::Advisor, Kind::Elephant].into_iter().all(|kind| board.count(leader, kind) > 0)
        && board.pieces(leader, Kind::Pawn).into_iter().any(is_high)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;
    use crate::xiangqi::Xiangqi;

    #[test]
    fn a_cannon_and_a_high_pawn_beat_four_guards_only_with_both_screens() {
        for (placement, leader, share) in [
            ("2bak4/4a4/4b4/9/4P4/9/9/1C2B4/4A4/2BAK4", Side::First, WHOLE),
            ("2bak4/4a4/1c2b4/9/9/4p4/9/4B4/4A4/2BAK4", Side::Second, WHOLE),
            ("2bak4/4a4/2P1b4/9/9/9/9/1C2B4/4A4/2BAK4", Side::First, DRAWISH),
            ("2bak4/4a4/4b4/9/4P4/9/9/1C7/4A4/3AK4", Side::First, DRAWISH),
        ] {
            let game = Xiangqi::parse(Xiangqi::default().variant(), &format!("{placement} w"));
            assert_eq!(winning_share(game.unwrap().position.board(), leader), share, "{placement}");
        }
    }
}
