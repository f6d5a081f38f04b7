//! The search's tuned numbers. Margins are in points, depths in 1024ths of a ply, and the promise
//! of moves in the net's units, of which 256 make a move e times as likely to be best.

/// Half the width of the first aspiration window.
pub const ASPIRATION: i32 = 16;

/// The fours that one search for a continuous-four win may try.
pub const FOURS_BUDGET: i32 = 36;

/// The root's search for any fours earns a try for so many nodes, and spends them in lots.
pub const NODES_PER_ROOT_FOUR: i32 = 32;
pub const LEAST_ROOT_FOURS: i32 = 500;
pub const MOST_ROOT_FOURS: i32 = 200_000;

/// The root tries this many moves and more for each ply, and reduces the late ones.
pub const ROOT_MOVES_BASE: i32 = 7;
pub const ROOT_MOVES_PER_PLY: i32 = 5;
pub const ROOT_REDUCTION_LATE: i32 = 400;

/// Reverse futility's margin: a base, more for each ply, and quarters for the square of the plies.
pub const FUTILITY_BASE: i32 = -62;
pub const FUTILITY_PER_PLY: i32 = 65;
pub const FUTILITY_PER_SQUARE: i32 = 6;
pub const FUTILITY_IMPROVING: i32 = 18;
/// What the other side's open three adds to it, and what each of its forcing moves does.
pub const FUTILITY_THREATENED: i32 = 128;
pub const FUTILITY_PER_FORCING: i32 = 6;
/// The 64ths of its lead over beta that a position keeps when it is cut off.
pub const FUTILITY_SHARE: i32 = 41;

/// Razoring: a position this far below alpha gets only the search for fours.
pub const RAZOR_DEPTH: i32 = 4_280;
pub const RAZOR_BASE: i32 = 45;
pub const RAZOR_PER_PLY: i32 = 86;

/// A node without a hash move is searched less deeply from this depth on.
pub const UNGUIDED_DEPTH: i32 = 5_350;
pub const UNGUIDED_REDUCTION: i32 = 680;
/// What the moves after one that raised alpha lose.
pub const RAISED_REDUCTION: i32 = 220;

/// Move-count pruning, in sixteenths of a move: a base, and more for each ply and its square.
pub const MOVES_BASE: i32 = 55;
pub const MOVES_PER_PLY: i32 = 29;
pub const MOVES_PER_SQUARE: i32 = 3;
/// The 64ths of that growth that count where the evaluation is falling.
pub const MOVES_DECLINING: i32 = 50;
/// A node on the principal variation prunes its moves as if it were this much deeper.
pub const MOVES_PV: i32 = 2_050;
/// The whole moves that must lose before a position counts as all but lost.
pub const MOVES_WHEN_LOST: i32 = 12;
pub const MOVES_WHEN_LOST_PER_PLY: i32 = 2;

/// Policy pruning: how far a move's promise may lag behind the best.
pub const LAG_BASE: i32 = 580;
pub const LAG_PER_PLY: i32 = 187;

/// What answering an open three gives back of its ply.
pub const PARRY_EXTENSION: i32 = 490;

pub const SINGULAR_DEPTH: i32 = 3_990;
pub const SINGULAR_PER_PLY: i32 = 12;
pub const SINGULAR_EXTENSION: i32 = 910;
/// How much further below the margin the other moves must stay for twice the extension.
pub const SINGULAR_TWICE: i32 = 96;
/// What a hash move loses if it beats beta but has a rival.
pub const RIVALLED_REDUCTION: i32 = 1_050;

pub const REDUCTION_BASE: i32 = 360;
/// For the product of the logarithms of depth and move number.
pub const REDUCTION_LATE: i32 = 590;
/// For each 256 of lag.
pub const REDUCTION_LAG: i32 = 340;
/// For each 100 points by which the position falls short of alpha.
pub const REDUCTION_PER_SHORTFALL: i32 = 90;
pub const REDUCTION_CUT_NODE: i32 = 1_090;
pub const REDUCTION_DECLINING: i32 = 230;
pub const REDUCTION_THREATENED: i32 = 670;
/// These three lessen the reduction.
pub const REDUCTION_PV: i32 = 1_010;
pub const REDUCTION_THREE: i32 = 870;
pub const REDUCTION_FOUR: i32 = 1_540;
/// A smaller reduction is not worth a second search.
pub const LEAST_REDUCTION: i32 = 510;
/// A reduced move that beats the best by this much is searched again more deeply.
pub const DEEPER_MARGIN: i32 = 124;
pub const DEEPER_EXTENSION: i32 = 920;

/// What a move's promise gains as a killer, as the last best reply, and from a full history.
pub const KILLER_PROMISE: i32 = 140;
pub const REPLY_PROMISE: i32 = 230;
pub const HISTORY_PROMISE: i32 = 310;
pub const HISTORY_PER_PLY: i32 = 630;
pub const HISTORY_MOST: i32 = 3000;
