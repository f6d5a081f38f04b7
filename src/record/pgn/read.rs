//! Reads PGN games from the lexer's tags and tokens.

use std::iter;
use std::time::Duration;

use super::lexer::{Lexer, Tag, Token};
use super::{TIME_COMMAND, XIANGQI_NAME};
use crate::game::{Game, MoveError, Variant, excerpt};
use crate::record::builder::{Builder, Numbering};
use crate::record::error::Problem;
use crate::record::game::Verdict;
use crate::record::tree::NodeId;
use crate::record::{MAX_DEPTH, Record};
use crate::registry::with_game;
use crate::xiangqi::Xiangqi;
use crate::xiangqi::notation::MoveTextError;

pub fn read(text: &str, hint: Option<Variant>) -> impl Iterator<Item = Result<Record, Problem>> {
    let mut lexer = Lexer::new(text);
    iter::from_fn(move || {
        while lexer.seek_game() {
            let game = read_game(&mut lexer, hint).transpose();
            // After an error, the rest of the game's tokens are still to come.
            lexer.by_ref().for_each(drop);
            if game.is_some() {
                return game;
            }
        }
        None
    })
}

/// Reads one game, or nothing if there is only a stray comment.
fn read_game(lexer: &mut Lexer, hint: Option<Variant>) -> Result<Option<Record>, Problem> {
    let tags = lexer.tags()?;
    let variant = variant_of(&tags, hint)?;
    let record = with_game!(variant, G => read_as::<G>(variant, &tags, lexer));
    let record = record.map_err(|problem| match problem {
        Problem::Move { .. } | Problem::Position(_) if looks_like_chess(&tags, hint) => {
            Problem::Chess(Box::new(problem))
        }
        problem => problem,
    })?;
    Ok((!tags.is_empty() || record.tree.next(NodeId::ROOT).is_some()).then_some(record))
}

/// Whether the tags are those that chess sites write. Their `Standard` is no rule of gomoku.
fn looks_like_chess(tags: &[Tag], hint: Option<Variant>) -> bool {
    let has = |name| value_of(tags, name).is_some();
    let is_unnamed = hint.is_none_or(|hint| hint == Xiangqi::VARIANT)
        && value_of(tags, "Variant").is_none_or(|name| name == "Standard");
    is_unnamed && has("White") && !has("Game") && !has("BoardSize")
}

fn read_as<G: Game>(variant: Variant, tags: &[Tag], lexer: &mut Lexer) -> Result<Record, Problem> {
    let start = match value_of(tags, "FEN") {
        Some(setup) => G::parse(variant, setup)?,
        None => G::start(variant),
    };
    let mut builder = Builder::new(start, Numbering::Paired);
    for (name, value) in tags {
        builder.record.set_tag(name, value);
    }
    read_moves(&mut builder, lexer)?;
    Ok(builder.finish())
}

fn value_of<'a>(tags: &'a [Tag], name: &str) -> Option<&'a str> {
    let (_, value) = tags.iter().find(|(held, _)| held.eq_ignore_ascii_case(name))?;
    Some(value.trim()).filter(|value| !value.is_empty())
}

/// The variant that the tags name, or else the hint, or else xiangqi.
fn variant_of(tags: &[Tag], hint: Option<Variant>) -> Result<Variant, Problem> {
    let xiangqi = Xiangqi::VARIANT;
    let is_xiangqi = |name: &str| name.eq_ignore_ascii_case(XIANGQI_NAME);
    if value_of(tags, "Game").is_some_and(is_xiangqi) {
        return Ok(xiangqi);
    }
    match value_of(tags, "Variant") {
        Some(name) if is_xiangqi(name) => Ok(xiangqi),
        Some(name) => {
            let usual = Variant::new(name, None)?;
            let size = match value_of(tags, "BoardSize") {
                Some(size) => Some(size.parse().map_err(|_| {
                    Problem::Malformed(format!("'{}' is no board size", excerpt(size)))
                })?),
                None => hint.filter(|hint| hint.belongs_to(usual.family())).map(Variant::size),
            };
            Ok(Variant::new(name, size)?)
        }
        None if value_of(tags, "Red").is_some() => Ok(xiangqi),
        None => Ok(hint.unwrap_or(xiangqi)),
    }
}

/// Reads moves, comments, variations and the result, up to the end of the lexer's game.
pub fn read_moves<G: Game>(builder: &mut Builder<G>, lexer: &mut Lexer) -> Result<(), Problem> {
    // For each open variation, the move that it is an alternative to.
    let mut resume = Vec::new();
    // The comments that open a variation wait for its first move.
    let mut leading: Option<Vec<&str>> = None;
    while let Some(token) = lexer.next() {
        match token? {
            Token::Move(text) => {
                builder.play_text(text).map_err(|problem| match problem {
                    Problem::Move {
                        cause: MoveTextError::Move(MoveError::Malformed { .. }),
                        ..
                    } if lexer.is_at_end() => Problem::Truncated("inside a move"),
                    problem => problem,
                })?;
                leading.take().into_iter().flatten().for_each(|text| builder.comment(text));
            }
            Token::Comment(text) => match (&mut leading, split_time(text)) {
                (Some(comments), _) => comments.push(text),
                (None, Some((time, text))) => {
                    builder.time(time);
                    builder.comment(text);
                }
                (None, None) => builder.comment(text),
            },
            Token::Open if resume.len() >= MAX_DEPTH => return Err(Problem::TooDeep),
            Token::Open => {
                let replaced = builder.cursor();
                resume.push(replaced);
                if leading.is_none() {
                    let fork = builder.record.tree.parent(replaced).ok_or_else(|| {
                        Problem::Malformed("a variation comes before the first move".to_owned())
                    })?;
                    builder.go_to(fork);
                    leading = Some(Vec::new());
                }
            }
            Token::Close => {
                let unopened = || Problem::Malformed("a ')' closes no variation".to_owned());
                builder.go_to(resume.pop().ok_or_else(unopened)?);
                leading.take().into_iter().flatten().for_each(|text| builder.comment(text));
            }
            Token::Result(verdict) if builder.record.verdict == Verdict::Unknown => {
                builder.record.verdict = verdict;
            }
            Token::Result(_) => {}
        }
    }
    if resume.is_empty() { Ok(()) } else { Err(Problem::Truncated("inside a variation")) }
}

/// The time in a comment that begins like `[%emt 0:01:02.5]`, and the rest of the comment.
fn split_time(comment: &str) -> Option<(Duration, &str)> {
    let (clock, rest) = comment.strip_prefix(TIME_COMMAND)?.split_once(']')?;
    let seconds = clock
        .split(':')
        .try_fold(0.0, |sum, part| Some(sum * 60.0 + part.trim().parse::<f64>().ok()?))?;
    Some((Duration::from_millis((seconds * 1000.0).round() as u64), rest))
}
