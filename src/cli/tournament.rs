//! `sanqi match`.

use std::io::{self, IsTerminal, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};

use super::UsageError;
use super::game_args::GameArgs;
use super::rate::{SprtArgs, print_report};
use crate::game::{MAX_MOVES, Variant, excerpt};
use crate::protocol::manager::{EngineConfig, Launcher, MoveLimits, TimeControl};
use crate::tournament::openings::Openings;
use crate::tournament::spec::{LONGEST_MS, name_engines, parse_engine, parse_time_control};
use crate::tournament::{
    Adjudication, Agreement, Event, Report, Settings, Shard, Standings, Tournament,
};

const DEFAULT_GAMES: u64 = 100;
const MOST_GAMES: u64 = 100_000_000;
/// The games of an SPRT, unless a number is given. It ends long before.
const SPRT_GAMES: u64 = 1_000_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// An engine: a command, or cmd=...,name=...,key=value
    ///
    /// The other keys are dir, protocol (gomocup, ucci or uci), movetime, tc, nodes, depth, hash,
    /// threads, pause (ms before each command), ranks (0 or 1), forfeits (lose or void) and
    /// option.NAME.
    #[arg(long = "engine", value_name = "SPEC", required = true)]
    engines: Vec<String>,
    /// The folder for settings and games. The same command continues a match that is there
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Games for each pairing [default: 100, or until the SPRT ends]
    #[arg(long, value_parser = value_parser!(u64).range(1..=MOST_GAMES))]
    games: Option<u64>,
    /// Play the first engine against each other one, instead of a round robin
    #[arg(long)]
    gauntlet: bool,
    /// Games played at once [default: half the cores]
    #[arg(long, short = 'j', alias = "jobs", value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: Option<u16>,
    /// Play only part I of N of the schedule
    #[arg(long, value_name = "I/N", conflicts_with = "sprt")]
    shard: Option<Shard>,
    /// A file of openings [default: a built-in balanced set]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Shuffle the openings with this seed
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    sprt: SprtArgs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    referee: RefereeArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits, for engines without their own")]
struct LimitArgs {
    /// Time for each move
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..=LONGEST_MS))]
    movetime: Option<u64>,
    /// A clock and its increment in seconds, such as 10+0.1
    #[arg(long, value_parser = parse_time_control)]
    tc: Option<TimeControl>,
    /// Nodes for each move
    #[arg(long, value_parser = value_parser!(u64).range(1..=i64::MAX as u64))]
    nodes: Option<u64>,
    /// Depth for each move
    #[arg(long, value_parser = value_parser!(u32).range(1..=1000))]
    depth: Option<u32>,
    /// The hash table's size; under Gomocup, all the memory allowed
    #[arg(long, value_name = "MB", value_parser = value_parser!(u64).range(1..=1 << 20))]
    hash: Option<u64>,
    /// Search threads
    #[arg(long, value_parser = value_parser!(u64).range(1..=1024))]
    threads: Option<u64>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Referee")]
struct RefereeArgs {
    /// How far an engine may overstep its time
    #[arg(long, value_name = "MS", default_value_t = 500, value_parser = value_parser!(u64).range(..=LONGEST_MS))]
    margin: u64,
    /// How long an engine without a time limit may take over a move
    #[arg(long, value_name = "MS", default_value_t = 60_000, value_parser = value_parser!(u64).range(1..=LONGEST_MS))]
    timeout: u64,
    /// How long an engine may take to get ready
    #[arg(long, value_name = "MS", default_value_t = 10_000, value_parser = value_parser!(u64).range(1..=LONGEST_MS))]
    startup: u64,
    /// Draw a game at this length, the opening included
    #[arg(long, value_name = "PLIES", value_parser = value_parser!(u16).range(1..=MAX_MOVES as i64))]
    draw_after: Option<u16>,
    /// Award a win once both engines have seen a lead of SCORE for MOVES moves, after PLIES plies
    #[arg(long, value_name = "SCORE,MOVES[,PLIES]")]
    adjudicate_win: Option<Agreement>,
    /// Draw once both engines have seen at most SCORE for MOVES moves, after PLIES plies
    #[arg(long, value_name = "SCORE,MOVES[,PLIES]")]
    adjudicate_draw: Option<Agreement>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let variant = self.game.variant()?;
        let engines = self.engines(variant)?;
        let sprt = self.sprt.test()?;
        if sprt.is_some() && engines.len() > 2 {
            return Err(UsageError("--sprt compares exactly two engines".into()).into());
        }
        let games = self.games.unwrap_or(if sprt.is_some() { SPRT_GAMES } else { DEFAULT_GAMES });
        let openings = self.openings(variant, games.div_ceil(2) as usize)?;
        let settings = Settings {
            game: variant.name().into(),
            size: variant.size(),
            engines,
            gauntlet: self.gauntlet,
            games,
            shard: self.shard.unwrap_or(Shard::WHOLE),
            openings: openings.digest(),
            margin_ms: self.referee.margin,
            timeout_ms: self.referee.timeout,
            adjudication: Adjudication {
                draw_after: self.referee.draw_after.map(usize::from),
                win: self.referee.adjudicate_win,
                draw: self.referee.adjudicate_draw,
            },
            sprt,
        };
        self.play(variant, &settings, &openings)
    }

    fn play(&self, variant: Variant, settings: &Settings, openings: &Openings) -> anyhow::Result<()> {
        static INTERRUPTED: AtomicBool = AtomicBool::new(false);
        let launcher = Launcher {
            variant,
            startup: Duration::from_millis(self.referee.startup),
            timeout: Duration::from_millis(self.referee.timeout),
            abandon: Arc::default(),
        };
        let abandon = launcher.abandon.clone();
        ctrlc::set_handler(move || {
            INTERRUPTED.store(true, Relaxed);
            abandon.store(true, Relaxed);
        })?;
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let concurrency = self.concurrency.map_or((cores / 2).max(1), usize::from);
        let mut progress = Progress::new(settings);
        let result = Tournament { settings, openings, launcher: &launcher, folder: &self.out, concurrency }
            .run(|event| progress.show(&event));
        progress.bar.finish_and_clear();
        if result.is_ok() || !INTERRUPTED.load(Relaxed) {
            print_report(&Report::new(&result?, None), self.json)?;
        }
        anyhow::ensure!(!INTERRUPTED.load(Relaxed), "interrupted; the same command continues");
        Ok(())
    }

    fn engines(&self, variant: Variant) -> Result<Vec<EngineConfig>, UsageError> {
        if self.engines.len() < 2 {
            return Err(UsageError("a match needs --engine at least twice".into()));
        }
        let LimitArgs { movetime, tc, nodes, depth, hash, threads } = self.limits;
        let limits = MoveLimits { move_time_ms: movetime, clock: tc, nodes, depth };
        let defaults = EngineConfig { limits, hash_mb: hash, threads, ..EngineConfig::default() };
        let parse = |spec: &String| {
            parse_engine(spec, &defaults, variant)
                .map_err(|error| UsageError(format!("--engine '{}': {error}", excerpt(spec))))
        };
        let mut engines = self.engines.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
        name_engines(&mut engines).map_err(|error| UsageError(error.to_string()))?;
        Ok(engines)
    }

    fn openings(&self, variant: Variant, rounds: usize) -> anyhow::Result<Openings> {
        let mut openings = match &self.openings {
            Some(path) => Openings::read(path, variant)?,
            None => Openings::built_in(variant, rounds)?,
        };
        if let Some(seed) = self.seed {
            openings.shuffle(seed);
        }
        Ok(openings)
    }
}

/// The running score on standard error: a bar on a terminal, and elsewhere a line now and then.
struct Progress<'a> {
    settings: &'a Settings,
    bar: ProgressBar,
    last_line: Instant,
    openings_repeat: bool,
}

impl<'a> Progress<'a> {
    const LINE_INTERVAL: Duration = Duration::from_secs(10);

    fn new(settings: &'a Settings) -> Self {
        let template = match settings.sprt {
            Some(_) => "{spinner} {pos} games, {elapsed}  {wide_msg}",
            None => "{bar:20} {pos}/{len}, {eta} left  {wide_msg}",
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::new(settings.schedule().game_count()).with_style(style);
        Self { settings, bar, last_line: Instant::now(), openings_repeat: false }
    }

    fn show(&mut self, event: &Event) {
        match *event {
            Event::UnlistedOption { engine, option } => {
                self.say(&format!("warning: {engine} does not list an option '{option}'"));
            }
            Event::Opened(standings) => {
                if standings.games > 0 {
                    self.say(&format!("continuing after {} games", standings.games));
                }
                self.update(standings);
                self.bar.reset_eta();
            }
            Event::Played(game, standings) => {
                if game.forfeit.is_some() {
                    self.say(&game.summary());
                }
                let count = self.settings.openings.count;
                if !self.openings_repeat && self.settings.schedule().round_of(game.number) >= count {
                    self.openings_repeat = true;
                    self.say(&format!("warning: all {count} openings are used, and now repeat"));
                }
                self.update(standings);
            }
        }
    }

    fn update(&mut self, standings: &Standings) {
        let score = running_score(standings);
        let is_last = Some(standings.games) == self.bar.length();
        if !io::stderr().is_terminal() && (is_last || self.last_line.elapsed() > Self::LINE_INTERVAL) {
            self.last_line = Instant::now();
            self.say(&format!("{} games  {score}", standings.games));
        }
        self.bar.set_message(score);
        self.bar.set_position(standings.games);
    }

    fn say(&self, line: &str) {
        // A match goes on even if nobody listens.
        let _ = self.bar.suspend(|| writeln!(io::stderr(), "{line}"));
    }
}

fn running_score(standings: &Standings) -> String {
    let competitors = &standings.competitors;
    if let [engine, _] = &competitors[..] {
        let meeting = standings.meeting(0, 1);
        let elo = meeting.pairs.elo().map(|elo| format!("  Elo {elo}")).unwrap_or_default();
        let llr = standings.test.as_ref().map(|test| format!("  LLR {:.2}", test.llr));
        return format!("{} {meeting}{elo}{}", engine.name, llr.unwrap_or_default());
    }
    let total = |index: usize| {
        let points = (0..competitors.len()).map(|other| standings.meeting(index, other).points());
        format!("{} {}", competitors[index].name, points.sum::<f64>())
    };
    (0..competitors.len()).map(total).collect::<Vec<_>>().join(", ")
}
