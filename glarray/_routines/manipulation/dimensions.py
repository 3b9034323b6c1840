"""Changing the number of axes, and broadcasting."""

from typing import Any

from glarray._array import convert, primitives, views
from glarray._array.core import ndarray
from glarray._graph import layout as layouts
from glarray._graph.layout import Shape
from glarray._routines.arguments import (
    ArrayLike,
    Axes,
    ShapeLike,
    as_axes,
    as_integers,
    as_shape,
    with_rank,
)


def _one_or_all(arrays: list[ndarray]) -> Any:
    return arrays[0] if len(arrays) == 1 else tuple(arrays)


def atleast_1d(*arys: ArrayLike) -> Any:
    """Each input with at least one axis."""
    return _one_or_all([with_rank(x, 1) for x in convert.as_arrays(*arys)])


def atleast_2d(*arys: ArrayLike) -> Any:
    """Each input with at least two axes; a vector becomes a row."""
    return _one_or_all([with_rank(x, 2) for x in convert.as_arrays(*arys)])


def with_depth(x: ndarray) -> ndarray:
    return x if x.ndim >= 3 else with_rank(x, 2)[..., None]


def atleast_3d(*arys: ArrayLike) -> Any:
    """Each input with at least three axes; a matrix gets a last one."""
    return _one_or_all([with_depth(x) for x in convert.as_arrays(*arys)])


def expand_dims(a: ArrayLike, axis: Axes) -> ndarray:
    """A view with axes of length one at the given positions of the result."""
    x = convert.as_array(a)
    shape = list(x.shape)
    for position in sorted(as_axes(axis, x.ndim + len(as_integers(axis)))):
        shape.insert(position, 1)
    return primitives.reshaped(x, tuple(shape))


def squeeze(a: ArrayLike, axis: Axes | None = None) -> ndarray:
    """A view without the given axes of length one, or without all such axes."""
    x = convert.as_array(a)
    ones = [position for position, extent in enumerate(x.shape) if extent == 1]
    dropped = ones if axis is None else as_axes(axis, x.ndim)
    if not set(dropped) <= set(ones):
        raise ValueError("cannot select an axis to squeeze out which has size not equal to one")
    return primitives.reshaped(x, tuple(n for a, n in enumerate(x.shape) if a not in dropped))


def broadcast_to(array: ArrayLike, shape: ShapeLike, subok: bool = False) -> ndarray:
    """A read-only view of `array` with the given shape."""
    return views.broadcast(convert.as_array(array), as_shape(shape))


def broadcast_arrays(*arrays: ArrayLike, subok: bool = False) -> tuple[ndarray, ...]:
    """The arrays broadcast against each other. Those that had to grow are read-only views."""
    given = convert.as_arrays(*arrays)
    shape = layouts.broadcast_shapes(*(x.shape for x in given))
    return tuple(x if x.shape == shape else views.broadcast(x, shape) for x in given)


def broadcast_shapes(*shapes: ShapeLike) -> Shape:
    """The shape that these broadcast to."""
    return layouts.broadcast_shapes(*map(as_shape, shapes))
