//! Plays one self-play game: the opening, the searches, detours and adjudication.

use fastrand::Rng;

use super::played::{PlayedGame, Ply};
use crate::game::{Move, Side, Variant};
use crate::search::{Limits, Score, Searchable, Searcher};

/// A search that is this many times over its nodes stops in mid-iteration.
const HARD_LIMIT_FACTOR: u64 = 8;
/// An opening is judged with this fraction of a move's nodes.
const OPENING_NODES_DIVISOR: u64 = 2;
/// Some small boards have no balanced opening, so the search for one must end.
const OPENING_TRIES: u32 = 200;
/// A random detour plays the best of this many moves, so that it is poor but seldom absurd.
const DETOUR_CANDIDATES: usize = 4;

/// One game in this many is never adjudicated, so that nets also learn how games are finished.
const PLAYED_OUT_EVERY: u32 = 8;
const WIN_PLIES: usize = 4;
const DRAW_PLIES: usize = 16;
const DRAW_POINTS: i32 = 12;
const EARLIEST_DRAW: usize = 70;
/// A game that gets this long is drawn.
const LONGEST_GAME: usize = 500;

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
    /// The chance that a move is a detour.
    pub detours: f64,
}

/// Plays game after game. It never clears its tables, which would cost more than a few moves do.
pub struct Player<G: Searchable> {
    pub searcher: Searcher<G>,
    pub style: Style,
}

impl<G: Searchable> Player<G> {
    pub fn play(&mut self, seed: u64, number: u32) -> PlayedGame {
        let mut rng = super::rng_for(seed, number.into());
        let mut game = self.balanced_opening(&mut rng);
        let unsearched =
            |mv: &G::Move| Ply { played: mv.to_bits(), best: mv.to_bits(), score: None };
        let mut plies: Vec<_> = game.history().iter().map(unsearched).collect();
        let limits = limits(self.style.nodes);
        let mut first_sides_scores = Vec::new();
        let winner = loop {
            if let Some(outcome) = game.outcome() {
                break outcome.winner;
            }
            let mover = game.side_to_move();
            let Some((best, score)) = self.search(&game, &limits) else { break None };
            let strays = !score.is_forced() && rng.f64() < self.style.detours;
            let played = if strays { self.detour(&game, best, &mut rng) } else { best };
            plies.push(Ply { played: played.to_bits(), best: best.to_bits(), score: Some(score) });
            if score.is_forced() {
                break Some(if score.is_win() { mover } else { !mover });
            }
            game.play(played).expect("the search plays legal moves");

            first_sides_scores.push(if mover == Side::First { score.0 } else { -score.0 });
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
        PlayedGame { variant: self.style.variant, number, winner, plies }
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

    /// The second-best move or a random one, unless it loses by force.
    fn detour(&mut self, game: &G, best: G::Move, rng: &mut Rng) -> G::Move {
        let mut limits = limits(self.style.nodes.div_ceil(OPENING_NODES_DIVISOR));
        if rng.bool() {
            limits.banned = vec![best];
        } else {
            limits.only = rng.choose_multiple(game.legal_moves(), DETOUR_CANDIDATES);
        }
        self.search(game, &limits).filter(|(_, score)| !score.is_loss()).map_or(best, |(mv, _)| mv)
    }
}

fn limits<M>(nodes: u64) -> Limits<M> {
    Limits { soft_nodes: Some(nodes), ..Limits::default().nodes(nodes * HARD_LIMIT_FACTOR) }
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
