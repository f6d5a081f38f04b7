//! `DhtmlXQ`, the forum markup of dpxq.com: fields such as `[DhtmlXQ_movelist]7747[/DhtmlXQ_movelist]`.

use std::collections::BTreeMap;
use std::{array, iter};

use super::builder::{Builder, Numbering};
use super::error::Problem;
use super::piece_list;
use super::tree::NodeId;
use super::{Record, text};
use crate::game::excerpt;
use crate::xiangqi::{Square, Xiangqi};

const OPEN: &str = "[DhtmlXQ";
const CLOSE: &str = "[/DhtmlXQ";

/// The set-up of a game that gives none.
const USUAL_SETUP: &str = "0919293949596979891777062646668600102030405060708012720323436383";

/// The fields that are tags, with the tags' names.
const TAGS: [(&str, &str); 16] = [
    ("title", "Title"),
    ("event", "Event"),
    ("date", "Date"),
    ("place", "Site"),
    ("round", "Round"),
    ("red", "Red"),
    ("redteam", "RedTeam"),
    ("redrating", "RedElo"),
    ("black", "Black"),
    ("blackteam", "BlackTeam"),
    ("blackrating", "BlackElo"),
    ("result", "Result"),
    ("open", "Opening"),
    ("timerule", "TimeControl"),
    ("remark", "Annotator"),
    ("author", "Author"),
];

/// A game's fields, by their names in lower case.
type Fields<'a> = BTreeMap<String, &'a str>;

pub fn has_field(line: &str) -> bool {
    text::split_once_any_case(line, OPEN).is_some()
}

pub fn read(mut rest: &str) -> impl Iterator<Item = Result<Record, Problem>> {
    iter::from_fn(move || {
        let (_, after) = text::split_once_any_case(rest, OPEN)?;
        rest = &rest[rest.len() - after.len() - OPEN.len()..];
        Some(take_fields(&mut rest).and_then(|fields| read_game(&fields)))
    })
}

/// Takes one game's fields from a text that begins with its opening mark or its first field.
fn take_fields<'a>(rest: &mut &'a str) -> Result<Fields<'a>, Problem> {
    let mut fields = Fields::new();
    let enclosed = text::strip_prefix_any_case(rest, "[DhtmlXQ]").inspect(|after| *rest = after);
    // The field being read, and the text from the start of its value.
    let mut open: Option<(&str, &str)> = None;
    while let Some(at) = rest.find('[') {
        *rest = &rest[at..];
        if text::strip_prefix_any_case(rest, "[DhtmlXQ]").is_some() {
            break;
        }
        if let Some(after) = text::strip_prefix_any_case(rest, CLOSE) {
            // Real files close some fields under another name, so any name will do.
            if let Some((name, value)) = open.take() {
                fields.insert(name.to_ascii_lowercase(), &value[..value.len() - rest.len()]);
            }
            if after.starts_with(']') {
                *rest = after;
                return Ok(fields);
            }
        } else if let Some(after) = text::strip_prefix_any_case(rest, "[DhtmlXQ_") {
            let value = after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
            open = value.strip_prefix(']').map(|rest| (&after[..after.len() - value.len()], rest));
        }
        *rest = &rest[1..];
    }
    if enclosed.is_some() || open.is_some() || fields.is_empty() {
        return Err(Problem::Truncated("before [/DhtmlXQ]"));
    }
    Ok(fields)
}

/// The main line or a branch, as it lies in the tree.
struct Line {
    /// The ply that its first node stands at.
    start: usize,
    /// The position that it leaves from, then the position after each of its moves.
    nodes: Vec<NodeId>,
}

impl Line {
    fn after_ply(&self, ply: usize) -> Option<NodeId> {
        self.nodes.get(ply.checked_sub(self.start)?).copied()
    }
}

fn read_game(fields: &Fields) -> Result<Record, Problem> {
    let field = |name: &str| fields.get(name).map(|value| value.trim()).filter(|v| !v.is_empty());
    let main_line = squares(field("movelist").unwrap_or_default(), "movelist")?;
    let setup = squares(field("binit").unwrap_or(USUAL_SETUP), "binit")?;
    if setup.len() != 32 {
        return Err(Problem::Malformed(format!("binit has {} squares, not 32", setup.len())));
    }
    let places = array::from_fn(|index| place(setup[index]));
    let start = piece_list::position(&places, main_line.first().copied().and_then(place))?;
    let mut builder = Builder::new(start, Numbering::Paired);
    for (name, tag) in TAGS {
        builder.record.set_tag(tag, field(name).unwrap_or_default());
    }

    let mut lines = BTreeMap::from([(0, play_line(&mut builder, &main_line)?)]);
    // A branch is numbered after the line that it leaves.
    let mut branches: Vec<_> = numbered_fields(fields, "move_").collect();
    branches.sort_by_key(|(numbers, ..)| numbers.last().copied());
    for (numbers, name, moves) in branches {
        let [parent, ply, number] = numbers[..] else { continue };
        let fork = lines.get(&parent).and_then(|line| line.after_ply(ply.checked_sub(1)?));
        builder.go_to(fork.ok_or_else(|| {
            Problem::Malformed(format!("{} branches from no move", excerpt(name)))
        })?);
        lines.insert(number, play_line(&mut builder, &squares(moves, name)?)?);
    }
    for (numbers, _, comment) in numbered_fields(fields, "comment") {
        let (line, ply) = match numbers[..] {
            [ply] => (0, ply),
            [line, ply] => (line, ply),
            _ => continue,
        };
        // A note on a move that was since deleted is kept, at the head of the game.
        let node = lines.get(&line).and_then(|line| line.after_ply(ply)).unwrap_or(NodeId::ROOT);
        builder.record.tree.add_comment(node, &comment.replace("||", "\n"));
    }
    Ok(builder.finish())
}

/// The fields named by a prefix and numbers, such as `move_0_5_1`: numbers, name and value.
fn numbered_fields<'a>(
    fields: &'a Fields,
    prefix: &'a str,
) -> impl Iterator<Item = (Vec<usize>, &'a str, &'a str)> {
    fields.iter().filter_map(move |(name, value)| {
        let numbers = name.strip_prefix(prefix)?.split('_').map(|number| number.parse().ok());
        Some((numbers.collect::<Option<_>>()?, name.as_str(), *value))
    })
}

fn play_line(builder: &mut Builder<Xiangqi>, squares: &[u8]) -> Result<Line, Problem> {
    let start = builder.record.tree.ply(builder.cursor());
    let mut nodes = vec![builder.cursor()];
    let (moves, []) = squares.as_chunks() else { return Err(Problem::Truncated("inside a move")) };
    for &[from, to] in moves {
        piece_list::play(builder, [from, to].map(place), format_args!("{from:02}{to:02}"))?;
        nodes.push(builder.cursor());
    }
    Ok(Line { start, nodes })
}

/// Reads a field of two-digit numbers.
fn squares(value: &str, name: &str) -> Result<Vec<u8>, Problem> {
    let digits: Vec<u8> = value.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    match digits.as_chunks() {
        (pairs, []) if digits.iter().all(u8::is_ascii_digit) => {
            Ok(pairs.iter().map(|[tens, units]| (tens - b'0') * 10 + (units - b'0')).collect())
        }
        _ => Err(Problem::Malformed(format!("{} is not pairs of digits", excerpt(name)))),
    }
}

/// A square is its file, then its row counted from Black's side.
fn place(square: u8) -> Option<Square> {
    Square::new(square / 10, 9 - square % 10)
}
