//! Playing strength. A weak level looks less far ahead, and misjudges which good move is best.

use super::{Line, Searchable};

/// A playing strength from 1 to 10.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

/// What holds a level back.
pub struct Handicap {
    pub depth: u32,
    pub nodes: u64,
    /// The number of best moves that it chooses among.
    pub candidates: usize,
    /// The most by which it overrates a candidate, in points.
    pub misjudgement: i32,
}

/// A handicap for each level below the full one, weakest first.
pub type Handicaps = [Handicap; Level::FULL.0 as usize - 1];

/// Spaced by games of freestyle gomoku.
pub(super) const USUAL_HANDICAPS: Handicaps = [
    Handicap { depth: 1, nodes: 2_000, candidates: 12, misjudgement: 1_600 },
    Handicap { depth: 1, nodes: 2_000, candidates: 8, misjudgement: 700 },
    Handicap { depth: 1, nodes: 2_000, candidates: 6, misjudgement: 280 },
    Handicap { depth: 2, nodes: 3_000, candidates: 4, misjudgement: 260 },
    Handicap { depth: 3, nodes: 5_000, candidates: 4, misjudgement: 150 },
    Handicap { depth: 5, nodes: 10_000, candidates: 3, misjudgement: 80 },
    Handicap { depth: 7, nodes: 20_000, candidates: 3, misjudgement: 40 },
    Handicap { depth: 10, nodes: 40_000, candidates: 2, misjudgement: 20 },
    Handicap { depth: 16, nodes: 80_000, candidates: 1, misjudgement: 0 },
];

impl Level {
    pub const FULL: Self = Self(10);

    pub fn new(number: u8) -> Option<Self> {
        (1..=Self::FULL.0).contains(&number).then_some(Self(number))
    }

    pub const fn number(self) -> u8 {
        self.0
    }

    pub(super) fn handicap<G: Searchable>(self) -> Option<&'static Handicap> {
        G::HANDICAPS.get(usize::from(self.0) - 1)
    }
}

impl Handicap {
    /// Brings the line that its level plays to the front.
    pub(super) fn choose<M>(&self, lines: &mut [Line<M>], seed: u64) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let candidates = lines.iter().take(self.candidates).enumerate();
        let judged = candidates.map(|(index, line)| {
            let error = if line.score.is_win() { 0 } else { rng.i32(0..=self.misjudgement) };
            (line.score + error, std::cmp::Reverse(index))
        });
        if let Some((_, chosen)) = judged.max() {
            lines[..=chosen.0].rotate_right(1);
        }
    }
}
