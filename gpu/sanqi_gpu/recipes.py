"""How each game's net is trained."""

from .gomoku.tables import CARO, FREESTYLE, RENJU, STANDARD, variant
from .run import Recipe
from .selfplay import Style

NEVER = 32_000
"""A score that no search reaches."""


def xiangqi(seed: int, nodes: int) -> Recipe:
    style = Style(
        seed,
        nodes,
        branch_percent=6,
        variant=0,
        balance=400,
        resign=1000,
        lookahead=0.8,
        blend=0.08,
    )
    return Recipe({style: 1}, rate=0.0006, decay=0.008, reuse=3, round_seconds=3)


def gomoku(seed: int, nodes: int) -> Recipe:
    shares = {
        variant(FREESTYLE, 15): 0.27,
        variant(FREESTYLE, 20): 0.12,
        variant(STANDARD, 15): 0.13,
        variant(RENJU, 15): 0.36,
        variant(CARO, 15): 0.12,
    }
    # Won games are played out, so that the policy learns how attacks end.
    styles = {
        Style(
            seed + number,
            nodes,
            branch_percent=18,
            variant=number,
            balance=400,
            resign=NEVER,
            lookahead=0.7,
            blend=0.0,
        ): share
        for number, share in shares.items()
    }
    return Recipe(styles, rate=0.0015, decay=0.002, reuse=3, round_seconds=6)
