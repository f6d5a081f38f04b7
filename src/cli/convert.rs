//! `sanqi convert`: game records from any format into another.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::UsageError;
use super::files::{cannot_write, check_output, count, is_dash, name, read_records, tell};
use super::game_args::OptionalGameArgs;
use crate::analysis::files_at;
use crate::game::Variant;
use crate::record::{Dropped, Format, Notation};

#[derive(clap::Args)]
pub struct Args {
    /// Game records in any format, lists of positions, or folders of them; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Target,
    /// How PGN writes xiangqi moves [default: iccs]
    #[arg(long, ignore_case = true)]
    notation: Option<Notation>,
    #[command(flatten)]
    game: OptionalGameArgs,
    /// Write all the games to this file, and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write each game to a new file in this folder
    #[arg(long, value_name = "DIR", conflicts_with = "out")]
    out_dir: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// Each game's main line, as one --position text
    Moves,
    /// For any game
    Pgn,
    /// For gomoku
    Sgf,
    /// For gomoku
    Psq,
}

impl Args {
    pub fn run(mut self) -> anyhow::Result<()> {
        self.files = self.files.into_iter().flat_map(files_at).collect();
        let mut conversion = Conversion {
            format: self.format()?,
            hint: self.game.variant()?,
            output: self.output()?,
            written: 0,
            failures: 0,
            dropped: BTreeMap::new(),
        };
        for path in &self.files {
            conversion.convert_file(path)?;
        }
        conversion.finish()
    }

    fn format(&self) -> Result<Format, UsageError> {
        match (self.to, self.notation) {
            (Target::Pgn, notation) => Ok(Format::Pgn(notation.unwrap_or_default())),
            (_, Some(_)) => Err(UsageError("--notation goes with --to pgn".to_owned())),
            (Target::Moves, None) => Ok(Format::Moves),
            (Target::Sgf, None) => Ok(Format::Sgf),
            (Target::Psq, None) => Ok(Format::Psq),
        }
    }

    fn output(&self) -> anyhow::Result<Output> {
        if let Some(folder) = &self.out_dir {
            fs::create_dir_all(folder).with_context(|| cannot_write(folder))?;
            return Ok(Output::Folder(folder.clone()));
        }
        let path = self.out.as_deref().filter(|path| !is_dash(path));
        check_output(path, &self.files)?;
        Ok(match path {
            Some(path) => Output::File(path.to_owned(), None),
            None => Output::Standard(BufWriter::new(io::stdout())),
        })
    }
}

enum Output {
    Standard(BufWriter<io::Stdout>),
    /// The file is created by the first game, so a run that converts nothing destroys nothing.
    File(PathBuf, Option<BufWriter<File>>),
    Folder(PathBuf),
}

struct Conversion {
    format: Format,
    hint: Option<Variant>,
    output: Output,
    written: usize,
    failures: usize,
    /// The number of games that lost each part.
    dropped: BTreeMap<Dropped, usize>,
}

impl Conversion {
    /// Converts what it can of a file, and reports the rest. It fails only if the output does.
    fn convert_file(&mut self, path: &Path) -> anyhow::Result<()> {
        let games = read_records(path, self.hint).unwrap_or_else(|error| {
            self.report(path, error);
            Vec::new()
        });
        let is_alone = games.len() == 1;
        for (number, game) in (1..).zip(games) {
            match game.map(|record| record.write(self.format)) {
                Ok(Ok(written)) => {
                    self.emit(&written.text, path, Some(number).filter(|_| !is_alone))?;
                    for part in written.dropped {
                        *self.dropped.entry(part).or_default() += 1;
                    }
                }
                Ok(Err(error)) => self.report(path, format_args!("game {number}: {error}")),
                Err(error) => self.report(path, error),
            }
        }
        Ok(())
    }

    fn emit(&mut self, text: &str, source: &Path, number: Option<usize>) -> anyhow::Result<()> {
        match &mut self.output {
            Output::Standard(out) => out.write_all(text.as_bytes())?,
            Output::File(path, file) => {
                let file = match file {
                    Some(file) => file,
                    None => file.insert(BufWriter::new(
                        File::create(&path).with_context(|| cannot_write(path))?,
                    )),
                };
                file.write_all(text.as_bytes()).with_context(|| cannot_write(path))?;
            }
            Output::Folder(folder) => {
                let path = folder.join(file_name(source, number, self.format));
                match File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())) {
                    Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                        self.report(source, format_args!("{} exists, and is kept", path.display()));
                        return Ok(());
                    }
                    result => result.with_context(|| cannot_write(&path))?,
                }
            }
        }
        self.written += 1;
        Ok(())
    }

    fn report(&mut self, path: &Path, error: impl Display) {
        self.failures += 1;
        tell(&format!("error: {}: {error}", name(path)));
    }

    fn finish(mut self) -> anyhow::Result<()> {
        match &mut self.output {
            Output::Standard(out) => out.flush()?,
            Output::File(path, Some(file)) => file.flush().with_context(|| cannot_write(path))?,
            Output::File(_, None) | Output::Folder(_) => {}
        }
        for (part, &games) in &self.dropped {
            tell(&format!(
                "note: {} drops the {part} of {}",
                self.format.name(),
                count(games, "game")
            ));
        }
        if self.format == Format::Psq
            && self.written > 1
            && !matches!(self.output, Output::Folder(_))
        {
            tell(
                "note: other programs read one game from a psq file; --out-dir gives each its own",
            );
        }
        if self.failures > 0 {
            bail!("{}; {} converted", count(self.failures, "failure"), count(self.written, "game"));
        }
        Ok(())
    }
}

/// The name of a game's own file: that of its source, with its number if it was one of many.
fn file_name(source: &Path, number: Option<usize>, format: Format) -> OsString {
    let stem = source.file_stem().filter(|_| !is_dash(source));
    let mut name = stem.unwrap_or("game".as_ref()).to_owned();
    name.push(number.map_or(String::new(), |number| format!("-{number}")));
    name.push(format!(".{}", format.extension()));
    name
}
