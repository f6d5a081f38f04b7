// Xiangqi's self-play, and its samples as the trainer wants them.

#include "../selfplay.h"
#include "node.h"

struct Game {
    using Position = ::Position;
    using Node = ::Node;
    static constexpr int LONGEST_GAME = 400;

    static int spare_bytes(int /*variant*/) { return 0; }

    __device__ static Position start(int /*variant*/) {
        const int square = tables.starts[lane()];
        return {refresh(square), square, 0, 0, 0};
    }

    __device__ static Position play(Position position, int move) {
        take_survey(position.square);
        enter(position, position.key());
        return position.after(move);
    }

    // Sums in half precision would drift over a whole game.
    __device__ static void settle(Position& position) {
        position.accumulator = refresh(position.square);
    }

    __device__ static int opening_plies(uint32_t seed) { return int(3 + mix(seed, 1) % 16); }

    __device__ static int random_move(const Position& /*position*/, uint32_t /*seed*/,
                                      uint32_t /*dice*/) {
        return NO_MOVE;
    }

    // The search never trusts the net with a check or an exchange still to be resolved. Long
    // manoeuvres are thinned out, and the net cannot see the move limit that ends them.
    __device__ static bool is_sample(const Position& position, Choice choice, uint32_t dice) {
        take_survey(position.square);
        const bool is_stale = position.quiet_plies > (dice % 2 == 0 ? 30 : 100);
        return !position.is_capture(choice.move) && !survey.is_in_check(position.mover()) &&
               !is_mate(choice.score) && !is_stale;
    }
};

#include "../entry_points.h"

// `sanqi_gpu/xiangqi/net.py` says what each holds.
struct Batch {
    int16_t (*inputs)[WARP + MOST_FEATURES];
    int16_t (*relations)[2 * SIDE_OBSERVERS][WARP + 1];
    int16_t (*moves)[MOST_QUIETS][2 * END_PARTS];
    int *move_counts, *best, *buckets;
    float* targets;
};

// Writes each observer's rows, the mover's first: one for each piece, and then its place.
__device__ inline void list_relations(int square, int mover, int16_t (*rows)[WARP + 1]) {
    for (int number = 0; number < 2 * SIDE_OBSERVERS; ++number) {
        const int side = mover ^ number / SIDE_OBSERVERS;
        const int piece = side * SIDE_LANES + FIRST_OBSERVER + number % SIDE_OBSERVERS;
        const int at = from_lane(piece, square);
        const Observer observer(piece, at);
        const bool is_seen = at != CAPTURED && square != CAPTURED;
        rows[number][lane()] = int16_t(is_seen ? observer.pair(lane(), square) : -1);
        rows[number][WARP] = int16_t(at != CAPTURED ? observer.place() : -1);
    }
}

// Writes a sample as its mover sees it. Every other one is mirrored.
__global__ void extract_sample(const Ply* plies, const int* samples, Batch batch) {
    const int row = warp_number();
    const Ply* ply = &plies[samples[row]];
    int square = tables.starts[lane()];
    for (const Ply* earlier = ply - ply->number; earlier < ply; ++earlier) {
        square = square_after(square, earlier->played);
    }
    const auto seen = [&](int at) { return row % 2 == 0 ? at : mirrored(at); };
    const int mover = ply->number % 2,
              best = move_of(piece_of(ply->best), seen(target_of(ply->best)));
    square = seen(square);
    take_survey(square);
    Surveyor().list();
    describe_quiets(mover);
    list_relations(square, mover, batch.relations[row]);

    batch.inputs[row][lane()] =
        int16_t(square == CAPTURED ? -1 : piece_input(lane(), square) ^ mover);
    for (int number = lane(); number < MOST_FEATURES; number += WARP) {
        const int input = number < features.count ? features.inputs[number] ^ mover : -1;
        batch.inputs[row][WARP + number] = int16_t(input);
    }
    int place = -1;
    for (int number = lane(); number < quiets.count; number += WARP) {
        for (int part = 0; part < END_PARTS; ++part) {
            batch.moves[row][number][part] = quiets.origin(number)[part];
            batch.moves[row][number][END_PARTS + part] = quiets.target(number)[part];
        }
        place = quiets.moves[number] == best ? number : place;
    }
    batch.best[row] = __reduce_max_sync(ALL_LANES, place);
    batch.buckets[row] = bucket_of(mover);
    batch.move_counts[row] = quiets.count;
    batch.targets[row] = ply->target;
}

__global__ void appraise_sample(const Ply* plies, const int* samples,
                                Appraisal<MOST_QUIETS>* appraisals) {
    const Position position = replay<Game>(&plies[samples[warp_number()]]);
    take_survey(position.square);
    appraisals[warp_number()].value =
        float(evaluate(position.accumulator, position.mover())) / POINTS_PER_LOGIT;
    rate_quiets(position.mover());
    for (int number = lane(); number < quiets.count; number += WARP) {
        appraisals[warp_number()].policy[number] = {float(quiets.moves[number]),
                                                    float(quiets.scores[number]) / POLICY_SCALE};
    }
}

extern "C" int extract(Stream stream, const Ply* plies, const int* samples, int count,
                       Batch batch) {
    return launch<extract_sample>(stream, count, 0, plies, samples, batch);
}

extern "C" int appraise(Stream stream, const Ply* plies, const int* samples, int count,
                        Appraisal<MOST_QUIETS>* appraisals) {
    return launch<appraise_sample>(stream, count, 0, plies, samples, appraisals);
}
