"""The optimiser of src/training/optimiser.rs, over all of a net's weights at once."""

import math

import torch
from torch import Tensor

from .description import Description

BETA1, BETA2 = 0.9, 0.999
EPSILON = 1e-8
AVERAGED = 0.04
"""About this share of the steps so far counts in the average."""


class Optimiser:
    """Adam with decoupled decay. A weight is a parameter of its own plus one for each of its groups."""

    def __init__(self, description: Description, decay: float, device: torch.device) -> None:
        weights = description.weights()
        own, places = weights.clone(), description.split(torch.arange(len(weights)))
        parameters, members, groups = [own], [], []
        rates, decays, clips, group_rates, group_decays = [], [], [], [], []
        for table, rows, place in zip(
            description.tables, description.split(own), places, strict=True
        ):
            ones = torch.ones(rows.numel())
            rates.append(ones * table.rate * table.own_rate)
            decays.append(ones * table.decay * table.own_decay)
            clips.append(ones * table.clip)
            for grouping in map(torch.tensor, table.groupings):
                means = torch.zeros(int(grouping.max()) + 1, table.width).index_add(
                    0, grouping, rows
                )
                means /= grouping.bincount()[:, None]
                rows.sub_(means[grouping])
                numbers = sum(map(len, parameters)) + torch.arange(means.numel()).view_as(means)
                members.append(place.flatten())
                groups.append(numbers[grouping].flatten())
                parameters.append(means.flatten())
                group_rates.append(torch.full([means.numel()], table.rate))
                group_decays.append(torch.full([means.numel()], table.decay))

        def joined(parts: list[Tensor]) -> Tensor:
            return torch.cat(parts).to(device)

        self._parameters, self._clips = joined(parameters), joined(clips)
        self._members, self._groups = joined(members).int(), joined(groups).int()
        self._rates, self._decays = (
            joined(rates + group_rates),
            decay * joined(decays + group_decays),
        )
        self._means, self._squares = torch.zeros(2, len(self._parameters), device=device)
        self._steps = torch.zeros((), device=device)
        self.weights = weights.to(device).requires_grad_()
        self.average = self.weights.detach().clone()
        """The recent weights, without most of their steps' noise."""

    @torch.no_grad()
    def step(self, gradient: Tensor, rate: Tensor) -> None:
        """Moves the weights down a gradient. A parameter that no sample used is left alone."""
        count = len(self.weights)
        gradients = torch.nn.functional.pad(gradient, (0, len(self._parameters) - count))
        gradients.index_add_(0, self._groups, gradient.index_select(0, self._members))
        used = (gradients != 0).float()
        self._means.lerp_(gradients, (1 - BETA1) * used)
        self._squares.lerp_(gradients.square(), (1 - BETA2) * used)
        self._steps += 1
        warmed = (1 - (self._steps * math.log(BETA2)).exp()).sqrt()
        descent = self._means * warmed / (self._squares.sqrt() + EPSILON)
        descent.addcmul_(self._decays, self._parameters)
        self._parameters.addcmul_(descent, used * self._rates * -rate)

        own = self._parameters[:count]
        sums = own.index_add(0, self._members, self._parameters.index_select(0, self._groups))
        self.weights.copy_(sums.clamp(-self._clips, self._clips))
        own += self.weights - sums
        self.average.lerp_(self.weights, 1 / (1 + AVERAGED * self._steps))
