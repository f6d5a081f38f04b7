//! Quiescence search: stand pat, or play out captures until the position is quiet.

use super::Search;
use super::picker::Picker;
use super::tuning;
use crate::search::{Bound, Context, MAX_PLY, NodeKind, Score, TtEntry};
use crate::simd::{Simd, kernel};
use crate::xiangqi::Move;

impl Search {
    #[inline]
    pub(super) fn quiescence<N: NodeKind>(
        &mut self,
        simd: impl Simd,
        context: &mut Context,
        ply: usize,
        mut alpha: Score,
        beta: Score,
    ) -> Score {
        kernel!(simd, {
            if N::PV {
                context.begin_line(ply);
            }
            let key = match self.settle(context, ply, alpha, beta) {
                Ok(key) => key,
                Err(score) => return score,
            };
            if ply >= MAX_PLY {
                return self.evaluate(simd);
            }
            let entry = context.table.probe::<Move>(key, ply);
            if let Some(entry) = entry
                && !N::PV
                && entry.settles(beta)
                && self.position.has_time_for(entry.score, ply)
            {
                return entry.score;
            }
            let in_check = self.position.in_check();
            let (eval, stand_pat) = self.evaluations(simd, ply, entry);
            if context.takes_samples() && entry.is_none() {
                self.offer_sample(context, ply, stand_pat, beta);
            }
            let mut found = TtEntry {
                mv: None,
                score: if in_check {
                    Score::loss_in(ply)
                } else {
                    super::tt_adjusted_eval(stand_pat, entry)
                },
                eval,
                depth: 0,
                bound: Bound::Lower,
                was_pv: entry.is_some_and(|entry| entry.was_pv),
            };
            if found.score >= beta {
                if entry.is_none() {
                    context.table.store(key, ply, found);
                }
                let lead = if beta.is_mate() { 0 } else { found.score - beta };
                return found.score - lead * tuning::stand_pat_discount() / 64;
            }
            alpha = alpha.max(found.score);

            let mut picker =
                Picker::all(entry.and_then(|entry| entry.mv), None, self.stack.continuations(ply));
            if !in_check {
                picker.keep_to_captures(tuning::see_quiescence());
            }
            let (last_target, mut tried) = (self.position.state().mv.map(Move::to), 0);
            while let Some(mv) = picker.next(simd, self) {
                context.table.prefetch(self.position.key_after(mv));
                let board = self.position.board();
                let gives_check = board.gives_check(mv);
                let futility_value = stand_pat + tuning::quiescence_futility() + board.gain(mv);
                if !in_check && !gives_check && futility_value <= alpha {
                    found.score = found.score.max(futility_value);
                    continue;
                }
                tried += 1;
                if !in_check
                    && !gives_check
                    && tried > tuning::quiescence_moves()
                    && Some(mv.to()) != last_target
                {
                    continue;
                }
                self.make(simd, context, ply, mv, gives_check);
                if entry.is_none() {
                    self.evaluate_early(simd, ply + 1);
                }
                let score = -self.quiescence::<N>(simd, context, ply + 1, -beta, -alpha);
                self.unmake();
                if context.stopped() {
                    return Score::DRAW;
                }
                found.score = found.score.max(score);
                if score > alpha {
                    (alpha, found.mv) = (score, Some(mv));
                    if N::PV {
                        context.extend_line(ply, mv);
                    }
                    if score >= beta {
                        break;
                    }
                }
                if !found.score.is_loss() {
                    picker.skip_quiets();
                }
            }
            found.bound = if found.score >= beta { Bound::Lower } else { Bound::Upper };
            context.table.store(key, ply, found);
            found.score
        })
    }
}
