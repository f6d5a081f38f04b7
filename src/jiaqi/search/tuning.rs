//! Every tuned number of the search. Margins are in points.

use crate::search::parameters;

parameters! {
    /// Half the width of the first aspiration window.
    aspiration = 33 in 5..=105;

    /// Reverse futility: a node is cut off if its evaluation is this far above beta, and further
    /// for each ply of depth.
    futility_base = -11 in -80..=160;
    futility_per_ply = 30 in 0..=140;
    futility_depth = 9 in 1..=16;

    /// Late move pruning, in sixteenths of a placement: a base, and more for the square of the depth.
    placements_base = 57 in 16..=176;
    placements_per_square = 10 in 0..=48;

    /// Late move reductions, in 1024ths of a ply: a base, and more for each unit of ln(depth) times
    /// ln(the move's number).
    reduction_base = 105 in -1_000..=2_000;
    reduction_slope = 730 in 100..=1_300;
    reduction_depth = 3 in 2..=6;

    /// What closing one sandwich, or several, is worth against the histories.
    rank_of_sandwich = 9_412 in 0..=20_000;
    rank_of_sandwiches = 14_774 in 0..=40_000;
    bonus_per_ply = 250 in 10..=600;
    largest_bonus = 1_337 in 200..=4_000;

    // The clock. `TimeManagement` says what each means.
    time_optimum = 75 in 30..=130;
    time_maximum = 400 in 150..=800;
    time_instability = 100 in 0..=200;
    time_node_fraction = 135 in 0..=200;
    time_falling_eval = 100 in 0..=300;
    time_setback = 0 in 0..=300;
    /// The moves of the moving phase that a side saves time for.
    time_planned_steps = 25 in 5..=50;
}
