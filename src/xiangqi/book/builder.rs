//! Makes a book from games.

use std::collections::BTreeMap;

use super::keys::{encode_move, position_keys};
use super::{Book, Entry};
use crate::game::{Game, Side};
use crate::xiangqi::Xiangqi;

#[derive(Clone, Copy, Default)]
struct Tally {
    games: u64,
    half_points: u64,
}

/// Counts how each move of some games did for its player. Mirror images count as one position.
pub struct BookBuilder {
    plies: usize,
    /// By position key and move code.
    tallies: BTreeMap<(u32, u16), Tally>,
}

impl BookBuilder {
    /// A builder that looks at this many plies from the start of each game.
    pub const fn new(plies: usize) -> Self {
        Self { plies, tallies: BTreeMap::new() }
    }

    /// Adds a game. One without a winner counts as drawn.
    pub fn add(&mut self, game: &Xiangqi, winner: Option<Side>) {
        let mut position = game.initial().position;
        let mut seen = Vec::new();
        for &mv in game.history().iter().take(self.plies) {
            let [key, mirrored] = position_keys(&position);
            let (key, stored) = if key <= mirrored { (key, mv) } else { (mirrored, mv.mirrored()) };
            // Only a game's first visit counts, so that shuffling to and fro earns nothing.
            if !seen.contains(&key) {
                seen.push(key);
                let tally = self.tallies.entry((key, encode_move(stored))).or_default();
                tally.games += 1;
                tally.half_points +=
                    winner.map_or(1, |side| 2 * u64::from(side == position.side()));
            }
            position.play(mv);
        }
    }

    /// The moves that were played in enough games and did not lose them all.
    ///
    /// A move's weight is its half-points, scaled down with its rivals' if 16 bits are too few.
    pub fn finish(self, fewest_games: u64) -> Book {
        let is_kept = |tally: &Tally| tally.games >= fewest_games && tally.half_points > 0;
        let kept: Vec<_> = self.tallies.into_iter().filter(|(_, tally)| is_kept(tally)).collect();
        let mut entries = Vec::with_capacity(kept.len());
        for rivals in kept.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
            let most = rivals.iter().map(|(_, tally)| tally.half_points).max().unwrap_or(0);
            let divisor = most.div_ceil(u16::MAX.into());
            entries.extend(rivals.iter().map(|&((key, code), tally)| Entry {
                key,
                code,
                weight: tally.half_points.div_ceil(divisor) as u16,
            }));
        }
        Book { entries }
    }
}
