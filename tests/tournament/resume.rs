//! Runs that are interrupted, continued or split.

use std::process::{Child, Stdio};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::{GOMOKU, Workspace, mocks};

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    for _ in 0..3000 {
        if condition() {
            return;
        }
        thread::sleep(Duration::from_millis(10));
    }
    panic!("it never happened");
}

impl Workspace {
    /// Every process that a mock noted must end. One that nobody has reaped counts as ended.
    #[track_caller]
    pub fn assert_no_engine_is_left(&self) {
        let pids = self.read("pids").trim().replace('\n', ",");
        wait_until(|| {
            let states = self.command(&format!("ps -o stat= -p {pids}")).output().unwrap().stdout;
            String::from_utf8_lossy(&states).split_whitespace().all(|it| it.starts_with('Z'))
        });
    }

    /// Starts a match that finishes three games, and hangs in the fourth.
    fn start_stalling(&self) -> (Child, String) {
        let arguments = format!("{GOMOKU} --depth 1 --games 6 -j 1 {}", mocks(&["stall", "fair"]));
        self.write("stall", "");
        let mut command = self.command(&format!("./sanqi {arguments}"));
        let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        wait_until(|| {
            self.path("hanging").exists() && self.read("out/games.jsonl").lines().count() == 3
        });
        std::fs::remove_file(self.path("stall")).unwrap();
        (child, arguments)
    }
}

#[test]
fn an_interrupted_run_leaves_no_engine_and_continues_where_it_was() {
    for (signal, status) in [(Signal::INT, Some(1)), (Signal::TERM, Some(1)), (Signal::KILL, None)]
    {
        let workspace = Workspace::new();
        let (mut child, arguments) = workspace.start_stalling();
        workspace.refuse(&arguments, 1, "another match is running in this folder");
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().code(), status);
        workspace.assert_no_engine_is_left();

        let finished = workspace.read("out/games.jsonl");
        workspace.write("out/games.jsonl", &format!("{finished}{{\"number\":4,\"first\":\"fa"));
        assert_eq!(workspace.json("rate out")["games"], 3);
        assert!(workspace.succeed(&arguments).ends_with("Forfeits: none\nGames: 6\n"));
        assert!(workspace.read("out/games.jsonl").starts_with(&finished));
        assert_eq!(workspace.column("number"), [1, 2, 3, 4, 5, 6]);
    }
}

#[test]
fn a_folder_is_continued_only_under_its_own_settings() {
    let workspace = Workspace::new();
    let arguments = format!("{GOMOKU} --games 2 {}", mocks(&["a", "b"]));
    workspace.succeed(&format!("{arguments} --depth 1"));
    let games = workspace.read("out/games.jsonl");
    workspace.succeed(&format!("{arguments} --depth 1 -j 3"));
    workspace.refuse(
        &format!("{arguments} --depth 2"),
        1,
        "engines[0].limits.depth is 1 there, not 2",
    );
    workspace.write("openings.txt", "a1\nb1\nc1\n");
    workspace.refuse(&format!("{arguments} --depth 1"), 1, "different settings: openings.checksum");
    assert_eq!(workspace.read("out/games.jsonl"), games);
}

#[test]
#[ignore = "needs GNU parallel"]
fn shards_under_gnu_parallel_play_the_same_games_as_one_run() {
    let workspace = Workspace::new();
    let engines = mocks(&["a", "b {}", "corner"]);
    let arguments =
        format!("--game caro --size 9 --openings openings.txt --depth 1 --games 6 {engines}");
    workspace.succeed(&format!("match {arguments} --out whole"));
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/match-parallel.sh");
    let mut command = workspace.command(&format!("'{script}' 4 'my shards' {arguments}"));
    let output = command.env("SANQI", "./sanqi").env("HOME", workspace.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(output.stdout.ends_with(b"Games: 18\n"));

    let mut merged: Vec<_> =
        (1..=4).flat_map(|it| workspace.games(&format!("my shards/{it}"))).collect();
    merged.sort_by_key(|game| game["number"].as_u64());
    let essence = |game: &serde_json::Value| {
        ["number", "first", "second", "moves"].map(|it| game[it].clone())
    };
    assert!(merged.iter().map(essence).eq(workspace.games("whole").iter().map(essence)));
}
