"""Checking the arguments that many functions share."""

import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeAlias

from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from glarray._array.core import ndarray
from glarray._graph.layout import Shape

ArrayLike: TypeAlias = Any
"""An array, a scalar, a NumPy array, or nested sequences of those."""
DTypeLike: TypeAlias = Any
"""Whatever `numpy.dtype` takes."""
ShapeLike: TypeAlias = SupportsIndex | Sequence[SupportsIndex]
Axes: TypeAlias = int | Sequence[int]


def as_integers(values: Any) -> tuple[int, ...]:
    """One integer, or a sequence of them."""
    if type(values) is int:
        return (values,)
    if isinstance(values, ndarray):
        values = values.tolist()
    try:
        return (operator.index(values),)
    except TypeError:
        if not hasattr(values, "__iter__"):
            raise
    return tuple(map(operator.index, values))


def as_shape(shape: ShapeLike) -> Shape:
    extents = as_integers(shape)
    if any(extent < 0 for extent in extents):
        raise ValueError("negative dimensions are not allowed")
    return extents


def as_axis(axis: SupportsIndex, rank: int) -> int:
    return normalize_axis_index(operator.index(axis), rank)


def as_axes(axis: Axes | None, rank: int) -> tuple[int, ...]:
    """Distinct non-negative axes; all of them for None."""
    if type(axis) is int:
        return (normalize_axis_index(axis, rank),)
    return tuple(range(rank)) if axis is None else normalize_axis_tuple(as_integers(axis), rank)
