"""Changing the number of axes, and broadcasting."""

from typing import Any, overload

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


@overload
def atleast_1d(a: ArrayLike, /) -> ndarray: ...
@overload
def atleast_1d(a: ArrayLike, b: ArrayLike, /, *arys: ArrayLike) -> tuple[ndarray, ...]: ...
def atleast_1d(*arys: ArrayLike) -> Any:
    """Each input with at least one axis.

    Parameters
    ----------
    *arys : array_like
        Any number of arrays.

    Returns
    -------
    ndarray or tuple of ndarray
        One array for one input, and otherwise a tuple. An array that has enough axes is returned as
        it is, and any other as a view.
    """
    return _one_or_all([with_rank(x, 1) for x in convert.as_arrays(*arys)])


@overload
def atleast_2d(a: ArrayLike, /) -> ndarray: ...
@overload
def atleast_2d(a: ArrayLike, b: ArrayLike, /, *arys: ArrayLike) -> tuple[ndarray, ...]: ...
def atleast_2d(*arys: ArrayLike) -> Any:
    """Each input with at least two axes. A vector becomes a row.

    Parameters
    ----------
    *arys : array_like
        Any number of arrays.

    Returns
    -------
    ndarray or tuple of ndarray
        One array for one input, and otherwise a tuple. An array that has enough axes is returned as
        it is, and any other as a view.
    """
    return _one_or_all([with_rank(x, 2) for x in convert.as_arrays(*arys)])


def with_depth(x: ndarray) -> ndarray:
    return x if x.ndim >= 3 else with_rank(x, 2)[..., None]


@overload
def atleast_3d(a: ArrayLike, /) -> ndarray: ...
@overload
def atleast_3d(a: ArrayLike, b: ArrayLike, /, *arys: ArrayLike) -> tuple[ndarray, ...]: ...
def atleast_3d(*arys: ArrayLike) -> Any:
    """Each input with at least three axes: `atleast_2d`, then a last axis if one is missing.

    Parameters
    ----------
    *arys : array_like
        Any number of arrays.

    Returns
    -------
    ndarray or tuple of ndarray
        One array for one input, and otherwise a tuple. An array that has enough axes is returned as
        it is, and any other as a view.
    """
    return _one_or_all([with_depth(x) for x in convert.as_arrays(*arys)])


def expand_dims(a: ArrayLike, axis: Axes) -> ndarray:
    """The array with new axes of length one.

    Parameters
    ----------
    a : array_like
        The array to add axes to.
    axis : int or sequence of int
        The positions of the new axes in the result.

    Returns
    -------
    ndarray
        A view.

    Examples
    --------
    >>> np.expand_dims(np.zeros((2, 3)), (0, -1)).shape
    (1, 2, 3, 1)
    """
    x = convert.as_array(a)
    shape = list(x.shape)
    for position in sorted(as_axes(axis, x.ndim + len(as_integers(axis)))):
        shape.insert(position, 1)
    return primitives.reshaped(x, tuple(shape))


def squeeze(a: ArrayLike, axis: Axes | None = None) -> ndarray:
    """The array without axes of length one.

    Parameters
    ----------
    a : array_like
        The array to remove axes from.
    axis : int or sequence of int, optional
        The axes to remove, which must have length one; by default all that have.

    Returns
    -------
    ndarray
        A view.

    Examples
    --------
    >>> np.squeeze(np.zeros((1, 4, 1))).shape
    (4,)
    """
    x = convert.as_array(a)
    ones = [position for position, extent in enumerate(x.shape) if extent == 1]
    dropped = ones if axis is None else as_axes(axis, x.ndim)
    if not set(dropped) <= set(ones):
        raise ValueError("cannot select an axis to squeeze out which has size not equal to one")
    return primitives.reshaped(x, tuple(n for a, n in enumerate(x.shape) if a not in dropped))


def broadcast_to(array: ArrayLike, shape: ShapeLike, subok: bool = False) -> ndarray:
    """The array repeated to fill a shape, without a copy.

    Parameters
    ----------
    array : array_like
        Each of its axes has length one or that of the matching axis of `shape`, counted from the
        end.
    shape : int or sequence of int
        The result's shape.
    subok : bool
        Has no effect, since `ndarray` has no subclasses.

    Returns
    -------
    ndarray
        A read-only view.

    Examples
    --------
    >>> np.broadcast_to(np.array([4, 5]), (2, 2)).tolist()
    [[4, 5], [4, 5]]
    """
    return views.broadcast(convert.as_array(array), as_shape(shape))


def broadcast_arrays(*arrays: ArrayLike, subok: bool = False) -> tuple[ndarray, ...]:
    """Several arrays broadcast to one shape.

    Parameters
    ----------
    *arrays : array_like
        Arrays whose shapes broadcast against each other.
    subok : bool
        Has no effect, since `ndarray` has no subclasses.

    Returns
    -------
    tuple of ndarray
        Each array itself if it has that shape already, and otherwise a view of it.

    Notes
    -----
    The views are read-only, since writes to a repeated element would race.
    """
    given = convert.as_arrays(*arrays)
    shape = layouts.broadcast_shapes(*(x.shape for x in given))
    return tuple(x if x.shape == shape else views.broadcast(x, shape) for x in given)


def broadcast_shapes(*shapes: ShapeLike) -> Shape:
    """The shape that some shapes broadcast to.

    Parameters
    ----------
    *shapes : int or sequence of int
        Shapes. Those that do not fit together raise `ValueError`.

    Returns
    -------
    tuple of int
        The common shape.

    Examples
    --------
    >>> np.broadcast_shapes((4, 1), (3,))
    (4, 3)
    """
    return layouts.broadcast_shapes(*map(as_shape, shapes))
