//! The self-play file: games with their scores and results, appended one at a time.
//!
//! `docs/training.md` gives the format. A header may recur between games, so files joined end to
//! end are one valid file.

mod record;

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use super::error::DataFault;
use super::played::TrainingGame;
use super::provenance::{Maker, Provenance};
use crate::envelope::{CHECKSUM_BYTES, sealed, unsealed};
use crate::game::Variant;

const MAGIC: &[u8; 8] = b"SANQIGAM";
const VERSION: u16 = 2;
const PREFIX_BYTES: usize = MAGIC.len() + 2;
/// A body follows its length and that length's complement, which the magic's start is not.
const LENGTH_BYTES: usize = 4;

/// What the games after a header have in common.
#[derive(Clone)]
struct Header {
    version: u16,
    variant: Variant,
    provenance: Provenance,
}

/// A record: the prefix, the body's length and its complement, the body and the checksum.
fn framed(prefix: &[u8], body: &[u8]) -> io::Result<Vec<u8>> {
    let length = u16::try_from(body.len()).map_err(|_| io::Error::other("a game is too long"))?;
    Ok(sealed([prefix, &length.to_le_bytes(), &(!length).to_le_bytes(), body].concat()))
}

fn body_length(bytes: &[u8]) -> Option<usize> {
    let &[low, high, not_low, not_high] = bytes else { return None };
    ([low, high] == [!not_low, !not_high]).then_some(u16::from_le_bytes([low, high]).into())
}

/// Reads a file's games in order.
pub struct Reader {
    input: BufReader<File>,
    header: Option<Header>,
    /// Where the last whole record ends.
    offset: u64,
    record: Vec<u8>,
    /// The processor time that was booked with the last game read.
    pub cpu_seconds: u32,
}

impl Reader {
    pub const fn new(input: BufReader<File>) -> Self {
        Self { input, header: None, offset: 0, record: Vec::new(), cpu_seconds: 0 }
    }

    /// What made the last game read.
    pub fn provenance(&self) -> Option<&Provenance> {
        self.header.as_ref().map(|header| &header.provenance)
    }

    /// The next game, or `None` at the end. A game that is still being written counts as the end.
    pub fn next_game(&mut self) -> Result<Option<TrainingGame>, DataFault> {
        match self.read_game() {
            Err(DataFault::Truncated(_)) if self.has_writer() => Ok(None),
            Ok(None) if self.header.is_none() => Err(DataFault::Foreign),
            read => read,
        }
    }

    fn has_writer(&self) -> bool {
        matches!(self.input.get_ref().try_lock_shared(), Err(TryLockError::WouldBlock))
    }

    fn read_game(&mut self) -> Result<Option<TrainingGame>, DataFault> {
        loop {
            self.offset += self.record.len() as u64;
            self.record.clear();
            self.read_up_to(LENGTH_BYTES)?;
            match (body_length(&self.record), &self.header) {
                _ if self.record.is_empty() => return Ok(None),
                (Some(length), &Some(Header { version, variant, .. })) => {
                    let body = &self.finish_record(LENGTH_BYTES + length)?[LENGTH_BYTES..];
                    let decoded = record::decode_game(version, variant, body);
                    let (game, cpu_seconds) = decoded.ok_or(DataFault::Damaged(self.offset))?;
                    self.cpu_seconds = cpu_seconds;
                    return Ok(Some(game));
                }
                _ => self.header = Some(self.finish_header()?),
            }
        }
    }

    fn finish_header(&mut self) -> Result<Header, DataFault> {
        self.read_up_to(PREFIX_BYTES)?;
        let (magic, version) = self.record.split_at(self.record.len().min(MAGIC.len()));
        if !MAGIC.starts_with(magic) {
            return Err(match self.header {
                None => DataFault::Foreign,
                Some(_) if magic.len() < LENGTH_BYTES => DataFault::Truncated(self.offset),
                Some(_) => DataFault::Damaged(self.offset),
            });
        }
        let version = version.try_into().map_err(|_| DataFault::Truncated(self.offset))?;
        let version = u16::from_le_bytes(version);
        let provenance = match version {
            1 => {
                let record = self.finish_record(PREFIX_BYTES + record::VERSION_1_HEADER_BYTES)?;
                record::decode_version_1_header(&record[PREFIX_BYTES..])
            }
            VERSION => {
                let start = PREFIX_BYTES + LENGTH_BYTES;
                self.read_up_to(start)?;
                let length = match body_length(&self.record[PREFIX_BYTES..]) {
                    Some(length) => length,
                    None if self.record.len() < start => {
                        return Err(DataFault::Truncated(self.offset));
                    }
                    None => return Err(DataFault::Damaged(self.offset)),
                };
                postcard::from_bytes(&self.finish_record(start + length)?[start..]).ok()
            }
            found => return Err(DataFault::Version { found, newest: VERSION }),
        };
        let provenance: Provenance = provenance.ok_or(DataFault::Damaged(self.offset))?;
        Ok(Header { version, variant: provenance.variant()?, provenance })
    }

    /// Reads the rest of a record that has `length` bytes before its checksum, and returns those.
    fn finish_record(&mut self, length: usize) -> Result<&[u8], DataFault> {
        self.read_up_to(length + CHECKSUM_BYTES)?;
        if self.record.len() < length + CHECKSUM_BYTES {
            return Err(DataFault::Truncated(self.offset));
        }
        unsealed(&self.record).ok_or(DataFault::Damaged(self.offset))
    }

    fn read_up_to(&mut self, length: usize) -> io::Result<()> {
        let missing = length - self.record.len();
        self.input.by_ref().take(missing as u64).read_to_end(&mut self.record).map(drop)
    }
}

/// How much a file holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GameTotals {
    pub games: u64,
    /// The positions that were searched.
    pub positions: u64,
    /// The first side's wins, the second side's wins and the draws.
    pub results: [u64; 3],
}

impl GameTotals {
    fn count(&mut self, game: &TrainingGame) {
        self.games += 1;
        self.positions += game.positions();
        self.results[usize::from(game.result_code())] += 1;
    }
}

/// Adds games to a file, which it keeps locked against other writers.
pub struct Writer {
    file: File,
    pub seed: u64,
    /// The first number that no game of this seed has reached.
    pub next_number: u32,
    pub totals: GameTotals,
}

impl Writer {
    /// Creates or resumes a file, dropping a game whose writing was cut short.
    ///
    /// Without a seed it goes on with the file's last, or draws one for a new file.
    pub fn open(
        path: &Path,
        variant: Variant,
        seed: Option<u64>,
        maker: Maker,
    ) -> Result<Self, DataFault> {
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        // A file system that has no locks is no reason to refuse.
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(DataFault::Busy);
        }
        let mut reader = Reader::new(BufReader::new(file.try_clone()?));
        let mut totals = GameTotals::default();
        let mut reached = HashMap::<u64, u32>::new();
        let torn = loop {
            match (reader.read_game(), &reader.header) {
                (_, Some(header)) if header.variant != variant => {
                    let describe = |v: Variant| format!("{} of size {}", v.name(), v.size());
                    let (found, wanted) = (describe(header.variant), describe(variant));
                    return Err(DataFault::WrongGame { found, wanted });
                }
                (Ok(Some(game)), Some(header)) => {
                    totals.count(&game);
                    let next = reached.entry(header.provenance.seed).or_default();
                    *next = game.number.saturating_add(1).max(*next);
                }
                (Ok(_), _) => break false,
                (Err(DataFault::Truncated(_)), _) => break true,
                (Err(fault), _) => return Err(fault),
            }
        };
        if torn {
            // Windows cannot shorten a file through a handle that only appends.
            File::options().write(true).open(path)?.set_len(reader.offset)?;
        }
        let last_seed = reader.provenance().map(|provenance| provenance.seed);
        let seed = seed.or(last_seed).unwrap_or_else(|| fastrand::u64(..));
        let provenance = Provenance::new(variant, seed, Some(maker));
        if reader.provenance() != Some(&provenance) {
            let body = postcard::to_stdvec(&provenance).map_err(io::Error::other)?;
            file.write_all(&framed(&[&MAGIC[..], &VERSION.to_le_bytes()].concat(), &body)?)?;
        }
        Ok(Self { file, seed, next_number: reached.get(&seed).copied().unwrap_or(0), totals })
    }

    /// Hands the game to the system in one write, so that killing the process cannot lose it.
    pub fn append(&mut self, game: &TrainingGame, cpu_seconds: u32) -> io::Result<()> {
        self.file.write_all(&framed(&[], &record::encode_game(game, cpu_seconds))?)?;
        self.totals.count(game);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tempfile::NamedTempFile;

    use super::super::played::{Branch, Ply, RunnerUp};
    use super::*;
    use crate::game::Side;
    use crate::search::Score;
    use crate::xiangqi::Xiangqi;

    const VARIANT: Variant = Xiangqi::VARIANT;

    fn game(number: u32) -> TrainingGame {
        let runners_up = [RunnerUp { code: 7, sixteenths: 3 }].into_iter().collect();
        let plies = vec![
            Ply::unsearched(1),
            Ply { played: 2, best: 9, score: Some(Score(-35)), runners_up },
            Ply { score: Some(Score::win_in(5)), ..Ply::unsearched(3) },
        ];
        let setup = "4k4/9/9/9/9/9/9/9/9/R2K5 b".into();
        let branches = vec![Branch { fork: 1, plies: plies.clone() }; number as usize % 2];
        TrainingGame {
            variant: VARIANT,
            number,
            winner: Some(Side::Second),
            setup,
            plies,
            branches,
        }
    }

    fn open(path: &Path, seed: Option<u64>) -> Result<Writer, DataFault> {
        let maker = Maker { engine: "e".into(), net: "n".into(), nodes: 9, options: "o".into() };
        Writer::open(path, VARIANT, seed, maker)
    }

    fn file_of(bytes: &[u8]) -> NamedTempFile {
        let file = NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        file
    }

    fn bytes_of(seed: u64, numbers: &[u32]) -> Vec<u8> {
        let file = file_of(&[]);
        let mut writer = open(file.path(), Some(seed)).unwrap();
        for &number in numbers {
            writer.append(&game(number), 1).unwrap();
        }
        drop(writer);
        fs::read(file).unwrap()
    }

    fn read(path: &Path) -> Result<Vec<TrainingGame>, DataFault> {
        let mut reader = Reader::new(BufReader::new(File::open(path)?));
        std::iter::from_fn(|| reader.next_game().transpose()).collect()
    }

    #[test]
    fn joined_files_are_one_file_in_which_each_seed_goes_on_where_it_stopped() {
        let file = file_of(&[bytes_of(1, &[70_000, 3]), bytes_of(2, &[5])].concat());
        assert_eq!(read(file.path()).unwrap(), [70_000, 3, 5].map(game));
        for (asked, seed, next) in [(None, 2, 6), (Some(1), 1, 70_001), (Some(3), 3, 0)] {
            let writer = open(file.path(), asked).unwrap();
            assert_eq!((writer.seed, writer.next_number), (seed, next));
            assert_eq!(writer.totals, GameTotals { games: 3, positions: 10, results: [0, 3, 0] });
        }
    }

    #[test]
    fn a_file_cut_anywhere_is_reported_and_resumes_with_its_whole_games() {
        let ends = [&[][..], &[0], &[0, 1]].map(|numbers| bytes_of(1, numbers).len());
        let bytes = bytes_of(1, &[0, 1]);
        for length in (1..bytes.len()).filter(|length| !ends.contains(length)) {
            let file = file_of(&bytes[..length]);
            assert!(matches!(read(file.path()), Err(DataFault::Truncated(_))), "cut at {length}");
            let mut writer = open(file.path(), Some(1)).unwrap();
            assert_eq!(writer.next_number, u32::from(length > ends[1]));
            for number in writer.next_number..2 {
                writer.append(&game(number), 1).unwrap();
            }
            drop(writer);
            assert_eq!(fs::read(file).unwrap(), bytes, "cut at {length}");
        }
    }

    #[test]
    fn a_changed_byte_is_noticed_and_never_makes_resuming_drop_games() {
        let bytes = bytes_of(1, &[0, 1]);
        for index in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[index] ^= 0x40;
            let file = file_of(&changed);
            assert!(read(file.path()).is_err(), "byte {index}");
            assert!(open(file.path(), None).is_err(), "byte {index}");
            assert_eq!(fs::read(file).unwrap(), changed);
        }
    }

    #[test]
    fn foreign_and_newer_files_are_named_as_such() {
        for text in ["", "x", "[Event \"?\"]", "SANQINET\x01\x00"] {
            assert!(
                matches!(read(file_of(text.as_bytes()).path()), Err(DataFault::Foreign)),
                "{text}"
            );
        }
        assert!(matches!(
            read(file_of(b"SANQIGAM\x03\x00").path()),
            Err(DataFault::Version { found: 3, .. })
        ));
    }

    /// Windows does not let a locked file be read at all.
    #[cfg(unix)]
    #[test]
    fn a_file_being_written_can_be_read_but_takes_no_second_writer() {
        let file = file_of(&bytes_of(1, &[0]));
        let mut writer = open(file.path(), None).unwrap();
        writer.file.write_all(&[20, 0, !20]).unwrap();
        assert_eq!(read(file.path()).unwrap(), [game(0)]);
        assert!(matches!(open(file.path(), None), Err(DataFault::Busy)));
    }
}
