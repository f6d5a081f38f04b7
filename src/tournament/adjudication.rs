//! Ending a game early, by its length or by the scores that the engines report.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::game::{MAX_MOVES, Outcome, Side};

/// A score that both engines must report for a number of moves each, without a break.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Agreement {
    pub score: u32,
    pub moves: u32,
    /// Scores count only after this many plies, the opening included.
    pub after: u32,
}

impl FromStr for Agreement {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Result<Vec<_>, _> = text.split(',').map(|word| word.trim().parse()).collect();
        match numbers.as_deref() {
            Ok(&[score, moves @ (1..)]) => Ok(Self { score, moves, after: 0 }),
            Ok(&[score, moves @ (1..), after]) => Ok(Self { score, moves, after }),
            _ => Err("write it as SCORE,MOVES or SCORE,MOVES,PLIES, with at least one move"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Adjudication {
    /// The plies, the opening included, at which a game is drawn.
    pub draw_after: Option<usize>,
    /// A win for the side that is at least this far ahead.
    pub win: Option<Agreement>,
    /// A draw if neither side is further ahead than this.
    pub draw: Option<Agreement>,
}

impl Adjudication {
    /// The verdict on a game of `plies` plies. `scores` are those given with the engines' moves,
    /// all from the first side's view.
    pub fn verdict(&self, plies: usize, scores: &[Option<i64>]) -> Option<Outcome> {
        let agreed = |rule: Option<Agreement>, holds: fn(i64, i64) -> bool| {
            rule.is_some_and(|Agreement { score: bound, moves, after }| {
                let counted = scores.iter().rev().take(plies.saturating_sub(after as usize));
                let streak = counted.take_while(|it| it.is_some_and(|it| holds(it, bound.into())));
                streak.count() >= 2 * moves as usize
            })
        };
        if agreed(self.win, |score, bound| score >= bound) {
            Some(Outcome::win(Side::First, "adjudication"))
        } else if agreed(self.win, |score, bound| score <= -bound) {
            Some(Outcome::win(Side::Second, "adjudication"))
        } else if agreed(self.draw, |score, bound| score.abs() <= bound) {
            Some(Outcome::draw("adjudication"))
        } else {
            (plies >= self.draw_after.unwrap_or(MAX_MOVES)).then_some(Outcome::draw("game-length"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_engines_must_agree_without_a_break() {
        let rules = Adjudication {
            draw_after: Some(60),
            win: Some(Agreement { score: 500, moves: 2, after: 0 }),
            draw: Some(Agreement { score: 10, moves: 1, after: 40 }),
        };
        let result = |plies, scores: &[_]| rules.verdict(plies, scores).map(Outcome::result);
        assert_eq!(result(9, &[Some(-500); 4]), Some("0-1"));
        assert_eq!(result(9, &[Some(600); 3]), None);
        assert_eq!(result(9, &[Some(600), Some(600), None, Some(600), Some(600)]), None);
        assert_eq!(result(9, &[Some(600), Some(-600), Some(600), Some(-600)]), None);
        assert_eq!(result(41, &[Some(0); 9]), None);
        assert_eq!(result(42, &[Some(0); 9]), Some("1/2-1/2"));
        assert_eq!(result(60, &[]), Some("1/2-1/2"));
        assert_eq!(Adjudication::default().verdict(60, &[Some(30_000); 50]), None);
    }
}
