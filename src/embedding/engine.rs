//! An engine that is given its work as text, so that the work can cross to a thread or a worker.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::options::Options;
use super::tasks::Task;
use super::{Error, Game, Record, Result};
use crate::analysis::requests::{Analyst, Request};
use crate::game::{Variant, excerpt};
use crate::registry::{self, AnyGame, each, with_game};
use crate::search::{
    MAX_HASH_MB, MAX_THREADS, NETS_ARE_BUILT_IN, Searchable, Searcher, Signals, Worker,
};
use crate::xiangqi::{TableResult, Tablebase};

const DEFAULT_HASH_MB: usize = 16;

/// Remembers what it learns for as long as it is asked about one variant.
pub struct Engine {
    hash_mb: usize,
    threads: usize,
    /// The nets that replace the built-in ones, by their games.
    nets: HashMap<&'static str, Vec<u8>>,
    tablebase: Arc<Tablebase>,
    /// It holds the engine for the last variant, for its own requests and for the other tasks.
    analyst: Analyst,
}

impl Engine {
    /// Takes the options `hash` and `threads`.
    pub fn new(options: &str) -> Result<Self> {
        Options::read(options, |options| {
            let hash_mb =
                options.number("hash", 1..=MAX_HASH_MB as u64)?.unwrap_or(DEFAULT_HASH_MB);
            Ok(Self {
                hash_mb,
                threads: options.number("threads", 1..=MAX_THREADS as u64)?.unwrap_or(1),
                nets: HashMap::new(),
                tablebase: Arc::default(),
                analyst: Analyst::new(hash_mb),
            })
        })
    }

    /// Evaluates a game with the net in this file's bytes from now on.
    pub fn load_net(&mut self, game: &str, bytes: Vec<u8>) -> Result<()> {
        let variant = Variant::new(game, None)?;
        with_game!(variant, G => <G as Searchable>::Worker::load_net(&bytes).map(drop))?;
        self.nets.insert(variant.family().name, bytes);
        self.analyst.engine = None;
        Ok(())
    }

    /// Probes the xiangqi endgame tables in this folder from now on.
    pub fn load_tables(&mut self, folder: &Path) -> Result<()> {
        self.tablebase = Tablebase::open(folder)?.into();
        self.analyst.engine = None;
        Ok(())
    }

    /// What the tables say of a game, as `show --json` gives it in `table`.
    pub fn probe(&self, game: &Game) -> Result<String> {
        let result = each!(AnyGame, &game.any, game => self.tablebase.probe_any(&**game));
        self.tablebase.soundness()?;
        Ok(Value::from(result.map(TableResult::to_json)).to_string())
    }

    /// Forgets everything learnt, so that the next search is like the first.
    pub fn clear(&mut self) {
        if let Some((_, engine)) = &mut self.analyst.engine {
            engine.forget();
        }
    }

    /// Does a task, and answers in JSON. `report` hears of each depth of a search.
    ///
    /// `subject` is the state of a [`Record`] for `review`, and that of a [`Game`] for `search`,
    /// `analyze` and `solve`.
    pub fn run(
        &mut self,
        task: &str,
        subject: &str,
        options: &str,
        signals: &Signals,
        report: &mut dyn FnMut(String),
    ) -> Result<String> {
        let record = (task == "review").then(|| Record::restore(subject)).transpose()?;
        let Game { any, rows } =
            record.as_ref().map_or_else(|| Game::new(subject), Record::game)?;
        let engine = self.ready_for(any.variant())?;
        let answer = each!(AnyGame, &any, game => {
            let searcher: &mut Searcher<_> = engine.searcher()?;
            let job = Task { searcher, game: &**game, rows, signals };
            match (task, record) {
                (_, Some(record)) => job.review(record.tree, options),
                ("search", _) => job.search(options, report),
                ("analyze", _) => job.analyze(options, report),
                ("solve", _) => job.solve(options),
                _ => Err(Error::input(format!("unknown task '{}'", excerpt(task)))),
            }
        });
        self.tablebase.soundness()?;
        Ok(answer?.to_string())
    }

    /// Answers a request of the analysis board, as [`Analyst::answer`] does.
    pub fn answer(
        &mut self,
        request: &str,
        signals: &Signals,
        live: &mut dyn FnMut(&str),
    ) -> Result<String> {
        if let Some(variant) = searched_variant(request) {
            self.ready_for(variant)?;
        }
        Ok(self.analyst.answer(request, signals, live))
    }

    fn ready_for(&mut self, variant: Variant) -> Result<&mut registry::Engine> {
        // The old table goes first, so that there are never two.
        let kept = self.analyst.engine.take().filter(|(searched, _)| *searched == variant);
        let engine = if let Some((_, engine)) = kept {
            engine
        } else {
            let family = variant.family().name;
            let net = self.nets.get(family).map(Vec::as_slice);
            if net.is_none() && !NETS_ARE_BUILT_IN {
                return Err(Error::input(format!("the net of {family} is not loaded")));
            }
            let mut engine =
                registry::Engine::with_net::<Error>(variant, self.hash_mb, self.threads, net)?;
            engine.set_tablebase(Arc::clone(&self.tablebase));
            engine
        };
        Ok(&mut self.analyst.engine.insert((variant, engine)).1)
    }
}

/// The game whose net a request of the analysis board needs, if it takes a search.
pub fn net_for(request: &str) -> Option<&'static str> {
    searched_variant(request).map(|variant| variant.family().name)
}

fn searched_variant(request: &str) -> Option<Variant> {
    Request::parse(request).ok()?.searched_variant()
}

/// The positions that `sanqi bench` searches for a game, and the nodes that it counts, in JSON.
pub fn bench_suite(game: &str) -> Result<String> {
    let (cases, nodes) = with_game!(Variant::new(game, None)?, G => (G::BENCH, G::BENCH_NODES));
    let cases = cases.iter().map(|(game, size, position, depth)| {
        json!({ "game": game, "size": size, "position": position, "depth": depth })
    });
    Ok(json!({ "cases": cases.collect::<Value>(), "nodes": nodes }).to_string())
}
