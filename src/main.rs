//! The engine and all its tools.

fn main() -> std::process::ExitCode {
    sanqi::run_command_line()
}
