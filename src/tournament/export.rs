//! A folder's games as records that GUIs read.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::folder::read_games;
use super::{PlayedGame, TournamentError};
use crate::game::{Game, PositionError, Side, Variant};
use crate::record::{Format, Record};
use crate::registry::with_game;

/// Writes `games.pgn` or `games.sgf` afresh. Piskvork reads one game a file, so psq gets a folder.
pub fn export_games(
    folder: &Path,
    variant: Variant,
    format: Format,
) -> Result<(), TournamentError> {
    let extension = format.extension();
    let path = folder.join(if format == Format::Psq {
        extension.into()
    } else {
        format!("games.{extension}")
    });
    let mut single_file = match format {
        Format::Psq => fs::create_dir_all(&path).map(|()| None),
        _ => File::create(&path).map(|file| Some(BufWriter::new(file))),
    }
    .map_err(TournamentError::io(&path))?;
    let mut write = |game: &PlayedGame| {
        let record =
            with_game!(variant, G => to_record::<G>(game, variant)).map_err(io::Error::other)?;
        let text = record.write(format).map_err(io::Error::other)?.text;
        match &mut single_file {
            Some(file) => file.write_all(text.as_bytes()),
            None => fs::write(path.join(format!("{}.{extension}", game.number)), text),
        }
    };
    let mut result = Ok(());
    read_games(folder, |game| {
        if result.is_ok() {
            result = write(&game).map_err(|error| format!("game {}: {error}", game.number));
        }
    })?;
    result.map_err(|problem| TournamentError::file(&path, &problem))?;
    single_file.map_or(Ok(()), |mut file| file.flush()).map_err(TournamentError::io(&path))
}

fn to_record<G: Game>(played: &PlayedGame, variant: Variant) -> Result<Record, PositionError> {
    let mut game = G::parse(variant, &played.start)?;
    game.play_all(played.moves.iter().map(String::as_str))?;
    let mut record = Record::from_game(&game);
    for side in Side::BOTH {
        record.set_player(side, played.engine(side));
    }
    record.set_winner(played.result.winner());
    record.set_tag("Round", &played.number.to_string());
    record.set_tag("Termination", &played.reason);
    Ok(record)
}
