//! Makes openings: random ones, kept if they are new and a search finds them level.

use std::collections::HashSet;

use rayon::prelude::*;

use crate::game::{Game, Variant, zobrist};
use crate::registry::with_game;
use crate::search::{Limits, ResourceError, Score, Searchable, Searcher};

/// Keeps these openings apart from those that self-play draws from the same seed.
const SALT: u64 = u64::from_le_bytes(*b"openings");
/// The most candidates that a thread takes at a time.
const BATCH: usize = 32;
/// After this many candidates in a row have failed, there are taken to be no more openings.
const PATIENCE: u64 = 2000;
const HASH_MB: usize = 1;
/// The searches that a candidate must pass: what the nodes are divided by, and what the bound on
/// the score is multiplied by. Most candidates are so lopsided that a glance is enough.
const STAGES: [(u64, i32); 3] = [(64, 5), (8, 2), (1, 1)];

/// What decides a series of openings. The number of threads does not.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub seed: u64,
    /// For the search that accepts an opening.
    pub nodes: u64,
    /// The largest score that counts as level.
    pub balance: i32,
}

impl Recipe {
    /// Up to `count` position texts, no two of them alike under the game's symmetries.
    pub fn generate(
        self,
        variant: Variant,
        count: usize,
        on_found: impl FnMut(&str),
    ) -> Result<Vec<String>, ResourceError> {
        with_game!(variant, G => self.generate_for::<G>(variant, count, on_found))
    }

    fn generate_for<G: Searchable>(
        self,
        variant: Variant,
        count: usize,
        mut on_found: impl FnMut(&str),
    ) -> Result<Vec<String>, ResourceError> {
        let searchers = (0..rayon::current_num_threads()).map(|_| Searcher::<G>::new(HASH_MB, 1));
        let mut searchers = searchers.collect::<Result<Vec<_>, _>>()?;
        let (mut openings, mut seen) = (Vec::new(), HashSet::new());
        let (mut tried, mut failures) = (0, 0);
        while openings.len() < count && failures < PATIENCE {
            let batch = (count - openings.len()).min(BATCH) as u64;
            let batches =
                searchers.par_iter_mut().enumerate().flat_map_iter(|(thread, searcher)| {
                    let (first, seen) = (tried + batch * thread as u64, &seen);
                    (first..first + batch).map(move |index| {
                        let game = self.candidate::<G>(variant, index);
                        let key = game.symmetry_key();
                        (!seen.contains(&key) && self.is_level(&game, searcher))
                            .then(|| (key, short_text(&game)))
                    })
                });
            for candidate in batches.collect::<Vec<_>>() {
                tried += 1;
                match candidate {
                    _ if openings.len() == count || failures == PATIENCE => break,
                    Some((key, text)) if seen.insert(key) => {
                        on_found(&text);
                        openings.push(text);
                        failures = 0;
                    }
                    _ => failures += 1,
                }
            }
        }
        Ok(openings)
    }

    fn candidate<G: Searchable>(self, variant: Variant, index: u64) -> G {
        let series = zobrist((self.seed ^ SALT) >> 1) ^ self.seed;
        G::random_opening(variant, &mut fastrand::Rng::with_seed(series ^ zobrist(index)))
    }

    fn is_level<G: Searchable>(self, game: &G, searcher: &mut Searcher<G>) -> bool {
        searcher.clear();
        STAGES.into_iter().all(|(divisor, slack)| {
            let score =
                searcher.search(game, &Limits::default().nodes(self.nodes / divisor)).score();
            let points = score.and_then(Score::centipawns);
            points.is_some_and(|points| points.abs() <= slack * self.balance)
        })
    }
}

/// The position's text, with `startpos` for a set-up that would be the same in every line.
fn short_text<G: Game>(game: &G) -> String {
    game.position_text().replacen(&G::start(game.variant()).setup_text(), "startpos", 1)
}
