//! Looks for a victory by continuous fours on a bitboard, and offers it as a plan to be proved.
//!
//! Nine searches in ten find nothing, and those never pay for the board's patterns and threats.
//! It is quick rather than complete: each four must make at least an open two with the one before.

use super::tuning;
use crate::game::Side;
use crate::gomoku::board::Board;
use crate::gomoku::board::bitboard::Bitboard;
use crate::gomoku::board::candidates::Points;
use crate::gomoku::board::threat::Threat;
use crate::gomoku::board::threat_map::{lanes_of, points_around};
use crate::gomoku::{Point, Rule};

/// The attacker's fours from the last to the first, without those that a counter-four forces.
pub type Plan = Points;

pub struct Planner {
    stones: Bitboard,
    rule: Rule,
    attacker: Side,
    /// The points that made a four at the start, and then those that the line so far has added.
    /// Some have since been taken or spoilt.
    fours: Points,
    /// How many of them have been tried as the first.
    begun: usize,
    /// The fours that may still be tried.
    pub budget: i32,
}

impl Planner {
    /// One for the side to move, if it can make a four. It must have no five to make or block.
    #[inline]
    pub fn new(board: &Board) -> Option<Self> {
        let attacker = board.to_move();
        board.threat_counts(attacker).reaches(Threat::Four).then(|| Self {
            stones: board.bitboard().clone(),
            rule: board.rule(),
            attacker,
            fours: board.threat_points(attacker, Threat::Four).collect(),
            begun: 0,
            budget: tuning::vcf_budget(),
        })
    }

    /// Writes the plan of the next first four that has one, and says whether there was any.
    #[inline]
    pub fn next(&mut self, plan: &mut Plan) -> bool {
        plan.clear();
        while let Some(&four) = self.fours.get(self.begun) {
            self.begun += 1;
            if self.choose(four, plan) {
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn choose(&mut self, four: Point, plan: &mut Plan) -> bool {
        let wins = self.wins_by(four, self.fours.len(), plan);
        if wins {
            plan.push(four);
        }
        wins
    }

    /// Whether a four seems to win. The listed ones from `waiting` on were held up by a counter-four.
    fn wins_by(&mut self, four: Point, waiting: usize, plan: &mut Plan) -> bool {
        if self.budget == 0 {
            return false;
        }
        self.budget -= 1;
        let spans = self.stones.spans(four, self.attacker, self.rule);
        let blocks = spans.blocks();
        if blocks == 0 {
            let is_foul = || self.rule.can_foul(self.attacker) && spans.may_be_foul();
            return spans.five_points() != 0 && !is_foul();
        }
        let spans = spans.blocked_at(blocks);
        let (made, listed) = (spans.four_points(), lanes_of(&self.fours, four));
        let crossing = spans.building_points() & listed & !made;
        let (count, planned) = (self.fours.len(), plan.len());
        if made | crossing == 0 && waiting == count && !self.rule.can_foul(!self.attacker) {
            return false;
        }

        self.stones.toggle(four, self.attacker);
        let wins = points_around(four, blocks).all(|block| {
            // Only caro has a choice of blocks, and the plan is for one of them.
            plan.truncate(planned);
            let answer = self.stones.spans(block, !self.attacker, self.rule);
            if self.rule.can_foul(!self.attacker) && answer.may_be_foul() {
                return true;
            }
            self.stones.toggle(block, !self.attacker);
            let wins = if answer.five_points() == 0 {
                self.list(four, made & !listed);
                points_around(four, made).any(|next| self.choose(next, plan))
                    || points_around(four, crossing).any(|next| self.choose(next, plan))
                    || (waiting..count).any(|index| self.resumes(self.fours[index], plan))
            } else {
                self.list(four, made | crossing);
                points_around(block, answer.blocks()).any(|next| self.wins_by(next, waiting, plan))
            };
            self.fours.truncate(count);
            self.stones.toggle(block, !self.attacker);
            wins
        });
        self.stones.toggle(four, self.attacker);
        if !wins {
            plan.truncate(planned);
        }
        wins
    }

    fn resumes(&mut self, four: Point, plan: &mut Plan) -> bool {
        self.stones.is_vacant(four) && self.choose(four, plan)
    }

    #[inline(always)]
    fn list(&mut self, centre: Point, points: u64) {
        for point in points_around(centre, points) {
            let _ = self.fours.try_push(point);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gomoku::rules::reference::random_position;

    /// Whether one of all the fours wins, with at most `more` after it.
    fn wins_by_any_four(board: &mut Board, more: u32) -> bool {
        let fours: Points = board.threat_points(board.to_move(), Threat::Four).collect();
        fours.into_iter().any(|four| {
            if board.is_foul(four) {
                return false;
            }
            board.place(four);
            let wins = board.blocks().into_iter().all(|block| {
                board.place(block);
                let wins = more > 0 && !board.faces_four() && wins_by_any_four(board, more - 1);
                board.undo();
                wins
            });
            board.undo();
            wins
        })
    }

    #[test]
    fn every_win_by_two_fours_has_a_plan() {
        let (mut rng, mut wins) = (fastrand::Rng::with_seed(1), 0);
        for rule in Rule::ALL.into_iter().cycle().take(1000) {
            let game = random_position(&mut rng, rule, 11, 30, false);
            let mut board = game.board().clone();
            if board.needs_judgement() && wins_by_any_four(&mut board, 1) {
                let mut planner = Planner { budget: i32::MAX, ..Planner::new(&board).unwrap() };
                assert!(planner.next(&mut Plan::new()), "{game:?}");
                wins += 1;
            }
        }
        assert!(wins >= 30, "only {wins} wins");
    }
}
