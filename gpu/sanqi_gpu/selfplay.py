"""Has the kernels play games, and keeps them on the device."""

from dataclasses import astuple, dataclass

import torch

from .library import Library, struct

PLY_BYTES = 12


@dataclass(frozen=True)
class Style:
    """How games are played and labelled. The kernels' struct has the fields in this order."""

    seed: int
    nodes: int
    """No iteration starts after this many."""
    branch_percent: int
    """The mean chance that a game goes on from a position inside its move's search."""
    variant: int
    balance: int
    """The largest score, for either side, that an opening may have."""
    resign: int
    """The score at which a game counts as won."""
    lookahead: float
    """The λ of TD(λ)."""
    blend: float
    """The result's share of each label."""


@dataclass(frozen=True)
class Totals:
    plies: int
    samples: int
    games: int
    draws: int
    nodes: int


class Log:
    """The games played so far. Those that would overfill it are dropped."""

    def __init__(self, capacity: int, device: torch.device) -> None:
        self.capacity = capacity
        self.plies = torch.empty(capacity, PLY_BYTES, dtype=torch.uint8, device=device)
        self.samples = torch.empty(capacity, dtype=torch.int32, device=device)
        self.counters = torch.zeros(5, dtype=torch.int64, device=device)

    def totals(self) -> Totals:
        return Totals(*self.counters.tolist())


class Room:
    """As many games of one style as the device can play at once."""

    def __init__(self, kernels: Library, style: Style) -> None:
        self.kernels, self.style = kernels, style
        seats, seat_bytes = torch.zeros(2, 1, dtype=torch.int32)
        kernels.call("count_seats", style.variant, seats, seat_bytes)
        shape = (int(seats), int(seat_bytes))
        self.seats = torch.zeros(shape, dtype=torch.uint8, device=kernels.device)

    def play(self, log: Log, seconds: float) -> None:
        """Goes on with the games. Each has at least one turn."""
        style = struct(*astuple(self.style))
        into = struct(log.plies, log.samples, log.counters, log.capacity)
        self.kernels.call("play", self.seats, len(self.seats), style, into, int(seconds * 1e6))
