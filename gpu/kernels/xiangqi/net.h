// The net, as self-play runs it. `WIDTH` is set when the library is built.
#pragma once

#include "../octet.h"
#include "../search.h"
#include "quiets.h"

// The first 16 lanes hold Red's view, and the rest Black's.
constexpr int VIEW_LANES = 16;
constexpr int OCTETS = WIDTH / 8 / VIEW_LANES;
constexpr int BUCKETS = 16;
// What stands for a factor of e between the policy scores of two moves.
constexpr int POLICY_SCALE = 512;

struct Net {
    Octet rows[INPUTS][OCTETS][VIEW_LANES];
    Octet biases[OCTETS][VIEW_LANES];
    // For the mover's view and for the other's.
    Octet output[BUCKETS][2][OCTETS][VIEW_LANES];
    Row move_rows[2 * END_INPUTS], position_rows[2 * PLACES], policy_biases;
    // The linear term of each input, for Red, and of each output layer, for the mover.
    float values[INPUTS], offsets[BUCKETS];
};
__device__ Net net;

// This lane's part of the sums of both views.
struct Accumulator {
    Octet octets[OCTETS];

    template <bool IS_ADDED = true> __device__ void change(int input) {
        for (int octet = 0; octet < OCTETS; ++octet) {
            const Octet row = net.rows[input ^ lane() / VIEW_LANES][octet][lane() % VIEW_LANES];
            octets[octet] = IS_ADDED ? octets[octet] + row : octets[octet] - row;
        }
    }
};

__device__ inline int piece_input(int piece, int square) {
    return input_of(side_of(piece), place_of(piece, square));
}

// The sums of the pieces, given the square of this lane's.
__device__ inline Accumulator refresh(int square) {
    Accumulator sums;
    for (int octet = 0; octet < OCTETS; ++octet) {
        sums.octets[octet] = net.biases[octet][lane() % VIEW_LANES];
    }
    for (int piece = 0; piece < WARP; ++piece) {
        if (const int at = from_lane(piece, square); at != CAPTURED) {
            sums.change(piece_input(piece, at));
        }
    }
    return sums;
}

// The worth to the mover of the surveyed board, whose pieces have these sums.
__device__ inline int evaluate(Accumulator sums, int mover) {
    Surveyor().list();
#pragma unroll 8
    for (int number = 0; number < features.count; ++number) {
        sums.change(features.inputs[number]);
    }
    const int square = survey.squares[lane()], bucket = bucket_of(mover);
    float logit = square == CAPTURED ? 0 : net.values[piece_input(lane(), square)];
    for (int number = lane(); number < features.count; number += WARP) {
        logit += net.values[features.inputs[number]];
    }
    logit = mover == 0 ? logit : -logit;
    for (int octet = 0; octet < OCTETS; ++octet) {
        const auto& weights = net.output[bucket][lane() / VIEW_LANES ^ mover][octet];
        logit += total(activate(sums.octets[octet]) * weights[lane() % VIEW_LANES]);
    }
    return points(lane_sum(logit) + net.offsets[bucket]);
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
