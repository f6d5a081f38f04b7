//! The Gomocup protocol, with Yixin-Board's extensions and sanqi's own for the RIF opening.

mod command;
mod parser;
mod reply;

pub use command::{Command, Key, Owner, Setting, Stone, Xy};
pub use reply::Reply;
