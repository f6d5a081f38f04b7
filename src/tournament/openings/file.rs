//! Reads a file of openings: game records, or one position a line.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::game::{Game, MoveError, Variant, excerpt};
use crate::gomoku::Gomoku;
use crate::protocol::gomocup::Xy;
use crate::record::{GameError, Record, is_record, text};
use crate::registry::with_game;
use crate::tournament::TournamentError;

const MOST_BYTES: u64 = 64 << 20;

/// Reads position texts. Each keeps at most `plies` of its moves.
pub fn read(path: &Path, variant: Variant, plies: usize) -> Result<Vec<String>, TournamentError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .map_err(TournamentError::io(path))?;
    if bytes.len() as u64 > MOST_BYTES {
        let problem = format!("it is larger than the limit of {} MiB", MOST_BYTES >> 20);
        return Err(TournamentError::file(path, &problem));
    }
    let openings = with_game!(variant, G => if is_record(&bytes) {
        read_records::<G>(&bytes, variant, plies).map_err(|it| TournamentError::file(path, &it))
    } else {
        read_lines::<G>(&text::decode(&bytes), variant, plies)
            .map_err(|(line, problem)| TournamentError::Line { path: path.into(), line, problem })
    })?;
    if openings.is_empty() {
        return Err(TournamentError::file(path, "there are no openings in it"));
    }
    Ok(openings)
}

fn read_records<G: Game>(
    bytes: &[u8],
    variant: Variant,
    plies: usize,
) -> Result<Vec<String>, String> {
    let records = Record::read(bytes, Some(variant)).map_err(|error| error.to_string())?;
    let read_one = |(record, number): (Result<Record, _>, usize)| {
        let record = record.map_err(|error: GameError| error.to_string())?;
        let held = record.variant();
        // The match's rule decides, but stones mean nothing on another board.
        let game = if held.belongs_to(G::FAMILY) && held.size() == variant.size() {
            G::parse(variant, &record.position_text()).map_err(|error| error.to_string())
        } else {
            Err(format!("it is {} on size {}", held.name(), held.size()))
        };
        game.and_then(|game| opening_text(game, plies)).map_err(|it| format!("game {number}: {it}"))
    };
    records.into_iter().zip(1..).map(read_one).collect()
}

/// An error comes with the number of its line.
fn read_lines<G: Game>(
    text: &str,
    variant: Variant,
    plies: usize,
) -> Result<Vec<String>, (usize, String)> {
    let lines = text::lines(text).filter(|(_, line)| !line.starts_with('#'));
    let read_one = |line| opening_text(read_line::<G>(line, variant)?, plies);
    lines.map(|(number, line)| read_one(line).map_err(|problem| (number, problem))).collect()
}

/// Reads a position text, bare moves from the start, or gomoku's offsets.
fn read_line<G: Game>(line: &str, variant: Variant) -> Result<G, String> {
    let is_offsets = line.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '+'));
    let mut start = G::start(variant);
    let mut words = line.split_whitespace().peekable();
    for keyword in ["position", "fen"] {
        words.next_if(|word| word.eq_ignore_ascii_case(keyword));
    }
    let game = match words.peek().map(|word| start.parse_move(word)) {
        _ if is_offsets && variant.belongs_to(Gomoku::FAMILY) => {
            G::parse(variant, &offsets_to_points(line, variant.size())?)
        }
        Some(Ok(_) | Err(MoveError::Illegal(_))) if !variant.belongs_to(Gomoku::FAMILY) => {
            start.play_all(words).map(|()| start)
        }
        _ => G::parse(variant, &words.collect::<Vec<_>>().join(" ")),
    };
    game.map_err(|error| error.to_string())
}

/// Turns Piskvork's `0,0, 1,-1`, which counts from the centre, into `h8i7`.
fn offsets_to_points(line: &str, size: u8) -> Result<String, String> {
    let words = line.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';'));
    let numbers = words.filter(|word| !word.is_empty()).map(|word| {
        word.parse::<i32>().map(i64::from).map_err(|_| format!("'{}' is no offset", excerpt(word)))
    });
    let numbers = numbers.collect::<Result<Vec<_>, _>>()?;
    let (offsets, []) = numbers.as_chunks() else {
        return Err("the last offset has a column but no row".into());
    };
    let centre = i64::from(size / 2);
    let name = |&[x, y]: &[i64; 2]| match (Xy { x: centre + x, y: centre + y }).on_board(size) {
        Ok(point) => Ok(point.to_string()),
        Err(_) => Err(format!("the offset {x},{y} is off a board of size {size}")),
    };
    offsets.iter().map(name).collect()
}

fn opening_text<G: Game>(mut game: G, plies: usize) -> Result<String, String> {
    while game.history().len() > plies {
        game.undo();
    }
    if let Some(outcome) = game.outcome() {
        let reason = outcome.reason;
        return Err(format!("the game is already over ({reason}); --opening-plies cuts it short"));
    }
    let start = G::start(game.variant());
    if start.variant().belongs_to(Gomoku::FAMILY)
        && game.initial().setup_text() != start.setup_text()
    {
        return Err("Gomocup engines need the stones in move order, like h8i9j10".into());
    }
    Ok(game.position_text())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_text(game: &str, size: Option<u8>, text: &str) -> Result<Vec<String>, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        read(file.path(), Variant::new(game, size).unwrap(), 4).map_err(|error| error.to_string())
    }

    #[test]
    fn every_way_of_writing_a_gomoku_opening_gives_the_same_stones() {
        let list =
            "\u{feff}# four ways\r\n0,0, 1,-1, -7,7\r\n\r\nH8I7A15\rh8 i7 a15\n0,0,1,-1,-7,7";
        assert_eq!(read_text("renju", None, list).unwrap(), ["h8i7a15"; 4]);
        assert_eq!(read_text("freestyle", Some(20), "0,0").unwrap(), ["k11"]);
        let record = "(;GM[4]SZ[15];B[hh];W[ig];B[ao];W[aa];B[bb])";
        assert_eq!(read_text("renju", None, record).unwrap(), ["h8i7a15a1"]);
    }

    #[test]
    fn every_way_of_writing_a_xiangqi_opening_gives_the_same_moves() {
        let fen = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1";
        let expected = format!("{fen} moves h2e2 h9g7");
        let list = format!("h2e2 h9g7\nposition startpos moves h2e2 h9g7\nfen {expected}");
        assert_eq!(read_text("xiangqi", None, &list).unwrap(), [expected.as_str(); 3]);
        let record = "[Game \"Chinese Chess\"]\n1. 炮二平五 马８进７ *";
        assert_eq!(read_text("xiangqi", None, record).unwrap(), [expected]);
    }

    #[test]
    fn a_bad_opening_is_named_with_its_place() {
        for (text, complaint) in [
            ("h8\n\n0,0, 8,0", "line 3: the offset 8,0 is off a board of size 15"),
            ("0,0, 1", "line 1: the last offset has a column but no row"),
            ("h8h8", "line 1: move 2 (h8): the point is taken"),
            ("h8i8/j10/w", "line 1: Gomocup engines need the stones in move order"),
            ("(;GM[4]SZ[20];B[hh])", "game 1: it is freestyle on size 20"),
            ("# nothing", "there are no openings in it"),
        ] {
            let error = read_text("freestyle", None, text).unwrap_err();
            assert!(error.contains(complaint), "{error}");
        }
    }
}
