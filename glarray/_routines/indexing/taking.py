"""Picking elements by indices and conditions."""

import operator
from collections.abc import Sequence

from glarray._array import convert, lines, maps, primitives, views
from glarray._array.core import ndarray
from glarray._array.selection import positions_of
from glarray._graph.dtypes import BOOL
from glarray._routines.arguments import ArrayLike, as_axes, as_axis, delivered
from glarray._routines.creation.from_data import as_common
from glarray._routines.indexing.positions import (
    as_positions,
    confined,
    gathered,
    key_along_axis,
    lie_within,
)


def take(
    a: ArrayLike,
    indices: ArrayLike,
    axis: int | None = None,
    out: ndarray | None = None,
    mode: str = "raise",
) -> ndarray:
    """The elements at `indices` along an axis, or of the flattened array."""
    x, indices = convert.as_array(a, convert.device_of(indices)), as_positions(indices)
    if axis is None or not x.ndim:
        x = lines.flat(x)
    axis = as_axis(axis or 0, x.ndim)
    if mode == "raise":
        return delivered(x[(*[slice(None)] * axis, indices)], out)
    positions = confined(convert.as_array(indices, x.device), x.shape[axis], mode)
    return delivered(gathered(x, positions, axis), out)


def take_along_axis(arr: ArrayLike, indices: ArrayLike, axis: int | None = -1) -> ndarray:
    """For each line along an axis, the elements at the matching line of `indices`."""
    x = convert.as_array(arr, convert.device_of(indices))
    if axis is None:
        x, axis = lines.flat(x), 0
    return x[key_along_axis(x, indices, axis)]


def choose(
    a: ArrayLike, choices: Sequence[ArrayLike], out: ndarray | None = None, mode: str = "raise"
) -> ndarray:
    """At each position, the element of the choice that `a` names there."""
    options = list(choices)
    if not options:
        raise ValueError("0-length sequence.")
    device = convert.device_of(a, *options)
    index = convert.as_array(as_positions(a, wraps=False), device)
    if mode != "raise":
        index = confined(index, len(options), mode)
    elif not lie_within(index, len(options)):
        raise ValueError("invalid entry in choice array")
    result, *rest = as_common(device, *options)
    for number, option in enumerate(rest or [result], 1):
        result = maps.where(index == number, option, result)
    return delivered(result, out)


def select(
    condlist: Sequence[ArrayLike], choicelist: Sequence[ArrayLike], default: ArrayLike = 0
) -> ndarray:
    """At each position, the element of the first choice whose condition holds there."""
    if len(condlist) != len(choicelist):
        raise ValueError("list of cases must be same length as list of conditions")
    if not len(condlist):
        raise ValueError("select with an empty condition list is not possible")
    device = convert.device_of(*condlist, *choicelist)
    conditions = [convert.as_array(condition, device) for condition in condlist]
    if any(condition.dtype != BOOL for condition in conditions):
        raise TypeError("invalid entry in condlist: should be boolean ndarray")
    result, *options = as_common(device, default, *choicelist)
    for condition, option in zip(conditions[::-1], options[::-1], strict=True):
        result = maps.where(condition, option, result)
    return result


def compress(
    condition: ArrayLike, a: ArrayLike, axis: int | None = None, out: ndarray | None = None
) -> ndarray:
    """The slices along an axis for which a vector of conditions holds."""
    mask, x = convert.as_arrays(condition, a)
    if mask.ndim != 1:
        raise ValueError("condition must be a 1-d array")
    if axis is None or not x.ndim:
        x = lines.flat(x)
    axis, positions = as_axis(axis or 0, x.ndim), positions_of(primitives.cast(mask, BOOL))
    # Only a mask that is longer than the axis can point past its end.
    pick = take if mask.size > x.shape[axis] else gathered
    return delivered(pick(x, positions, axis), out)


def extract(condition: ArrayLike, arr: ArrayLike) -> ndarray:
    """The elements for which a condition holds, both being flattened."""
    mask, x = convert.as_arrays(condition, arr)
    return compress(lines.flat(mask), x)


def diagonal(a: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1) -> ndarray:
    """A read-only view of a diagonal of two axes, as the last axis."""
    x = convert.as_array(a)
    if x.ndim < 2:
        raise ValueError("diag requires an array of at least two dimensions")
    first, second = as_axes((axis1, axis2), x.ndim)
    row, column = max(-operator.index(offset), 0), max(operator.index(offset), 0)
    others = [axis for axis in range(x.ndim) if axis not in (first, second)]
    corner = views.transposed(x, [*others, first, second])[..., row:, column:]
    *strides, down, across = corner._layout.strides
    line = corner._layout.restrided(
        (*corner.shape[:-2], min(corner.shape[-2:])), (*strides, down + across)
    )
    return views.view(corner, line, corner._offset, read_only=True)
