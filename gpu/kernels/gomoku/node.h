// A node of gomoku's search: the engine's, cut down to what pays in a few thousand nodes.
#pragma once

#include "choices.h"
#include "net.h"

// The score of a position whose likely moves all lose.
constexpr int ALL_BUT_LOST = -MOST_POINTS - 1;

// By ply, the move that last raised alpha.
__shared__ int16_t killers[MAX_PLY + 1];
// The search for continuous fours tries no more once there are this many nodes.
__shared__ uint32_t end_of_fours;

__device__ inline bool is_decisive(int score) { return abs(score) > MOST_POINTS; }

// A fight stays in one place for some moves, which the policy cannot know. It is in half steps.
__device__ inline int remoteness(int point, int stone) {
    const int columns = abs(x_of(point) - x_of(stone)), rows = abs(y_of(point) - y_of(stone));
    const int steps = max(columns, rows);
    const bool is_in_line = steps <= 4 && (columns == 0 || rows == 0 || columns == rows);
    return min(columns + rows + steps, 16) + (is_in_line ? 0 : 4);
}

struct Node : Frame, Share<Position> {
    __device__ int open() {
        if (const int win = sure_win(position, ply); win != UNDECIDED) {
            return win;
        }
        if (ply == MAX_PLY || position.stones + 10 >= board.size * board.size) {
            return 0;
        }
        best = role == ATTACKER ? -MOST_POINTS : ply + 2 - MATE;
        if (role != FULL_WIDTH) {
            return UNDECIDED;
        }
        const Entry entry = searcher.memory().probe(position.key, ply);
        const bool is_proof = is_mate(entry.score) && entry.settles(0);
        const bool is_deep_enough = is_proof || (entry.depth >= depth && entry.settles(beta));
        if ((may_prune() && is_deep_enough) || (is_proof && depth <= 0)) {
            return entry.score;
        }
        catch_up(position);
        return must_block() ? UNDECIDED : appraise(entry);
    }

    __device__ bool choose() {
        if (is_win(best) || (is_attacking() && searcher.nodes >= end_of_fours)) {
            return false;
        }
        for (;;) {
            if (!has_all_moves && !picker.peek().exists()) {
                list_moves();
            }
            const Picker::Picked picked = picker.next();
            if (!picked.exists()) {
                return false;
            }
            // A block is forced, so it costs no depth.
            if (!is_free()) {
                attempt(picked.move(), true, depth, 0);
                return true;
            }
            const int gap = max(best_rating - picked.rating(), 0);
            const Threat threat = board[picked.move()].threat(position.mover());
            if (is_decisive(best) ? gives_up() : is_too_late(gap)) {
                best = max(best, ALL_BUT_LOST);
                return false;
            }
            if (is_decisive(best) || !is_futile(threat, gap)) {
                const int full = depth - PLY + extension(threat);
                const int less = tried == 0 ? 0 : clamp(reduction(threat, gap), 0, max(full, 0));
                // A small reduction is not worth a second search.
                const int kept = less < 620 && ply > 0 ? less : 0;
                attempt(picked.move(), tried == 0, full - kept, less - kept);
                return true;
            }
            ++tried;
        }
    }

    __device__ Node descend() const {
        Node next = {child(), {place(position, move)}};
        if (role != FULL_WIDTH) {
            next.role = role == DEFENDER ? ATTACKER : DEFENDER;
        }
        return next;
    }

    __device__ void ascend() const { take_back(move, position.mover()); }

    __device__ void conclude(int score) {
        own_tried = lane() == tried ? history_index(move) : own_tried;
        record(score);
    }

    __device__ void close() const {
        if (is_free() && best_move != NO_MOVE) {
            once([&] { killers[ply] = int16_t(best_move); });
            searcher.memory().learn(own_tried, history_index(best_move),
                                    clamp(per_ply(770), 0, 3'000));
        }
        if ((is_free() && ply > 0) || (role == HORIZON && best_move != NO_MOVE)) {
            searcher.memory().store(position.key, ply, best_move == NO_MOVE ? tt_move : best_move,
                                    best, raw_eval, max(depth, 0), bound());
        }
    }

  private:
    // At the horizon, the mover attacks with continuous fours, in a window that asks only for a
    // win.
    enum Role : uint8_t { FULL_WIDTH, HORIZON, ATTACKER, DEFENDER };
    static constexpr int NODES_FOR_FOURS = 48;

    __device__ bool must_block() const { return position.other.reaches(FIVE); }
    __device__ bool is_threatened() const { return position.other.reaches(OPEN_FOUR); }
    __device__ bool is_attacking() const { return role == HORIZON || role == ATTACKER; }
    __device__ bool is_free() const { return role == FULL_WIDTH && !must_block(); }
    __device__ bool may_prune() const { return !is_pv() && ply > 0; }
    __device__ int history_index(int point) const { return position.mover() << 10 | point; }

    __device__ int forcing_moves_faced() const {
        const ThreatCounts other = position.other;
        const int strong =
            other.count(DOUBLE_THREE) + other.count(FOUR_PLUS) + other.count(FOUR_THREE);
        return min(other.count(OPEN_THREE) + 2 * strong, 12);
    }

    // Evaluates the position, and gives its score if no move needs trying.
    __device__ int appraise(const Entry& entry) {
        is_new = entry.eval == NO_EVAL;
        raw_eval = is_new ? evaluate(position) : entry.eval;
        // Part of each swing is the net's noise.
        const int before = searcher.eval_at(ply - 1);
        eval = raw_eval - clamp(before == NO_EVAL ? 0 : raw_eval + before, -300, 300) * 13 / 64;
        informed_eval = entry.settles(eval) && !is_decisive(entry.score) ? entry.score : eval;
        improves = eval > searcher.eval_at(ply - 2);

        const bool is_leaf = depth <= (is_threatened() ? -730 : 0);
        if (is_leaf || (may_prune() && !is_decisive(beta) && (stands() || is_hopeless()))) {
            if (entry.depth <= 0) {
                searcher.memory().store(position.key, ply, NO_MOVE, informed_eval, raw_eval, 0,
                                        LOWER);
            }
            if (informed_eval >= beta ||
                !position.own.reaches(least_useful_four(position.mover()))) {
                return is_leaf || informed_eval < beta ? informed_eval : (informed_eval + beta) / 2;
            }
            once([&] { end_of_fours = searcher.nodes + NODES_FOR_FOURS; });
            role = HORIZON;
            best = informed_eval;
            alpha = -ALL_BUT_LOST;
            beta = alpha + 1;
            return UNDECIDED;
        }
        const int hint = ply == 0 && searcher.best != NO_MOVE ? searcher.best : entry.move;
        if (hint != NO_MOVE && board[hint].is_vacant() &&
            (ply > 0 || searcher.subset.contains(hint))) {
            tt_move = hint;
        }
        if (lane() == 0 && tt_move != NO_MOVE) {
            picker.add(tt_move, Picker::FIRST);
        }
        once([&] { killers[ply + 1] = NO_MOVE; });
        return UNDECIDED;
    }

    __device__ void list_moves() {
        has_all_moves = true;
        const int mover = position.mover();
        const Threat least = must_block() ? FOUR : least_useful_four(mover);
        if (is_attacking() && !position.own.reaches(least)) {
            return;
        }
        const bool is_unforced = is_attacking() && !must_block();
        const int count = is_unforced ? list_threats(0, mover, least) : list_choices(position);
        const int last = board.stones[max(position.stones - 1, 0)];
        const int own = board.stones[max(position.stones - 2, 0)];
        if (is_free()) {
            add_rated(count, last, own);
        } else if (lane() < count) {
            // Each four must build on the one before.
            const int point = board.listed[lane()];
            const Threat threat = board[point].threat(mover);
            if (role != ATTACKER ||
                (is_unforced ? direction_between(point, own) >= 0 : threat >= FOUR)) {
                picker.add(point, threat);
            }
        }
        best_rating = picker.peek().rating();
    }

    __device__ void add_rated(int count, int last, int own) {
        rate_listed(position, count);
#pragma unroll 1
        for (int number = lane(); number < count; number += WARP) {
            const int point = board.listed[number];
            // The root follows the policy alone, as its choices are what the policy learns.
            const int learnt = searcher.memory().history[history_index(point)] / 32 +
                               (point == killers[ply] ? 190 : 0) +
                               (point == killers[ply + 1] ? 180 : 0) -
                               12 * remoteness(point, last) - 36 * remoteness(point, own);
            if (point != tt_move && (ply > 0 || searcher.subset.contains(point))) {
                picker.add(point, board.scores[number] + (ply > 0 ? learnt : 0));
            }
        }
    }

    // Reverse futility pruning.
    __device__ bool stands() const {
        const int margin = per_ply(60) - 69 - (improves ? 18 : 0) + (is_threatened() ? 185 : 0) +
                           10 * forcing_moves_faced();
        return informed_eval - max(margin, 0) >= beta;
    }

    // Razoring.
    __device__ bool is_hopeless() const {
        return depth <= 4'500 && informed_eval + 44 + per_ply(90) <= alpha;
    }

    // Late move pruning and policy pruning. `gap` is how far a move is rated below the best.
    __device__ bool is_too_late(int gap) const {
        if (ply == 0) {
            return tried >= 7 + per_ply(6);
        }
        const int plies = depth + (is_pv() ? 2'400 : 0);
        return 16 * (tried + 1) >
                   (is_threatened() ? 85 : 68) + plies * (improves ? 41 : 28) / PLY ||
               gap > 760 + plies * 280 / PLY;
    }

    __device__ bool is_futile(Threat threat, int gap) const {
        return ply > 0 && threat == QUIET && !is_threatened() && !is_decisive(alpha) &&
               informed_eval + 62 + per_ply(60) - gap * 30 / POLICY_SCALE <= alpha;
    }

    // What a move that makes this threat gives back of its ply.
    __device__ int extension(Threat threat) const {
        if (is_threatened()) {
            return threat == FOUR ? 0 : 550;
        }
        if (threat == OPEN_THREE || threat == DOUBLE_THREE) {
            return 430;
        }
        return (threat == FOUR_PLUS ? 255 : 0) - (threat == FOUR ? 200 : 0) -
               (threat == FOUR_THREE ? 500 : 0);
    }

    __device__ int reduction(Threat threat, int gap) const {
        const int late = log_product(depth, tried + 1);
        if (ply == 0) {
            return min(late * 450 / PLY, depth - 2 * PLY);
        }
        const int by_threat = (threat > QUIET ? -1'900 : 0) + (threat >= FOUR ? 450 : 0);
        return 700 + (is_threatened() ? 800 : by_threat) + late * 200 / PLY +
               gap * 285 / POLICY_SCALE + clamp(alpha - informed_eval, -400, 400) * 65 / 100 +
               (cut_node ? 1'040 : 0) + (improves ? 0 : 420) - (is_pv() ? 390 : 0) -
               22 * forcing_moves_faced();
    }

    // Whether to stop after moves that all lose, since the window asks for no proof.
    __device__ bool gives_up() const { return !is_decisive(alpha) && tried >= 7 + per_ply(2); }
};
