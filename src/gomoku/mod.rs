//! Gomoku: freestyle, standard, renju and caro, on boards of 5 to 22 lines.

mod rule;

pub(crate) mod board;
pub(crate) mod eval;
pub(crate) mod opening;
mod rules;
pub(crate) mod search;

pub use board::point::Point;
pub use rule::Rule;
pub use rules::{Foul, Gomoku};
