//! UCI and UCCI, two dialects of one protocol. Moves and positions stay text here, so that the
//! same messages serve every game.

mod command;
mod reply;

pub use command::{Command, Go, SideClock};
pub use reply::{Gesture, OptionKind, OptionLine, Reply};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Uci,
    Ucci,
}

impl Dialect {
    /// The dialect's name, which is also the host's first command.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Uci => "uci",
            Self::Ucci => "ucci",
        }
    }
}
