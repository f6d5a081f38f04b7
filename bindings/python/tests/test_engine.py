import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

import pytest

from sanqi import Analysis, Engine, Game, Score, TableResult

OPEN_THREE = "h8a1i8a15j8o1"


@pytest.mark.parametrize("rule", ["renju", "xiangqi", "jiaqi"])
def test_a_search_reports_each_depth_and_repeats_after_clear(rule: str) -> None:
    engine, game, depths = Engine(), Game(rule), list[int]()
    game.play(game.legal_moves()[20])
    found = engine.search(game, depth=3, multipv=2, on_depth=lambda it: depths.append(it.depth))
    assert depths == [1, 2, 3] and len(found.lines) == 2
    assert found.move in game.legal_moves()
    engine.clear()
    again = engine.search(game, depth=3, multipv=2)
    assert (again.lines, again.nodes) == (found.lines, found.nodes)
    assert pickle.loads(pickle.dumps(found)) == found


def test_a_search_keeps_to_the_moves_given() -> None:
    found = Engine(threads=2).search(Game("xiangqi"), depth=2, moves=["a0a1"], notation="wxf")
    assert found.move == "R9+1"


def test_a_finished_game_has_no_move() -> None:
    found = Engine().analyze(Game("freestyle", OPEN_THREE + "k8o15l8"), depth=2)
    assert (found.move, found.score, found.pv) == (None, None, [])


def test_another_thread_runs_during_a_search_and_stops_it() -> None:
    engine, game, started, found = Engine(), Game("xiangqi"), threading.Event(), list[Analysis]()
    thread = threading.Thread(
        target=lambda: found.append(engine.search(game, on_depth=lambda _: started.set()))
    )
    thread.start()
    started.wait()
    with pytest.raises(RuntimeError, match="busy"):
        engine.clear()
    engine.stop()
    thread.join()
    assert found[0].move in game.legal_moves()


ENDLESS: list[Callable[[Engine], object]] = [
    lambda engine: engine.search(Game("xiangqi")),
    lambda engine: engine.solve(Game("xiangqi"), nodes=10**15),
    lambda engine: engine.review(Game("xiangqi", "startpos moves h2e2 h9g7"), nodes=10**15),
]


@pytest.fixture
def ctrl_c() -> Iterator[None]:
    """A shell starts its background jobs with the signal ignored."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.mark.usefixtures("ctrl_c")
@pytest.mark.parametrize("task", ENDLESS)
def test_ctrl_c_ends_a_task_and_leaves_the_engine_fit(task: Callable[[Engine], object]) -> None:
    engine = Engine()
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        task(engine)
    assert engine.search(Game("xiangqi"), depth=2).depth == 2


def test_an_exception_in_the_listener_ends_the_search() -> None:
    with pytest.raises(ZeroDivisionError):
        Engine().search(Game("jiaqi"), on_depth=lambda _: 1 / 0)


def test_a_win_is_solved_and_its_loss_reviewed() -> None:
    engine, game = Engine(), Game("freestyle", "h8h3i8i3j8j3")
    solution = engine.solve(game, attack="fours")
    assert (solution.verdict, len(solution.pv)) == ("win", 3)
    game.play("a8")
    review = engine.review(game, start=7, nodes=500)
    assert [(it.ply, it.move, it.best_score) for it in review.moves] == [(7, "a8", Score(mate=2))]
    assert review.moves[0].better[0] in ("g8", "k8")
    assert list(review.annotated.main_line())[-1].comment


def test_scores_are_ordered_by_the_movers_liking() -> None:
    scores = [Score(mate=-1), Score(mate=-5), Score(-30), Score(9), Score(mate=4), Score(mate=1)]
    assert all(worse < better for worse, better in pairwise(scores))
    assert " ".join(map(str, scores)) == "-M1 -M5 -30 +9 +M4 +M1"


def test_a_loaded_net_outlives_other_games_and_pickling(checkout: Path) -> None:
    engine, game = Engine(hash_mb=2), Game("xiangqi")
    built_in = engine.search(game, depth=3).lines
    engine.load_net("xiangqi", checkout / "nets/xiangqi-simple.net")
    engine.search(Game("jiaqi"), depth=1)
    loaded = engine.search(game, depth=3).lines
    assert built_in != loaded == pickle.loads(pickle.dumps(engine)).search(game, depth=3).lines


def test_tables_are_probed_and_guide_the_search(checkout: Path, tmp_path: Path) -> None:
    engine, game = Engine(), Game("xiangqi", "4k4/9/9/9/9/9/P8/9/9/3K5 w")
    assert engine.probe(game) is None
    engine.load_tables(checkout / "tests/released/tables")
    twin = pickle.loads(pickle.dumps(engine))
    assert twin.probe(game) == TableResult("win", 19)
    assert twin.search(game, depth=1).score == Score(mate=10)
    assert twin.probe(Game("renju")) is None
    with pytest.raises(ValueError, match="holds no endgame table"):
        engine.load_tables(tmp_path)


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: Engine(threads=0), "threads must be a whole number from 1 to 256, not 0"),
        (lambda: Engine(hash_mb=10**9), "hash must be"),
        (lambda: Engine().search(Game("renju"), nodes=-1), "nodes must be"),
        (lambda: Engine().search(Game("renju"), level=11), "level must be"),
        (lambda: Engine().search(Game("xiangqi"), moves=["a0a5"]), "move 'a0a5'"),
        (lambda: Engine().solve(Game("xiangqi"), attack="fours"), "no attack by fours"),
        (lambda: Engine().load_net("renju", b"weights"), "not a sanqi net"),
    ],
)
def test_bad_input_is_refused_with_the_reason(call: Callable[[], object], reason: str) -> None:
    with pytest.raises(ValueError, match=reason):
        call()


def test_only_a_game_can_be_searched() -> None:
    with pytest.raises(TypeError, match="expected a Game, not str"):
        Engine().search("startpos")  # type: ignore[arg-type]
