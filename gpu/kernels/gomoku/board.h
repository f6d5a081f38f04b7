// Gomoku's board, which keeps the patterns and threats of every empty point up to date.
// `src/gomoku/board` says what they are.
#pragma once

#include "../search.h"

// A variant is a rule's number plus four times the board's size.
enum Rule : uint8_t { FREESTYLE, STANDARD, RENJU, CARO, RULES };
constexpr int MAX_SIZE = 20;

enum Threat : uint8_t {
    QUIET,
    OPEN_THREE,
    DOUBLE_THREE,
    FOUR,
    FOUR_PLUS,
    FOUR_THREE,
    OPEN_FOUR,
    FIVE
};

constexpr int SHAPES = 7'381;
constexpr int RING_KEYS = 6'561;
// The shapes' rows, a row for each key of a ring, and one that switches a point off.
constexpr int ROWS = SHAPES + RING_KEYS + 1;
constexpr int TAKEN_ROW = ROWS - 1;
constexpr int PARTS = 5;
constexpr int RING = 4;

// How far a window sees. It has two bits for each point: empty, Black, White or beyond the edge.
constexpr int REACH = 5;

// A point whose surroundings a stone is in.
struct alignas(8) Neighbour {
    int8_t columns, rows;
    // A direction, or `RING`, or `PARTS` if the lane has no such neighbour.
    uint8_t part;
    bool is_seen_by_net;
    int16_t ring_weight;
};

// `sanqi_gpu/gomoku/tables.py` fills these.
struct Tables {
    // A window's shape, and from bit 16 Black's pattern and White's in four bits each.
    uint32_t windows[RULES][1 << 4 * REACH];
    // By a side's four patterns, without and with fouls: the threat, and above it a bit for a foul.
    uint8_t threats[2][1 << 16];
    Neighbour neighbours[2][WARP];
    // For each side's view, the number that the trainer has for a row, or -1 if it is all zeros.
    int16_t numbers[2][ROWS + 1];
};
__device__ Tables tables;

// A point is 32 times its row, plus its column.
__device__ inline int point_at(int x, int y) { return 32 * y + x; }
__device__ inline int x_of(int point) { return point & 31; }
__device__ inline int y_of(int point) { return point >> 5; }

struct alignas(16) Cell {
    static constexpr int FOUL = 0x08, TAKEN = 0x80;

    int16_t rows[PARTS];
    // By side, with four bits for each direction.
    uint16_t patterns[2];
    // Black's in the low four bits, and White's above.
    uint8_t threats;
    // The stones within two points.
    uint8_t nearby;

    __device__ bool is_vacant() const { return (threats & TAKEN) == 0; }
    __device__ Threat threat(int side) const { return Threat(threats >> 4 * side & 7); }
    // Every double three counts as a foul, although the rules excuse a false one.
    __device__ bool is_foul(int side) const { return side == 0 && (threats & FOUL) != 0; }
};

// How a stone changed a point's rows: four stayed, one came and one went.
struct alignas(16) Change {
    int16_t rows[PARTS + 1];
};

struct Board {
    static constexpr int MOST_STONES = 256, MOST_LISTED = 192;

    int size, rule, change_count;
    // By direction. Each begins with `REACH` points beyond the edge.
    uint64_t lines[4][2 * MAX_SIZE - 1];
    int16_t stones[MOST_STONES];
    // What the last stone changed for the net.
    Change changes[41];
    // The points last listed, and their policy scores. Any beyond the room are left out.
    int16_t listed[MOST_LISTED], scores[MOST_LISTED];

    __device__ bool has(int x, int y) const {
        return unsigned(x) < unsigned(size) && unsigned(y) < unsigned(size);
    }
    __device__ Cell& operator[](int point) const {
        return spare_memory<Cell>()[y_of(point) * size + x_of(point)];
    }
    __device__ bool can_foul(int side) const { return rule == RENJU && side == 0; }

    __device__ uint64_t& line(int point, int direction) {
        const int x = x_of(point), y = y_of(point);
        const int straight = direction == 0 ? y : x,
                  slanting = direction == 2 ? x - y + size - 1 : x + y;
        return lines[direction][direction < 2 ? straight : slanting];
    }

    // The place of a point's bits in its line, which is also where its window begins.
    __device__ static int shift(int point, int direction) {
        return 2 * (direction == 1 ? y_of(point) : x_of(point));
    }

    __device__ static uint64_t stone_bits(int point, int direction, int side) {
        return uint64_t(side + 1) << (shift(point, direction) + 2 * REACH);
    }

    __device__ uint32_t look_up(uint64_t line, int point, int direction) const {
        const auto bits = uint32_t(line >> shift(point, direction));
        return tables.windows[rule][(bits & 0x3ff) | (bits >> 2 & 0xffc00)];
    }

    __device__ int judge(int side, int patterns) const {
        return tables.threats[int(can_foul(side))][patterns];
    }
};
__shared__ Board board;

__device__ inline int with_pattern(int patterns, int direction, uint32_t window, int side) {
    return (patterns & ~(0xf << 4 * direction)) | int(window >> (16 + 4 * side) & 0xf)
                                                      << 4 * direction;
}

// How many points carry each of one side's threats above `QUIET`, in a byte each.
struct ThreatCounts {
    uint32_t weak, strong;

    __device__ int count(Threat threat) const {
        return int((threat < 4 ? weak : strong) >> 8 * (threat % 4) & 0xff);
    }

    __device__ bool reaches(Threat threat) const {
        return threat < 4 ? (weak >> 8 * threat | strong) != 0 : strong >> 8 * (threat % 4) != 0;
    }

    __device__ void change(Threat threat, int by) {
        const uint32_t amount = uint32_t(by) << 8 * (threat % 4);
        weak += threat < 4 && threat != QUIET ? amount : 0;
        strong += threat < 4 ? 0 : amount;
    }

    __device__ ThreatCounts plus_lanes(ThreatCounts own) const {
        return {weak + __reduce_add_sync(ALL_LANES, own.weak),
                strong + __reduce_add_sync(ALL_LANES, own.strong)};
    }
};

// What a search keeps of the board at each ply.
struct Position {
    // The mover's and the other side's.
    ThreatCounts own, other;
    // This lane's two of the pooled lanes of both views, which lack the last stone while
    // `is_stale`.
    float2 pooled;
    bool is_stale;
    Key key;
    int stones;

    __device__ void agree() {
        agree_on(own.weak, own.strong, other.weak, other.strong, is_stale, key.place, key.lock,
                 stones);
    }

    __device__ int mover() const { return stones & 1; }
};

__device__ inline Position empty_board(int variant) {
    once([&] {
        board.rule = variant % RULES;
        board.size = variant / RULES;
    });
    for (int line = lane(); line < 2 * board.size - 1; line += WARP) {
        const auto edges = [](int first, int last) {
            return ~(((uint64_t(1) << 2 * (last - first + 1)) - 1) << 2 * (first + REACH));
        };
        board.lines[0][line] = board.lines[1][line] = edges(0, board.size - 1);
        board.lines[2][line] = board.lines[3][line] =
            edges(max(line - board.size + 1, 0), min(line, board.size - 1));
    }
    sync_lanes();
    for (int y = 0; y < board.size && lane() < board.size; ++y) {
        // With no stone in sight, no pattern is more than nothing.
        board[point_at(lane(), y)] = {{0, 0, 0, 0, SHAPES}, {}, 0, 0};
    }
    sync_lanes();
    return {{}, {}, {}, false, {}, 0};
}

// Puts a stone on a point or takes it off, and tells `note` of each neighbour of this lane:
// its cell before and after, or null.
template <int SIGN, class Note> __device__ void toggle(int point, int side, Note note) {
    sync_lanes();
    if (lane() < 4) {
        board.line(point, lane()) ^= Board::stone_bits(point, lane(), side);
    } else if (lane() == 4) {
        board[point].threats ^= Cell::TAKEN;
    }
    if (const int x = x_of(point) + lane() % 5 - 2, y = y_of(point) + lane() / 5 - 2;
        lane() < 25 && board.has(x, y)) {
        board[point_at(x, y)].nearby += SIGN;
    }
    sync_lanes();
    for (const auto& round : tables.neighbours) {
        const Neighbour neighbour = round[lane()];
        const int x = x_of(point) + neighbour.columns, y = y_of(point) + neighbour.rows;
        const int near = point_at(x, y), part = neighbour.part;
        Cell* cell =
            part < PARTS && board.has(x, y) && board[near].is_vacant() ? &board[near] : nullptr;
        int lost_row = 0, lost_threats = 0;
        if (cell != nullptr) {
            lost_row = cell->rows[part];
            lost_threats = cell->threats;
            if (part == RING) {
                cell->rows[RING] = int16_t(lost_row + SIGN * (side + 1) * neighbour.ring_weight);
            } else {
                const uint32_t window = board.look_up(board.line(near, part), near, part);
                const int blacks = with_pattern(cell->patterns[0], part, window, 0);
                const int whites = with_pattern(cell->patterns[1], part, window, 1);
                cell->rows[part] = int16_t(window & 0xffff);
                cell->patterns[0] = blacks;
                cell->patterns[1] = whites;
                cell->threats = board.judge(0, blacks) | board.judge(1, whites) << 4;
            }
        }
        note(cell, neighbour, lost_row, lost_threats);
    }
    sync_lanes();
}

__device__ inline void note_change(int place, const Cell& cell, int part, int gained, int lost) {
    Change& change = board.changes[place];
    for (int kept = 0; kept < RING; ++kept) {
        change.rows[kept] = cell.rows[kept == part ? RING : kept];
    }
    change.rows[RING] = int16_t(gained);
    change.rows[PARTS] = int16_t(lost);
}

// Plays a stone, which counts as a node.
__device__ inline Position place(Position before, int point) {
    const int mover = before.mover();
    ThreatCounts own = {}, other = {};
    const auto count = [&](int threats, int by) {
        own.change(Threat(threats >> 4 * mover & 7), by);
        other.change(Threat(threats >> 4 * (1 - mover) & 7), by);
    };
    count(lane() == 0 ? board[point].threats : 0, -1);
    int changes = 1;
    toggle<1>(
        point, mover, [&](const Cell* cell, Neighbour neighbour, int lost_row, int lost_threats) {
            const bool matters = cell != nullptr && neighbour.is_seen_by_net;
            const int place = append(matters, changes);
            if (matters) {
                note_change(place, *cell, neighbour.part, cell->rows[neighbour.part], lost_row);
            }
            count(lost_threats, -1);
            count(cell == nullptr ? 0 : cell->threats, 1);
        });
    once([&] {
        note_change(0, board[point], RING, TAKEN_ROW, board[point].rows[RING]);
        board.change_count = changes;
        board.stones[before.stones] = int16_t(point);
        ++searcher.nodes;
    });
    const Key key = {before.key.place ^ mix(mover, point), before.key.lock ^ mix(2 + mover, point)};
    return {before.other.plus_lanes(other),
            before.own.plus_lanes(own),
            before.pooled,
            true,
            key,
            before.stones + 1};
}

__device__ inline void take_back(int point, int side) {
    toggle<-1>(point, side, [](const Cell*, Neighbour, int, int) {});
}
