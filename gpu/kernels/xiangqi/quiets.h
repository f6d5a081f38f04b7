// The quiet moves of the surveyed board, and what the policy is shown of them.
// `src/xiangqi/eval/policy/inputs.rs` says what each input means.
#pragma once

#include "features.h"

constexpr int SAFETY = PLACES;
constexpr int LINES = SAFETY + (KINDS << 5);
constexpr int THREATS = LINES + (1 << 6);
constexpr int MOBILITY = THREATS + (KINDS << 7);
constexpr int MOBILITIES = 18;
constexpr int END_INPUTS = MOBILITY + KINDS * MOBILITIES;
constexpr int END_PARTS = 5;

// A position of a real game hardly ever has more. Any beyond are left out.
constexpr int MOST_QUIETS = 80;

struct Quiets {
    int count;
    int16_t moves[MOST_QUIETS], scores[MOST_QUIETS];
    // The inputs of the points that the side's pieces stand on, and then of the moves' targets.
    int16_t ends[SIDE_LANES + MOST_QUIETS][END_PARTS];

    // Points that the mover attacks once and twice.
    Bitboard once, twice;
    // For the mover and then the other side: the open lines, the closed ones and the horses' legs.
    Bitboard lines[6];

    __device__ const int16_t* origin(int number) const {
        return ends[piece_of(moves[number]) % SIDE_LANES];
    }

    __device__ const int16_t* target(int number) const { return ends[SIDE_LANES + number]; }
    __device__ bool gives_check(int number) const {
        return (target(number)[3] - END_INPUTS - THREATS) % 2 != 0;
    }
};
__shared__ Quiets quiets;

// Lists the moves of this lane's piece to the empty ones among `targets`.
__device__ inline void list_quiets(int mover, Bitboard targets) {
    const Bitboard steps = survey.reaches[lane()].steps(kind_of(lane()));
    targets = only_if(side_of(lane()) == mover, steps & targets & ~survey.occupied);
    int end = targets.count();
    for (int distance = 1; distance < WARP; distance *= 2) {
        const int earlier = from_lane(max(lane() - distance, 0), end);
        end += lane() >= distance ? earlier : 0;
    }
    const int count = min(from_lane(WARP - 1, end), MOST_QUIETS);
#pragma unroll 1
    for (int place = end - targets.count(); place < min(end, count); ++place) {
        quiets.moves[place] = int16_t(move_of(lane(), targets.take_lowest()));
    }
    once([&] { quiets.count = count; });
}

__device__ inline void mark_influence(int mover) {
    const int side = side_of(lane()), square = survey.squares[lane()];
    const Kind kind = kind_of(lane());
    const Reach found = survey.reaches[lane()];
    const Bitboard by_pawns = union_of_lanes(only_if(side == mover && kind == PAWN, found.attacks));
    once([&] { quiets.once = by_pawns; });
    const Bitboard counted = only_if(side == mover && kind != PAWN, found.attacks);
    const Bitboard twice = union_of_lanes(counted.any() ? add_to(quiets.once, counted) : counted);
    if (lane() < 6) {
        quiets.lines[lane()] = {};
    }
    once([&] { quiets.twice = twice; });

    Bitboard* lines = &quiets.lines[side == mover ? 0 : 3];
    const Army& other = survey.armies[1 - side];
    if (kind == HORSE) {
        add_to(lines[2], tables.orthogonals[square]);
    } else if (is_major(kind)) {
        Bitboard prizes = (found.attacks | found.aims) & (other.majors() | other.pieces[KINGS]);
        while (prizes.any()) {
            const int prize = prizes.take_lowest();
            add_to(lines[1 - found.attacks.at(prize)], between(square, prize));
        }
    }
    sync_lanes();
}

// Writes the inputs of a piece on `square`, which is its own or a target.
__device__ inline void describe_end(int piece, int square, int16_t* inputs) {
    const int side = side_of(piece), from = survey.squares[piece];
    const Kind kind = kind_of(piece);
    const Army &own = survey.armies[side], &other = survey.armies[1 - side];
    const auto marks = [&](const Bitboard& board) {
        return int(board.words[word_of(square)] >> bit_of(square) & 1);
    };

    // Only a cannon does not attack the points to which it can go.
    const bool guards_itself = square != from && kind != CANNON;
    const int safety = other.attackers(square) | marks(guards_itself ? quiets.twice : quiets.once)
                                                     << 4;
    int lines = 0;
    for (int line = 0; line < 6; ++line) {
        lines |= marks(quiets.lines[line]) << line;
    }
    const Reach found = reach(side, kind, square, survey.occupied & ~alone(from));
    const Bitboard king = other.pieces[KINGS];
    const Bitboard meetings[] = {
        found.attacks & king,
        found.attacks & other.pieces[CHARIOTS],
        found.attacks & other.light(),
        found.attacks & other.all_pieces & ~(other.all_attacks | king),
        found.attacks & own.all_pieces & other.all_attacks & ~(own.pieces[KINGS] | alone(from)),
        found.aims & king,
        found.aims & other.majors(),
    };
    int threats = 0;
    for (int meeting = 0; meeting < 7; ++meeting) {
        threats |= int(meetings[meeting].any()) << meeting;
    }
    const int mobility = (found.steps(kind) & ~(survey.occupied | other.all_attacks)).count();

    const int first = square == from ? 0 : END_INPUTS;
    inputs[0] = int16_t(first + place_of(piece, square));
    inputs[1] = int16_t(first + SAFETY + (kind << 5) + safety);
    inputs[2] = int16_t(first + LINES + lines);
    inputs[3] = int16_t(first + THREATS + (kind << 7) + threats);
    inputs[4] = int16_t(first + MOBILITY + kind * MOBILITIES + mobility);
}

// Lists all the mover's quiet moves, with the inputs of their ends.
__device__ inline void describe_quiets(int mover) {
    list_quiets(mover, ~Bitboard{});
    mark_influence(mover);
#pragma unroll 1
    for (int end = lane(); end < SIDE_LANES + quiets.count; end += WARP) {
        const int piece = mover * SIDE_LANES + end % SIDE_LANES;
        const int move = end < SIDE_LANES ? move_of(piece, survey.squares[piece])
                                          : quiets.moves[end - SIDE_LANES];
        if (target_of(move) != CAPTURED) {
            describe_end(piece_of(move), target_of(move), quiets.ends[end]);
        }
    }
    sync_lanes();
}
