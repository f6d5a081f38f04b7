//! Tests that span the module: the rules against their slow twins, rulings, and the search.

mod collection;
mod rule_book;
mod rulings;
mod searching;

use super::{Move, Xiangqi};
use crate::game::Game;
use crate::search::{Analysis, Limits, Searcher};

fn game(text: &str) -> Xiangqi {
    Xiangqi::parse(Xiangqi::VARIANT, text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn search(game: &Xiangqi, limits: &Limits<Move>) -> Analysis<Move> {
    Searcher::new(4, 1).unwrap().search(game, limits)
}

/// Shows `visit` every position of some seeded random games, which run on into bare endings.
fn for_each_random_position(games: u64, mut visit: impl FnMut(&Xiangqi)) {
    for seed in 0..games {
        let (mut game, mut rng) = (Xiangqi::default(), fastrand::Rng::with_seed(seed));
        while let Some(mv) = rng.choice(game.legal_moves()).filter(|_| game.history().len() < 240) {
            game.play(mv).unwrap();
            visit(&game);
        }
    }
}
