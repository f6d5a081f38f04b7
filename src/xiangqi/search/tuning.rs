//! Every tuned number of the search. Margins are in points, reductions in 1024ths of a ply, and the
//! policy gap of a move in units of which 1024 make it e times less likely than the best.

use crate::search::parameters;

/// One ply, as a reduction.
pub const PLY: i32 = 1024;
pub const CORRECTION_LIMIT: i32 = 1_024;

parameters! {
    aspiration = 8 in 4..=30;
    /// Move-limit scaling: the evaluation would fade to nothing over this many plies without a capture.
    move_limit_scale_plies = 320 in 130..=600;
    /// The percentage of a small lead that is lost with each major piece that leaves an ending.
    ending_discount = 6 in 0..=15;

    // Pruning a whole node.
    razor_base = 320 in 0..=550;
    razor_per_depth_squared = 191 in 0..=350;
    reverse_futility_depth = 9 in 0..=18;
    reverse_futility_per_depth = 19 in 0..=55;
    /// In quarters of a point.
    reverse_futility_per_depth_squared = 14 in 0..=30;
    reverse_futility_improving = 21 in 0..=75;
    /// What the margin loses where the position is new to the table.
    reverse_futility_new = 8 in 0..=40;
    null_move_depth = 2 in 1..=6;
    null_move_reduction = 4_440 in 2_048..=6_500;
    null_move_reduction_per_depth = 300 in 0..=600;
    null_move_reduction_per_point = 6 in 0..=12;
    null_move_largest_lead = 500 in 0..=1_000;
    probcut_depth = 5 in 3..=8;
    probcut_margin = 183 in 0..=300;
    probcut_reduction = 4 in 2..=5;
    /// Internal iterative reduction (IIR): from this depth, a node with no TT move loses a ply.
    iir_depth = 3 in 2..=8;

    // Pruning one move.
    /// Late move pruning (LMP), in sixteenths of a move.
    lmp_base = 125 in 0..=200;
    lmp_per_depth_squared = 12 in 0..=45;
    /// Policy pruning: the largest policy gap that is tried.
    gap_base = 4_200 in 1_000..=6_000;
    gap_per_depth = 680 in 0..=2_000;
    futility_depth = 8 in 0..=16;
    futility_base = 50 in -60..=140;
    futility_per_depth = 68 in 0..=200;
    /// Where quiet moves are futile by this much more, even checks are left out.
    futility_of_checks = 270 in 0..=500;
    capture_futility_base = 93 in 0..=300;
    capture_futility_per_depth = 106 in 0..=200;
    history_pruning_per_depth = -15_000 in -20_000..=0;
    see_quiet_per_depth_squared = -48 in -80..=0;
    see_capture_per_depth = -450 in -700..=0;
    quiescence_futility = 107 in 0..=300;
    /// After this many captures only recaptures and checks are tried.
    quiescence_moves = 3 in 1..=6;
    see_quiescence = -24 in -150..=0;
    /// The 64ths of its lead over beta that a stand pat gives up.
    stand_pat_discount = 32 in 0..=64;

    // Extensions.
    singular_depth = 7 in 3..=10;
    /// In quarters of a point.
    singular_margin_per_depth = 7 in 0..=12;
    double_extension_margin = 12 in 4..=50;
    triple_extension_margin = 65 in 20..=200;

    // Late move reductions (LMR).
    reduction_base = -50 in -400..=1_600;
    /// Multiplies the logarithms of the depth and of the move's number.
    reduction_slope = 300 in 0..=800;
    /// For each 1024 of policy gap.
    reduction_gap = 230 in 0..=900;
    /// For each 100 points by which the evaluation falls short of alpha.
    reduction_per_shortfall = 550 in 0..=800;
    reduction_in_check = 600 in -1_000..=1_500;
    reduction_off_pv = 1_350 in 0..=2_500;
    /// What a move gets back where the window is open.
    reduction_on_pv = 550 in 0..=1_500;
    reduction_cut_node = 780 in 0..=3_000;
    reduction_not_improving = 670 in 0..=1_500;
    reduction_tt_capture = 800 in 0..=1_500;
    reduction_refuted_siblings = 650 in 0..=1_500;
    /// Where the mover has all but lost, and where it has all but won.
    reduction_lost = 6_000 in 0..=8_000;
    reduction_won = 2_000 in 0..=4_000;
    reduction_check = -1_470 in -2_500..=0;
    reduction_capture = -720 in -2_000..=0;
    history_per_ply = 8_050 in 3_000..=18_000;
    /// A reduced move that beats the best by this much is searched again a ply deeper than usual.
    deeper_margin = 73 in 0..=150;
    /// One that beats it by less than this is searched again a ply shallower.
    shallower_margin = 8 in 0..=16;
    /// A move that was reduced by this many plies gets one back if it raised the evaluation.
    hindsight_reduction = 3 in 1..=6;
    /// A reduced move loses a further ply if it lowered the evaluation by this much.
    hindsight_margin = 44 in 0..=200;

    // Histories.
    bonus_per_depth = 440 in 0..=800;
    bonus_base = -100 in -400..=200;
    largest_bonus = 1_420 in 500..=5_000;
    /// The 64ths of the best move's bonus that the moves before it lose.
    malus_share = 53 in 16..=128;
    /// The 64ths of a bonus that a quiet move earns by beating alpha although it was reduced.
    reduced_bonus_share = 72 in 0..=128;
    /// A quiet move earns this much for each point by which it improved the evaluation.
    bonus_per_point = 8 in 0..=14;
    largest_improvement = 100 in 0..=200;
    /// The 256ths of a quiet move's history that are added to its policy score.
    history_weight = 28 in 0..=160;
    /// The 64ths of a capture's history that are added to its weighed victim.
    capture_history_weight = 48 in 0..=128;
    victim_weight = 13 in 4..=20;
    /// A capture counts as good if it loses at most its ordering score over this.
    good_capture_divisor = 70 in 20..=200;
    /// The sum of the correction histories that shifts the evaluation by a point.
    correction_per_point = 54 in 10..=120;

    // The clock. `TimeManagement` says what each means.
    time_optimum = 75 in 30..=130;
    time_maximum = 400 in 150..=800;
    time_instability = 100 in 0..=200;
    time_node_fraction = 135 in 0..=200;
    time_falling_eval = 100 in 0..=300;
    time_setback = 80 in 0..=300;
    /// Time is saved for this many moves, and for one more for each major piece on the board.
    time_moves_to_plan_for = 16 in 6..=30;
}
