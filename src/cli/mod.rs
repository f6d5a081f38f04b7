//! The command line: a file for each subcommand, with arguments in and text out.

mod analyze;
mod bench;
#[cfg(feature = "hall")]
mod bench_hall;
mod book;
mod convert;
mod corpus;
mod effort_args;
mod eval;
mod explore;
mod files;
mod filter_args;
mod force_args;
mod game_args;
mod learning_args;
mod match_args;
mod openings;
mod perft;
mod play;
mod position_args;
mod puzzles;
mod rate;
mod referee_args;
mod review;
mod scoreboard;
mod selfplay;
#[cfg(feature = "hall")]
mod serve;
mod show;
mod solve;
mod stream;
mod style_args;
mod tablebase;
mod tables_args;
mod tournament;
mod train;
mod tune;

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::game::Language;
use crate::output::OutputError;
use crate::simd::InstructionSet;

/// An engine for gomoku, xiangqi and jiaqi.
///
/// Without a command it speaks Gomocup, UCCI or UCI on standard input and output.
#[derive(Parser)]
#[command(name = "sanqi", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// The language of reviews, and of the reasons why a move is refused
    #[arg(long, global = true, value_enum, ignore_case = true, default_value_t)]
    language: Language,
    /// Accepted because Yixin-Board passes it. Output is always UTF-8.
    #[arg(long, hide = true)]
    force_utf8: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Draw a position and give the referee's verdict
    Show(show::Args),
    /// Count the move sequences of a given length
    Perft(perft::Args),
    /// Search fixed positions, for speed and for the build's signature
    Bench(bench::Args),
    /// Search a list of positions or games
    Analyze(analyze::Args),
    /// Show what a net makes of a position without any search
    Eval(eval::Args),
    /// Prove or refute forced wins
    Solve(solve::Args),
    /// Judge every move of a game
    Review(review::Args),
    /// Find the positions of games that have exactly one winning move
    Puzzles(puzzles::Args),
    /// List the moves that a collection's games played in a position, with their scores
    Explore(explore::Args),
    /// Convert game records between formats
    Convert(convert::Args),
    /// Play a tournament between engines
    Match(Box<tournament::Args>),
    /// Rate engines from match folders, PGN or psq
    Rate(rate::Args),
    /// Tune an engine's parameters by SPSA
    Tune(Box<tune::Args>),
    /// Generate balanced openings
    Openings(openings::Args),
    /// Build or list a xiangqi opening book
    Book(book::Args),
    /// Build or list xiangqi endgame tables
    Tablebase(tablebase::Args),
    /// Play games against itself, as training data
    Selfplay(selfplay::Args),
    /// Pack self-play games into shards, list shards, or pick starts out of games
    Corpus(corpus::Args),
    /// Train a net on self-play games
    Train(train::Args),
    /// Play in the terminal
    Play(play::Args),
    /// Host a game hall for browsers
    #[cfg(feature = "hall")]
    Serve(serve::Args),
    /// Measure a hall of its own under load
    #[cfg(feature = "hall")]
    BenchHall(bench_hall::Args),
}

impl Command {
    fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Show(args) => args.run(),
            Self::Perft(args) => args.run(),
            Self::Bench(args) => args.run(),
            Self::Analyze(args) => args.run(),
            Self::Eval(args) => args.run(),
            Self::Solve(args) => args.run(),
            Self::Review(args) => args.run(),
            Self::Puzzles(args) => args.run(),
            Self::Explore(args) => args.run(),
            Self::Convert(args) => args.run(),
            Self::Match(args) => args.run(),
            Self::Rate(args) => args.run(),
            Self::Tune(args) => args.run(),
            Self::Openings(args) => args.run(),
            Self::Book(args) => args.run(),
            Self::Tablebase(args) => args.run(),
            Self::Selfplay(args) => args.run(),
            Self::Corpus(args) => args.run(),
            Self::Train(args) => args.run(),
            Self::Play(args) => args.run(),
            #[cfg(feature = "hall")]
            Self::Serve(args) => args.run(),
            #[cfg(feature = "hall")]
            Self::BenchHall(args) => args.run(),
        }
    }
}

/// Arguments that make no sense, found only after they were parsed. The exit status is 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct UsageError(String);

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    let Cli { command, language, .. } = Cli::parse();
    let Some(command) = command else { return crate::protocol::run() };
    match InstructionSet::check_wanted().map_err(anyhow::Error::msg).and_then(|()| command.run()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            files::tell(&language.reword(&format!("error: {error:#}")));
            ExitCode::from(if is_bad_usage(&error) { 2 } else { 1 })
        }
    }
}

fn is_bad_usage(error: &anyhow::Error) -> bool {
    let mut refusals = error.chain().filter_map(|cause| cause.downcast_ref());
    error.is::<UsageError>() || refusals.any(|refusal| matches!(refusal, OutputError::Input(_)))
}

/// Whether the reader of our output has left, as `head` does. That is no fault.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == ErrorKind::BrokenPipe)
}
