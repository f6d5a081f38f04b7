//! Every tuned number of the search. Margins are in points, and reductions in 1024ths of a ply.

/// One ply, as a reduction.
pub const PLY: i32 = 1024;

pub const ASPIRATION: i32 = 12;
/// The evaluation would fade to nothing over this many plies without a capture.
pub const FADE_PLIES: i32 = 220;
/// Time is saved for this many moves, and for one more for each major piece on the board.
pub const FEWEST_MOVES_TO_PLAN_FOR: u32 = 16;

// Pruning a whole node.
pub const RAZOR_BASE: i32 = 270;
pub const RAZOR_PER_DEPTH_SQUARED: i32 = 156;
pub const REVERSE_FUTILITY_DEPTH: i32 = 9;
pub const REVERSE_FUTILITY_PER_DEPTH: i32 = 26;
/// In quarters of a point.
pub const REVERSE_FUTILITY_PER_DEPTH_SQUARED: i32 = 8;
pub const REVERSE_FUTILITY_IMPROVING: i32 = 37;
pub const NULL_MOVE_DEPTH: i32 = 3;
pub const NULL_MOVE_REDUCTION: i32 = 4_190;
pub const NULL_MOVE_REDUCTION_PER_DEPTH: i32 = 300;
pub const NULL_MOVE_REDUCTION_PER_POINT: i32 = 6;
pub const NULL_MOVE_LARGEST_LEAD: i32 = 500;
pub const PROBCUT_DEPTH: i32 = 5;
pub const PROBCUT_MARGIN: i32 = 138;
pub const PROBCUT_REDUCTION: i32 = 4;
/// From this depth, a node with no hash move is searched a ply less.
pub const UNGUIDED_DEPTH: i32 = 4;

// Pruning one move.
/// In sixteenths of a move.
pub const MOVE_COUNT_BASE: i32 = 82;
pub const MOVE_COUNT_PER_DEPTH_SQUARED: i32 = 22;
pub const FUTILITY_DEPTH: i32 = 8;
pub const FUTILITY_BASE: i32 = 19;
pub const FUTILITY_PER_DEPTH: i32 = 76;
/// Where quiet moves are futile by this much more, even checks are left out.
pub const FUTILITY_OF_CHECKS: i32 = 230;
pub const HISTORY_PRUNING_PER_DEPTH: i32 = -9_880;
pub const QUIET_EXCHANGE_PER_DEPTH_SQUARED: i32 = -30;
pub const CAPTURE_EXCHANGE_PER_DEPTH: i32 = -225;
pub const QUIESCENCE_FUTILITY: i32 = 146;
/// After this many captures only recaptures and checks are tried.
pub const QUIESCENCE_MOVES: i32 = 3;
pub const QUIESCENCE_EXCHANGE: i32 = -64;

// Extensions.
pub const SINGULAR_DEPTH: i32 = 6;
/// In quarters of a point.
pub const SINGULAR_MARGIN_PER_DEPTH: i32 = 6;
pub const DOUBLE_EXTENSION_MARGIN: i32 = 14;

// Late-move reductions.
pub const REDUCTION_BASE: i32 = 590;
/// Multiplies the logarithms of the depth and of the move's number.
pub const REDUCTION_SLOPE: i32 = 400;
pub const REDUCTION_OFF_PV: i32 = 680;
pub const REDUCTION_CUT_NODE: i32 = 1_340;
pub const REDUCTION_NOT_IMPROVING: i32 = 580;
pub const REDUCTION_HASH_CAPTURE: i32 = 630;
pub const REDUCTION_REFUTED_SIBLINGS: i32 = 710;
pub const REDUCTION_CHECK: i32 = -1_240;
pub const REDUCTION_CAPTURE: i32 = -830;
pub const HISTORY_PER_PLY: i32 = 9_180;
/// A reduced move that beats the best by this much is searched again a ply deeper than usual.
pub const DEEPER_MARGIN: i32 = 73;
/// One that beats it by less than this is searched again a ply shallower.
pub const SHALLOWER_MARGIN: i32 = 8;

// Histories.
pub const BONUS_PER_DEPTH: i32 = 384;
pub const BONUS_BASE: i32 = -100;
pub const LARGEST_BONUS: i32 = 2_000;
/// A quiet move earns this much for each point by which it improved the evaluation.
pub const BONUS_PER_POINT: i32 = 4;
pub const LARGEST_IMPROVEMENT: i32 = 100;
pub const VICTIM_WEIGHT: i32 = 13;
/// A capture counts as good if it loses at most its ordering score over this.
pub const GOOD_CAPTURE_DIVISOR: i32 = 87;
pub const CORRECTION_LIMIT: i32 = 1_024;
/// The sum of the correction histories that shifts the evaluation by a point.
pub const CORRECTION_PER_POINT: i32 = 40;
