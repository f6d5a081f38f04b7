"""What the trainer needs to know about a game's net."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import prod

import torch
from torch import Tensor, nn

from .library import Library
from .net_file import NetError, NetFormat


@dataclass(frozen=True)
class Spec:
    """One tensor of a net."""

    shape: tuple[int, ...]
    scale: float
    """The integer that stands for 1 in the file."""
    clip: float
    """No weight gets larger than this, so that the engine's sums cannot overflow."""
    rate: float = 1
    """Multiplies the run's learning rate."""


@dataclass(frozen=True)
class Prediction:
    """What a net makes of some samples, and what it should."""

    values: Tensor
    """The logarithm of the odds that the side to move wins."""
    policies: Tensor
    """The logit of each move."""
    targets: Tensor
    best: Tensor
    """The place of the best move, or -1 if there is none to learn."""

    def losses(self) -> Tensor:
        """The squared error of the win rate, and the cross-entropy of the best move."""
        value = (self.values.sigmoid() - self.targets).square().mean()
        policy = nn.functional.cross_entropy(self.policies, self.best.long(), ignore_index=-1)
        return torch.stack([value, policy])


class Model(ABC):
    """The floating-point twin of the engine's net, with the kernels that play by it."""

    FORMAT: NetFormat

    def __init__(
        self, kernels: Library, specs: dict[str, Spec], weights: dict[str, Tensor]
    ) -> None:
        self.kernels = kernels
        self.specs = specs
        self.weights = {name: nn.Parameter(weights[name].to(kernels.device)) for name in specs}

    @abstractmethod
    def predict(self, plies: Tensor, samples: Tensor) -> Prediction:
        """Runs the net on some plies of a log."""

    @abstractmethod
    def publish(self) -> None:
        """Has self-play use the weights as they are now."""

    @torch.no_grad()
    def clip(self) -> None:
        for name, spec in self.specs.items():
            self.weights[name].clamp_(-spec.clip, spec.clip)

    def rounded(self, name: str) -> Tensor:
        """A tensor as the file will hold it, with the gradient of the exact one."""
        exact, scale = self.weights[name], self.specs[name].scale
        return exact + ((exact * scale).round() / scale - exact).detach()

    def export(self) -> bytes:
        scaled = (self.weights[name].detach() * spec.scale for name, spec in self.specs.items())
        return self.FORMAT.encode(torch.cat([weights.round().flatten() for weights in scaled]))

    def _empty(self, *shape: int, dtype: torch.dtype = torch.int32) -> Tensor:
        return torch.empty(shape, dtype=dtype, device=self.kernels.device)


def weight_count(specs: dict[str, Spec]) -> int:
    return sum(prod(spec.shape) for spec in specs.values())


def dequantise(specs: dict[str, Spec], file: Tensor) -> dict[str, Tensor]:
    if len(file) != weight_count(specs):
        raise NetError("it has an older shape; `sanqi train --init` brings it up to date")
    parts = file.split([prod(spec.shape) for spec in specs.values()])
    return {
        name: part.view(spec.shape) / spec.scale
        for (name, spec), part in zip(specs.items(), parts, strict=True)
    }


def chosen(options: Tensor, choices: Tensor) -> Tensor:
    """Each sample's own among the options along the second axis."""
    numbers = torch.arange(options.shape[1], device=options.device)
    is_chosen = numbers == choices[:, None]
    return (options * is_chosen.view(*is_chosen.shape, *[1] * (options.dim() - 2))).sum(1)
