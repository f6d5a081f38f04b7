"""A run: rounds of self-play, after each of which the net learns from the latest games."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass

from torch import Tensor

from .learner import Learner
from .model import Model
from .selfplay import Log, Room, Style, Totals

WARM_UP = 0.2
"""The share of the time in which the learning rate climbs. Until then the samples are too few."""
PLAYING = 0.97
"""The share of the time in which games are played. The rest lets the net catch up with them."""
LATEST = 0.7
"""The share of the samples that is learnt from. The older ones came from a weaker net."""
LAST_ROUNDS_STEPS = 200


@dataclass(frozen=True)
class Recipe:
    styles: dict[Style, float]
    """Each with its share of the time."""
    rate: float
    """The highest learning rate."""
    decay: float
    reuse: float
    """How many samples are drawn for each new one."""
    round_seconds: float
    batch: int = 16_384


@dataclass(frozen=True)
class Progress:
    seconds: float
    totals: Totals
    value_loss: float
    policy_loss: float
    weights: Tensor


def learning_rate(highest: float, done: float) -> float:
    return highest * max(min(done / WARM_UP, (1 - done) / (1 - WARM_UP)), 0)


def run(model: Model, log: Log, recipe: Recipe, seconds: float) -> Iterator[Progress]:
    """Trains the model's net, and reports after each round."""
    rooms = {Room(model.kernels, style): share for style, share in recipe.styles.items()}
    learner = Learner(model, log, recipe.batch, recipe.decay)
    average, start, learnt = learner.optimiser.average, time.monotonic(), 0
    while (done := (time.monotonic() - start) / seconds) < 1:
        plays = done < PLAYING and log.totals().plies < log.capacity
        if plays:
            model.publish(average)
            for room, share in rooms.items():
                room.play(log, share * recipe.round_seconds)
        totals = log.totals()
        if totals.samples < recipe.batch:
            continue
        fresh, learnt = totals.samples - learnt, totals.samples
        steps = math.ceil(recipe.reuse * fresh / recipe.batch) if plays else LAST_ROUNDS_STEPS
        if steps > 0:
            latest = range(int((1 - LATEST) * totals.samples), totals.samples)
            rate = learning_rate(recipe.rate, (time.monotonic() - start) / seconds)
            value_loss, policy_loss = learner.learn(latest, steps, rate).tolist()
            yield Progress(time.monotonic() - start, totals, value_loss, policy_loss, average)
