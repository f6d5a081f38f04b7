// What the threats decide: wins, and the moves worth trying. A list is left in `board.listed`, and
// its length is returned.
#pragma once

#include "board.h"

// Appends to a list of `count` the empty points whose cells `keep` accepts.
template <class Keep> __device__ int list_points(int count, Keep keep) {
    const int size = board.size, reciprocal = (1 << 16) / size + 1;
    sync_lanes();
#pragma unroll 2
    for (int first = 0; first < size * size; first += WARP) {
        const int index = min(first + lane(), size * size - 1), y = index * reciprocal >> 16;
        const Cell& cell = spare_memory<Cell>()[index];
        const bool is_kept = index == first + lane() && cell.is_vacant() && keep(cell);
        if (const int place = append(is_kept, count); is_kept && place < Board::MOST_LISTED) {
            board.listed[place] = int16_t(point_at(index - y * size, y));
        }
    }
    sync_lanes();
    return min(count, Board::MOST_LISTED);
}

// The points where `side` may make this threat or a stronger one.
__device__ inline int list_threats(int count, int side, Threat least) {
    return list_points(
        count, [&](const Cell& cell) { return cell.threat(side) >= least && !cell.is_foul(side); });
}

// The direction in which two points share a window, or -1.
__device__ inline int direction_between(int a, int b) {
    const int columns = x_of(a) - x_of(b), rows = y_of(a) - y_of(b);
    if (max(abs(columns), abs(rows)) > REACH) {
        return -1;
    }
    if (rows == 0 || columns == 0) {
        return rows == 0 ? 0 : 1;
    }
    return abs(columns) != abs(rows) ? -1 : 2 + int(columns != rows);
}

// Whether the defender's stone on `answer` brings the attacker's threat on `target` below `threat`.
__device__ inline bool spoils(int answer, int target, int defender, Threat threat) {
    const int direction = direction_between(answer, target), attacker = 1 - defender;
    if (answer == target || direction < 0) {
        return answer == target;
    }
    const uint64_t line =
        board.line(target, direction) | Board::stone_bits(answer, direction, defender);
    const uint32_t window = board.look_up(line, target, direction);
    return (board.judge(attacker, with_pattern(board[target].patterns[attacker], direction, window,
                                               attacker)) &
            7) < threat;
}

constexpr int NO_THREAT = -1;

// The defender's moves that bring all the attacker's threats below `threat`, or `NO_THREAT`.
// Fours are left out unless the threat is a five.
__device__ inline int list_answers(int defender, Threat threat) {
    const int targets = min(list_threats(0, 1 - defender, threat), WARP);
    if (targets == 0) {
        return NO_THREAT;
    }
    const int first = board.listed[0], own_target = board.listed[lane()];
    if (threat == FIVE && board.rule != CARO) {
        return int(targets == 1 && !board[first].is_foul(defender));
    }
    int count = 0;
#pragma unroll 1
    for (int round = 0; round < 2; ++round) {
        // The last lane has no second neighbour, and so gets the target itself.
        const Neighbour neighbour = tables.neighbours[round][lane()];
        const int x = x_of(first) + neighbour.columns, y = y_of(first) + neighbour.rows;
        const int answer = point_at(x, y);
        bool works = (neighbour.part < PARTS || lane() == WARP - 1) && board.has(x, y) &&
                     board[answer].is_vacant() && !board[answer].is_foul(defender) &&
                     (threat == FIVE || board[answer].threat(defender) < FOUR);
#pragma unroll 1
        for (int number = 0; number < targets; ++number) {
            const int target = from_lane(number, own_target);
            works = works && spoils(answer, target, defender, threat);
        }
        if (const int place = append(works, count); works) {
            board.listed[place] = int16_t(answer);
        }
    }
    sync_lanes();
    return count;
}

// The blocks of a four, or the answers to an open three, or else the near points.
__device__ inline int list_choices(const Position& position) {
    const int mover = position.mover();
    const Threat threat = position.other.reaches(FIVE) ? FIVE : OPEN_FOUR;
    const int answers = position.other.reaches(threat) ? list_answers(mover, threat) : NO_THREAT;
    if (answers != NO_THREAT) {
        return threat != FIVE && position.own.reaches(FOUR) ? list_threats(answers, mover, FOUR)
                                                            : answers;
    }
    return list_points(0,
                       [&](const Cell& cell) { return cell.nearby > 0 && !cell.is_foul(mover); });
}

// The score of a win that the threats alone show, or `UNDECIDED`.
__device__ inline int sure_win(const Position& position, int ply) {
    const ThreatCounts own = position.own, other = position.other;
    if (own.reaches(FIVE)) {
        return MATE - ply - 1;
    }
    if (!own.reaches(DOUBLE_THREE) || other.reaches(FIVE)) {
        return UNDECIDED;
    }
    if (board.can_foul(position.mover())) {
        return own.reaches(OPEN_FOUR) && list_threats(0, 0, OPEN_FOUR) > 0 ? MATE - ply - 3
                                                                           : UNDECIDED;
    }
    if (own.reaches(OPEN_FOUR)) {
        return MATE - ply - 3;
    }
    // One stone cannot stop two lines, and without a four the other side gets only one.
    const bool has_double = own.count(FOUR_THREE) + own.count(DOUBLE_THREE) > 0;
    return has_double && !other.reaches(FOUR) ? MATE - ply - 5 : UNDECIDED;
}

// A bare four leads nowhere, unless its block can be a foul.
__device__ inline Threat least_useful_four(int mover) {
    return board.can_foul(1 - mover) ? FOUR : FOUR_PLUS;
}
