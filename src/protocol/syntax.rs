//! What the parsers of all three protocols share: words, numbers and the error.

use std::fmt::{self, Display, Formatter};
use std::num::IntErrorKind;

use thiserror::Error;

use crate::game::excerpt;

/// Why a line is no command or reply.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum ParseError {
    #[error("unknown command '{0}'")]
    Unknown(String),
    #[error("{problem}")]
    Malformed { topic: Topic, problem: String },
}

/// What a malformed line was about, which decides what the engine can no longer rely on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// The start of a game.
    Game,
    Position,
    /// A request for a move, whose sender waits for an answer.
    Search,
    /// The setting of this name.
    Setting(&'static str),
    Other,
}

impl Topic {
    pub fn error(self, problem: impl Display) -> ParseError {
        ParseError::Malformed { topic: self, problem: problem.to_string() }
    }

    /// The error for text that is not what `keyword` takes.
    pub fn expected(self, keyword: &str, wanted: &str, found: &str) -> ParseError {
        self.error(format_args!("{keyword} takes {wanted}, not '{}'", excerpt(found)))
    }
}

/// The first word, and the rest without the space around it.
pub fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

/// A whole number. One too large for 64 bits is a host's way of saying "no limit", and saturates.
pub fn integer(text: &str) -> Option<i64> {
    match text.trim().parse::<i64>() {
        Ok(number) => Some(number),
        Err(error) => match error.kind() {
            IntErrorKind::PosOverflow => Some(i64::MAX),
            IntErrorKind::NegOverflow => Some(i64::MIN),
            _ => None,
        },
    }
}

/// Writes ` name value`, if there is a value.
pub fn write_field(f: &mut Formatter, name: &str, value: Option<impl Display>) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(f, " {name} {value}"))
}

/// Writes the items with a space between each two.
pub fn spaced<T: Display>(items: &[T]) -> impl Display {
    fmt::from_fn(move |f| {
        let mut gaps = std::iter::once("").chain(std::iter::repeat(" "));
        items.iter().zip(&mut gaps).try_for_each(|(item, gap)| write!(f, "{gap}{item}"))
    })
}
