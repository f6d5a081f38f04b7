"""The three computations of a net must agree: the kernels', the trainer's and the engine's."""

import json
import subprocess
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import pytest
import torch
from games import Sample

from sanqi_gpu import recipes
from sanqi_gpu.description import ENGINE, Description
from sanqi_gpu.gomoku.net import GomokuModel
from sanqi_gpu.learner import Learner
from sanqi_gpu.library import ROOT
from sanqi_gpu.model import Model, Prediction
from sanqi_gpu.selfplay import Log, Room
from sanqi_gpu.xiangqi.net import XiangqiModel

POINTS_PER_LOGIT = 200
SAMPLES = 160


@dataclass(frozen=True)
class Played:
    net: Path
    model: Model
    weights: torch.Tensor
    log: Log
    samples: torch.Tensor
    """Some from all over the log."""

    def predict(self, samples: torch.Tensor) -> Prediction:
        return self.model.predict(self.weights, self.log.plies, samples)

    def appraisals(self) -> list[tuple[float, dict[int, float]]]:
        """Self-play's own value of each sample, and its policy by move."""
        width = self.predict(self.samples[:1]).policies.shape[1]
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
    model = (GomokuModel if is_gomoku else XiangqiModel)(Description(request.param, net), device)
    weights = model.description.weights().to(device)
    styles = (recipes.gomoku if is_gomoku else recipes.xiangqi)(seed=1, nodes=20).styles
    log = Log(1 << 20, device)
    model.publish(weights)
    for style in styles:
        room, wanted = (
            Room(model.kernels, style),
            log.totals().samples + 3 * SAMPLES / len(styles),
        )
        while log.totals().samples < wanted:
            room.play(log, seconds=0)
    spread = torch.linspace(0, log.totals().samples - 1, SAMPLES).long()
    return Played(net, model, weights, log, log.samples[spread])


def ask(*arguments: str | Path) -> dict[str, Any]:
    return json.loads(subprocess.check_output([ENGINE, *arguments, "--json"]))


def test_self_play_computes_what_the_trainer_does(played: Played) -> None:
    # Xiangqi mirrors every other sample.
    prediction = played.predict(played.samples.repeat_interleave(2))
    twins = zip(prediction.values[::2].tolist(), prediction.policies[::2].tolist(), strict=True)
    for (value, policy), (exact, logits) in zip(played.appraisals(), twins, strict=True):
        assert value == pytest.approx(exact, abs=0.05, rel=0.01)
        assert list(policy.values()) == pytest.approx(logits[: len(policy)], abs=0.15, rel=0.01)


def test_the_engine_accepts_the_games_and_has_the_same_opinion(played: Played) -> None:
    for ply, (value, policy) in zip(played.samples.tolist(), played.appraisals(), strict=True):
        sample = Sample.at(played.log, ply)
        opinion = ask("eval", *sample.arguments())
        assert opinion["score"]["cp"] == pytest.approx(value * POINTS_PER_LOGIT, abs=20, rel=0.01)
        logits = {sample.write(move): logit for move, logit in policy.items()}
        ordered = [logits[move] for move in opinion["moves"] if move in logits]
        assert ordered
        assert all(earlier > later - 0.2 for earlier, later in pairwise(ordered)), (
            sample.arguments()
        )


def test_targets_follow_the_values(played: Played) -> None:
    prediction = played.predict(played.samples)
    value_loss, policy_loss = prediction.losses().tolist()
    assert value_loss < prediction.targets.var().item() / 2
    assert policy_loss < 2.5


def test_a_net_is_exported_as_it_was_read(played: Played) -> None:
    assert played.model.description.encode(played.weights) == played.net.read_bytes()


def test_a_step_of_no_length_keeps_the_weights(played: Played) -> None:
    learner = Learner(played.model, played.log, batch=16, decay=1)
    learner.learn(range(16), steps=1, rate=0)
    assert played.model.description.encode(learner.optimiser.average) == played.net.read_bytes()


def test_a_net_learns_and_the_engine_reads_it(played: Played, tmp_path: Path) -> None:
    model, log = played.model, played.log
    few, learner = log.samples[:16], Learner(model, log, batch=16, decay=0)
    learner.learn(range(len(few)), steps=20, rate=0.0001)
    after = model.predict(learner.optimiser.average, log.plies, few)
    assert (after.losses() < played.predict(few).losses()).all()

    net = tmp_path / "learnt.net"
    net.write_bytes(model.description.encode(learner.optimiser.average))
    stored = Description(played.net.stem, net).weights().to(few.device)
    torch.testing.assert_close(stored, learner.optimiser.average, atol=0.008, rtol=0)
