//! A tour of the library: search a position, prove a win, and review a game record.
//!
//! Run it with `cargo run --release --example analysis`.

use std::error::Error;

use sanqi::gomoku::Gomoku;
use sanqi::xiangqi::Xiangqi;
use sanqi::{Attack, Format, Game, Limits, Notation, Record, Searcher, Variant};

fn main() -> Result<(), Box<dyn Error>> {
    let renju = Gomoku::parse(Variant::new("renju", None)?, "h8i9i7g9j8h9j9")?;
    print!("{}", sanqi::diagram_text(&renju));
    let mut searcher = Searcher::new(16, 1)?;
    for line in searcher.search(&renju, &Limits::default().depth(8).lines(2)).lines {
        println!("{} wins {:.0}%", line.moves[0], 100.0 * line.score.win_rate());
    }

    let puzzle = Xiangqi::from_fen("4k4/9/9/9/9/9/9/9/R8/1R1K5 w")?;
    let mut searcher = Searcher::new(16, 1)?;
    let limits = Limits::default().nodes(100_000);
    let solution = searcher.solve(&puzzle, Attack::Any, &limits)?;
    println!("{}: {:?}", solution.verdict.name(), solution.line);

    for record in Record::read("1. 炮二平五 马８进７ 2. 炮五进四 *".as_bytes(), None)? {
        let record = record?;
        for judgement in searcher.review(&record.game()?, &limits) {
            let (played, loss) = (judgement.played, 100.0 * judgement.loss());
            println!("{played} {}, loses {loss:.0}%", judgement.grade.name());
        }
        print!("{}", record.write(Format::Pgn(Notation::Wxf))?.text);
    }
    Ok(())
}
