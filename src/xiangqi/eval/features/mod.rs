//! The net's inputs that depend on how the pieces work together: mobility, threats, king safety.
//!
//! A net could infer these from the pieces' points, but only from far more games than a CPU plays.
//! None of them changes when left and right are exchanged.

mod survey;

use std::ops::Range;

use crate::game::Side;
use crate::xiangqi::Kind;
pub use survey::for_each_feature;

/// Something measured about one side or one of its pieces, along three axes. Each combination of
/// the three is a feature. The last axis is the measure itself, and the others are its setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeatureGroup {
    /// Whether a piece is across the river, whether it is attacked, and its safe moves.
    HorseMoves,
    ChariotMoves,
    /// The first axis also has a bit for facing a chariot, and one for facing a horse.
    CannonMoves,
    /// Whether the kings share a file, the steps that only the king guards against an attack,
    /// and its safe moves.
    KingMoves,
    /// The points attacked across the river, in threes.
    Space,
    /// The other side's advisors and elephants, and the points of its palace that are attacked.
    PalaceAttacks,
    /// Whether a piece in danger is across the river and what guards it, its kind, and its
    /// [`attackers`].
    Danger,
    /// A chariot or a cannon on the other king's rank or file, and the two screens between them,
    /// of which the one nearer the king is first.
    Aim,
    /// Which of horse, chariot and cannon could check from a safe point, a bit for each.
    Checks,
    /// A chariot attacks a horse or a cannon with a major piece behind it: whether that is guarded,
    /// its kind, and the pinned piece's.
    Pin,
    /// The chariots, the horses and cannons, and the other side's advisors and elephants.
    Material,
}

/// The bits that say what attacks a piece. Those of a cannon and a horse lie between these.
pub mod attackers {
    pub const CHARIOT_OR_KING: usize = 1;
    /// A pawn, an advisor or an elephant.
    pub const MINOR: usize = 8;
}

/// A piece's guards have a bit for chariots or the king, one for horses or cannons, and one for
/// minor pieces.
pub const GUARDS: usize = 8;

/// In an aim, the screen that is not there.
pub const NO_SCREEN: usize = 0;
/// In an aim, the first screen of three or more.
pub const MANY_SCREENS: usize = 8;

impl FeatureGroup {
    pub const ALL: [Self; 11] = [
        Self::HorseMoves,
        Self::ChariotMoves,
        Self::CannonMoves,
        Self::KingMoves,
        Self::Space,
        Self::PalaceAttacks,
        Self::Danger,
        Self::Aim,
        Self::Checks,
        Self::Pin,
        Self::Material,
    ];

    /// The length of each axis.
    const fn axes(self) -> [usize; 3] {
        match self {
            Self::HorseMoves => [2, 2, 9],
            Self::ChariotMoves => [2, 2, 18],
            Self::CannonMoves => [8, 2, 18],
            Self::KingMoves => [2, 3, 5],
            Self::Space => [1, 1, 16],
            Self::PalaceAttacks => [3, 3, 10],
            Self::Danger => [2 * GUARDS, Kind::COUNT, 2 * attackers::MINOR],
            Self::Aim => [4, MANY_SCREENS + 1, MANY_SCREENS],
            Self::Checks => [1, 1, 8],
            Self::Pin => [2, 3, 3],
            Self::Material => [3, 9, 9],
        }
    }

    /// How many of its features one side can have at once.
    pub const fn most(self) -> usize {
        match self {
            Self::HorseMoves | Self::ChariotMoves | Self::CannonMoves => 2,
            Self::Danger => 15,
            Self::Aim => 4,
            Self::Pin => 8,
            _ => 1,
        }
    }

    /// The numbers of its features.
    pub const fn numbers(self) -> Range<usize> {
        let start = if self as usize == 0 { 0 } else { Self::ALL[self as usize - 1].numbers().end };
        let [first, second, third] = self.axes();
        start..start + first * second * third
    }

    /// The group and the coordinates of each of a side's features, by number.
    pub fn catalogue() -> impl Iterator<Item = (Self, [usize; 3])> {
        Self::ALL.into_iter().flat_map(|group| {
            let [_, second, third] = group.axes();
            let coordinates = move |n| [n / third / second, n / third % second, n % third];
            (0..group.numbers().len()).map(move |n| (group, coordinates(n)))
        })
    }
}

/// The number of different features of all groups.
pub const FEATURES: usize = FeatureGroup::Material.numbers().end;

/// No position has more features.
pub const MOST_FEATURES: usize = {
    let (mut most, mut group) = (0, 0);
    while group < FeatureGroup::ALL.len() {
        most += 2 * FeatureGroup::ALL[group].most();
        group += 1;
    }
    most
};

/// A feature of one side's group, numbered so that Black's follows the same of Red's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feature(usize);

impl Feature {
    #[inline(always)]
    pub const fn new(about: Side, number: usize) -> Self {
        debug_assert!(number < FEATURES);
        Self(2 * number + about.index())
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0
    }
}
