//! A request for a new room, and the checks that make a table of it.

use serde::{Deserialize, Serialize};

use super::opening::OpeningRule;
use super::seat::{EngineLevel, Player};
use super::table::Table;
use crate::game::{BySide, Variant};
use crate::server::Refusal;
use crate::server::accounts::Person;
use crate::server::audience::one_line;
use crate::server::board::Board;
use crate::server::limits::{CLOCK_SECONDS, INCREMENT_SECONDS, TITLE_CHARACTERS};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Setup {
    game: String,
    size: Option<u8>,
    /// Where play starts, as `--position` takes it.
    position: Option<String>,
    seats: [SeatRequest; 2],
    #[serde(default)]
    title: String,
    clock: Option<TimeControl>,
    #[serde(default)]
    opening: OpeningRule,
    #[serde(default)]
    mark_fouls: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum SeatRequest {
    Me,
    Open,
    Engine(EngineLevel),
}

/// Each player's time for the game, and what each turn adds, in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TimeControl {
    pub seconds: u64,
    pub increment: u64,
}

/// What stays the same for every game of a room.
#[derive(Clone, Serialize, Deserialize)]
pub struct Terms {
    pub title: String,
    pub host: Person,
    pub clock: Option<TimeControl>,
    pub opening: OpeningRule,
    pub mark_fouls: bool,
    /// How many moves came with the room, if it did not start from the usual position.
    pub given_plies: Option<usize>,
}

impl Setup {
    pub(super) fn into_table(self, host: Person) -> Result<Table, Refusal> {
        let title = one_line(&self.title);
        if title.chars().count() > TITLE_CHARACTERS {
            return Err(Refusal::Invalid(format!(
                "a title is up to {TITLE_CHARACTERS} characters"
            )));
        }
        if self.clock.is_some_and(|clock| {
            !CLOCK_SECONDS.contains(&clock.seconds) || clock.increment > INCREMENT_SECONDS
        }) {
            return Err(Refusal::Invalid(format!(
                "a clock has 1 to {} seconds, and adds up to {INCREMENT_SECONDS} a move",
                CLOCK_SECONDS.end()
            )));
        }
        let variant =
            Variant::new(&self.game, self.size).map_err(|error| Refusal::invalid(&error))?;
        let board = Board::parse(variant, self.position.as_deref().unwrap_or("startpos"))?;
        if board.outcome().is_some() {
            return Err(Refusal::invalid(&"that game is over; start from an earlier move"));
        }
        let given_plies = self.position.map(|_| board.plies());
        self.opening.check(&board, given_plies.is_some())?;
        let seats = self.seats.map(|seat| match seat {
            SeatRequest::Me => Some(Player::Person(host.clone())),
            SeatRequest::Open => None,
            SeatRequest::Engine(level) => Some(Player::Engine(level)),
        });
        let Self { clock, opening, mark_fouls, .. } = self;
        let terms = Terms { title, host, clock, opening, mark_fouls, given_plies };
        Ok(Table::new(terms, board, BySide(seats)))
    }
}
