// The board as the warp sees it: each lane is one of the 32 pieces.
#pragma once

#include "geometry.h"

// Each side has 16 lanes, from the least piece to the greatest.
constexpr int SIDE_LANES = 16;
constexpr int KING_LANE = 15;

__device__ inline int side_of(int piece) { return int(unsigned(piece) / SIDE_LANES); }

__device__ inline Kind kind_of(int piece) {
    constexpr uint64_t BY_LANE = 0x0'44'55'33'22'11'66666;
    return Kind(BY_LANE >> 4 * (unsigned(piece) % SIDE_LANES) & 0xf);
}

__device__ inline bool is_major(Kind kind) { return kind >= HORSE && kind <= CANNON; }
__device__ inline uint32_t lanes_of(int side) { return 0xffffU << SIDE_LANES * side; }

// The number of a piece on a square among its side's inputs.
__device__ inline int place_of(int piece, int square) {
    return tables.places[side_of(piece) * KINDS + kind_of(piece)][square];
}

// A move is a piece's lane and its target.
__device__ inline int move_of(int piece, int target) { return piece << 7 | target; }
__device__ inline int piece_of(int move) { return move >> 7; }
__device__ inline int target_of(int move) { return move & 0x7f; }

// The square of this lane's piece after a move.
__device__ inline int square_after(int square, int move) {
    if (lane() == piece_of(move)) {
        return target_of(move);
    }
    return square == target_of(move) ? CAPTURED : square;
}

// The pieces that count alike as attackers.
enum Force : uint8_t { KINGS, MINORS, HORSES, CHARIOTS, CANNONS, FORCES };

__device__ inline Force force_of(Kind kind) {
    if (is_major(kind)) {
        return Force(kind - HORSE + HORSES);
    }
    return kind == KING ? KINGS : MINORS;
}

struct Army {
    Bitboard pieces[FORCES], attacks[FORCES];
    Bitboard all_pieces, all_attacks;

    __device__ Bitboard light() const { return pieces[HORSES] | pieces[CANNONS]; }
    __device__ Bitboard majors() const { return light() | pieces[CHARIOTS]; }

    // A bit for each of chariots or the king, cannons, horses and minor pieces that attack a point.
    __device__ int attackers(int square) const {
        const auto by = [&](Force force) {
            return attacks[force].words[word_of(square)] >> bit_of(square) & 1;
        };
        return int(by(KINGS) | by(CHARIOTS) | by(CANNONS) << 1 | by(HORSES) << 2 | by(MINORS) << 3);
    }
};

// What was last surveyed. A search overwrites it at every node.
struct Survey {
    Army armies[2];
    Bitboard occupied;
    Reach reaches[WARP];
    uint8_t squares[WARP];
    // The lane on each occupied square.
    uint8_t occupants[SQUARES];

    __device__ int king(int side) const { return squares[side * SIDE_LANES + KING_LANE]; }
    __device__ Kind kind_at(int square) const { return kind_of(occupants[square]); }

    __device__ bool is_in_check(int side) const {
        return armies[1 - side].all_attacks.at(king(side)) != 0;
    }

    __device__ bool kings_share_a_file() const { return file_of(king(0)) == file_of(king(1)); }

    __device__ bool kings_face() const {
        return kings_share_a_file() && !(between(king(0), king(1)) & occupied).any();
    }
};
__shared__ Survey survey;

// Fills `survey`, given the square of this lane's piece.
__device__ inline void take_survey(int square) {
    const int side = side_of(lane());
    const Kind kind = kind_of(lane());
    const Bitboard own = alone(square);
    const Bitboard reds = union_of_lanes(only_if(side == 0, own));
    const Bitboard blacks = union_of_lanes(only_if(side == 1, own));
    const Reach found = square == CAPTURED ? Reach{} : reach(side, kind, square, reds | blacks);
    const Bitboard by_reds = union_of_lanes(only_if(side == 0, found.attacks));
    const Bitboard by_blacks = union_of_lanes(only_if(side == 1, found.attacks));

    Army& army = survey.armies[side];
    sync_lanes();
    if (const int force = lane() % SIDE_LANES; force < FORCES) {
        army.pieces[force] = army.attacks[force] = {};
    } else if (force == FORCES) {
        army.all_pieces = side == 0 ? reds : blacks;
        army.all_attacks = side == 0 ? by_reds : by_blacks;
        survey.occupied = reds | blacks;
    }
    survey.reaches[lane()] = found;
    survey.squares[lane()] = square;
    sync_lanes();
    if (square != CAPTURED) {
        survey.occupants[square] = lane();
        atomicOr(&army.pieces[force_of(kind)].words[word_of(square)], 1U << bit_of(square));
        add_to(army.attacks[force_of(kind)], found.attacks);
    }
    sync_lanes();
}
