//! From bytes to records: tells the formats apart and numbers the games.

use std::fs::File;
use std::io::Read;
use std::iter;
use std::path::Path;

use super::error::Problem;
use super::{
    GameError, MAX_BYTES, MAX_GAMES, ReadError, Record, dhtmlxq, list, pgn, playok, psq, renlib,
    sgf, text, xqf,
};
use crate::game::Variant;

/// A format shows itself within this many bytes of the start of its file.
const HEAD: usize = 64 << 10;

/// The formats that a file can be recognised as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    Xqf,
    RenLib,
    Psq,
    Sgf,
    PlayOk,
    Pgn,
    DhtmlXq,
    /// Text with no mark of a format, which may be a list of positions.
    PlainText,
    Binary,
}

impl Source {
    fn of(bytes: &[u8]) -> Self {
        if xqf::is_xqf(bytes) {
            return Self::Xqf;
        }
        if renlib::is_renlib(bytes) {
            return Self::RenLib;
        }
        let head = text::decode(&bytes[..bytes.len().min(HEAD)]);
        // Padding at the end is harmless, but no text has a zero byte in its midst.
        if head.trim_end_matches('\0').contains('\0') {
            return Self::Binary;
        }
        // The first line that bears a mark decides, since a comment may quote another format.
        let marked = text::lines(&head).find_map(|(_, line)| Self::marked_by(line));
        marked.unwrap_or(Self::PlainText)
    }

    fn marked_by(line: &str) -> Option<Self> {
        if line.starts_with('#') {
            None
        } else if psq::is_header(line) {
            Some(Self::Psq)
        } else if sgf::opens_game(line) {
            Some(Self::Sgf)
        } else if playok::is_header(line) {
            Some(Self::PlayOk)
        } else if pgn::opens_game(line) {
            Some(Self::Pgn)
        } else {
            dhtmlxq::has_field(line).then_some(Self::DhtmlXq)
        }
    }
}

/// Whether a file that begins like this is a game record, as against a list of positions.
pub fn is_record(head: &[u8]) -> bool {
    !matches!(Source::of(head), Source::PlainText | Source::Binary)
}

impl Record {
    /// Reads every game of a file's contents. The format and the encoding are detected.
    ///
    /// `hint` supplies the rule and the board size where the file gives none.
    ///
    /// # Errors
    /// If the contents are empty, foreign or beyond a limit. A faulty game is no such error: it
    /// has an error in its own place in the list.
    pub fn read(
        bytes: &[u8],
        hint: Option<Variant>,
    ) -> Result<Vec<Result<Self, GameError>>, ReadError> {
        if bytes.len() > MAX_BYTES {
            return Err(ReadError::TooLarge);
        }
        match Source::of(bytes) {
            Source::Xqf => numbered(iter::once(xqf::read(bytes))),
            Source::RenLib => numbered(iter::once(renlib::read(bytes, hint))),
            Source::Psq => numbered(psq::read(&text::decode(bytes), hint)),
            Source::Sgf => numbered(sgf::read(&sgf::decode(bytes), hint)),
            Source::PlayOk => numbered(playok::read(&text::decode(bytes))),
            Source::Pgn => numbered(pgn::read(&text::decode(bytes), hint)),
            Source::DhtmlXq => numbered(dhtmlxq::read(&text::decode(bytes))),
            Source::PlainText => numbered(list::read(&text::decode(bytes), hint)?),
            Source::Binary => Err(ReadError::Foreign),
        }
    }

    /// Opens a file and [`read`](Self::read)s it.
    ///
    /// # Errors
    /// As for `read`, and if the file cannot be opened.
    pub fn load(
        path: impl AsRef<Path>,
        hint: Option<Variant>,
    ) -> Result<Vec<Result<Self, GameError>>, ReadError> {
        let file = File::open(path)?;
        if file.metadata()?.len() > MAX_BYTES as u64 {
            return Err(ReadError::TooLarge);
        }
        Self::read_stream(file, hint)
    }

    /// Reads a stream to its end, or until it has passed the size limit.
    pub(crate) fn read_stream(
        stream: impl Read,
        hint: Option<Variant>,
    ) -> Result<Vec<Result<Self, GameError>>, ReadError> {
        let mut bytes = Vec::new();
        stream.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Self::read(&bytes, hint)
    }
}

fn numbered(
    games: impl Iterator<Item = Result<Record, Problem>>,
) -> Result<Vec<Result<Record, GameError>>, ReadError> {
    let games: Vec<_> = (1..=MAX_GAMES + 1)
        .zip(games)
        .map(|(game, record)| record.map_err(|problem| GameError { game, problem }))
        .collect();
    match games.len() {
        0 => Err(ReadError::Empty),
        1..=MAX_GAMES => Ok(games),
        _ => Err(ReadError::TooManyGames),
    }
}
