"""The fields of `Tables` in kernels/gomoku/board.h. src/gomoku says what they mean."""

from enum import IntEnum
from functools import cache
from itertools import product, takewhile
from typing import NamedTuple

import torch
from torch import Tensor

RULES = FREESTYLE, STANDARD, RENJU, CARO = range(4)
EMPTY, BLACK, WHITE, EDGE = range(4)
REACH = 5
SHAPE_REACH = 4
SHAPES = 7381
RINGS = 873
PARTS = 5
"""Of a point's surroundings: a shape in each direction, and a ring."""

DIRECTIONS = [(1, 0), (0, 1), (1, 1), (1, -1)]
LEAPS = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]

Points = tuple[int, ...]
"""An arm, nearest point first, or a ring."""


def variant(rule: int, size: int) -> int:
    return rule + len(RULES) * size


class Pattern(IntEnum):
    NOTHING = 0
    TWO = 1
    OPEN_TWO = 2
    THREE = 3
    OPEN_THREE = 4
    FOUR = 5
    OPEN_FOUR = 6
    FIVE = 7
    DOUBLE_FOUR = 8
    OVERLINE = 9


class Room(NamedTuple):
    """The part of an arm that one side can use."""

    stones: tuple[bool, ...]
    is_hemmed: bool

    def run(self) -> int:
        return len(list(takewhile(bool, self.stones)))


Line = tuple[Room, ...]


def _room(arm: Points, colour: int, rule: int) -> Room:
    arm = arm[: SHAPE_REACH if rule == FREESTYLE else REACH]
    stones = tuple(it == colour for it in takewhile(lambda it: it in (EMPTY, colour), arm))
    return Room(stones, rule == CARO and len(stones) < len(arm) and arm[len(stones)] != EDGE)


def _plays(line: Line) -> list[tuple[Line, Line]]:
    """For each empty point, the line with an own stone there and with the other side's."""
    return [
        (
            (Room((*room.stones[:step], True, *room.stones[step + 1 :]), room.is_hemmed), other),
            (Room(room.stones[:step], True), other),
        )
        for room, other in (line, line[::-1])
        for step, is_taken in enumerate(room.stones)
        if not is_taken
    ]


def _run(line: Line) -> int:
    return 1 + sum(room.run() for room in line)


@cache
def _wins(line: Line, rule: int, colour: int) -> bool:
    if rule == CARO and all(room.is_hemmed and all(room.stones) for room in line):
        return False
    return _run(line) == 5 or (
        _run(line) > 5 and (rule == FREESTYLE or (rule, colour) == (RENJU, WHITE))
    )


@cache
def _pattern(line: Line, rule: int, colour: int) -> Pattern:
    def has_four(line: Line) -> bool:
        return any(_wins(filled, rule, colour) for filled, _ in _plays(line))

    can_foul = (rule, colour) == (RENJU, BLACK)
    if _wins(line, rule, colour):
        return Pattern.FIVE
    if can_foul and _run(line) > 5:
        return Pattern.OVERLINE
    if not has_four(line):
        made = (_pattern(filled, rule, colour) for filled, _ in _plays(line))
        return Pattern(
            max((it - 2 for it in made if Pattern.THREE <= it <= Pattern.OPEN_FOUR), default=0)
        )
    if not all(has_four(blocked) for _, blocked in _plays(line)):
        return Pattern.FOUR
    return Pattern.DOUBLE_FOUR if can_foul and _run(line) != 4 else Pattern.OPEN_FOUR


def _threat(patterns: tuple[Pattern, ...], can_foul: bool) -> int:
    quiet, open_three, double_three, four, four_plus, four_three, open_four, five, foul = range(9)
    threes = patterns.count(Pattern.OPEN_THREE)
    fours = sum(
        patterns.count(it) for it in (Pattern.FOUR, Pattern.OPEN_FOUR, *[Pattern.DOUBLE_FOUR] * 2)
    )
    if Pattern.FIVE in patterns:
        return five
    if can_foul and (fours > 1 or Pattern.OVERLINE in patterns):
        return foul
    if fours == 0:
        threat = [quiet, open_three, double_three][min(threes, 2)]
    elif fours > 1 or Pattern.OPEN_FOUR in patterns:
        threat = open_four
    elif threes > 0:
        threat = four_three
    else:
        threat = four_plus if {Pattern.THREE, Pattern.OPEN_TWO} & set(patterns) else four
    return threat + foul * (can_foul and threes > 1)


def _swapped(points: Points) -> Points:
    return tuple({BLACK: WHITE, WHITE: BLACK}.get(point, point) for point in points)


def _in_base_three(points: Points) -> int:
    return sum(point * int(3**place) for place, point in enumerate(points))


def _shapes(arms: list[Points]) -> Tensor:
    """The shape of each pair of arms."""
    seen = [tuple(takewhile(lambda point: point != EDGE, arm[:SHAPE_REACH])) for arm in arms]
    numbers = torch.tensor([3 ** len(arm) // 2 + _in_base_three(arm) for arm in seen])
    has_stone = torch.tensor([any(arm) for arm in seen])
    high, low = numbers[:, None].maximum(numbers), numbers[:, None].minimum(numbers)
    return (high * (high + 1) // 2 + low) * (has_stone[:, None] | has_stone)


def _all(digits: int, length: int) -> list[Points]:
    """Every tuple, in the order of the number whose lowest digit is its first."""
    return [points[::-1] for points in product(range(digits), repeat=length)]


def _windows(rule: int) -> Tensor:
    arms = _all(4, REACH)
    windows = _shapes(arms)
    for side, colour in enumerate((BLACK, WHITE)):
        rooms = [_room(arm, colour, rule) for arm in arms]
        distinct = sorted(set(rooms))
        patterns = torch.tensor(
            [[_pattern((a, b), rule, colour) for a in distinct] for b in distinct]
        )
        numbers = torch.tensor([distinct.index(room) for room in rooms])
        windows |= patterns[numbers][:, numbers] << 16 + 4 * side
    # The low bits of a window are the arm behind its point, with the nearest point highest.
    behind = [arms.index(arm[::-1]) for arm in arms]
    return windows[:, behind].int()


@cache
def row_numbers() -> Tensor:
    """For each side's view of each of the kernels' rows, the net's row, or -1 for zeros.

    The rings' rows follow the shapes'.
    """
    arms = _all(4, SHAPE_REACH)
    shapes = torch.arange(SHAPES).repeat(2, 1)
    shapes[1, _shapes(arms)] = _shapes([_swapped(arm) for arm in arms])

    def least_key(ring: Points) -> int:
        turns = [ring[turn:] + ring[:turn] for turn in range(0, len(ring), 2)]
        return min(_in_base_three(turned[::way]) for turned in turns for way in (1, -1))

    rings = _all(3, len(LEAPS))
    keys = torch.tensor([[least_key(ring), least_key(_swapped(ring))] for ring in rings]).T
    numbers = torch.cat([shapes, SHAPES + keys.unique(return_inverse=True)[1]], 1)
    return numbers.masked_fill((numbers == 0) | (numbers == SHAPES), -1)


def _neighbours() -> Tensor:
    def along(*distances: int) -> list[list[int]]:
        return [
            [steps * x, steps * y, part, distance <= SHAPE_REACH, 0, 0, 0, 0]
            for part, (x, y) in enumerate(DIRECTIONS)
            for distance in distances
            for steps in (-distance, distance)
        ]

    ring = [
        [-x, -y, len(DIRECTIONS), True, *(3**leap).to_bytes(4, "little")]
        for leap, (x, y) in enumerate(LEAPS)
    ]
    nobody = [[0, 0, PARTS, False, 0, 0, 0, 0]] * 16
    return torch.tensor(along(1, 2, 3, 4) + along(REACH) + ring + nobody).to(torch.uint8)


def fields() -> list[Tensor]:
    combinations = list(product(Pattern, repeat=len(DIRECTIONS)))
    indices = [sum(it << 4 * way for way, it in enumerate(patterns)) for patterns in combinations]
    threats = torch.zeros(2, 1 << 16, dtype=torch.uint8)
    for can_foul in (False, True):
        levels = [_threat(patterns, can_foul) for patterns in combinations]
        threats[int(can_foul), indices] = torch.tensor(levels, dtype=torch.uint8)
    numbers = torch.nn.functional.pad(row_numbers(), (0, 2), value=-1).short()
    return [*map(_windows, RULES), threats, _neighbours(), numbers]
