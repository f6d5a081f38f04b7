//! The self-play file: games with their scores and results, appended one at a time.
//!
//! `docs/training.md` gives the format. A header may recur between games, so files joined end to
//! end are one valid file.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use thiserror::Error;

use super::played::PlayedGame;
use crate::game::{Variant, VariantError};

const MAGIC: &[u8; 8] = b"SANQIGAM";
const VERSION: u16 = 1;
const NAME_BYTES: usize = 16;
/// A game opens with its length and that length's complement, which the magic's start is not.
const OPENER_BYTES: usize = 4;
const HEADER_BYTES: usize = MAGIC.len() + 2 + NAME_BYTES + 1 + 8;
const CHECKSUM_BYTES: usize = 4;

/// Why a self-play file cannot be used.
#[derive(Debug, Error)]
#[error("{}: {fault}", path.display())]
pub struct DataError {
    pub path: PathBuf,
    pub fault: Fault,
}

#[derive(Debug, Error)]
pub enum Fault {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("not a sanqi self-play file")]
    Foreign,
    #[error("the file has format version {0}, and this sanqi reads up to {VERSION}")]
    Version(u16),
    #[error("the file is truncated after byte {0}; resuming `selfplay` on it drops the remnant")]
    Truncated(u64),
    #[error("the file is damaged after byte {0}; cut to that length, it keeps the earlier games")]
    Damaged(u64),
    #[error("{0}")]
    Variant(#[from] VariantError),
    #[error("the file holds games of {found}, not {wanted}")]
    WrongGame { found: String, wanted: String },
    #[error("game {0} has a move that cannot be played")]
    IllegalMove(u32),
    #[error("another `selfplay` is writing to the file")]
    Busy,
}

impl Fault {
    pub fn at(self, path: &Path) -> DataError {
        DataError { path: path.to_owned(), fault: self }
    }
}

/// What the games after a header have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Header {
    variant: Variant,
    seed: u64,
}

impl Header {
    fn encode(self) -> Vec<u8> {
        let name = self.variant.name().as_bytes();
        let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes(), name].concat();
        bytes.resize(MAGIC.len() + 2 + NAME_BYTES, 0);
        bytes.push(self.variant.size());
        bytes.extend(self.seed.to_le_bytes());
        sealed(bytes)
    }

    fn decode(bytes: &[u8]) -> Result<Self, VariantError> {
        let (name, rest) = bytes[MAGIC.len() + 2..].split_at(NAME_BYTES);
        let name = String::from_utf8_lossy(name);
        let variant = Variant::new(name.trim_end_matches('\0'), Some(rest[0]))?;
        Ok(Self { variant, seed: u64::from_le_bytes(std::array::from_fn(|i| rest[1 + i])) })
    }
}

/// The bytes, followed by their checksum.
pub(super) fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The bytes before the checksum, if it is right.
pub(super) fn unsealed(bytes: &[u8]) -> Option<&[u8]> {
    let (content, checksum) = bytes.split_last_chunk()?;
    (crc32fast::hash(content).to_le_bytes() == *checksum).then_some(content)
}

/// Reads a file's games in order.
pub struct Reader {
    input: BufReader<File>,
    header: Option<Header>,
    /// Where the last whole record ends.
    offset: u64,
    record: Vec<u8>,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        Ok(Self::new(File::open(path)?))
    }

    fn new(file: File) -> Self {
        Self { input: BufReader::new(file), header: None, offset: 0, record: Vec::new() }
    }

    /// The next game, or `None` at the end. A game that is still being written counts as the end.
    pub fn next_game(&mut self) -> Result<Option<PlayedGame>, Fault> {
        match self.read_game() {
            Err(Fault::Truncated(_)) if self.has_writer() => Ok(None),
            Ok(None) if self.header.is_none() => Err(Fault::Foreign),
            read => read,
        }
    }

    fn has_writer(&self) -> bool {
        matches!(self.input.get_ref().try_lock_shared(), Err(TryLockError::WouldBlock))
    }

    fn read_game(&mut self) -> Result<Option<PlayedGame>, Fault> {
        loop {
            self.offset += self.record.len() as u64;
            self.record.clear();
            self.read_up_to(OPENER_BYTES)?;
            let damaged = Fault::Damaged(self.offset);
            match (&self.record[..], self.header) {
                ([], _) => return Ok(None),
                (&[low, high, not_low, not_high], Some(Header { variant, .. }))
                    if [low, high] == [!not_low, !not_high] =>
                {
                    let length = usize::from(u16::from_le_bytes([low, high]));
                    let body = &self.finish_record(OPENER_BYTES + length)?[OPENER_BYTES..];
                    return PlayedGame::decode(variant, body).map(Some).ok_or(damaged);
                }
                _ => self.header = Some(self.finish_header()?),
            }
        }
    }

    fn finish_header(&mut self) -> Result<Header, Fault> {
        self.read_up_to(MAGIC.len() + 2)?;
        let (magic, version) = self.record.split_at(self.record.len().min(MAGIC.len()));
        if !MAGIC.starts_with(magic) {
            return Err(match self.header {
                None => Fault::Foreign,
                Some(_) if magic.len() < OPENER_BYTES => Fault::Truncated(self.offset),
                Some(_) => Fault::Damaged(self.offset),
            });
        }
        match version.try_into().map(u16::from_le_bytes) {
            Ok(version) if version != VERSION => Err(Fault::Version(version)),
            _ => Ok(Header::decode(self.finish_record(HEADER_BYTES)?)?),
        }
    }

    /// Reads the rest of a record that has `length` bytes before its checksum, and returns those.
    fn finish_record(&mut self, length: usize) -> Result<&[u8], Fault> {
        self.read_up_to(length + CHECKSUM_BYTES)?;
        if self.record.len() < length + CHECKSUM_BYTES {
            return Err(Fault::Truncated(self.offset));
        }
        unsealed(&self.record).ok_or(Fault::Damaged(self.offset))
    }

    fn read_up_to(&mut self, length: usize) -> io::Result<()> {
        let missing = length - self.record.len();
        self.input.by_ref().take(missing as u64).read_to_end(&mut self.record).map(drop)
    }
}

/// How much a file holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub games: u64,
    /// The positions that were searched.
    pub positions: u64,
    /// The first side's wins, the second side's wins and the draws.
    pub results: [u64; 3],
}

impl Tally {
    fn count(&mut self, game: &PlayedGame) {
        self.games += 1;
        self.positions += game.plies.iter().filter(|ply| ply.score.is_some()).count() as u64;
        self.results[usize::from(game.result_code())] += 1;
    }
}

/// Adds games to a file, which it keeps locked against other writers.
pub struct Writer {
    file: File,
    pub seed: u64,
    /// The first number that no game of this seed has reached.
    pub next_number: u32,
    pub tally: Tally,
}

impl Writer {
    /// Creates or resumes a file, dropping a game whose writing was cut short.
    ///
    /// Without a seed it goes on with the file's last, or draws one for a new file.
    pub fn open(path: &Path, variant: Variant, seed: Option<u64>) -> Result<Self, Fault> {
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        // A file system that has no locks is no reason to refuse.
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Fault::Busy);
        }
        let mut reader = Reader::new(file.try_clone()?);
        let mut tally = Tally::default();
        let mut reached = HashMap::<u64, u32>::new();
        let torn = loop {
            match (reader.read_game(), reader.header) {
                (_, Some(header)) if header.variant != variant => {
                    let describe = |v: Variant| format!("{} of size {}", v.name(), v.size());
                    let (found, wanted) = (describe(header.variant), describe(variant));
                    return Err(Fault::WrongGame { found, wanted });
                }
                (Ok(Some(game)), Some(header)) => {
                    tally.count(&game);
                    let next = reached.entry(header.seed).or_default();
                    *next = game.number.saturating_add(1).max(*next);
                }
                (Ok(_), _) => break false,
                (Err(Fault::Truncated(_)), _) => break true,
                (Err(fault), _) => return Err(fault),
            }
        };
        if torn {
            // Windows cannot shorten a file through a handle that only appends.
            File::options().write(true).open(path)?.set_len(reader.offset)?;
        }
        let last_seed = reader.header.map(|header| header.seed);
        let seed = seed.or(last_seed).unwrap_or_else(|| fastrand::u64(..));
        if last_seed != Some(seed) {
            file.write_all(&Header { variant, seed }.encode())?;
        }
        Ok(Self { file, seed, next_number: reached.get(&seed).copied().unwrap_or(0), tally })
    }

    /// Hands the game to the system in one write, so that killing the process cannot lose it.
    pub fn append(&mut self, game: &PlayedGame) -> io::Result<()> {
        let body = game.encode();
        let length = body.len() as u16;
        let record = [&length.to_le_bytes()[..], &(!length).to_le_bytes(), &body].concat();
        self.file.write_all(&sealed(record))?;
        self.tally.count(game);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tempfile::NamedTempFile;

    use super::super::played::Ply;
    use super::*;
    use crate::game::Side;
    use crate::search::Score;
    use crate::xiangqi::Xiangqi;

    const VARIANT: Variant = Xiangqi::VARIANT;

    fn game(number: u32) -> PlayedGame {
        let plies = vec![
            Ply { played: 1, best: 1, score: None },
            Ply { played: 2, best: 9, score: Some(Score(-35)) },
            Ply { played: 3, best: 3, score: Some(Score::win_in(5)) },
        ];
        PlayedGame { variant: VARIANT, number, winner: Some(Side::Second), plies }
    }

    fn file_of(bytes: &[u8]) -> NamedTempFile {
        let file = NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        file
    }

    fn bytes_of(seed: u64, numbers: &[u32]) -> Vec<u8> {
        let file = file_of(&[]);
        let mut writer = Writer::open(file.path(), VARIANT, Some(seed)).unwrap();
        for &number in numbers {
            writer.append(&game(number)).unwrap();
        }
        drop(writer);
        fs::read(file).unwrap()
    }

    fn read(path: &Path) -> Result<Vec<PlayedGame>, Fault> {
        let mut reader = Reader::open(path)?;
        std::iter::from_fn(|| reader.next_game().transpose()).collect()
    }

    #[test]
    fn joined_files_are_one_file_in_which_each_seed_goes_on_where_it_stopped() {
        let file = file_of(&[bytes_of(1, &[70_000, 3]), bytes_of(2, &[5])].concat());
        assert_eq!(read(file.path()).unwrap(), [70_000, 3, 5].map(game));
        for (asked, seed, next) in [(None, 2, 6), (Some(1), 1, 70_001), (Some(3), 3, 0)] {
            let writer = Writer::open(file.path(), VARIANT, asked).unwrap();
            assert_eq!((writer.seed, writer.next_number), (seed, next));
            assert_eq!(writer.tally, Tally { games: 3, positions: 6, results: [0, 3, 0] });
        }
    }

    #[test]
    fn a_file_cut_anywhere_is_reported_and_resumes_with_its_whole_games() {
        let ends = [&[][..], &[0], &[0, 1]].map(|numbers| bytes_of(1, numbers).len());
        let bytes = bytes_of(1, &[0, 1]);
        for length in (1..bytes.len()).filter(|length| !ends.contains(length)) {
            let file = file_of(&bytes[..length]);
            assert!(matches!(read(file.path()), Err(Fault::Truncated(_))), "cut at {length}");
            let mut writer = Writer::open(file.path(), VARIANT, Some(1)).unwrap();
            assert_eq!(writer.next_number, u32::from(length > ends[1]));
            for number in writer.next_number..2 {
                writer.append(&game(number)).unwrap();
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
            assert!(Writer::open(file.path(), VARIANT, None).is_err(), "byte {index}");
            assert_eq!(fs::read(file).unwrap(), changed);
        }
    }

    #[test]
    fn foreign_and_newer_files_are_named_as_such() {
        for text in ["", "x", "[Event \"?\"]", "SANQINET\x01\x00"] {
            assert!(matches!(read(file_of(text.as_bytes()).path()), Err(Fault::Foreign)), "{text}");
        }
        assert!(matches!(read(file_of(b"SANQIGAM\x02\x00").path()), Err(Fault::Version(2))));
    }

    /// Windows does not let a locked file be read at all.
    #[cfg(unix)]
    #[test]
    fn a_file_being_written_can_be_read_but_takes_no_second_writer() {
        let file = file_of(&bytes_of(1, &[0]));
        let mut writer = Writer::open(file.path(), VARIANT, None).unwrap();
        writer.file.write_all(&[20, 0, !20]).unwrap();
        assert_eq!(read(file.path()).unwrap(), [game(0)]);
        assert!(matches!(Writer::open(file.path(), VARIANT, None), Err(Fault::Busy)));
    }
}
