//! What a UCI or UCCI host sends. Hosts mix the dialects, so one parser reads both.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use super::Dialect;
use crate::game::{BySide, Side, excerpt};
use crate::protocol::syntax::{ParseError, Topic, integer, spaced, split_word, write_field};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// `uci` or `ucci`.
    Hello(Dialect),
    IsReady,
    /// The value of a button is empty.
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    /// `startpos` or a set-up, then perhaps `moves ...`: the text that `Game::parse` reads.
    Position(String),
    BanMoves(Vec<String>),
    Go(Box<Go>),
    PonderHit {
        draw: bool,
    },
    Stop,
    /// Asks what the hash table holds for a position, given as in `Position`.
    Probe(String),
    /// UCI's `debug on` or `debug off`.
    Debug(bool),
    Quit,
}

/// The words of `go`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Go {
    pub ponder: bool,
    /// The opponent offers a draw.
    pub draw: bool,
    pub infinite: bool,
    pub depth: Option<u64>,
    pub nodes: Option<u64>,
    /// In milliseconds.
    pub move_time: Option<u64>,
    pub mate: Option<u64>,
    pub perft: Option<u64>,
    /// UCCI's clock of the mover: in milliseconds, or in seconds without `usemillisec`.
    pub own: SideClock,
    /// UCCI's clock of the other side.
    pub opponent: SideClock,
    /// UCI's clocks, in milliseconds. White is the side that starts the game.
    pub by_side: BySide<SideClock>,
    #[expect(clippy::struct_field_names, reason = "the protocol calls it movestogo")]
    pub moves_to_go: Option<u64>,
    pub search_moves: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SideClock {
    pub time: Option<u64>,
    pub increment: Option<u64>,
}

impl FromStr for Command {
    type Err = ParseError;

    fn from_str(line: &str) -> Result<Self, ParseError> {
        let (keyword, rest) = split_word(line);
        Ok(match keyword.to_ascii_lowercase().as_str() {
            "uci" => Self::Hello(Dialect::Uci),
            "ucci" => Self::Hello(Dialect::Ucci),
            "isready" => Self::IsReady,
            "setoption" => parse_option(rest)?,
            "ucinewgame" | "newgame" => Self::NewGame,
            "position" => Self::Position(position_text(rest)),
            // The Cyclone dialect leaves out the word `position`.
            "fen" | "startpos" => Self::Position(position_text(line)),
            "banmoves" => Self::BanMoves(rest.split_whitespace().map(str::to_owned).collect()),
            "go" => Self::Go(Box::new(rest.parse()?)),
            "ponderhit" => Self::PonderHit { draw: rest.eq_ignore_ascii_case("draw") },
            "stop" => Self::Stop,
            "probe" => Self::Probe(position_text(rest)),
            "debug" => Self::Debug(rest.eq_ignore_ascii_case("on")),
            "quit" => Self::Quit,
            _ => return Err(ParseError::Unknown(excerpt(keyword))),
        })
    }
}

fn position_text(text: &str) -> String {
    match split_word(text) {
        (word, setup) if word.eq_ignore_ascii_case("fen") => setup.to_owned(),
        _ => text.trim().to_owned(),
    }
}

/// Reads UCI's `name Move Overhead value 5` or UCCI's `hashsize 16`.
fn parse_option(text: &str) -> Result<Command, ParseError> {
    let (first, mut value) = split_word(text);
    let mut name = vec![first];
    if first.eq_ignore_ascii_case("name") {
        name.clear();
        while !value.is_empty() {
            let word;
            (word, value) = split_word(value);
            if word.eq_ignore_ascii_case("value") {
                break;
            }
            name.push(word);
        }
    }
    match name.join(" ") {
        name if name.is_empty() => Err(Topic::Other.error("setoption needs an option's name")),
        name if name.eq_ignore_ascii_case("newgame") => Ok(Command::NewGame),
        name => Ok(Command::SetOption { name, value: value.to_owned() }),
    }
}

impl FromStr for Go {
    type Err = ParseError;

    /// Words come in any order, and unknown ones are skipped, as UCI asks.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut go = Self::default();
        let mut listing_moves = false;
        let mut words = text.split_whitespace();
        while let Some(word) = words.next() {
            let word = word.to_ascii_lowercase();
            match word.as_str() {
                "ponder" => go.ponder = true,
                "draw" => go.draw = true,
                "infinite" => go.infinite = true,
                "searchmoves" => listing_moves = true,
                _ => {
                    if let Some(field) = go.number_field(&word) {
                        let value = words.next().unwrap_or_default();
                        let number = integer(value).ok_or_else(|| {
                            Topic::Search.expected(&format!("go {word}"), "a number", value)
                        })?;
                        // A clock that has run out may be negative.
                        *field = Some(number.max(0) as u64);
                    } else if listing_moves {
                        go.search_moves.push(word);
                    }
                }
            }
        }
        Ok(go)
    }
}

impl Go {
    fn number_field(&mut self, word: &str) -> Option<&mut Option<u64>> {
        Some(match word {
            "depth" => &mut self.depth,
            "nodes" => &mut self.nodes,
            "movetime" => &mut self.move_time,
            "mate" => &mut self.mate,
            "perft" => &mut self.perft,
            "time" => &mut self.own.time,
            "increment" => &mut self.own.increment,
            "opptime" => &mut self.opponent.time,
            "oppincrement" => &mut self.opponent.increment,
            "wtime" => &mut self.by_side[Side::First].time,
            "winc" => &mut self.by_side[Side::First].increment,
            "btime" => &mut self.by_side[Side::Second].time,
            "binc" => &mut self.by_side[Side::Second].increment,
            "movestogo" => &mut self.moves_to_go,
            _ => return None,
        })
    }
}

impl Display for Go {
    /// The words are in the order that UCCI prescribes, which UCI does not mind.
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("go")?;
        let flags = [(self.ponder, " ponder"), (self.draw, " draw"), (self.infinite, " infinite")];
        flags.iter().filter(|flag| flag.0).try_for_each(|flag| f.write_str(flag.1))?;
        let [white, black] = self.by_side.0;
        for (name, value) in [
            ("time", self.own.time),
            ("wtime", white.time),
            ("btime", black.time),
            ("winc", white.increment),
            ("binc", black.increment),
            ("movestogo", self.moves_to_go),
            ("increment", self.own.increment),
            ("opptime", self.opponent.time),
            ("oppincrement", self.opponent.increment),
            ("depth", self.depth),
            ("nodes", self.nodes),
            ("movetime", self.move_time),
            ("mate", self.mate),
            ("perft", self.perft),
        ] {
            write_field(f, name, value)?;
        }
        let moves = &self.search_moves;
        write_field(f, "searchmoves", (!moves.is_empty()).then(|| spaced(moves)))
    }
}

impl Command {
    /// The command as a line of this dialect, without the line's end.
    pub fn in_dialect(&self, dialect: Dialect) -> impl Display {
        let fen = |text: &str| if text.starts_with("startpos") { "" } else { "fen " };
        fmt::from_fn(move |f| match (self, dialect) {
            (Self::Hello(dialect), _) => f.write_str(dialect.name()),
            (Self::IsReady, _) => f.write_str("isready"),
            (Self::SetOption { name, value }, Dialect::Uci) => {
                write!(f, "setoption name {name}")?;
                write_field(f, "value", (!value.is_empty()).then_some(value))
            }
            (Self::SetOption { name, value }, Dialect::Ucci) => {
                f.write_str(format!("setoption {name} {value}").trim_end())
            }
            (Self::NewGame, Dialect::Uci) => f.write_str("ucinewgame"),
            (Self::NewGame, Dialect::Ucci) => f.write_str("setoption newgame"),
            (Self::Position(text), _) => write!(f, "position {}{text}", fen(text)),
            (Self::BanMoves(moves), _) => write!(f, "banmoves {}", spaced(moves)),
            (Self::Go(go), _) => go.fmt(f),
            (Self::PonderHit { draw: false }, _) => f.write_str("ponderhit"),
            (Self::PonderHit { draw: true }, _) => f.write_str("ponderhit draw"),
            (Self::Stop, _) => f.write_str("stop"),
            (Self::Probe(text), _) => write!(f, "probe {}{text}", fen(text)),
            (Self::Debug(on), _) => write!(f, "debug {}", if *on { "on" } else { "off" }),
            (Self::Quit, _) => f.write_str("quit"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rewritten(line: &str, dialect: Dialect) -> String {
        line.parse::<Command>().unwrap().in_dialect(dialect).to_string()
    }

    #[test]
    fn commands_are_written_as_they_are_read() {
        for line in [
            "setoption name Move Overhead value 5",
            "setoption name Clear Hash",
            "ucinewgame",
            "position startpos moves h2e2",
            "go ponder wtime 1 btime 2 winc 3 binc 4 movestogo 5 searchmoves h2e2 b2e2",
        ] {
            assert_eq!(rewritten(line, Dialect::Uci), line);
        }
        for line in [
            "setoption evalfile C:\\two  spaces\\net",
            "setoption newgame",
            "probe fen 4k4/9/9/9/9/9/9/9/9/3K5 w",
            "go draw time 1 increment 2 opptime 3 oppincrement 4",
            "banmoves h2e2 b2e2",
            "ponderhit draw",
        ] {
            assert_eq!(rewritten(line, Dialect::Ucci), line);
        }
    }

    #[test]
    fn loose_spellings_are_understood() {
        for (loose, tidy) in [
            ("startpos moves h2e2", "position startpos moves h2e2"),
            (" GO searchmoves h2e2 Depth 3 wtime -8", "go wtime 0 depth 3 searchmoves h2e2"),
            ("go time 9 oppmovestogo 3 movestogo 2", "go time 9 movestogo 2"),
            ("setoption Hash 16", "setoption name Hash value 16"),
        ] {
            assert_eq!(rewritten(loose, Dialect::Uci), tidy);
        }
    }
}
