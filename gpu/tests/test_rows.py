"""The sparse layers against their slow twins in plain PyTorch."""

from collections.abc import Callable

import torch
from torch import Tensor

from sanqi_gpu.rows import LANES, Points, pool, rate, sum_rows

ROWS = 50


def slow_sums(rows: Tensor, inputs: Tensor) -> Tensor:
    return (rows[inputs.long()] * (inputs >= 0)[..., None]).sum(-2)


def slow_activations(rows: Tensor, points: Points) -> Tensor:
    exact = slow_sums(rows, points.inputs).clamp(0, 1).square()
    rounded = exact + ((exact * 512).round() / 512 - exact).detach()
    return rounded * is_there(points)[..., None]


def is_there(points: Points) -> Tensor:
    return (
        torch.arange(points.inputs.shape[1], device=points.counts.device) < points.counts[:, None]
    )


def random_rows(count: int, width: int, device: torch.device) -> Tensor:
    # Odd numbers of 128ths never add up in threes to the corners of the clip.
    return ((2 * torch.randint(-20, 40, (count, width)) + 1) / 128).to(device).requires_grad_()


def random_points(device: torch.device) -> Points:
    inputs = torch.randint(ROWS, (4, 11, 4), dtype=torch.int16)
    inputs.scatter_(2, torch.randint(4, (4, 11, 1)), -1)
    return Points(inputs.to(device), torch.tensor([11, 0, 1, 6], dtype=torch.int32, device=device))


def assert_twins(fast: Callable[[], Tensor], slow: Callable[[], Tensor], *weights: Tensor) -> None:
    torch.testing.assert_close(fast(), slow())
    direction = torch.randn_like(slow())
    gradients = [torch.autograd.grad(twin(), weights, direction) for twin in (fast, slow)]
    torch.testing.assert_close(*gradients)


def test_rows_are_summed(device: torch.device) -> None:
    rows = random_rows(ROWS, 12, device)
    inputs = torch.randint(-2, ROWS, (9, 2, 7), dtype=torch.int16, device=device)
    assert_twins(lambda: sum_rows(rows, inputs), lambda: slow_sums(rows, inputs), rows)


def test_points_are_pooled(device: torch.device) -> None:
    rows, points = random_rows(ROWS, LANES, device), random_points(device)
    assert_twins(lambda: pool(rows, points), lambda: slow_activations(rows, points).sum(1), rows)


def test_points_are_rated(device: torch.device) -> None:
    rows, points = random_rows(ROWS, LANES, device), random_points(device)
    weights = random_rows(len(points.counts), LANES, device)

    def slow() -> Tensor:
        logits = (slow_activations(rows, points) * weights[:, None]).sum(2)
        return logits.masked_fill(~is_there(points), -1e4)

    assert_twins(lambda: rate(rows, points, weights), slow, rows, weights)
