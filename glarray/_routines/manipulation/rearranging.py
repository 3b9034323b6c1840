"""Reversing, rolling and rotating."""

import operator
from collections.abc import Sequence
from functools import lru_cache

from glarray._array import convert, primitives, views
from glarray._array.core import ndarray
from glarray._graph import layout as layouts
from glarray._graph.layout import Shape
from glarray._routines.arguments import (
    ArrayLike,
    Axes,
    as_axes,
    as_axis,
    as_integers,
    with_least_rank,
)
from glarray._routines.manipulation.shapes import reshape
from glarray._routines.manipulation.transposing import swapaxes


def flip(m: ArrayLike, axis: Axes | None = None) -> ndarray:
    """A view with the elements reversed along the given axes, or along all."""
    x = convert.as_array(m)
    return views.flipped(x, as_axes(axis, x.ndim))


def fliplr(m: ArrayLike) -> ndarray:
    """A view with the second axis reversed."""
    return flip(with_least_rank(2, m, "fliplr"), 1)


def flipud(m: ArrayLike) -> ndarray:
    """A view with the first axis reversed."""
    return flip(with_least_rank(1, m, "flipud"), 0)


def roll(a: ArrayLike, shift: Axes, axis: Axes | None = None) -> ndarray:
    """`a` with its elements moved along, and those that fall off the end put at the start."""
    x = convert.as_array(a)
    if axis is None:
        return reshape(roll(reshape(x, -1), shift, 0), x.shape)
    steps, axes = as_integers(shift), as_integers(axis)
    return primitives.rolled(x, _shifts(x.shape, steps, axes))


@lru_cache(layouts.CACHE_SIZE)
def _shifts(shape: Shape, steps: Shape, axes: Shape) -> Shape:
    (count,) = layouts.broadcast_shapes((len(steps),), (len(axes),))
    shifts = [0] * len(shape)
    for n in range(count):
        shifts[as_axis(axes[n % len(axes)], len(shape))] += steps[n % len(steps)]
    return tuple(shift % max(extent, 1) for shift, extent in zip(shifts, shape, strict=True))


def rot90(m: ArrayLike, k: int = 1, axes: Sequence[int] = (0, 1)) -> ndarray:
    """A view turned by `k` right angles, from the first of two axes towards the second."""
    x = convert.as_array(m)
    if len(axes) != 2:
        raise ValueError("len(axes) must be 2.")
    first, second = as_axes(axes, x.ndim)
    turns = operator.index(k) % 4
    x = views.flipped(x, [(), (second,), (first, second), (first,)][turns])
    return swapaxes(x, first, second) if turns % 2 else x
