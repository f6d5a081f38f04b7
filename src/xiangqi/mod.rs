//! Xiangqi: the rules, the evaluation, the node function and the opening book.

pub(crate) mod activity;
mod attacks;
mod bitboard;
mod board;
mod book;
mod checks;
mod diagram;
mod endings;
mod evaluator;
mod exchange;
mod fen;
mod game;
mod material;
mod moves;
pub(crate) mod net;
pub(crate) mod notation;
mod occupancy;
mod piece;
mod point;
mod position;
mod repetition;
mod search;
mod sights;
mod simple;
mod solve;
mod square;
#[cfg(test)]
mod tests;

use crate::game::Family;

pub(crate) use board::Board;
pub(crate) use book::{Book, BookBuilder};
pub use game::Xiangqi;
pub use moves::Move;
pub(crate) use piece::{Kind, Piece};
pub(crate) use square::Square;

const FAMILY: Family = Family {
    name: "xiangqi",
    rules: &["xiangqi"],
    sizes: &[9],
    default_size: 9,
    colours: ["red", "black"],
};
