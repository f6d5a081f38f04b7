//! psq, the format of Piskvork and Gomocup: a header, a line for each stone, then an ending.
//!
//! The ending has the two names, a code, and in Gomocup's files a line with result and league.

use std::fmt::Write;
use std::iter;
use std::time::Duration;

use super::builder::{Builder, Numbering};
use super::error::Problem;
use super::game::Verdict;
use super::{Dropped, Record, WriteError, Written, stones, text};
use crate::game::{Game, MoveError, Side, Variant, excerpt};
use crate::gomoku::{Gomoku, Point, Rule};

const MAGIC: &str = "Piskvorky";

pub fn is_header(line: &str) -> bool {
    text::strip_prefix_any_case(line, MAGIC).is_some()
}

pub fn read(text: &str, hint: Option<Variant>) -> impl Iterator<Item = Result<Record, Problem>> {
    let mut lines = text::lines(text).map(|(_, line)| line).peekable();
    iter::from_fn(move || {
        let header = lines.find(|line| is_header(line))?;
        let body: Vec<_> = iter::from_fn(|| lines.next_if(|line| !is_header(line))).collect();
        let is_cut = lines.peek().is_none() && !text.ends_with(['\n', '\r']);
        Some(read_game(header, &body, is_cut, hint))
    })
}

/// `is_cut` says that the last line has no line end, as when a file stops short.
fn read_game(
    header: &str,
    body: &[&str],
    is_cut: bool,
    hint: Option<Variant>,
) -> Result<Record, Problem> {
    let (size, starter) = read_header(header).ok_or_else(|| {
        if is_cut && body.is_empty() {
            Problem::Truncated("inside its header")
        } else {
            Problem::Malformed(format!("the header gives no square board: {}", excerpt(header)))
        }
    })?;
    let (moves, ending) = body.split_at(body.len() - ending_length(body));
    if is_cut && ending.is_empty() && moves.last().is_some_and(|last| is_partial(last, moves[0])) {
        return Err(Problem::Truncated("inside a move"));
    }
    let league = ending.last().and_then(|line| read_league(line));
    let rule = league.and_then(|(_, name)| stones::named_rule(name));
    let start = Gomoku::start(stones::variant(rule, size, hint)?);
    let mut builder = Builder::new(start, Numbering::Single);
    for line in moves {
        let malformed = MoveError::Malformed { example: "8,8,0" };
        let (point, time) = read_stone(line).ok_or_else(|| builder.refuse(line, malformed))?;
        stones::play(&mut builder, point, line)?;
        builder.time(time);
    }
    let mut record = builder.finish();

    let names = ending.iter().take_while(|line| is_name(line));
    for (side, name) in [starter, !starter].into_iter().zip(names) {
        let quoted = name.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
        record.set_player(side, quoted.unwrap_or(name));
    }
    // The board is the better witness: the result line depends on guessing the opening's length.
    if let (Some((result, _)), Verdict::Unknown) = (league, record.verdict) {
        let first = first_after_opening(&record);
        record.set_winner([None, Some(first), Some(!first)][result]);
    }
    Ok(record)
}

/// The board size, and the side that the player named first had.
fn read_header(header: &str) -> Option<(u8, Side)> {
    let mut fields = text::strip_prefix_any_case(header, MAGIC)?.split(',').map(str::trim);
    let (width, height) = fields.next()?.split_once(['x', 'X'])?;
    let size = width.trim().parse().ok().filter(|_| width.trim() == height.trim())?;
    Some((size, if fields.nth(1) == Some("1") { Side::Second } else { Side::First }))
}

/// The number of lines after the last stone.
fn ending_length(body: &[&str]) -> usize {
    body.iter().rev().take_while(|line| !looks_like_stone(line)).count()
}

fn looks_like_stone(line: &str) -> bool {
    let is_number = |field: &str| field.trim().parse::<i64>().is_ok();
    let is_whole = line.split(',').count() == 3 && line.split(',').any(is_number);
    let is_whole = is_whole && !line.starts_with('"');
    is_whole || (line.contains(',') && line.split(',').all(|f| f.is_empty() || is_number(f)))
}

/// Whether a stone's line has less in it than the first one.
fn is_partial(line: &str, first: &str) -> bool {
    line.ends_with(',') || line.split(',').count() < first.split(',').count()
}

/// The point, unless it is beyond every board, and the thinking time.
fn read_stone(line: &str) -> Option<(Option<Point>, Duration)> {
    let mut numbers = line.split(',').map(|field| field.trim().parse::<i64>().ok());
    let (x, y) = (numbers.next()??, numbers.next()??);
    let millis = numbers.next().unwrap_or(Some(0))?;
    let from_zero = |number: i64| u8::try_from(number).ok()?.checked_sub(1);
    let point = from_zero(x).zip(from_zero(y)).and_then(|(x, y)| Point::new(x, y));
    Some((point, Duration::from_millis(millis.try_into().unwrap_or(0))))
}

/// Whether a line of the ending is neither its code nor its league.
fn is_name(line: &str) -> bool {
    line.parse::<i32>().is_err() && read_league(line).is_none()
}

/// Gomocup's last line: 0 for a draw or 1 or 2 for the winner, and the league.
fn read_league(line: &str) -> Option<(usize, &str)> {
    let (result, league) = line.split_once(',')?;
    Some((result.parse().ok().filter(|&result| result <= 2)?, league))
}

/// The side that Gomocup calls 1: the first to move after the opening, whose stones took no time.
fn first_after_opening(record: &Record) -> Side {
    let tree = &record.tree;
    let opening = tree.main_line().skip(1).take_while(|&node| tree.millis(node) == 0).count();
    Side::BOTH[opening % 2]
}

pub fn write(record: &Record) -> Result<Written, WriteError> {
    if record.setup.is_some() {
        return Err(WriteError::Setup);
    }
    let (variant, tree) = (record.variant(), &record.tree);
    let mut text = format!("{MAGIC} {0}x{0}, 11:11, 0\r\n", variant.size());
    for node in tree.main_line().skip(1) {
        let point: Point = tree.move_to(node);
        let _ = write!(text, "{},{},{}\r\n", point.x() + 1, point.y() + 1, tree.millis(node));
    }
    for side in Side::BOTH {
        let name = record.player(side).unwrap_or("?");
        let needs_quotes =
            !is_name(name) || looks_like_stone(name) || is_header(name) || name.starts_with('"');
        let quote = if needs_quotes { "\"" } else { "" };
        let _ = write!(text, "{quote}{name}{quote}\r\n");
    }
    text.push_str("-1\r\n");
    let result = match record.verdict {
        Verdict::Unknown => None,
        Verdict::Draw => Some(0),
        Verdict::Win(side) => Some(if side == first_after_opening(record) { 1 } else { 2 }),
    };
    if let Some(result) = result {
        let _ = write!(text, "{result},{}\r\n", variant.name());
    }
    let on_board = Verdict::on_board(&record.final_position::<Gomoku>());
    let is_freestyle = Rule::Freestyle.variant(variant.size()) == Ok(variant);
    let losses = [
        (Dropped::Tags, record.tags().next().is_some()),
        (Dropped::Result, on_board != Verdict::Unknown && on_board != record.verdict),
        (Dropped::Comments, tree.has_comments()),
        (Dropped::Variations, tree.has_variations()),
        (Dropped::Rule, result.is_none() && !is_freestyle),
    ];
    Ok(Written::new(text, &losses))
}
