// The net's features of the surveyed board. `src/xiangqi/eval/features` says what each means.
#pragma once

#include "survey.h"

constexpr int PLACES = 346;

// An input is twice its number among a side's, plus that side. Black's view flips the lowest bit.
__device__ inline int input_of(int side, int number) { return 2 * number + side; }

// Features along three axes, numbered from `START`.
template <int START, int FIRST, int SECOND, int THIRD> struct Group {
    static constexpr int END = START + FIRST * SECOND * THIRD;

    __device__ static int at(int first, int second, int third) {
        return START + (first * SECOND + second) * THIRD + third;
    }
};

using HorseMoves = Group<PLACES, 2, 2, 9>;
using ChariotMoves = Group<HorseMoves::END, 2, 2, 18>;
using CannonMoves = Group<ChariotMoves::END, 8, 2, 18>;
using KingMoves = Group<CannonMoves::END, 2, 3, 5>;
using Space = Group<KingMoves::END, 1, 1, 16>;
using PalaceAttacks = Group<Space::END, 3, 3, 10>;
using Danger = Group<PalaceAttacks::END, 16, KINDS, 16>;
using Aim = Group<Danger::END, 4, 9, 8>;
using Checks = Group<Aim::END, 1, 1, 8>;
using Pin = Group<Checks::END, 2, 3, 3>;
using Material = Group<Pin::END, 3, 9, 9>;

constexpr int INPUTS = 2 * Material::END;
constexpr int MOST_FEATURES = 76;

struct Features {
    int count;
    int16_t inputs[MOST_FEATURES];
};
__shared__ Features features;

// How many of two neighbouring lanes have a piece on the board.
__device__ inline int pair_count(uint32_t standing, int side, Kind kind) {
    constexpr uint32_t FIRST_LANES = 0xbd9750;
    return __popc(standing >> (side * SIDE_LANES + (FIRST_LANES >> 4 * kind & 0xf)) & 3);
}

__device__ inline int major_count(uint32_t standing, int side) {
    return __popc(standing >> side * SIDE_LANES & 0x7e00);
}

// Finds the features of this lane's piece.
class Surveyor {
  public:
    __device__ void list() const {
        const Bitboard moves = safe_moves();
        const uint32_t standing = lanes_where(square != CAPTURED),
                       checkers = lanes_where(can_check(moves));
        int first = is_major(kind) && square != CAPTURED ? freedom(moves.count()) : NONE;
        first = kind == KING ? king_moves(moves.count()) : first;
        // The pawns' lanes have time to look at their whole side.
        first = kind == PAWN ? siege(standing, checkers) : first;

        int count = 0;
        for (const int number : {first, danger(), aim()}) {
            const int place = append(number != NONE, count);
            if (number != NONE) {
                features.inputs[place] = int16_t(input_of(side, number));
            }
        }
        once([&] { features.count = count; });
        if (kind == CHARIOT && (found.attacks & other.light()).any()) {
            add_pins();
        }
        sync_lanes();
    }

  private:
    static constexpr int NONE = -1;

    const int side = side_of(lane());
    const Kind kind = kind_of(lane());
    const int square = survey.squares[lane()];
    const int crossed = int(half_of(square) != side);
    const int their_king = survey.king(1 - side);
    const Reach& found = survey.reaches[lane()];
    const Army& own = survey.armies[side];
    const Army& other = survey.armies[1 - side];

    __device__ Bitboard safe_moves() const {
        const Bitboard guards = own.attacks[MINORS] | own.attacks[CHARIOTS] |
                                own.attacks[kind == HORSE ? CANNONS : HORSES];
        const Bitboard backed =
            only_if(kind == HORSE || kind == CANNON, guards & ~other.attacks[MINORS]);
        const Bitboard taken = kind == CANNON ? survey.occupied : own.all_pieces;
        return found.steps(kind) & (backed | ~other.all_attacks) & ~taken;
    }

    __device__ bool can_check(Bitboard moves) const {
        if (!is_major(kind)) {
            return false;
        }
        const Bitboard posts = kind == HORSE
                                   ? leaps(HORSE_ORIGINS, their_king, survey.occupied)
                                   : reach(side, kind, their_king, survey.occupied).attacks;
        return (moves & posts).any();
    }

    __device__ int freedom(int moves) const {
        const int attacked = other.all_attacks.at(square);
        if (kind == CANNON) {
            const auto faces = [&](Force force) {
                return int((found.aims & other.pieces[force]).any());
            };
            return CannonMoves::at(crossed + 2 * faces(CHARIOTS) + 4 * faces(HORSES), attacked,
                                   moves);
        }
        return kind == HORSE ? HorseMoves::at(crossed, attacked, moves)
                             : ChariotMoves::at(crossed, attacked, moves);
    }

    __device__ int king_moves(int moves) const {
        const Bitboard guarded = own.attacks[MINORS] | own.attacks[HORSES] | own.attacks[CHARIOTS] |
                                 own.attacks[CANNONS];
        const int weak = (found.attacks & other.all_attacks & ~guarded).count();
        return KingMoves::at(int(survey.kings_share_a_file()), min(weak, 2), moves);
    }

    __device__ int siege(uint32_t standing, uint32_t checkers) const {
        const auto count = [&](Kind counted) { return pair_count(standing, side, counted); };
        const auto checks = [&](Kind by) { return int(pair_count(checkers, side, by) > 0); };
        const int advisors = pair_count(standing, 1 - side, ADVISOR);
        const int elephants = pair_count(standing, 1 - side, ELEPHANT);
        const int task = lane() % SIDE_LANES;
        const Bitboard zone = (task == 0 ? tables.halves : tables.palaces)[1 - side];
        const int attacked = (own.all_attacks & zone).count();
        switch (task) {
        case 0:
            return Space::at(0, 0, attacked / 3);
        case 1:
            return PalaceAttacks::at(advisors, elephants, attacked);
        case 2:
            return Material::at(count(CHARIOT), 3 * count(HORSE) + count(CANNON),
                                3 * advisors + elephants);
        case 3:
            return Checks::at(0, 0, checks(HORSE) + 2 * checks(CHARIOT) + 4 * checks(CANNON));
        default:
            return NONE;
        }
    }

    __device__ int danger() const {
        const int attackers = other.attackers(square), guards = own.attackers(square);
        const bool is_loose = guards == 0 && (kind == HORSE || kind == CANNON);
        if (square == CAPTURED || kind == KING || (attackers == 0 && !is_loose)) {
            return NONE;
        }
        // Among guards, horses and cannons share a bit.
        return Danger::at(8 * crossed + ((guards & 3) | (guards >> 1 & 6)), kind, attackers);
    }

    __device__ int aim() const {
        constexpr int MANY_SCREENS = 8;
        if ((kind != CHARIOT && kind != CANNON) || tables.crosses[their_king].at(square) == 0) {
            return NONE;
        }
        const int line = 2 * int(kind == CANNON) + int(file_of(square) == file_of(their_king));
        Bitboard screens = between(their_king, square) & survey.occupied;
        if (screens.count() > 2) {
            return Aim::at(line, MANY_SCREENS, 0);
        }
        const int low = screens.take_lowest(), high = screens.take_lowest();
        return high == CAPTURED || their_king < square
                   ? Aim::at(line, screen_class(low), screen_class(high))
                   : Aim::at(line, screen_class(high), screen_class(low));
    }

    __device__ int screen_class(int screen) const {
        constexpr uint32_t OWN_BY_KIND = 0x1222111, OTHERS_BY_KIND = 0x7534760;
        if (screen == CAPTURED) {
            return 0;
        }
        const uint32_t by_kind = own.all_pieces.at(screen) != 0 ? OWN_BY_KIND : OTHERS_BY_KIND;
        return int(by_kind >> 4 * survey.kind_at(screen) & 0xf);
    }

    __device__ void add_pins() const {
        for (Bitboard prizes = found.aims & other.majors(); prizes.any();) {
            const int behind = prizes.take_lowest();
            const int pinned = (between(square, behind) & other.light()).take_lowest();
            if (pinned != CAPTURED) {
                const int number =
                    Pin::at(other.all_attacks.at(behind), survey.kind_at(behind) - HORSE,
                            survey.kind_at(pinned) - HORSE);
                features.inputs[atomicAdd(&features.count, 1)] = int16_t(input_of(side, number));
            }
        }
    }
};

// The output layer for the side to move.
__device__ inline int bucket_of(int mover) {
    const uint32_t standing = lanes_where(survey.squares[lane()] != CAPTURED);
    return 4 * ((major_count(standing, mover) + 1) / 2) +
           (major_count(standing, 1 - mover) + 1) / 2;
}
