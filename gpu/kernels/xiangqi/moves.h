// Gives a picker the moves of the surveyed board.
#pragma once

#include "net.h"

// Quiet moves are rated around zero, by policy and history.
constexpr int GOOD_CAPTURE = 100'000, BAD_CAPTURE = -100'000;

__device__ inline int worth(Kind kind) {
    // In 25s of points. No king is ever taken, and one that takes is never taken back.
    constexpr uint64_t BY_KIND = 0x04'12'28'11'07'07'ff;
    return 25 * int(BY_KIND >> 8 * kind & 0xff);
}

// Where this lane's piece may go to answer a check: the whole board, if there is none.
__device__ inline Bitboard useful_targets(int mover, bool in_check) {
    const int square = survey.squares[lane()], king = survey.king(mover);
    Bitboard targets = ~Bitboard{};
    if (in_check) {
        const bool checks =
            side_of(lane()) != mover && survey.reaches[lane()].attacks.at(king) != 0;
        const Bitboard line =
            kind_of(lane()) == HORSE ? tables.diagonals[king] : between(king, square);
        const Bitboard zone = union_of_lanes(only_if(checks, line | alone(square)));
        // A cannon's screen can answer by leaving.
        targets = zone.at(square) != 0 || square == king ? targets : zone;
    }
    // A king that steps away from a cannon's screen or along its line may be safe after all.
    return square == king && !in_check ? ~survey.armies[1 - mover].all_attacks : targets;
}

// Gives the picker the captures that win at least `least` points.
__device__ inline void add_captures(Picker& picker, int mover, Bitboard targets, int least) {
    const Army& other = survey.armies[1 - mover];
    targets = targets & survey.reaches[lane()].attacks & other.all_pieces;
    while (side_of(lane()) == mover && targets.any()) {
        const int target = targets.take_lowest(), gain = worth(survey.kind_at(target));
        const bool loses = other.all_attacks.at(target) != 0 && worth(kind_of(lane())) > gain + 50;
        if (gain >= least) {
            picker.add(move_of(lane(), target),
                       (loses ? BAD_CAPTURE : GOOD_CAPTURE) + gain - lane() % SIDE_LANES);
        }
    }
}

// Gives the picker the quiet moves, with the checks marked. Answers to a check need no policy.
__device__ inline void add_quiets(Picker& picker, int mover, bool in_check) {
    if (in_check) {
        list_quiets(mover, useful_targets(mover, true));
    } else {
        rate_quiets(mover);
    }
#pragma unroll 1
    for (int number = lane(); number < quiets.count; number += WARP) {
        const int move = quiets.moves[number], history = searcher.memory().history[move] / 12;
        if (in_check) {
            picker.add(move, history);
        } else {
            picker.add(move + (quiets.gives_check(number) ? Picker::MARK : 0),
                       quiets.scores[number] + history);
        }
    }
}

__device__ inline bool is_playable(int move, int mover) {
    const Reach& found = survey.reaches[piece_of(move)];
    const Bitboard targets = (found.attacks & survey.armies[1 - mover].all_pieces) |
                             (found.steps(kind_of(piece_of(move))) & ~survey.occupied);
    return move != NO_MOVE && side_of(piece_of(move)) == mover && targets.at(target_of(move)) != 0;
}
