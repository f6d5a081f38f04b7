// Self-play: each warp plays game after game, and appends them to a log with their labels.
#pragma once

#include "search.h"

// `sanqi_gpu/selfplay.py` says what each field means.
struct Style {
    uint32_t seed, nodes, branch_percent;
    int variant, balance, resign;
    float lookahead, blend;
};

// One move of a game in the log. Its game begins `number` plies earlier.
struct Ply {
    uint16_t played, best, number, variant;
    // The expected result for the mover. Noise can take it a little beyond 0 or 1.
    float target;
};

struct Totals {
    unsigned long long plies, samples, games, draws, nodes;
};

struct Log {
    Ply* plies;
    // The plies that a net should learn from.
    int* samples;
    Totals* totals;
    int capacity;
};

// A game in progress, which outlasts a launch. All zeros are a seat at which none has begun.
struct Seat {
    static constexpr int LONGEST_GAME = 400;

    // A turn that was not searched has no best move.
    struct Turn {
        int16_t played, best, score;
        bool is_sample;
    };

    Desk desk;
    uint32_t games;
    int plies;
    Turn turns[LONGEST_GAME + Branch::LONGEST];
};

template <class Game> class Player {
  public:
    __device__ Player(Seat& seat, const Style& style, const Log& log)
        : seat(seat), style(style), log(log) {
        once([&] { searcher.desk = &seat.desk; });
        position = Game::start(style.variant);
        for (int ply = 0; ply < seat.plies; ++ply) {
            position = Game::play(position, seat.turns[ply].played);
        }
    }

    __device__ void take_turn() {
        const uint32_t seed = mix(mix(style.seed, warp_number()), seat.games);
        const uint32_t dice = mix(seed, 3 + seat.plies);
        const int opening = Game::opening_plies(mix(seed, 0));
        const bool is_opening = seat.plies < opening;
        const int random = is_opening ? Game::random_move(position, mix(seed, 0), dice) : NO_MOVE;
        if (random != NO_MOVE) {
            play(random, {}, false);
            return;
        }
        // Games differ in how many moves an opening chooses from, and in how often they stray.
        const Subset subset = is_opening ? Subset{dice, 15U << (mix(seed, 2) % 3)} : EVERY_MOVE;
        const bool strays = dice % 100 < (mix(seed, 2) >> 8) % (2 * style.branch_percent + 1);
        // A second call would double the code, which barely fits the instruction cache.
        const Choice choice =
            search(is_opening ? style.nodes / 4 + 1 : style.nodes, subset, strays ? dice : 0);
        if (is_opening && choice.move != NO_MOVE) {
            play(choice.move, {}, false);
        } else if (is_opening || (seat.plies == opening && abs(choice.score) > style.balance)) {
            restart();
        } else if (choice.move == NO_MOVE) {
            finish(win_rate(choice.score));
        } else if (seat.plies >= Game::LONGEST_GAME) {
            finish(0.5F);
        } else if (mix(seed, 1) % PLAYED_OUT_EVERY != 0 && is_settled(choice.score)) {
            finish(abs(choice.score) < style.resign ? 0.5F : float(choice.score > 0));
        } else {
            const int length = is_mate(choice.score) ? 0 : branch.length;
            play(length > 0 ? branch.moves[0] : choice.move, choice,
                 Game::is_sample(position, choice, dice >> 16));
            for (int ply = 1; ply < length; ++ply) {
                play(branch.moves[ply], {}, false);
            }
        }
    }

  private:
    // One game in this many is never adjudicated, so that nets also learn how games are finished.
    static constexpr int PLAYED_OUT_EVERY = 8;
    static constexpr int WIN_PLIES = 4;
    static constexpr int DRAW_PLIES = 16;
    static constexpr int DRAW_POINTS = 12;
    static constexpr int EARLIEST_DRAW = 70;

    Seat& seat;
    const Style& style;
    const Log& log;
    typename Game::Position position;

    __device__ static float win_rate(int score) {
        return 1 / (1 + expf(float(-clamp(score, -MOST_POINTS, MOST_POINTS)) / POINTS_PER_LOGIT));
    }

    __device__ Choice search(uint32_t nodes, Subset subset, uint32_t branch_seed) {
        Game::settle(position);
        once([&] {
            branch.seed = branch_seed;
            branch.lot = branch.length = 0;
        });
        const Choice choice = deepen<typename Game::Node>(position, nodes, subset);
        once([&] { atomicAdd(&log.totals->nodes, 0ULL + searcher.nodes); });
        return choice;
    }

    // Whether the last scores agree on a winner, or have long been level.
    __device__ bool is_settled(int score) const {
        const int ply = seat.plies - lane();
        const bool is_known = lane() == 0 || (ply >= 0 && seat.turns[ply].best != NO_MOVE);
        const int earlier = lane() == 0 || !is_known ? score : seat.turns[ply].score;
        const int lead = (lane() % 2 == 0) == (score > 0) ? earlier : -earlier;
        const auto run = [](bool holds) { return lowest_bit(~lanes_where(holds) | 1U << 31); };
        const int won = run(is_known && lead >= style.resign);
        const int level = run(is_known && abs(lead) <= DRAW_POINTS);
        return won >= WIN_PLIES || (level >= DRAW_PLIES && seat.plies >= EARLIEST_DRAW);
    }

    __device__ void play(int move, Choice choice, bool is_sample) {
        once([&] {
            seat.turns[seat.plies++] = {int16_t(move), int16_t(choice.move), int16_t(choice.score),
                                        is_sample};
        });
        position = Game::play(position, move);
    }

    __device__ void restart() {
        once([&] {
            seat.plies = 0;
            ++seat.games;
        });
        position = Game::start(style.variant);
    }

    // Logs the game, whose `result` is that of the side to move.
    __device__ void finish(float result) {
        once([&] {
            const auto first = atomicAdd(&log.totals->plies, 0ULL + seat.plies);
            if (first + seat.plies <= unsigned(log.capacity)) {
                label(int(first), result);
                atomicAdd(&log.totals->games, 1ULL);
                atomicAdd(&log.totals->draws, result == 0.5F ? 1ULL : 0ULL);
            }
        });
        restart();
    }

    // A target is the score, corrected by the surprises of later plies: by the near ones as in
    // TD(λ), and by all of them, which add up to the result. The way to a branch is no surprise.
    __device__ void label(int first, float result) const {
        float next_rate = result, near = 0, all = 0;
        bool is_next_searched = true;
        for (int number = seat.plies - 1; number >= 0; --number) {
            const Seat::Turn turn = seat.turns[number];
            const bool is_detour = !is_next_searched || turn.played != turn.best;
            const float rate = win_rate(turn.score);
            const float surprise = is_detour ? 0 : 1 - next_rate - rate;
            near = is_detour ? 0 : style.lookahead * (surprise - near);
            all = surprise - all;
            next_rate = rate;
            is_next_searched = turn.best != NO_MOVE;
            // The moves of a lost position only drag the game out.
            const int best = turn.score < -MOST_POINTS ? NO_MOVE : turn.best;
            log.plies[first + number] = {uint16_t(turn.played), uint16_t(best), uint16_t(number),
                                         uint16_t(style.variant),
                                         rate + near + style.blend * (all - near)};
            if (turn.is_sample) {
                log.samples[atomicAdd(&log.totals->samples, 1ULL)] = first + number;
            }
        }
    }
};

template <class Game>
__global__ void play_games(Seat* seats, Style style, Log log, uint32_t duration) {
    static_assert(Game::LONGEST_GAME <= Seat::LONGEST_GAME);
    const uint32_t start = microseconds();
    Player<Game> player(seats[warp_number()], style, log);
    do {
        player.take_turn();
    } while (from_lane(0, microseconds() - start) < duration);
}

// The position before a ply of the log.
template <class Game> __device__ typename Game::Position replay(const Ply* ply) {
    auto position = Game::start(ply->variant);
    for (const Ply* earlier = ply - ply->number; earlier < ply; ++earlier) {
        position = Game::play(position, earlier->played);
    }
    Game::settle(position);
    return position;
}

// For the tests: what self-play's net makes of a sample.
template <int MOST_MOVES> struct Appraisal {
    float value;
    struct {
        float move, logit;
    } policy[MOST_MOVES];
};
