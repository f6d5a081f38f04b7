//! A game of any kind behind one type, so that the rest of the hall need not be generic.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Refusal;
use super::engine::{Effort, Searchers};
use crate::game::{Diagram, Game, Mark, Outcome, Side, Spot, Variant};
use crate::record::{Notation, Record, read_move, write_move};
use crate::registry::with_game;
use crate::search::{Score, Searchable};

/// The part of [`Game`] that the hall needs, with moves as text.
trait AnyGame: Send + Sync {
    fn duplicate(&self) -> Box<dyn AnyGame>;
    fn variant(&self) -> Variant;
    fn side_to_move(&self) -> Side;
    fn outcome(&self) -> Option<Outcome>;
    fn diagram(&self) -> Diagram;
    fn position_text(&self) -> String;
    fn record(&self) -> Record;
    fn legal_moves(&self) -> Vec<String>;
    fn play(&mut self, text: &str) -> Result<Played, String>;
    fn undo(&mut self);
    fn search(&self, searchers: &mut Searchers, effort: &Effort) -> Option<(String, Score)>;
}

impl<G: Searchable> AnyGame for G {
    fn duplicate(&self) -> Box<dyn AnyGame> {
        Box::new(self.clone())
    }

    fn variant(&self) -> Variant {
        Game::variant(self)
    }

    fn side_to_move(&self) -> Side {
        Game::side_to_move(self)
    }

    fn outcome(&self) -> Option<Outcome> {
        Game::outcome(self)
    }

    fn diagram(&self) -> Diagram {
        Game::diagram(self)
    }

    fn position_text(&self) -> String {
        Game::position_text(self)
    }

    fn record(&self) -> Record {
        Record::from_game(self)
    }

    fn legal_moves(&self) -> Vec<String> {
        Game::legal_moves(self).iter().map(ToString::to_string).collect()
    }

    fn play(&mut self, text: &str) -> Result<Played, String> {
        let mv = read_move(self, text).map_err(|error| error.to_string())?;
        let chinese = write_move(self, mv, Notation::Chinese);
        Game::play(self, mv).map_err(|error| error.to_string())?;
        Ok(Played { coordinates: mv.to_string(), chinese })
    }

    fn undo(&mut self) {
        Game::undo(self);
    }

    fn search(&self, searchers: &mut Searchers, effort: &Effort) -> Option<(String, Score)> {
        let searcher = searchers.get::<G>(Game::variant(self))?;
        let analysis = searcher.search_with(self, &effort.limits(), &effort.signals, &mut |_| ());
        Some((analysis.best_move()?.to_string(), analysis.score()?))
    }
}

#[derive(Clone)]
struct Played {
    coordinates: String,
    chinese: String,
}

/// A position and the moves that led to it.
pub struct Board {
    game: Box<dyn AnyGame>,
    played: Vec<Played>,
}

impl Clone for Board {
    fn clone(&self) -> Self {
        Self { game: self.game.duplicate(), played: self.played.clone() }
    }
}

impl Board {
    pub fn parse(variant: Variant, position: &str) -> Result<Self, Refusal> {
        with_game!(variant, G => {
            let game = G::parse(variant, position).map_err(|error| Refusal::invalid(&error))?;
            let mut board = Self { game: Box::new(game.initial()), played: Vec::new() };
            game.history().iter().try_for_each(|mv| board.play(&mv.to_string()))?;
            Ok(board)
        })
    }

    pub fn variant(&self) -> Variant {
        self.game.variant()
    }

    pub fn side_to_move(&self) -> Side {
        self.game.side_to_move()
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.game.outcome()
    }

    pub fn record(&self) -> Record {
        self.game.record()
    }

    pub fn plies(&self) -> usize {
        self.played.len()
    }

    /// Plays a move given in any notation that sanqi reads.
    pub fn play(&mut self, text: &str) -> Result<(), Refusal> {
        self.played.push(self.game.play(text).map_err(Refusal::IllegalMove)?);
        Ok(())
    }

    /// Takes moves back until `plies` are left.
    pub fn rewind(&mut self, plies: usize) {
        while self.played.len() > plies {
            self.played.pop();
            self.game.undo();
        }
    }

    /// The engine's move, and its score for the side that plays it.
    pub fn search(&self, searchers: &mut Searchers, effort: &Effort) -> Option<(String, Score)> {
        self.game.search(searchers, effort)
    }

    pub fn layout(&self) -> Layout {
        let (variant, diagram) = (self.variant(), self.game.diagram());
        let place = |spot: Spot| [spot.column, spot.row];
        Layout {
            family: variant.family().name,
            colours: variant.family().colours,
            columns: diagram.columns,
            rows: diagram.rows,
            lines: diagram.lines.iter().map(|ends| ends.map(place)).collect(),
            points: diagram.points.into_iter().map(|at| (at.name, place(at.spot))).collect(),
        }
    }

    pub fn scene(&self, mark_fouls: bool) -> Scene {
        let mut scene = Scene {
            tokens: BTreeMap::new(),
            marks: BTreeMap::new(),
            playable: self.game.legal_moves(),
        };
        for point in self.game.diagram().points {
            let mark = point.mark.and_then(|mark| match mark {
                Mark::Origin => Some("origin"),
                Mark::Last => Some("last"),
                Mark::Winning => Some("winning"),
                Mark::Foul(kind) => {
                    // A foul can be played, and leaving it out would give an unmarked one away.
                    if point.token.is_none() && !scene.playable.contains(&point.name) {
                        scene.playable.push(point.name.clone());
                    }
                    mark_fouls.then_some(kind)
                }
            });
            scene.marks.extend(mark.map(|mark| (point.name.clone(), mark)));
            let token = point.token.map(|token| (token.side.index(), token.glyph));
            scene.tokens.extend(token.map(|token| (point.name, token)));
        }
        scene.playable.sort_unstable();
        scene
    }

    pub fn move_list(&self) -> MoveList<'_> {
        let differs = self.played.iter().any(|played| played.chinese != played.coordinates);
        MoveList {
            moves: self.played.iter().map(|played| played.coordinates.as_str()).collect(),
            chinese_moves: differs
                .then(|| self.played.iter().map(|played| played.chinese.as_str()).collect()),
        }
    }

    pub fn text(&self) -> BoardText {
        let variant = self.variant();
        let position = self.game.position_text();
        BoardText { game: variant.name().to_owned(), size: variant.size(), position }
    }
}

/// What a board looks like when empty. Places are a column and a row, from the top left.
#[derive(Serialize)]
pub struct Layout {
    family: &'static str,
    colours: [&'static str; 2],
    columns: Vec<String>,
    rows: Vec<String>,
    lines: Vec<[[u8; 2]; 2]>,
    points: BTreeMap<String, [u8; 2]>,
}

/// What stands on a board, by the names of its points.
#[derive(Serialize)]
pub struct Scene {
    /// The side that owns each stone or piece, and the character on it.
    tokens: BTreeMap<String, (usize, Option<char>)>,
    marks: BTreeMap<String, &'static str>,
    pub playable: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MoveList<'a> {
    moves: Vec<&'a str>,
    chinese_moves: Option<Vec<&'a str>>,
}

/// A board as `--game`, `--size` and `--position` would give it, which is how it is stored.
#[derive(Serialize, Deserialize)]
pub struct BoardText {
    pub game: String,
    pub size: u8,
    pub position: String,
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.text().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use serde::de::Error;
        let text = BoardText::deserialize(deserializer)?;
        let variant = Variant::new(&text.game, Some(text.size)).map_err(D::Error::custom)?;
        Self::parse(variant, &text.position).map_err(D::Error::custom)
    }
}
