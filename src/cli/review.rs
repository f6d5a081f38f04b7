//! `sanqi review`: every move of a game, judged.

use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::{fs, slice};

use anyhow::{Context, bail};
use indicatif::ProgressBar;

use super::effort_args::{EffortArgs, up_to};
use super::files::{cannot_write, check_output, count, name, read_records, tell};
use super::game_args::OptionalGameArgs;
use crate::analysis::{Report, page, positions};
use crate::record::{GameError, Notation, Record};
use crate::registry::with_game;
use crate::search::Searchable;

const DEFAULT_NODES: u64 = 200_000;

#[derive(clap::Args)]
#[command(after_help = "Without a limit, each search gets 200,000 nodes.")]
pub struct Args {
    /// A game record in any format that `convert` reads, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    game: OptionalGameArgs,
    /// Review only the file's Nth game
    #[arg(long, value_name = "N", value_parser = up_to(u32::MAX as usize))]
    number: Option<usize>,
    /// Also write a page with a board and a plot to this file
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
    /// How xiangqi moves are written [default: coordinates, such as h2e2]
    #[arg(long, value_enum, ignore_case = true)]
    notation: Option<Notation>,
    #[command(flatten)]
    effort: EffortArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        if let Some(path) = &self.html {
            check_output(Some(path), slice::from_ref(&self.file))?;
            // A mistyped folder should not come to light only after a long review.
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
            if path.is_dir() || folder.is_some_and(|folder| !folder.is_dir()) {
                bail!("{}: it is a folder, or its folder does not exist", cannot_write(path));
            }
        }
        let (mut sections, mut failures) = (Vec::new(), 0);
        for (number, record) in self.games()? {
            let report = match record {
                Ok(record) => with_game!(record.variant(), G => self.review::<G>(number, record))?,
                Err(error) => {
                    failures += 1;
                    tell(&format!("error: {}: {error}", name(&self.file)));
                    continue;
                }
            };
            sections.extend(self.html.as_ref().map(|_| report.to_html()));
            let text = if self.json { report.to_json().to_string() } else { report.to_string() };
            match writeln!(io::stdout(), "{text}") {
                // The page is still wanted when the reader of the text has left.
                Err(error) if error.kind() == ErrorKind::BrokenPipe && self.html.is_some() => {}
                written => written?,
            }
        }
        if let Some(path) = self.html.as_ref().filter(|_| !sections.is_empty()) {
            let title = self.file.file_name().unwrap_or_default().to_string_lossy();
            fs::write(path, page(&title, &sections)).with_context(|| cannot_write(path))?;
        }
        if failures > 0 {
            bail!("{} could not be read", count(failures, "game"));
        }
        Ok(())
    }

    /// The games asked for, each with its place in the file.
    fn games(&self) -> anyhow::Result<Vec<(usize, Result<Record, GameError>)>> {
        let games = read_records(&self.file, self.game.variant()?).context(name(&self.file))?;
        if let Some(number) = self.number.filter(|&number| number > games.len()) {
            bail!("{} has {}, so no game {number}", name(&self.file), count(games.len(), "game"));
        }
        let wanted = |number| self.number.is_none_or(|wanted| wanted == number);
        Ok((1..).zip(games).filter(|&(number, _)| wanted(number)).collect())
    }

    fn review<G: Searchable>(&self, number: usize, record: Record) -> anyhow::Result<Report> {
        let game: G = record.game()?;
        let effort = self.effort.or_nodes(DEFAULT_NODES);
        let judgements = effort.batch().run(positions(&game).skip(1), move |job, position| {
            job.searcher().map(|searcher| searcher.judge_last_move(&position, &effort.limits()))
        })?;
        let progress = ProgressBar::new(game.history().len() as u64);
        let judgements: Result<Vec<_>, _> = progress.wrap_iter(judgements).collect();
        progress.finish_and_clear();
        Ok(Report::new(number, record, &game, judgements?.into_iter().flatten(), self.notation))
    }
}
