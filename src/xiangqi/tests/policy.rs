//! What the policy is shown of a move, against what playing the move shows.

use super::{for_each_random_position, game};
use crate::game::{Game, Side};
use crate::simd::Scalar;
use crate::xiangqi::board::bitboard::{Bitboard, Marks};
use crate::xiangqi::eval::net::Net;
use crate::xiangqi::eval::policy::inputs::{
    END_INPUTS, End, LINES, MOBILITIES, MOBILITY, Quiets, SAFETY, SAFETY_BITS, THREAT_BITS, THREATS,
};
use crate::xiangqi::{Board, Kind, Move, Piece, Square};

/// Each quiet move with its origin and its target, by the move's points.
fn ends(board: &Board, side: Side) -> Vec<(Move, End, End)> {
    let mut quiets = Quiets::new();
    quiets.list(board, side);
    let moves = quiets.moves.iter();
    let mut ends: Vec<_> = moves
        .map(|quiet| (quiet.mv, quiets.origins[usize::from(quiet.origin)], quiet.target))
        .collect();
    ends.sort_by_key(|(mv, ..)| (mv.from(), mv.to()));
    ends
}

fn number(bits: impl IntoIterator<Item = bool>) -> usize {
    bits.into_iter().enumerate().map(|(place, bit)| usize::from(bit) << place).sum()
}

#[test]
fn marks_say_which_sets_hold_each_square() {
    let mut rng = fastrand::Rng::with_seed(1);
    let sets: [_; 16] = std::array::from_fn(|_| Bitboard::new(rng.u128(..)) & Bitboard::ALL);
    let marks = Marks::new(sets);
    for square in Square::all() {
        assert_eq!(marks.at(square), number(sets.map(|set| set.contains(square))), "{square}");
    }
}

#[test]
fn a_target_shows_its_attackers_and_what_the_piece_does_from_there() {
    use Kind::{Advisor, Cannon, Chariot, Elephant, Horse, King, Pawn};
    for_each_random_position(4, |game| {
        let (board, side) = (game.position.board(), game.position.side());
        let theirs = |kinds: &[Kind]| -> Bitboard {
            kinds.iter().flat_map(|&kind| board.pieces(!side, kind)).collect()
        };
        let attackers = |square| board.attackers(!side, board.view(square));
        let attacked: Bitboard = Square::all().filter(|&square| attackers(square).any()).collect();
        for (mv, _, target) in ends(board, side) {
            let (piece, mut after) = (board.mover(mv), board.clone());
            after.apply(mv);
            let (view, kind) = (after.view(mv.to()), piece.kind());
            let shown =
                |group: usize, start: usize| usize::from(target[group]) - END_INPUTS - start;
            let text = format!("{mv} in {}", game.setup_text());

            let classes: [&[_]; 4] =
                [&[Chariot, King], &[Cannon], &[Horse], &[Pawn, Advisor, Elephant]];
            let safety = number(classes.map(|kinds| (attackers(mv.to()) & theirs(kinds)).any()));
            assert_eq!(shown(1, SAFETY + (kind.index() << SAFETY_BITS)) % 16, safety, "{text}");

            let prey = [
                theirs(&[King]),
                theirs(&[Chariot]),
                theirs(&[Horse, Cannon]),
                board.side(!side) & !attacked & !theirs(&[King]),
                board.side(side) & attacked & !board.king(side).alone & !Bitboard::of(mv.from()),
            ];
            let threats = number(prey.map(|prey| (view.attacks(side, kind) & prey).any()));
            assert_eq!(shown(3, THREATS + (kind.index() << THREAT_BITS)) % 32, threats, "{text}");

            let safe_steps = view.steps(side, kind) & !(board.occupied() | attacked);
            assert_eq!(shown(4, MOBILITY + kind.index() * MOBILITIES), safe_steps.len(), "{text}");
        }
    });
}

#[test]
fn a_target_shows_a_second_guard_and_the_lines_that_it_lies_on() {
    // Black's chariot attacks the horse along the a-file, and its cannon faces the king.
    let game = game("r2k5/4c4/9/9/9/7R1/9/N8/9/2B1K4 w");
    let target = |text| {
        let ends = ends(game.position.board(), Side::First);
        let (.., target) = ends.iter().find(|(mv, ..)| mv.to_string() == text).unwrap();
        let [safety, lines] = [(1, SAFETY), (2, LINES)]
            .map(|(group, start)| usize::from(target[group]) - END_INPUTS - start);
        (safety % (1 << SAFETY_BITS), lines)
    };
    assert_eq!(target("h4a4"), (0b0_0001, 0b00_1000));
    assert_eq!(target("h4e4"), (0b0_0000, 0b01_0000));
    assert_eq!(target("h4b4"), (0b1_0000, 0b00_0000));
}

#[test]
fn both_colours_are_shown_the_same() {
    for_each_random_position(4, |game| {
        let turned = Board::with_pieces(game.pieces().map(|(square, piece)| {
            (square.seen_by(Side::Second), Piece::new(!piece.side(), piece.kind()))
        }));
        let mut turned = ends(&turned, Side::First);
        for (mv, ..) in &mut turned {
            *mv = mv.seen_by(Side::Second);
        }
        turned.sort_by_key(|(mv, ..)| (mv.from(), mv.to()));
        assert_eq!(ends(game.position.board(), Side::Second), turned, "{}", game.setup_text());
    });
}

#[test]
fn the_shipped_policy_moves_a_chariot_that_a_pawn_attacks() {
    let game = game("rnbakabnr/9/1c5c1/p1p3p1p/4p4/4R4/P1P1P1P1P/1C5C1/9/1NBAKABNR w");
    let mut rated = Vec::new();
    Net::built_in().policy.rate_quiets(
        Scalar,
        game.position.board(),
        Side::First,
        |piece, _, score| {
            rated.push((score, piece.kind()));
        },
    );
    assert_eq!(rated.into_iter().max_by_key(|&(score, _)| score).unwrap().1, Kind::Chariot);
}
