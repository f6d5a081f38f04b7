//! Runs a tournament: tables take games from the schedule, and one thread records the results.

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use super::folder::Folder;
use super::openings::Openings;
use super::table::{Finished, Table, cannot_start};
use super::{PlayedGame, Settings, Standings, TournamentError};
use crate::protocol::manager::Launcher;

/// Something for the user to see while a tournament runs.
pub enum Event<'a> {
    UnlistedOption {
        engine: &'a str,
        option: &'a str,
    },
    /// The folder is open, and the standings hold the games that it already had.
    Opened(&'a Standings),
    Played(&'a PlayedGame, &'a Standings),
}

pub struct Tournament<'a> {
    pub settings: &'a Settings,
    pub openings: &'a Openings,
    /// Its flag ends the run, and the games under way are dropped.
    pub launcher: &'a Launcher,
    pub folder: &'a Path,
    /// The games played at once.
    pub concurrency: usize,
}

impl Tournament<'_> {
    /// Plays the games that the folder lacks, until the schedule or the SPRT ends.
    pub fn run(&self, mut observe: impl FnMut(Event)) -> Result<Standings, TournamentError> {
        // The engines are tried first, so that a mistyped command leaves no folder to refuse the
        // right one.
        let settings = self.try_engines(&mut observe)?;
        let mut standings = Standings::new(self.settings.sprt);
        for engine in &settings.engines {
            standings.enter(&engine.name);
        }
        let mut done = HashSet::new();
        let mut folder = Folder::open(self.folder, self.settings, |game| {
            done.insert(game.number);
            standings.add(&game);
        })?;
        observe(Event::Opened(&standings));
        if standings.is_decided() {
            return Ok(standings);
        }
        self.play(&settings, &done, |Finished { game, dialogue }| {
            if let Some(dialogue) = dialogue {
                folder.save_dialogue(game.number, &dialogue)?;
            }
            folder.append(&game)?;
            standings.add(&game);
            observe(Event::Played(&game, &standings));
            Ok(standings.is_decided())
        })?;
        Ok(standings)
    }

    /// Starts each engine once. Returns the settings with every engine's protocol filled in.
    fn try_engines(&self, observe: &mut impl FnMut(Event)) -> Result<Settings, TournamentError> {
        let mut settings = self.settings.clone();
        for config in &mut settings.engines {
            let protocol = self.launcher.protocol_of(config).map_err(cannot_start(config))?;
            config.protocol = Some(protocol);
            let engine = self.launcher.start(config).map_err(cannot_start(config))?;
            for option in engine.unlisted_options() {
                observe(Event::UnlistedOption { engine: &config.name, option });
            }
            engine.quit();
        }
        Ok(settings)
    }

    /// Plays the games that are not `done`, until `record` says that it has had enough.
    fn play(
        &self,
        settings: &Settings,
        done: &HashSet<u64>,
        mut record: impl FnMut(Finished) -> Result<bool, TournamentError>,
    ) -> Result<(), TournamentError> {
        let abandon = &self.launcher.abandon;
        let schedule = settings.schedule();
        let fixtures = Mutex::new(schedule.fixtures().filter(|it| !done.contains(&it.number)));
        let next_fixture = || fixtures.lock().unwrap_or_else(PoisonError::into_inner).next();
        thread::scope(|scope| {
            let (sender, results) = mpsc::sync_channel(self.concurrency);
            for sender in vec![sender; self.concurrency] {
                scope.spawn(move || {
                    let mut table = Table::new(settings, self.launcher);
                    while let Some(fixture) = next_fixture() {
                        let result = table.play(fixture, self.openings.for_round(fixture.round));
                        if abandon.load(Relaxed) || sender.send(result).is_err() {
                            break;
                        }
                    }
                });
            }
            let mut verdicts = results.into_iter().map(|result| record(result?));
            let early_end = verdicts.find(|enough| !matches!(enough, Ok(false)));
            if early_end.is_some() {
                abandon.store(true, Relaxed);
            }
            early_end.transpose().map(drop)
        })
    }
}
