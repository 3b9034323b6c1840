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
    """Call a function on each line of an array along an axis.

    Parameters
    ----------
    func1d : callable
        Takes a vector, and returns a number or an array, of the same shape each time.
    axis : int
        The axis that the lines run along.
    arr : array_like
        The array. No other axis may be empty.
    *args, **kwargs
        Passed on to `func1d`.

    Returns
    -------
    ndarray
        The results, in the dtype of the first, with their axes in place of `axis`.

    Notes
    -----
    This is a Python loop with a call for each line. A function that takes `axis` is much faster.
    """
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
    """Apply a reduction along several axes, one after another.

    Parameters
    ----------
    func : callable
        Called as `func(a, axis)`. It may keep that axis or remove it.
    a : array_like
        The array for the first call. Each later call gets the result of the one before.
    axes : int or sequence of int
        The axes, in order.

    Returns
    -------
    ndarray
        With as many axes as `a`: one that `func` removes is put back with length one.
    """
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
    """A function that is defined by cases, evaluated at each element.

    Parameters
    ----------
    x : array_like
        Where to evaluate it.
    condlist : array_like of bool, or a sequence of them
        A mask of the shape of `x` for each case. Where several hold, the last one counts.
    funclist : sequence of callables or numbers
        For each case its value, or a function of the vector of elements that the mask picks. One
        extra item covers the elements that no mask picks, which are otherwise 0.
    *args, **kw
        Passed on to each function.

    Returns
    -------
    ndarray
        With the shape and dtype of `x`.

    Notes
    -----
    Each function makes the call wait, to read back how many elements it gets. `select` never waits.
    """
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
    for mask, case in zip(masks, funclist, strict=True):
        if not callable(case):
            result[mask] = case
        elif (chosen := x[mask]).size:
            result[mask] = case(chosen, *args, **kw)
    return result
