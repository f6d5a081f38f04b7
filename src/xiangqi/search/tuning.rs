//! Every tuned number of the search. Margins are in points, and reductions in 1024ths of a ply.

/// One ply, as a reduction.
pub const PLY: i32 = 1024;

pub const ASPIRATION: i32 = 14;
/// The evaluation would fade to nothing over this many plies without a capture.
pub const FADE_PLIES: i32 = 220;
/// Time is saved for this many moves, and for one more for each major piece on the board.
pub const FEWEST_MOVES_TO_PLAN_FOR: u32 = 16;

// Pruning a whole node.
pub const RAZOR_BASE: i32 = 240;
pub const RAZOR_PER_DEPTH_SQUARED: i32 = 160;
pub const REVERSE_FUTILITY_DEPTH: i32 = 9;
pub const REVERSE_FUTILITY_PER_DEPTH: i32 = 55;
pub const REVERSE_FUTILITY_IMPROVING: i32 = 45;
pub const NULL_MOVE_DEPTH: i32 = 3;
pub const NULL_MOVE_REDUCTION: i32 = 4 * PLY;
pub const NULL_MOVE_REDUCTION_PER_DEPTH: i32 = 300;
pub const NULL_MOVE_REDUCTION_PER_POINT: i32 = 6;
pub const NULL_MOVE_LARGEST_LEAD: i32 = 500;
pub const PROBCUT_DEPTH: i32 = 5;
pub const PROBCUT_MARGIN: i32 = 170;
pub const PROBCUT_REDUCTION: i32 = 4;
/// From this depth, a node with no hash move is searched a ply less.
pub const UNGUIDED_DEPTH: i32 = 4;

// Pruning one move.
pub const MOVE_COUNT_BASE: i32 = 5;
pub const FUTILITY_DEPTH: i32 = 8;
pub const FUTILITY_BASE: i32 = 80;
pub const FUTILITY_PER_DEPTH: i32 = 75;
pub const HISTORY_PRUNING_PER_DEPTH: i32 = -4_000;
pub const QUIET_EXCHANGE_PER_DEPTH_SQUARED: i32 = -22;
pub const CAPTURE_EXCHANGE_PER_DEPTH: i32 = -120;
pub const QUIESCENCE_FUTILITY: i32 = 130;
pub const QUIESCENCE_EXCHANGE: i32 = -30;

// Extensions.
pub const SINGULAR_DEPTH: i32 = 6;
pub const SINGULAR_MARGIN_PER_DEPTH: i32 = 1;
pub const DOUBLE_EXTENSION_MARGIN: i32 = 14;

// Late-move reductions.
pub const REDUCTION_BASE: i32 = 700;
/// Multiplies the logarithms of the depth and of the move's number.
pub const REDUCTION_SLOPE: i32 = 420;
pub const REDUCTION_OFF_PV: i32 = 800;
pub const REDUCTION_CUT_NODE: i32 = 1_300;
pub const REDUCTION_NOT_IMPROVING: i32 = 500;
pub const REDUCTION_HASH_CAPTURE: i32 = 700;
pub const REDUCTION_REFUTED_SIBLINGS: i32 = 700;
pub const REDUCTION_CHECK: i32 = -1_000;
pub const REDUCTION_CAPTURE: i32 = -1_000;
pub const HISTORY_PER_PLY: i32 = 10_000;
/// A reduced move that beats the best by this much is searched again a ply deeper than usual.
pub const DEEPER_MARGIN: i32 = 50;
/// One that beats it by less than this is searched again a ply shallower.
pub const SHALLOWER_MARGIN: i32 = 8;

// Histories.
pub const BONUS_PER_DEPTH: i32 = 220;
pub const BONUS_BASE: i32 = -100;
pub const LARGEST_BONUS: i32 = 2_000;
pub const VICTIM_WEIGHT: i32 = 16;
/// A capture counts as good if it loses at most its ordering score over this.
pub const GOOD_CAPTURE_DIVISOR: i32 = 128;
pub const CORRECTION_LIMIT: i32 = 1_024;
/// The sum of the correction histories that shifts the evaluation by a point.
pub const CORRECTION_PER_POINT: i32 = 22;
