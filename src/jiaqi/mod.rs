//! Jiaqi, the Tibetan sandwich game: its rules, evaluation and node search.

mod board;
mod evaluation;
mod game;
mod grid;
mod moves;
mod ordering;
mod path;
mod patterns;
mod point;
#[cfg(test)]
mod reference;
mod search;
mod setup;

pub use game::Jiaqi;
pub use moves::Move;
