//! What the search finds, and the evaluation that it rests on.

use super::{for_each_double_check, for_each_random_position, game, search};
use crate::game::Game;
use crate::search::{Analysis, Bound, Limits, Score, Searcher, Signals, Worker};
use crate::simd::{InstructionSet, dispatch};
use crate::xiangqi::Xiangqi;
use crate::xiangqi::eval::Evaluator;
use crate::xiangqi::eval::net::Net;
use crate::xiangqi::search::Search;

fn best(text: &str, depth: u32) -> (String, Score) {
    let analysis = search(&game(text), &Limits::default().depth(depth));
    (analysis.best_move().unwrap().to_string(), analysis.score().unwrap())
}

#[test]
fn a_chariot_mates_a_bare_king_by_a_line_that_the_referee_accepts() {
    let mut game = game("5k3/9/9/9/9/9/9/9/9/R2K5 b");
    let line = search(&game, &Limits::default().depth(12)).lines.remove(0);
    assert!(line.score.is_loss());
    line.moves.iter().for_each(|&mv| game.play(mv).unwrap());
    assert_eq!(line.score.plies_to_end(), Some(line.moves.len() as u32));
    assert_eq!(game.outcome().unwrap().result(), "1-0");
}

#[test]
fn several_threads_answer_at_the_depth_asked_for_with_every_line() {
    let mut searcher = Searcher::new(1, 4).unwrap();
    for depth in (1..=8).cycle().take(40) {
        let analysis =
            searcher.search(&Xiangqi::default(), &Limits::default().depth(depth).lines(2));
        assert_eq!((analysis.depth, analysis.lines.len()), (depth, 2));
        assert!(analysis.lines.iter().all(|line| line.bound == Bound::Exact));
    }
}

#[test]
fn the_lines_of_a_search_that_is_cut_off_are_in_order() {
    let mut searcher = Searcher::new(1, 1).unwrap();
    for nodes in (500..6_000).step_by(100) {
        searcher.clear();
        let lines =
            searcher.search(&Xiangqi::default(), &Limits::default().nodes(nodes).lines(4)).lines;
        assert!(lines.is_sorted_by_key(|line| -line.score), "{lines:?} after {nodes} nodes");
    }
}

#[test]
fn a_quiet_mate_is_seen_behind_a_checking_sacrifice() {
    let text = "2b1ka3/4a4/4b4/9/1c7/8R/r3P4/9/2nrAC3/2BAKR3 b";
    assert_eq!(best(text, 9), ("d1e1".into(), Score::win_in(3)));
}

#[test]
fn a_first_win_is_told_at_once_but_the_last_depth_settles_its_length() {
    let game = game("3ak4/4a4/9/9/9/9/9/9/9/R2K5 w");
    let (limits, signals) = (Limits::default().nodes(3_000_000), Signals::default());
    let wins = |analysis: &Analysis<_>| analysis.score().is_some_and(Score::is_win);
    let first = Searcher::new(1, 1).unwrap().search_until(&game, &limits, &signals, wins);
    assert!(wins(&first) && first.lines[0].bound == Bound::Lower, "{first:?}");
    let last = Searcher::new(1, 1).unwrap().search(&game, &Limits::default().depth(first.depth));
    assert_eq!(last.lines[0].bound, Bound::Exact);
}

#[test]
fn the_victim_of_a_chase_claims_the_win() {
    let text = "3k4n/9/9/9/9/9/9/9/9/4K2R1 w moves h0i0 i9h7 i0h0 h7i9 h0i0 i9h7 i0h0";
    assert_eq!(best(text, 6), ("h7i9".into(), Score::win_in(1)));
}

#[test]
fn a_losing_side_does_not_check_a_third_time_round() {
    let text = "4k4/R8/9/9/9/9/9/5r3/7r1/3K5 w moves a8a9 e9e8 a9a8 e8e9 a8a9 e9e8";
    let only_the_check = vec![game(text).parse_move("a9a8").unwrap()];
    let limits = Limits { only: only_the_check, ..Limits::default().depth(6) };
    assert_eq!(search(&game(text), &limits).score(), Some(Score::loss_in(2)));
}

#[test]
fn a_second_occurrence_is_no_mate() {
    let game = game("3aka3/4n4/9/9/9/9/2C6/9/6r2/3AK4 b");
    let score = search(&game, &Limits::default().depth(25).nodes(400_000)).score().unwrap();
    assert!(!score.is_mate(), "{score:?}");
}

#[test]
fn a_win_that_the_move_limit_cuts_short_is_a_draw() {
    let with_clock = |clock| best(&format!("4k4/9/9/9/9/9/9/9/9/R2K5 w - - {clock} 1"), 10).1;
    assert!(with_clock(0).is_win());
    assert_eq!(with_clock(119), Score::DRAW);
}

#[test]
fn a_stalemate_is_seen_at_every_depth() {
    for depth in 1..=6 {
        assert_eq!(best("3k5/9/4P4/9/9/9/9/9/9/5K3 w", depth).1, Score::win_in(1), "{depth}");
    }
}

#[test]
fn a_chariot_against_all_four_guards_is_a_draw() {
    for back_rank in ["R3K4", "R2AKA3", "R1BAKAB2"] {
        let (_, score) = best(&format!("3ak1b2/4a4/4b4/9/9/9/9/9/9/{back_rank} w"), 14);
        assert!(score.0.abs() <= 30, "{score:?}");
    }
    assert!(best("3ak4/4a4/9/9/9/9/9/9/9/R4K3 w", 8).1 > Score(200));
}

#[test]
fn any_position_gets_a_legal_line_however_few_the_nodes() {
    let mut searcher = Searcher::<Xiangqi>::new(1, 1).unwrap();
    for_each_random_position(3, |game| {
        let nodes = [1, 30, 600][game.history().len() % 3];
        let analysis = searcher.search(game, &Limits::default().nodes(nodes));
        assert_eq!(analysis.lines.is_empty(), game.legal_moves().is_empty());
        let mut game = game.clone();
        analysis.lines.iter().flat_map(|line| &line.moves).for_each(|&mv| game.play(mv).unwrap());
    });
}

#[test]
fn the_staged_moves_are_the_legal_ones_each_once() {
    let mut search = Search::new(None);
    let mut check = |game: &Xiangqi| {
        let (mut staged, mut legal) = (search.set_root(game, 1), game.legal_moves());
        staged.sort_by_key(|mv| (mv.from(), mv.to()));
        legal.sort_by_key(|mv| (mv.from(), mv.to()));
        assert_eq!(staged, legal, "{}", game.setup_text());
    };
    for_each_random_position(20, &mut check);
    for_each_double_check(2_000, &mut check);
}

#[test]
fn a_double_check_is_answered_by_the_screen_that_blocks_the_horse() {
    assert_eq!(best("3k5/9/9/9/5c3/5N3/9/3n5/4AK3/9 w", 4).0, "f4e2");
}

#[test]
fn updated_sums_equal_rebuilt_ones_on_every_instruction_set() {
    let net = Net::built_in();
    for instructions in InstructionSet::available() {
        let (mut game, mut rng) = (Xiangqi::default(), fastrand::Rng::with_seed(1));
        let mut evaluator = Evaluator::new(net.clone());
        evaluator.set_root(game.position.board());
        for _ in 0..3_000 {
            let goes_on = game.history().len() < 200 && rng.usize(..5) > 1;
            if let Some(mv) = rng.choice(game.legal_moves()).filter(|_| goes_on) {
                dispatch!(instructions, simd => evaluator.push(simd, game.position.board(), mv));
                game.play(mv).unwrap();
            } else if game.undo().is_some() {
                evaluator.pop();
            }
            if rng.usize(..3) == 0 {
                let updated =
                    dispatch!(instructions, simd => evaluator.points(simd, &game.position));
                assert_eq!(updated, net.evaluate(&game), "{instructions:?}");
            }
        }
    }
}

#[test]
fn a_net_without_weights_selects_the_hand_written_evaluation() {
    let mut searcher = Searcher::<Xiangqi>::new(1, 1).unwrap();
    searcher.set_net(Some(include_bytes!("../../../nets/xiangqi-simple.net"))).unwrap();
    let game = game("startpos moves b2b9");
    let analysis = searcher.search(&game, &Limits::default().depth(4));
    assert_eq!(analysis.best_move(), game.parse_move("a9b9").ok());
    assert_ne!(analysis.nodes, search(&game, &Limits::default().depth(4)).nodes);
}
