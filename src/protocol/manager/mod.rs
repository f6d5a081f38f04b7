//! The manager's side of Gomocup, UCCI and UCI: another program, asked for moves.
//!
//! Positions and moves are text here. Whether a move is legal is for the referee to say.

mod config;
mod engine;
mod fault;
mod gomocup;
mod process;
mod request;
mod tether;
mod transcript;
mod uci;

pub use config::{EngineConfig, MoveLimits, Protocol, TimeControl};
pub use engine::{Engine, Launcher};
pub use fault::{Cause, Fault};
pub use request::{Answer, Request};
