//! A fixed number of threads that search for every engine seat of the hall, in turn.

use std::any::Any;
use std::collections::HashMap;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::time::{Instant, sleep_until};

use super::lock;
use super::room::Decision;
use crate::game::Variant;
use crate::search::{Level, Limits, STACK_BYTES, Searchable, Searcher, Signals};

const MOST_THREADS: usize = 4;
const HASH_MB: usize = 16;
const LONGEST_SEARCH: Duration = Duration::from_secs(1);
/// An instant reply is hard to follow, and two engines would play as fast as the disk allows.
const SHORTEST_REPLY: Duration = Duration::from_millis(300);

/// One thread's searcher for each kind of game, and the variant that it last searched.
#[derive(Default)]
pub struct Searchers(HashMap<&'static str, (Variant, Box<dyn Any>)>);

impl Searchers {
    /// `None` if there is no memory for a table.
    pub fn get<G: Searchable>(&mut self, variant: Variant) -> Option<&mut Searcher<G>> {
        let family = G::FAMILY.name;
        if self.0.get(family).is_none_or(|(searched, _)| *searched != variant) {
            self.0.remove(family);
            self.0.insert(family, (variant, Box::new(Searcher::<G>::new(HASH_MB, 1).ok()?)));
        }
        self.0.get_mut(family)?.1.downcast_mut()
    }
}

/// How hard to search.
pub struct Effort {
    level: Level,
    pub signals: Arc<Signals>,
}

impl Effort {
    pub fn limits<M>(&self) -> Limits<M> {
        let limits = Limits::default().move_time(LONGEST_SEARCH);
        Limits { level: self.level, seed: fastrand::u64(..), ..limits }
    }
}

type Job = Box<dyn FnOnce(&mut Searchers) + Send>;

pub struct Engines {
    jobs: mpsc::Sender<Job>,
}

impl Engines {
    /// Leaves one core to the rooms, if there are two.
    pub fn start() -> io::Result<Self> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let (jobs, queue) = mpsc::channel();
        let queue = Arc::new(Mutex::new(queue));
        for _ in 0..(cores - 1).clamp(1, MOST_THREADS) {
            let queue = queue.clone();
            let builder = thread::Builder::new().name("engine".into()).stack_size(STACK_BYTES);
            builder.spawn(move || work(&queue))?;
        }
        Ok(Self { jobs })
    }

    /// Queues a search. A room has one at most, which bounds the queue.
    pub fn think(
        &self,
        level: Level,
        decide: impl FnOnce(&mut Searchers, &Effort) -> Option<Decision> + Send + 'static,
    ) -> Thought {
        let signals = Arc::new(Signals::default());
        let effort = Effort { level, signals: signals.clone() };
        let (reply, decision) = oneshot::channel();
        // If either send fails, the thought has been dropped or yields no decision.
        let _ = self.jobs.send(Box::new(move |searchers| {
            if !effort.signals.is_stopped() {
                let _ = reply.send(decide(searchers, &effort));
            }
        }));
        Thought { signals, decision, due: Instant::now() + SHORTEST_REPLY }
    }
}

fn work(queue: &Mutex<mpsc::Receiver<Job>>) {
    let mut searchers = Searchers::default();
    loop {
        let Ok(job) = lock(queue).recv() else { return };
        // A fault in one search must not leave the other rooms without an engine.
        if catch_unwind(AssertUnwindSafe(|| job(&mut searchers))).is_err() {
            searchers = Searchers::default();
        }
    }
}

/// A search that is queued or running. Dropping it stops the search.
pub struct Thought {
    signals: Arc<Signals>,
    decision: oneshot::Receiver<Option<Decision>>,
    due: Instant,
}

impl Thought {
    /// `None` if the search failed. It may be cancelled and called again, until it has returned.
    pub async fn decision(&mut self) -> Option<Decision> {
        sleep_until(self.due).await;
        (&mut self.decision).await.ok().flatten()
    }
}

impl Drop for Thought {
    fn drop(&mut self) {
        self.signals.stop();
    }
}
