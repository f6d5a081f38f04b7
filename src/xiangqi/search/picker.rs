//! Hands out a node's legal moves, most promising first, generating them only when needed.

use arrayvec::ArrayVec;

use super::history::{ContinuationKeys, Histories};
use super::{Search, tuning};
use crate::game::Move as _;
use crate::simd::{Simd, kernel};
use crate::xiangqi::Move;
use crate::xiangqi::board::MOST_MOVES;
use crate::xiangqi::board::bitboard::Bitboard;
use crate::xiangqi::rules::position::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    HashMove,
    FindCaptures,
    GoodCaptures,
    FindQuiets,
    Quiets,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum QuietsWanted {
    All,
    Checks,
    None,
}

/// A move below its score in one word, so that the best of a list is its maximum. None is zero.
#[derive(Clone, Copy)]
struct ScoredMove(u32);

impl ScoredMove {
    const ZERO_SCORE: i32 = 1 << 15;
    const LARGEST_SCORE: i32 = Self::ZERO_SCORE - 2;

    #[inline(always)]
    fn new(mv: Move, score: i32) -> Self {
        let score = score.clamp(-Self::LARGEST_SCORE, Self::LARGEST_SCORE);
        Self(((score + Self::ZERO_SCORE) as u32) << 16 | u32::from(mv.to_bits()))
    }

    #[inline(always)]
    fn mv(self) -> Move {
        Move::from_valid_bits(self.0 as u16)
    }

    fn score(self) -> i32 {
        (self.0 >> 16) as i32 - Self::ZERO_SCORE
    }
}

/// The words that one vector instruction compares.
const GROUP: usize = 8;

/// Moves that are taken best first. Most nodes take only a few, so they are never sorted.
struct ScoredMoves {
    words: ArrayVec<u32, { MOST_MOVES + GROUP }>,
    /// The greatest word not yet taken, or zero.
    best: u32,
}

impl ScoredMoves {
    #[inline(always)]
    fn clear(&mut self) {
        self.words.clear();
    }

    #[inline(always)]
    fn push(&mut self, ranked: ScoredMove) {
        self.words.push(ranked.0);
    }

    /// Fills the last group with zeros, and finds the best. Call it once all moves are in.
    #[inline(always)]
    fn close(&mut self, simd: impl Simd) {
        self.words.try_extend_from_slice(&[0; GROUP]).expect("there is room for a spare group");
        self.best = simd.greatest_below(self.words.as_chunks().0, u32::MAX);
    }

    #[inline(always)]
    fn take_best(&mut self, simd: impl Simd) -> Option<ScoredMove> {
        let taken = self.peek()?;
        self.best = simd.greatest_below(self.words.as_chunks().0, self.best);
        Some(taken)
    }

    #[inline(always)]
    fn peek(&self) -> Option<ScoredMove> {
        (self.best != 0).then_some(ScoredMove(self.best))
    }
}

pub struct Picker {
    stage: Stage,
    tt_move: Option<Move>,
    killer: Option<Move>,
    continuations: ContinuationKeys,
    quiets: QuietsWanted,
    /// What a capture must gain to be handed out at all. Without it, none is left out.
    see_threshold: Option<i32>,
    /// The moves of the current stage.
    moves: ScoredMoves,
    /// The captures put off until last, best first.
    bad_captures: ArrayVec<Move, MOST_MOVES>,
    bad_captures_taken: usize,
    best_quiet_score: i32,
    gap: i32,
}

impl Picker {
    /// Picks every legal move.
    #[inline(always)]
    pub fn all(
        tt_move: Option<Move>,
        killer: Option<Move>,
        continuations: ContinuationKeys,
    ) -> Self {
        Self {
            stage: Stage::HashMove,
            tt_move,
            killer: killer.filter(|_| killer != tt_move),
            continuations,
            quiets: QuietsWanted::All,
            see_threshold: None,
            moves: ScoredMoves { words: ArrayVec::new(), best: 0 },
            bad_captures: ArrayVec::new(),
            bad_captures_taken: 0,
            best_quiet_score: 0,
            gap: 0,
        }
    }

    /// From now on, picks only the captures whose exchange gains at least this much.
    #[inline(always)]
    pub fn keep_to_captures(&mut self, see_threshold: i32) {
        (self.quiets, self.see_threshold) = (QuietsWanted::None, Some(see_threshold));
    }

    /// Leaves out the quiet moves that do not check, but for the TT move and the killer.
    #[inline(always)]
    pub fn keep_to_quiet_checks(&mut self) {
        self.quiets = QuietsWanted::Checks;
    }

    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        self.quiets = QuietsWanted::None;
    }

    /// How far the last move's score, in the policy's units, is below that of the best quiet move.
    /// It is 0 for a move that was not ranked among those.
    #[inline(always)]
    pub fn gap(&self) -> i32 {
        self.gap
    }

    /// The pseudo-legal move that is likely to be picked next, if that is known yet.
    #[inline(always)]
    pub fn upcoming(&self) -> Option<Move> {
        self.moves.peek().map(ScoredMove::mv)
    }

    #[inline(always)]
    pub fn next(&mut self, simd: impl Simd, search: &Search) -> Option<Move> {
        loop {
            let mv = self.next_pseudo_legal(simd, search)?;
            if search.position.is_legal(mv) {
                return Some(mv);
            }
        }
    }

    /// Each stage falls through to the next, since a jump by stage is hard to predict.
    #[inline(always)]
    fn next_pseudo_legal(&mut self, simd: impl Simd, search: &Search) -> Option<Move> {
        let (position, histories) = (&search.position, &*search.histories);
        let (board, side) = (position.board(), position.side());
        if self.stage == Stage::HashMove {
            self.stage = Stage::FindCaptures;
            if let Some(mv) = self.tt_move
                && (self.quiets != QuietsWanted::None || board.is_capture(mv))
                && board.is_pseudo_legal(side, mv)
            {
                return Some(mv);
            }
        }
        if self.stage == Stage::FindCaptures {
            self.stage = Stage::GoodCaptures;
            find_captures(simd, &mut self.moves, position, histories);
        }
        if self.stage == Stage::GoodCaptures {
            let capture = self.next_good_capture(simd, position);
            if capture.is_some() || self.see_threshold.is_some() {
                return capture;
            }
            self.stage = Stage::FindQuiets;
            if let Some(mv) = self.killer
                && self.quiets != QuietsWanted::None
                && !board.is_capture(mv)
                && board.is_pseudo_legal(side, mv)
            {
                return Some(mv);
            }
        }
        if self.quiets != QuietsWanted::None {
            if self.stage == Stage::FindQuiets {
                self.stage = Stage::Quiets;
                if self.quiets == QuietsWanted::Checks || position.in_check() {
                    find_checks_or_evasions(simd, &mut self.moves, search, self.continuations);
                } else {
                    find_quiets(simd, &mut self.moves, search, self.continuations);
                }
                self.best_quiet_score = self.moves.peek().map_or(0, ScoredMove::score);
            }
            while let Some(ranked) = self.moves.take_best(simd) {
                let mv = Some(ranked.mv());
                if mv != self.tt_move && mv != self.killer {
                    self.gap = self.best_quiet_score - ranked.score();
                    return mv;
                }
            }
            self.quiets = QuietsWanted::None;
        }
        self.gap = 0;
        self.bad_captures_taken += 1;
        self.bad_captures.get(self.bad_captures_taken - 1).copied()
    }

    #[inline(always)]
    fn next_good_capture(&mut self, simd: impl Simd, position: &Position) -> Option<Move> {
        loop {
            let ranked = self.moves.take_best(simd)?;
            let mv = ranked.mv();
            if Some(mv) == self.tt_move {
                continue;
            }
            let see_threshold =
                self.see_threshold.unwrap_or(-ranked.score() / tuning::good_capture_divisor());
            if position.board().see_at_least(simd, mv, see_threshold) {
                return Some(mv);
            }
            self.bad_captures.push(mv);
        }
    }
}

#[inline(always)]
fn find_captures(
    simd: impl Simd,
    moves: &mut ScoredMoves,
    position: &Position,
    histories: &Histories,
) {
    kernel!(simd, {
        let board = position.board();
        moves.clear();
        board.for_each_capture(
            position.side(),
            #[inline(always)]
            |mv| {
                let score = tuning::victim_weight() * board.gain(mv)
                    + histories.capture(board, mv) * tuning::capture_history_weight() / 64;
                moves.push(ScoredMove::new(mv, score));
            },
        );
        moves.close(simd);
    });
}

/// A quiet move's history, in the policy's units.
#[inline(always)]
fn weighed(history: i32) -> i32 {
    history * tuning::history_weight() / 256
}

#[inline(always)]
fn find_quiets(
    simd: impl Simd,
    moves: &mut ScoredMoves,
    Search { position, histories, evaluator, .. }: &Search,
    continuations: ContinuationKeys,
) {
    kernel!(simd, {
        histories.prefetch_continuations(position.side(), continuations);
        let history = histories.quiet_scorer(position.side(), continuations);
        moves.clear();
        evaluator.policy().rate_quiets(
            simd,
            position.board(),
            position.side(),
            #[inline(always)]
            |piece, mv, score| moves.push(ScoredMove::new(mv, score + weighed(history(piece, mv)))),
        );
        moves.close(simd);
    });
}

/// The quiet moves that may answer a check, or with none to answer, those that give one. They are
/// too few to be worth the policy's time.
#[inline(always)]
fn find_checks_or_evasions(
    simd: impl Simd,
    moves: &mut ScoredMoves,
    Search { position, histories, .. }: &Search,
    continuations: ContinuationKeys,
) {
    kernel!(simd, {
        let (board, side) = (position.board(), position.side());
        let (origins, targets) = if position.in_check() {
            let zone = board.check_zone(side);
            (zone, zone)
        } else {
            board.checking_zones(side)
        };
        let mut found = ArrayVec::<Move, MOST_MOVES>::new();
        board.for_each_piece(
            side,
            #[inline(always)]
            |kind, view| {
                let from = view.at().square;
                let zone = if origins.contains(from) { Bitboard::ALL } else { targets };
                for to in view.steps(side, kind) & zone & !board.occupied() {
                    found.push(Move::new(from, to));
                }
            },
        );
        let history = histories.quiet_scorer(side, continuations);
        moves.clear();
        for &mv in &found {
            if position.in_check() || board.gives_check(mv) {
                moves.push(ScoredMove::new(mv, weighed(history(board.mover(mv), mv))));
            }
        }
        moves.close(simd);
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Worker;
    use crate::simd::Scalar;
    use crate::xiangqi::Xiangqi;
    use crate::xiangqi::tests::{for_each_double_check, for_each_random_position};

    #[test]
    fn each_wanted_move_is_picked_once() {
        let mut search = Search::new(None);
        let sorted = |mut moves: Vec<Move>| {
            moves.sort_by_key(|mv| mv.to_bits());
            moves
        };
        let mut check = |game: &Xiangqi| {
            let mut legal = sorted(game.position.legal_moves().to_vec());
            assert_eq!(sorted(search.set_root(game, usize::MAX)), legal);
            if !game.position.in_check() {
                let mut picker = Picker::all(None, None, search.stack.continuations(0));
                picker.keep_to_quiet_checks();
                let board = game.position.board();
                legal.retain(|&mv| board.is_capture(mv) || board.gives_check(mv));
                assert_eq!(
                    sorted(std::iter::from_fn(|| picker.next(Scalar, &search)).collect()),
                    legal
                );
            }
        };
        for_each_random_position(8, &mut check);
        for_each_double_check(200, check);
    }
}
