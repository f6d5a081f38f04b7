// Principal variation search and iterative deepening, over the nodes of either game.
//
// It is a loop over a stack of its own. Recursion would save each lane's copy of every variable at
// every call, which is more traffic than the net causes.
#pragma once

#include "memory.h"
#include "picker.h"

// What a node answers while it has moves to try.
constexpr int UNDECIDED = -INFINITE;

// What all lanes agree on about a node. Depths are in 1024ths of a ply.
struct alignas(16) Frame {
    int alpha, beta, depth, ply;
    bool cut_node;
    // A game's own note on the kind of node.
    int role = 0;

    Key key = {};
    // As the net gives it, as the search takes it, and with the table's score if that says more.
    int raw_eval = NO_EVAL, eval = NO_EVAL, informed_eval = NO_EVAL;
    bool improves = false;
    // Whether the table had no evaluation.
    bool is_new = false;
    int tt_move = NO_MOVE;

    // Whether the moves that need the policy have been given to the picker, and their best rating.
    bool has_all_moves = false;
    int best_rating = 0;
    int tried = 0, best = -INFINITE, best_move = NO_MOVE;

    // The move being searched: to which depth and up to which score, and its depth unreduced.
    int move = NO_MOVE, move_depth = 0, move_beta = 0, full_depth = 0;

    __device__ bool is_pv() const { return beta - alpha > 1; }
    __device__ int per_ply(int amount) const { return depth * amount / PLY; }

    __device__ Bound bound() const {
        if (best >= beta) {
            return LOWER;
        }
        return best_move == NO_MOVE ? UPPER : EXACT;
    }

    // Begins with a move: reduced and with a zero window, unless it is the first.
    __device__ void attempt(int next, bool is_first, int full, int reduction) {
        move = next;
        full_depth = full;
        move_depth = is_first ? full : full - max(reduction, 0);
        move_beta = is_first ? beta : alpha + 1;
    }

    // Takes the move's search a step towards the full one, if its score calls for that.
    __device__ bool widens(int score) {
        if (score <= alpha || is_win(score) || (move_depth == full_depth && move_beta == beta)) {
            return false;
        }
        move_beta = move_depth == full_depth ? beta : move_beta;
        move_depth = full_depth;
        return true;
    }

    __device__ void record(int score) {
        ++tried;
        best = max(best, score);
        if (score > alpha) {
            best_move = move;
            alpha = min(score, beta - 1);
        }
    }

    __device__ Frame child() const {
        const bool cuts = move_beta == alpha + 1 && (move_depth < full_depth || !cut_node);
        return {-move_beta, -alpha, move_depth, ply + 1, cuts};
    }
};

// What differs from lane to lane about a node.
template <class Position> struct Share {
    Position position;
    Picker picker = {};
    // The history's index of one of the moves tried.
    int own_tried = NO_MOVE;
};

// The moves that the root may play: each has the same chance to be among them.
struct Subset {
    uint32_t seed, percent;

    __device__ bool contains(int move) const { return mix(seed, move) % 100 < percent; }
};

constexpr Subset EVERY_MOVE = {0, 100};

// What a warp's searches keep in global memory.
struct Desk {
    Memory memory;
    // The nodes above the current one, by ply.
    Frame frames[MAX_PLY];
};

struct Searcher {
    Desk* desk;
    uint32_t nodes, most_nodes;
    Subset subset;
    // The root's best move so far.
    int best;

    __device__ Memory& memory() const { return in_global_memory(desk)->memory; }
    __device__ Frame* frames() const { return in_global_memory(desk)->frames; }
    __device__ bool has_stopped() const { return nodes > most_nodes; }
    __device__ int eval_at(int ply) const { return ply < 0 ? NO_EVAL : frames()[ply].eval; }
};
__shared__ Searcher searcher;

// The way to one of a search's doubtful positions, each of which has the same chance. Most
// positions that a net is asked about follow poor moves, and would occur in no game.
struct Branch {
    static constexpr int LONGEST = 15;

    // Zero asks for no branch.
    uint32_t seed;
    uint32_t lot;
    int length;
    int16_t moves[WARP];

    __device__ void offer(const Frame& node) {
        constexpr int FROM_LEVEL = 500, FROM_BETA = 300;
        if (seed == 0 || !node.is_new || node.ply > LONGEST || abs(node.eval) > FROM_LEVEL ||
            abs(node.eval - node.beta) > FROM_BETA || mix(seed, searcher.nodes) < lot) {
            return;
        }
        const int move = lane() < node.ply ? searcher.frames()[lane()].move : 0;
        if (lanes_where(move == NO_MOVE) == 0) {
            moves[lane()] = int16_t(move);
            once([&] {
                lot = mix(seed, searcher.nodes);
                length = node.ply;
            });
        }
    }
};
__shared__ Branch branch;

// A game's node is a `Frame` and a `Share`, which can
// - `open`: give its score at once, or `UNDECIDED`;
// - `choose` its next move with `attempt`, if there is one;
// - `descend` by that move, `ascend` again, and `conclude` from its score;
// - `close`: remember what it found.
template <class Node, class Position>
__device__ int search(const Position& root, int alpha, int beta, int depth) {
    // Its nodes are written before they are read.
    union Stack {
        Share<Position> shares[MAX_PLY];
        __device__ Stack() {}
    } stack;
    Node node = {{alpha, beta, depth, 0, false}, {root}};
    for (;;) {
        int score = node.open();
        branch.offer(node);
        while (score != UNDECIDED || node.best >= node.beta || !node.choose()) {
            if (score == UNDECIDED) {
                node.close();
                score = node.best;
            }
            if (node.ply == 0) {
                once([&] {
                    searcher.best = node.best_move == NO_MOVE ? searcher.best : node.best_move;
                });
                return score;
            }
            node = {searcher.frames()[node.ply - 1], stack.shares[node.ply - 1]};
            node.position.agree();
            node.ascend();
            if (searcher.has_stopped()) {
                score = 0;
            } else if (node.widens(-score)) {
                break;
            } else {
                node.conclude(-score);
                score = UNDECIDED;
            }
        }
        stack.shares[node.ply] = node;
        once([&] { searcher.frames()[node.ply] = node; });
        node = node.descend();
    }
}

// There is no move if the game is over, or if the subset has no legal one.
struct Choice {
    int move = NO_MOVE;
    int score = 0;
};

// Iterative deepening with aspiration windows. No iteration starts after `nodes`.
template <class Node, class Position>
__device__ Choice deepen(Position root, uint32_t nodes, Subset subset) {
    constexpr int HARD_LIMIT_FACTOR = 6;
    constexpr int ASPIRATION = 30;
    once([&] { searcher = {searcher.desk, 0, UINT32_MAX, subset, NO_MOVE}; });
    Choice choice;
    for (int depth = 1; depth <= MAX_DEPTH && searcher.nodes < nodes; ++depth) {
        int margin = depth < 3 ? 2 * INFINITE : ASPIRATION + abs(choice.score) / 16;
        int alpha = max(choice.score - margin, -INFINITE);
        int beta = min(choice.score + margin, INFINITE);
        for (;; margin *= 3) {
            const int score = search<Node>(root, alpha, beta, depth * PLY);
            if (searcher.has_stopped()) {
                return choice;
            }
            if (score <= alpha) {
                alpha = max(score - margin, -INFINITE);
            } else if (score >= beta) {
                beta = min(score + margin, INFINITE);
            } else {
                choice = {searcher.best, score};
                break;
            }
        }
        if (choice.move == NO_MOVE || is_mate(choice.score)) {
            break;
        }
        once([&] { searcher.most_nodes = searcher.nodes + HARD_LIMIT_FACTOR * nodes; });
    }
    return choice;
}
