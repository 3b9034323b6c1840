"""Searching functions. The reductions among them are in `statistics`."""

from typing import Literal, overload

import numpy as np

from glarray._algorithms.sorting import count_before
from glarray._api._arguments import ArrayLike
from glarray._api._wide_integers import has_wide_integers, rounded
from glarray._api.data_types import result_type
from glarray._array import convert, lines, maps, primitives, selection
from glarray._array.core import ndarray
from glarray._array.folds import anywhere
from glarray._graph.dtypes import BOOL, INT32, INT64

__all__ = ["nonzero", "searchsorted", "where"]

_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")


@overload
def where(condition: ArrayLike, /) -> tuple[ndarray, ...]: ...
@overload
def where(condition: ArrayLike, x1: ArrayLike, x2: ArrayLike, /) -> ndarray: ...
def where(
    condition: ArrayLike, x1: ArrayLike = None, x2: ArrayLike = None, /
) -> ndarray | tuple[ndarray, ...]:
    """`x1` where `condition` holds and `x2` elsewhere. With neither, `nonzero(condition)`."""
    if x1 is None and x2 is None:
        return nonzero(condition)
    if x1 is None or x2 is None:
        raise ValueError("either both or neither of x and y should be given")
    return maps.where(condition, x1, x2)


def nonzero(x: ArrayLike, /) -> tuple[ndarray, ...]:
    """The indices of the elements that are not zero: an array for each axis, in C order."""
    x = convert.as_array(x)
    if not x.ndim:
        raise ValueError("Calling nonzero on 0d arrays is not allowed.")
    positions = selection.positions_of(primitives.cast(x, BOOL))
    indices = []
    for extent in reversed(x.shape[1:]):
        positions, index = divmod(positions, extent)
        indices.append(index)
    return tuple(primitives.cast(index, INT64) for index in [positions, *reversed(indices)])


def searchsorted(
    a: ArrayLike, v: ArrayLike, side: Literal["left", "right"] = "left", sorter: ArrayLike = None
) -> ndarray:
    """Where each of `v` would go in the sorted vector `a`: left or right of its equals."""
    if side not in _SIDES:
        raise ValueError(f"side must be 'left' or 'right', not {side!r}")
    if has_wide_integers(v):
        ordered = convert.as_array(a)
        near, sides = rounded(v, ordered)
        left, right = (searchsorted(ordered, near, end, sorter) for end in _SIDES)
        return primitives.as_scalar(maps.where(sides >= (side == "left"), right, left))
    if has_wide_integers(a) and sorter is None and np.ndim(a) == 1:
        values = convert.as_array(v)
        near, sides = rounded(a, values)
        below = sides < (side == "right")
        return searchsorted(near[below], values, "right") + searchsorted(near[~below], values)
    ordered, values = convert.as_arrays(a, v)
    if ordered.ndim != 1:
        raise ValueError(f"the sorted array must have one dimension, not {ordered.ndim}")
    if sorter is not None:
        ordered = lines.picked(ordered, _as_sorter(sorter, ordered))
    dtype = result_type(ordered.dtype, values.dtype)
    ordered, values = primitives.cast(ordered, dtype), primitives.cast(values, dtype)
    found = count_before(ordered, values, or_equal=side == "right")
    return primitives.as_scalar(primitives.cast(found, INT64))


def _as_sorter(sorter: ArrayLike, x: ndarray) -> ndarray:
    positions = convert.as_array(sorter, x.device)
    if positions.dtype.kind not in "iu" or positions.ndim != 1:
        raise TypeError("sorter must be a vector of integers")
    if positions.size != x.size:
        raise ValueError("sorter.size must equal a.size")
    if anywhere((positions < 0) | (positions >= x.size)):
        raise ValueError("Sorter index out of range.")
    return primitives.cast(positions, INT32)
