"""The fields of `Tables` in kernels/xiangqi/geometry.h."""

from collections.abc import Iterable

import torch
from torch import Tensor

Point = tuple[int, int]
"""A file and a rank, or a step in both."""

KING, ADVISOR, ELEPHANT, HORSE, CHARIOT, CANNON, PAWN = KINDS = range(7)
SQUARES = 96
CAPTURED = 31

POINTS = [(file, rank) for rank in range(10) for file in range(9)]
ORTHOGONAL = [(0, 1), (1, 0), (0, -1), (-1, 0)]
DIAGONAL = [(1, 1), (1, -1), (-1, -1), (-1, 1)]

RED_START = [(file, 3) for file in range(0, 9, 2)]
RED_START += [
    (3, 0),
    (5, 0),
    (2, 0),
    (6, 0),
    (1, 0),
    (7, 0),
    (1, 2),
    (7, 2),
    (0, 0),
    (8, 0),
    (4, 0),
]
"""By lane."""


def square(point: Point) -> int:
    file, rank = point
    return 32 * (file // 3) + 10 * (file % 3) + rank


def seen_by(side: int, point: Point) -> Point:
    return (point[0], 9 - point[1]) if side else point


START = [seen_by(side, point) for side in range(2) for point in RED_START]


def _shifted(point: Point, *steps: Point) -> Point:
    return (point[0] + sum(step[0] for step in steps), point[1] + sum(step[1] for step in steps))


def _bitboard(points: Iterable[Point]) -> list[int]:
    bits = sum(1 << square(point) for point in set(points) & set(POINTS))
    return [bits >> 32 * word & 0xFFFF_FFFF for word in range(4)]


def _in_palace(point: Point) -> bool:
    return 3 <= point[0] <= 5 and point[1] <= 2


def _can_stand(kind: int, point: Point) -> bool:
    """For a piece of Red's."""
    file, rank = point
    return {
        KING: _in_palace(point),
        ADVISOR: _in_palace(point) and (file + rank) % 2 == 1,
        ELEPHANT: rank <= 4 and file % 2 == rank % 2 == 0 and (file + rank) % 4 == 2,
        PAWN: rank >= 5 or (rank >= 3 and file % 2 == 0),
    }.get(kind, True)


Leaps = list[tuple[Point | None, list[Point]]]
"""Points that can be reached, each list with the point that blocks it."""


def _red_leaps(kind: int, at: Point) -> Leaps:
    def within(*points: Point) -> list[Point]:
        return [point for point in points if _can_stand(kind, point)]

    if kind == HORSE:
        return [
            (_shifted(at, (x, y)), [_shifted(at, (2 * x + s * y, 2 * y + s * x)) for s in (-1, 1)])
            for x, y in ORTHOGONAL
        ]
    if kind == ELEPHANT:
        return [(_shifted(at, step), within(_shifted(at, step, step))) for step in DIAGONAL]
    forwards = [(0, 1), (1, 0), (-1, 0)] if at[1] >= 5 else [(0, 1)]
    steps = {KING: ORTHOGONAL, ADVISOR: DIAGONAL, PAWN: forwards}.get(kind, [])
    return [(None, within(*(_shifted(at, step) for step in steps)))]


def _leaps(side: int, kind: int, at: Point) -> Leaps:
    return [
        (blocker and seen_by(side, blocker), [seen_by(side, target) for target in targets])
        for blocker, targets in _red_leaps(kind, seen_by(side, at))
    ]


def _horse_origins(at: Point) -> Leaps:
    return [
        (_shifted(at, (x, y)), [_shifted(at, (2 * x, y)), _shifted(at, (x, 2 * y))])
        for x, y in DIAGONAL
    ]


def _slides(place: int, occupied: int) -> int:
    seen = 0
    for step in (-1, 1):
        other, passed = place + step, 0
        while 0 <= other < 10 and passed < 2:
            seen |= 1 << other + 16 * passed
            passed += occupied >> other & 1
            other += step
    return seen


def fields() -> list[Tensor]:
    near = torch.zeros(4, SQUARES, 4, dtype=torch.int32)
    leaps = torch.zeros(2 * len(KINDS) + 1, SQUARES, 16, 4, dtype=torch.int32)
    blockers = torch.full((len(leaps), SQUARES, 4), CAPTURED, dtype=torch.uint8)
    for at in POINTS:
        cross = (other for other in POINTS if (other[0] == at[0]) != (other[1] == at[1]))
        below = (other for other in POINTS if square(other) < square(at))
        neighbours = ([_shifted(at, step) for step in steps] for steps in (ORTHOGONAL, DIAGONAL))
        near[:, square(at)] = torch.tensor([_bitboard(it) for it in (cross, below, *neighbours)])
        leapers = [_leaps(side, kind, at) for side in range(2) for kind in KINDS]
        for leaper, ways in enumerate([*leapers, _horse_origins(at)]):
            for way, (blocker, targets) in enumerate(ways):
                if blocker and blocker in POINTS:
                    blockers[leaper, square(at), way] = square(blocker)
                is_open = torch.arange(16) >> way & 1 == 0
                leaps[leaper, square(at), is_open] |= torch.tensor(_bitboard(targets)).int()

    zones = [
        _bitboard(seen_by(side, point) for point in POINTS if is_inside(point))
        for is_inside in (lambda point: point[1] < 5, _in_palace)
        for side in range(2)
    ]
    slides = [[_slides(place, occupied) for occupied in range(1 << 10)] for place in range(10)]
    places = torch.zeros(2, len(KINDS), SQUARES, dtype=torch.int16)
    placements = ((kind, at) for kind in KINDS for at in POINTS if _can_stand(kind, at))
    for place, (kind, at) in enumerate(placements):
        for side in range(2):
            places[side, kind, square(seen_by(side, at))] = place
    starts = torch.tensor([square(point) for point in START], dtype=torch.uint8)
    return [
        near,
        torch.tensor(zones, dtype=torch.int32),
        leaps,
        blockers,
        torch.tensor(slides, dtype=torch.int32),
        places,
        starts,
    ]
