//! The steps by which two players agree on an opening and on who has Black.

use std::ops::Not;

use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::{Gomoku, Point, rif, swap2};
use crate::game::{Game, MoveError, Variant};

/// Both rules begin with a proposal of this many stones: black, white, black.
pub const PROPOSED_STONES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OpeningRule {
    Swap2,
    Rif,
}

/// A player, before colours are settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Party {
    /// The one who places the first three stones.
    Opener,
    Responder,
}

impl Not for Party {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Opener => Self::Responder,
            Self::Responder => Self::Opener,
        }
    }
}

/// What is to be decided next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The opener places three stones.
    Propose,
    /// The responder picks a colour or, in Swap2, adds two stones.
    Swap,
    /// In Swap2, the opener picks a colour after the two added stones.
    FinalSwap,
    /// In the RIF opening, White plays freely.
    FourthMove,
    /// In the RIF opening, Black offers two fifth moves.
    Offer,
    /// In the RIF opening, White keeps one of them.
    Select,
    /// Ordinary play has begun.
    Done,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    TakeBlack,
    /// Only a person takes White without moving: Gomocup has no reply for it.
    #[cfg_attr(not(any(feature = "hall", test)), expect(dead_code))]
    TakeWhite,
    /// Stones in move order, or fifth moves. Where a colour is to be picked, a single stone takes
    /// White and moves.
    Place(Vec<Point>),
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum OpeningError {
    #[error("the RIF opening needs a board with a centre point")]
    NoCentre,
    #[error("the opening has no step with {0} stones")]
    NoSuchStep(usize),
    #[error("the opening calls for {0}")]
    Expected(&'static str),
    #[error("stone {number} must be {place}")]
    Misplaced { number: usize, place: &'static str },
    #[error("the fifth moves {0} and {1} are symmetric")]
    Symmetric(Point, Point),
    #[error("{0}: {1}")]
    Move(Point, MoveError),
}

/// An opening under way. It accepts only what its rule allows.
#[derive(Clone, Debug)]
pub struct Negotiation {
    rule: OpeningRule,
    stage: Stage,
    game: Gomoku,
    black: Party,
    offers: Vec<Point>,
}

impl Negotiation {
    /// `variant` must be one of gomoku's.
    pub fn new(rule: OpeningRule, variant: Variant) -> Result<Self, OpeningError> {
        if rule == OpeningRule::Rif && variant.size().is_multiple_of(2) {
            return Err(OpeningError::NoCentre);
        }
        let game = Gomoku::start(variant);
        Ok(Self { rule, stage: Stage::Propose, game, black: Party::Opener, offers: Vec::new() })
    }

    /// The step that shows these [`points`](Self::points). They do not tell who has which colour.
    pub fn resume(
        rule: OpeningRule,
        variant: Variant,
        points: &[Point],
    ) -> Result<Self, OpeningError> {
        let steps = match rule {
            OpeningRule::Swap2 => swap2::STONES_PER_STEP,
            OpeningRule::Rif => rif::STONES_PER_STEP,
        };
        let mut negotiation = Self::new(rule, variant)?;
        let (mut steps, mut rest) = (steps.iter(), points);
        while !rest.is_empty() {
            let split = steps.next().and_then(|&count| rest.split_at_checked(count));
            let (step, later) = split.ok_or(OpeningError::NoSuchStep(points.len()))?;
            negotiation.apply(&Decision::Place(step.to_vec()))?;
            rest = later;
        }
        Ok(negotiation)
    }

    pub fn rule(&self) -> OpeningRule {
        self.rule
    }

    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// The stones that stand, without the fifth moves on offer.
    pub fn game(&self) -> &Gomoku {
        &self.game
    }

    /// Who has Black, as things stand.
    pub fn black(&self) -> Party {
        self.black
    }

    pub fn offers(&self) -> &[Point] {
        &self.offers
    }

    /// The stones in move order, then the fifth moves on offer.
    pub fn points(&self) -> Vec<Point> {
        [self.game.history(), &self.offers].concat()
    }

    /// Who acts next.
    pub fn decider(&self) -> Party {
        match self.stage {
            Stage::Propose | Stage::FinalSwap => Party::Opener,
            Stage::Swap => Party::Responder,
            Stage::Select => !self.black,
            _ if self.game.history().len().is_multiple_of(2) => self.black,
            _ => !self.black,
        }
    }

    /// Carries out the decider's decision. After an error nothing has changed.
    pub fn apply(&mut self, decision: &Decision) -> Result<(), OpeningError> {
        let mut next = self.clone();
        match decision {
            Decision::TakeBlack => next.give_black_to(self.decider())?,
            Decision::TakeWhite => next.give_black_to(!self.decider())?,
            Decision::Place(points) => next.place(points)?,
        }
        *self = next;
        Ok(())
    }

    fn give_black_to(&mut self, party: Party) -> Result<(), OpeningError> {
        self.stage = match (self.stage, self.rule) {
            (Stage::Swap, OpeningRule::Rif) => Stage::FourthMove,
            (Stage::Swap | Stage::FinalSwap, _) => Stage::Done,
            _ => return Err(self.expectation()),
        };
        self.black = party;
        Ok(())
    }

    fn place(&mut self, points: &[Point]) -> Result<(), OpeningError> {
        let is_rif = self.rule == OpeningRule::Rif;
        self.stage = match (self.stage, points) {
            (Stage::Propose, &[first, second, third]) => {
                if is_rif {
                    rif::check_proposal(self.game.variant().size(), [first, second, third])?;
                }
                Stage::Swap
            }
            (Stage::Swap, [_, _]) if !is_rif => Stage::FinalSwap,
            (Stage::Swap | Stage::FinalSwap, [_]) => {
                self.give_black_to(!self.decider())?;
                if is_rif { Stage::Offer } else { Stage::Done }
            }
            (Stage::FourthMove, [_]) => Stage::Offer,
            (Stage::Offer, &[one, other]) => return self.offer(one, other),
            (Stage::Select, [kept]) if self.offers.contains(kept) => Stage::Done,
            _ => return Err(self.expectation()),
        };
        self.offers.clear();
        points.iter().try_for_each(|&point| play(&mut self.game, point))
    }

    fn offer(&mut self, one: Point, other: Point) -> Result<(), OpeningError> {
        play(&mut self.game.clone(), one)?;
        play(&mut self.game.clone(), other)?;
        if rif::are_symmetric(self.game.history(), one, other) {
            return Err(OpeningError::Symmetric(one, other));
        }
        (self.stage, self.offers) = (Stage::Select, vec![one, other]);
        Ok(())
    }

    fn expectation(&self) -> OpeningError {
        OpeningError::Expected(match (self.stage, self.rule) {
            (Stage::Propose, _) => "three stones",
            (Stage::Swap, OpeningRule::Swap2) => "a choice of colour, or two more stones",
            (Stage::Swap | Stage::FinalSwap, _) => "a choice of colour",
            (Stage::FourthMove, _) => "White's fourth move",
            (Stage::Offer, _) => "two fifth moves",
            (Stage::Select, _) => "one of the two fifth moves on offer",
            (Stage::Done, _) => "nothing more",
        })
    }
}

fn play(game: &mut Gomoku, point: Point) -> Result<(), OpeningError> {
    game.play(point).map_err(|cause| OpeningError::Move(point, cause))
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::gomoku::Rule;

    pub fn renju() -> Variant {
        Rule::Renju.variant(15).unwrap()
    }

    pub fn points(names: &str) -> Vec<Point> {
        let empty = Gomoku::start(renju());
        names.split_whitespace().map(|name| empty.parse_move(name).unwrap()).collect()
    }

    /// Each step is `black`, `white` or points.
    fn after(rule: OpeningRule, steps: &[&str]) -> Result<Negotiation, OpeningError> {
        let mut negotiation = Negotiation::new(rule, renju())?;
        for &step in steps {
            negotiation.apply(&match step {
                "black" => Decision::TakeBlack,
                "white" => Decision::TakeWhite,
                names => Decision::Place(points(names)),
            })?;
        }
        Ok(negotiation)
    }

    #[test]
    fn every_path_through_swap2_settles_the_colours() {
        use Party::{Opener, Responder};
        for (steps, black, next) in [
            (&["black"][..], Responder, Opener),
            (&["white"], Opener, Responder),
            (&["d4"], Opener, Opener),
            (&["d4 e5", "black"], Opener, Responder),
            (&["d4 e5", "f6"], Responder, Responder),
        ] {
            let done = after(OpeningRule::Swap2, &[&["a1 b2 c3"], steps].concat()).unwrap();
            assert_eq!((done.stage(), done.black(), done.decider()), (Stage::Done, black, next));
        }
    }

    #[test]
    fn in_the_rif_opening_white_keeps_a_fifth_move_and_plays_the_sixth() {
        let steps = ["h8 h9 h10", "black", "h7", "g9 g8", "g8"];
        let deciders = (0..=5).map(|count| after(OpeningRule::Rif, &steps[..count]).unwrap());
        let by_opener: Vec<_> = deciders.map(|step| step.decider() == Party::Opener).collect();
        assert_eq!(by_opener, [true, false, true, false, true, true]);
        let done = after(OpeningRule::Rif, &steps).unwrap();
        assert_eq!((done.stage(), done.points()), (Stage::Done, points("h8 h9 h10 h7 g8")));
    }

    #[test]
    fn a_breach_of_the_rule_is_named() {
        for (steps, complaint) in [
            (&["black"][..], "the opening calls for three stones"),
            (&["h9 h8 h10"], "stone 1 must be on the centre"),
            (&["h8 h9 h11"], "stone 3 must be in the central 5 by 5"),
            (&["h8 h9 h10", "a1 a2"], "the opening calls for a choice of colour"),
            (&["h8 h9 h10", "h7", "g9 i9"], "the fifth moves g9 and i9 are symmetric"),
            (&["h8 h9 h10", "h7", "g9 g8", "i9"], "the opening calls for one of the two fifth"),
            (&["h8 h9 h10", "h7", "g9 h7"], "h7: "),
        ] {
            let error = after(OpeningRule::Rif, steps).unwrap_err().to_string();
            assert!(error.starts_with(complaint), "{error}");
        }
    }

    #[test]
    fn a_list_of_points_names_its_step() {
        let all = points("h8 h9 h10 h7 g9 g8 a1");
        let stages = |rule| {
            let stage = |count| Negotiation::resume(rule, renju(), &all[..count]).ok();
            (0..=7).filter_map(|count| Some((count, stage(count)?.stage()))).collect::<Vec<_>>()
        };
        let shared = [(0, Stage::Propose), (3, Stage::Swap)];
        assert_eq!(stages(OpeningRule::Swap2), [&shared[..], &[(5, Stage::FinalSwap)]].concat());
        assert_eq!(
            stages(OpeningRule::Rif),
            [shared, [(4, Stage::Offer), (6, Stage::Select)]].concat()
        );
    }
}
