//! Tests that span the module: the rules against their slow twins, rulings, and the search.

mod chinese_rules;
pub mod collection;
mod features;
mod policy;
mod rule_book;
mod rulings;
mod searching;

use super::{Kind, Move, Piece, Square, Xiangqi};
use crate::game::{Game, Repetition, Side};
use crate::search::{Analysis, Limits, Searcher};

fn game(text: &str) -> Xiangqi {
    Xiangqi::parse(Xiangqi::VARIANT, text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn chinese(text: &str) -> Xiangqi {
    Xiangqi::parse(Xiangqi::VARIANT.with_repetition(Repetition::Chinese), text).unwrap()
}

fn search(game: &Xiangqi, limits: &Limits<Move>) -> Analysis<Move> {
    Searcher::new(4, 1).unwrap().search(game, limits)
}

/// Shows `visit` every position of some seeded random games, which run on into bare endings.
pub fn for_each_random_position(games: u32, visit: impl FnMut(&Xiangqi)) {
    crate::property::for_each_position(&Xiangqi::default(), games, 480, visit);
}

/// Shows `visit` seeded positions in which several pieces check the mover's crowded king. Random
/// games hardly ever reach one.
pub fn for_each_double_check(count: usize, visit: impl FnMut(&Xiangqi)) {
    let mut rng = fastrand::Rng::with_seed(1);
    let crowd = || {
        let (mut placement, side) = ([None; Square::COUNT], rng.choice(Side::BOTH)?);
        placement[Square::new(4, 9)?.seen_by(side).index()] = Some(Piece::new(!side, Kind::King));
        for letter in "KAABRNNCCrrnnccpp".chars() {
            let as_red = Piece::from_letter(letter)?;
            let owner = if as_red.side() == Side::First { side } else { !side };
            let piece = Piece::new(owner, as_red.kind());
            let square = Square::new(rng.u8(1..8), rng.u8(..5))?.seen_by(side);
            if piece.can_stand_on(square) {
                placement[square.index()].get_or_insert(piece);
            }
        }
        let game = Xiangqi::from_pieces(&placement, side).ok()?;
        (game.position.board().checkers_now(side).len() > 1).then_some(game)
    };
    let games: Vec<_> = std::iter::repeat_with(crowd).flatten().take(count).collect();
    games.iter().for_each(visit);
}
