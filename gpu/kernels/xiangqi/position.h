// A position, its moves, and the rulings on repetition.
//
// The rulings are simpler than the engine's. Perpetual check loses, and so does chasing one piece
// that is unguarded or greater than its attacker. The first repetition decides.
#pragma once

#include "net.h"

// The plies without a capture that draw the game.
constexpr int MOVE_LIMIT = 120;

struct Position {
    Accumulator accumulator;
    // That of this lane's piece.
    int square;
    // Since the start, and since the last capture or pass.
    int plies, quiet_plies;
    // The lanes of the pieces that hang: in the position before, until this one is entered.
    uint32_t hanging;

    __device__ void agree() { agree_on(plies, quiet_plies, hanging); }
    __device__ int mover() const { return plies & 1; }

    __device__ bool is_capture(int move) const {
        return lanes_where(square == target_of(move)) != 0;
    }

    __device__ Position after_pass() const { return {accumulator, square, plies + 1, 0, hanging}; }

    __device__ Position after(int move) const {
        const int piece = piece_of(move), target = target_of(move);
        const int victim = lowest_bit(lanes_where(square == target));
        Position next = after_pass();
        next.square = square_after(square, move);
        next.accumulator.follow({piece, from_lane(piece, square), target, victim}, next.square);
        next.quiet_plies = victim < 0 ? quiet_plies + 1 : 0;
        return next;
    }

    __device__ Key key() const {
        const uint32_t own = mix(mover(), move_of(lane(), square));
        return {__reduce_xor_sync(ALL_LANES, own),
                __reduce_add_sync(ALL_LANES, own * own >> 3 ^ own)};
    }
};

// The last positions of the game, and those of the search after them.
struct Path {
    static constexpr int LENGTH = 128;
    static_assert(LENGTH >= MAX_PLY + WARP);

    uint32_t locks[LENGTH];
    // The lanes of the pieces that the move before checked or chased.
    uint32_t hunted[LENGTH];
};
__shared__ Path path;

// Whether this lane's piece is in check, or could be taken with profit.
__device__ inline bool hangs() {
    constexpr int BY_HEAVY = 1, BY_CANNON = 2, BY_HORSE = 4;
    const int side = side_of(lane()), square = survey.squares[lane()];
    const Kind kind = kind_of(lane());
    const int attackers = survey.armies[1 - side].attackers(square);
    if (kind == KING || kind == CHARIOT) {
        return (attackers & (kind == KING ? ~0 : BY_CANNON | BY_HORSE)) != 0;
    }
    // A piece that can take its attacker is offered an exchange.
    const int hunters =
        BY_HEAVY | (kind == CANNON ? 0 : BY_CANNON) | (kind == HORSE ? 0 : BY_HORSE);
    const bool is_fair_game = kind != PAWN || half_of(square) != side;
    return is_fair_game && (attackers & hunters) != 0 &&
           survey.armies[side].all_attacks.at(square) == 0;
}

// Puts the surveyed position on the path, and counts it as a node.
__device__ inline void enter(Position& position, Key key) {
    const uint32_t hanging = lanes_where(hangs());
    once([&] {
        path.locks[position.plies % Path::LENGTH] = key.lock;
        path.hunted[position.plies % Path::LENGTH] =
            hanging & ~position.hanging & lanes_of(position.mover());
        ++searcher.nodes;
    });
    position.hanging = hanging;
}

// The score of a position on the path if the rules end the game there, or else `UNDECIDED`.
__device__ inline int ruling(const Position& position, Key key, int ply) {
    if (position.quiet_plies < 4) {
        return UNDECIDED;
    }
    const unsigned earlier = unsigned(position.plies - lane()) % Path::LENGTH;
    const uint32_t repeats = lanes_where(lane() > 0 && lane() <= position.quiet_plies &&
                                         path.locks[earlier] == key.lock);
    if (repeats == 0) {
        return position.quiet_plies >= MOVE_LIMIT ? 0 : UNDECIDED;
    }
    const auto offence = [&](int parity) {
        constexpr uint32_t KINGS = 1U << KING_LANE | 1U << (SIDE_LANES + KING_LANE);
        const bool counts = lane() < lowest_bit(repeats) && lane() % 2 == parity;
        const uint32_t always = __reduce_and_sync(ALL_LANES, counts ? path.hunted[earlier] : ~0U);
        return int(always != 0) + int((always & KINGS) != 0);
    };
    return clamp(offence(0) - offence(1), -1, 1) * (MATE - ply);
}
