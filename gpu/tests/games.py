"""Logged games in the engine's notation."""

from dataclasses import dataclass

import torch

from sanqi_gpu.gomoku.tables import RULES
from sanqi_gpu.selfplay import Log
from sanqi_gpu.xiangqi.tables import CAPTURED, POINTS, START, square

XIANGQI = 0
"""The variant."""
NAMES = {square(point): f"{'abcdefghi'[point[0]]}{point[1]}" for point in POINTS}


@dataclass(frozen=True)
class Sample:
    variant: int
    played: list[int]
    """The moves that led to it."""

    @staticmethod
    def at(log: Log, ply: int) -> "Sample":
        fields = log.plies.view(torch.int16)
        _, _, number, variant = fields[ply, :4].tolist()
        return Sample(variant, fields[ply - number : ply, 0].tolist())

    def write(self, move: int) -> str:
        if self.variant != XIANGQI:
            return f"{chr(ord('a') + move % 32)}{move // 32 + 1}"
        squares = [square(point) for point in START]
        for piece, target in (divmod(earlier, 128) for earlier in self.played):
            squares = [CAPTURED if at == target else at for at in squares]
            squares[piece] = target
        return NAMES[squares[move // 128]] + NAMES[move % 128]

    def arguments(self) -> list[str]:
        """For a command of the engine's."""
        size, rule = divmod(self.variant, len(RULES))
        game = ["xiangqi"]
        if self.variant != XIANGQI:
            game = [["freestyle", "standard", "renju", "caro"][rule], "--size", str(size)]
        moves = (
            Sample(self.variant, self.played[:n]).write(mv) for n, mv in enumerate(self.played)
        )
        return ["--game", *game, "--position", " ".join(["startpos moves", *moves])]
