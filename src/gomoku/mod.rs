//! Gomoku: freestyle, standard, renju and caro, on boards of 5 to 22 lines.

mod board;
mod defence;
mod diagram;
mod foul;
mod game;
pub(crate) mod negotiation;
mod pattern;
mod point;
#[cfg(test)]
mod reference;
pub(crate) mod rif;
mod rule;
mod setup;
mod solve;
mod swap2;
mod threat;
pub(crate) mod window;

pub use foul::Foul;
pub use game::Gomoku;
pub use point::Point;
pub use rule::Rule;
