use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::LazyLock;

use super::{Folder, number_after};

const TRAIN: &str = "train --game xiangqi --batch 128 --held-out 0.2 --threads 2";

/// A folder with some xiangqi games in the file `games`.
fn with_games() -> Folder {
    static GAMES: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let folder = Folder::new();
        folder
            .run("selfplay --game xiangqi --out games --games 60 --nodes 20 --seed 1 --threads 1");
        folder.read("games")
    });
    let folder = Folder::new();
    folder.write("games", &GAMES);
    folder
}

#[test]
fn a_trained_net_has_learnt_and_plays_and_can_be_trained_on() {
    let folder = with_games();
    let (output, progress) = folder.run(&format!("{TRAIN} games --out net --width 32 --epochs 4"));
    assert!(number_after("loss ", &output) < number_after("loss ", &progress) / 2.0, "{progress}");
    assert!(number_after("against float: ", &output) < 8.0, "{output}");
    let plot = String::from_utf8(folder.read("net.svg")).unwrap();
    assert!(plot.matches("stroke-width=\"2\"").count() == 4 && !plot.contains("NaN"), "{plot}");
    assert!(!folder.has("net.checkpoint"));

    folder.run("selfplay --game xiangqi --out more --games 1 --nodes 20 --net net");

    let (_, progress) =
        folder.run(&format!("{TRAIN} games --out same --init net --epochs 1 --rate 0"));
    assert_eq!(folder.read("same"), folder.read("net"));
    let kept = number_after("before training: held out ", &progress);
    assert!((kept / number_after("held out ", &output) - 1.0).abs() < 0.1, "{output}{progress}");

    let (_, progress) =
        folder.run(&format!("{TRAIN} games --out wide --init net --width 64 --epochs 1"));
    assert!(
        (number_after("before training: held out ", &progress) - kept).abs() < 2e-6,
        "{progress}"
    );
    assert!(folder.read("wide").len() > folder.read("net").len());
    folder.assert_refused(
        &format!("{TRAIN} games --out thin --init wide --width 32"),
        2,
        "at least that of --init",
    );
}

#[test]
fn a_policy_can_be_added_to_a_released_net_whose_value_stays_as_it_is() {
    let folder = with_games();
    folder.write("old", include_bytes!("../../released/xiangqi.net"));
    let (output, progress) =
        folder.run(&format!("{TRAIN} games --out new --init old --policy-only --epochs 3"));
    let held_out = |text: &str| {
        let losses = text.split_once(" held out ").unwrap().1;
        (number_after("", losses), number_after("(policy ", losses))
    };
    let (before, after) = (held_out(&progress), held_out(&output));
    assert!((after.0 - before.0).abs() < 2e-6 && after.1 < 0.95 * before.1, "{progress}");

    folder.run("selfplay --game jiaqi --out jiaqi --games 1 --nodes 20");
    folder.write("jiaqi.net", include_bytes!("../../../nets/jiaqi.net"));
    let jiaqi = "train --game jiaqi jiaqi --out net --init jiaqi.net --policy-only";
    folder.assert_refused(jiaqi, 1, "net has no policy");
}

#[test]
fn a_net_rescores_the_games_of_other_nets_but_not_its_own() {
    let folder = with_games();
    folder.write("own", include_bytes!("../../../nets/xiangqi.net"));
    folder.write("other", include_bytes!("../../released/xiangqi.net"));
    let loss = |options: &str| {
        let train = format!("{TRAIN} games --out new --epochs 1 --rate 0 --blend 0 {options}");
        number_after("before training: held out ", &folder.run(&train).1)
    };
    let searched = loss("--init own");
    assert!(searched > 1e-3 && (loss("--init own --rescore own") - searched).abs() < 2e-6);
    // With no lookahead, it differs from its labels only as it does from its mirror image.
    assert!(loss("--init other --rescore other") < 2e-4);
    assert!(loss("--init other --rescore other --lookahead 0.8") > 1e-3);
    folder.assert_refused(&format!("{TRAIN} games --out new --rescore games"), 1, "games");
    folder.assert_refused(&format!("{TRAIN} games --out own --rescore own"), 1, "own");
}

/// Kills a run that has done an epoch. One that ends before the signal comes is run again.
fn interrupt(folder: &Folder, train: &str, checkpoint: &str) {
    let is_interrupted = |_| {
        let mut child = folder.command(train).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().starts_with("epoch 1/")));
        child.kill().unwrap();
        child.wait().unwrap();
        folder.has(checkpoint)
    };
    assert!((0..20).any(is_interrupted));
}

#[test]
fn a_killed_run_resumes_to_the_very_same_net() {
    let folder = with_games();
    let train = format!("{TRAIN} games --width 32 --epochs 8 --resume");
    folder.run(&format!("{train} --out whole"));

    interrupt(&folder, &format!("{train} --out pieced"), "pieced.checkpoint");
    for (change, message) in [
        ("--rate 0.001", "--rate was 0.002, not 0.001"),
        ("games", "the data was 60 games with checksum"),
    ] {
        folder.assert_refused(&format!("{train} --out pieced {change}"), 1, message);
    }
    let (_, progress) = folder.run(&format!("{train} --out pieced"));
    assert!(progress.contains("resuming after epoch"), "{progress}");
    assert_eq!(folder.read("pieced"), folder.read("whole"));
    assert_eq!(folder.read("pieced.svg"), folder.read("whole.svg"));
}

#[test]
fn every_instruction_set_trains_the_same_net() {
    let folder = with_games();
    let train = |set: &str| {
        let mut command =
            folder.command(&format!("{TRAIN} games --out {set} --width 32 --epochs 1"));
        command.env("SANQI_SIMD", set).output().unwrap()
    };
    let refusal = String::from_utf8(train("mmx").stderr).unwrap();
    for set in refusal.trim().split_once("has only ").unwrap().1.split(", ") {
        assert!(train(set).status.success() && folder.read(set) == folder.read("scalar"), "{set}");
    }
}

#[test]
fn a_gomoku_net_learns_from_games_and_then_plays() {
    let folder = Folder::new();
    folder.run("selfplay --game renju --out games --games 120 --nodes 100 --seed 1 --threads 1");
    // So few games are overfitted within two epochs, so the measure is a net that hardly moved.
    let [untrained, trained] = [0.000_001, 0.002].map(|rate| {
        let options = "--epochs 1 --batch 64 --held-out 0.2 --threads 1";
        let train = format!("train --game gomoku games --out net --rate {rate} {options}");
        let (_, progress) = folder.run(&train);
        number_after("(policy ", progress.rsplit_once("held out").unwrap().1)
    });
    assert!(trained < 0.9 * untrained, "{trained} against {untrained}");
    let (played, _) = folder.run("selfplay --game renju --out more --games 2 --nodes 50 --net net");
    assert!(played.starts_with("2 games"), "{played}");
}

#[test]
fn bad_input_is_named_and_nothing_is_written() {
    let folder = with_games();
    let games = folder.read("games");
    folder.run(&format!("{TRAIN} games --out good --width 32 --epochs 1"));
    folder.run("selfplay --game jiaqi --out jiaqi --games 1 --nodes 20");
    folder.run("selfplay --game xiangqi --out none --games 0");
    folder.write("torn", &games[..games.len() - 1]);
    folder.write("short", &folder.read("good")[..100]);
    folder.write("stale.checkpoint", b"rubbish");
    for (arguments, status, message) in [
        ("--out net games torn", 1, "torn: the file is truncated after byte"),
        ("--out net good", 1, "good: not a sanqi self-play file"),
        ("--out net jiaqi", 1, "jiaqi: the file holds games of jiaqi, not xiangqi"),
        ("--out net missing", 1, "missing: "),
        ("--out net none", 1, "no positions to learn from"),
        ("--out net games --init short", 1, "short: the net file is truncated"),
        ("--out net games --init games", 1, "games: not a sanqi net file"),
        ("--out stale games --resume", 1, "stale.checkpoint exists and is not a checkpoint"),
        ("--out games games", 1, "the output is the input games"),
        ("--out good games --init good", 1, "the output is the input good"),
        ("--out jiaqi games", 1, "jiaqi exists and is not a net"),
        ("--out nowhere/net games", 1, "cannot write nowhere/net"),
        ("--out net games --width 33", 2, "the width must be"),
        ("--out net games --rate NaN", 2, "expected a number from 0 to 1"),
    ] {
        folder.assert_refused(&format!("{TRAIN} {arguments}"), status, message);
    }
    assert!(!folder.has("net"));
    assert_eq!(folder.read("games"), games);
}
