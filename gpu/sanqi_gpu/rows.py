"""The nets' sparse layers. An input is the 16-bit number of a row, or negative for none."""

import ctypes
from dataclasses import dataclass
from functools import cache
from types import SimpleNamespace

import torch
from torch import Tensor

from .library import Library, struct

LANES = 32
GRADIENT_COPIES = 8

Context = SimpleNamespace
"""What a forward pass leaves for the backward one."""


@cache
def _kernels(device: torch.device) -> Library:
    return Library("rows.cu", device)


@dataclass(frozen=True)
class Points:
    """The points or moves of some samples. Each has the sum of its rows, clipped and squared."""

    inputs: Tensor
    """By sample, point and part."""
    counts: Tensor
    """How many of each sample's points are there."""

    def described(self) -> ctypes.Structure:
        return struct(self.inputs, self.counts, *self.inputs.shape)


def sum_rows(rows: Tensor, inputs: Tensor) -> Tensor:
    """The sum of the rows for each list of inputs. Their width must be a multiple of four."""
    sums: Tensor = _SumRows.apply(rows.contiguous(), inputs.flatten(0, -2).contiguous())
    return sums.view(*inputs.shape[:-1], -1)


def pool(rows: Tensor, points: Points) -> Tensor:
    """The sum of each sample's points."""
    pools: Tensor = _Pool.apply(rows, points)
    return pools


def rate(rows: Tensor, points: Points, weights: Tensor) -> Tensor:
    """Each point's lanes times its sample's weights. Points that are not there are far behind."""
    logits: Tensor = _Rate.apply(rows, points, weights.contiguous())
    return logits


def _lists(inputs: Tensor, width: int) -> ctypes.Structure:
    return struct(inputs, *inputs.shape, width // 4)


def _pooled(rows: Tensor, points: Points, shares: Tensor | None) -> Tensor:
    pools = rows.new_empty(len(points.counts), LANES)
    _kernels(rows.device).call("pool", rows, points.described(), shares, pools)
    return pools


def _by_rows(rows: Tensor, points: Points, shares: Tensor | None, weights: Tensor) -> Tensor:
    copies = rows.new_zeros(GRADIENT_COPIES, *rows.shape)
    _kernels(rows.device).call(
        "back", rows, points.described(), shares, weights, copies, len(rows), len(copies)
    )
    return copies.sum(0)


class _SumRows(torch.autograd.Function):
    @staticmethod
    def forward(context: Context, rows: Tensor, inputs: Tensor) -> Tensor:
        context.shape, context.inputs = rows.shape, inputs
        sums = rows.new_empty(len(inputs), rows.shape[1])
        _kernels(rows.device).call("sum", rows, _lists(inputs, rows.shape[1]), sums)
        return sums

    @staticmethod
    def backward(context: Context, *gradients: Tensor) -> tuple[Tensor, None]:
        by_sums = gradients[0].contiguous()
        by_rows, lists = by_sums.new_zeros(context.shape), _lists(context.inputs, context.shape[1])
        _kernels(by_rows.device).call("sum_back", by_rows, lists, by_sums)
        return by_rows, None


class _Pool(torch.autograd.Function):
    @staticmethod
    def forward(context: Context, rows: Tensor, points: Points) -> Tensor:
        context.save_for_backward(rows)
        context.points = points
        return _pooled(rows, points, None)

    @staticmethod
    def backward(context: Context, *gradients: Tensor) -> tuple[Tensor, None]:
        (rows,) = context.saved_tensors
        return _by_rows(rows, context.points, None, gradients[0].contiguous()), None


class _Rate(torch.autograd.Function):
    @staticmethod
    def forward(context: Context, rows: Tensor, points: Points, weights: Tensor) -> Tensor:
        context.save_for_backward(rows, weights)
        context.points = points
        logits = rows.new_full(points.inputs.shape[:2], -1e4)
        _kernels(rows.device).call("rate", rows, points.described(), weights, logits)
        return logits

    @staticmethod
    def backward(context: Context, *gradients: Tensor) -> tuple[Tensor, None, Tensor]:
        (rows, weights), points = context.saved_tensors, context.points
        shares = gradients[0].contiguous()
        return _by_rows(rows, points, shares, weights), None, _pooled(rows, points, shares)
