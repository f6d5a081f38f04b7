//! Judges the moves of a game against the engine's.

mod annotate;
mod page;
mod report;
mod story;

pub use page::{is_page, page};
pub use report::Report;
pub(super) use story::tell;

use crate::game::Side;
use crate::search::{Limits, Score, Searchable, Searcher, Signals, Solvable};

/// The least loss of win rate that earns each grade, worst first.
const GRADES: [(f64, Grade); 3] =
    [(0.30, Grade::Blunder), (0.15, Grade::Mistake), (0.07, Grade::Inaccuracy)];

/// The most moves of a win that a player is expected to see, however well else the game stands.
const SHORT_WIN: i32 = 5;

/// How good a move was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grade {
    /// The engine found nothing better.
    Best,
    /// It loses less than 7 points of win rate.
    Good,
    /// It loses 7 points or more.
    Inaccuracy,
    /// It loses 15 points or more.
    Mistake,
    /// It loses 30 points or more.
    Blunder,
    /// There was a forced win, and the engine finds none after this move. A win of over five moves
    /// counts only if the move loses 7 points or more.
    MissedWin,
    /// A forbidden move in renju.
    Foul,
}

impl Grade {
    /// The grade in lower case, with hyphens.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::Good => "good",
            Self::Inaccuracy => "inaccuracy",
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
            Self::MissedWin => "missed-win",
            Self::Foul => "foul",
        }
    }

    pub(crate) const fn is_fault(self) -> bool {
        !matches!(self, Self::Best | Self::Good)
    }
}

/// The engine's view of one move. Scores are the mover's.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judgement<M> {
    /// The move played.
    pub played: M,
    /// How good it was.
    pub grade: Grade,
    /// The score after it.
    pub score: Score,
    /// The score after the best move.
    pub best_score: Score,
    /// The better move and the play expected after it. Empty if there was none.
    pub better: Vec<M>,
    /// The best play after the move played, from the other side's reply on.
    pub refutation: Vec<M>,
    /// The kind of foul, if the move was one.
    pub foul: Option<&'static str>,
}

impl<M> Judgement<M> {
    /// The win rate that the move gave away, from 0 to 1.
    pub fn loss(&self) -> f64 {
        self.best_score.win_rate() - self.score.win_rate()
    }
}

/// The moves of a game that are to be judged.
#[derive(Clone, Copy, Default)]
pub struct Selection {
    /// The plies at the start that are left out.
    pub skipped: usize,
    /// The only side to judge, if not both.
    pub side: Option<Side>,
}

impl<G: Searchable + Solvable> Searcher<G> {
    /// Judges every move of `game`. Each position is searched under `limits`, and doubtful ones
    /// again under larger ones, which at most adds 64 such searches and one for every second move.
    pub fn review(&mut self, game: &G, limits: &Limits<G::Move>) -> Vec<Judgement<G::Move>> {
        let judged = story::tell(self, game, Selection::default(), limits, &Signals::default());
        judged.into_iter().map(|it| it.1).collect()
    }
}

fn is_short_win(score: Score) -> bool {
    score.mate().is_some_and(|moves| (1..=SHORT_WIN).contains(&moves))
}

fn grade<M>(judgement: &Judgement<M>) -> Grade {
    let &Judgement { score, best_score, .. } = judgement;
    let earned = GRADES.iter().find(|&&(least, _)| judgement.loss() >= least);
    // Where both moves leave the game as good as won, a long proof for only one of them says more
    // about the search's horizon than about the move.
    let win_matters = is_short_win(best_score) || earned.is_some();
    if judgement.foul.is_some() {
        Grade::Foul
    } else if judgement.better.is_empty() {
        Grade::Best
    } else if best_score.is_win() && !score.is_win() && win_matters {
        Grade::MissedWin
    } else {
        earned.map_or(Grade::Good, |&(_, grade)| grade)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_win_is_missed_only_by_a_move_that_loses_ground() {
        let graded = |moves_to_win: usize, score| {
            grade(&Judgement {
                played: 0,
                grade: Grade::Best,
                score,
                best_score: Score::win_in(2 * moves_to_win - 1),
                better: vec![1],
                refutation: Vec::new(),
                foul: None,
            })
        };
        assert_eq!(graded(18, Score(2_373)), Grade::Good);
        assert_eq!(graded(6, Score(600)), Grade::Good);
        assert_eq!(graded(6, Score(500)), Grade::MissedWin);
        assert_eq!(graded(5, Score(2_373)), Grade::MissedWin);
        assert_eq!(graded(1, Score::win_in(21)), Grade::Good);
    }
}
