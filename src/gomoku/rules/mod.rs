//! A game of gomoku: the board with its moves, and the referee's ruling.

pub(super) mod defence;
mod diagram;
mod foul;
#[cfg(test)]
pub(super) mod reference;
mod setup;
pub(super) mod shapes;

pub use foul::Foul;

use std::fmt;

use serde_json::{Map, Value};

use super::Rule;
use super::board::point::{DIRECTIONS, Point};
use super::board::threat::Threat;
use super::board::{Board, stone_key};
use super::rule::FAMILY;
use crate::game::{
    Diagram, Family, Game, MoveError, MoveTextError, Outcome, PositionError, Rows, Side, Style,
    Variant,
};

const FIVE: &str = "five";
const PASSES: &str = "two-passes";

/// A gomoku position under one rule, with the moves that led to it.
#[derive(Clone)]
pub struct Gomoku {
    variant: Variant,
    board: Board,
    history: Vec<Point>,
    /// The five or the foul that the set-up holds, and that each move made.
    decisions: Vec<Option<Outcome>>,
}

impl Gomoku {
    /// A position with no moves behind it. The stones may be in any order and number.
    ///
    /// # Errors
    /// If the variant is another game's, or a point is off the board or given twice.
    pub fn with_stones(
        variant: Variant,
        stones: &[(Point, Side)],
        to_move: Side,
    ) -> Result<Self, PositionError> {
        if !variant.belongs_to(&FAMILY) {
            return Err(PositionError::OtherGame(variant.name()));
        }
        let mut game = Self::start(variant);
        for &(point, side) in stones {
            game.check_vacant(point)
                .map_err(|cause| PositionError::Setup(format!("{point}: {cause}")))?;
            game.give_turn(side);
            game.board.place(point);
        }
        game.give_turn(to_move);
        let five = stones.iter().rev().find(|&&(point, _)| game.five_through(point).is_some());
        game.decisions = vec![five.map(|&(_, side)| Outcome::win(side, FIVE))];
        Ok(game)
    }

    /// The rule in force.
    pub const fn rule(&self) -> Rule {
        self.board.rule()
    }

    /// Whose stone is on a point.
    pub fn stone_at(&self, point: Point) -> Option<Side> {
        self.board.stone_at(point)
    }

    /// The points where Black would foul, whoever is to move. Only renju has any.
    pub fn fouls(&self) -> Vec<(Point, Foul)> {
        let foul = |point| Some((point, self.board.foul(point, Side::First)?));
        self.board.vacant_points().filter_map(foul).collect()
    }

    /// Which of renju's 26 openings the game began with, such as `kagetsu`.
    pub fn opening_name(&self) -> Option<&'static str> {
        let is_from_the_start = self.initial().board.stone_count() == 0;
        shapes::name(self.variant.size(), &self.history)
            .filter(|_| is_from_the_start && self.rule() == Rule::Renju)
    }

    pub(crate) const fn board(&self) -> &Board {
        &self.board
    }

    /// The stones, in the order in which they were set up and played.
    pub(crate) fn stones(&self) -> impl DoubleEndedIterator<Item = (Point, Side)> {
        let points = (0..self.board.stone_count()).map(|number| self.board.placed(number));
        points.filter_map(|point| Some((point, self.stone_at(point)?)))
    }

    /// The stones with the colours in turn, if playing them so leads to this position.
    pub(crate) fn as_moves(&self) -> Option<Vec<Point>> {
        let mut stones =
            Side::BOTH.map(|side| self.stones().filter(move |it| it.1 == side).map(|it| it.0));
        let mut game = Self::start(self.variant);
        while let Some(point) = stones[game.side_to_move().index()].next() {
            game.play(point).ok()?;
        }
        (game.setup_text() == self.setup_text()).then_some(game.history)
    }

    /// The stones of a winning run through the stone on this point.
    pub(super) fn five_through(&self, point: Point) -> Option<Vec<Point>> {
        let (side, size) = (self.stone_at(point)?, self.variant.size());
        DIRECTIONS.into_iter().find_map(|(columns, rows)| {
            let (mut run, mut hemmed) = (vec![point], true);
            for sign in [-1, 1] {
                let step = |from: Point| from.shifted(sign * columns, sign * rows, size);
                let mut next = step(point);
                while let Some(own) = next.filter(|&next| self.stone_at(next) == Some(side)) {
                    run.push(own);
                    next = step(own);
                }
                hemmed &= next.is_some_and(|end| self.stone_at(end).is_some());
            }
            self.rule().run_wins(side, run.len() as u32, hemmed).then_some(run)
        })
    }

    fn give_turn(&mut self, side: Side) {
        if self.board.to_move() != side {
            self.board.pass();
        }
    }

    fn check_vacant(&self, point: Point) -> Result<(), MoveError> {
        if !point.is_on(self.variant.size()) {
            Err(MoveError::Illegal("the point is off the board"))
        } else if self.stone_at(point).is_some() {
            Err(MoveError::Illegal("the point is taken"))
        } else {
            Ok(())
        }
    }

    pub(super) fn check_move(&self, point: Point) -> Result<(), MoveError> {
        if point != Point::PASS {
            self.check_vacant(point)?;
        } else if self.rule() != Rule::Renju {
            return Err(MoveError::Illegal("only renju allows a pass"));
        }
        // A foul that nobody claimed does not stop the game, so lists and records may go past one.
        let is_over =
            self.decision().is_some_and(|outcome| [FIVE, PASSES].contains(&outcome.reason));
        if is_over { Err(MoveError::Illegal("the game is over")) } else { Ok(()) }
    }

    fn decision(&self) -> Option<Outcome> {
        self.decisions[self.history.len()]
    }
}

impl Game for Gomoku {
    type Move = Point;

    const FAMILY: &'static Family = &FAMILY;

    fn start(variant: Variant) -> Self {
        let board = Board::new(Rule::of(variant), variant.size());
        Self { variant, board, history: Vec::new(), decisions: vec![None] }
    }

    fn from_setup(variant: Variant, text: &str) -> Result<Self, PositionError> {
        setup::read(variant, text)
    }

    fn setup_text(&self) -> String {
        setup::write(self)
    }

    fn variant(&self) -> Variant {
        self.variant
    }

    fn side_to_move(&self) -> Side {
        self.board.to_move()
    }

    fn legal_moves(&self) -> Vec<Point> {
        let allowed = |&point: &Point| self.decision().is_none() && !self.board.is_foul(point);
        self.board.vacant_points().filter(allowed).collect()
    }

    fn parse_move(&self, text: &str) -> Result<Point, MoveError> {
        let point = read_point(text)?;
        self.check_move(point).map(|()| point)
    }

    fn read_move(&self, text: &str, style: Style) -> Result<Point, MoveTextError> {
        let point = read_point(text)?.with_rows(style.rows, self.variant().size());
        Ok(self.check_move(point).map(|()| point)?)
    }

    fn write_move(&self, point: Point, style: Style) -> String {
        point.with_rows(style.rows, self.variant().size()).to_string()
    }

    fn play(&mut self, point: Point) -> Result<(), MoveError> {
        self.check_move(point)?;
        let side = self.side_to_move();
        let decision = if point == Point::PASS {
            (self.history.last() == Some(&point)).then_some(Outcome::draw(PASSES))
        } else if self.board.threat(point, side) == Threat::Five {
            Some(Outcome::win(side, FIVE))
        } else {
            self.board.foul(point, side).map(|foul| Outcome::win(!side, foul.name()))
        };
        if point == Point::PASS {
            self.board.pass();
        } else {
            self.board.place(point);
        }
        self.history.push(point);
        self.decisions.push(decision);
        Ok(())
    }

    fn undo(&mut self) -> Option<Point> {
        let point = self.history.pop()?;
        if point == Point::PASS {
            self.board.pass();
        } else {
            self.board.undo();
        }
        self.decisions.pop();
        Some(point)
    }

    fn history(&self) -> &[Point] {
        &self.history
    }

    fn outcome(&self) -> Option<Outcome> {
        self.decision().or_else(|| self.board.is_full().then_some(Outcome::draw("full-board")))
    }

    fn symmetry_key(&self) -> u64 {
        let image = |symmetry| {
            let key = |(point, side): (Point, _)| {
                stone_key(point.reflected(symmetry, self.variant.size()), side)
            };
            self.stones().map(key).fold(self.side_to_move().index() as u64, |all, one| all ^ one)
        };
        (0..8).map(image).min().unwrap_or_default()
    }

    fn diagram(&self) -> Diagram {
        diagram::draw(self)
    }

    fn styled_diagram(&self, style: Style) -> Diagram {
        let mut diagram = self.diagram();
        if style.rows == Rows::Bottom {
            diagram.rows.reverse();
            for (drawn, point) in diagram.points.iter_mut().zip(Point::all(self.variant.size())) {
                drawn.name = self.write_move(point, style);
            }
        }
        diagram
    }

    fn with_rows(&self, rows: Rows) -> Self {
        let (start, renamed) =
            (self.initial(), |point: Point| point.with_rows(rows, self.variant.size()));
        let stones: Vec<_> = start.stones().map(|(point, side)| (renamed(point), side)).collect();
        let mut game = Self::with_stones(self.variant, &stones, start.side_to_move())
            .expect("it is a mirror image");
        self.history
            .iter()
            .for_each(|&point| game.play(renamed(point)).expect("it is a mirror image"));
        game
    }

    fn move_number(&self) -> String {
        format!("{}.", self.initial().board.stone_count() + self.history.len() + 1)
    }

    fn facts(&self) -> Map<String, Value> {
        let fouls = self.fouls().into_iter().map(|(point, foul)| (point.to_string(), foul.name()));
        (self.rule() == Rule::Renju)
            .then(|| ("fouls".to_owned(), fouls.collect()))
            .into_iter()
            .chain(self.opening_name().map(|name| ("opening".to_owned(), name.into())))
            .collect()
    }

    /// A cluster of 3 to 9 stones around a centre that is near an edge about half of the time.
    fn random_opening(variant: Variant, rng: &mut fastrand::Rng) -> Self {
        let size = variant.size();
        let margin = if rng.bool() { size / 3 } else { 1 };
        let centre = Point::new(rng.u8(margin..size - margin), rng.u8(margin..size - margin));
        let (stones, spread) = (rng.usize(3..=9), rng.i8(2..=4));
        let mut game = Self::start(variant);
        while game.history.len() < stones {
            let mut offset = || rng.i8(-spread..=spread);
            let point = centre.and_then(|centre| centre.shifted(offset(), offset(), size));
            let is_quiet =
                |&point: &Point| game.board.threat(point, game.side_to_move()) == Threat::Quiet;
            match point.filter(is_quiet).map(|point| game.play(point)) {
                Some(Ok(())) if game.decision().is_none() => {}
                Some(Ok(())) => game = Self::start(variant),
                // A crowded cluster may have no quiet point left.
                _ if game.history.len() >= 3 && rng.u8(..20) == 0 => break,
                _ => {}
            }
        }
        game
    }

    fn position_text(&self) -> String {
        let moves: String = self.history.iter().map(Point::to_string).collect();
        match self.initial().setup_text() {
            setup if moves.is_empty() => setup,
            setup if setup == setup::START && !self.history.contains(&Point::PASS) => moves,
            setup => format!("{setup} moves {}", crate::game::join_moves(&self.history)),
        }
    }
}

fn read_point(text: &str) -> Result<Point, MoveError> {
    let pass = text.eq_ignore_ascii_case("pass").then_some(Point::PASS);
    pass.or_else(|| Point::parse(text)).ok_or(MoveError::Malformed { example: "h8" })
}

impl fmt::Debug for Gomoku {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}: {}", self.variant.name(), self.variant.size(), self.position_text())
    }
}
