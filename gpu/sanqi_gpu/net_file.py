"""The engine's net files. docs/training.md has the format."""

import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

_HEADER = struct.Struct("<8sH16sHI")
_CHECKSUM = struct.Struct("<I")


class NetError(Exception):
    """A net that this trainer cannot continue from."""


@dataclass(frozen=True)
class NetFormat:
    game: str
    layout: int

    def _header(self, count: int) -> bytes:
        return _HEADER.pack(b"SANQINET", 1, self.game.encode(), self.layout, count)

    def encode(self, weights: Tensor) -> bytes:
        content = self._header(len(weights)) + weights.cpu().numpy().astype("<i2").tobytes()
        return content + _CHECKSUM.pack(zlib.crc32(content))

    def read(self, path: Path) -> Tensor:
        """The weights, as whole numbers."""
        file = path.read_bytes()
        content, checksum = file[: -_CHECKSUM.size], file[-_CHECKSUM.size :]
        body = content[_HEADER.size :]
        if not body or not content.startswith(self._header(len(body) // 2)):
            raise NetError(f"it is no whole {self.game} net of layout {self.layout}")
        if checksum != _CHECKSUM.pack(zlib.crc32(content)):
            raise NetError("it is damaged")
        return torch.frombuffer(bytearray(body), dtype=torch.int16).float()
