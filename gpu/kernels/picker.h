// Hands out moves, the best rated first. Each lane keeps the best three that it was given.
#pragma once

#include "score.h"

class Picker {
  public:
    // A move has a spare bit for the game's own use.
    static constexpr int MARK = 1 << MOVE_BITS;

    struct Picked {
        int packed;

        __device__ bool exists() const { return packed != NOTHING; }
        __device__ int move() const { return packed & NO_MOVE; }
        __device__ bool is_marked() const { return (packed & MARK) != 0; }
        __device__ int rating() const { return packed >> (MOVE_BITS + 1); }
    };

    __device__ void add(int move, int rating) {
        int packed = rating * 2 * MARK + move;
        for (int& kept : own) {
            const int lesser = min(kept, packed);
            kept = max(kept, packed);
            packed = lesser;
        }
    }

    __device__ Picked peek() const { return {__reduce_max_sync(ALL_LANES, own[0])}; }

    __device__ Picked next() {
        const Picked best = peek();
        if (own[0] == best.packed) {
            own[0] = own[1];
            own[1] = own[2];
            own[2] = NOTHING;
        }
        return best;
    }

    // Ahead of any move that a game rates.
    static constexpr int FIRST = 200'000;

  private:
    static constexpr int NOTHING = INT32_MIN;
    int own[3] = {NOTHING, NOTHING, NOTHING};
};
