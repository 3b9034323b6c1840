"""The distinct elements of an array, which come sorted."""

import math
from typing import Any, NamedTuple

from glarray._array import convert, lines, primitives
from glarray._array.core import ndarray
from glarray._routines.arguments import ArrayLike, as_axis
from glarray._routines.sets.distinct import Requested, distinct


class UniqueAllResult(NamedTuple):
    values: ndarray
    indices: ndarray
    inverse_indices: ndarray
    counts: ndarray


class UniqueCountsResult(NamedTuple):
    values: ndarray
    counts: ndarray


class UniqueInverseResult(NamedTuple):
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
    """The distinct elements, or slices along an axis. They are always sorted."""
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
    """The distinct values, where each first comes, which one each element is, and their counts."""
    return UniqueAllResult(
        *distinct_elements(x, Requested(indices=True, inverse=True, counts=True))
    )


def unique_counts(x: ArrayLike, /) -> UniqueCountsResult:
    """The distinct values, and how often each comes."""
    return UniqueCountsResult(*distinct_elements(x, Requested(counts=True)))


def unique_inverse(x: ArrayLike, /) -> UniqueInverseResult:
    """The distinct values, and the indices into them that give `x` back."""
    return UniqueInverseResult(*distinct_elements(x, Requested(inverse=True)))


def unique_values(x: ArrayLike, /) -> ndarray:
    """The distinct values."""
    return distinct_elements(x, Requested())[0]
