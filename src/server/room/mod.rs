//! A room: a [`Table`] that holds the game by the rules, and a task that runs it for its audience.

mod opening;
mod seat;
mod setup;
mod table;
mod task;
#[cfg(test)]
mod tests;
mod view;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;

use super::accounts::Person;
use super::audience::{Member, SocketId};
use super::message::ChatLine;
use super::store::{StoreError, decode};
use super::{Hall, Refusal, report};
use crate::game::Side;
use crate::search::Score;
use opening::Choice;
use seat::{EngineLevel, SideName};
pub use setup::Setup;
use table::Proposal;
pub use table::{Ending, Status, Table, Verdict};
pub use view::{RoomView, Summary};

pub type RoomId = i64;

/// The way into a room's task.
pub type Door = mpsc::Sender<Visit>;

/// What a socket brings to a room.
pub enum Visit {
    Enter(Member),
    Leave(SocketId),
    Say(ChatLine),
    Act(SocketId, Action),
}

/// What a person asks of a table.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Action {
    /// Takes an empty seat, or gives it to the engine.
    Sit {
        #[serde(with = "SideName")]
        side: Side,
        engine: Option<EngineLevel>,
    },
    Stand {
        #[serde(with = "SideName")]
        side: Side,
    },
    /// A move for the position with `ply` moves played, so that none lands on a later board.
    Move {
        #[serde(rename = "move")]
        text: String,
        ply: usize,
    },
    Choose {
        choice: Choice,
    },
    Propose {
        proposal: Proposal,
    },
    Answer {
        proposal: Proposal,
        accept: bool,
    },
    Resign,
}

/// A part of a player's turn. Only an opening has turns of several.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Step {
    Move(String),
    Choose(Choice),
}

/// An engine's turn.
pub struct Decision {
    steps: Vec<Step>,
    /// How the engine thinks that it stands.
    score: Option<Score>,
}

/// Stores and opens a new room.
pub async fn create(hall: &Arc<Hall>, host: Person, setup: Setup) -> Result<RoomId, Refusal> {
    hall.lobby.check_space()?;
    let table = hall.offload(move || setup.into_table(host)).await?;
    let id = hall.store.add_room(&table).await?.ok_or(Refusal::TooManyRooms)?;
    open(hall, id, table);
    Ok(id)
}

/// The door of a room. A saved game is opened for the purpose.
pub async fn door(hall: &Arc<Hall>, id: RoomId) -> Result<Door, Refusal> {
    if let Some(door) = hall.lobby.door(id) {
        return Ok(door);
    }
    let table = load(hall, id).await?;
    hall.lobby.check_space()?;
    Ok(open(hall, id, table))
}

/// A room's table as last stored, which is as last announced.
pub async fn load(hall: &Hall, id: RoomId) -> Result<Table, Refusal> {
    let state = hall.store.room(id).await?.ok_or(Refusal::NotFound)?;
    hall.offload(move || Ok(decode(&state)?)).await
}

/// Opens the rooms that were open when the hall last stopped.
pub async fn reopen_all(hall: &Arc<Hall>) -> Result<(), StoreError> {
    for (id, state) in hall.store.open_rooms().await? {
        match decode(&state) {
            Ok(table) => drop(open(hall, id, table)),
            Err(error) => report(format_args!("room {id} stays closed: {error}")),
        }
    }
    Ok(())
}

fn open(hall: &Arc<Hall>, id: RoomId, table: Table) -> Door {
    hall.lobby.door_or_open(id, || {
        let summary = Summary::new(id, &table, 0);
        (task::spawn(hall.clone(), id, table), summary)
    })
}
