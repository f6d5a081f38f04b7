"""The floating-point twin of the xiangqi net, which src/xiangqi/eval describes."""

from typing import NamedTuple

import torch
from torch import Tensor

from ..description import Description
from ..library import Library, struct
from ..model import Model, Prediction, chosen
from ..rows import Points, rate, sum_rows
from . import tables

WIDEST = 128
"""Each lane of a warp holds eight of one view's."""
BUCKETS = 16
PIECES = 32
MOST_FEATURES = 76
MOST_QUIETS = 80
OBSERVERS = [1, 1, 3, 3, 2, 2, 0]
"""A side's, in the kernels' order, by their numbers among the observing kinds."""


class Net(NamedTuple):
    """The tables in the order of the file."""

    rows: Tensor
    biases: Tensor
    values: Tensor
    output: Tensor
    offsets: Tensor
    move_rows: Tensor
    position_rows: Tensor
    policy_biases: Tensor
    pair_rows: Tensor
    place_rows: Tensor
    relation_output: Tensor

    def signed_values(self) -> Tensor:
        return by_input(torch.cat([self.values, -self.values]))

    def relation_rows(self) -> Tensor:
        return torch.cat([self.pair_rows, self.place_rows])


def by_input(rows: Tensor) -> Tensor:
    """The viewer's rows and then the other side's, reordered so that the lowest bit is the side."""
    return rows.view(2, -1, rows.shape[1]).transpose(0, 1).flatten(0, 1)


class XiangqiModel(Model):
    def __init__(self, description: Description, device: torch.device) -> None:
        width = description.tables[0].width
        if width > WIDEST:
            raise ValueError(f"it has {width} lanes, and the kernels at most {WIDEST}")
        kernels = Library("xiangqi/library.cu", device, WIDTH=width)
        kernels.upload("load_tables", tables.fields())
        super().__init__(description, kernels)
        self._roles = torch.tensor([4 * side + it for side in range(2) for it in OBSERVERS]).to(
            device
        )

    def predict(self, weights: Tensor, plies: Tensor, samples: Tensor) -> Prediction:
        count, net = len(samples), Net(*self.description.split(weights))
        # In the mover's view: the pieces, and then the features.
        inputs = self._empty(count, PIECES + MOST_FEATURES, dtype=torch.int16)
        # Each observer's pairs, and then its place.
        relations = self._empty(count, len(self._roles), PIECES + 1, dtype=torch.int16)
        # The inputs of each quiet move's two ends.
        moves = self._empty(count, MOST_QUIETS, 10, dtype=torch.int16)
        move_counts, best, buckets = self._empty(3, count)
        targets = self._empty(count, dtype=torch.float32)
        batch = struct(inputs, relations, moves, move_counts, best, buckets, targets)
        self.kernels.call("extract", plies, samples, count, batch)

        views = sum_rows(by_input(net.rows), torch.stack([inputs, inputs ^ 1], 1)) + net.biases
        observers = sum_rows(net.relation_rows(), relations)
        lanes = torch.cat([views.flatten(1), observers.flatten(1)], 1).clamp(0, 1).square()
        by_observer = net.relation_output.unflatten(0, (BUCKETS, -1)).index_select(1, self._roles)
        outputs = lanes @ torch.cat([net.output, by_observer.flatten(1)], 1).T + net.offsets.T
        linear = sum_rows(torch.nn.functional.pad(net.signed_values(), (0, 3)), inputs)[:, 0]

        position = sum_rows(by_input(net.position_rows), inputs[:, :PIECES]) + net.policy_biases
        policies = rate(net.move_rows, Points(moves, move_counts), position)
        return Prediction(chosen(outputs, buckets) + linear, policies, targets, best)

    def publish(self, weights: Tensor) -> None:
        net = Net(*self.description.split(weights))
        halves = [by_input(net.rows), net.biases, net.output]
        halves += [net.move_rows, by_input(net.position_rows), net.policy_biases]
        halves += [net.relation_rows(), net.relation_output]
        floats = [net.signed_values(), net.offsets, net.offsets.new_zeros(2)]
        self.kernels.upload("load_net", [*map(self.kernels.halves, halves), *floats])
