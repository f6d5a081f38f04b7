//! The moves that answer a four or an open three.

use arrayvec::ArrayVec;

use crate::gomoku::board::Board;
use crate::gomoku::board::candidates::{Candidates, Points};
use crate::gomoku::board::pattern::Pattern;
use crate::gomoku::board::point::Point;
use crate::gomoku::board::threat::Threat;

/// A point, and the empty points within reach of it.
pub type Answers = ArrayVec<Point, 41>;

impl Board {
    /// Whether the side to move must block a five.
    #[inline]
    pub fn faces_four(&self) -> bool {
        self.threat_counts(!self.to_move()).reaches(Threat::Five)
    }

    /// The points where the side to move stops every five of the other side, which must have one
    /// to make. There are several only in caro. Fouls are listed too.
    #[inline]
    pub fn blocks(&self) -> Answers {
        let attacker = !self.to_move();
        if self.rule().is_caro() {
            return self.answers(Threat::Five).unwrap_or_default();
        }
        let mut blocks = Answers::new();
        if self.threat_counts(attacker).count(Threat::Five) == 1 {
            // The four is nearly always the work of the last stone, which is quicker to scan.
            let near =
                self.last_stirred().find(|&point| self.threat(point, attacker) == Threat::Five);
            blocks.extend(near.or_else(|| self.threat_points(attacker, Threat::Five).next()));
        }
        blocks
    }

    /// If the other side is about to make an unstoppable four, the points that prevent it.
    /// Any other move loses, unless it is a four. Fouls are listed too.
    #[inline]
    pub fn parries(&self) -> Option<Answers> {
        let threatened = self.threat_counts(!self.to_move()).reaches(Threat::OpenOrDoubleFour);
        if threatened { self.answers(Threat::OpenOrDoubleFour) } else { None }
    }

    /// Whether there is neither a five to make or block, nor an unstoppable four to make.
    pub fn needs_judgement(&self) -> bool {
        self.stone_count() > 0
            && !self.threat_counts(self.to_move()).reaches(Threat::OpenOrDoubleFour)
            && !self.faces_four()
    }

    /// Lists the moves worth trying when there is no four to block, fouls included, and says
    /// whether all others are known to lose.
    #[inline]
    pub fn list_choices(&self, candidates: &Candidates, points: &mut Points) -> bool {
        let mover = self.to_move();
        let Some(parries) = self.parries() else {
            candidates.list(self, points);
            return false;
        };
        points
            .extend(parries.into_iter().filter(|&point| self.threat(point, mover) < Threat::Four));
        self.threat_points(mover, Threat::Four).for_each(|four| points.push(four));
        true
    }

    /// The moves that bring all the other side's threats below `threat`, if it has any so high.
    fn answers(&self, threat: Threat) -> Option<Answers> {
        let (defender, attacker) = (self.to_move(), !self.to_move());
        // A point that may be a foul is not counted, since a distant stone could make it one.
        let mut targets = self
            .threat_points(attacker, threat)
            .filter(|&point| !self.may_be_foul(point, attacker));
        let spoils = |answer: Point, target: Point| {
            let patterns = self.patterns_with(target, attacker, &[(answer, defender)]);
            answer == target || self.threat_of(patterns, attacker) < threat
        };
        let first = targets.next()?;
        let patterns = self.patterns(first, attacker);
        let mut answers = Answers::new();
        answers.push(first);
        for direction in (0..4).filter(|&direction| patterns.along(direction) >= Pattern::Four) {
            answers.extend(
                self.neighbours_along(first, direction).filter(|&near| spoils(near, first)),
            );
        }
        for target in targets {
            answers.retain(|answer| spoils(*answer, target));
        }
        Some(answers)
    }
}
