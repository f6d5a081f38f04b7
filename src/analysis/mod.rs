//! Answers about positions and games, for people and scripts.

mod batch;
mod draw;
mod input;
mod notation;

pub(crate) use batch::{Batch, Job};
pub(crate) use draw::svg::escape;
pub(crate) use draw::{draw_svg, draw_text, status};
pub(crate) use input::{At, Input, Place, Task};
pub(crate) use notation::{moves_json, score_json, score_text};
