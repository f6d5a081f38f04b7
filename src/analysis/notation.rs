//! How scores and lines are written, for people and for scripts.

use serde_json::{Value, json};

use crate::game::Move;
use crate::search::Score;

/// `{"cp": points}` or `{"mate": moves}`.
pub fn score_json(score: Score) -> Value {
    score.mate().map_or_else(|| json!({ "cp": score.0 }), |moves| json!({ "mate": moves }))
}

/// `+35`, or `-M4` for a loss in four moves.
pub fn score_text(score: Score) -> String {
    match score.mate() {
        Some(moves) => format!("{}M{}", if score.is_win() { '+' } else { '-' }, moves.abs()),
        None => format!("{:+}", score.0),
    }
}

/// An array of moves in coordinate notation.
pub fn moves_json<M: Move>(moves: &[M]) -> Value {
    moves.iter().map(M::to_string).collect()
}
