"""Views with the axes in another order."""

from collections.abc import Sequence

from glarray._array import convert, views
from glarray._array.core import ndarray
from glarray._routines.arguments import ArrayLike, Axes, as_axes, as_axis, as_integers


def permute_dims(a: ArrayLike, axes: Sequence[int] | None = None) -> ndarray:
    """The array with its axes in another order. `transpose` is another name for it.

    Parameters
    ----------
    a : array_like
        The array whose axes are reordered.
    axes : sequence of int, optional
        For each axis of the result, the axis of `a` that it is. By default they are reversed.

    Returns
    -------
    ndarray
        A view.

    Examples
    --------
    >>> np.transpose(np.zeros((2, 3, 4)), (1, 2, 0)).shape
    (3, 4, 2)
    """
    x = convert.as_array(a)
    if axes is None:
        return x.T
    if len(as_integers(axes)) != x.ndim:
        raise ValueError("axes don't match array")
    return views.transposed(x, as_axes(axes, x.ndim))


transpose = permute_dims


def matrix_transpose(x: ArrayLike, /) -> ndarray:
    """Each matrix of a stack transposed: the last two axes change places.

    Parameters
    ----------
    x : array_like
        Two or more axes.

    Returns
    -------
    ndarray
        A view, the same as `x.mT`.
    """
    return convert.as_array(x).mT


def moveaxis(a: ArrayLike, source: Axes, destination: Axes) -> ndarray:
    """The array with some axes moved to new positions, and the rest kept in their order.

    Parameters
    ----------
    a : array_like
        The array whose axes are reordered.
    source, destination : int or sequence of int
        The axes to move, and as many positions for them in the result.

    Returns
    -------
    ndarray
        A view.

    Examples
    --------
    >>> np.moveaxis(np.zeros((2, 3, 4)), -1, 0).shape
    (4, 2, 3)
    """
    x = convert.as_array(a)
    sources, destinations = as_axes(source, x.ndim), as_axes(destination, x.ndim)
    if len(sources) != len(destinations):
        raise ValueError("`source` and `destination` must have the same number of elements")
    order = [axis for axis in range(x.ndim) if axis not in sources]
    for position, axis in sorted(zip(destinations, sources, strict=True)):
        order.insert(position, axis)
    return views.transposed(x, order)


def rollaxis(a: ArrayLike, axis: int, start: int = 0) -> ndarray:
    """The array with one axis moved to just before another.

    Parameters
    ----------
    a : array_like
        The array whose axes are reordered.
    axis : int
        The axis to move.
    start : int, default 0
        The axis of `a` that it is to precede. `a.ndim` puts it last.

    Returns
    -------
    ndarray
        A view.
    """
    x = convert.as_array(a)
    axis = as_axis(axis, x.ndim)
    before = x.ndim if start == x.ndim else as_axis(start, x.ndim)
    return moveaxis(x, axis, before - (axis < before))


def swapaxes(a: ArrayLike, axis1: int, axis2: int) -> ndarray:
    """The array with two axes exchanged.

    Parameters
    ----------
    a : array_like
        The array whose axes are reordered.
    axis1, axis2 : int
        The axes that change places.

    Returns
    -------
    ndarray
        A view.
    """
    x = convert.as_array(a)
    axes, first, second = list(range(x.ndim)), as_axis(axis1, x.ndim), as_axis(axis2, x.ndim)
    axes[first], axes[second] = second, first
    return views.transposed(x, axes)
