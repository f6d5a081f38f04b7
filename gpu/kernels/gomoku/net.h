// The net, as self-play runs it. `src/gomoku/eval` describes it.
#pragma once

#include "../octet.h"
#include "board.h"

constexpr int HEADS = 5;
constexpr int TENSIONS = 192;
// What stands for a factor of e between the policy scores of two moves.
constexpr int POLICY_SCALE = 256;

// Each lane of the warp works out one output.
template <int INPUT_OCTETS> struct Layer {
    Octet weights[INPUT_OCTETS][WARP];
    float biases[WARP];

    __device__ float apply(const Octet* inputs) const {
        float sum = biases[lane()];
        for (int octet = 0; octet < INPUT_OCTETS; octet += 2) {
            sum += total(inputs[octet] * weights[octet][lane()] +
                         inputs[octet + 1] * weights[octet + 1][lane()]);
        }
        return sum;
    }
};

struct Head {
    Layer<8> first;
    Layer<4> second, policy;
    // By the mover's tension and by the other's.
    float tensions[2][TENSIONS][WARP];
    // Each lane has a share of the output's bias.
    float output[WARP], output_biases[WARP];
};

struct Net {
    // In Black's view and then in White's.
    Octet value_rows[ROWS][8];
    // By the side to move.
    Row policy_rows[2][ROWS];
    Head heads[HEADS];
};
__device__ Net net;

// The inputs of a layer, which every lane needs whole.
union LayerInputs {
    Octet octets[8];
    __half2 pairs[WARP];
    __half numbers[2 * WARP];
};
__shared__ LayerInputs layer_inputs;

__device__ inline int head_index(const Position& position) {
    return board.rule + int(board.rule == CARO || (board.rule == RENJU && position.mover() == 1));
}

__device__ inline int tension(ThreatCounts counts) {
    const int threes = counts.count(OPEN_THREE);
    int tension = int(threes >= 1) + int(threes >= 3) + int(threes >= 6);
    tension = 2 * tension + min(counts.count(DOUBLE_THREE), 1);
    tension = 2 * tension + min(counts.count(FOUR), 1);
    tension = 3 * tension + min(counts.count(FOUR_PLUS), 2);
    tension = 2 * tension + min(counts.count(FOUR_THREE), 1);
    return 2 * tension + min(counts.count(OPEN_FOUR), 1);
}

// Pools what the last stone changed. Eight lanes take each point.
__device__ inline float2 pooled_with_changes(float2 pooled) {
    Octet gain = {};
    for (int number = lane() / 8; number < board.change_count; number += WARP / 8) {
        const Change change = board.changes[number];
        const auto row = [&](int part) { return net.value_rows[change.rows[part]][lane() % 8]; };
        const Octet kept = (row(0) + row(1)) + (row(2) + row(3));
        gain = gain + (activate_coarsely(kept, row(RING)) - activate_coarsely(kept, row(PARTS)));
    }
    gain = strided_sum<8>(gain);
    __half2 own = gain.pairs[0];
    for (int pair = 1; pair < 4; ++pair) {
        own = lane() / 8 == pair ? gain.pairs[pair] : own;
    }
    const float2 change = __half22float2(own);
    return {pooled.x + change.x, pooled.y + change.y};
}

// It must come before the next stone is placed.
__device__ inline void catch_up(Position& position) {
    if (position.is_stale) {
        position.pooled = pooled_with_changes(position.pooled);
        position.is_stale = false;
    }
}

__device__ inline void share(float own) {
    sync_lanes();
    layer_inputs.numbers[lane()] = own;
    sync_lanes();
}

// Leaves the first layer's outputs in `layer_inputs`.
__device__ inline void run_first_layer(const Position& position, const Head& head) {
    sync_lanes();
    layer_inputs.pairs[(lane() % 8 * 4 + lane() / 8) ^ 16 * position.mover()] =
        __float22half2_rn(position.pooled);
    sync_lanes();
    const float tensions = head.tensions[0][tension(position.own)][lane()] +
                           head.tensions[1][tension(position.other)][lane()];
    share(max(head.first.apply(layer_inputs.octets) + tensions, 0.0F));
}

__device__ inline int evaluate(const Position& position) {
    const Head& head = net.heads[head_index(position)];
    run_first_layer(position, head);
    const float second = max(head.second.apply(layer_inputs.octets), 0.0F);
    return points_of_lanes(second * head.output[lane()] + head.output_biases[lane()]);
}

// Writes the policy scores of the points listed.
__device__ inline void rate_listed(const Position& position, int count) {
    const Head& head = net.heads[head_index(position)];
    run_first_layer(position, head);
    share(head.policy.apply(layer_inputs.octets));
    const Row* rows = net.policy_rows[position.mover()];
    rate_moves(count, layer_inputs.octets[lane() % 4], POLICY_SCALE, board.scores, [&](int number) {
        const Cell cell = board[board.listed[number]];
        const auto row = [&](int part) { return rows[cell.rows[part]].own(); };
        return activate((row(0) + row(1)) + (row(2) + row(3)), row(RING));
    });
}
