//! `analyze`, `eval`, `solve`, `review` and `show`, run as a user runs them.

mod analyze;
mod eval;
mod proofs;
mod review;
mod show;
mod solve;
mod xiangqi;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use serde_json::Value;

/// Runs sanqi with arguments that hold no spaces, and then those in `more`.
fn sanqi(arguments: &str, more: &[&str], input: impl Into<Vec<u8>>) -> Assert {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sanqi"));
    command.args(arguments.split(' ')).args(more).write_stdin(input).assert()
}

fn stdout(run: &Assert) -> &str {
    str::from_utf8(&run.get_output().stdout).unwrap()
}

fn stderr(run: &Assert) -> &str {
    str::from_utf8(&run.get_output().stderr).unwrap()
}

fn json_lines(run: &Assert) -> Vec<Value> {
    stdout(run).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
