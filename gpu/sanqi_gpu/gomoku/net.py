"""The floating-point twin of the gomoku net, which src/gomoku/eval describes."""

from pathlib import Path

import torch
from torch import Tensor

from ..library import Library, struct
from ..model import Model, Prediction, Spec, chosen, dequantise
from ..net_file import NetFormat
from ..rows import LANES, Points, pool, rate, sum_rows
from . import tables
from .tables import PARTS, RINGS, SHAPES

HEADS = 5
TENSIONS = 192
MOST_POINTS = 400
MOST_MOVES = 192
LARGEST_LANE = 64
"""The engine holds the inputs of a layer below this."""

_SHAPES = Spec((SHAPES, LANES), 4096, 1.7)
_RINGS = Spec((RINGS, LANES), 4096, 1.15)
_LAYER = Spec((HEADS, LANES + 1, LANES), 1024, 1.95)
SPECS = {
    "value_shapes": _SHAPES,
    "policy_shapes": _SHAPES,
    "first": _LAYER,
    "second": _LAYER,
    "policy": _LAYER,
    "output": Spec((HEADS, LANES + 1, 1), 1024, 1.95),
    "first_of_other": _LAYER,
    "policy_rings": _RINGS,
    "value_rings": _RINGS,
    "tensions": Spec((HEADS, 2, TENSIONS, LANES), 512, 8, rate=2),
}
"""The tensors in the order of the file. A layer has its weights by input, and then its biases."""


class GomokuModel(Model):
    FORMAT = NetFormat("gomoku", 1)

    def __init__(self, path: Path, device: torch.device) -> None:
        weights = dequantise(SPECS, self.FORMAT.read(path))
        kernels = Library("gomoku/library.cu", device)
        kernels.upload("load_tables", tables.fields())
        super().__init__(kernels, SPECS, weights)
        self._numbers = tables.row_numbers().to(device)

    def predict(self, plies: Tensor, samples: Tensor) -> Prediction:
        count = len(samples)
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

        pools = pool(self._rows("value"), Points(points, point_counts)).view(count, -1)
        first = apply(self._first_layer(), pools)
        first = first + sum_rows(self.weights["tensions"].flatten(0, -2), tensions)
        values = apply(self.rounded("output"), apply(self.rounded("second"), first))[:, 0]
        lane_weights = apply(self.rounded("policy"), first).clamp(-LARGEST_LANE, LARGEST_LANE)
        policies = rate(self._rows("policy"), Points(moves, move_counts), lane_weights)
        return Prediction(values, policies, targets, best)

    def _rows(self, purpose: str) -> Tensor:
        return torch.cat([self.weights[f"{purpose}_shapes"], self.weights[f"{purpose}_rings"]])

    def _first_layer(self) -> Tensor:
        """Both halves as one."""
        own, other = self.rounded("first"), self.rounded("first_of_other")
        return torch.cat([own[:, :-1], other[:, :-1], own[:, -1:] + other[:, -1:]], 1)

    def publish(self) -> None:
        halves = self.kernels.halves

        def by_view(purpose: str) -> Tensor:
            rows = self._rows(purpose)[self._numbers] * (self._numbers >= 0)[..., None]
            return halves(torch.nn.functional.pad(rows, (0, 0, 0, 1), value=-100))

        fields = [by_view("value").transpose(0, 1), by_view("policy")]
        layers = [self._first_layer(), self.rounded("second"), self.rounded("policy")]
        for head, output in enumerate(self.rounded("output")[..., 0]):
            for layer in layers:
                by_octet = layer[head, :-1].view(-1, 8, LANES).transpose(1, 2)
                fields += [halves(by_octet), layer[head, -1]]
            fields += [
                self.weights["tensions"][head],
                output[:-1],
                output[-1].repeat(LANES) / LANES,
            ]
        self.kernels.upload("load_net", fields)
