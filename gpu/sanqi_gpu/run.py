"""A run: rounds of self-play, after each of which the net learns from the latest games."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass

from .learner import Learner
from .model import Model
from .selfplay import Log, Room, Style, Totals

WARM_UP = 0.05
"""The share of the time in which the learning rate climbs."""
PLAYING = 0.93
"""The share of the time in which games are played. The rest lets the net catch up with them."""
LATEST = 0.6
"""The share of the samples that is learnt from. The older ones came from a weaker net."""
LAST_ROUNDS_STEPS = 200


@dataclass(frozen=True)
class Recipe:
    styles: dict[Style, float]
    """Each with its share of the time."""
    rate: float
    """The highest learning rate."""
    reuse: float
    """How many samples are drawn for each new one."""
    batch: int = 16_384
    round_seconds: float = 1


@dataclass(frozen=True)
class Progress:
    seconds: float
    totals: Totals
    value_loss: float
    policy_loss: float


def learning_rate(highest: float, done: float) -> float:
    return highest * min(done / WARM_UP, (1 + math.cos(math.pi * done)) / 2)


def run(model: Model, log: Log, recipe: Recipe, seconds: float) -> Iterator[Progress]:
    """Trains the model, and reports after each round."""
    rooms = {Room(model.kernels, style): share for style, share in recipe.styles.items()}
    learner = Learner(model, log, recipe.batch)
    start, learnt = time.monotonic(), 0
    while (done := (time.monotonic() - start) / seconds) < 1:
        plays = done < PLAYING and log.totals().plies < log.capacity
        if plays:
            model.publish()
            for room, share in rooms.items():
                room.play(log, share * recipe.round_seconds)
        totals = log.totals()
        if totals.samples < recipe.batch:
            continue
        fresh, learnt = totals.samples - learnt, totals.samples
        steps = math.ceil(recipe.reuse * fresh / recipe.batch) if plays else LAST_ROUNDS_STEPS
        if steps > 0:
            latest = range(int((1 - LATEST) * totals.samples), totals.samples)
            losses = learner.learn(latest, steps, learning_rate(recipe.rate, done)).tolist()
            yield Progress(time.monotonic() - start, totals, *losses)
