"""Applying the user's own functions to arrays."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from glarray._array import convert
from glarray._array.core import ndarray
from glarray._array.reductions import reduce
from glarray._graph.dtypes import BOOL
from glarray._routines.arguments import ArrayLike, Axes, as_axis, as_integers
from glarray._routines.creation.from_data import asarray
from glarray._routines.creation.from_shape import zeros_like
from glarray._routines.manipulation.dimensions import expand_dims
from glarray._routines.manipulation.joining import stack
from glarray._routines.manipulation.shapes import reshape
from glarray._routines.manipulation.transposing import moveaxis


def apply_along_axis(
    func1d: Callable[..., ArrayLike], axis: int, arr: ArrayLike, *args: Any, **kwargs: Any
) -> ndarray:
    """Call a function on each line along an axis. The axes of its result replace that axis."""
    x = convert.as_array(arr)
    axis = as_axis(axis, x.ndim)
    lines = moveaxis(x, axis, -1)
    others = lines.shape[:-1]
    if 0 in others:
        raise ValueError("Cannot apply_along_axis when any iteration dimensions are 0")
    results = [
        asarray(func1d(lines[index], *args, **kwargs), device=x.device, copy=True)
        for index in np.ndindex(others)
    ]
    first = results[0]
    together = reshape(stack(results, dtype=first.dtype, casting="unsafe"), others + first.shape)
    return moveaxis(together, range(len(others), together.ndim), range(axis, axis + first.ndim))


def apply_over_axes(func: Callable[[ndarray, int], ArrayLike], a: ArrayLike, axes: Axes) -> ndarray:
    """Call `func(a, axis)` for each axis in turn, putting back any axis that it removes."""
    x = convert.as_array(a)
    for given in as_integers(axes):
        axis = as_axis(given, x.ndim)
        result = convert.as_array(func(x, axis), x.device)
        if x.ndim - result.ndim not in (0, 1):
            raise ValueError("function is not returning an array of the correct shape")
        x = result if result.ndim == x.ndim else expand_dims(result, axis)
    return x


def piecewise(
    x: ArrayLike, condlist: Any, funclist: Sequence[Any], *args: Any, **kw: Any
) -> ndarray:
    """Each function or value applied where its condition holds. One more covers the rest."""
    x = convert.as_array(x)
    conditions = asarray(condlist, BOOL, device=x.device)
    if not conditions.ndim or (conditions.ndim == 1 and x.ndim):
        conditions = conditions[None]
    masks = [conditions[number] for number in range(len(conditions))]
    if len(funclist) == len(masks) + 1:
        masks.append(~reduce("any", conditions, [0]))
    elif len(funclist) != len(masks):
        count = len(masks)
        raise ValueError(
            f"with {count} condition(s), either {count} or {count + 1} functions are expected"
        )
    result = zeros_like(x)
    for mask, piece in zip(masks, funclist, strict=True):
        if not callable(piece):
            result[mask] = piece
        elif (chosen := x[mask]).size:
            result[mask] = piece(chosen, *args, **kw)
    return result
