"""A net as `sanqi tensors` describes it, and the file that the engine loads."""

import json
import os
import struct
import subprocess
import zlib
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

ENGINE = os.environ.get("SANQI", "sanqi")


@dataclass(frozen=True)
class Table:
    """One table of weights, and how to train it. src/training/tensor.rs says what each field means."""

    rows: int
    width: int
    initial: list[float]
    clip: float
    decay: float
    rate: float
    groupings: list[list[int]]
    own_rate: float
    own_decay: float
    is_of_policy: bool
    scale: float
    weights: list[float]


class Description:
    def __init__(self, game: str, net: Path, width: int | None = None) -> None:
        """If the engine refuses the net, it says why, and `CalledProcessError` is raised."""
        command = [ENGINE, "tensors", "--game", game, *(["--width", str(width)] if width else [])]
        described = json.loads(subprocess.check_output([*command, "--", net]))
        self._game, self._layout = described["game"], described["layout"]
        self.tables = [Table(**table) for table in described["tensors"]]

    def weights(self) -> Tensor:
        """Those of all tables, end to end."""
        return torch.cat([torch.tensor(table.weights) for table in self.tables])

    def split(self, weights: Tensor) -> list[Tensor]:
        """Each table's rows."""
        parts = weights.split([table.rows * table.width for table in self.tables])
        return [part.view(table.rows, -1) for part, table in zip(parts, self.tables, strict=True)]

    def encode(self, weights: Tensor) -> bytes:
        """The net file. docs/training.md has the format."""
        parts = zip(self.split(weights), self.tables, strict=True)
        rounded = torch.cat([(rows * table.scale).round().flatten() for rows, table in parts])
        header = (b"SANQINET", 1, self._game.encode(), self._layout, len(rounded))
        content = struct.pack("<8sH16sHI", *header) + rounded.cpu().numpy().astype("<i2").tobytes()
        return content + struct.pack("<I", zlib.crc32(content))
