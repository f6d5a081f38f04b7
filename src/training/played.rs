//! A self-play game as it is stored, and the labels that it gives its positions.

use crate::game::{Game, Move, Side, Variant};
use crate::search::Score;

/// What a move and its score take in the file.
pub const PLY_BYTES: usize = 4;

/// Stands in the file for the score of an opening move.
const UNSEARCHED: i16 = i16::MIN;

/// One move of a stored game. Moves are kept as their codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ply {
    pub played: u16,
    /// The search's choice. A ply that played something else is a detour.
    pub best: u16,
    /// The score of `best` for the mover, or `None` in the random opening.
    pub score: Option<Score>,
}

impl Ply {
    fn is_detour(self) -> bool {
        self.played != self.best
    }
}

/// What self-play found out about a position, from the view of the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Label<M> {
    pub best: M,
    pub score: Score,
    /// The expected result to learn, from 0 to 1: the score, corrected by [`Hindsight`].
    pub target: f32,
}

/// How much the rest of a game changes a position's target from its own score.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hindsight {
    /// The weight of the next position's outlook against this one's score: the λ of TD(λ).
    pub lookahead: f32,
    /// The weight of the game's result against that outlook.
    pub result_share: f32,
}

/// A finished game from the start position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayedGame {
    pub variant: Variant,
    /// Its place in the series that its seed defines.
    pub number: u32,
    pub winner: Option<Side>,
    pub plies: Vec<Ply>,
}

impl PlayedGame {
    /// Shows `visit` each searched position, and gives up at a move that cannot be played.
    pub fn replay<G: Game>(
        &self,
        hindsight: Hindsight,
        mut visit: impl FnMut(&G, &Label<G::Move>),
    ) -> Option<()> {
        let mut game = G::start(self.variant);
        for (ply, target) in self.plies.iter().zip(self.targets(hindsight)) {
            let (best, played) = (G::Move::from_bits(ply.best)?, G::Move::from_bits(ply.played)?);
            if ply.is_detour() {
                game.play(best).ok()?;
                game.undo();
            }
            if let Some(score) = ply.score {
                visit(&game, &Label { best, score, target });
            }
            game.play(played).ok()?;
        }
        Some(())
    }

    /// The target at each ply, for its mover. The sides alternate, since even a pass is a move.
    ///
    /// Hindsight stops at a detour: what followed a deliberate mistake says little about the
    /// positions before it.
    fn targets(&self, Hindsight { lookahead, mut result_share }: Hindsight) -> Vec<f32> {
        let last_to_move = Side::BOTH[self.plies.len() % 2];
        let mut result = self.winner.map_or(0.5, |winner| f32::from(winner == last_to_move));
        let mut outlook = result;
        let mut targets = vec![0.0; self.plies.len()];
        for (ply, target) in self.plies.iter().zip(&mut targets).rev() {
            let searched = ply.score.unwrap_or_default().win_rate() as f32;
            result = 1.0 - result;
            outlook = searched + lookahead * (1.0 - outlook - searched);
            if ply.is_detour() {
                (outlook, result_share) = (searched, 0.0);
            }
            *target = outlook + result_share * (result - outlook);
        }
        targets
    }

    /// A hash that games share if they began with the same random moves.
    pub fn opening_hash(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for ply in self.plies.iter().take_while(|ply| ply.score.is_none()) {
            hasher.update(&ply.played.to_le_bytes());
        }
        hasher.finalize()
    }

    /// 0 if the first side won, 1 if the second did, 2 for a draw.
    pub fn result_code(&self) -> u16 {
        self.winner.map_or(2, |side| side.index() as u16)
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut pairs = vec![
            [self.number as u16, (self.number >> 16) as u16],
            [self.result_code(), self.plies.len() as u16],
        ];
        let score_bits = |ply: &Ply| ply.score.map_or(UNSEARCHED, |score| score.0 as i16) as u16;
        pairs.extend(self.plies.iter().map(|ply| [ply.played, score_bits(ply)]));
        let detours = (0..).zip(&self.plies).filter(|(_, ply)| ply.is_detour());
        pairs.extend(detours.map(|(index, ply)| [index, ply.best]));
        pairs.as_flattened().iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    pub fn decode(variant: Variant, bytes: &[u8]) -> Option<Self> {
        let (pairs, []) = bytes.as_chunks::<PLY_BYTES>() else { return None };
        let mut pairs = pairs
            .iter()
            .map(|&[a, b, c, d]| (u16::from_le_bytes([a, b]), u16::from_le_bytes([c, d])));
        let ((low, high), (result, count)) = (pairs.next()?, pairs.next()?);
        let winner = *[Some(Side::First), Some(Side::Second), None].get(usize::from(result))?;
        let ply = |(played, bits): (u16, u16)| {
            let score = (bits as i16 != UNSEARCHED).then_some(Score(i32::from(bits as i16)));
            Ply { played, best: played, score }
        };
        let mut plies: Vec<_> = pairs.by_ref().take(count.into()).map(ply).collect();
        for (index, best) in pairs {
            plies.get_mut(usize::from(index))?.best = best;
        }
        let number = u32::from(high) << 16 | u32::from(low);
        (plies.len() == usize::from(count)).then_some(Self { variant, number, winner, plies })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::xiangqi::{self, Xiangqi};

    /// A game that Red won, from plies given as the move played, the best move and the score.
    fn won_by_red(plies: &[(&str, &str, Option<i32>)]) -> PlayedGame {
        let bits = |text| xiangqi::Move::parse(text).unwrap().to_bits();
        let plies = plies.iter().map(|&(played, best, score)| Ply {
            played: bits(played),
            best: bits(best),
            score: score.map(Score),
        });
        let winner = Some(Side::First);
        PlayedGame { variant: Xiangqi::VARIANT, number: 0, winner, plies: plies.collect() }
    }

    fn targets(game: &PlayedGame, lookahead: f32, result_share: f32) -> Option<Vec<f32>> {
        let hindsight = Hindsight { lookahead, result_share };
        let mut targets = Vec::new();
        game.replay(hindsight, |_: &Xiangqi, label| targets.push(label.target)).map(|()| targets)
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
    fn an_illegal_move_ends_the_replay_even_if_it_was_not_played() {
        assert_eq!(targets(&won_by_red(&[("a0a5", "a0a5", Some(0))]), 0.0, 0.0), None);
        assert_eq!(targets(&won_by_red(&[("a0a1", "a0a5", Some(0))]), 0.0, 0.0), None);
    }
}
