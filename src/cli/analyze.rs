//! `sanqi analyze`: the best moves of many positions.

use std::fmt::Display;

use serde_json::{Value, json};

use super::effort_args::up_to;
use super::stream::{Answer, StreamArgs};
use crate::analysis::{moves_json, score_json, score_text, status};
use crate::game::{Game, Move, join_moves};
use crate::record::read_position;
use crate::registry::with_game;
use crate::search::{Analysis, Line, Score};

const DEFAULT_NODES: u64 = 1_000_000;

/// As many as the largest board has points.
const MOST_LINES: usize = 22 * 22;

#[derive(clap::Args)]
#[command(after_help = "Without a limit, each position gets 1,000,000 nodes.")]
pub struct Args {
    #[command(flatten)]
    stream: StreamArgs,
    /// Report the best K moves, each with its own score and line
    #[arg(long, value_name = "K", value_parser = up_to(MOST_LINES))]
    multipv: Option<usize>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { mut stream, multipv } = self;
        let effort = stream.effort.or_nodes(DEFAULT_NODES);
        stream.effort = effort;
        stream.run(&row("move", "score", "depth", "nodes", "pv"), move |job, variant, text| {
            with_game!(variant, G => {
                let game = read_position::<G>(variant, text)?;
                let limits = effort.limits().lines(multipv.unwrap_or(1));
                let analysis = job.searcher()?.search(&game, &limits);
                Ok(Answer {
                    fields: fields(&game, &analysis, multipv.is_some()),
                    table_rows: table_rows(&game, &analysis),
                })
            })
        })
    }
}

fn fields<G: Game>(game: &G, analysis: &Analysis<G::Move>, with_lines: bool) -> Value {
    let outcome = game.outcome();
    let decided = outcome.is_some_and(|outcome| outcome.winner.is_some());
    let at_the_end = if decided { Score::loss_in(0) } else { Score::DRAW };
    let mut fields = json!({
        "bestmove": analysis.best_move().map(|mv| mv.to_string()),
        "score": score_json(analysis.score().unwrap_or(at_the_end)),
        "depth": analysis.depth,
        "nodes": analysis.nodes,
        "pv": moves_json(analysis.lines.first().map_or(&[], |line| &line.moves)),
    });
    if with_lines {
        fields["lines"] = analysis.lines.iter().map(line_json).collect();
    }
    if let Some(outcome) = outcome {
        fields["result"] = outcome.result().into();
        fields["reason"] = outcome.reason.into();
    }
    fields
}

fn line_json<M: Move>(line: &Line<M>) -> Value {
    json!({
        "bestmove": line.moves[0].to_string(),
        "score": score_json(line.score),
        "pv": moves_json(&line.moves),
    })
}

fn table_rows<G: Game>(game: &G, analysis: &Analysis<G::Move>) -> Vec<String> {
    let ended = game.outcome().map(|_| status(game));
    let lines = analysis.lines.iter().map(|Line { score, moves, .. }| {
        let (mv, score) = (moves[0].to_string(), score_text(*score));
        row(&mv, &score, analysis.depth, analysis.nodes, &join_moves(moves))
    });
    ended.into_iter().chain(lines).collect()
}

fn row(mv: &str, score: &str, depth: impl Display, nodes: impl Display, pv: &str) -> String {
    format!("{mv:5} {score:>6} {depth:>5} {nodes:>10}  {pv}")
}
