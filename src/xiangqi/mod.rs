//! Xiangqi: the rules, the evaluation, the node function, opening books and endgame tables.

mod board;
#[cfg(feature = "cli")]
mod book;
pub(crate) mod eval;
mod rules;
mod search;
pub(crate) mod tablebase;
#[cfg(test)]
mod tests;

use crate::game::Family;

pub use board::moves::Move;
pub(crate) use board::piece::{Kind, Piece};
pub(crate) use board::square::Square;
pub(crate) use board::{Board, MOST_MOVES};
#[cfg(feature = "cli")]
pub(crate) use book::{Book, BookBuilder, BookFormat};
pub use rules::Xiangqi;
pub(crate) use rules::notation;
pub use tablebase::{TableError, TableResult, Tablebase};

const FAMILY: Family = Family {
    name: "xiangqi",
    rules: &["xiangqi"],
    sizes: &[9],
    default_size: 9,
    colours: ["red", "black"],
};
