//! XQF, the binary format of `XQStudio`: a 1024-byte header, then the move tree depth first.
//!
//! Files above version 10 are scrambled with keys that their header carries.

use std::array;

use encoding_rs::GBK;

use super::Record;
use super::builder::{Builder, FlaggedWalk, Numbering};
use super::error::Problem;
use super::game::Verdict;
use super::piece_list;
use crate::game::Side;
use crate::xiangqi::Square;

const HEADER_SIZE: usize = 1024;
const LAST_PLAIN_VERSION: u8 = 10;
const FIRST_ROTATED_VERSION: u8 = 12;

const VERSION: usize = 0x02;
const MASK: usize = 0x03;
const OR_BYTES: usize = 0x08;
const KEY_BYTES: usize = 0x0c;
const SQUARES: usize = 0x10;
const RESULT: usize = 0x33;

/// The header's strings: tag, offset and size. Each begins with its length.
const STRINGS: [(&str, usize, usize); 11] = [
    ("Title", 0x50, 64),
    ("Event", 0xd0, 64),
    ("Date", 0x110, 16),
    ("Site", 0x120, 16),
    ("Red", 0x130, 16),
    ("Black", 0x140, 16),
    ("TimeControl", 0x150, 64),
    ("RedTime", 0x190, 16),
    ("BlackTime", 0x1a0, 16),
    ("Annotator", 0x1d0, 16),
    ("Author", 0x1e0, 16),
];

/// The constant that the format masks its key stream with.
const STREAM_MASK: &[u8; 32] = b"[(C) Copyright Mr. Dong Shiwei.]";

pub fn is_xqf(bytes: &[u8]) -> bool {
    matches!(bytes, [b'X', b'Q', ..b' ', ..] | [b'X', b'Q'])
}

pub fn read(bytes: &[u8]) -> Result<Record, Problem> {
    let (header, body) =
        bytes.split_first_chunk().ok_or(Problem::Truncated("inside its header"))?;
    let keys = Keys::new(header);
    let body: Vec<u8> = body
        .iter()
        .zip(keys.stream.iter().cycle())
        .map(|(byte, key)| byte.wrapping_sub(*key))
        .collect();
    let mut entries = Entries { rest: &body, keys: &keys };

    // The first entry has no move. It holds the comment on the set-up.
    let root = entries.next()?;
    let mut entry = root.has_continuation.then(|| entries.next()).transpose()?;
    let first_origin = entry.as_ref().and_then(|entry| place(entry.squares[0]));
    let start = piece_list::position(&keys.places(header), first_origin)?;
    let mut builder = Builder::new(start, Numbering::Paired);
    describe(&mut builder.record, header);
    builder.comment(&decode(root.comment));

    let mut walk = FlaggedWalk::default();
    while let Some(Entry { squares, comment, has_continuation, has_alternative }) = entry {
        let parent = builder.cursor();
        let [from, to] = squares;
        piece_list::play(&mut builder, squares.map(place), format_args!("{from} to {to}"))?;
        builder.comment(&decode(comment));
        let goes_on = walk.advance(&mut builder, parent, has_continuation, has_alternative);
        entry = goes_on.then(|| entries.next()).transpose()?;
    }
    Ok(builder.finish())
}

/// Copies the header's strings and result into the record.
fn describe(record: &mut Record, header: &[u8; HEADER_SIZE]) {
    for (tag, offset, size) in STRINGS {
        let length = usize::from(header[offset]).min(size - 1);
        record.set_tag(tag, &decode(&header[offset + 1..][..length]));
    }
    record.verdict = match header[RESULT] {
        1 => Verdict::Win(Side::First),
        2 => Verdict::Win(Side::Second),
        3 => Verdict::Draw,
        _ => Verdict::Unknown,
    };
}

fn decode(bytes: &[u8]) -> String {
    GBK.decode_without_bom_handling(bytes).0.into_owned()
}

fn place(square: u8) -> Option<Square> {
    Square::new(square / 10, square % 10)
}

/// What a file has added to each kind of number. All are zero in a plain file.
#[derive(Default)]
struct Keys {
    version: u8,
    piece: u8,
    from: u8,
    to: u8,
    comment_length: u32,
    stream: [u8; 32],
}

impl Keys {
    fn new(header: &[u8; HEADER_SIZE]) -> Self {
        let version = header[VERSION];
        if version <= LAST_PLAIN_VERSION {
            return Self { version, ..Self::default() };
        }
        let key = |index: usize| header[KEY_BYTES + index];
        let mix = |x: u8, factor: u8| {
            x.wrapping_mul(x).wrapping_mul(54).wrapping_add(221).wrapping_mul(factor)
        };
        let piece = mix(key(1), key(1));
        let from = mix(key(2), piece);
        Self {
            version,
            piece,
            from,
            to: mix(key(3), from),
            comment_length: u32::from(u16::from_be_bytes([key(0), key(1)])) % 32000 + 767,
            stream: array::from_fn(|n| {
                STREAM_MASK[n] & (header[OR_BYTES + n % 4] | (key(n % 4) & header[MASK]))
            }),
        }
    }

    /// Where each of the 32 pieces stands at the start.
    fn places(&self, header: &[u8; HEADER_SIZE]) -> [Option<Square>; 32] {
        let mut places = array::from_fn(|n| place(header[SQUARES + n].wrapping_sub(self.piece)));
        if self.version >= FIRST_ROTATED_VERSION {
            places.rotate_right((usize::from(self.piece) + 1) % 32);
        }
        places
    }
}

/// One stored move.
struct Entry<'a> {
    squares: [u8; 2],
    comment: &'a [u8],
    has_continuation: bool,
    has_alternative: bool,
}

/// The entries still to be read from a body whose key stream has been taken off.
struct Entries<'a> {
    rest: &'a [u8],
    keys: &'a Keys,
}

impl<'a> Entries<'a> {
    fn next(&mut self) -> Result<Entry<'a>, Problem> {
        let [from, to, flags, _] = self.four_bytes()?;
        let (continuation, alternative, has_comment) = if self.keys.version <= LAST_PLAIN_VERSION {
            (0xf0, 0x0f, true)
        } else {
            (0x80, 0x40, flags & 0x20 != 0)
        };
        let length = if has_comment {
            u32::from_le_bytes(self.four_bytes()?).wrapping_sub(self.keys.comment_length)
        } else {
            0
        };
        let comment = self.rest.split_off(..length as usize);
        Ok(Entry {
            squares: [
                from.wrapping_sub(24).wrapping_sub(self.keys.from),
                to.wrapping_sub(32).wrapping_sub(self.keys.to),
            ],
            comment: comment.ok_or(Problem::Truncated("inside a comment"))?,
            has_continuation: flags & continuation != 0,
            has_alternative: flags & alternative != 0,
        })
    }

    fn four_bytes(&mut self) -> Result<[u8; 4], Problem> {
        let bytes;
        (bytes, self.rest) =
            self.rest.split_first_chunk().ok_or(Problem::Truncated("before its last move"))?;
        Ok(*bytes)
    }
}
