//! Gomocup, UCCI and UCI.

pub mod gomocup;
mod progress;
mod syntax;
pub mod uci;

pub use progress::{Evaluation, Progress};

/// Speaks the protocol of the first command on standard input and output.
pub fn run() -> std::process::ExitCode {
    std::process::ExitCode::FAILURE
}
