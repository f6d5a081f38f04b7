//! Gomocup, UCCI and UCI.

/// Speaks the protocol of the first command on standard input and output.
pub fn run() -> std::process::ExitCode {
    std::process::ExitCode::FAILURE
}
