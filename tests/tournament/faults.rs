//! Engines that misbehave.

use crate::{GOMOKU, Workspace, XIANGQI, mocks};

/// Checks that `name` lost both games by `cause`, and that the record says why.
#[track_caller]
fn assert_forfeits(workspace: &Workspace, arguments: &str, name: &str, cause: &str, detail: &str) {
    let report = workspace.succeed(&format!("{arguments} --games 2 -j 1"));
    assert!(report.contains(&format!("Forfeits by {name}: 2 {cause}\n")), "{report}");
    assert_eq!(workspace.column("result"), ["0-1", "1-0"]);
    assert_eq!(workspace.column("reason"), [cause; 2]);
    for (game, number) in workspace.games("out").iter().zip(1..) {
        assert!(game["forfeit"]["detail"].as_str().unwrap().contains(detail), "{game}");
        let dialogue = workspace.read(&format!("out/faults/{number}.log"));
        assert!(dialogue.contains(detail) && dialogue.contains(&format!("== {name} ==")));
    }
}

#[test]
fn a_gomocup_engine_forfeits_each_game_by_its_fault_and_is_restarted() {
    for (habit, cause, detail) in [
        ("crash", "crash", "ended (exit status: 3) after saying 'out of stones'"),
        ("hang,movetime=10", "timeout", "no answer within 110 ms"),
        ("late,tc=0.05", "timeout", "no answer within 150 ms"),
        ("flood", "flood", "lines"),
        ("endless-line", "flood", "a line of more than"),
        ("rubbish", "rubbish", "no idea' where a move was due"),
        ("ramble,movetime=400", "rubbish", "printed 'wonder', and gave no answer"),
        ("error", "rubbish", "ERROR no net"),
        ("occupied", "illegal-move", "the point is taken"),
        ("outside", "illegal-move", "9,0, which is off the board"),
    ] {
        let workspace = Workspace::new();
        let arguments = format!("{GOMOKU} --depth 1 --margin 100 {}", mocks(&[habit, "fair"]));
        assert_forfeits(&workspace, &arguments, habit.split(',').next().unwrap(), cause, detail);
        workspace.assert_no_engine_is_left();
    }
}

#[test]
fn a_uci_engine_forfeits_each_game_by_its_fault() {
    for (habit, cause, detail) in [
        ("rubbish", "rubbish", "'banana', which is no move"),
        ("mutter,movetime=100", "rubbish", "printed 'let me see', and gave no answer"),
        ("illegal", "illegal-move", "played e0e5: "),
        ("none", "illegal-move", "gave no move"),
    ] {
        let engines = format!("--engine './x {habit},name=bad' --engine './x fair'");
        let arguments = format!("{XIANGQI} --depth 1 {engines}");
        assert_forfeits(&Workspace::new(), &arguments, "bad", cause, detail);
    }
}

#[test]
fn the_margin_of_a_clock_is_granted_once_a_game() {
    let arguments = format!("{GOMOKU} --depth 1 --margin 250 {}", mocks(&["slow,tc=0.05", "fair"]));
    assert_forfeits(&Workspace::new(), &arguments, "slow", "timeout", "no answer");
}

#[test]
fn an_engine_without_a_time_limit_cannot_hang_the_match() {
    let arguments =
        format!("{GOMOKU} --depth 1 --timeout 50 {}", mocks(&["hang", "fair,movetime=9000"]));
    assert_forfeits(&Workspace::new(), &arguments, "hang", "timeout", "within 50 ms");
}

#[test]
fn an_engine_that_leaves_between_games_forfeits_nothing() {
    let arguments = format!("{GOMOKU} --depth 1 --games 4 -j 1 {}", mocks(&["once", "fair"]));
    assert!(Workspace::new().succeed(&arguments).ends_with("Forfeits: none\nGames: 4\n"));
}

#[test]
fn forfeits_can_void_their_pair() {
    let engines = mocks(&["fair", "error,forfeits=void"]);
    let report = Workspace::new().json(&format!("{GOMOKU} --depth 1 --games 4 {engines}"));
    assert!(report["void_pairs"] == 2 && report["engines"][0]["wins"] == 0, "{report}");
}

#[test]
fn an_engine_that_cannot_start_ends_the_run_by_name_and_leaves_no_folder() {
    let workspace = Workspace::new();
    for (spec, problem) in [
        ("./missing", "./missing: No such file"),
        ("./g,dir=nowhere", "./g: there is no folder nowhere"),
        ("false", "ended (exit status: 1)"),
        ("./g refuse", "answered 'ERROR too large'"),
    ] {
        let arguments = format!("{GOMOKU} --depth 1 --engine ./g --engine 'cmd={spec},name=bad'");
        workspace.refuse(&arguments, 1, &format!("engine 'bad' cannot start: {problem}"));
    }
    let mute = format!("{GOMOKU} --depth 1 --startup 50 {}", mocks(&["mute", "fair"]));
    workspace.refuse(&mute, 1, "engine 'mute' cannot start: gave no answer within 50 ms");
    let no_net =
        format!("{XIANGQI} --depth 1 --engine ./sanqi,option.EvalFile=lost --engine ./sanqi");
    workspace.refuse(&no_net, 1, "engine 'sanqi' cannot start: said 'error: ");
    assert!(!workspace.path("out").exists());
}
