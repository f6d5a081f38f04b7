use std::collections::HashMap;

use fastrand::Rng;

use super::has_quick_win;
use crate::game::Game;
use crate::gomoku::rules::reference::{Reference, random_position};
use crate::gomoku::{Gomoku, Point, Rule};
use crate::search::{Limits, Score, Searcher};

fn position(rule: Rule, text: &str) -> Gomoku {
    Gomoku::parse(rule.variant(15).unwrap(), text).unwrap()
}

fn best(searcher: &mut Searcher<Gomoku>, game: &Gomoku, limits: &Limits<Point>) -> (Point, Score) {
    let analysis = searcher.search(game, limits);
    (analysis.best_move().unwrap(), analysis.score().unwrap())
}

#[test]
fn every_mate_score_holds_against_exhaustive_search() {
    const EMPTY_POINTS: usize = 9;
    let (mut rng, mut searcher) = (Rng::with_seed(1), Searcher::new(1, 1).unwrap());
    let mut long_proofs = 0;
    for rule in Rule::ALL.into_iter().chain([Rule::Renju]).cycle().take(600) {
        let game = random_position(&mut rng, rule, 6, 36 - EMPTY_POINTS, false);
        if game.board().vacant_points().count() > EMPTY_POINTS + 1 {
            continue;
        }
        let (point, score) = best(&mut searcher, &game, &Limits::default().depth(12));
        let (slow, mover, known) = (Reference::of(&game), game.side_to_move(), &mut HashMap::new());
        if score.is_win() {
            assert_eq!(slow.result_of(point, mover, known), 1, "{point} in {game:?}");
        } else if score.is_loss() {
            assert_eq!(slow.result(mover, known), -1, "{game:?}");
        }
        long_proofs += usize::from(score.plies_to_end() > Some(3));
    }
    assert!(long_proofs >= 10, "only {long_proofs} proofs were worth checking");
}

#[test]
fn an_announced_win_comes_in_time_against_any_defence() {
    let mut rng = Rng::with_seed(2);
    let mut searcher = Searcher::new(1, 1).unwrap();
    let (limits, mut wins) = (Limits::default().nodes(3000), 0);
    for rule in Rule::ALL.into_iter().cycle().take(60) {
        let mut game = random_position(&mut rng, rule, 11, 22, false);
        let attacker = game.side_to_move();
        let Some(plies) = Some(best(&mut searcher, &game, &limits).1).filter(|s| s.is_win()) else {
            continue;
        };
        let announced_end = game.history().len() + plies.plies_to_end().unwrap() as usize;
        while game.outcome().is_none() {
            assert!(game.history().len() < announced_end, "{plies:?} was too hopeful: {game:?}");
            let strays = game.side_to_move() != attacker && rng.u8(..4) == 0;
            let random = rng.choice(game.legal_moves()).filter(|_| strays);
            game.play(random.unwrap_or_else(|| best(&mut searcher, &game, &limits).0)).unwrap();
        }
        assert_eq!(game.outcome().unwrap().winner, Some(attacker), "{game:?}");
        wins += usize::from(plies.plies_to_end() > Some(5));
    }
    assert!(wins >= 5, "only {wins} wins were worth playing out");
}

/// Whether the node at the horizon after a move, which threatens nothing, is found to be won.
fn loses_at_the_horizon(game: &Gomoku, point: Point) -> bool {
    let limits = Limits { only: vec![point], ..Limits::default().depth(1) };
    best(&mut Searcher::new(1, 1).unwrap(), game, &limits).1.is_loss()
}

#[test]
fn the_trainer_knows_which_wins_the_horizon_finds() {
    let (mut rng, mut wins, mut others) = (Rng::with_seed(3), 0, 0);
    for rule in Rule::ALL.into_iter().cycle().take(300) {
        let game = random_position(&mut rng, rule, 11, 24, false);
        let (point, mut after) = (rng.choice(game.legal_moves()).unwrap(), game.clone());
        after.play(point).unwrap();
        let board = after.board();
        if board.needs_judgement() && board.parries().is_none() {
            let is_won = has_quick_win(board);
            assert_eq!(is_won, loses_at_the_horizon(&game, point), "{after:?}");
            *if is_won { &mut wins } else { &mut others } += 1;
        }
    }
    assert!(wins >= 10 && others >= 10, "{wins} wins and {others} others");
}

#[test]
fn a_win_by_fours_goes_on_through_one_that_builds_nothing_yet() {
    let game = position(Rule::Freestyle, "a7b3a3d3c5c2e9f6c7d5d6");
    assert!(loses_at_the_horizon(&game, game.parse_move("d8").unwrap()));
}

#[test]
fn an_open_three_is_parried_at_every_limit() {
    let game = position(Rule::Freestyle, "h8a1i8a15j8");
    let limits = (1..=6).map(|depth| Limits::default().depth(depth));
    for limits in limits.chain([1, 2, 50].map(|nodes| Limits::default().nodes(nodes))) {
        let (point, _) = best(&mut Searcher::new(1, 1).unwrap(), &game, &limits);
        assert!(["g8", "k8"].contains(&point.to_string().as_str()), "{point}");
    }
}

#[test]
fn white_wins_by_forcing_a_foul_which_black_does_not_play() {
    let mut searcher = Searcher::new(1, 1).unwrap();
    let limits = Limits::default().depth(3);
    let mut game = position(Rule::Renju, "h8f6f7h7g2/g3g4g5/w");
    let (four, score) = best(&mut searcher, &game, &limits);
    assert_eq!((four.to_string().as_str(), score), ("g6", Score::win_in(3)));
    game.play(four).unwrap();
    let (answer, score) = best(&mut searcher, &game, &limits);
    assert!(game.legal_moves().contains(&answer) && score == Score::loss_in(2), "{answer}");
}

#[test]
fn a_lost_side_takes_the_longest_way() {
    // Black has two open threes. White's one four puts the end off by two plies.
    let game = position(Rule::Freestyle, "h8i8j8h12i12j12e1/a1b1c1/w");
    let (_, at_once) = best(&mut Searcher::new(1, 1).unwrap(), &game, &Limits::default().depth(6));
    assert_eq!(at_once, Score::loss_in(4));
    let game = position(Rule::Freestyle, "h8i8j8h12i12j12f1/a1b1c1/w");
    let (four, later) = best(&mut Searcher::new(1, 1).unwrap(), &game, &Limits::default().depth(6));
    assert_eq!((four.y(), later), (0, Score::loss_in(6)));
}

#[test]
fn black_fouls_only_when_nothing_else_is_left() {
    let variant = Rule::Renju.variant(6).unwrap();
    let game = Gomoku::parse(
        variant,
        "a1b1c1e1f1 c2d2 a3b3e3f3 c4d4 a5b5e5f5 c6d6/a2b2e2f2 c3d3 a4b4e4f4 c5d5 a6b6e6f6/b",
    );
    let game = game.unwrap();
    assert!(game.legal_moves().is_empty() && game.outcome().is_none());
    let (point, score) =
        best(&mut Searcher::new(1, 1).unwrap(), &game, &Limits::default().depth(2));
    assert_eq!((point.to_string().as_str(), score), ("d1", Score::loss_in(1)));
}

#[test]
fn a_quiet_root_is_called_lost_only_after_its_far_moves_are_tried() {
    let far_nodes = |text| {
        let game = position(Rule::Freestyle, text);
        let analysis = Searcher::new(1, 1).unwrap().search(&game, &Limits::default().depth(6));
        assert_eq!(analysis.root_nodes.len(), game.board().vacant_points().count());
        let far = analysis.root_nodes.iter().find(|(point, _)| point.to_string() == "h15");
        (analysis.score().unwrap().is_loss(), far.unwrap().1 > 0)
    };
    assert_eq!(far_nodes("h8i9"), (false, false));
    assert_eq!(far_nodes("c3d3e4e5j9k9l10l11/o1/w"), (true, true));
}
