//! The bodies of a games file's records, in each version of the format.

use serde::{Deserialize, Serialize};

use crate::game::Variant;
use crate::search::Score;
use crate::training::played::{Branch, Ply, RunnerUp, TrainingGame, WINNERS};
use crate::training::provenance::Provenance;

const VERSION_1_NAME_BYTES: usize = 16;
/// The rule's name, the board size and the seed.
pub const VERSION_1_HEADER_BYTES: usize = VERSION_1_NAME_BYTES + 1 + 8;

/// The order and the types of these fields are the format.
#[derive(Serialize, Deserialize)]
struct StoredGame {
    number: u32,
    result: u8,
    cpu_seconds: u32,
    setup: String,
    plies: Vec<StoredPly>,
}

#[derive(Serialize, Deserialize)]
struct StoredPly {
    played: u16,
    score: Option<i16>,
    /// Only at an exploration move.
    best: Option<u16>,
    runners_up: Vec<(u16, u8)>,
}

/// A fork and its plies. A list of these follows a game, if it has any.
type StoredBranch = (usize, Vec<StoredPly>);

pub fn encode_game(game: &TrainingGame, cpu_seconds: u32) -> Vec<u8> {
    let stored = StoredGame {
        number: game.number,
        result: game.result_code(),
        cpu_seconds,
        setup: game.setup.clone(),
        plies: encode_plies(&game.plies),
    };
    let branches: Vec<StoredBranch> =
        game.branches.iter().map(|branch| (branch.fork, encode_plies(&branch.plies))).collect();
    let body = if branches.is_empty() {
        postcard::to_stdvec(&stored)
    } else {
        postcard::to_stdvec(&(stored, branches))
    };
    body.expect("a vector has room for any game")
}

fn encode_plies(plies: &[Ply]) -> Vec<StoredPly> {
    let ply = |ply: &Ply| StoredPly {
        played: ply.played,
        score: ply.score.map(|score| score.0 as i16),
        best: ply.is_exploration().then_some(ply.best),
        runners_up: ply.runners_up.iter().map(|other| (other.code, other.sixteenths)).collect(),
    };
    plies.iter().map(ply).collect()
}

/// A game, and the processor time that was booked with it.
pub fn decode_game(version: u16, variant: Variant, body: &[u8]) -> Option<(TrainingGame, u32)> {
    let (StoredGame { number, result, cpu_seconds, setup, plies }, rest) = if version == 1 {
        (decode_version_1_game(body)?, &[][..])
    } else {
        postcard::take_from_bytes(body).ok()?
    };
    let branches: Vec<StoredBranch> =
        if rest.is_empty() { Vec::new() } else { postcard::from_bytes(rest).ok()? };
    let branch = |(fork, plies)| Some(Branch { fork, plies: decode_plies(plies)? });
    let branches = branches.into_iter().map(branch).collect::<Option<_>>()?;
    let (winner, plies) = (*WINNERS.get(usize::from(result))?, decode_plies(plies)?);
    Some((TrainingGame { variant, number, winner, setup, plies, branches }, cpu_seconds))
}

fn decode_plies(plies: Vec<StoredPly>) -> Option<Vec<Ply>> {
    let ply = |StoredPly { played, score, best, runners_up }| {
        let score = score.map(|points| Score(points.into()));
        let mut ply = Ply { played, best: best.unwrap_or(played), score, ..Ply::default() };
        for (code, sixteenths) in runners_up {
            ply.runners_up.try_push(RunnerUp { code, sixteenths }).ok()?;
        }
        Some(ply)
    };
    plies.into_iter().map(ply).collect()
}

pub fn decode_version_1_header(bytes: &[u8]) -> Option<Provenance> {
    let (name, rest) = bytes.split_at_checked(VERSION_1_NAME_BYTES)?;
    let (&size, seed) = rest.split_first()?;
    let rule = String::from_utf8_lossy(name).trim_end_matches('\0').into();
    Some(Provenance { rule, size, seed: u64::from_le_bytes(seed.try_into().ok()?), maker: None })
}

/// The body is pairs of 16-bit words: the number, the result and length, the plies, the exploration moves.
fn decode_version_1_game(body: &[u8]) -> Option<StoredGame> {
    const UNSEARCHED: i16 = i16::MIN;
    let (pairs, []) = body.as_chunks() else { return None };
    let mut pairs =
        pairs.iter().map(|&[a, b, c, d]| (u16::from_le_bytes([a, b]), u16::from_le_bytes([c, d])));
    let ((low, high), (result, count)) = (pairs.next()?, pairs.next()?);
    let ply = |(played, bits): (u16, u16)| {
        let score = Some(bits.cast_signed()).filter(|&score| score != UNSEARCHED);
        StoredPly { played, score, best: None, runners_up: Vec::new() }
    };
    let mut plies: Vec<_> = pairs.by_ref().take(count.into()).map(ply).collect();
    for (index, best) in pairs {
        plies.get_mut(usize::from(index))?.best = Some(best);
    }
    (plies.len() == usize::from(count)).then_some(StoredGame {
        number: u32::from(high) << 16 | u32::from(low),
        result: result.try_into().ok()?,
        cpu_seconds: 0,
        setup: String::new(),
        plies,
    })
}
