//! The list of 32 squares by which XQF and `DhtmlXQ` give a xiangqi set-up.

use std::fmt::Display;

use super::builder::Builder;
use super::error::Problem;
use crate::game::{MoveError, PositionError, Side};
use crate::xiangqi::{Move, Piece, Square, Xiangqi};

/// The piece that each entry of the list places.
const PIECES: &str = "RNBAKABNRCCPPPPPrnbakabnrccppppp";

/// The position with the pieces on these squares. Neither format says whose turn it is, so the
/// turn goes to the piece on `first_origin`, where the first move starts.
pub fn position(
    squares: &[Option<Square>; 32],
    first_origin: Option<Square>,
) -> Result<Xiangqi, PositionError> {
    let mut placement = [None; Square::COUNT];
    for (square, piece) in squares.iter().zip(PIECES.chars().filter_map(Piece::from_letter)) {
        if let Some(square) = square
            && placement[square.index()].replace(piece).is_some()
        {
            return Err(PositionError::Setup(format!("two pieces stand on {square}")));
        }
    }
    let with_turn = |side| Xiangqi::from_pieces(&placement, side);
    match first_origin.and_then(|square| placement[square.index()]) {
        Some(mover) => with_turn(mover.side()),
        None => with_turn(Side::First).or_else(|error| with_turn(Side::Second).or(Err(error))),
    }
}

/// Plays a move between two squares. If either is off the board, the error quotes `stored`.
pub fn play(
    builder: &mut Builder<Xiangqi>,
    squares: [Option<Square>; 2],
    stored: impl Display,
) -> Result<(), Problem> {
    match squares {
        [Some(from), Some(to)] => builder.play(Move::new(from, to), Move::new(from, to)),
        _ => Err(builder.refuse(stored, MoveError::Illegal("the move leaves the board"))),
    }
}
