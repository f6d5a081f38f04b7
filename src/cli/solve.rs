//! `sanqi solve`: forced wins, proved or refuted.

use std::fmt::Display;

use serde_json::json;

use super::UsageError;
use super::stream::{Answer, StreamArgs};
use crate::analysis::{Solution, check_attack, moves_json};
use crate::game::{Move, join_moves};
use crate::record::read_position;
use crate::registry::with_game;
use crate::search::Attack;

const DEFAULT_NODES: u64 = 10_000_000;

#[derive(clap::Args)]
#[command(after_help = "Without --nodes or --movetime, each position gets 10,000,000 nodes.")]
pub struct Args {
    #[command(flatten)]
    stream: StreamArgs,
    /// The moves to which the attacker is held
    #[arg(long, visible_alias = "by", value_enum, ignore_case = true, default_value_t = Attack::Any)]
    attack: Attack,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { mut stream, attack } = self;
        if let Some(variant) = stream.game.variant()? {
            with_game!(variant, G => check_attack::<G>(attack))
                .map_err(|error| UsageError(error.to_string()))?;
        }
        // A depth alone bounds nothing when every move is tried.
        let effort = stream.effort.bounded(DEFAULT_NODES);
        stream.effort = effort;
        stream.run(&row("verdict", "nodes", "pv"), move |job, variant, text| {
            with_game!(variant, G => {
                let game = read_position::<G>(variant, text)?;
                Ok(answer(&job.searcher()?.solve(&game, attack, &effort.limits())?))
            })
        })
    }
}

fn answer<M: Move>(Solution { verdict, line, nodes }: &Solution<M>) -> Answer {
    Answer {
        fields: json!({
            "verdict": verdict.name(),
            "bestmove": line.first().map(M::to_string),
            "pv": moves_json(line),
            "nodes": nodes,
        }),
        table_rows: vec![row(verdict.name(), nodes, &join_moves(line))],
    }
}

fn row(verdict: &str, nodes: impl Display, pv: &str) -> String {
    format!("{verdict:7} {nodes:>10}  {pv}")
}
