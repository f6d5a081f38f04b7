"""The floating-point twin of the gomoku net, which src/gomoku/eval describes."""

from typing import NamedTuple

import torch
from torch import Tensor

from ..description import Description
from ..library import Library, struct
from ..model import Model, Prediction, chosen
from ..rows import LANES, Points, pool, rate, sum_rows
from . import tables
from .tables import PARTS

HEADS = 5
MOST_POINTS = 400
MOST_MOVES = 192
LARGEST_LANE = 64
"""The engine holds the inputs of a layer below this."""


class Net(NamedTuple):
    """The tables in the order of the file. A layer has a row for each head."""

    value_shapes: Tensor
    policy_shapes: Tensor
    first: Tensor
    second: Tensor
    policy: Tensor
    output: Tensor
    first_of_other: Tensor
    policy_rings: Tensor
    value_rings: Tensor
    tensions: Tensor

    def value_rows(self) -> Tensor:
        return torch.cat([self.value_shapes, self.value_rings])

    def policy_rows(self) -> Tensor:
        return torch.cat([self.policy_shapes, self.policy_rings])

    def layers(self) -> list[Tensor]:
        """The first, second, policy and output layers, by head and input, with the biases last."""
        own, other, *rest = (
            layer.view(HEADS, LANES + 1, -1)
            for layer in (self.first, self.first_of_other, self.second, self.policy, self.output)
        )
        return [torch.cat([own[:, :-1], other[:, :-1], own[:, -1:] + other[:, -1:]], 1), *rest]


class GomokuModel(Model):
    def __init__(self, description: Description, device: torch.device) -> None:
        kernels = Library("gomoku/library.cu", device)
        kernels.upload("load_tables", tables.fields())
        super().__init__(description, kernels)
        self._numbers = tables.row_numbers().to(device)

    def predict(self, weights: Tensor, plies: Tensor, samples: Tensor) -> Prediction:
        count, net = len(samples), Net(*self.description.split(weights))
        # The empty points that see a stone, in the mover's view and in the other's.
        points = self._empty(2 * count, MOST_POINTS, PARTS, dtype=torch.int16)
        point_counts = self._empty(2 * count)
        moves = self._empty(count, MOST_MOVES, PARTS, dtype=torch.int16)
        tensions = self._empty(count, 2, dtype=torch.int16)
        move_counts, best, heads = self._empty(3, count)
        targets = self._empty(count, dtype=torch.float32)
        batch = struct(points, point_counts, moves, tensions, move_counts, best, heads, targets)
        self.kernels.call("extract", plies, samples, count, batch)

        def apply(layer: Tensor, inputs: Tensor) -> Tensor:
            outputs = inputs.clamp(0, LARGEST_LANE) @ layer[:, :-1].transpose(0, 1).flatten(1)
            return chosen(outputs.view(count, HEADS, -1) + layer[:, -1], heads)

        first, second, policy, output = net.layers()
        pools = pool(net.value_rows(), Points(points, point_counts)).view(count, -1)
        hidden = apply(first, pools) + sum_rows(net.tensions, tensions)
        values = apply(output, apply(second, hidden))[:, 0]
        lane_weights = apply(policy, hidden).clamp(-LARGEST_LANE, LARGEST_LANE)
        policies = rate(net.policy_rows(), Points(moves, move_counts), lane_weights)
        return Prediction(values, policies, targets, best)

    def publish(self, weights: Tensor) -> None:
        net, halves = Net(*self.description.split(weights)), self.kernels.halves

        def by_view(rows: Tensor) -> Tensor:
            rows = rows[self._numbers] * (self._numbers >= 0)[..., None]
            return halves(torch.nn.functional.pad(rows, (0, 0, 0, 1), value=-100))

        fields = [by_view(net.value_rows()).transpose(0, 1), by_view(net.policy_rows())]
        *layers, outputs = net.layers()
        for head, output in enumerate(outputs[..., 0]):
            for layer in layers:
                by_octet = layer[head, :-1].view(-1, 8, LANES).transpose(1, 2)
                fields += [halves(by_octet), layer[head, -1]]
            tensions = net.tensions.view(HEADS, -1)[head]
            fields += [tensions, output[:-1], output[-1].repeat(LANES) / LANES]
        self.kernels.upload("load_net", fields)
