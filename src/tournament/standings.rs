//! The running totals of a tournament. Games go in one at a time, and are not kept.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use serde::Serialize;

use super::played::{PlayedGame, Usage};
use super::stats::{Pairs, RunningTest, Sprt};
use crate::game::Side;
use crate::protocol::manager::Cause;

/// One engine's totals over all its games, rated or not.
#[derive(Clone, Debug, Default)]
pub struct Competitor {
    pub name: String,
    pub forfeits: BTreeMap<Cause, u64>,
    pub usage: Usage,
}

/// The whole pairs between two engines, as one of them saw them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Meeting {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub pairs: Pairs,
}

impl Meeting {
    pub const fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    fn reversed(self) -> Self {
        Self { wins: self.losses, losses: self.wins, pairs: self.pairs.reversed(), ..self }
    }
}

impl fmt::Display for Meeting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "+{} ={} -{}", self.wins, self.draws, self.losses)
    }
}

/// A game whose partner has not come yet.
struct Half {
    /// What the engine of lower index scored.
    half_points: usize,
    void: bool,
}

#[derive(Default)]
pub struct Standings {
    /// In the order in which they were first seen.
    pub competitors: Vec<Competitor>,
    /// By the two engines' indices, of which the lower comes first and gives the point of view.
    pub meetings: BTreeMap<[usize; 2], Meeting>,
    pub games: u64,
    pub void_pairs: u64,
    /// Of the first engine against the second.
    pub test: Option<RunningTest>,
    /// By the pair's number and its engines.
    waiting: HashMap<(u64, [usize; 2]), Half>,
}

impl Standings {
    pub fn new(sprt: Option<Sprt>) -> Self {
        Self { test: sprt.map(RunningTest::new), ..Self::default() }
    }

    /// Whether the SPRT has ended.
    pub fn is_decided(&self) -> bool {
        self.test.as_ref().is_some_and(|test| test.verdict.is_some())
    }

    /// The index of the engine with this name, which is added if it is new.
    pub fn enter(&mut self, name: &str) -> usize {
        self.index_of(name).unwrap_or_else(|| {
            self.competitors.push(Competitor { name: name.into(), ..Competitor::default() });
            self.competitors.len() - 1
        })
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.competitors.iter().position(|competitor| competitor.name == name)
    }

    /// Counts a game. It is rated once its pair is complete.
    pub fn add(&mut self, game: &PlayedGame) {
        self.games += 1;
        let seated = Side::BOTH.map(|side| self.enter(game.engine(side)));
        for (engine, usage) in seated.into_iter().zip(game.usage) {
            self.competitors[engine].usage += usage;
        }
        let loser = game.result.winner().map(|winner| seated[(!winner).index()]);
        if let (Some(forfeit), Some(loser)) = (&game.forfeit, loser) {
            *self.competitors[loser].forfeits.entry(forfeit.cause).or_default() += 1;
        }
        let engines = [seated[0].min(seated[1]), seated[0].max(seated[1])];
        let half = Half {
            half_points: loser.map_or(1, |loser| if loser == engines[0] { 0 } else { 2 }),
            void: game.forfeit.as_ref().is_some_and(|forfeit| forfeit.void),
        };
        let key = (game.number.div_ceil(2), engines);
        let Some(partner) = self.waiting.remove(&key) else {
            self.waiting.insert(key, half);
            return;
        };
        if half.void || partner.void {
            self.void_pairs += 1;
            return;
        }
        let meeting = self.meetings.entry(engines).or_default();
        for half_points in [half.half_points, partner.half_points] {
            *[&mut meeting.losses, &mut meeting.draws, &mut meeting.wins][half_points] += 1;
        }
        meeting.pairs.0[half.half_points + partner.half_points] += 1;
        if let (Some(test), [0, 1]) = (&mut self.test, engines) {
            test.update(&meeting.pairs);
        }
    }

    /// Gives up on the games that lack a partner, so that another folder's cannot pair with them.
    pub fn close_folder(&mut self) {
        self.waiting.clear();
    }

    /// How `engine` has done against `opponent`.
    pub fn meeting(&self, engine: usize, opponent: usize) -> Meeting {
        let held = |key| self.meetings.get(&key).copied();
        let reversed = || held([opponent, engine]).map(Meeting::reversed);
        held([engine, opponent]).or_else(reversed).unwrap_or_default()
    }

    /// The games that are not rated because their pair is incomplete.
    pub fn unpaired_games(&self) -> u64 {
        self.games - 2 * self.void_pairs - self.meetings.values().map(Meeting::games).sum::<u64>()
    }
}
