//! What the gomoku formats share: how a rule is named, and how a stone is placed.

use std::fmt::Display;

use super::builder::Builder;
use super::error::Problem;
use crate::game::{Game, MoveError, Variant};
use crate::gomoku::{Gomoku, Point, Rule};

/// The rule that a file names, as a word, a Gomocup league such as `Freestyle15`, or a number.
pub fn named_rule(name: &str) -> Option<Rule> {
    let name = name.trim().to_ascii_lowercase();
    let is = |word| name.starts_with(word);
    match name.as_str() {
        "0" => Some(Rule::Freestyle),
        "1" => Some(Rule::Standard),
        "2" | "4" | "rif" => Some(Rule::Renju),
        "8" | "caro6" => Some(Rule::Caro6),
        "9" => Some(Rule::Caro),
        _ if is("freestyle") || is("fastgame") => Some(Rule::Freestyle),
        _ if is("standard") => Some(Rule::Standard),
        _ if is("renju") => Some(Rule::Renju),
        _ if is("caro") => Some(Rule::Caro),
        _ => None,
    }
}

/// The hint, if it is a variant of gomoku.
pub fn gomoku_hint(hint: Option<Variant>) -> Option<Variant> {
    hint.filter(|hint| hint.belongs_to(Gomoku::FAMILY))
}

/// The variant on this board with the file's rule, or else the hint's, or else freestyle.
pub fn variant(rule: Option<Rule>, size: u8, hint: Option<Variant>) -> Result<Variant, Problem> {
    Ok(match (rule, gomoku_hint(hint)) {
        (None, Some(hint)) => Variant::new(hint.name(), Some(size))?,
        (rule, _) => rule.unwrap_or(Rule::Freestyle).variant(size)?,
    })
}

/// Plays a stone, where `None` is a point beyond every board. An error quotes it as `written`.
pub fn play(
    builder: &mut Builder<Gomoku>,
    point: Option<Point>,
    written: impl Display,
) -> Result<(), Problem> {
    match point {
        Some(point) => builder.play(point, written),
        None => Err(builder.refuse(written, MoveError::Illegal("the point is off the board"))),
    }
}
