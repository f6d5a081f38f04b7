//! A diagram in plain ASCII, which every terminal and font lines up.

use crate::game::{Diagram, DiagramPoint, Mark};

/// The board with its coordinates, each line ending in a line feed.
///
/// The last move is in `( )`, the winning line in `[ ]`, and `!` is a foul point.
pub fn draw_text(diagram: &Diagram) -> String {
    let mut cells = vec![vec!["   ".to_owned(); diagram.columns.len()]; diagram.rows.len()];
    for point in &diagram.points {
        cells[usize::from(point.spot.row)][usize::from(point.spot.column)] = cell(point);
    }
    let margin = diagram.rows.iter().map(String::len).max().unwrap_or(0);
    let labels: Vec<_> = diagram.columns.iter().map(|label| format!("{label:^3}")).collect();
    let header = format!("{:margin$} {}\n", "", labels.concat().trim_end());
    let rows = diagram.rows.iter().zip(&cells);
    let rows: Vec<_> =
        rows.map(|(label, row)| format!("{label:>margin$} {} {label}\n", row.concat())).collect();
    format!("{header}{}{header}", rows.concat())
}

fn cell(point: &DiagramPoint) -> String {
    let letter = point.token.map_or('.', |token| token.letter);
    match point.mark {
        None => format!(" {letter} "),
        Some(Mark::Origin | Mark::Last) => format!("({letter})"),
        Some(Mark::Winning) => format!("[{letter}]"),
        Some(Mark::Foul(_)) => " ! ".to_owned(),
    }
}
