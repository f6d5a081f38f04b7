//! The files that commands read and write, where `-` is a standard stream.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::UsageError;
use crate::game::Variant;
use crate::record::{GameError, ReadError, Record};

/// Every game of a file.
pub fn read_records(
    path: &Path,
    hint: Option<Variant>,
) -> Result<Vec<Result<Record, GameError>>, ReadError> {
    if is_dash(path) {
        Record::read_stream(io::stdin().lock(), hint)
    } else {
        Record::load(path, hint)
    }
}

/// Refuses an output, or with `None` a standard output, that is one of the inputs.
pub fn check_output(output: Option<&Path>, inputs: &[PathBuf]) -> Result<(), UsageError> {
    let Some(target) = regular_file(output, Handle::stdout) else { return Ok(()) };
    let is_target = |input: &&PathBuf| {
        let path = Some(input.as_path()).filter(|path| !is_dash(path));
        regular_file(path, Handle::stdin).as_ref() == Some(&target)
    };
    inputs.iter().find(is_target).map_or(Ok(()), |input| {
        Err(UsageError(format!("the output is the input {}; write elsewhere", name(input))))
    })
}

/// The identity of the file at a path, or behind a standard stream, whatever links lead to it.
fn regular_file(path: Option<&Path>, stream: fn() -> io::Result<Handle>) -> Option<Handle> {
    let handle = match path {
        // Opening a named pipe would wait for its other end.
        Some(path) if !path.is_file() => return None,
        Some(path) => Handle::from_path(path),
        None => stream(),
    };
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|about| about.is_file()))
}

pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn name(path: &Path) -> String {
    if is_dash(path) { "standard input".to_owned() } else { path.display().to_string() }
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Prints a line on standard error. If that is closed, the work is still worth finishing.
pub fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}
