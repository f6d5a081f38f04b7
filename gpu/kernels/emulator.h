// The slow twin of a GPU, with which the kernels are tested on any machine.
//
// The lanes of a warp are fibres that take turns, each running until it needs the others. So a
// missing `sync` shows at once, where a GPU would mostly hide it. Halves are floats here.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <boost/context/fiber.hpp>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <numeric>

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's.
#define __device__
#define __global__
#define __shared__

using std::abs, std::max, std::min;
using Stream = void*;

struct float2 {
    float x, y;
};
struct float4 {
    float x, y, z, w;
};
using __half = float;
using __half2 = float2;

struct Index {
    unsigned x;
};
inline Index threadIdx, blockIdx;

namespace emulator {

using Words = std::array<uint32_t, 32>;

inline std::array<boost::context::fiber, 32> scheduler;
// A lane may offer its next word before the others have read its last.
inline std::array<Words, 2> offers;
inline unsigned exchanges;

// Offers a word, and returns those of all lanes.
inline const Words& exchange(uint32_t word) {
    Words& words = offers[exchanges % 2];
    words[threadIdx.x] = word;
    scheduler[threadIdx.x] = std::move(scheduler[threadIdx.x]).resume();
    return words;
}

template <class T, class Combine> T reduce(T own, Combine combine) {
    const Words& words = exchange(own);
    return std::accumulate(words.begin() + 1, words.end(), T(words[0]), combine);
}

// False if some lanes ended while others were waiting for them.
inline bool run_warp(const std::function<void()>& kernel) {
    constexpr size_t STACK_BYTES = 1 << 20;
    std::array<boost::context::fiber, 32> lanes;
    for (auto& lane : lanes) {
        lane = {std::allocator_arg, boost::context::fixedsize_stack(STACK_BYTES),
                [&](boost::context::fiber&& caller) {
                    scheduler[threadIdx.x] = std::move(caller);
                    kernel();
                    return std::move(scheduler[threadIdx.x]);
                }};
    }
    int running = 32;
    for (; running == 32; ++exchanges) {
        for (threadIdx.x = 0; threadIdx.x < 32; ++threadIdx.x) {
            lanes[threadIdx.x] = std::move(lanes[threadIdx.x]).resume();
            running -= lanes[threadIdx.x] ? 0 : 1;
        }
    }
    return running == 0;
}

enum Error : uint8_t { NONE, DIVERGED, WRONG_SIZE };

} // namespace emulator

inline void __syncwarp() { emulator::exchange(0); }
inline uint32_t __reduce_or_sync(uint32_t, uint32_t own) {
    return emulator::reduce(own, std::bit_or());
}
inline uint32_t __reduce_and_sync(uint32_t, uint32_t own) {
    return emulator::reduce(own, std::bit_and());
}
inline uint32_t __reduce_xor_sync(uint32_t, uint32_t own) {
    return emulator::reduce(own, std::bit_xor());
}
template <class T> T __reduce_add_sync(uint32_t, T own) {
    return T(emulator::reduce(uint32_t(own), std::plus()));
}
inline int __reduce_max_sync(uint32_t, int own) {
    return emulator::reduce(own, [](int a, int b) { return max(a, b); });
}
inline uint32_t __ballot_sync(uint32_t all, bool vote) {
    return __reduce_or_sync(all, uint32_t(vote) << threadIdx.x);
}
template <class T> T __shfl_sync(uint32_t, T own, int source) {
    return std::bit_cast<T>(emulator::exchange(std::bit_cast<uint32_t>(own))[source % 32]);
}
inline float2 __shfl_sync(uint32_t all, float2 own, int source) {
    return {__shfl_sync(all, own.x, source), __shfl_sync(all, own.y, source)};
}

template <class T> T atomicAdd(T* target, T amount) {
    return std::exchange(*target, *target + amount);
}
inline void atomicAdd(float4* target, float4 amount) {
    *target = {target->x + amount.x, target->y + amount.y, target->z + amount.z,
               target->w + amount.w};
}
inline uint32_t atomicOr(uint32_t* target, uint32_t bits) {
    return std::exchange(*target, *target | bits);
}

inline int __popc(uint32_t bits) { return std::popcount(bits); }
inline int __ffs(uint32_t bits) { return __builtin_ffs(int(bits)); }
inline float __saturatef(float number) { return std::clamp(number, 0.0F, 1.0F); }

inline float2 __half22float2(float2 pair) { return pair; }
inline float2 __float22half2_rn(float2 pair) { return pair; }
inline float2 __hadd2(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
inline float2 __hsub2(float2 a, float2 b) { return {a.x - b.x, a.y - b.y}; }
inline float2 __hmul2(float2 a, float2 b) { return {a.x * b.x, a.y * b.y}; }
inline float2 __hfma2(float2 a, float2 b, float2 c) { return __hadd2(__hmul2(a, b), c); }
inline float2 __hadd2_sat(float2 a, float2 b) {
    return {__saturatef(a.x + b.x), __saturatef(a.y + b.y)};
}
// NOLINTEND(bugprone-reserved-identifier)

template <auto KERNEL, class... Arguments>
int launch(Stream, int warps, int, Arguments... arguments) {
    for (blockIdx.x = 0; blockIdx.x < unsigned(warps); ++blockIdx.x) {
        if (!emulator::run_warp([&] { KERNEL(arguments...); })) {
            return emulator::DIVERGED;
        }
    }
    return emulator::NONE;
}

template <class T> T* spare_memory() {
    static std::array<T, (48 << 10) / sizeof(T)> spare;
    return spare.data();
}

template <class T> T* in_global_memory(T* pointer) { return pointer; }

template <class T> int upload(Stream, T& variable, const void* bytes, int size) {
    if (size != sizeof(T)) {
        return emulator::WRONG_SIZE;
    }
    std::memcpy(&variable, bytes, size);
    return emulator::NONE;
}

template <auto KERNEL> int count_warps(int, int* warps) {
    *warps = 1;
    return emulator::NONE;
}

inline uint32_t microseconds() {
    return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::microseconds(1);
}

extern "C" const char* error_text(int error) {
    return error == emulator::DIVERGED ? "the lanes diverged" : "the table has the wrong size";
}
