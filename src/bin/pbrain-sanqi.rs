//! The engine alone, under the name that Piskvork requires. It ignores its arguments.

fn main() -> std::process::ExitCode {
    sanqi::run_engine()
}
