// Eight numbers of a net in half precision, which is as many as a lane can load at once.
#pragma once

#include "warp.h"

struct alignas(16) Octet {
    __half2 pairs[4];
};

template <class Operation> __device__ Octet by_pairs(Octet a, Octet b, Operation operation) {
    for (int pair = 0; pair < 4; ++pair) {
        a.pairs[pair] = operation(a.pairs[pair], b.pairs[pair]);
    }
    return a;
}

__device__ inline Octet operator+(Octet a, Octet b) {
    return by_pairs(a, b, [](__half2 x, __half2 y) { return __hadd2(x, y); });
}

__device__ inline Octet operator-(Octet a, Octet b) {
    return by_pairs(a, b, [](__half2 x, __half2 y) { return __hsub2(x, y); });
}

__device__ inline Octet operator*(Octet a, Octet b) {
    return by_pairs(a, b, [](__half2 x, __half2 y) { return __hmul2(x, y); });
}

// The squares of the sums, each first held between 0 and 1.
__device__ inline Octet activate(Octet a, Octet b = {}) {
    const Octet clipped = by_pairs(a, b, [](__half2 x, __half2 y) { return __hadd2_sat(x, y); });
    return clipped * clipped;
}

// The same in the 512ths that the engine keeps, plus an offset that a difference loses again.
__device__ inline Octet activate_coarsely(Octet a, Octet b) {
    // The last bit of a number of this size is a 512th.
    constexpr float OFFSET = sizeof(__half) == 2 ? 1 << 1 : 1 << 14;
    return by_pairs(a, b, [](__half2 x, __half2 y) {
        const __half2 clipped = __hadd2_sat(x, y);
        return __hfma2(clipped, clipped, __float22half2_rn({OFFSET, OFFSET}));
    });
}

__device__ inline float total(Octet octet) {
    const auto& pairs = octet.pairs;
    const float2 sums =
        __half22float2(__hadd2(__hadd2(pairs[0], pairs[1]), __hadd2(pairs[2], pairs[3])));
    return sums.x + sums.y;
}

// The sum over every `STRIDE`th lane.
template <int STRIDE> __device__ Octet strided_sum(Octet own) {
    for (int bit = STRIDE; bit < WARP; bit *= 2) {
        for (__half2& pair : own.pairs) {
            pair = __hadd2(pair, from_lane(lane() ^ bit, pair));
        }
    }
    return own;
}

// A row of 32 numbers, which four lanes share.
struct Row {
    Octet octets[4];

    __device__ Octet own() const { return octets[lane() % 4]; }
};

// Writes the policy score of `count` moves, in units of which `scale` stand for a factor of e.
// `activations` gives this lane's part of a move's, and `weights` is its part of their weights.
template <class Activations>
__device__ void rate_moves(int count, Octet weights, float scale, int16_t* scores,
                           Activations activations) {
    for (int first = 0; first < count; first += WARP / 4) {
        const int number = min(first + lane() / 4, count - 1);
        const float logit = lane_sum<1, 2>(total(activations(number) * weights));
        scores[number] = int16_t(clamp(int(logit * scale), -INT16_MAX, INT16_MAX));
    }
    sync_lanes();
}
