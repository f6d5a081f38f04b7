//! The search's tuned numbers. Margins are in points, depths in 1024ths of a ply, and the policy score
//! of moves in the net's units, of which 256 make a move e times as likely to be best.

use crate::search::parameters;

/// The root's search for any fours earns a try for so many nodes, and spends them in lots.
pub const NODES_PER_ROOT_FOUR: i32 = 32;
pub const LEAST_ROOT_FOURS: i32 = 500;
pub const MOST_ROOT_FOURS: i32 = 200_000;

parameters! {
    /// Half the width of the first aspiration window.
    aspiration = 12 in 4..=40;

    /// The fours that a search for a victory by continuous fours (VCF) may plan with, and may prove.
    vcf_budget = 100 in 4..=300;

    /// The root tries this many moves and more for each ply, and reduces the late ones.
    root_moves_base = 7 in 2..=15;
    root_moves_per_ply = 6 in 1..=10;
    root_reduction_late = 485 in 0..=800;

    /// Reverse futility's margin: a base, more for each ply, and quarters for the square of the plies.
    futility_base = -66 in -150..=50;
    futility_per_ply = 50 in 0..=150;
    futility_per_square = 4 in -8..=20;
    futility_improving = 18 in 0..=40;
    /// What the other side's open three adds to it, and what each of its forcing moves does.
    futility_threatened = 185 in 0..=300;
    futility_per_forcing = 10 in 0..=12;
    /// What each 100 points of beta add to it.
    futility_per_lead = 13 in 0..=40;
    /// The 64ths of its lead over beta that a position keeps when it is cut off.
    futility_share = 35 in 0..=64;

    /// Razoring: a position this far below alpha gets only the search for fours.
    razor_depth = 4_007 in 0..=9_000;
    razor_base = 44 in 0..=90;
    razor_per_ply = 97 in 0..=200;

    /// Internal iterative reduction (IIR): from this depth on, of a node without a TT move.
    iir_depth = 6_090 in 2_048..=10_000;
    iir_reduction = 355 in 0..=1_500;
    /// What the moves after one that raised alpha lose.
    raised_reduction = 160 in 0..=1_000;

    /// Late move pruning (LMP), in sixteenths of a move: a base, and more for each ply and its square.
    lmp_base = 68 in 16..=120;
    lmp_per_ply = 30 in 0..=60;
    lmp_per_square = 1 in 0..=10;
    /// The 64ths of that growth that count where the evaluation is falling.
    lmp_not_improving = 44 in 16..=64;
    /// What the other side's open three adds to the base.
    lmp_threatened = 17 in 0..=50;
    /// A node on the principal variation prunes its moves as if it were this much deeper.
    lmp_pv = 2_400 in 0..=4_500;
    /// The whole moves that must lose before a position counts as all but lost.
    moves_when_lost = 7 in 2..=24;
    moves_when_lost_per_ply = 2 in 0..=4;

    /// Policy pruning: how far a move's policy score may be below the best.
    policy_gap_base = 760 in 200..=1_400;
    policy_gap_per_ply = 201 in 0..=550;

    /// Futility pruning's margin for a move that makes no threat. It falls for each 256 of policy gap.
    quiet_futility_base = 62 in 0..=200;
    quiet_futility_per_ply = 71 in 10..=150;
    quiet_futility_policy_gap = 30 in 0..=80;

    /// What making an open three gives back of its ply, and what answering one does.
    three_extension = 327 in 0..=800;
    parry_extension = 750 in 0..=1_000;
    /// What an answer loses for being a bare four, which mostly puts the threat off.
    delay_reduction = 560 in 0..=1_500;
    /// Where there is no three to answer: what a bare four loses, and what one that builds gives back.
    four_reduction = 354 in 0..=900;
    four_plus_extension = 255 in 0..=800;
    /// A four with a three is searched only if the other side has fours, so it often fails.
    four_three_reduction = 500 in 0..=1_200;
    /// How far beyond the horizon an open three is still answered.
    threatened_horizon = 1_300 in 0..=2_500;

    singular_depth = 4_371 in 2_048..=9_000;
    singular_per_ply = 9 in 0..=24;
    singular_extension = 604 in 0..=1_400;
    /// How much further below the margin the other moves must stay for twice the extension.
    double_extension_margin = 33 in 0..=200;
    /// The negative extension of a TT move that beats beta but is not singular.
    negative_extension = 1_687 in 0..=3_000;

    /// Late move reductions (LMR).
    reduction_base = 639 in -600..=1_400;
    /// For the product of the logarithms of depth and move number.
    reduction_late = 204 in 0..=1_500;
    /// For each 256 of policy gap.
    reduction_policy_gap = 228 in 0..=700;
    /// What that gains with each ply of depth.
    reduction_policy_gap_per_ply = 7 in 0..=30;
    /// For each 100 points by which the position falls short of alpha.
    reduction_per_shortfall = 65 in 0..=200;
    reduction_cut_node = 967 in 0..=2_500;
    reduction_not_improving = 420 in 0..=900;
    reduction_threatened = 800 in 0..=1_500;
    /// For each move of the node, or of its siblings, that has been refuted.
    reduction_per_cutoff = 148 in 0..=400;
    /// Where the window is open.
    reduction_open_window = 490 in 0..=1_200;
    /// These six lessen the reduction.
    reduction_no_tt_move = 200 in 0..=800;
    reduction_per_forcing = 22 in 0..=100;
    reduction_pv = 857 in 0..=2_500;
    reduction_tt_above_alpha = 477 in 0..=1_500;
    reduction_three = 1_900 in 0..=3_500;
    reduction_four = 1_450 in 0..=3_500;
    /// A smaller reduction is not worth a second search.
    least_reduction = 620 in 0..=1_500;
    /// A reduced move that beats the best by this much is searched again more deeply.
    deeper_margin = 109 in 0..=250;
    deeper_extension = 920 in 0..=1_400;

    /// What a move's policy score loses for each half step from the last stone, from the mover's own
    /// last one, and from its own before that.
    remoteness_from_last = 12 in 0..=40;
    remoteness_from_own = 32 in 0..=70;
    remoteness_from_earlier = 9 in 0..=30;
    /// What it gains on the point of the reply that refuted the TT move.
    refutation_bonus = 180 in 0..=500;
    /// What it gains as a killer, as a countermove, and from a full history.
    killer_bonus = 190 in 0..=300;
    countermove_bonus = 165 in 0..=500;
    history_weight = 520 in 0..=1_000;
    history_per_ply = 770 in 0..=1_500;
    history_most = 3_000 in 500..=6_000;

    /// The points by which a full correction history shifts the evaluation.
    correction_by_last_stone = 55 in 0..=200;
    correction_by_own_stone = 75 in 0..=200;
    /// The error of a search, in points times plies, that moves a correction history by one.
    correction_step = 6 in 2..=32;

    /// The 64ths of the way that an evaluation is drawn to that of the position before.
    smoothing = 9 in 0..=32;

    // The clock. `TimeManagement` says what each means.
    time_optimum = 75 in 30..=130;
    time_maximum = 400 in 150..=800;
    time_instability = 100 in 0..=200;
    time_node_fraction = 135 in 0..=200;
    time_falling_eval = 100 in 0..=300;
    time_setback = 0 in 0..=300;
    /// Most games are settled within this many moves, and long ones tend to be dead draws.
    time_moves_to_plan_for = 18 in 6..=36;
}
