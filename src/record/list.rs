//! Lists of games, one position text a line. Gomoku's pos notation is such a list.

use super::error::Problem;
use super::{ReadError, Record, text};
use crate::game::{Game, MoveError, PositionError, Variant};
use crate::registry::{FAMILIES, with_game};
use crate::xiangqi::{Square, Xiangqi};

/// A text is foreign if none of this many lines at its start looks like a position.
const LINES_TRIED: usize = 100;

pub fn read(
    text: &str,
    hint: Option<Variant>,
) -> Result<impl Iterator<Item = Result<Record, Problem>>, ReadError> {
    let lines = || text::lines(text).map(|(_, line)| line).filter(|line| !line.starts_with('#'));
    let is_position =
        |line| is_fen(line) || read_line(line, hint).err().is_none_or(|error| progress(&error) > 0);
    if lines().next().is_some() && !lines().take(LINES_TRIED).any(is_position) {
        return Err(ReadError::Foreign);
    }
    Ok(lines().map(move |line| Ok(read_line(line, hint)?)))
}

/// Reads a line as the hint's game or, without a hint, as the first game that accepts it.
fn read_line(line: &str, hint: Option<Variant>) -> Result<Record, PositionError> {
    if let Some(variant) = hint.or(is_fen(line).then_some(Xiangqi::VARIANT)) {
        return read_as(variant, line);
    }
    let mut variants: Vec<_> = FAMILIES.iter().map(|family| family.default_variant()).collect();
    // Gomoku would take `h2e2 h9g7` for four stones, so a game with such moves comes first.
    variants.sort_by_key(|&variant| !is_spaced_move_list(variant, line));
    let mut nearest = PositionError::Setup("it fits no game on its usual board".to_owned());
    for variant in variants {
        match read_as(variant, line) {
            Ok(record) => return Ok(record),
            Err(error) if is_spaced_move_list(variant, line) => return Err(error),
            Err(error) if progress(&error) > progress(&nearest) => nearest = error,
            Err(_) => {}
        }
    }
    Err(nearest)
}

fn read_as(variant: Variant, line: &str) -> Result<Record, PositionError> {
    with_game!(variant, G => read_position::<G>(variant, line).map(|game| Record::from_game(&game)))
}

/// Reads a position text, or bare moves from the start.
pub fn read_position<G: Game>(variant: Variant, line: &str) -> Result<G, PositionError> {
    match G::parse(variant, line) {
        Err(PositionError::Setup(_)) if begins_with_move::<G>(variant, line) => {
            let mut game = G::start(variant);
            game.play_all(line.split_whitespace()).map(|()| game)
        }
        parsed => parsed,
    }
}

/// Whether a line has the ten ranks of a xiangqi FEN, valid or not.
fn is_fen(line: &str) -> bool {
    line.split('/').count() == usize::from(Square::RANKS)
}

fn is_spaced_move_list(variant: Variant, line: &str) -> bool {
    line.contains(char::is_whitespace)
        && with_game!(variant, G => begins_with_move::<G>(variant, line))
}

fn begins_with_move<G: Game>(variant: Variant, line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|word| G::start(variant).parse_move(word).is_ok())
}

/// How far a line was understood before it failed: 0 if not at all.
const fn progress(error: &PositionError) -> usize {
    match error {
        PositionError::Move { number, cause: MoveError::Malformed { .. }, .. } => 2 * (*number - 1),
        PositionError::Move { number, .. } => 2 * *number - 1,
        PositionError::TooManyMoves(_) => usize::MAX,
        PositionError::Setup(_) | PositionError::OtherGame(_) => 0,
    }
}
