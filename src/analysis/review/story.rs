//! Finds the scores of a game's moves so that they tell one story.
//!
//! Each position is searched for its best move other than the one played. The move played is worth
//! what the next position is, and a position the better of the two. So scores and proofs pass back
//! along the game, and no two of them can disagree. The searches go from the end to the start on
//! one table, and are repeated with more effort wherever a grade is in doubt.

use std::collections::BTreeSet;

use super::{GRADES, Grade, Judgement, Selection, grade, is_short_win};
use crate::analysis::best_lines::ProverShare;
use crate::analysis::positions;
use crate::game::{Game, Mark};
use crate::search::{Bound, Limits, Line, Score, Searchable, Searcher, Signals, Solvable};

/// Each further search of a position has this many times the effort of the last.
const GROWTH: u32 = 4;
const ROUNDS: u32 = 3;
/// The effort for further searches, in first searches: this, and one for every second move.
const SPARE_EFFORT: usize = 64;
/// A loss of win rate this near to a grade's threshold is in doubt.
const DOUBT: f64 = 0.04;
/// From this win rate on, a move may be a forced win that has not been proved yet.
const NEARLY_WON: f64 = 0.8;
/// A line that is no mate is cut to this length, beyond which it is only the game's own sequel.
const LONGEST_LINE: usize = 16;

struct Ply<G: Game> {
    position: G,
    /// `None` in the last position.
    played: Option<G::Move>,
    /// The best of the other moves, if there is one.
    alternative: Option<Line<G::Move>>,
    /// The times that it has been searched.
    searches: u32,
    depth: u32,
    /// The move played and the best play after it, as the later positions make them.
    sequel: Option<Line<G::Move>>,
}

impl<G: Game> Ply<G> {
    fn best(&self) -> Option<&Line<G::Move>> {
        self.alternative.iter().chain(&self.sequel).max_by_key(|line| line.score)
    }

    /// The alternative, if it is better than the move played.
    fn better(&self) -> Option<&Line<G::Move>> {
        self.alternative
            .as_ref()
            .filter(|it| Some(it.score) > self.sequel.as_ref().map(|it| it.score))
    }

    /// How much another search could matter to the move's grade, if at all.
    fn doubt(&self, round: u32) -> Option<f64> {
        let (better, played) = (self.better()?.score, self.sequel.as_ref()?.score);
        let loss = better.win_rate() - played.win_rate();
        let may_be_proved = played.is_loss() && !better.is_mate()
            || better.win_rate() > NEARLY_WON
                && !played.is_win()
                && (is_short_win(better) || loss > DOUBT / 2.0);
        let least = GRADES[GRADES.len().saturating_sub(round as usize)].0;
        (may_be_proved || loss > least - DOUBT).then_some(loss + f64::from(may_be_proved))
    }
}

/// The judgement of each move that is selected, with its ply from 1. None if it is stopped.
pub fn tell<G: Searchable + Solvable>(
    searcher: &mut Searcher<G>,
    game: &G,
    selection: Selection,
    limits: &Limits<G::Move>,
    signals: &Signals,
) -> Vec<(usize, Judgement<G::Move>)> {
    let ply = |position: G| Ply {
        played: game.history().get(position.history().len()).copied(),
        position,
        alternative: None,
        searches: 0,
        depth: 0,
        sequel: None,
    };
    let mut plies: Vec<_> = positions(game).skip(selection.skipped).map(ply).collect();
    let is_judged =
        |ply: &Ply<G>| selection.side.is_none_or(|side| side == ply.position.side_to_move());
    let (mut due, mut spare) = ((0..plies.len()).collect(), SPARE_EFFORT + plies.len() / 2);
    for round in 0..=ROUNDS {
        if round > 0 {
            due = doubtful(&plies, round, is_judged, &mut spare);
        }
        for &index in BTreeSet::iter(&due).rev() {
            search(searcher, &mut plies[index], limits, signals);
        }
        if signals.is_stopped() {
            return Vec::new();
        }
        pass_back(&mut plies);
    }
    let judged = plies.iter().filter(|ply| is_judged(ply));
    judged
        .filter_map(|ply| Some((ply.position.history().len() + 1, judge(searcher, ply)?)))
        .collect()
}

fn search<G: Searchable + Solvable>(
    searcher: &mut Searcher<G>,
    ply: &mut Ply<G>,
    limits: &Limits<G::Move>,
    signals: &Signals,
) {
    let effort = GROWTH.pow(ply.searches);
    let limits = Limits {
        nodes: limits.nodes.map(|nodes| nodes.saturating_mul(effort.into())),
        move_time: limits.move_time.map(|time| time.saturating_mul(effort)),
        depth: limits.depth.map(|depth| depth.saturating_add(2 * ply.searches)),
        banned: Vec::from_iter(ply.played),
        wants_score: true,
        ..Limits::default()
    };
    let looks_won = ply.alternative.as_ref().is_some_and(|it| it.score.win_rate() > NEARLY_WON);
    let share = if looks_won { ProverShare::large::<G>() } else { ProverShare::usual::<G>() };
    ply.searches += 1;
    let position = &ply.position;
    if position.outcome().is_none() && position.legal_moves() != limits.banned {
        let analysis = searcher.prove_and_search(position, &limits, share, signals, &mut |_| ());
        (ply.alternative, ply.depth) = (analysis.lines.into_iter().next(), analysis.depth);
    }
}

fn pass_back<G: Game>(plies: &mut [Ply<G>]) {
    for index in (1..plies.len()).rev() {
        let (next, mover) = (&plies[index], plies[index - 1].position.side_to_move());
        let mut moves = Vec::from_iter(plies[index - 1].played);
        let score = match (next.position.outcome().map(|outcome| outcome.winner), next.best()) {
            (Some(Some(winner)), _) if winner == mover => Score::win_in(1),
            (Some(Some(_)), _) => Score::loss_in(1),
            (Some(None), _) | (None, None) => Score::DRAW,
            (None, Some(reply)) => {
                let length = if reply.score.is_mate() { usize::MAX } else { LONGEST_LINE };
                moves.extend(reply.moves.iter().take(length));
                -reply.score.delayed(1)
            }
        };
        plies[index - 1].sequel = Some(Line { score, moves, bound: Bound::Exact });
    }
}

/// The positions that the doubtful grades rest on, as far as the spare effort goes.
fn doubtful<G: Game>(
    plies: &[Ply<G>],
    round: u32,
    is_judged: impl Fn(&Ply<G>) -> bool,
    spare: &mut usize,
) -> BTreeSet<usize> {
    let judged = plies.iter().enumerate().filter(|(_, ply)| is_judged(ply));
    let mut doubts: Vec<_> =
        judged.filter_map(|(index, ply)| Some((ply.doubt(round)?, index))).collect();
    doubts.sort_by(|a, b| b.0.total_cmp(&a.0));
    // The later rounds, which cost more, are left their part.
    let mut allowed = if round == 1 { *spare / 2 } else { *spare };
    let mut due = BTreeSet::new();
    for (_, index) in doubts {
        // The move's score comes from the first later position in which the game left the best line.
        let source = (index + 1..plies.len()).find(|&later| plies[later].better().is_some());
        for index in [Some(index), source, Some(index + 1)].into_iter().flatten() {
            let is_open =
                plies[index].alternative.as_ref().is_some_and(|line| !line.score.is_mate());
            let effort = GROWTH.pow(plies[index].searches) as usize;
            if is_open && effort <= allowed && due.insert(index) {
                (allowed, *spare) = (allowed - effort, *spare - effort);
            }
        }
    }
    due
}

fn judge<G: Searchable + Solvable>(
    searcher: &mut Searcher<G>,
    ply: &Ply<G>,
) -> Option<Judgement<G::Move>> {
    let (played, mut sequel) = (ply.played?, ply.sequel.clone()?);
    let mut judgement = Judgement {
        played,
        grade: Grade::Best,
        score: sequel.score,
        best_score: ply.best()?.score,
        better: ply.better().map(|line| line.moves.clone()).unwrap_or_default(),
        refutation: Vec::new(),
        foul: foul_at(&ply.position, played),
    };
    judgement.grade = grade(&judgement);
    if let Some(mut better) = ply.better().cloned().filter(|_| judgement.grade.is_fault()) {
        searcher.lengthen(&ply.position, &mut better, ply.depth);
        searcher.lengthen(&ply.position, &mut sequel, ply.depth);
        judgement.better = better.moves;
    }
    judgement.refutation = sequel.moves.split_off(1);
    Some(judgement)
}

fn foul_at<G: Game>(game: &G, mv: G::Move) -> Option<&'static str> {
    let name = mv.to_string();
    match game.diagram().points.iter().find(|point| point.name == name)?.mark? {
        Mark::Foul(kind) => Some(kind),
        _ => None,
    }
}
