//! `sanqi book`: builds and lists xiangqi opening books.

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use crate::game::{Game, Side, join_moves};
use crate::record::Record;
use crate::tournament::{read_games, replace_file};
use crate::xiangqi::{Book, BookBuilder, Xiangqi};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make a book in BOOK.DAT format from games
    Build(Build),
    /// Print a book's lines, each with the weight of its last move
    List(List),
}

#[derive(clap::Args)]
struct Build {
    /// Game records in any format, lists of positions, or match folders
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// The book to write
    #[arg(long, value_name = "BOOK")]
    out: PathBuf,
    /// How far into each game to look
    #[arg(long, default_value = "20")]
    plies: NonZero<u16>,
    /// Leave out the moves that fewer games played
    #[arg(long, value_name = "N", default_value = "1")]
    min_games: NonZero<u64>,
}

#[derive(clap::Args)]
struct List {
    /// A book in BOOK.DAT format [default: the built-in one]
    book: Option<PathBuf>,
    /// Where to start: a FEN or startpos, optionally with moves
    #[arg(long, default_value = "startpos")]
    position: String,
    /// The longest line to print; 1 gives the position's own moves
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u16).range(1..=1000))]
    plies: u16,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        match self.action {
            Action::Build(build) => build.run(),
            Action::List(list) => list.run(),
        }
    }
}

impl Build {
    fn run(self) -> anyhow::Result<()> {
        let out = self.out.display();
        if self.out.metadata().is_ok_and(|about| !about.is_file() || about.len() > 0) {
            Book::load(&self.out).with_context(|| format!("{out} exists, and is kept"))?;
        }
        let mut builder = BookBuilder::new(self.plies.get().into());
        let (mut games, mut failures) = (0, 0);
        for source in &self.sources {
            let add = |game: anyhow::Result<(Xiangqi, Option<Side>)>| match game {
                Ok((game, winner)) => {
                    builder.add(&game, winner);
                    games += 1;
                }
                Err(error) => {
                    failures += 1;
                    let _ = writeln!(io::stderr(), "error: {}: {error:#}", source.display());
                }
            };
            if source.is_dir() { read_match(source, add) } else { read_records(source, add) }?;
        }
        let book = builder.finish(self.min_games.get());
        ensure!(book.size() > 0, "no move qualifies for the book, so {out} was not written");
        replace_file(&self.out, &book.to_bytes())?;
        writeln!(io::stdout(), "{out}: {} moves from {games} games", book.size())?;
        if failures > 0 {
            bail!("{failures} of the games could not be read, and are not in the book");
        }
        Ok(())
    }
}

fn read_records(
    file: &Path,
    mut add: impl FnMut(anyhow::Result<(Xiangqi, Option<Side>)>),
) -> anyhow::Result<()> {
    let records = Record::load(file, Some(Xiangqi::VARIANT));
    for (number, record) in (1..).zip(records.with_context(|| file.display().to_string())?) {
        add(record.map_err(Into::into).and_then(|record| {
            let winner = match record.result() {
                "1-0" => Some(Side::First),
                "0-1" => Some(Side::Second),
                _ => None,
            };
            Ok((record.game().with_context(|| format!("game {number}"))?, winner))
        }));
    }
    Ok(())
}

fn read_match(
    folder: &Path,
    mut add: impl FnMut(anyhow::Result<(Xiangqi, Option<Side>)>),
) -> anyhow::Result<()> {
    read_games(folder, |played| {
        // A crash or a loss on time says nothing about the opening.
        if played.forfeit.is_none() {
            let start = if played.start.is_empty() { "startpos" } else { &played.start };
            let text = format!("{start} moves {}", played.moves.join(" "));
            let game = Xiangqi::parse(Xiangqi::VARIANT, &text);
            let game = game.with_context(|| format!("game {}", played.number));
            add(game.map(|game| (game, played.result.winner())));
        }
    })?;
    Ok(())
}

impl List {
    fn run(self) -> anyhow::Result<()> {
        let load = |path: &PathBuf| Book::load(path).with_context(|| path.display().to_string());
        let loaded = self.book.as_ref().map(load).transpose()?;
        let game = Xiangqi::parse(Xiangqi::VARIANT, &self.position)?;
        let mut listing = Listing {
            book: loaded.as_ref().unwrap_or_else(|| Book::built_in()),
            earlier_moves: game.history().len(),
            seen: HashSet::from([game.symmetry_key()]),
            game,
            out: BufWriter::new(io::stdout().lock()),
        };
        listing.print_from_here(self.plies)?;
        Ok(listing.out.flush()?)
    }
}

struct Listing<'a, W> {
    book: &'a Book,
    game: Xiangqi,
    earlier_moves: usize,
    /// A position that transposes to one of these, or mirrors it, is not followed again.
    seen: HashSet<u64>,
    out: W,
}

impl<W: Write> Listing<'_, W> {
    fn print_from_here(&mut self, plies: u16) -> anyhow::Result<()> {
        for (mv, weight) in self.book.moves(&self.game) {
            self.game.play(mv)?;
            let line = join_moves(&self.game.history()[self.earlier_moves..]);
            writeln!(self.out, "{line}\t{weight}")?;
            if plies > 1 && self.seen.insert(self.game.symmetry_key()) {
                self.print_from_here(plies - 1)?;
            }
            self.game.undo();
        }
        Ok(())
    }
}
