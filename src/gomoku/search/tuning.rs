//! The search's tuned numbers. Margins are in points, reductions in 1024ths of a ply, and the
//! promise of moves in the net's units, of which 256 make a move e times as likely to be best.

/// Half the width of the first aspiration window.
pub const ASPIRATION: i32 = 25;

/// The fours that one search for a continuous-four win may try.
pub const FOURS_BUDGET: i32 = 48;

/// The root's search for any fours earns a try for so many nodes, and spends them in lots.
pub const NODES_PER_ROOT_FOUR: i32 = 32;
pub const LEAST_ROOT_FOURS: i32 = 500;
pub const MOST_ROOT_FOURS: i32 = 200_000;

/// Reverse futility: the margin for each ply, and what an open three against the mover adds.
pub const FUTILITY_PER_PLY: i32 = 60;
pub const FUTILITY_IMPROVING: i32 = 45;
pub const FUTILITY_THREATENED: i32 = 60;

/// Razoring: a position this far below alpha gets only the search for fours.
pub const RAZOR_DEPTH: i32 = 4;
pub const RAZOR_BASE: i32 = 60;
pub const RAZOR_PER_PLY: i32 = 70;

/// A node without a hash move is searched a ply less deeply from this depth on.
pub const UNGUIDED_DEPTH: i32 = 5;

/// Move-count pruning: the moves tried are a base plus sixteenths for each ply and its square.
pub const MOVES_BASE: i32 = 2;
pub const MOVES_PER_PLY: i32 = 24;
pub const MOVES_PER_SQUARE: i32 = 3;

/// Policy pruning: how far a move's promise may lag behind the best.
pub const LAG_BASE: i32 = 500;
pub const LAG_PER_PLY: i32 = 130;

pub const SINGULAR_DEPTH: i32 = 6;
pub const SINGULAR_PER_PLY: i32 = 6;
/// How much further below the margin the other moves must stay for a second ply of extension.
pub const SINGULAR_TWICE: i32 = 120;

/// Reductions: for the product of the logarithms of depth and move number, and for each 256 of lag.
pub const REDUCTION_LATE: i32 = 400;
pub const REDUCTION_LAG: i32 = 300;
pub const REDUCTION_CUT_NODE: i32 = 900;
pub const REDUCTION_PV: i32 = 1000;
pub const REDUCTION_FORCING: i32 = 600;
pub const REDUCTION_DECLINING: i32 = 300;
/// A reduced move that beats the best by this much is searched again a ply deeper.
pub const DEEPER_MARGIN: i32 = 120;

/// What a killer adds to a move's promise, and what a full history does.
pub const KILLER_PROMISE: i32 = 256;
pub const HISTORY_PROMISE: i32 = 400;
pub const HISTORY_PER_PLY: i32 = 400;
pub const HISTORY_MOST: i32 = 3000;
