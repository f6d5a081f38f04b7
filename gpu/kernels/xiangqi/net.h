// The net, as self-play runs it. `WIDTH` is set when the library is built.
#pragma once

#include "../search.h"
#include "quiets.h"
#include "relations.h"

// The lanes that share one view of an input, and both views: Red's, and then Black's.
constexpr int VIEW_LANES = WIDTH / 8, INPUT_LANES = 2 * VIEW_LANES;
static_assert(INPUT_LANES <= WARP);
constexpr int BUCKETS = 16;
// What stands for a factor of e between the policy scores of two moves.
constexpr int POLICY_SCALE = 512;

struct Net {
    Octet rows[INPUTS][VIEW_LANES];
    Octet biases[VIEW_LANES];
    // For the mover's view and for the other's.
    Octet output[BUCKETS][2][VIEW_LANES];
    Row move_rows[2 * END_INPUTS], position_rows[2 * PLACES], policy_biases;
    Row relation_rows[PAIRS + PLACES], relation_output[BUCKETS][2 * OBSERVING_KINDS];
    // The linear term of each input, for Red, and of each output layer, for the mover.
    float values[INPUTS], offsets[BUCKETS];
};
__device__ Net net;

__device__ inline int own_view() { return lane() / VIEW_LANES % 2; }
__device__ inline Octet own_part(int input) {
    return net.rows[input ^ own_view()][lane() % VIEW_LANES];
}

__device__ inline int piece_input(int piece, int square) {
    return input_of(side_of(piece), place_of(piece, square));
}

// This lane's part of all that the net keeps from move to move.
struct Accumulator {
    Octet sums;
    Outlook outlook;

    // Follows a change, after which this lane's piece is on `square`.
    __device__ void follow(Change change, int square) {
        const auto row = [](int piece, int at) { return own_part(piece_input(piece, at)); };
        sums = sums + (row(change.piece, change.to) - row(change.piece, change.from));
        if (change.victim >= 0) {
            sums = sums - row(change.victim, change.to);
        }
        outlook.follow(net.relation_rows, change, square);
    }
};

// The accumulator from nothing, given the square of this lane's piece.
__device__ inline Accumulator refresh(int square) {
    Accumulator fresh = {net.biases[lane() % VIEW_LANES], {}};
    for (int piece = 0; piece < WARP; ++piece) {
        if (const int at = from_lane(piece, square); at != CAPTURED) {
            fresh.sums = fresh.sums + own_part(piece_input(piece, at));
            fresh.outlook.refresh(net.relation_rows, piece, square);
        }
    }
    return fresh;
}

// The worth to the mover of the surveyed board, which has this accumulator.
__device__ inline int evaluate(const Accumulator& accumulator, int mover) {
    Surveyor().list();
    const int count = features.count, square = survey.squares[lane()], bucket = bucket_of(mover);
    float logit = square == CAPTURED ? 0 : net.values[piece_input(lane(), square)];
#pragma unroll 1
    for (int number = lane(); number < count; number += WARP) {
        logit += net.values[features.inputs[number]];
    }
    Octet sums = {};
#pragma unroll 4
    for (int number = lane() / INPUT_LANES; number < count; number += WARP / INPUT_LANES) {
        sums = sums + own_part(features.inputs[number]);
    }
    const Octet lanes = activate(accumulator.sums, strided_sum<INPUT_LANES>(sums));
    const Octet weights = net.output[bucket][own_view() ^ mover][lane() % VIEW_LANES];
    logit = (mover == 0 ? logit : -logit) + (lane() < INPUT_LANES ? total(lanes * weights) : 0) +
            accumulator.outlook.logit(net.relation_output[bucket], mover);
    return points_of_lanes(logit + net.offsets[bucket] / WARP);
}

// Lists the mover's quiet moves on the surveyed board, with their policy scores.
__device__ inline void rate_quiets(int mover) {
    describe_quiets(mover);
    Octet weights = {};
    for (int piece = lane() / 4; piece < WARP; piece += WARP / 4) {
        if (const int square = survey.squares[piece]; square != CAPTURED) {
            weights = weights + net.position_rows[piece_input(piece, square) ^ mover].own();
        }
    }
    weights = strided_sum<4>(weights) + net.policy_biases.own();
    rate_moves(quiets.count, weights, POLICY_SCALE, quiets.scores, [](int number) {
        const auto sum = [](const int16_t* end) {
            Octet sums = net.move_rows[end[0]].own();
            for (int part = 1; part < END_PARTS; ++part) {
                sums = sums + net.move_rows[end[part]].own();
            }
            return sums;
        };
        return activate(sum(quiets.origin(number)), sum(quiets.target(number)));
    });
}
