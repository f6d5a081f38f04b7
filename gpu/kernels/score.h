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

__device__ inline int points(float logit) {
    return clamp(int(logit * POINTS_PER_LOGIT), -MOST_POINTS, MOST_POINTS);
}

// The product of the logarithms of a depth and of a move's number, as a reduction.
__device__ inline int log_product(int depth, int number) {
    return int(PLY * logf(float(max(depth, PLY)) / PLY) * logf(float(number)));
}
