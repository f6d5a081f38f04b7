//! Turns time limits into a budget for one move.

use std::time::Duration;

use super::Limits;

/// Longer limits are read as this one, which keeps the arithmetic clear of overflow.
const LONGEST: Duration = Duration::from_hours(24 * 365);

/// How many times its share of the clock one move may take at most.
const MOST_SHARES: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// The usual time after which no iteration starts. `None` if unused time is lost anyway.
    target: Option<Duration>,
    /// The search stops here, even in mid-iteration.
    pub deadline: Duration,
}

/// How settled the search looks after an iteration.
#[derive(Clone, Copy, Debug)]
pub struct Confidence {
    /// The iterations in a row that kept the best move.
    pub stable_iterations: u32,
    /// The best move's share of all nodes, from 0 to 1.
    pub node_share: f64,
    /// The points lost since the iteration before.
    pub score_drop: i32,
}

impl Budget {
    /// The budget under these limits, or `None` if time is no object.
    pub fn new<M>(limits: &Limits<M>, moves_to_plan_for: u32) -> Option<Self> {
        let usable = |time: Duration| time.min(LONGEST).saturating_sub(limits.overhead);
        let move_time = limits.move_time.map(usable);
        let Some(clock) = limits.clock else {
            return move_time.map(|deadline| Self { target: None, deadline });
        };
        let moves = clock.moves_to_go.unwrap_or(u32::MAX).min(moves_to_plan_for).max(1);
        let remaining = usable(clock.remaining);
        let income = clock.increment.min(LONGEST) * (moves - 1);
        let share = (remaining + income).saturating_sub(limits.overhead * (moves - 1)) / moves;
        let share = share.max(remaining / (4 * moves));
        let affordable = remaining * if moves == 1 { 9 } else { 6 } / 10;
        let deadline = (share * MOST_SHARES).min(affordable);
        Some(match move_time {
            Some(time) if time <= share.min(deadline) => Self { target: None, deadline: time },
            _ => Self {
                target: Some(share.min(deadline) * 3 / 4),
                deadline: deadline.min(move_time.unwrap_or(deadline)),
            },
        })
    }

    /// Whether another iteration is worth starting.
    pub fn allows_iteration(&self, elapsed: Duration, confidence: Confidence) -> bool {
        let stability = [1.7, 1.35, 1.15, 1.0, 0.9][confidence.stable_iterations.min(4) as usize];
        let rivalry = 1.9 - 1.35 * confidence.node_share.clamp(0.0, 1.0);
        let worry = 1.0 + f64::from(confidence.score_drop.clamp(-10, 50)) / 100.0;
        let target = self.target.map(|target| target.mul_f64(stability * rivalry * worry));
        elapsed < target.unwrap_or(self.deadline).min(self.deadline)
    }
}

impl<M> Limits<M> {
    /// The time that an ordinary move would take, for a task made of several searches.
    pub(crate) fn allowance(&self, moves_to_plan_for: u32) -> Option<Duration> {
        Budget::new(self, moves_to_plan_for).map(|budget| budget.target.unwrap_or(budget.deadline))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Clock;

    const fn ms(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    fn budget(move_time: Option<Duration>, clock: Option<Clock>) -> Option<Budget> {
        Budget::new(&Limits::<()> { move_time, clock, overhead: ms(5), ..Limits::default() }, 20)
    }

    #[test]
    fn a_move_time_is_used_whole() {
        assert_eq!(budget(None, None), None);
        assert_eq!(budget(Some(ms(100)), None), Some(Budget { target: None, deadline: ms(95) }));
        let ample = Clock { remaining: ms(1_000_000), ..Clock::default() };
        assert_eq!(budget(Some(ms(100)), Some(ample)), budget(Some(ms(100)), None));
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
