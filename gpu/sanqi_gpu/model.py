"""What the trainer needs to know about a game's net."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from .description import Description
from .library import Library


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
    """The floating-point twin of the engine's net, with the kernels that play by it.

    Weights are those of all its tables, end to end.
    """

    def __init__(self, description: Description, kernels: Library) -> None:
        self.description, self.kernels = description, kernels

    @abstractmethod
    def predict(self, weights: Tensor, plies: Tensor, samples: Tensor) -> Prediction:
        """Runs the net on some plies of a log."""

    @abstractmethod
    def publish(self, weights: Tensor) -> None:
        """Has self-play use these weights."""

    def _empty(self, *shape: int, dtype: torch.dtype = torch.int32) -> Tensor:
        return torch.empty(shape, dtype=dtype, device=self.kernels.device)


def chosen(options: Tensor, choices: Tensor) -> Tensor:
    """Each sample's own among the options along the second axis."""
    numbers = torch.arange(options.shape[1], device=options.device)
    is_chosen = numbers == choices[:, None]
    return (options * is_chosen.view(*is_chosen.shape, *[1] * (options.dim() - 2))).sum(1)
