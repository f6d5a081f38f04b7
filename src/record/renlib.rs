//! The libraries of `RenLib`: a 20-byte header, then a move tree on 15 by 15, depth first.

use super::builder::{Builder, FlaggedWalk, Numbering};
use super::error::Problem;
use super::tree::NodeId;
use super::{Record, stones, text};
use crate::game::{Game, MoveError, Variant};
use crate::gomoku::{Gomoku, Point, Rule};

const MAGIC: &[u8] = b"\xffRenLib\xff";
const HEADER_SIZE: usize = 20;
const BOARD_SIZE: u8 = 15;

const SIBLING_FOLLOWS: u8 = 0x80;
const NO_CHILD: u8 = 0x40;
/// Early versions flagged a comment with the higher of these bits.
const COMMENT: u8 = 0x28;
const LABEL: u8 = 0x01;

pub fn is_renlib(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

pub fn read(bytes: &[u8], hint: Option<Variant>) -> Result<Record, Problem> {
    let mut rest = bytes.get(HEADER_SIZE..).ok_or(Problem::Truncated("inside its header"))?;
    let variant = match stones::gomoku_hint(hint) {
        Some(hint) => hint,
        None => Rule::Renju.variant(BOARD_SIZE)?,
    };
    let mut builder = Builder::new(Gomoku::start(variant), Numbering::Single);
    let mut walk = FlaggedWalk::default();
    let mut goes_on = !rest.is_empty();
    while goes_on {
        let [code, flags] = take_pair(&mut rest)?;
        let has_child = flags & NO_CHILD == 0;
        let parent = builder.cursor();
        if let Some(square) = code.checked_sub(1) {
            let (x, y) = (square % 16, square / 16);
            let written = format_args!("{}{}", char::from(b'a' + x), y + 1);
            stones::play(&mut builder, Point::new(x, y), written)?;
        } else if has_child && parent != NodeId::ROOT {
            return Err(
                builder.refuse("pass", MoveError::Illegal("a game cannot go on after a pass"))
            );
        }
        if flags & LABEL != 0 {
            take_pair(&mut rest)?;
        }
        for _ in [COMMENT, LABEL].into_iter().filter(|kind| flags & kind != 0) {
            // A backspace separates a comment's title from its body.
            builder.comment(&text::decode(take_string(&mut rest)?).replace('\u{8}', "\n"));
        }
        goes_on = walk.advance(&mut builder, parent, has_child, flags & SIBLING_FOLLOWS != 0);
    }
    Ok(builder.finish())
}

fn take_pair(rest: &mut &[u8]) -> Result<[u8; 2], Problem> {
    let pair;
    (pair, *rest) = rest.split_first_chunk().ok_or(Problem::Truncated("before its last move"))?;
    Ok(*pair)
}

/// Takes a string that ends with a zero and is padded to an even length.
fn take_string<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8], Problem> {
    let length = rest.iter().position(|&byte| byte == 0).unwrap_or(rest.len());
    let padded = rest.split_off(..(length + 1).next_multiple_of(2));
    Ok(&padded.ok_or(Problem::Truncated("inside a comment"))?[..length])
}
