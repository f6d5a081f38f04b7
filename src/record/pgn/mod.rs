//! PGN: xiangqi as its programs write it, and any other game under a `Variant` tag.

mod lexer;
mod read;
mod write;

pub use lexer::{Lexer, opens_game};
pub use read::{read, read_moves};
pub use write::write;

/// The value of the `Game` tag, by which xiangqi programs know their own files.
const XIANGQI_NAME: &str = "Chinese Chess";

/// What opens a comment that begins with the thinking time.
const TIME_COMMAND: &str = "[%emt ";
