//! Swap2 and the RIF opening, a click at a time.
//!
//! A [`Negotiation`] judges whole decisions, such as three stones at once. A room stores the clicks
//! so far, and replays them to learn where the opening stands.

use std::mem;

use serde::{Deserialize, Serialize};

use super::seat::SideName;
use super::{Decision, Step};
use crate::game::{Game, Side, Variant};
use crate::gomoku::negotiation::{self, Negotiation, PROPOSED_STONES};
use crate::gomoku::{Gomoku, Point, deliberation, rif};
use crate::server::Refusal;
use crate::server::board::Board;
use crate::server::engine::{Effort, Searchers};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OpeningRule {
    #[default]
    Free,
    Swap2,
    Rif,
}

impl OpeningRule {
    /// Checks that a game on this board can begin by the rule.
    pub fn check(self, board: &Board, position_is_given: bool) -> Result<(), Refusal> {
        let variant = board.variant();
        let complaint = match self {
            Self::Free => return Ok(()),
            _ if position_is_given => "an opening rule needs the empty board",
            Self::Rif if (variant.name(), variant.size()) != ("renju", 15) => {
                "the RIF opening is for renju on 15 by 15"
            }
            _ if !variant.belongs_to(Gomoku::FAMILY) => "Swap2 is for gomoku",
            _ => return Ok(()),
        };
        Err(Refusal::invalid(&complaint))
    }
}

/// What the player to act is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// The first three stones.
    Three,
    /// A colour, or the wish to place two more stones.
    Decide,
    /// Those two stones.
    Two,
    /// A colour.
    Choose,
    /// White's fourth move.
    Fourth,
    /// Black's two fifth moves.
    Offer,
    /// The fifth move that stays.
    Keep,
    /// An ordinary move.
    Play,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Choice {
    Black,
    White,
    PlaceTwo,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Opening {
    rule: OpeningRule,
    steps: Vec<Step>,
    /// This and the fields below follow from the steps.
    pub stage: Stage,
    #[serde(with = "SideName")]
    seat: Side,
    pub fifths: Vec<String>,
}

impl Opening {
    pub fn new(rule: OpeningRule) -> Self {
        let stage = if rule == OpeningRule::Free { Stage::Play } else { Stage::Three };
        Self { rule, steps: Vec::new(), stage, seat: Side::First, fifths: Vec::new() }
    }

    /// The seat that must act, until ordinary play begins.
    pub fn turn(&self) -> Option<Side> {
        (self.stage != Stage::Play).then_some(self.seat)
    }

    pub fn choices(&self) -> &'static [Choice] {
        match self.stage {
            Stage::Decide => &[Choice::Black, Choice::White, Choice::PlaceTwo],
            Stage::Choose => &[Choice::Black, Choice::White],
            _ => &[],
        }
    }

    /// Drops the moves that the opening rules out.
    pub fn restrict(&self, variant: Variant, moves: &mut Vec<String>) {
        if let Some(talks) = self.talks(variant) {
            moves.retain(|text| talks.check(text).is_ok());
        }
    }

    /// Takes a step and puts its stone on the board. Returns whether the players change colours.
    pub fn step(&mut self, board: &mut Board, step: Step) -> Result<bool, Refusal> {
        let mut talks = self.talks(board.variant()).ok_or(Refusal::NotNow)?;
        let black = talks.negotiation.black();
        talks.take(&step)?;
        self.steps.push(step);
        self.stage = talks.stage();
        let Talks { negotiation, mut placed, .. } = talks;
        let is_black = negotiation.decider() == negotiation.black();
        self.seat = if is_black { Side::First } else { Side::Second };
        let offered = if self.stage == Stage::Offer { mem::take(&mut placed) } else { Vec::new() };
        self.fifths = negotiation.offers().iter().chain(&offered).map(Point::to_string).collect();
        for stone in negotiation.game().history().iter().chain(&placed).skip(board.plies()) {
            board.play(&stone.to_string())?;
        }
        Ok(negotiation.black() != black)
    }

    /// The engine's whole turn, in the opening or after it.
    pub fn decide(
        &self,
        board: &Board,
        searchers: &mut Searchers,
        effort: &Effort,
    ) -> Option<Decision> {
        let Some(talks) = self.talks(board.variant()) else {
            let (text, score) = board.search(searchers, effort)?;
            return Some(Decision { steps: vec![Step::Move(text)], score: Some(score) });
        };
        let searcher = searchers.get::<Gomoku>(board.variant())?;
        let decision =
            deliberation::decide(&talks.negotiation, searcher, &effort.limits(), &effort.signals);
        let (choice, points) = match decision {
            negotiation::Decision::TakeBlack => (Some(Choice::Black), Vec::new()),
            negotiation::Decision::TakeWhite => (Some(Choice::White), Vec::new()),
            negotiation::Decision::Place(points) => {
                let implied = if points.len() == 1 { Choice::White } else { Choice::PlaceTwo };
                (self.choices().contains(&implied).then_some(implied), points)
            }
        };
        let moves = points.iter().map(|point| Step::Move(point.to_string()));
        let steps: Vec<_> = choice.map(Step::Choose).into_iter().chain(moves).collect();
        (!steps.is_empty()).then_some(Decision { steps, score: None })
    }

    /// `None` once ordinary play has begun.
    fn talks(&self, variant: Variant) -> Option<Talks> {
        let rule = match self.rule {
            OpeningRule::Swap2 if self.stage != Stage::Play => negotiation::OpeningRule::Swap2,
            OpeningRule::Rif if self.stage != Stage::Play => negotiation::OpeningRule::Rif,
            _ => return None,
        };
        let negotiation = Negotiation::new(rule, variant).ok()?;
        let mut talks = Talks { negotiation, placed: Vec::new(), places_two: false };
        self.steps.iter().try_for_each(|step| talks.take(step)).ok()?;
        Some(talks)
    }
}

/// A negotiation, and the part of its next decision that has been made.
struct Talks {
    negotiation: Negotiation,
    placed: Vec<Point>,
    places_two: bool,
}

impl Talks {
    fn is_rif(&self) -> bool {
        self.negotiation.rule() == negotiation::OpeningRule::Rif
    }

    fn stage(&self) -> Stage {
        match self.negotiation.stage() {
            negotiation::Stage::Propose => Stage::Three,
            negotiation::Stage::Swap if self.places_two => Stage::Two,
            negotiation::Stage::Swap if !self.is_rif() => Stage::Decide,
            negotiation::Stage::Swap | negotiation::Stage::FinalSwap => Stage::Choose,
            negotiation::Stage::FourthMove => Stage::Fourth,
            negotiation::Stage::Offer => Stage::Offer,
            negotiation::Stage::Select => Stage::Keep,
            negotiation::Stage::Done => Stage::Play,
        }
    }

    /// Reads a point, and refuses one with which the decision could not be completed.
    fn check(&self, text: &str) -> Result<Point, Refusal> {
        let game = self.negotiation.game();
        let point = game.parse_move(text.trim()).map_err(|error| Refusal::illegal(&error))?;
        let complaint = match (self.stage(), &self.placed[..]) {
            (Stage::Decide | Stage::Choose, _) => return Err(Refusal::NotNow),
            (_, placed) if placed.contains(&point) => "the point is taken",
            (Stage::Three, placed) if self.is_rif() => {
                // Any stone may stand where the first one may, so that fills the places to come.
                let mut stones = [*placed.first().unwrap_or(&point); PROPOSED_STONES];
                stones[placed.len()] = point;
                let verdict = rif::check_proposal(game.variant().size(), stones);
                return verdict.map(|()| point).map_err(|error| Refusal::illegal(&error));
            }
            (Stage::Offer, &[other]) if rif::are_symmetric(game.history(), point, other) => {
                "the two fifth moves are symmetric"
            }
            (Stage::Keep, _) if !self.negotiation.offers().contains(&point) => {
                "keep one of the two fifth moves"
            }
            _ => return Ok(point),
        };
        Err(Refusal::illegal(&complaint))
    }

    fn take(&mut self, step: &Step) -> Result<(), Refusal> {
        let stage = self.stage();
        let decision = match step {
            Step::Choose(Choice::PlaceTwo) if stage == Stage::Decide => {
                self.places_two = true;
                return Ok(());
            }
            Step::Choose(_) if !matches!(stage, Stage::Decide | Stage::Choose) => {
                return Err(Refusal::NotNow);
            }
            Step::Choose(Choice::PlaceTwo) => return Err(Refusal::NotNow),
            Step::Choose(Choice::Black) => negotiation::Decision::TakeBlack,
            Step::Choose(Choice::White) => negotiation::Decision::TakeWhite,
            Step::Move(text) => {
                self.placed.push(self.check(text)?);
                let wanted = match stage {
                    Stage::Three => PROPOSED_STONES,
                    Stage::Two | Stage::Offer => 2,
                    _ => 1,
                };
                if self.placed.len() < wanted {
                    return Ok(());
                }
                negotiation::Decision::Place(mem::take(&mut self.placed))
            }
        };
        self.negotiation.apply(&decision).map_err(|error| Refusal::illegal(&error))
    }
}
