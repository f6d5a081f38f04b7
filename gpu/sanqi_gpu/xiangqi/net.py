"""The floating-point twin of the xiangqi net, which src/xiangqi/eval describes."""

from pathlib import Path

import torch
from torch import Tensor

from ..library import Library, struct
from ..model import Model, Prediction, Spec, chosen, dequantise, weight_count
from ..net_file import NetError, NetFormat
from ..rows import LANES, Points, rate, sum_rows
from . import tables

WIDTHS = (32, 64, 128, 256)
NARROWEST_PLAYED = 128
"""Each lane of a warp holds eight of one view's."""
PLACES = 346
SIDE_INPUTS = 3227
END_INPUTS = 1656
BUCKETS = 16
PIECES = 32
MOST_FEATURES = 76
MOST_QUIETS = 80


def specs(width: int) -> dict[str, Spec]:
    """The tensors in the order of the file. Rows are by side, the viewer's first."""
    return {
        "rows": Spec((2, SIDE_INPUTS, width), 255, 1.17),
        "biases": Spec((width,), 255, 1.17),
        "values": Spec((SIDE_INPUTS,), 200, 50),
        "output": Spec((BUCKETS, 2 * width), 64, 1.98),
        "offsets": Spec((BUCKETS,), 200, 50),
        "move_rows": Spec((2 * END_INPUTS, LANES), 2048, 4),
        "position_rows": Spec((2, PLACES, LANES), 2048, 4, rate=3),
        "policy_biases": Spec((LANES,), 2048, 4, rate=3),
    }


def by_input(rows: Tensor) -> Tensor:
    """Rows in the order of the kernels' inputs, whose lowest bit is the side."""
    return rows.transpose(0, 1).flatten(0, 1)


def widened(weights: dict[str, Tensor], width: int) -> dict[str, Tensor]:
    """A net that says the same with more lanes. The new ones have no weight in the output."""
    more = width - len(weights["biases"])
    if more < 0:
        raise NetError(f"it is wider than {width}")
    output = torch.nn.functional.pad(weights["output"].view(BUCKETS, 2, -1), (0, more))
    return weights | {
        "rows": torch.cat([weights["rows"], 0.1 * torch.rand(2, SIDE_INPUTS, more) - 0.05], -1),
        "biases": torch.cat([weights["biases"], torch.full((more,), 0.3)]),
        "output": output.flatten(1),
    }


class XiangqiModel(Model):
    FORMAT = NetFormat("xiangqi", 2)

    def __init__(self, path: Path, device: torch.device, width: int | None = None) -> None:
        file = self.FORMAT.read(path)
        found = next((it for it in WIDTHS if weight_count(specs(it)) == len(file)), WIDTHS[0])
        width = width or max(found, NARROWEST_PLAYED)
        weights = widened(dequantise(specs(found), file), width)
        kernels = Library("xiangqi/library.cu", device, WIDTH=width)
        kernels.upload("load_tables", tables.fields())
        super().__init__(kernels, specs(width), weights)

    def predict(self, plies: Tensor, samples: Tensor) -> Prediction:
        count, weights = len(samples), self.weights
        # In the mover's view: the pieces, and then the features.
        inputs = self._empty(count, PIECES + MOST_FEATURES, dtype=torch.int16)
        # The inputs of each quiet move's two ends.
        moves = self._empty(count, MOST_QUIETS, 10, dtype=torch.int16)
        move_counts, best, buckets = self._empty(3, count)
        targets = self._empty(count, dtype=torch.float32)
        batch = struct(inputs, moves, move_counts, best, buckets, targets)
        self.kernels.call("extract", plies, samples, count, batch)

        position = sum_rows(by_input(weights["position_rows"]), inputs[:, :PIECES])
        lane_weights = position + weights["policy_biases"]
        policies = rate(weights["move_rows"], Points(moves, move_counts), lane_weights)
        return Prediction(self.values(inputs, buckets), policies, targets, best)

    def values(self, inputs: Tensor, buckets: Tensor) -> Tensor:
        sums = sum_rows(by_input(self.rounded("rows")), torch.stack([inputs, inputs ^ 1], 1))
        lanes = (sums + self.rounded("biases")).clamp(0, 1).square().flatten(1)
        outputs = lanes @ self.rounded("output").T + self.weights["offsets"]
        linear = torch.nn.functional.pad(self._signed_values()[:, None], (0, 3))
        return chosen(outputs, buckets) + sum_rows(linear, inputs)[:, 0]

    def _signed_values(self) -> Tensor:
        values = self.rounded("values")
        return by_input(torch.stack([values, -values]))

    def publish(self) -> None:
        weights = self.weights
        lanes = [by_input(self.rounded("rows")), self.rounded("biases"), self.rounded("output")]
        policy = [
            weights["move_rows"],
            by_input(weights["position_rows"]),
            weights["policy_biases"],
        ]
        linear = [self._signed_values(), weights["offsets"], weights["offsets"].new_zeros(2)]
        self.kernels.upload("load_net", [*map(self.kernels.halves, lanes + policy), *linear])
