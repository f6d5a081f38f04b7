//! A self-play game as it is stored, and the labels that it gives its positions.

use arrayvec::ArrayVec;

use crate::game::{Game, Move, Side, Variant};
use crate::search::Score;

pub const MOST_RUNNERS_UP: usize = 2;

/// A move other than the best that took much of the search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RunnerUp {
    pub code: u16,
    /// Its share of the nodes.
    pub sixteenths: u8,
}

/// One move of a stored game. Moves are kept as their codes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ply {
    pub played: u16,
    /// The search's choice. A ply that played something else is an exploration move.
    pub best: u16,
    /// The score of `best` for the mover, or `None` in the opening.
    pub score: Option<Score>,
    pub runners_up: ArrayVec<RunnerUp, MOST_RUNNERS_UP>,
}

impl Ply {
    pub fn unsearched(played: u16) -> Self {
        Self { played, best: played, ..Self::default() }
    }

    pub const fn is_exploration(&self) -> bool {
        self.played != self.best
    }
}

/// What self-play found out about a position, from the view of the side to move.
#[derive(Clone, Debug, PartialEq)]
pub struct Label<M> {
    pub best: M,
    /// Other moves, each with its share of the policy's target. The best move has the rest.
    pub runners_up: ArrayVec<(M, f32), MOST_RUNNERS_UP>,
    pub score: Score,
    /// The expected result to learn, from 0 to 1.
    pub target: f32,
}

#[cfg(test)]
impl<M> Label<M> {
    pub const fn new(best: M, score: Score, target: f32) -> Self {
        Self { best, runners_up: ArrayVec::new_const(), score, target }
    }
}

/// What goes into a position's targets besides its own score and best move.
#[derive(Clone, Copy, Debug, Default)]
pub struct TargetMix {
    /// The weight of the next position's target against this one's score: the λ of TD(λ).
    pub lambda: f32,
    /// The weight of the game's result against both.
    pub result_weight: f32,
    /// What a runner-up's share of the nodes is multiplied by.
    pub runner_up_weight: f32,
}

/// A few plies from a position that the search of one of a game's moves looked at. Most such
/// positions follow poor moves, and so occur in no game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Branch {
    /// The plies of the game that come before it.
    pub fork: usize,
    /// The way to the position, unsearched, and then the searched plies.
    pub plies: Vec<Ply>,
}

/// A finished game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TrainingGame {
    pub variant: Variant,
    /// Its place in the series that its seed defines.
    pub number: u32,
    pub winner: Option<Side>,
    /// The board before the first ply. It is empty for the start position.
    pub setup: String,
    pub plies: Vec<Ply>,
    /// In the order of their forks.
    pub branches: Vec<Branch>,
}

impl TrainingGame {
    /// The position before the first ply, if the set-up is one.
    pub fn start<G: Game>(&self) -> Option<G> {
        if self.setup.is_empty() {
            return Some(G::start(self.variant));
        }
        G::from_setup(self.variant, &self.setup).ok()
    }

    /// Shows `visit` each searched position but the branches', and gives up at a move that cannot
    /// be played.
    pub fn replay<G: Game>(
        &self,
        mix: TargetMix,
        visit: impl FnMut(&G, &Label<G::Move>),
    ) -> Option<()> {
        let mut game: G = self.start()?;
        let last_to_move = Side::BOTH[(game.side_to_move().index() + self.plies.len()) % 2];
        let result = self.winner.map_or(0.5, |winner| f32::from(winner == last_to_move));
        play_through(&mut game, &self.plies, Some(result), mix, visit)
    }

    /// The same for the branches' positions.
    pub fn replay_branches<G: Game>(
        &self,
        mix: TargetMix,
        mut visit: impl FnMut(&G, &Label<G::Move>),
    ) -> Option<()> {
        if self.branches.is_empty() {
            return Some(());
        }
        let (mut game, mut reached): (G, _) = (self.start()?, 0);
        for Branch { fork, plies } in &self.branches {
            for ply in self.plies.get(reached..*fork)? {
                game.play(G::Move::from_bits(ply.played)?).ok()?;
            }
            reached = *fork;
            play_through(&mut game, plies, None, mix, &mut visit)?;
            for _ in plies {
                game.undo();
            }
        }
        Some(())
    }

    /// The number of positions that were searched, with the branches'.
    pub fn positions(&self) -> u64 {
        let plies = self.branches.iter().flat_map(|branch| &branch.plies).chain(&self.plies);
        plies.filter(|ply| ply.score.is_some()).count() as u64
    }

    /// A hash that games share if they began with the same set-up and opening.
    pub fn opening_hash(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(self.setup.as_bytes());
        for ply in self.plies.iter().take_while(|ply| ply.score.is_none()) {
            hasher.update(&ply.played.to_le_bytes());
        }
        hasher.finalize()
    }

    /// The winner's place in [`WINNERS`].
    pub fn result_code(&self) -> u8 {
        self.winner.map_or(2, |side| side.index() as u8)
    }
}

/// Plays some plies and labels the searched ones. `result` is for the side to move after them.
fn play_through<G: Game>(
    game: &mut G,
    plies: &[Ply],
    result: Option<f32>,
    mix: TargetMix,
    mut visit: impl FnMut(&G, &Label<G::Move>),
) -> Option<()> {
    for (ply, target) in plies.iter().zip(targets(plies, result, mix)) {
        let (best, played) = (G::Move::from_bits(ply.best)?, G::Move::from_bits(ply.played)?);
        if ply.is_exploration() {
            game.play(best).ok()?;
            game.undo();
        }
        if let Some(score) = ply.score {
            let runners_up = ply.runners_up.iter().map(|other| {
                let share = mix.runner_up_weight * f32::from(other.sixteenths) / 16.0;
                Some((G::Move::from_bits(other.code)?, share))
            });
            let runners_up = runners_up.collect::<Option<_>>()?;
            visit(game, &Label { best, runners_up, score, target });
        }
        game.play(played).ok()?;
    }
    Some(())
}

/// The target at each ply, for its mover. The sides alternate, since even a pass is a move.
///
/// The target mix stops at an exploration move: what followed a deliberate mistake says little
/// about the positions before it.
fn targets(plies: &[Ply], mut result: Option<f32>, mix: TargetMix) -> Vec<f32> {
    let mut outlook = result;
    let mut targets = vec![0.0; plies.len()];
    for (ply, target) in plies.iter().zip(&mut targets).rev() {
        if ply.is_exploration() {
            (outlook, result) = (None, None);
        }
        let towards = |own: f32, others: Option<f32>, weight: f32| {
            others.map_or(own, |others| own + weight * (1.0 - others - own))
        };
        let searched = ply.score.unwrap_or_default().win_rate() as f32;
        let expected = towards(searched, outlook, mix.lambda);
        *target = towards(expected, result, mix.result_weight);
        (outlook, result) = (Some(expected), result.map(|others| 1.0 - others));
    }
    targets
}

/// The winner, by the code that the files give a result.
pub const WINNERS: [Option<Side>; 3] = [Some(Side::First), Some(Side::Second), None];

/// A game that Red won, from plies given as the move played, the best move and the score.
#[cfg(test)]
pub fn won_by_red(plies: &[(&str, &str, Option<i32>)]) -> TrainingGame {
    use crate::xiangqi::{self, Xiangqi};

    let bits = |text| xiangqi::Move::parse(text).unwrap().to_bits();
    let plies = plies.iter().map(|&(played, best, score)| Ply {
        played: bits(played),
        best: bits(best),
        score: score.map(Score),
        runners_up: ArrayVec::new(),
    });
    let winner = Some(Side::First);
    TrainingGame {
        variant: Xiangqi::VARIANT,
        number: 0,
        winner,
        setup: String::new(),
        plies: plies.collect(),
        branches: Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::xiangqi::Xiangqi;

    fn targets(game: &TrainingGame, lambda: f32, result_weight: f32) -> Option<Vec<f32>> {
        let mix = TargetMix { lambda, result_weight, ..TargetMix::default() };
        let mut targets = Vec::new();
        game.replay(mix, |_: &Xiangqi, label| targets.push(label.target)).map(|()| targets)
    }

    #[test]
    fn the_result_counts_for_the_mover_and_only_after_the_last_detour() {
        let game = won_by_red(&[
            ("h2e2", "h2e2", None),
            ("h9g7", "h9g7", Some(0)),
            ("a0a1", "h0g2", Some(0)),
            ("i9h9", "i9h9", Some(0)),
            ("h0g2", "h0g2", Some(0)),
        ]);
        assert_eq!(targets(&game, 0.0, 0.5).unwrap(), [0.5, 0.5, 0.25, 0.75]);
        assert_eq!(targets(&game, 0.5, 0.0).unwrap(), [0.5, 0.5, 0.375, 0.75]);
    }

    #[test]
    fn a_later_score_fades_by_the_lookahead_with_each_ply() {
        let game = won_by_red(&[
            ("h2e2", "h2e2", Some(0)),
            ("h9g7", "h9g7", Some(0)),
            ("a0a1", "h0g2", Some(20_000)),
            ("i9h9", "i9h9", Some(0)),
        ]);
        assert_eq!(targets(&game, 0.5, 0.0).unwrap(), [0.625, 0.25, 1.0, 0.25]);
    }

    #[test]
    fn the_result_counts_for_the_mover_when_a_set_up_lets_black_begin() {
        let mut game = won_by_red(&[("e9e8", "e9e8", Some(0)), ("a0a1", "a0a1", Some(0))]);
        game.setup = "4k4/9/9/9/9/9/9/9/9/R2K5 b".into();
        assert_eq!(targets(&game, 0.0, 1.0).unwrap(), [0.0, 1.0]);
    }

    #[test]
    fn a_branch_leaves_the_game_at_its_fork_and_knows_no_result() {
        let mut game = won_by_red(&[("h2e2", "h2e2", Some(0)), ("h9g7", "h9g7", Some(0))]);
        let branch = |fork, plies| Branch { fork, plies: won_by_red(plies).plies };
        game.branches = vec![
            branch(1, &[("a9a8", "a9a8", None), ("a0a1", "a0a1", Some(0))]),
            branch(1, &[("i9i8", "i9i8", Some(0)), ("i0i1", "i0i1", Some(20_000))]),
        ];
        let mix = TargetMix { lambda: 0.5, result_weight: 1.0, ..TargetMix::default() };
        let mut seen = Vec::new();
        let visit = |at: &Xiangqi, label: &Label<_>| seen.push((at.history().len(), label.target));
        assert_eq!(game.replay_branches(mix, visit), Some(()));
        assert_eq!(seen, [(2, 0.5), (1, 0.25), (2, 1.0)]);
        assert_eq!(game.positions(), 5);

        game.branches[1].fork = 3;
        assert_eq!(game.replay_branches(mix, |_: &Xiangqi, _| ()), None);
    }

    #[test]
    fn an_illegal_move_ends_the_replay_even_if_it_was_not_played() {
        assert_eq!(targets(&won_by_red(&[("a0a5", "a0a5", Some(0))]), 0.0, 0.0), None);
        assert_eq!(targets(&won_by_red(&[("a0a1", "a0a5", Some(0))]), 0.0, 0.0), None);
    }
}
