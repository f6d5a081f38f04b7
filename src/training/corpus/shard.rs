//! A shard: games of one provenance, entropy-coded. `docs/corpus.md` gives the format.

use constriction::stream::queue::{DefaultRangeDecoder, DefaultRangeEncoder};
use serde::{Deserialize, Serialize};

use super::codec::Codec;
use crate::envelope::{Envelope, EnvelopeError};
use crate::game::Variant;
use crate::training::error::DataFault;
use crate::training::played::TrainingGame;
use crate::training::provenance::Provenance;

pub const ENVELOPE: Envelope = Envelope { magic: b"SANQISHD", version: 1 };
/// A shard is closed once it has this many plies, so that packing and reading need little memory.
const FULL_PLIES: u64 = 4_000_000;

/// The order and the types of these fields are the format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    pub provenance: Provenance,
    pub games: u32,
    /// The positions that were searched.
    pub positions: u64,
    /// The processor time that the games took to play.
    pub cpu_seconds: u64,
}

/// A shard that is being filled.
pub struct Packer {
    pub header: Header,
    codec: Codec<DefaultRangeEncoder>,
    plies: u64,
}

impl Packer {
    pub fn new(provenance: Provenance, variant: Variant) -> Self {
        let header = Header { provenance, games: 0, positions: 0, cpu_seconds: 0 };
        Self { header, codec: Codec::new(DefaultRangeEncoder::new(), variant), plies: 0 }
    }

    /// After an error the shard is fit only to be dropped.
    pub fn add(&mut self, game: &TrainingGame, cpu_seconds: u32) -> Result<(), DataFault> {
        // Coding gives back what a decoder will see.
        if self.codec.game(Some(game)).as_ref() != Some(game) {
            return Err(DataFault::IllegalMove(game.number));
        }
        self.header.games += 1;
        self.header.positions += game.positions();
        self.header.cpu_seconds += u64::from(cpu_seconds);
        self.plies += game.plies.len() as u64 + 1;
        Ok(())
    }

    pub const fn is_full(&self) -> bool {
        self.plies >= FULL_PLIES
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let mut bytes = postcard::to_stdvec(&self.header).expect("a vector has room");
        let Ok(words) = self.codec.coder.into_compressed();
        bytes.extend(words.into_iter().flat_map(u32::to_le_bytes));
        ENVELOPE.seal(&bytes)
    }
}

/// Reads a shard's games in order.
pub struct Unpacker {
    pub header: Header,
    codec: Codec<DefaultRangeDecoder>,
    games_read: u32,
}

impl Unpacker {
    pub fn new(file: &[u8]) -> Result<Self, DataFault> {
        let (_, content) = ENVELOPE.open(file).map_err(|error| match error {
            EnvelopeError::Foreign => DataFault::NoShard,
            EnvelopeError::Damaged => DataFault::DamagedShard,
            EnvelopeError::Version(found) => DataFault::Version { found, newest: ENVELOPE.version },
        })?;
        let (header, coded): (Header, _) =
            postcard::take_from_bytes(content).map_err(|_| DataFault::DamagedShard)?;
        if u64::from(header.games).max(header.positions) > 2 * FULL_PLIES {
            return Err(DataFault::DamagedShard);
        }
        let words: Vec<_> = coded.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let Ok(decoder) = DefaultRangeDecoder::from_compressed(words);
        let codec = Codec::new(decoder, header.provenance.variant()?);
        Ok(Self { header, codec, games_read: 0 })
    }

    pub fn next_game(&mut self) -> Result<Option<TrainingGame>, DataFault> {
        if self.games_read == self.header.games {
            return Ok(None);
        }
        self.games_read += 1;
        self.codec.game(None).map(Some).ok_or(DataFault::DamagedShard)
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::envelope::{sealed, unsealed};
    use crate::game::{Game, Move};
    use crate::registry::with_game;
    use crate::search::Score;
    use crate::training::played::{Ply, RunnerUp, WINNERS};

    /// A game of random moves with every kind of label, from a set-up or from the start.
    fn random_game<G: Game>(variant: Variant, rng: &mut Rng) -> TrainingGame {
        let setup = rng.bool().then(|| G::random_opening(variant, rng).setup_text());
        let (number, winner) = (rng.u32(..), WINNERS[rng.usize(..3)]);
        let mut game = TrainingGame {
            variant,
            number,
            winner,
            setup: setup.unwrap_or_default(),
            plies: Vec::new(),
            branches: Vec::new(),
        };
        let mut board: G = game.start().unwrap();
        for _ in 0..rng.usize(..60) {
            let mut moves = board.legal_moves();
            rng.shuffle(&mut moves);
            let Some((&best, others)) = moves.split_first() else { break };
            let mut ply = Ply::unsearched(best.to_bits());
            if rng.u8(..5) > 0 {
                let scores = [
                    Score(rng.i32(-25_000..=25_000)),
                    Score::win_in(rng.usize(..200)),
                    Score::loss_in(rng.usize(..9)),
                ];
                ply.score = rng.choice(scores);
                ply.played = others.first().filter(|_| rng.bool()).unwrap_or(&best).to_bits();
                let others = others.iter().take(rng.usize(..=2));
                ply.runners_up = others
                    .map(|mv| RunnerUp { code: mv.to_bits(), sixteenths: rng.u8(..=16) })
                    .collect();
            }
            board.play(Move::from_bits(ply.played).unwrap()).unwrap();
            game.plies.push(ply);
        }
        game
    }

    fn random_shard(rule: &str, size: u8, count: usize) -> (Vec<TrainingGame>, Vec<u8>) {
        let (variant, mut rng) = (Variant::new(rule, Some(size)).unwrap(), Rng::with_seed(1));
        let games: Vec<_> = (0..count)
            .map(|_| with_game!(variant, G => random_game::<G>(variant, &mut rng)))
            .collect();
        let mut packer = Packer::new(Provenance::new(variant, 7, None), variant);
        for game in &games {
            packer.add(game, 1).unwrap();
        }
        (games, packer.into_bytes())
    }

    fn unpack(file: &[u8]) -> Result<Vec<TrainingGame>, DataFault> {
        let mut unpacker = Unpacker::new(file)?;
        std::iter::from_fn(|| unpacker.next_game().transpose()).collect()
    }

    const BOARDS: [(&str, u8); 5] =
        [("renju", 15), ("caro", 5), ("freestyle", 22), ("xiangqi", 9), ("jiaqi", 5)];

    #[test]
    fn every_game_comes_back_as_it_was_packed() {
        for (rule, size) in BOARDS {
            let (games, file) = random_shard(rule, size, 40);
            assert_eq!(unpack(&file).unwrap(), games, "{rule}");
        }
    }

    #[test]
    fn a_cut_or_changed_shard_is_refused() {
        let (_, file) = random_shard("renju", 15, 2);
        for index in 0..file.len() {
            let mut changed = file.clone();
            changed[index] ^= 0x10;
            assert!(unpack(&changed).is_err() && unpack(&file[..index]).is_err(), "byte {index}");
        }
        let newer = sealed(b"SANQISHD\x02\x00".to_vec());
        assert!(matches!(unpack(&newer), Err(DataFault::Version { found: 2, newest: 1 })));
    }

    #[test]
    fn rubbish_under_a_right_checksum_is_read_or_refused_without_a_panic() {
        let mut rng = Rng::with_seed(2);
        for (rule, size) in BOARDS {
            let (games, file) = random_shard(rule, size, 4);
            let spoil = |_| {
                let mut content = unsealed(&file).unwrap().to_vec();
                let index = rng.usize(ENVELOPE.magic.len() + 24..content.len());
                content[index] ^= rng.u8(1..);
                unpack(&sealed(content)).ok()
            };
            assert!((0..60).map(spoil).filter(|read| read.as_ref() != Some(&games)).count() > 50);
        }
    }

    #[test]
    fn a_move_that_cannot_be_played_is_not_packed() {
        let (mut games, _) = random_shard("xiangqi", 9, 1);
        let game = &mut games[0];
        game.plies.insert(0, Ply::unsearched(1));
        let mut packer = Packer::new(Provenance::new(game.variant, 7, None), game.variant);
        assert!(matches!(packer.add(game, 0), Err(DataFault::IllegalMove(_))));
    }
}
