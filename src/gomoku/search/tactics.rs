//! What is settled without any search: the wins that the threats show at once.

use super::Search;
use crate::gomoku::Point;
use crate::gomoku::board::Board;
use crate::gomoku::board::threat::Threat;
use crate::search::{Context, NodeKind, Score};

/// The plies that the side to move needs to win, if its threats alone show that it does, and the
/// threat to make.
#[inline]
pub fn sure_win(board: &Board) -> Option<(usize, Threat)> {
    let mover = board.to_move();
    let (ours, theirs) = (board.threat_counts(mover), board.threat_counts(!mover));
    if ours.reaches(Threat::Five) {
        return Some((1, Threat::Five));
    } else if theirs.reaches(Threat::Five) || !ours.reaches(Threat::DoubleThree) {
        return None;
    }
    if board.rule().can_foul(mover) {
        // Black's threes may be false, or turn false with the next stone.
        let mut fours = board.threat_points(mover, Threat::OpenOrDoubleFour);
        return fours.any(|point| !board.is_foul(point)).then_some((3, Threat::OpenOrDoubleFour));
    }
    if ours.reaches(Threat::OpenOrDoubleFour) {
        return Some((3, Threat::OpenOrDoubleFour));
    }
    // One stone cannot stop two lines, and without a four the other side gets only one.
    let double = [Threat::FourThree, Threat::DoubleThree].into_iter().find(|&t| ours.count(t) > 0);
    double.filter(|_| !theirs.reaches(Threat::Four)).map(|threat| (5, threat))
}

impl Search {
    /// The score of a position that needs no search.
    #[inline]
    pub(super) fn settled<N: NodeKind>(&self, context: &mut Context, ply: usize) -> Option<Score> {
        let (board, mover) = (&self.board, self.board.to_move());
        if board.is_full() {
            return Some(Score::DRAW);
        }
        let (plies, threat) = sure_win(board)?;
        if N::PV {
            let fits =
                |&point: &Point| board.threat(point, mover) == threat && !board.is_foul(point);
            if let Some(point) = board.threat_points(mover, threat).find(fits) {
                context.begin_line(ply + 1);
                context.extend_line(ply, point);
            }
        }
        Some(Score::win_in(ply + plies))
    }
}
