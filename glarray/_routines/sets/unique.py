"""The distinct elements of an array, which come sorted."""

import math
from typing import Any, Literal, NamedTuple, overload

from glarray._array import convert, lines, primitives
from glarray._array.core import ndarray
from glarray._routines.arguments import ArrayLike, as_axis
from glarray._routines.sets.distinct import Requested, distinct


class UniqueAllResult(NamedTuple):
    """What `unique_all` gives: the distinct values, and three int64 arrays about them."""

    values: ndarray
    indices: ndarray
    inverse_indices: ndarray
    counts: ndarray


class UniqueCountsResult(NamedTuple):
    """What `unique_counts` gives: the distinct values, and how often each comes."""

    values: ndarray
    counts: ndarray


class UniqueInverseResult(NamedTuple):
    """What `unique_inverse` gives: the distinct values, and which of them each element is."""

    values: ndarray
    inverse_indices: ndarray


def distinct_elements(x: ArrayLike, requested: Requested, equal_nan: bool = False) -> list[ndarray]:
    """`distinct` for an array of any shape, which is also the shape of the inverse."""
    x = convert.as_array(x)
    results = distinct(lines.flat(x), requested, equal_nan)
    if requested.inverse:
        results[1 + requested.indices] = primitives.reshaped(
            results[1 + requested.indices], x.shape
        )
    return results


@overload
def unique(
    ar: ArrayLike,
    return_index: Literal[False] = ...,
    return_inverse: Literal[False] = ...,
    return_counts: Literal[False] = ...,
    axis: int | None = ...,
    *,
    equal_nan: bool = ...,
    sorted: bool = ...,
) -> ndarray: ...
@overload
def unique(
    ar: ArrayLike,
    return_index: Literal[True],
    return_inverse: bool = ...,
    return_counts: bool = ...,
    axis: int | None = ...,
    *,
    equal_nan: bool = ...,
    sorted: bool = ...,
) -> tuple[ndarray, ...]: ...
@overload
def unique(
    ar: ArrayLike,
    *,
    return_inverse: Literal[True],
    return_counts: bool = ...,
    axis: int | None = ...,
    equal_nan: bool = ...,
    sorted: bool = ...,
) -> tuple[ndarray, ...]: ...
@overload
def unique(
    ar: ArrayLike,
    *,
    return_counts: Literal[True],
    axis: int | None = ...,
    equal_nan: bool = ...,
    sorted: bool = ...,
) -> tuple[ndarray, ...]: ...
@overload
def unique(
    ar: ArrayLike,
    return_index: bool = ...,
    return_inverse: bool = ...,
    return_counts: bool = ...,
    axis: int | None = ...,
    *,
    equal_nan: bool = ...,
    sorted: bool = ...,
) -> Any: ...
def unique(
    ar: ArrayLike,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Any:
    """The distinct elements, or slices along an axis. They are always sorted.

    Parameters
    ----------
    ar : array_like
        The values.
    return_index, return_inverse, return_counts : bool, default False
        Which further results to return.
    axis : int, optional
        The axis whose slices are compared as wholes. By default `ar` is flattened.
    equal_nan : bool, default True
        Whether all NaNs count as one value. Slices that hold NaN are always distinct.
    sorted : bool, default True
        Changes nothing.

    Returns
    -------
    values : ndarray
        The distinct values, sorted. A vector, unless `axis` is given. Alone if nothing else is
        asked for, and otherwise first in a tuple.
    index : ndarray
        int64: where each first comes. Only with `return_index`.
    inverse : ndarray
        int64: the indices into `values` that give `ar` back; of the shape of `ar`, or a vector with
        `axis`. Only with `return_inverse`.
    counts : ndarray
        int64: how often each comes. Only with `return_counts`.

    Notes
    -----
    Waits for the device, since the length of the result depends on the data.

    Examples
    --------
    >>> np.unique(np.array([3, 1, 3]), return_counts=True)
    (array([1, 3]), array([1, 2]))
    """
    x = convert.as_array(ar)
    requested = Requested(bool(return_index), bool(return_inverse), bool(return_counts))
    axis = None if axis is None else as_axis(axis, x.ndim)
    if axis is None or x.ndim == 1:
        values, *extras = distinct_elements(x, requested, equal_nan)
    else:
        x = lines.moved(x, axis, 0)
        rows = primitives.reshaped(x, (len(x), math.prod(x.shape[1:])))
        values, *extras = distinct(rows, requested)
        values = lines.moved(primitives.reshaped(values, (len(values), *x.shape[1:])), 0, axis)
    return (values, *extras) if extras else values


def unique_all(x: ArrayLike, /) -> UniqueAllResult:
    """The distinct values, where each first comes, which one each element is, and their counts.

    Parameters
    ----------
    x : array_like
        The values, of any shape. Each NaN is distinct from every other.

    Returns
    -------
    UniqueAllResult
        A named tuple: the sorted vector `values`, then `indices`, `inverse_indices` and `counts` as
        int64. `inverse_indices` has the shape of `x`.

    Notes
    -----
    Waits for the device, since the length of the result depends on the data.
    """
    return UniqueAllResult(
        *distinct_elements(x, Requested(indices=True, inverse=True, counts=True))
    )


def unique_counts(x: ArrayLike, /) -> UniqueCountsResult:
    """The distinct values, and how often each comes.

    Parameters
    ----------
    x : array_like
        The values, of any shape. Each NaN is distinct from every other.

    Returns
    -------
    UniqueCountsResult
        A named tuple: the sorted vector `values`, and their int64 `counts`.

    Notes
    -----
    Waits for the device, since the length of the result depends on the data.
    """
    return UniqueCountsResult(*distinct_elements(x, Requested(counts=True)))


def unique_inverse(x: ArrayLike, /) -> UniqueInverseResult:
    """The distinct values, and the indices into them that give `x` back.

    Parameters
    ----------
    x : array_like
        The values, of any shape. Each NaN is distinct from every other.

    Returns
    -------
    UniqueInverseResult
        A named tuple: the sorted vector `values`, and int64 `inverse_indices` of the shape of `x`.

    Notes
    -----
    Waits for the device, since the length of the result depends on the data.
    """
    return UniqueInverseResult(*distinct_elements(x, Requested(inverse=True)))


def unique_values(x: ArrayLike, /) -> ndarray:
    """The distinct values.

    Parameters
    ----------
    x : array_like
        The values, of any shape. Each NaN is distinct from every other.

    Returns
    -------
    ndarray
        A sorted vector of the dtype of `x`.

    Notes
    -----
    Waits for the device, since the length of the result depends on the data.
    """
    return distinct_elements(x, Requested())[0]
