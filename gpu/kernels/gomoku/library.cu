// Gomoku's self-play, and its samples as the trainer wants them.

#include "../selfplay.h"
#include "node.h"

struct Game {
    using Position = ::Position;
    using Node = ::Node;
    static constexpr int LONGEST_GAME = 180;
    static_assert(LONGEST_GAME + Branch::LONGEST + MAX_PLY <= Board::MOST_STONES);

    static int spare_bytes(int variant) {
        return (variant / RULES) * (variant / RULES) * int(sizeof(Cell));
    }

    __device__ static Position start(int variant) { return empty_board(variant); }

    __device__ static Position play(const Position& before, int point) {
        Position position = place(before, point);
        catch_up(position);
        return position;
    }

    // Whole 512ths do not drift.
    __device__ static void settle(Position& /*position*/) {}

    __device__ static int opening_plies(uint32_t seed) {
        return int(max(random_stones(seed) + mix(seed, 2) % 4, 3U));
    }

    // A point of a cluster, which lies near the centre in half the games. It makes no threat.
    __device__ static int random_move(const Position& position, uint32_t seed, uint32_t dice) {
        if (unsigned(position.stones) >= random_stones(seed)) {
            return NO_MOVE;
        }
        const int margin = mix(seed, 3) % 2 == 0 ? board.size / 3 : 1,
                  spread = int(2 + mix(seed, 4) % 3);
        const auto coordinate = [&](int axis) {
            const int centre = margin + int(mix(seed, 5 + axis) % (board.size - 2 * margin));
            return centre - spread + int(mix(dice, 2 * lane() + axis) % (2 * spread + 1));
        };
        const int x = coordinate(0), y = coordinate(1), point = point_at(x, y),
                  mover = position.mover();
        const uint32_t fits =
            lanes_where(board.has(x, y) && board[point].is_vacant() &&
                        board[point].threat(mover) == QUIET && !board[point].is_foul(mover));
        return fits == 0 ? NO_MOVE : from_lane(lowest_bit(fits), point);
    }

    // The search never asks the net about a four, and finds a win by fours without it.
    __device__ static bool is_sample(const Position& position, Choice choice, uint32_t /*dice*/) {
        return !position.other.reaches(FIVE) &&
               (!is_win(choice.score) || board[choice.move].threat(position.mover()) < FOUR);
    }

  private:
    __device__ static uint32_t random_stones(uint32_t seed) { return 1 + mix(seed, 1) % 8; }
};

#include "../entry_points.h"

// `sanqi_gpu/gomoku/net.py` says what each holds.
struct Batch {
    int16_t (*points)[2][MAX_SIZE * MAX_SIZE][PARTS];
    int (*point_counts)[2];
    int16_t (*moves)[Board::MOST_LISTED][PARTS];
    int16_t (*tensions)[2];
    int *move_counts, *best, *heads;
    float* targets;
};

// Writes a cell's inputs as `side` sees them.
__device__ inline void describe(const Cell& cell, int side, int16_t* inputs) {
    for (int part = 0; part < PARTS; ++part) {
        inputs[part] = tables.numbers[side][cell.rows[part]];
    }
}

__global__ void extract_sample(const Ply* plies, const int* samples, Batch batch) {
    const int row = warp_number();
    const Ply* ply = &plies[samples[row]];
    Position position = empty_board(ply->variant);
    for (const Ply* earlier = ply - ply->number; earlier < ply; ++earlier) {
        position = place(position, earlier->played);
    }
    const int mover = position.mover(), head = head_index(position),
              cells = board.size * board.size;
    int count = 0;
    for (int first = 0; first < cells; first += WARP) {
        const Cell cell = spare_memory<Cell>()[min(first + lane(), cells - 1)];
        const bool sees_a_stone =
            (cell.rows[0] | cell.rows[1] | cell.rows[2] | cell.rows[3]) != 0 ||
            cell.rows[RING] != SHAPES;
        const bool counts = first + lane() < cells && cell.is_vacant() && sees_a_stone;
        if (const int place = append(counts, count); counts) {
            describe(cell, mover, batch.points[row][0][place]);
            describe(cell, 1 - mover, batch.points[row][1][place]);
        }
    }
    const int moves = list_choices(position);
    int place = -1;
    for (int number = lane(); number < moves; number += WARP) {
        describe(board[board.listed[number]], mover, batch.moves[row][number]);
        place = board.listed[number] == ply->best ? number : place;
    }
    batch.best[row] = __reduce_max_sync(ALL_LANES, place);
    batch.point_counts[row][0] = batch.point_counts[row][1] = count;
    batch.tensions[row][0] = int16_t(2 * head * TENSIONS + tension(position.own));
    batch.tensions[row][1] = int16_t((2 * head + 1) * TENSIONS + tension(position.other));
    batch.move_counts[row] = moves;
    batch.heads[row] = head;
    batch.targets[row] = ply->target;
}

__global__ void appraise_sample(const Ply* plies, const int* samples,
                                Appraisal<Board::MOST_LISTED>* appraisals) {
    const Position position = replay<Game>(&plies[samples[warp_number()]]);
    appraisals[warp_number()].value = float(evaluate(position)) / POINTS_PER_LOGIT;
    const int count = list_choices(position);
    rate_listed(position, count);
    for (int number = lane(); number < count; number += WARP) {
        appraisals[warp_number()].policy[number] = {float(board.listed[number]),
                                                    float(board.scores[number]) / POLICY_SCALE};
    }
}

extern "C" int extract(Stream stream, const Ply* plies, const int* samples, int count,
                       Batch batch) {
    return launch<extract_sample>(stream, count, Game::spare_bytes(RULES * MAX_SIZE), plies,
                                  samples, batch);
}

extern "C" int appraise(Stream stream, const Ply* plies, const int* samples, int count,
                        Appraisal<Board::MOST_LISTED>* appraisals) {
    return launch<appraise_sample>(stream, count, Game::spare_bytes(RULES * MAX_SIZE), plies,
                                   samples, appraisals);
}
