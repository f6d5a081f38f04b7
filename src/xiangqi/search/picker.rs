//! Hands out a node's legal moves, most promising first, generating them only when needed.
//!
//! The generators are dispatched like vector kernels, for the sake of the newer bit instructions.

use arrayvec::ArrayVec;

use super::history::{Cues, Histories};
use super::tuning::{GOOD_CAPTURE_DIVISOR, VICTIM_WEIGHT};
use crate::game::Move as _;
use crate::simd::{InstructionSet, dispatch};
use crate::xiangqi::bitboard::Bitboard;
use crate::xiangqi::position::{MOST_MOVES, Position};
use crate::xiangqi::{Move, attacks};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    HashMove,
    FindCaptures,
    GoodCaptures,
    Killer,
    FindQuiets,
    Quiets,
    BadCaptures,
}

/// A move below its score in one word, so that the best of a list is its maximum.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ranked(i32);

impl Ranked {
    #[inline(always)]
    fn new(mv: Move, score: i32) -> Self {
        Self(score.clamp(i16::MIN.into(), i16::MAX.into()) << 16 | i32::from(mv.to_bits()))
    }

    #[inline(always)]
    fn mv(self) -> Move {
        Move::from_valid_bits(self.0 as u16)
    }

    fn score(self) -> i32 {
        self.0 >> 16
    }
}

pub struct Picker {
    stage: Stage,
    hash_move: Option<Move>,
    killer: Option<Move>,
    cues: Cues,
    wants_quiets: bool,
    /// What a capture must gain to be handed out at all. Without it, none is left out.
    least_gain: Option<i32>,
    /// The captures put off until last, and then the moves of the current stage.
    moves: ArrayVec<Ranked, MOST_MOVES>,
    put_off: usize,
}

impl Picker {
    /// Picks every legal move.
    #[inline(always)]
    pub fn all(hash_move: Option<Move>, killer: Option<Move>, cues: Cues) -> Self {
        Self {
            stage: Stage::HashMove,
            hash_move,
            killer: killer.filter(|_| killer != hash_move),
            cues,
            wants_quiets: true,
            least_gain: None,
            moves: ArrayVec::new(),
            put_off: 0,
        }
    }

    /// From now on, picks only the captures whose exchange gains at least this much.
    #[inline(always)]
    pub fn keep_to_captures(&mut self, least_gain: i32) {
        (self.wants_quiets, self.least_gain) = (false, Some(least_gain));
    }

    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        self.wants_quiets = false;
    }

    #[inline]
    pub fn next(&mut self, position: &Position, histories: &Histories) -> Option<Move> {
        let board = position.board();
        loop {
            match self.stage {
                Stage::HashMove => {
                    self.stage = Stage::FindCaptures;
                    let wanted = |&mv: &Move| {
                        (self.wants_quiets || board.is_capture(mv)) && position.allows(mv)
                    };
                    if let Some(mv) = self.hash_move.filter(wanted) {
                        return Some(mv);
                    }
                }
                Stage::FindCaptures => {
                    self.stage = Stage::GoodCaptures;
                    dispatch!(InstructionSet::best(), _bits => self.find_captures(position, histories));
                }
                Stage::GoodCaptures => match self.next_good_capture(position) {
                    None if self.least_gain.is_some() => return None,
                    None => self.stage = Stage::Killer,
                    found => return found,
                },
                Stage::Killer => {
                    self.stage = Stage::FindQuiets;
                    let wanted = |&mv: &Move| !board.is_capture(mv) && position.allows(mv);
                    if self.wants_quiets && self.killer.as_ref().is_some_and(wanted) {
                        return self.killer;
                    }
                }
                Stage::FindQuiets if self.wants_quiets => {
                    self.stage = Stage::Quiets;
                    dispatch!(InstructionSet::best(), _bits => self.find_quiets(position, histories));
                }
                Stage::Quiets if self.wants_quiets && self.moves.len() > self.put_off => {
                    let mv = self.take_best()?.mv();
                    if ![self.hash_move, self.killer].contains(&Some(mv)) && position.is_legal(mv) {
                        return Some(mv);
                    }
                }
                Stage::FindQuiets | Stage::Quiets => {
                    self.stage = Stage::BadCaptures;
                    self.moves.truncate(std::mem::take(&mut self.put_off));
                }
                Stage::BadCaptures => return self.take_best().map(Ranked::mv),
            }
        }
    }

    #[inline(always)]
    fn find_captures(&mut self, position: &Position, histories: &Histories) {
        let board = position.board();
        board.for_each_capture(
            position.side(),
            #[inline(always)]
            |mv| {
                let score = VICTIM_WEIGHT * board.gain(mv) + histories.capture(board, mv) / 2;
                self.moves.push(Ranked::new(mv, score));
            },
        );
    }

    #[inline(always)]
    fn next_good_capture(&mut self, position: &Position) -> Option<Move> {
        loop {
            let ranked = self.take_best()?;
            let mv = ranked.mv();
            if Some(mv) == self.hash_move || !position.is_legal(mv) {
                continue;
            }
            let least_gain = self.least_gain.unwrap_or(-ranked.score() / GOOD_CAPTURE_DIVISOR);
            if position.board().exchange_gains(mv, least_gain) {
                return Some(mv);
            }
            self.moves.push(ranked);
            let last = self.moves.len() - 1;
            self.moves.swap(self.put_off, last);
            self.put_off += 1;
        }
    }

    #[inline(always)]
    fn find_quiets(&mut self, position: &Position, histories: &Histories) {
        let (board, side) = (position.board(), position.side());
        let score = histories.quiet_scorer(self.cues);
        // A quiet answer to a check moves the king, or enters or leaves a point in line with both.
        let king = board.king(side);
        let mut zone = Bitboard::ALL;
        if position.in_check() {
            for checker in board.checkers(side, king, board.occupied()) & board.side(!side) {
                zone &= attacks::king_lines(king) & attacks::king_lines(checker);
            }
            zone |= Bitboard::of(king);
        }
        board.for_each_quiet(
            side,
            zone,
            #[inline(always)]
            |piece, mv| self.moves.push(Ranked::new(mv, score(piece, mv) / 2)),
        );
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<Ranked> {
        let (last, others) = self.moves[self.put_off..].split_last_mut()?;
        // Carrying the maximum along needs no branch, and leaves the rest nearer to sorted.
        let mut best = *last;
        for other in others {
            (best, *other) = (best.max(*other), best.min(*other));
        }
        self.moves.pop();
        Some(best)
    }
}
