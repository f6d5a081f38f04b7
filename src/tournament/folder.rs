//! A match's folder: its settings, its games, and the dialogues of games that ended in a fault.
//!
//! A game is one line, appended in one write. So whenever the program is killed, the worst that
//! can be left is a torn last line, which readers skip and the next run removes.

use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{PlayedGame, Settings, TournamentError};

const VERSION: u32 = 1;
const SETTINGS: &str = "settings.json";
const GAMES: &str = "games.jsonl";
const FAULTS: &str = "faults";
const LOCK: &str = "lock";

/// The limit on the settings, and on one game. The longest game takes under 50 kB.
const MOST_BYTES: u64 = 1 << 20;
const BOM: &[u8] = "\u{feff}".as_bytes();

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

/// A folder that this process alone is writing to.
pub struct Folder {
    path: PathBuf,
    games: File,
    _lock: File,
}

impl Folder {
    /// Starts a match in `path`, or continues the one there, passing on each game it has finished.
    pub fn open(
        path: &Path,
        settings: &Settings,
        finished: impl FnMut(PlayedGame),
    ) -> Result<Self, TournamentError> {
        fs::create_dir_all(path).map_err(TournamentError::io(path))?;
        let lock = File::create(path.join(LOCK)).map_err(TournamentError::io(path))?;
        // Some network file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(TournamentError::file(path, "another match is running in this folder"));
        }
        let games_path = path.join(GAMES);
        if let Some(held) = read_settings(path)? {
            if let Some(difference) = held.difference(settings) {
                return Err(TournamentError::OtherSettings { path: path.into(), difference });
            }
        } else if games_path.metadata().is_ok_and(|games| games.len() > 0) {
            return Err(TournamentError::file(path, &format!("it has games but no {SETTINGS}")));
        } else {
            let stored = Versioned { version: VERSION, content: settings };
            let text = serde_json::to_string_pretty(&stored)
                .map_err(|error| TournamentError::file(path, &error))?;
            replace_file(&path.join(SETTINGS), (text + "\n").as_bytes())?;
        }
        let games = open_after_whole_lines(&games_path, || read_games(path, finished))?;
        Ok(Self { path: path.into(), games, _lock: lock })
    }

    pub fn append(&mut self, game: &PlayedGame) -> Result<(), TournamentError> {
        let line = serde_json::to_string(game).map_err(Into::into);
        line.and_then(|line| self.games.write_all((line + "\n").as_bytes()))
            .map_err(TournamentError::io(&self.path.join(GAMES)))
    }

    pub fn save_dialogue(&self, number: u64, dialogue: &str) -> Result<(), TournamentError> {
        let faults = self.path.join(FAULTS);
        fs::create_dir_all(&faults)
            .and_then(|()| fs::write(faults.join(format!("{number}.log")), dialogue))
            .map_err(TournamentError::io(&faults))
    }
}

/// The settings of the match in `folder`, if it has any.
pub fn read_settings(folder: &Path) -> Result<Option<Settings>, TournamentError> {
    let path = &folder.join(SETTINGS);
    if !path.exists() {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes))
        .map_err(TournamentError::io(path))?;
    let json = bytes.strip_prefix(BOM).unwrap_or(&bytes);
    let damaged = |error| TournamentError::file(path, &error);
    let version = serde_json::from_slice::<Versioned<()>>(json).map_err(damaged)?.version;
    if version != VERSION {
        let problem = format!("it has format version {version}, and this sanqi reads {VERSION}");
        return Err(TournamentError::file(path, &problem));
    }
    serde_json::from_slice(json).map(Some).map_err(damaged)
}

/// Passes on each game in `folder`. Returns the length of the file without a torn last line.
pub fn read_games(folder: &Path, mut each: impl FnMut(PlayedGame)) -> Result<u64, TournamentError> {
    let path = &folder.join(GAMES);
    let mut reader = BufReader::new(File::open(path).map_err(TournamentError::io(path))?);
    let (mut length, mut count) = (0, 0);
    let mut bytes = Vec::new();
    for line in 1.. {
        bytes.clear();
        let mut limited = reader.by_ref().take(MOST_BYTES);
        let read = limited.read_until(b'\n', &mut bytes).map_err(TournamentError::io(path))? as u64;
        let damaged = |problem| TournamentError::Line { path: path.clone(), line, problem };
        if read == MOST_BYTES {
            return Err(damaged(format!("it is longer than the limit of {MOST_BYTES} bytes")));
        }
        let json = bytes.strip_prefix(BOM).unwrap_or(&bytes).trim_ascii();
        match serde_json::from_slice::<PlayedGame>(json) {
            Ok(game) if game.first == game.second => {
                return Err(damaged("both engines have the same name".into()));
            }
            Ok(game) => {
                count += 1;
                each(if game.number == 0 { PlayedGame { number: count, ..game } } else { game });
            }
            // Taking a whole file for one torn line would lose every game in it.
            Err(_) if json.contains(&b'\r') => {
                return Err(damaged("its lines end with CR alone, and need LF".into()));
            }
            Err(_) if !bytes.ends_with(b"\n") => break,
            Err(_) if json.is_empty() => {}
            Err(error) => {
                return Err(damaged(format!("not a game: {error}").replace(" line 1 ", " ")));
            }
        }
        length += read;
    }
    Ok(length)
}

/// Opens a file of lines for appending, once it is cut to the length that `sound_length` finds.
pub fn open_after_whole_lines(
    path: &Path,
    sound_length: impl FnOnce() -> Result<u64, TournamentError>,
) -> Result<File, TournamentError> {
    // Windows cannot shorten a file that was opened in append mode.
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
    let mut file = file.map_err(TournamentError::io(path))?;
    let length = sound_length()?;
    let mut mend = || {
        file.set_len(length)?;
        let mut last = Vec::new();
        file.seek(SeekFrom::Start(length.saturating_sub(1)))?;
        file.read_to_end(&mut last)?;
        if matches!(last[..], [] | [b'\n']) { Ok(()) } else { file.write_all(b"\n") }
    };
    mend().map_err(TournamentError::io(path))?;
    Ok(file)
}

/// Writes a file so that it is never seen half written.
pub fn replace_file(path: &Path, content: &[u8]) -> Result<(), TournamentError> {
    let draft = path.with_added_extension("part");
    let mut file = File::create(&draft).map_err(TournamentError::io(path))?;
    file.write_all(content)
        .and_then(|()| file.sync_all())
        .and_then(|()| fs::rename(&draft, path))
        .map_err(TournamentError::io(path))
}
