"""Inclusive scans. The order of combination is fixed by the shape, so every run gives the same."""

import math
from collections.abc import Callable
from typing import TypeAlias

from glarray._array import lines, maps, primitives
from glarray._array.core import ndarray

Operation: TypeAlias = str | Callable[[ndarray, ndarray], ndarray]
"""An elementwise op by name, or a function composed of them."""


def combined(op: Operation, earlier: ndarray, later: ndarray) -> ndarray:
    """One application of `op`, in the dtype of its first operand."""
    result = maps.binary(op, earlier, later) if isinstance(op, str) else op(earlier, later)
    return primitives.cast(result, earlier.dtype)


def scan(op: Operation, x: ndarray, axis: int, segments: ndarray | None = None) -> ndarray:
    """Each element combined with all before it along a valid axis, by an associative op.

    `segments` is a sorted vector with a label for each position. The scan restarts at each label.
    """
    axis %= x.ndim
    if not x.size or x.shape[axis] == 1:
        return primitives.copied(x)
    shape = math.prod(x.shape[:axis]), x.shape[axis], math.prod(x.shape[axis + 1 :])
    blocks = primitives.reshaped(primitives.copied(x), shape)
    return primitives.reshaped(_by_pairs(op, blocks, segments), x.shape)


def _by_pairs(op: Operation, x: ndarray, segments: ndarray | None) -> ndarray:
    """Scanning the pairs along axis 1 gives the odd positions, and each even one is a step away.

    Gathers read from memory, which keeps the levels apart: all run the same two kernels.
    """
    length = x.shape[1]
    if length == 1:
        return x
    pairs = _by_pairs(op, *_paired(op, x, segments))
    place = lines.counting(length, x.device, trailing=1)
    previous = maps.binary("maximum", place - 1, 0)
    before = lines.picked(pairs, previous >> 1, 1)
    continues = place > 0
    if segments is not None:
        continues &= lines.picked(segments, previous) == lines.picked(segments, place)
    return maps.where(place & 1, before, maps.where(continues, combined(op, before, x), x))


def _paired(op: Operation, x: ndarray, segments: ndarray | None) -> tuple[ndarray, ndarray | None]:
    even = lines.counting(x.shape[1] // 2, x.device, trailing=1) * 2
    second = lines.picked(x, even + 1, 1)
    pairs = combined(op, lines.picked(x, even, 1), second)
    if segments is None:
        return pairs, None
    labels = lines.picked(segments, even + 1)
    return maps.where(lines.picked(segments, even) == labels, pairs, second), lines.flat(labels)
