//! Saving and loading a game.

use std::fs::OpenOptions;
use std::io::{ErrorKind, Write};
use std::path::Path;

use crate::game::Variant;
use crate::record::{Dropped, Format, Notation, Record};

/// Writes a record in the format that the file's name asks for, and says what that leaves out.
pub fn save(record: &Record, path: &Path, replace: bool) -> Result<Vec<Dropped>, String> {
    let failure =
        |cause: &dyn ToString| format!("cannot save {}: {}", path.display(), cause.to_string());
    let formats = [Format::Pgn(Notation::default()), Format::Sgf, Format::Psq, Format::Moves];
    let ending = path.extension().unwrap_or_default();
    let named = formats.into_iter().find(|format| ending.eq_ignore_ascii_case(format.extension()));
    let format = named.unwrap_or(Format::usual(record.variant()));
    let written = record.write(format).map_err(|error| failure(&error))?;
    let mut options = OpenOptions::new();
    options.write(true).create(true).truncate(true).create_new(!replace);
    match options.open(path).and_then(|mut file| file.write_all(written.text.as_bytes())) {
        Ok(()) => Ok(written.dropped),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            Err(failure(&"it exists; save! replaces it"))
        }
        Err(error) => Err(failure(&error)),
    }
}

/// The first game of a file. `hint` supplies the rule and size where the file gives none.
pub fn load(path: &Path, hint: Option<Variant>) -> Result<Record, String> {
    let failure =
        |cause: &dyn ToString| format!("cannot load {}: {}", path.display(), cause.to_string());
    let games = Record::load(path, hint).map_err(|error| failure(&error))?;
    let first = games.into_iter().next().ok_or_else(|| failure(&"it holds no game"))?;
    first.map_err(|error| failure(&error))
}
