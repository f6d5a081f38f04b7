// A node of xiangqi's search: the engine's, cut down to what pays in a few thousand nodes.
// From a depth of 0 on, it belongs to the quiescence search.
#pragma once

#include "moves.h"
#include "position.h"

// The score of a node if the move before it left the king in check.
constexpr int ILLEGAL = INFINITE + 1;

struct Node : Frame, Share<Position> {
    __device__ int open() {
        const int mover = position.mover();
        key = position.key();
        const Entry entry = searcher.memory().probe(key, ply);
        take_survey(position.square);
        if (survey.is_in_check(1 - mover) || survey.kings_face()) {
            return ILLEGAL;
        }
        enter(position, key);
        if (const int score = ruling(position, key, ply); score != UNDECIDED || ply == MAX_PLY) {
            return ply == MAX_PLY ? 0 : score;
        }
        if (may_prune() && entry.depth >= depth && entry.settles(beta)) {
            return entry.score;
        }
        best = ply - MATE;
        if (!survey.is_in_check(mover)) {
            if (const int score = appraise(entry); score != UNDECIDED) {
                return score;
            }
        }
        tt_move = ply == 0 && searcher.best != NO_MOVE ? searcher.best : entry.move;
        // Internal iterative reduction.
        depth -= depth >= 3 * PLY && ply > 0 && tt_move == NO_MOVE ? PLY : 0;
        list_first_moves();
        return UNDECIDED;
    }

    __device__ bool choose() {
        for (;;) {
            if (!has_all_moves && picker.peek().rating() < GOOD_CAPTURE / 2) {
                list_quiet_moves();
            }
            const Picker::Picked picked = picker.next();
            if (!picked.exists() || (is_quiescent() && (is_bad_capture(picked) || tried >= 3))) {
                return false;
            }
            if (picked.move() == NO_MOVE) {
                const int reduction = 4 + per_ply(1) / 4 + (informed_eval - beta) / 128;
                attempt(NO_MOVE, true, depth - reduction * PLY, 0);
                return true;
            }
            const bool is_repeat = picked.move() == tt_move && picked.rating() != Picker::FIRST;
            if (!is_repeat && (ply > 0 || searcher.subset.contains(picked.move())) &&
                consider(picked)) {
                return true;
            }
        }
    }

    __device__ Node descend() const {
        return {child(), {move == NO_MOVE ? position.after_pass() : position.after(move)}};
    }

    __device__ void ascend() { role = SURVEY_LOST; }

    __device__ void conclude(int score) {
        if (move == NO_MOVE) {
            best = score < beta ? best : min(score, MOST_POINTS);
        } else if (score != -ILLEGAL) {
            own_tried = !position.is_capture(move) && lane() == tried ? move : own_tried;
            record(score);
        }
    }

    __device__ void close() const {
        if (depth > 0 && best_move != NO_MOVE) {
            searcher.memory().learn(own_tried, best_move, min(per_ply(440) - 100, 1'420));
        }
        if (ply > 0) {
            searcher.memory().store(key, ply, best_move == NO_MOVE ? tt_move : best_move, best,
                                    eval, max(depth, 0), bound());
        }
    }

  private:
    static constexpr int SURVEY_LOST = 1;

    __device__ bool in_check() const { return eval == NO_EVAL; }
    __device__ bool is_quiescent() const { return depth <= 0 && !in_check(); }
    __device__ bool may_prune() const { return !is_pv() && ply > 0; }
    __device__ static bool is_bad_capture(Picker::Picked picked) {
        return picked.rating() < BAD_CAPTURE / 2;
    }

    // Evaluates the position, and gives its score if it stands pat or by reverse futility pruning.
    __device__ int appraise(const Entry& entry) {
        is_new = entry.eval == NO_EVAL;
        eval = is_new ? evaluate(position.accumulator, position.mover()) : entry.eval;
        informed_eval = entry.settles(eval) && !is_mate(entry.score) ? entry.score : eval;
        improves = depth > 0 && eval > searcher.eval_at(ply - 2);
        const int margin = depth <= 0 ? 0 : per_ply(30 + per_ply(2)) - (improves ? 21 : 0);
        if (informed_eval - margin >= beta && (depth <= 0 || (may_prune() && !is_mate(beta)))) {
            if (entry.bound == NO_BOUND) {
                searcher.memory().store(key, ply, NO_MOVE, eval, eval, 0, LOWER);
            }
            return is_mate(beta) ? informed_eval : (informed_eval + beta) / 2;
        }
        if (depth <= 0) {
            best = informed_eval;
            alpha = max(alpha, best);
        }
        return UNDECIDED;
    }

    // The null move, the table's move and the captures.
    __device__ void list_first_moves() {
        const int mover = position.mover();
        has_all_moves = is_quiescent();
        add_captures(picker, mover, useful_targets(mover, in_check()),
                     is_quiescent() ? alpha - eval - 130 : 0);
        tt_move = !is_quiescent() && is_playable(tt_move, mover) ? tt_move : NO_MOVE;
        if (lane() == 0 && tt_move != NO_MOVE) {
            picker.add(tt_move, Picker::FIRST);
        }
        // Short of major pieces, having to move is often what loses.
        if (lane() == 1 && may_prune() && depth >= 3 * PLY && informed_eval >= beta &&
            !is_mate(beta) && searcher.frames()[ply - 1].move != NO_MOVE &&
            survey.armies[mover].majors().any()) {
            picker.add(NO_MOVE, Picker::FIRST + 1);
        }
    }

    __device__ void list_quiet_moves() {
        has_all_moves = true;
        if (is_mate(best) || !(in_check() ? depth <= 0 : is_futile(depth - PLY, true))) {
            if (role == SURVEY_LOST) {
                take_survey(position.square);
            }
            add_quiets(picker, position.mover(), in_check());
            best_rating = picker.peek().rating();
        }
    }

    // Attempts a move, unless it is pruned.
    __device__ bool consider(Picker::Picked picked) {
        if (is_quiescent()) {
            attempt(picked.move(), true, 0, 0);
            return true;
        }
        const bool is_capture = position.is_capture(picked.move());
        const int gap = is_capture || tried == 0 ? 0 : best_rating - picked.rating();
        const int less = reduction(gap, is_capture, picked.is_marked());
        const bool is_pruned = is_capture
                                   ? is_bad_capture(picked) && ply > 0 && depth <= PLY
                                   : depth <= 0 || is_too_late(gap) ||
                                         is_futile(max(depth - PLY - less, 0), picked.is_marked());
        if (is_pruned && !is_mate(best)) {
            return false;
        }
        attempt(picked.move(), tried == 0, depth - PLY, min(less, depth - 2 * PLY));
        return true;
    }

    __device__ bool is_futile(int rest, bool gives_check) const {
        return !in_check() && ply > 0 &&
               eval + 20 + rest * 86 / PLY + (gives_check ? 270 : 0) <= alpha;
    }

    // Late move pruning and policy pruning. `gap` is how far a move is rated below the best quiet
    // one.
    __device__ bool is_too_late(int gap) const {
        const int plies = per_ply(1) + (is_pv() ? 1 : 0) + (ply == 0 ? 3 : 0);
        return gap > POLICY_SCALE * (3 + plies) ||
               (tried + 1) * (improves ? 1 : 2) >= 7 + plies * plies;
    }

    // In whole plies.
    __device__ int reduction(int gap, bool is_capture, bool gives_check) const {
        const int by_eval =
            in_check() ? 600 : (improves ? 0 : 670) + 3 * clamp(alpha - eval, -100, 200);
        const int by_move = log_product(depth, tried + 1) * 300 / PLY + gap * 260 / POLICY_SCALE -
                            (gives_check ? 1'470 : 0) - (is_capture ? 720 : 0);
        return max(by_eval + by_move + (is_pv() ? -890 : -190) + (cut_node ? 980 : 0), 0) / PLY *
               PLY;
    }
};
