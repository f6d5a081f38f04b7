//! Gomoku: freestyle, standard, renju and caro, on boards of 5 to 22 lines.

pub(crate) mod board;
mod defence;
pub(crate) mod deliberation;
mod diagram;
mod foul;
mod game;
pub(crate) mod negotiation;
pub(crate) mod net;
mod pattern;
pub(crate) mod point;
#[cfg(test)]
mod reference;
pub(crate) mod rif;
mod rule;
mod search;
mod setup;
mod solve;
mod swap2;
mod threat;
pub(crate) mod vicinity;
pub(crate) mod window;

pub use foul::Foul;
pub use game::Gomoku;
pub use point::Point;
pub use rule::Rule;
