//! The lines that only Yixin-Board understands. Piskvork would forfeit the game for some of them,
//! so each is sent only in answer to a command or setting of Yixin-Board's.

use std::fmt::{self, Display, Formatter};

use super::settings::Settings;
use super::{Key, Reply, Xy};
use crate::gomoku::Point;
use crate::protocol::Progress;
use crate::protocol::console::send;
use crate::protocol::syntax::spaced;
use crate::search::{Analysis, Line, MAX_HASH_MB, MAX_THREADS, Score};

pub enum Notice<'a> {
    /// The largest number of threads and the largest table, as two lines.
    Capacity,
    Fouls(&'a [Point]),
    /// The best move so far, with its score and variation, as three lines.
    Best(&'a Line<Point>),
    /// A move shown to lose.
    Losing(Point),
    /// Clears the marks of an earlier search.
    Refresh,
    /// One of the best lines, as the block of `INFO` lines that the newer Yixin-Board reads.
    Variation {
        analysis: &'a Analysis<Point>,
        index: usize,
    },
    /// A stone of a Swap2 opening, by its number from 1.
    Swap2Stone(usize, Point),
    /// Whether the engine swaps, at the first or second chance to.
    Swap2Choice(u8, bool),
}

impl Display for Notice<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let points =
            |line: &Line<Point>| line.moves.iter().copied().map(Xy::from).collect::<Vec<_>>();
        match *self {
            Self::Capacity => {
                writeln!(f, "MESSAGE INFO MAX_THREAD_NUM {MAX_THREADS}")?;
                write!(f, "MESSAGE INFO MAX_HASH_SIZE {}", (MAX_HASH_MB << 10).ilog2())
            }
            Self::Fouls(fouls) => {
                f.write_str("FORBID ")?;
                fouls.iter().try_for_each(|point| write!(f, "{:02}{:02}", point.x(), point.y()))?;
                f.write_str(".")
            }
            Self::Best(line) => {
                writeln!(f, "MESSAGE REALTIME BEST {}", Xy::from(line.moves[0]))?;
                writeln!(f, "MESSAGE REALTIME VAL {}", line.score.0)?;
                write!(f, "MESSAGE REALTIME PV {}", spaced(&points(line)))
            }
            Self::Losing(point) => write!(f, "MESSAGE REALTIME LOSE {}", Xy::from(point)),
            Self::Refresh => f.write_str("MESSAGE REALTIME REFRESH"),
            Self::Variation { analysis, index } => {
                let line = &analysis.lines[index];
                writeln!(f, "INFO PV {index}\nINFO NUMPV {}", analysis.lines.len())?;
                writeln!(f, "INFO DEPTH {}\nINFO EVAL {}", analysis.depth, eval_text(line.score))?;
                writeln!(f, "INFO WINRATE {:.3}", line.score.win_rate())?;
                write!(f, "INFO BESTLINE {}\nINFO PV DONE", spaced(&points(line)))
            }
            Self::Swap2Stone(number, point) => {
                write!(f, "MESSAGE SWAP2 MOVE{number} {} {}", point.x(), point.y())
            }
            Self::Swap2Choice(chance, swap) => {
                write!(f, "MESSAGE SWAP2 SWAP{chance} {}", if swap { "YES" } else { "NO" })
            }
        }
    }
}

/// A number, or a forced result in plies: `+M5`, `-M4`.
fn eval_text(score: Score) -> String {
    match score.plies_to_end() {
        Some(plies) => format!("{}M{plies}", if score.is_win() { '+' } else { '-' }),
        None => score.0.to_string(),
    }
}

/// Tells the manager about a search, in as much detail as it has asked for.
pub struct Commentary {
    realtime: bool,
    variations: bool,
    /// The board's size, if points are to be named as Yixin-Board labels them.
    yixin_size: Option<u8>,
}

impl Commentary {
    pub fn new(settings: &Settings, size: u8) -> Self {
        let detail = settings.positive(Key::ShowDetail).unwrap_or(0);
        Self {
            realtime: detail & 1 != 0,
            variations: detail & 2 != 0,
            yixin_size: settings.yixin.then_some(size),
        }
    }

    pub fn iteration(&self, analysis: &Analysis<Point>) {
        if self.realtime || self.variations {
            self.result(analysis);
        }
    }

    pub fn result(&self, analysis: &Analysis<Point>) {
        if self.realtime
            && let Some(best) = analysis.lines.first()
        {
            send(Notice::Refresh);
            let losing = analysis.lines.iter().filter(|line| line.score.is_loss());
            losing.for_each(|line| send(Notice::Losing(line.moves[0])));
            send(Notice::Best(best));
        }
        if self.variations {
            (0..analysis.lines.len()).for_each(|index| send(Notice::Variation { analysis, index }));
        }
        for (line, rank) in analysis.lines.iter().zip(1..) {
            send(Reply::Report(Progress {
                rank: (analysis.lines.len() > 1).then_some(rank),
                variation: line.moves.iter().map(|&point| self.name(point)).collect(),
                ..Progress::of(analysis, line)
            }));
        }
    }

    /// Yixin-Board sends the row first, and numbers its rows from the bottom.
    fn name(&self, point: Point) -> String {
        let labelled = self.yixin_size.and_then(|size| Point::new(point.y(), size - 1 - point.x()));
        labelled.unwrap_or(point).to_string()
    }
}
