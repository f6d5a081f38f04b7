//! Turns time limits into a budget for one move.

use std::time::Duration;

use super::Limits;

/// Longer limits are read as this one, which keeps the arithmetic clear of overflow.
const LONGEST: Duration = Duration::from_hours(24 * 365);

/// What a best move that has stood for so many iterations adds to the time, as a share of it.
const INSTABILITY: [f64; 5] = [0.7, 0.35, 0.15, 0.0, -0.1];
/// The best move's fraction of the nodes at which the time is neither stretched nor cut.
const USUAL_NODE_FRACTION: f64 = 2.0 / 3.0;

/// How a game spends its clock. All but the first are in percent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeManagement {
    /// A move's share is what the clock can pay for each of this many moves.
    pub moves_to_plan_for: u32,
    /// The part of its share after which a move usually starts no iteration.
    pub optimum: i32,
    /// The most that a move may take, against its share.
    pub maximum: i32,
    /// The weight of changes of the best move.
    pub instability: i32,
    /// The weight of the best move's fraction of the nodes.
    pub node_fraction: i32,
    /// What a fall of 100 points since the last iteration adds.
    pub falling_eval: i32,
    /// What such a fall since the mover's last turn adds.
    pub setback: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeBudget {
    /// The usual time after which no iteration starts. `None` if unused time is lost anyway.
    target: Option<Duration>,
    /// The search stops here, even in mid-iteration.
    pub deadline: Duration,
    management: TimeManagement,
}

/// How settled the search looks after an iteration.
#[derive(Clone, Copy, Debug)]
pub struct Confidence {
    /// The iterations in a row that kept the best move.
    pub stable_iterations: u32,
    /// The best move's share of all nodes, from 0 to 1.
    pub node_fraction: f64,
    /// The points lost since the iteration before.
    pub score_drop: i32,
    /// The points lost since the mover's last turn.
    pub setback: i32,
}

impl TimeBudget {
    /// The budget under these limits, or `None` if time is no object.
    pub fn new<M>(limits: &Limits<M>, management: TimeManagement) -> Option<Self> {
        let usable = |time: Duration| time.min(LONGEST).saturating_sub(limits.overhead);
        let move_time = limits.move_time.map(usable);
        let Some(clock) = limits.clock else {
            return move_time.map(|deadline| Self { target: None, deadline, management });
        };
        let moves = clock.moves_to_go.unwrap_or(u32::MAX).min(management.moves_to_plan_for).max(1);
        let remaining = usable(clock.remaining);
        let income = clock.increment.min(LONGEST) * (moves - 1);
        let share = (remaining + income).saturating_sub(limits.overhead * (moves - 1)) / moves;
        let share = share.max(remaining / (4 * moves));
        let affordable = remaining * if moves == 1 { 9 } else { 6 } / 10;
        let deadline = (share * management.maximum.unsigned_abs() / 100).min(affordable);
        Some(match move_time {
            Some(time) if time <= share.min(deadline) => {
                Self { target: None, deadline: time, management }
            }
            _ => Self {
                target: Some(share.min(deadline) * management.optimum.unsigned_abs() / 100),
                deadline: deadline.min(move_time.unwrap_or(deadline)),
                management,
            },
        })
    }

    /// Whether another iteration is worth starting.
    pub fn allows_iteration(&self, elapsed: Duration, confidence: Confidence) -> bool {
        let TimeManagement { instability, node_fraction, falling_eval, setback, .. } =
            self.management;
        let terms = [
            (instability, INSTABILITY[confidence.stable_iterations.min(4) as usize]),
            (node_fraction, USUAL_NODE_FRACTION - confidence.node_fraction.clamp(0.0, 1.0)),
            (falling_eval, f64::from(confidence.score_drop.clamp(-10, 50)) / 100.0),
            (setback, f64::from(confidence.setback.clamp(-20, 70)) / 100.0),
        ];
        let factors = terms.map(|(percent, term)| 1.0 + f64::from(percent) / 100.0 * term);
        let target = self.target.map(|target| target.mul_f64(factors.iter().product()));
        elapsed < target.unwrap_or(self.deadline).min(self.deadline)
    }
}

impl<M> Limits<M> {
    /// The time that an ordinary move would take, for a task made of several searches.
    pub(crate) fn allowance(&self, management: TimeManagement) -> Option<Duration> {
        TimeBudget::new(self, management).map(|budget| budget.target.unwrap_or(budget.deadline))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Clock;

    const MANAGEMENT: TimeManagement = TimeManagement {
        moves_to_plan_for: 20,
        optimum: 75,
        maximum: 400,
        instability: 100,
        node_fraction: 135,
        falling_eval: 100,
        setback: 80,
    };

    const fn ms(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    fn budget(move_time: Option<Duration>, clock: Option<Clock>) -> Option<TimeBudget> {
        TimeBudget::new(
            &Limits::<()> { move_time, clock, overhead: ms(5), ..Limits::default() },
            MANAGEMENT,
        )
    }

    #[test]
    fn a_move_time_is_used_whole() {
        assert_eq!(budget(None, None), None);
        assert_eq!(
            budget(Some(ms(100)), None),
            Some(TimeBudget { target: None, deadline: ms(95), management: MANAGEMENT })
        );
        let ample = Clock { remaining: ms(1_000_000), ..Clock::default() };
        assert_eq!(budget(Some(ms(100)), Some(ample)), budget(Some(ms(100)), None));
    }

    #[test]
    fn a_setback_earns_more_time_and_a_gain_less() {
        let clock = Clock { remaining: ms(20_000), ..Clock::default() };
        let budget = budget(None, Some(clock)).unwrap();
        let last_start = |setback| {
            let node_fraction = USUAL_NODE_FRACTION;
            let confidence =
                Confidence { stable_iterations: 3, node_fraction, score_drop: 0, setback };
            (0..2_000)
                .map(ms)
                .find(|&elapsed| !budget.allows_iteration(elapsed, confidence))
                .unwrap()
        };
        assert_eq!([-30_000, 0, 50, 30_000].map(last_start), [627, 747, 1045, 1165].map(ms));
    }

    #[test]
    fn no_deadline_passes_the_clock_or_the_move_time() {
        let times = [Duration::ZERO, ms(1), ms(60), ms(10_000), Duration::MAX];
        for (remaining, increment) in times.iter().flat_map(|&a| times.map(|b| (a, b))) {
            for moves_to_go in [None, Some(0), Some(1), Some(u32::MAX)] {
                let clock = Clock { remaining, increment, moves_to_go };
                let deadline = budget(Some(ms(500)), Some(clock)).unwrap().deadline;
                assert!(deadline <= remaining.min(ms(500)).saturating_sub(ms(5)), "{clock:?}");
            }
        }
    }
}
