//! One game between two engines, judged by our own rules.

use std::time::Duration;

use super::Settings;
use super::played::{Forfeit, GameResult, PlayedGame, Usage};
use super::schedule::Fixture;
use crate::game::{BySide, Game, MoveError, Outcome, Side, excerpt};
use crate::gomoku::negotiation::{Negotiation, OpeningRule, Stage};
use crate::protocol::Evaluation;
use crate::protocol::manager::{Answer, Cause, Engine, EngineConfig, Fault, Request, TimeControl};

/// What a forced win counts as, for adjudication.
const MATE_SCORE: i64 = i64::MAX;

/// An engine at the board.
struct Seat<'a> {
    engine: &'a mut Engine,
    config: &'a EngineConfig,
    /// Negative while the engine is in debt to the margin, which it therefore gets only once.
    time_left_us: i64,
    usage: Usage,
}

impl<'a> Seat<'a> {
    fn new(engine: &'a mut Engine, config: &'a EngineConfig) -> Self {
        let time_left_us = config.limits.clock.map_or(0, |clock| 1000 * clock.base_ms as i64);
        Self { engine, config, time_left_us, usage: Usage::default() }
    }

    fn clock(&self) -> Option<TimeControl> {
        let base_ms = (self.time_left_us / 1000).max(1) as u64;
        self.config.limits.clock.map(|clock| TimeControl { base_ms, ..clock })
    }

    /// The time after which the next move is a loss.
    fn allowed(&self, settings: &Settings) -> Duration {
        let limits = self.config.limits;
        let for_move = limits.move_time_ms.map(|millis| 1000 * millis as i64);
        match for_move.into_iter().chain(limits.clock.map(|_| self.time_left_us)).min() {
            Some(micros) => {
                Duration::from_micros((micros + 1000 * settings.margin_ms as i64).max(0) as u64)
            }
            None => Duration::from_millis(settings.timeout_ms),
        }
    }

    fn charge<T>(&mut self, answer: &Answer<T>) {
        let time_us = answer.elapsed.as_micros() as u64;
        if let Some(clock) = self.config.limits.clock {
            self.time_left_us += 1000 * clock.increment_ms as i64 - time_us as i64;
        }
        let search = answer.search;
        let search_us = search.millis.map_or(time_us, |millis| millis.saturating_mul(1000));
        let (nodes, search_us) = search.nodes.map_or((0, 0), |nodes| (nodes, search_us));
        self.usage += Usage { moves: 1, time_us, longest_us: time_us, nodes, search_us };
    }
}

struct Referee<'a, G> {
    settings: &'a Settings,
    seats: BySide<Seat<'a>>,
    game: G,
    setup: String,
    moves: Vec<String>,
    /// Given with the engines' moves, from the first side's view.
    scores: Vec<Option<i64>>,
}

/// Plays a game from `opening`. The engines are ready, and in the fixture's order.
pub fn play_game<G: Game>(
    settings: &Settings,
    fixture: Fixture,
    [first, second]: [&mut Engine; 2],
    opening: G,
) -> PlayedGame {
    let configs = fixture.engines.map(|index| &settings.engines[index]);
    let mut referee = Referee {
        settings,
        seats: BySide([Seat::new(first, configs[0]), Seat::new(second, configs[1])]),
        setup: opening.initial().setup_text(),
        moves: opening.history().iter().map(ToString::to_string).collect(),
        scores: Vec::new(),
        game: opening,
    };
    let agreed = settings.opening_rule.map_or(Ok(()), |rule| referee.negotiate(rule));
    let opening = referee.moves.len();
    let (outcome, forfeit) = match agreed.and_then(|()| referee.play_out()) {
        Ok(outcome) => (outcome, None),
        Err((side, Fault { cause, detail })) => {
            let void = referee.seats[side].config.void_forfeits;
            (Outcome::win(!side, cause.name()), Some(Forfeit { cause, detail, void }))
        }
    };
    let [first, second] = referee.seats.0;
    PlayedGame {
        number: fixture.number,
        first: first.config.name.clone(),
        second: second.config.name.clone(),
        result: GameResult::won_by(outcome.winner),
        reason: outcome.reason.into(),
        forfeit,
        start: referee.setup,
        opening,
        moves: referee.moves,
        usage: [first.usage, second.usage],
    }
}

impl<G: Game> Referee<'_, G> {
    /// Lets the engines agree on an opening, changing seats as they decide. The first one opens.
    fn negotiate(&mut self, rule: OpeningRule) -> Result<(), (Side, Fault)> {
        let mut negotiation =
            Negotiation::new(rule, self.game.variant()).expect("the rule suits the board");
        while negotiation.stage() != Stage::Done {
            let black = negotiation.black();
            let side = if negotiation.decider() == black { Side::First } else { Side::Second };
            let breach =
                |error| Cause::IllegalMove.fault(format!("broke the opening rule: {error}"));
            self.ask(side, |engine, request| engine.negotiate(request, &negotiation))
                .and_then(|answer| negotiation.apply(&answer.choice).map_err(breach))
                .map_err(|fault| (side, fault))?;
            if negotiation.black() != black {
                self.seats.0.reverse();
            }
            for stone in &negotiation.game().history()[self.moves.len()..] {
                self.play(&stone.to_string()).expect("the stone stands on the other board");
            }
        }
        Ok(())
    }

    /// Plays to the end of the game, or to a fault of the side given.
    fn play_out(&mut self) -> Result<Outcome, (Side, Fault)> {
        loop {
            let adjudged = || self.settings.adjudication.verdict(self.moves.len(), &self.scores);
            if let Some(outcome) = self.game.outcome().or_else(adjudged) {
                return Ok(outcome);
            }
            let side = self.game.side_to_move();
            self.take_turn(side).map_err(|fault| (side, fault))?;
        }
    }

    fn take_turn(&mut self, side: Side) -> Result<(), Fault> {
        let answer = self.ask(side, Engine::think)?;
        let score = answer.search.score.map(|score| match score {
            Evaluation::Points(points) => points.into(),
            Evaluation::Mate(1..) => MATE_SCORE,
            Evaluation::Mate(_) => -MATE_SCORE,
        });
        self.scores.push(score.map(|score| if side == Side::First { score } else { -score }));
        self.play(&answer.choice)
    }

    /// Puts a question about the position to the engine in `side`'s seat, on its clock.
    fn ask<T>(
        &mut self,
        side: Side,
        question: impl FnOnce(&mut Engine, Request) -> Result<Answer<T>, Fault>,
    ) -> Result<Answer<T>, Fault> {
        let clocks = BySide::from_fn(|side| self.seats[side].clock());
        let seat = &mut self.seats[side];
        let allowed = seat.allowed(self.settings);
        let request = Request { setup: &self.setup, moves: &self.moves, side, clocks, allowed };
        let answer = question(seat.engine, request)?;
        seat.charge(&answer);
        Ok(answer)
    }

    fn play(&mut self, text: &str) -> Result<(), Fault> {
        let refusal = |error| match error {
            MoveError::Malformed { .. } => {
                Cause::Rubbish.fault(format!("played '{}', which is no move", excerpt(text)))
            }
            MoveError::Illegal(reason) => {
                Cause::IllegalMove.fault(format!("played {}: {reason}", excerpt(text)))
            }
        };
        let mv = self.game.parse_move(text).map_err(refusal)?;
        self.game.play(mv).map_err(refusal)?;
        self.moves.push(mv.to_string());
        Ok(())
    }
}
