"""The three computations of a net must agree: the kernels', the trainer's and the engine's."""

import json
import subprocess
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import pytest
import torch
from games import Sample

from sanqi_gpu import recipes
from sanqi_gpu.gomoku.net import GomokuModel
from sanqi_gpu.learner import Learner
from sanqi_gpu.library import ROOT
from sanqi_gpu.model import Model
from sanqi_gpu.net_file import NetError
from sanqi_gpu.selfplay import Log, Room
from sanqi_gpu.xiangqi.net import XiangqiModel

POINTS_PER_LOGIT = 200
SAMPLES = 160


@dataclass(frozen=True)
class Played:
    net: Path
    model: Model
    log: Log
    samples: torch.Tensor
    """Some from all over the log."""

    def appraisals(self) -> list[tuple[float, dict[int, float]]]:
        """Self-play's own value of each sample, and its policy by move."""
        width = self.model.predict(self.log.plies, self.samples[:1]).policies.shape[1]
        rows = torch.full((len(self.samples), 1 + 2 * width), -1.0, device=self.samples.device)
        self.model.kernels.call("appraise", self.log.plies, self.samples, len(rows), rows)
        return [
            (
                value,
                {
                    int(move): logit
                    for move, logit in zip(rest[::2], rest[1::2], strict=True)
                    if move >= 0
                },
            )
            for value, *rest in rows.tolist()
        ]


@pytest.fixture(scope="module", params=["gomoku", "xiangqi"])
def played(request: pytest.FixtureRequest, device: torch.device) -> Played:
    net = ROOT / "nets" / f"{request.param}.net"
    is_gomoku = request.param == "gomoku"
    model = GomokuModel(net, device) if is_gomoku else XiangqiModel(net, device)
    styles = (recipes.gomoku if is_gomoku else recipes.xiangqi)(seed=1, nodes=20).styles
    log = Log(1 << 20, device)
    model.publish()
    for style in styles:
        room, wanted = (
            Room(model.kernels, replace(style, detour_percent=15)),
            log.totals().samples + 3 * SAMPLES / len(styles),
        )
        while log.totals().samples < wanted:
            room.play(log, seconds=0)
    spread = torch.linspace(0, log.totals().samples - 1, SAMPLES).long()
    return Played(net, model, log, log.samples[spread])


def ask(engine: Path, *arguments: str | Path) -> dict[str, Any]:
    return json.loads(subprocess.check_output([engine, *arguments, "--json"]))


def test_self_play_computes_what_the_trainer_does(played: Played) -> None:
    # Xiangqi mirrors every other sample.
    prediction = played.model.predict(played.log.plies, played.samples.repeat_interleave(2))
    twins = zip(prediction.values[::2].tolist(), prediction.policies[::2].tolist(), strict=True)
    for (value, policy), (exact, logits) in zip(played.appraisals(), twins, strict=True):
        assert value == pytest.approx(exact, abs=0.05, rel=0.01)
        assert list(policy.values()) == pytest.approx(logits[: len(policy)], abs=0.15, rel=0.01)


def test_the_engine_accepts_the_games_and_has_the_same_opinion(
    played: Played, engine: Path
) -> None:
    for ply, (value, policy) in zip(played.samples.tolist(), played.appraisals(), strict=True):
        sample = Sample.at(played.log, ply)
        opinion = ask(engine, "eval", *sample.arguments())
        assert opinion["score"]["cp"] == pytest.approx(value * POINTS_PER_LOGIT, abs=10, rel=0.01)
        logits = {sample.write(move): logit for move, logit in policy.items()}
        ordered = [logits[move] for move in opinion["moves"] if move in logits]
        assert ordered
        assert all(earlier > later - 0.2 for earlier, later in pairwise(ordered)), (
            sample.arguments()
        )


def test_targets_follow_the_values(played: Played) -> None:
    prediction = played.model.predict(played.log.plies, played.samples)
    value_loss, policy_loss = prediction.losses().tolist()
    assert value_loss < prediction.targets.var().item() / 2
    assert policy_loss < 2.5


def test_a_net_is_exported_as_it_was_read(played: Played, tmp_path: Path) -> None:
    net = tmp_path / "exported.net"
    net.write_bytes(played.model.export())
    assert type(played.model)(net, played.samples.device).export() == net.read_bytes()


def test_a_net_learns_and_the_engine_loads_it(played: Played, engine: Path, tmp_path: Path) -> None:
    model, log = type(played.model)(played.net, played.samples.device), played.log
    few = log.samples[:16]
    before = model.predict(log.plies, few).losses()
    Learner(model, log, batch=16).learn(range(len(few)), steps=20, rate=0.0003)
    after = model.predict(log.plies, few)
    assert (after.losses() < before).all()

    net = tmp_path / "learnt.net"
    net.write_bytes(model.export())
    opinion = ask(engine, "eval", "--net", net, *Sample.at(log, int(few[0])).arguments())
    assert opinion["score"]["cp"] == pytest.approx(
        after.values[0].item() * POINTS_PER_LOGIT, abs=10, rel=0.01
    )


def test_a_bad_net_is_refused_with_the_cause(tmp_path: Path, device: torch.device) -> None:
    file = (ROOT / "nets" / "gomoku.net").read_bytes()
    for content, cause in [
        (b"", "no whole gomoku net"),
        (file[:-100], "no whole gomoku net"),
        ((ROOT / "nets" / "xiangqi.net").read_bytes(), "no whole gomoku net"),
        (file[:100] + bytes([file[100] ^ 1]) + file[101:], "damaged"),
        (GomokuModel.FORMAT.encode(torch.zeros(5)), "older shape"),
    ]:
        (tmp_path / "bad.net").write_bytes(content)
        with pytest.raises(NetError, match=cause):
            GomokuModel(tmp_path / "bad.net", device)
