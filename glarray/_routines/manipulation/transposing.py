"""Views with the axes in another order."""

from collections.abc import Sequence

from glarray._array import convert, views
from glarray._array.core import ndarray
from glarray._routines.arguments import ArrayLike, Axes, as_axes, as_axis, as_integers


def permute_dims(a: ArrayLike, axes: Sequence[int] | None = None) -> ndarray:
    """A view with the axes in the given order, or reversed."""
    x = convert.as_array(a)
    if axes is None:
        return x.T
    if len(as_integers(axes)) != x.ndim:
        raise ValueError("axes don't match array")
    return views.transposed(x, as_axes(axes, x.ndim))


transpose = permute_dims


def matrix_transpose(x: ArrayLike, /) -> ndarray:
    """A view with the last two axes swapped."""
    return convert.as_array(x).mT


def moveaxis(a: ArrayLike, source: Axes, destination: Axes) -> ndarray:
    """A view with some axes moved to new positions and the rest in their order."""
    x = convert.as_array(a)
    sources, destinations = as_axes(source, x.ndim), as_axes(destination, x.ndim)
    if len(sources) != len(destinations):
        raise ValueError("`source` and `destination` must have the same number of elements")
    order = [axis for axis in range(x.ndim) if axis not in sources]
    for position, axis in sorted(zip(destinations, sources, strict=True)):
        order.insert(position, axis)
    return views.transposed(x, order)


def rollaxis(a: ArrayLike, axis: int, start: int = 0) -> ndarray:
    """A view with an axis moved to just before the one at `start`."""
    x = convert.as_array(a)
    axis = as_axis(axis, x.ndim)
    before = x.ndim if start == x.ndim else as_axis(start, x.ndim)
    return moveaxis(x, axis, before - (axis < before))


def swapaxes(a: ArrayLike, axis1: int, axis2: int) -> ndarray:
    """A view with two axes exchanged."""
    x = convert.as_array(a)
    axes, first, second = list(range(x.ndim)), as_axis(axis1, x.ndim), as_axis(axis2, x.ndim)
    axes[first], axes[second] = second, first
    return views.transposed(x, axes)
