//! The positions of a batch, read from lists and game records as they are needed.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::game::{Game, PositionError, Variant};
use crate::record::text::Lines;
use crate::record::{GameError, Record, is_record, read_position};
use crate::registry::with_game;

/// The format is judged by what the first read brings, up to this many bytes.
const HEAD: usize = 64 << 10;

/// Which positions of a game or a move list are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum At {
    /// The one before the first move
    Start,
    /// The one after the last move
    End,
    /// All of them
    Every,
}

/// Where a position came from.
#[derive(Clone, Debug, Default)]
pub struct Place {
    /// The file, if there are several or it cannot be read.
    pub file: Option<Arc<str>>,
    /// The line of a list, from 1.
    pub line: Option<usize>,
    /// The game of a record file, from 1.
    pub game: Option<usize>,
    /// The moves played, if every position is wanted.
    pub ply: Option<usize>,
}

/// One position to answer, or a fault to report in its place.
#[derive(Clone, Debug)]
pub struct Task {
    pub place: Place,
    /// The position as written. Jobs parse it, so that reading holds none of them up.
    pub text: String,
    pub variant: Result<Variant, String>,
}

impl Task {
    fn fault(place: Place, error: &impl ToString) -> Self {
        Self { place, text: String::new(), variant: Err(error.to_string()) }
    }
}

pub type Tasks = Box<dyn Iterator<Item = Task> + Send>;

/// How the input is to be understood.
#[derive(Clone, Copy, Debug)]
pub struct Input {
    /// The game of a list. A record needs it only for what the file does not say.
    pub variant: Option<Variant>,
    pub at: At,
}

impl Input {
    /// The tasks of one position text.
    pub fn position(self, text: String) -> Tasks {
        self.expand(self.listed(Place { line: Some(1), ..Place::default() }, text))
    }

    /// The tasks of these files and folders in turn. `-` is standard input.
    pub fn files(self, paths: Vec<PathBuf>) -> Tasks {
        let several = paths.len() > 1 || paths.iter().any(|path| path.is_dir());
        let tasks = paths.into_iter().flat_map(files_at).flat_map(move |path| {
            let named = Place { file: Some(path.display().to_string().into()), ..Place::default() };
            let place = if several { named.clone() } else { Place::default() };
            self.open(&path, place)
                .unwrap_or_else(|error| Box::new(iter::once(Task::fault(named, &error))))
        });
        Box::new(tasks.flat_map(move |task| self.expand(task)))
    }

    fn open(self, path: &Path, place: Place) -> io::Result<Tasks> {
        let stream: Box<dyn Read + Send> = if path.as_os_str() == "-" {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path)?)
        };
        let mut reader = BufReader::with_capacity(HEAD, stream);
        if self.variant.is_some() && !is_record(reader.fill_buf()?) {
            return Ok(self.list(reader, place));
        }
        let games = Record::read_stream(reader, self.variant).map_err(io::Error::other)?;
        Ok(Box::new((1..).zip(games).map(move |(number, record)| {
            self.recorded(Place { game: Some(number), ..place.clone() }, record)
        })))
    }

    fn list(self, reader: impl BufRead + Send + 'static, place: Place) -> Tasks {
        // A stream that has failed once may fail for ever.
        let lines = Lines::new(reader).scan(false, |failed, line| {
            (!std::mem::replace(failed, line.is_err())).then_some(line)
        });
        Box::new(lines.filter_map(move |line| {
            let on_line = |number| Place { line: Some(number), ..place.clone() };
            match line {
                Ok((_, Ok(text))) if text.starts_with('#') => None,
                Ok((number, Ok(text))) => Some(self.listed(on_line(number), text)),
                Ok((number, Err(error))) => Some(Task::fault(on_line(number), &error)),
                Err(error) => Some(Task::fault(place.clone(), &error)),
            }
        }))
    }

    fn listed(self, place: Place, text: String) -> Task {
        Task { place, text, variant: self.variant.ok_or_else(|| "no game is named".to_owned()) }
    }

    fn recorded(self, place: Place, record: Result<Record, GameError>) -> Task {
        let record = match record {
            Ok(record) => record,
            Err(error) => return Task::fault(place, &error),
        };
        let found = record.variant();
        let variant = match self.variant {
            Some(asked) if !found.belongs_to(asked.family()) => {
                Err(format!("the record is of {}, not {}", found.name(), asked.name()))
            }
            _ => Ok(found),
        };
        Task { place, text: record.position_text(), variant }
    }

    /// Replaces a task by the positions wanted. A bad one stays, for its job to report.
    fn expand(self, task: Task) -> Tasks {
        let expanded = match task.variant {
            Ok(variant) if self.at != At::End => {
                with_game!(variant, G => self.replay::<G>(variant, &task).ok())
            }
            _ => None,
        };
        expanded.unwrap_or_else(|| Box::new(iter::once(task)))
    }

    fn replay<G: Game>(self, variant: Variant, task: &Task) -> Result<Tasks, PositionError> {
        let end = read_position::<G>(variant, &task.text)?;
        let every = self.at == At::Every;
        let wanted = positions(&end).take(if every { usize::MAX } else { 1 });
        let place = task.place.clone();
        Ok(Box::new(wanted.map(move |game| Task {
            place: Place { ply: every.then(|| game.history().len()), ..place.clone() },
            text: game.position_text(),
            variant: Ok(variant),
        })))
    }
}

/// A folder's files in the order of their names, but for hidden ones. Otherwise the path itself.
pub fn files_at(path: PathBuf) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(&path) else { return vec![path] };
    let shown = entries.flatten().filter(|it| !it.file_name().to_string_lossy().starts_with('.'));
    let mut files: Vec<_> = shown.map(|it| it.path()).filter(|file| file.is_file()).collect();
    files.sort();
    if files.is_empty() { vec![path] } else { files }
}

/// The game as it stood before its first move and after each.
pub fn positions<G: Game>(game: &G) -> impl Iterator<Item = G> + use<G> {
    let mut moves = Vec::from(game.history()).into_iter();
    iter::successors(Some(game.initial()), move |earlier| {
        let mut game = earlier.clone();
        game.play(moves.next()?).ok().map(|()| game)
    })
}
