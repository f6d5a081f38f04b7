//! The features that the net is shown, and the nets of layout 1, which were shown fewer.

use std::sync::Arc;

use super::{for_each_random_position, game};
use crate::game::{Game, Side};
use crate::xiangqi::eval::features::FeatureGroup::{self, Aim, CannonMoves, Danger, Material, Pin};
use crate::xiangqi::eval::features::{self, Feature, GUARDS, attackers};
use crate::xiangqi::eval::net::Net;
use crate::xiangqi::{Board, Kind, Piece};

/// The numbers of the features about one side, in order.
fn numbers(board: &Board, side: Side) -> Vec<usize> {
    let mut found = Vec::new();
    features::for_each_feature(board, |feature| {
        let number = feature.index() / 2;
        found.extend((Feature::new(side, number) == feature).then_some(number));
    });
    found.sort_unstable();
    found
}

fn coordinates(fen: &str, side: Side, group: FeatureGroup) -> Vec<[usize; 3]> {
    let catalogue: Vec<_> = FeatureGroup::catalogue().collect();
    let found = numbers(game(fen).position.board(), side).into_iter().map(|n| catalogue[n]);
    found.filter(|found| found.0 == group).map(|found| found.1).collect()
}

#[test]
fn features_do_not_depend_on_wing_or_colour_and_keep_to_their_bounds() {
    for_each_random_position(10, |game| {
        let turned = Board::with_pieces(game.pieces().map(|(square, piece)| {
            (square.mirrored().seen_by(Side::Second), Piece::new(!piece.side(), piece.kind()))
        }));
        for side in Side::BOTH {
            let found = numbers(game.position.board(), side);
            assert_eq!(found, numbers(&turned, !side), "{}", game.setup_text());
            for group in FeatureGroup::ALL {
                let count = found.iter().filter(|n| group.numbers().contains(n)).count();
                assert!(count <= group.most(), "{group:?} in {}", game.setup_text());
            }
        }
    });
}

#[test]
fn pins_screens_and_guards_are_told_apart() {
    // Red's chariot pins a horse to the chariot that guards it. Red's cannon stands behind a
    // horse and an advisor on the king's file.
    let fen = "r3k4/4a4/9/n8/4N4/9/9/4C4/9/R2K5 w";
    assert_eq!(coordinates(fen, Side::First, Pin), [[0, 1, 0]]);
    assert_eq!(coordinates(fen, Side::First, Aim), [[3, 6, 2]]);
    assert_eq!(coordinates(fen, Side::First, Material), [[1, 4, 3]]);
    assert_eq!(coordinates(fen, Side::First, CannonMoves)[0][..2], [0, 0]);
    let (advisor, horse, cannon) =
        (Kind::Advisor.index(), Kind::Horse.index(), Kind::Cannon.index());
    let in_danger = [[1, advisor, 2], [1, horse, attackers::CHARIOT_OR_KING]];
    assert_eq!(coordinates(fen, Side::Second, Danger), in_danger);
    assert_eq!(coordinates(fen, Side::First, Danger), [[0, cannon, 0], [GUARDS, horse, 0]]);
}

#[test]
fn a_net_of_layout_1_says_what_it_said_in_its_release() {
    let net = Arc::new(Net::load(include_bytes!("../../../tests/released/xiangqi.net")).unwrap());
    let mut total = 0;
    for_each_random_position(10, |game| total += net.evaluate(game).abs());
    assert_eq!(total, 371_181);
}
