// Scores, depths and moves, in the units that both games use.
#pragma once

#include "warp.h"

// As in the engine, 200 points multiply the odds of winning by e.
constexpr float POINTS_PER_LOGIT = 200;
constexpr int MOST_POINTS = 9'000;
constexpr int MATE = 30'000;
constexpr int INFINITE = MATE + 1;
constexpr int NO_EVAL = -INFINITE;

constexpr int MAX_PLY = 56;
constexpr int MAX_DEPTH = 24;
// One ply, as a depth.
constexpr int PLY = 1024;

constexpr int MOVE_BITS = 12;
constexpr int NO_MOVE = (1 << MOVE_BITS) - 1;

__device__ inline bool is_win(int score) { return score >= MATE - 1'000; }
__device__ inline bool is_mate(int score) { return is_win(abs(score)); }

// The score for the sum of the lanes' logits. Unlike shuffles, a reduction shows the compiler that
// all lanes agree on it, and so on every branch of the search.
__device__ inline int points_of_lanes(float own_logit) {
    constexpr int FRACTIONS = 256;
    const int sum = __reduce_add_sync(ALL_LANES, int(own_logit * POINTS_PER_LOGIT * FRACTIONS));
    return clamp(sum / FRACTIONS, -MOST_POINTS, MOST_POINTS);
}

// The product of the logarithms of a depth and of a move's number, as a reduction.
__device__ inline int log_product(int depth, int number) {
    return int(PLY * logf(float(max(depth, PLY)) / PLY) * logf(float(number)));
}
