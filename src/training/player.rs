//! Plays one self-play game: the opening, the searches, exploration moves, branches and adjudication.

use std::cmp::Reverse;

use arrayvec::ArrayVec;
use fastrand::Rng;

use super::played::{Branch, MOST_RUNNERS_UP, Ply, RunnerUp, TrainingGame};
use crate::game::{Move, Side, Variant};
use crate::search::{Analysis, Limits, Score, Searchable, Searcher, Worker};

/// A search that is this many times over its nodes stops in mid-iteration.
const HARD_LIMIT_FACTOR: u64 = 8;
/// An opening is judged with this fraction of a move's nodes.
const OPENING_NODES_DIVISOR: u64 = 2;
/// Some small boards have no balanced opening, so the search for one must end.
const OPENING_TRIES: u32 = 200;
/// A random exploration move plays the best of this many moves, so that it is poor but seldom absurd.
const EXPLORATION_CANDIDATES: usize = 4;
/// A move that varies a start is drawn from this many of the best.
const VARIETY: usize = 6;

/// Scores are rounded to this. Finer differences are noise, and would cost a shard two bits each.
const SCORE_STEP: i32 = 4;
/// The least share of the nodes that makes a move a runner-up.
const FEWEST_SIXTEENTHS: u64 = 3;

/// One game in this many is never adjudicated, so that nets also learn how games are finished.
const PLAYED_OUT_EVERY: u32 = 8;
const WIN_PLIES: usize = 4;
const DRAW_PLIES: usize = 16;
const DRAW_POINTS: i32 = 12;
const EARLIEST_DRAW: usize = 70;
/// A game that gets this long is drawn.
const LONGEST_GAME: usize = 500;

/// The searched plies of a branch. The later ones lend the earlier their lookahead.
const BRANCH_PLIES: usize = 4;
/// A game grows no branch once its branches have this many plies, lest it outgrow a record.
const MOST_BRANCH_PLIES: usize = 3_000;

/// How branches grow from the searches of a game.
#[derive(Clone, Copy, Debug)]
pub struct Branching {
    /// The positions that such a search offers for each branch.
    pub interval: u64,
    /// What [`Style::nodes`] is for a branch's own moves.
    pub nodes: u64,
}

/// How self-play games are played.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub variant: Variant,
    /// No iteration starts after this many nodes.
    pub nodes: u64,
    /// The largest score, for either side, that an opening may have.
    pub balance: i32,
    /// The score at which a game counts as won.
    pub resign: i32,
    /// The chance that a move is an exploration move.
    pub exploration_rate: f64,
    /// The chance that a game begins from one of the starts, if there are any.
    pub start_share: f64,
    /// The plies that are drawn from the best few after a start.
    pub start_plies: usize,
    pub branching: Option<Branching>,
}

/// Plays game after game. It never clears its tables, which would cost more than a few moves do.
pub struct Player<'a, G: Searchable> {
    pub searcher: Searcher<G>,
    pub style: Style,
    /// Position texts, each of a game that is not over.
    pub starts: &'a [String],
}

impl<G: Searchable> Player<'_, G> {
    pub fn play(&mut self, seed: u64, number: u32) -> TrainingGame {
        let mut rng = super::rng_for(seed, number.into());
        let mut game = if !self.starts.is_empty() && rng.f64() < self.style.start_share {
            self.varied_start(&mut rng)
        } else {
            self.balanced_opening(&mut rng)
        };
        let mut plies: Vec<_> =
            game.history().iter().map(|mv| Ply::unsearched(mv.to_bits())).collect();
        let sample_interval = self.style.branching.map(|branching| branching.interval);
        let limits = Limits { sample_interval, ..limits(self.style.nodes) };
        let (mut branches, mut first_sides_scores) = (Vec::new(), Vec::new());
        let winner = loop {
            if let Some(outcome) = game.outcome() {
                break outcome.winner;
            }
            let mover = game.side_to_move();
            let analysis = self.searcher.search(&game, &limits);
            let Some((best, score)) = analysis.best_move().zip(analysis.score()) else {
                break None;
            };
            self.grow_branches(&mut game, &analysis.samples, &mut branches);
            let strays = !score.is_mate() && rng.f64() < self.style.exploration_rate;
            let played = if strays { self.exploration_move(&game, best, &mut rng) } else { best };
            plies.push(Ply {
                played: played.to_bits(),
                ..searched_ply::<G>(&analysis, best, score)
            });
            if score.is_mate() {
                break Some(if score.is_win() { mover } else { !mover });
            }
            let points = G::Worker::scaled(&game, score).0;
            game.play(played).expect("the search plays legal moves");

            first_sides_scores.push(if mover == Side::First { points } else { -points });
            if strays {
                first_sides_scores.clear();
            }
            if !number.is_multiple_of(PLAYED_OUT_EVERY) {
                if let Some(winner) = clear_winner(&first_sides_scores, self.style.resign) {
                    break Some(winner);
                }
                if plies.len() >= EARLIEST_DRAW && is_dead(&first_sides_scores) {
                    break None;
                }
            }
            if plies.len() >= LONGEST_GAME {
                break None;
            }
        };
        let variant = self.style.variant;
        let setup = Some(game.initial().setup_text());
        let setup = setup.filter(|setup| *setup != G::start(variant).setup_text());
        TrainingGame { variant, number, winner, setup: setup.unwrap_or_default(), plies, branches }
    }

    /// Adds a branch for each of the paths from the game's last position, as far as there is room.
    fn grow_branches(&mut self, game: &mut G, paths: &[Vec<u16>], branches: &mut Vec<Branch>) {
        let Some(Branching { nodes, .. }) = self.style.branching else { return };
        let (fork, limits) = (game.history().len(), limits(nodes));
        let mut grown: usize = branches.iter().map(|branch| branch.plies.len()).sum();
        for path in paths {
            if grown >= MOST_BRANCH_PLIES {
                break;
            }
            let mut plies: Vec<_> = path.iter().copied().map(Ply::unsearched).collect();
            for mv in path.iter().filter_map(|&code| G::Move::from_bits(code)) {
                game.play(mv).expect("the search plays legal moves");
            }
            for _ in 0..BRANCH_PLIES {
                let analysis = self.searcher.search(game, &limits);
                let Some((best, score)) = analysis.best_move().zip(analysis.score()) else { break };
                plies.push(searched_ply::<G>(&analysis, best, score));
                game.play(best).expect("the search plays legal moves");
                if score.is_mate() {
                    break;
                }
            }
            for _ in &plies {
                game.undo();
            }
            grown += plies.len();
            branches.push(Branch { fork, plies });
        }
    }

    fn search(&mut self, game: &G, limits: &Limits<G::Move>) -> Option<(G::Move, Score)> {
        let analysis = self.searcher.search(game, limits);
        analysis.best_move().zip(analysis.score())
    }

    fn balanced_opening(&mut self, rng: &mut Rng) -> G {
        let Style { variant, nodes, balance, .. } = self.style;
        let limits = limits(nodes.div_ceil(OPENING_NODES_DIVISOR));
        for _ in 1..OPENING_TRIES {
            let game = G::random_opening(variant, rng);
            if self.search(&game, &limits).is_some_and(|(_, score)| score.0.abs() <= balance) {
                return game;
            }
        }
        G::random_opening(variant, rng)
    }

    /// One of the starts, and then a few good moves, so that its games differ.
    fn varied_start(&mut self, rng: &mut Rng) -> G {
        let Style { variant, nodes, balance, start_plies, .. } = self.style;
        let text = &self.starts[rng.usize(..self.starts.len())];
        let mut game = G::parse(variant, text).expect("starts are checked as they are read");
        let limits = limits(nodes).lines(VARIETY);
        for _ in 0..start_plies {
            let mut lines = self.searcher.search(&game, &limits).lines;
            let Some(best) = lines.first().map(|line| line.score) else { break };
            if best.is_mate() || game.outcome().is_some() {
                break;
            }
            lines.retain(|line| best - line.score <= balance);
            let line = &lines[rng.usize(..lines.len())];
            game.play(line.moves[0]).expect("the search plays legal moves");
        }
        game
    }

    /// The second-best move or a random one, unless it loses by force.
    fn exploration_move(&mut self, game: &G, best: G::Move, rng: &mut Rng) -> G::Move {
        let mut limits = limits(self.style.nodes.div_ceil(OPENING_NODES_DIVISOR));
        if rng.bool() {
            limits.banned = vec![best];
        } else {
            limits.only = rng.choose_multiple(game.legal_moves(), EXPLORATION_CANDIDATES);
        }
        self.search(game, &limits).filter(|(_, score)| !score.is_loss()).map_or(best, |(mv, _)| mv)
    }
}

fn limits<M>(nodes: u64) -> Limits<M> {
    Limits { soft_nodes: Some(nodes), ..Limits::default().nodes(nodes * HARD_LIMIT_FACTOR) }
}

fn searched_ply<G: Searchable>(analysis: &Analysis<G::Move>, best: G::Move, score: Score) -> Ply {
    let (score, runners_up) = (Some(rounded(score)), runners_up::<G>(analysis));
    Ply { played: best.to_bits(), best: best.to_bits(), score, runners_up }
}

fn rounded(score: Score) -> Score {
    let steps = (score.0.abs() + SCORE_STEP / 2) / SCORE_STEP * score.0.signum();
    if score.is_mate() { score } else { Score(steps * SCORE_STEP) }
}

/// The moves that were hardest to refute, for a game whose net can learn from them.
fn runners_up<G: Searchable>(analysis: &Analysis<G::Move>) -> ArrayVec<RunnerUp, MOST_RUNNERS_UP> {
    if !G::Worker::LEARNS_FROM_RUNNERS_UP || analysis.score().is_some_and(Score::is_mate) {
        return ArrayVec::new();
    }
    let mut moves = analysis.root_nodes.clone();
    moves.retain(|&(mv, _)| Some(mv) != analysis.best_move());
    moves.sort_by_key(|&(_, nodes)| Reverse(nodes));
    let shares = moves.into_iter().map(|(mv, nodes)| (mv, 16 * nodes / analysis.nodes.max(1)));
    let large = shares.take_while(|&(_, sixteenths)| sixteenths >= FEWEST_SIXTEENTHS);
    let runner_up = |(mv, sixteenths): (G::Move, u64)| RunnerUp {
        code: mv.to_bits(),
        sixteenths: sixteenths as u8,
    };
    large.take(MOST_RUNNERS_UP).map(runner_up).collect()
}

fn clear_winner(first_sides_scores: &[i32], resign: i32) -> Option<Side> {
    let recent = first_sides_scores.last_chunk::<WIN_PLIES>()?;
    let leads = |sign: i32| recent.iter().all(|score| sign * score >= resign);
    [(1, Side::First), (-1, Side::Second)].into_iter().find(|&(sign, _)| leads(sign)).map(|x| x.1)
}

fn is_dead(scores: &[i32]) -> bool {
    let recent = scores.last_chunk::<DRAW_PLIES>();
    recent.is_some_and(|recent| recent.iter().all(|score| score.abs() <= DRAW_POINTS))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;
    use crate::gomoku::{Gomoku, Rule};
    use crate::training::TargetMix;
    use crate::xiangqi::Xiangqi;

    fn play<G: Searchable>(variant: Variant, start: &str, start_plies: usize) -> TrainingGame {
        let style = Style {
            variant,
            nodes: 400,
            balance: 300,
            resign: 900,
            exploration_rate: 0.0,
            start_share: 1.0,
            start_plies,
            branching: G::Worker::SAMPLES_ITS_TREE.then_some(Branching { interval: 50, nodes: 30 }),
        };
        let mut searcher = Searcher::<G>::new(1, 1).unwrap();
        searcher.stop_scaling();
        Player { searcher, style, starts: &[start.to_owned()] }.play(1, 1)
    }

    #[test]
    fn a_game_begins_from_its_start() {
        let game = play::<Gomoku>(Rule::Freestyle.variant(15).unwrap(), "b2/c4d3/b moves e5", 2);
        assert_eq!(game.start::<Gomoku>().unwrap().position_text(), "b2/d3c4/b");
        assert_eq!(game.plies.iter().position(|ply| ply.score.is_some()), Some(3));
    }

    #[test]
    fn a_game_notes_the_runners_up() {
        let game = play::<Gomoku>(Rule::Freestyle.variant(15).unwrap(), "g9e10e11e8d7h10g7", 0);
        assert!(game.plies.iter().any(|ply| !ply.runners_up.is_empty()));
        for ply in &game.plies {
            assert!(ply.runners_up.iter().all(|other| other.code != ply.best));
            assert!(ply.runners_up.iter().map(|other| other.sixteenths).sum::<u8>() <= 16);
        }
    }

    fn assert_branches_stray_and_replay<G: Searchable>(variant: Variant, start: &str) {
        let game = play::<G>(variant, start, 0);
        let strays = |Branch { fork, plies }: &Branch| plies[0].played != game.plies[*fork].played;
        assert!(game.branches.iter().any(strays));
        let mut positions = 0;
        let count = |_: &G, _: &_| positions += 1;
        assert_eq!(game.replay_branches(TargetMix::default(), count), Some(()));
        assert!((game.branches.len()..=BRANCH_PLIES * game.branches.len()).contains(&positions));
    }

    #[test]
    fn branches_stray_from_the_game_and_can_be_replayed() {
        assert_branches_stray_and_replay::<Gomoku>(Rule::Renju.variant(15).unwrap(), "h8i7f10g9i9");
        assert_branches_stray_and_replay::<Xiangqi>(Xiangqi::VARIANT, "startpos");
    }

    #[test]
    fn scores_know_nothing_of_the_move_limit_or_of_book_draws() {
        let first_score = |fen: &str| play::<Xiangqi>(Xiangqi::VARIANT, fen, 0).plies[0].score;
        let odds = "1nbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - -";
        assert_eq!(first_score(&format!("{odds} 50 40")), first_score(&format!("{odds} 0 40")));

        let book_draw = "2bak4/4a4/4b4/9/9/9/9/9/9/R2K5 w";
        let limits = limits(400);
        let scaled =
            Searcher::new(1, 1).unwrap().search(&Xiangqi::from_fen(book_draw).unwrap(), &limits);
        let game = Xiangqi::parse(Xiangqi::VARIANT, book_draw).unwrap();
        let unscaled = first_score(book_draw).unwrap();
        assert!(scaled.score().unwrap().0.abs() < unscaled.0 / 2, "{unscaled:?}");
        assert_eq!(<Xiangqi as Searchable>::Worker::scaled(&game, unscaled).0, unscaled.0 / 64);
    }

    #[test]
    fn a_win_needs_both_sides_to_agree_for_a_while() {
        assert_eq!(clear_winner(&[0, 900, 950, 900, 990], 900), Some(Side::First));
        assert_eq!(clear_winner(&[-900; WIN_PLIES], 900), Some(Side::Second));
        assert_eq!(clear_winner(&[900, 899, 900, 900], 900), None);
        assert_eq!(clear_winner(&[900, -900, 900, -900], 900), None);
        assert_eq!(clear_winner(&[900; WIN_PLIES - 1], 900), None);
    }

    #[test]
    fn a_draw_needs_a_long_level_run() {
        let mut scores = vec![DRAW_POINTS; DRAW_PLIES];
        assert!(is_dead(&scores) && !is_dead(&scores[1..]));
        scores[0] = -DRAW_POINTS - 1;
        assert!(!is_dead(&scores));
    }
}
