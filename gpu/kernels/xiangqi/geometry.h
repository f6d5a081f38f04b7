// Xiangqi's points, sets of them, and where a piece attacks from one.
#pragma once

#include "../warp.h"

// A square is the number of its bit. Each of three words holds three files of ten ranks.
constexpr int SQUARES = 96;
// A bit that no point has.
constexpr int CAPTURED = 31;

// Unlike a division, these take one instruction whatever the sign.
__device__ inline int word_of(int square) { return square >> 5; }
__device__ inline int bit_of(int square) { return square & 31; }

struct alignas(16) Bitboard {
    uint32_t words[3];

    // The bit of a square, with its word chosen so that the board can stay in registers.
    __device__ int at(int square) const {
        const uint32_t low = square < 32 ? words[0] : words[1];
        return int((square < 64 ? low : words[2]) >> bit_of(square) & 1);
    }

    __device__ bool any() const { return (words[0] | words[1] | words[2]) != 0; }
    __device__ int count() const { return __popc(words[0]) + __popc(words[1]) + __popc(words[2]); }

    __device__ int take_lowest() {
        for (int word = 0; word < 3; ++word) {
            if (words[word] != 0) {
                const int square = 32 * word + lowest_bit(words[word]);
                words[word] &= words[word] - 1;
                return square;
            }
        }
        return CAPTURED;
    }
};

template <class Word> __device__ Bitboard by_words(Word word) {
    return {{word(0), word(1), word(2)}};
}

__device__ inline Bitboard operator&(Bitboard a, Bitboard b) {
    return by_words([&](int word) { return a.words[word] & b.words[word]; });
}

__device__ inline Bitboard operator|(Bitboard a, Bitboard b) {
    return by_words([&](int word) { return a.words[word] | b.words[word]; });
}

__device__ inline Bitboard operator^(Bitboard a, Bitboard b) {
    return by_words([&](int word) { return a.words[word] ^ b.words[word]; });
}

__device__ inline Bitboard operator~(Bitboard board) {
    return by_words([&](int word) { return ~board.words[word]; });
}

__device__ inline Bitboard only_if(bool condition, Bitboard board) {
    return by_words([&](int word) { return condition ? board.words[word] : 0; });
}

__device__ inline Bitboard alone(int square) {
    const uint32_t bit = square == CAPTURED ? 0 : 1U << bit_of(square);
    return by_words([&](int word) { return word_of(square) == word ? bit : 0; });
}

__device__ inline Bitboard union_of_lanes(Bitboard own) {
    return by_words([&](int word) { return __reduce_or_sync(ALL_LANES, own.words[word]); });
}

// Adds to a board in shared memory, and returns the points that it had already.
__device__ inline Bitboard add_to(Bitboard& shared, Bitboard own) {
    return own & by_words([&](int word) { return atomicOr(&shared.words[word], own.words[word]); });
}

// In the order of the net's inputs.
enum Kind : uint8_t { KING, ADVISOR, ELEPHANT, HORSE, CHARIOT, CANNON, PAWN, KINDS };

// The leapers are Red's kinds, Black's, and a horse that leaps backwards in time.
constexpr int HORSE_ORIGINS = 2 * KINDS;
constexpr int LEAPERS = HORSE_ORIGINS + 1;

// `sanqi_gpu/xiangqi/tables.py` fills these.
struct Tables {
    // By square: the rest of its file and rank, the lower squares, and its neighbours of both
    // kinds.
    Bitboard crosses[SQUARES], below[SQUARES], orthogonals[SQUARES], diagonals[SQUARES];
    Bitboard halves[2], palaces[2];
    // By which of the four blockers are occupied.
    Bitboard leaps[LEAPERS][SQUARES][16];
    uint32_t blockers[LEAPERS][SQUARES];
    // By place and occupancy, what a chariot sees along a line, and above that what a cannon does.
    uint32_t slides[10][1 << 10];
    int16_t places[2 * KINDS][SQUARES];
    uint8_t starts[WARP];
};
__device__ Tables tables;

__device__ inline int rank_of(int square) { return bit_of(square) % 10; }
__device__ inline int file_of(int square) { return word_of(square) * 3 + bit_of(square) / 10; }
__device__ inline int half_of(int square) { return int(rank_of(square) >= 5); }

__device__ inline int mirrored(int square) {
    const int file = 8 - file_of(square);
    return square == CAPTURED ? square : file / 3 * 32 + file % 3 * 10 + rank_of(square);
}

// The points between two of one rank or file.
__device__ inline Bitboard between(int a, int b) {
    return (tables.below[a] ^ tables.below[b]) & tables.crosses[a] & tables.crosses[b];
}

__device__ inline Bitboard leaps(int leaper, int square, Bitboard occupied) {
    const uint32_t blockers = tables.blockers[leaper][square];
    int blocked = 0;
    for (int blocker = 0; blocker < 4; ++blocker) {
        blocked |= occupied.at(int(blockers >> 8 * blocker & 0xff)) << blocker;
    }
    return tables.leaps[leaper][square][blocked];
}

// What a slider sees from a square: up to the first piece each way, and from there to the second.
struct Rays {
    Bitboard direct, screened;
};

__device__ inline Rays rays(int square, Bitboard occupied) {
    // One rank of a word, and the factor that brings its three bits together or takes them apart.
    constexpr uint32_t RANK = 1 | 1 << 10 | 1 << 20, SPREAD = 1 | 1 << 9 | 1 << 18;
    const int rank = rank_of(square), file = file_of(square), shift = bit_of(square) - rank;
    uint32_t on_file = 0, on_rank = 0;
    for (int word = 0; word < 3; ++word) {
        on_file |= word_of(square) == word ? occupied.words[word] >> shift : 0;
        on_rank |= (occupied.words[word] >> rank & RANK) << 3 * word;
    }
    const uint32_t along_file = tables.slides[rank][on_file & 0x3ff];
    const uint32_t along_rank = tables.slides[file][on_rank * SPREAD >> 18 & 0x1ff];
    const auto seen = [&](int first) {
        return by_words([&](int word) {
            const uint32_t of_file = word_of(square) == word ? along_file >> first & 0x3ff : 0;
            const uint32_t of_rank = (along_rank >> (first + 3 * word) & 7) * SPREAD & RANK;
            return of_file << shift | of_rank << rank;
        });
    };
    return {seen(0), seen(16)};
}

// What a piece does from a square.
struct Reach {
    // Where it could capture.
    Bitboard attacks;
    // Where a chariot would attack as a cannon, or a cannon as a chariot.
    Bitboard aims;

    // Where it could go, if nothing stands there.
    __device__ Bitboard steps(Kind kind) const { return kind == CANNON ? aims : attacks; }
};

__device__ inline Reach reach(int side, Kind kind, int square, Bitboard occupied) {
    if (kind != CHARIOT && kind != CANNON) {
        return {leaps(side * KINDS + kind, square, occupied), {}};
    }
    const auto [direct, screened] = rays(square, occupied);
    return kind == CHARIOT ? Reach{direct, screened} : Reach{screened, direct};
}
