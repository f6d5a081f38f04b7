// What the 32 lanes of a warp do together.
//
// All lanes follow one path through a search, and each keeps its own copy of what they agree on.
// They part only inside a step, to take a piece, a point or a move each.
#pragma once

#ifdef __CUDACC__
#include "device.h"
#else
#include "emulator.h"
#endif

constexpr int WARP = 32;
constexpr uint32_t ALL_LANES = ~0U;

__device__ inline int lane() { return int(threadIdx.x); }
__device__ inline int warp_number() { return int(blockIdx.x); }
__device__ inline void sync_lanes() { __syncwarp(); }
__device__ inline uint32_t lanes_where(bool vote) { return __ballot_sync(ALL_LANES, vote); }
__device__ inline int lowest_bit(uint32_t bits) { return __ffs(int(bits)) - 1; }

template <class T> __device__ T from_lane(int source, T own) {
    return __shfl_sync(ALL_LANES, own, source);
}

// Shows the compiler that all lanes have the same numbers, which it cannot tell once they have been
// on a stack. Branches that it knows to be taken by all or none need a third less code.
template <class... Numbers> __device__ void agree_on(Numbers&... numbers) {
    ((numbers = Numbers(from_lane(0, uint32_t(numbers)))), ...);
}

// The sum over the lanes whose numbers differ from this one's only in the bits from `LOW` to
// `HIGH`.
template <int LOW = 1, int HIGH = WARP / 2> __device__ float lane_sum(float own) {
    for (int bit = LOW; bit <= HIGH; bit *= 2) {
        own += from_lane(lane() ^ bit, own);
    }
    return own;
}

// Has one lane change memory that all of them read.
template <class Change> __device__ void once(Change change) {
    sync_lanes();
    if (lane() == 0) {
        change();
    }
    sync_lanes();
}

// The place of this lane's item at the end of a list of `count`, which grows by all that are kept.
__device__ inline int append(bool is_kept, int& count) {
    const uint32_t kept = lanes_where(is_kept);
    const int place = count + __popc(kept & ((1U << lane()) - 1));
    count += __popc(kept);
    return place;
}

__device__ inline int clamp(int number, int least, int most) {
    return min(max(number, least), most);
}

// Well-mixed bits that depend on both numbers, for hash keys and for dice.
__device__ inline uint32_t mix(uint32_t seed, uint32_t number) {
    uint32_t bits = seed + 0x9e3779b9 * (number + 1);
    bits = (bits ^ bits >> 16) * 0x85ebca6b;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35;
    return bits ^ bits >> 16;
}
