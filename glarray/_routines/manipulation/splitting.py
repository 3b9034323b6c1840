"""Splitting an array into views."""

from itertools import pairwise
from typing import Any

from glarray._array import convert
from glarray._array.core import ndarray
from glarray._graph.layout import Shape
from glarray._routines.arguments import (
    ArrayLike,
    as_axis,
    as_integers,
    as_number,
    described,
    with_least_rank,
)
from glarray._routines.manipulation.transposing import moveaxis


def _count_in(indices_or_sections: Any) -> int | None:
    """The number of sections, if that and not a sequence of indices was given."""
    if described(indices_or_sections).ndim:
        return None
    return int(as_number(indices_or_sections))


def split(ary: ArrayLike, indices_or_sections: Any, axis: int = 0) -> list[ndarray]:
    """Cut an array along an axis, into equal sections or at given indices.

    Parameters
    ----------
    ary : array_like
        The array to cut.
    indices_or_sections : int or sequence of int
        A number of equal sections, which must divide the length of the axis, or the indices at
        which to cut.
    axis : int, default 0
        The axis to cut along.

    Returns
    -------
    list of ndarray
        A view of each section.

    Examples
    --------
    >>> np.split(np.array([1, 2, 3, 4]), [1, 3])
    [array([1]), array([2, 3]), array([4])]
    """
    x, count = convert.as_array(ary), _count_in(indices_or_sections)
    if count is not None and x.shape[as_axis(axis, x.ndim)] % count:
        raise ValueError("array split does not result in an equal division")
    return array_split(x, indices_or_sections, axis)


def array_split(ary: ArrayLike, indices_or_sections: Any, axis: int = 0) -> list[ndarray]:
    """Cut an array along an axis, into nearly equal sections or at given indices.

    Parameters
    ----------
    ary : array_like
        The array to cut.
    indices_or_sections : int or sequence of int
        A number of sections, or the indices at which to cut. If the number does not divide the
        length, the first sections are longer by one.
    axis : int, default 0
        The axis to cut along.

    Returns
    -------
    list of ndarray
        A view of each section.

    Examples
    --------
    >>> np.array_split(np.array([1, 2, 3]), 2)
    [array([1, 2]), array([3])]
    """
    x = convert.as_array(ary)
    axis = as_axis(axis, x.ndim)
    if (count := _count_in(indices_or_sections)) is not None:
        if count <= 0:
            raise ValueError("number sections must be larger than 0.")
        each, longer = divmod(x.shape[axis], count)
        cuts: Shape = tuple(n * each + min(n, longer) for n in range(1, count))
    else:
        cuts = as_integers(indices_or_sections)
    return [x[(*[slice(None)] * axis, slice(*ends))] for ends in pairwise((None, *cuts, None))]


def hsplit(ary: ArrayLike, indices_or_sections: Any) -> list[ndarray]:
    """`split` along the second axis, or along a vector.

    Parameters
    ----------
    ary : array_like
        One or more axes.
    indices_or_sections : int or sequence of int
        A number of equal sections, which must divide the length of the axis, or the indices at
        which to cut.

    Returns
    -------
    list of ndarray
        A view of each section.
    """
    x = with_least_rank(1, ary, "hsplit")
    return split(x, indices_or_sections, min(x.ndim - 1, 1))


def vsplit(ary: ArrayLike, indices_or_sections: Any) -> list[ndarray]:
    """`split` along the first axis.

    Parameters
    ----------
    ary : array_like
        Two or more axes.
    indices_or_sections : int or sequence of int
        A number of equal sections, which must divide the length of the axis, or the indices at
        which to cut.

    Returns
    -------
    list of ndarray
        A view of each section.
    """
    return split(with_least_rank(2, ary, "vsplit"), indices_or_sections, 0)


def dsplit(ary: ArrayLike, indices_or_sections: Any) -> list[ndarray]:
    """`split` along the third axis.

    Parameters
    ----------
    ary : array_like
        Three or more axes.
    indices_or_sections : int or sequence of int
        A number of equal sections, which must divide the length of the axis, or the indices at
        which to cut.

    Returns
    -------
    list of ndarray
        A view of each section.
    """
    return split(with_least_rank(3, ary, "dsplit"), indices_or_sections, 2)


def unstack(x: ArrayLike, /, *, axis: int = 0) -> tuple[ndarray, ...]:
    """The slices of an array along an axis, which undoes `stack`.

    Parameters
    ----------
    x : array_like
        One or more axes.
    axis : int, default 0
        The axis to take apart.

    Returns
    -------
    tuple of ndarray
        A view of each slice, without that axis. The elements of a vector are 0-d arrays that keep
        their values.
    """
    x = convert.as_array(x)
    if not x.ndim:
        raise ValueError("Input array must be at least 1-d.")
    return tuple(moveaxis(x, axis, 0))
