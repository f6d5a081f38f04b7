//! Answers about positions and games, for people and scripts.

mod draw;

pub(crate) use draw::{draw_svg, draw_text, status};
