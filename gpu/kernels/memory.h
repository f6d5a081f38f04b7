// What the searches of one warp remember from move to move: a hash table and a history.
#pragma once

#include "score.h"

enum Bound : uint8_t { NO_BOUND, UPPER, LOWER, EXACT };

struct Key {
    uint32_t place, lock;
};

struct alignas(16) Entry {
    uint32_t lock;
    int16_t move, score, eval, depth;
    Bound bound;

    // Whether it tells on which side of `beta` the score lies.
    __device__ bool settles(int beta) const {
        return (bound & (score >= beta ? LOWER : UPPER)) != 0;
    }
};

struct Memory {
    static constexpr int ENTRIES = 1 << 12;
    static constexpr int HISTORY_LIMIT = 1 << 14;

    Entry entries[ENTRIES];
    int16_t history[1 << MOVE_BITS];

    __device__ Entry probe(Key key, int ply) const {
        Entry entry = entries[key.place % ENTRIES];
        if (entry.lock != key.lock || entry.bound == NO_BOUND) {
            return {key.lock, NO_MOVE, 0, NO_EVAL, 0, NO_BOUND};
        }
        entry.score = int16_t(nearer(entry.score, -ply));
        return entry;
    }

    __device__ void store(Key key, int ply, int move, int score, int eval, int depth, Bound bound) {
        once([&] {
            entries[key.place % ENTRIES] = {
                key.lock,      int16_t(move),  int16_t(nearer(score, ply)),
                int16_t(eval), int16_t(depth), bound};
        });
    }

    // Rewards the best move and punishes the others. Each lane names one that was tried, or none.
    __device__ void learn(int tried, int best, int bonus) {
        if (tried != NO_MOVE) {
            const int known = history[tried];
            history[tried] =
                int16_t(known + (tried == best ? bonus : -bonus) - known * bonus / HISTORY_LIMIT);
        }
        sync_lanes();
    }

  private:
    __device__ static int nearer(int score, int plies) {
        return is_mate(score) ? score + (score > 0 ? plies : -plies) : score;
    }
};
