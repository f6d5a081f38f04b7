//! Scores old games afresh, so that their labels do not teach a net what weaker nets believed.
//!
//! The moves that a search found stay useful long after its scores are outgrown. With a lookahead,
//! a position then learns from a better net's opinion of what followed, with no new search.

use std::path::PathBuf;

use super::model::Model;
use super::played::{Label, TargetMix, TrainingGame};
use super::tensor::Matrix;
use super::{TrainingError, read_net};
use crate::envelope::seal_of;
use crate::game::Game;
use crate::search::Score;
use crate::simd::{InstructionSet, dispatch};

/// Nets that score the games of others together. Their mean knows more than any one of them.
pub struct Rescorer<M> {
    nets: Vec<(M, Vec<Matrix>)>,
    /// As a game's provenance names its net.
    pub checksums: Vec<String>,
}

impl<M: Model> Rescorer<M> {
    pub fn load(files: &[PathBuf]) -> Result<Self, TrainingError> {
        let import = |file: &[u8]| Ok((M::import(file)?, seal_of(file)));
        let nets = files.iter().map(|path| read_net(path, import));
        nets.collect::<Result<_, _>>().map(|(nets, checksums)| Self { nets, checksums })
    }

    /// Whether this net's games are to be scored afresh. The searches of one of the rescorer's own
    /// know more than its evaluations.
    pub fn outranks(&self, player: Option<&str>) -> bool {
        !self.nets.is_empty() && !self.checksums.iter().any(|own| Some(own.as_str()) == player)
    }

    /// The game with the nets' mean evaluations for scores, if its moves can be played.
    pub fn rescored(&self, game: &TrainingGame) -> Option<TrainingGame> {
        let mut scratches: Vec<_> = self.nets.iter().map(|(model, _)| model.scratch()).collect();
        with_scores(game, |position, label| {
            let mut logits = 0.0;
            for ((model, weights), scratch) in self.nets.iter().zip(&mut scratches) {
                let sample = model.sample(position, label)?;
                logits += dispatch!(InstructionSet::best(), _simd => {
                    model.forward(weights, &sample, 0, scratch).logit
                });
            }
            let points = logits * Score::SCALE as f32 / self.nets.len() as f32;
            Some(Score::estimate(points.round() as i32))
        })
    }
}

/// A position that `evaluate` cannot judge is worth what its best move leads to. Forced results
/// and branches keep their scores.
fn with_scores<G: Game>(
    game: &TrainingGame,
    mut evaluate: impl FnMut(&G, &Label<G::Move>) -> Option<Score>,
) -> Option<TrainingGame> {
    let mut evaluations = Vec::new();
    game.replay(TargetMix::default(), |position, label| {
        evaluations.push(if label.score.is_mate() {
            Some(label.score)
        } else {
            evaluate(position, label)
        });
    })?;
    let (mut game, mut next) = (game.clone(), None::<Score>);
    let searched = game.plies.iter_mut().rev().filter(|ply| ply.score.is_some());
    for (ply, evaluation) in searched.zip(evaluations.into_iter().rev()) {
        let after_best = next.filter(|_| !ply.is_exploration()).map(|score| -score);
        ply.score = evaluation.or(after_best).or(ply.score);
        next = ply.score;
    }
    Some(game)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::super::played::won_by_red;
    use super::super::xiangqi::XiangqiModel;
    use super::*;
    use crate::xiangqi::Xiangqi;
    use crate::xiangqi::eval::net::Net;

    fn scores(game: Option<TrainingGame>) -> Vec<Option<i32>> {
        game.unwrap().plies.iter().map(|ply| ply.score.map(|score| score.0)).collect()
    }

    #[test]
    fn a_position_without_an_evaluation_takes_the_next_unless_play_strayed() {
        let mate = Score::win_in(9).0;
        let game = won_by_red(&[
            ("h2e2", "h2e2", None),
            ("h9g7", "h9g7", Some(1)),
            ("h0g2", "h0g2", Some(2)),
            ("i9h9", "i9h9", Some(3)),
            ("a0a1", "i0h0", Some(4)),
            ("a9a8", "a9a8", Some(mate)),
            ("a1a0", "a1a0", Some(6)),
        ]);
        let evaluate =
            |at: &Xiangqi, _: &_| [3, 5].contains(&at.history().len()).then_some(Score(50));
        assert_eq!(
            scores(with_scores(&game, evaluate)),
            [None, Some(50), Some(-50), Some(50), Some(4), Some(mate), Some(6)]
        );
    }

    #[test]
    fn the_new_score_is_the_mean_of_the_engines_evaluations() {
        let files = ["nets/xiangqi.net", "tests/released/xiangqi.net"].map(PathBuf::from);
        let mut game = won_by_red(&[("h2e2", "h2e2", Some(0))]);
        game.setup = "1nbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w".into();
        let [new, old] = files.each_ref().map(|path| {
            Arc::new(read_net(path, Net::load).unwrap()).evaluate(&game.start().unwrap())
        });
        let rescorer = Rescorer::<XiangqiModel>::load(&files).unwrap();
        let score = scores(rescorer.rescored(&game))[0].unwrap();
        assert!((new - old).abs() > 40, "the nets must differ, but say {new} and {old}");
        assert!((score - new.midpoint(old)).abs() < 8, "{score} from {new} and {old}");
    }
}
