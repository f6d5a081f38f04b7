use super::{json_lines, sanqi, stderr, stdout};

#[test]
fn a_lead_is_scored_for_the_mover_with_every_move_in_order() {
    let opinion = |side: &str, net: &[&str]| {
        let position = format!("4k4/9/9/9/9/9/9/9/r8/R2K5 {side} moves");
        let run =
            sanqi("eval --game xiangqi --json --position", &[&[&*position], net].concat(), "");
        json_lines(&run.success()).remove(0)
    };
    assert_eq!(opinion("w", &[])["moves"][0], "a0a1");
    assert_eq!(opinion("b", &[])["moves"][0], "a1a0");
    let released = opinion("w", &["--net", "tests/released/xiangqi.net"]);
    assert_ne!(released["score"], opinion("w", &[])["score"]);

    let score = |position: &str| {
        let run = sanqi("eval --game freestyle --json --position", &[position], "").success();
        json_lines(&run)[0]["score"]["cp"].as_i64().unwrap()
    };
    assert!(score("h8i9h10/a1o15/b") > 200 && score("h8i9h10/a1o15/w") < -200);
}

#[test]
fn the_text_has_the_score_and_the_moves() {
    let run = sanqi("eval --game renju --position h8a1h9a3h10h7h11", &[], "").success();
    assert!(stdout(&run).starts_with("score ") && stdout(&run).ends_with("\nmoves h12\n"));
}

#[test]
fn a_bad_net_is_named() {
    for (net, cause) in [("README.md", "not a sanqi net file"), ("nets/xiangqi.net", "for xiangqi")]
    {
        let run = sanqi("eval --game renju --net", &[net], "").code(1);
        assert!(stderr(&run).contains(net) && stderr(&run).contains(cause), "{}", stderr(&run));
    }
}
