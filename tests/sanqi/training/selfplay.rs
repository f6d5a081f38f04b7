use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use super::{Folder, number_after};

const QUICK: &str = "selfplay --game xiangqi --nodes 30";

#[test]
fn every_game_plays_itself() {
    let folder = Folder::new();
    for game in ["freestyle", "renju", "xiangqi", "jiaqi"] {
        let (output, progress) = folder.run(&format!(
            "selfplay --game {game} --out {game} --games 3 --nodes 50 --detours 0.1 --threads 2"
        ));
        assert!(output.starts_with("3 games, "), "{output}");
        assert!(number_after("games, ", &output) >= 3.0, "{output}");
        assert!(progress.starts_with("0 games"), "{progress}");
    }
}

#[test]
fn a_killed_run_keeps_its_games_and_resumes() {
    let folder = Folder::new();
    folder.write("a", &[]);
    let mut command = folder.command(&format!("{QUICK} --out a --threads 2"));
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let length = || folder.0.path().join("a").metadata().unwrap().len() as usize;
    while length() < 3000 && child.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(5));
    }
    let seen = length();
    folder.assert_refused(&format!("{QUICK} --out a --games 1"), 1, "another `selfplay`");
    child.kill().unwrap();
    child.wait().unwrap();

    let games = number_after("", &folder.run(&format!("{QUICK} --out a --minutes 0")).0) + 2.0;
    let kept = folder.read("a");
    assert!(kept.len() >= seen);
    let (output, _) = folder.run(&format!("{QUICK} --out a --games {games}"));
    assert!(output.starts_with(&format!("{games} games")), "{output}");
    assert!(folder.read("a").starts_with(&kept));
}

#[test]
fn a_seed_decides_the_games_and_shards_add_up() {
    let folder = Folder::new();
    let play = |name: &str, seed: &str| {
        let (output, _) = folder.run(&format!("{QUICK} --out {name} --games 3 --threads 1 {seed}"));
        let (lines, _) = folder.run(&format!("corpus starts --game xiangqi --line 20 {name}"));
        (folder.read(name), number_after("games, ", &output), lines)
    };
    let (one, two) = (play("one", "--seed 1"), play("two", "--shard 2"));
    assert_eq!(play("again", "--shard 1").2, one.2);
    assert_ne!(one.2, two.2);
    assert_ne!(play("any", "").2, play("other", "").2);

    folder.write("both", &[one.0, two.0].concat());
    let (output, _) = folder.run(&format!("{QUICK} --out both --games 0"));
    assert!(output.starts_with(&format!("6 games, {} positions", one.1 + two.1)), "{output}");
}

#[test]
fn games_begin_from_the_starts_in_a_file_and_give_starts_in_turn() {
    let folder = Folder::new();
    let ending = "3k5/4a4/9/9/4P4/9/9/4C4/9/3AK1B2 b - - 0 1";
    folder.write("endings", format!("\u{feff}# Endings\r\n\r\n{ending}\r\n").as_bytes());
    folder.run(&format!("{QUICK} --out a --games 2 --starts endings --start-plies 0"));
    assert_eq!(folder.run("corpus starts --game xiangqi --line 0 a").0, format!("{ending}\n"));

    folder.run(&format!("{QUICK} --out b --games 12 --starts endings --start-share 0.5 --seed 1"));
    let (first, _) = folder.run("corpus starts --game xiangqi --line 0 b");
    let (random, given): (Vec<_>, _) = first.lines().partition(|line| line.contains('R'));
    assert!(random.len() > 1 && given.len() > 1, "{first}");
    let (late, _) = folder.run("corpus starts --game xiangqi --ending 20 b");
    for line in late.lines() {
        let board = line.split(' ').next().unwrap();
        assert!(board.matches(char::is_alphabetic).count() <= 20, "{line}");
    }
    let disputed = |gap| folder.run(&format!("corpus starts --game xiangqi --disputed {gap} b")).0;
    assert!(disputed(0.5).lines().count() < disputed(0.01).lines().count());

    folder.write("bad", b"h2e2\nh2h2\n");
    folder.assert_refused(&format!("{QUICK} --out c --starts bad"), 1, "line 2");
    assert!(!folder.has("c"));
}

#[test]
fn branches_add_positions_for_the_trainer_and_stay_out_of_shards() {
    let folder = Folder::new();
    let play = "selfplay --game renju --nodes 300 --games 2 --threads 1 --seed 1 --branch-every 20";
    let (output, _) = folder.run(&format!("{play} --branch-nodes 20 --out a"));
    let (shard, note) = folder.run("corpus pack a --out shards --json");
    assert!(note.contains("shards hold no branches"), "{note}");
    let packed = number_after("\"positions\":", &shard);
    assert!(number_after("games, ", &output) > 2.0 * packed, "{output}{shard}");
    assert!(folder.run("corpus pack a --out shards").1.contains("2 games had been packed"));

    let (_, progress) = folder.run("train --game renju --epochs 1 --held-out 0 --out net a");
    assert!(number_after("games: ", &progress) > packed, "{progress}");

    folder.assert_refused(
        "selfplay --game jiaqi --out b --branch-every 20",
        1,
        "grows no branches",
    );
    assert!(!folder.has("b"));
}

#[test]
fn files_that_are_not_its_own_are_left_alone() {
    let folder = Folder::new();
    folder.write("notes", b"my notes");
    folder.run("selfplay --game jiaqi --out jiaqi --games 1 --nodes 20");
    let jiaqi = folder.read("jiaqi");
    for (arguments, message) in [
        ("--game xiangqi --out notes", "notes: not a sanqi self-play file"),
        ("--game xiangqi --out jiaqi", "games of jiaqi of size 5, not xiangqi"),
        ("--game jiaqi --size 7 --out jiaqi", "not jiaqi of size 7"),
        ("--game xiangqi --out new --net notes", "notes: not a sanqi net file"),
    ] {
        folder.assert_refused(&format!("selfplay --games 2 {arguments}"), 1, message);
    }
    assert_eq!((folder.read("notes"), folder.read("jiaqi")), (b"my notes".to_vec(), jiaqi));
    assert!(!folder.has("new"));
}
