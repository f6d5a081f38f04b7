// How the pieces stand to each other. `src/xiangqi/eval/relations.rs` describes it.
#pragma once

#include "../octet.h"
#include "survey.h"

constexpr int FILE_OFFSETS = 13, RANK_OFFSETS = 19, OFFSETS = FILE_OFFSETS * RANK_OFFSETS;
constexpr int OBSERVING_KINDS = 4;
constexpr int PAIRS = OBSERVING_KINDS * 2 * KINDS * OFFSETS;
// A side's observers have its last lanes.
constexpr int SIDE_OBSERVERS = 7, FIRST_OBSERVER = SIDE_LANES - SIDE_OBSERVERS;

// A king, horse, chariot or cannon on the board, which is mirrored onto the left wing.
class Observer {
  public:
    __device__ Observer(int piece, int square)
        : piece(piece), square(square), file_step(is_mirrored() ? -RANK_OFFSETS : RANK_OFFSETS),
          rank_step(side_of(piece) == 0 ? 1 : -1),
          origin(kind_number(piece) * 2 * KINDS * OFFSETS + NO_OFFSET - coordinates(square)) {}

    // Among the observing kinds.
    __device__ static int kind_number(int piece) { return max(kind_of(piece) - HORSE + 1, 0); }

    // The number of the row for a piece that it sees.
    __device__ int pair(int seen, int at) const {
        const int identity = side_of(seen ^ piece) * KINDS + kind_of(seen);
        return origin + identity * OFFSETS + coordinates(at);
    }

    // The places' rows follow the pairs'.
    __device__ int place() const {
        return PAIRS + place_of(piece, is_mirrored() ? mirrored(square) : square);
    }

  private:
    static constexpr int CENTRE = 4, NO_OFFSET = CENTRE * RANK_OFFSETS + RANK_OFFSETS / 2;

    int piece, square, file_step, rank_step, origin;

    __device__ bool is_mirrored() const { return file_of(square) > CENTRE; }
    __device__ int coordinates(int at) const {
        return file_of(at) * file_step + rank_of(at) * rank_step;
    }
};

// What a move did to the board. `victim` is a lane, or negative for none.
struct Change {
    int piece, from, to, victim;
};

// The lanes of all observers. Four of the warp's share one of Red's and one of Black's.
struct Outlook {
    Octet octets[2];

    // The piece that this lane has a part of. The first four lanes have one that does not observe.
    __device__ static int own_piece(int side) {
        return side * SIDE_LANES + FIRST_OBSERVER - 1 + lane() / 4;
    }

    __device__ static bool observes(int piece, int square) {
        return piece % SIDE_LANES >= FIRST_OBSERVER && square != CAPTURED;
    }

    // Works a piece's lanes out from nothing, given the square of this lane's piece.
    __device__ void refresh(const Row* rows, int piece, int square) {
        const int at = from_lane(piece, square);
        if (!observes(piece, at)) {
            return;
        }
        const Observer observer(piece, at);
        const int own_pair = square == CAPTURED ? -1 : observer.pair(lane(), square);
        Octet sums = {};
        for (int first = 0; first < WARP; first += WARP / 4) {
            if (const int pair = from_lane(first + lane() / 4, own_pair); pair >= 0) {
                sums = sums + rows[pair].own();
            }
        }
        sums = strided_sum<4>(sums) + rows[observer.place()].own();
        for (int side = 0; side < 2; ++side) {
            if (own_piece(side) == piece) {
                octets[side] = sums;
            }
        }
    }

    // Follows a change, after which this lane's piece is on `square`.
    __device__ void follow(const Row* rows, Change change, int square) {
        for (int side = 0; side < 2; ++side) {
            const int piece = own_piece(side), at = from_lane(piece, square);
            if (observes(piece, at)) {
                const Observer observer(piece, at);
                const auto row = [&](int seen, int on) {
                    return rows[observer.pair(seen, on)].own();
                };
                Octet gain = row(change.piece, change.to) - row(change.piece, change.from);
                if (change.victim >= 0) {
                    gain = gain - row(change.victim, change.to);
                }
                octets[side] = octets[side] + gain;
            }
        }
        refresh(rows, change.piece, square);
    }

    // This lane's part of the logit of the surveyed board. The mover's kinds come first in
    // `output`.
    __device__ float logit(const Row* output, int mover) const {
        float sum = 0;
        for (int side = 0; side < 2; ++side) {
            if (const int piece = own_piece(side); observes(piece, survey.squares[piece])) {
                const int role = (side ^ mover) * OBSERVING_KINDS + Observer::kind_number(piece);
                sum += total(activate(octets[side]) * output[role].own());
            }
        }
        return sum;
    }
};
