"""NumPy's running totals, sorting, searching and set functions beyond the standard."""

import math
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from glarray._algorithms.distinct import Wanted, distinct, repeats_previous
from glarray._algorithms.sort_keys import keys_of
from glarray._algorithms.sorting import count_before, order_by
from glarray._api._arguments import ArrayLike, DTypeLike, as_axis
from glarray._api.cumulative import cumulative_prod, cumulative_sum
from glarray._api.indexing import as_indices
from glarray._api.manipulation import concat, stack
from glarray._api.searching import nonzero, searchsorted
from glarray._api.sets import distinct_elements, isin
from glarray._api.sorting import along, argsort, sort
from glarray._array import convert, host, lines, maps, primitives, selection
from glarray._array.core import ndarray
from glarray._array.folds import fold
from glarray._array.keys import as_signed
from glarray._graph.dtypes import COMPLEX64, INT64
from glarray._numpy.types import iscomplexobj

__all__ = [
    "argpartition",
    "argwhere",
    "cumprod",
    "cumsum",
    "digitize",
    "ediff1d",
    "flatnonzero",
    "intersect1d",
    "lexsort",
    "nancumprod",
    "nancumsum",
    "partition",
    "setdiff1d",
    "setxor1d",
    "sort_complex",
    "union1d",
    "unique",
]


def cumsum(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: ndarray | None = None
) -> ndarray:
    """The running sum along an axis, or of the flattened array."""
    return cumulative_sum(_flat(a) if axis is None else a, axis=axis, dtype=dtype, out=out)


def cumprod(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: ndarray | None = None
) -> ndarray:
    """The running product along an axis, or of the flattened array."""
    return cumulative_prod(_flat(a) if axis is None else a, axis=axis, dtype=dtype, out=out)


def nancumsum(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: ndarray | None = None
) -> ndarray:
    """The running sum, with NaN counted as zero."""
    return cumsum(_nan_as(a, 0), axis, dtype, out)


def nancumprod(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: ndarray | None = None
) -> ndarray:
    """The running product, with NaN counted as one."""
    return cumprod(_nan_as(a, 1), axis, dtype, out)


def _nan_as(a: ArrayLike, value: int) -> ndarray:
    x = convert.as_array(a)
    return maps.where(maps.unary("isnan", x), value, x) if x.dtype.kind in "fc" else x


def _flat(a: ArrayLike) -> ndarray:
    return lines.flat(convert.as_array(a))


def ediff1d(ary: ArrayLike, to_end: ArrayLike = None, to_begin: ArrayLike = None) -> ndarray:
    """The differences of neighbours in the flattened array, with values added at either end."""
    x = _flat(ary)
    given = to_begin, x[1:] - x[:-1], to_end
    parts = [lines.flat(convert.as_array(part, x.device)) for part in given if part is not None]
    if not all(np.can_cast(part.dtype, x.dtype, "same_kind") for part in parts):
        raise TypeError(f"`to_begin` and `to_end` must cast to {x.dtype} by the 'same_kind' rule")
    return convert.joined(parts, 0, x.dtype)


def partition(
    a: ArrayLike,
    kth: int | Sequence[int],
    axis: int | None = -1,
    kind: str = "introselect",
    order: None = None,
) -> ndarray:
    """A copy with the `kth` elements in their sorted places. Here all the others are too."""
    return sort(*_to_partition(convert.as_array(a), kth, axis, kind), order=order)


def argpartition(
    a: ArrayLike,
    kth: int | Sequence[int],
    axis: int | None = -1,
    kind: str = "introselect",
    order: None = None,
) -> ndarray:
    """Indices that put the `kth` elements in their sorted places, and here all the others too."""
    x = convert.as_array(a)
    return argsort(*_to_partition(x if x.ndim else lines.flat(x), kth, axis, kind), order=order)


def _to_partition(x: ndarray, kth: Any, axis: int | None, kind: str) -> tuple[ndarray, int]:
    x, axis = along(x, axis)
    places = as_indices(kth)
    places = as_signed(
        host.to_host(places, readback=True) if isinstance(places, ndarray) else places
    )
    np.empty(0).partition(places, kind=kind)  # type: ignore[arg-type]  # checks their types
    length = x.shape[axis]
    if x.size and ((places < -length) | (places >= length)).any():
        raise ValueError(f"kth(={places}) out of bounds ({length})")
    return x, axis


def lexsort(keys: ArrayLike, axis: int = -1) -> ndarray:
    """The indices that sort by the last key, then by the one before it, and so on."""
    arrays = convert.as_arrays(*keys)
    if not arrays:
        raise TypeError("need sequence of keys with len > 0 in lexsort")
    if len({x.shape for x in arrays}) > 1:
        raise ValueError("all keys need to be the same shape")
    first = arrays[0]
    axis = as_axis(axis, max(first.ndim, 1))
    if not first.ndim:
        return primitives.as_scalar(primitives.constant(0, INT64, (), first.device))
    return primitives.cast(order_by((key for x in arrays for key in keys_of(x)), axis), INT64)


def sort_complex(a: ArrayLike) -> ndarray:
    """A complex copy, sorted by real and then by imaginary part."""
    x = sort(a)
    if x.dtype.kind == "c":
        return x
    is_small = x.dtype.kind in "iu" and x.itemsize <= 2
    return primitives.cast(x, COMPLEX64 if is_small else np.result_type(x.device._float, COMPLEX64))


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
    wanted = Wanted(bool(return_index), bool(return_inverse), bool(return_counts))
    axis = None if axis is None else as_axis(axis, x.ndim)
    if axis is None or x.ndim == 1:
        values, *extras = distinct_elements(x, wanted, equal_nan)
    else:
        x = lines.moved(x, axis, 0)
        rows = primitives.reshaped(x, (len(x), math.prod(x.shape[1:])))
        values, *extras = distinct(rows, wanted)
        values = lines.moved(primitives.reshaped(values, (len(values), *x.shape[1:])), 0, axis)
    return (values, *extras) if extras else values


def intersect1d(
    ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False, return_indices: bool = False
) -> Any:
    """The sorted distinct values that are in both arrays, and where they first come in each."""
    first, second = convert.as_arrays(ar1, ar2)
    if not return_indices:
        both = sort(concat([_as_set(first, assume_unique), _as_set(second, assume_unique)]))
        return both[:-1][repeats_previous(both)[1:]]
    # After a stable sort, a shared value is a run that passes from one array to the other.
    both = concat([first, second], axis=None)
    order = order_by(keys_of(both), 0)
    both = lines.picked(both, order)
    crosses = (order[:-1] < first.size) & (order[1:] >= first.size)
    seams = selection.positions_of(repeats_previous(both)[1:] & crosses)
    values = lines.picked(both, seams)
    in_first = lines.picked(order, count_before(both, values))
    in_second = lines.picked(order, seams + 1) - first.size
    return values, primitives.cast(in_first, INT64), primitives.cast(in_second, INT64)


def union1d(ar1: ArrayLike, ar2: ArrayLike) -> ndarray:
    """The sorted distinct values that are in either array."""
    return _as_set(concat([ar1, ar2], axis=None), assume_unique=False)


def setdiff1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> ndarray:
    """The distinct values of `ar1` that are not in `ar2`; sorted unless they are assumed unique."""
    first = _as_set(convert.as_array(ar1, convert.device_of(ar2)), assume_unique)
    return first[isin(first, ar2, invert=True)]


def setxor1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> ndarray:
    """The sorted distinct values that are in just one of the arrays."""
    both = sort(concat([_as_set(x, assume_unique) for x in convert.as_arrays(ar1, ar2)]))
    repeats = repeats_previous(both)
    return both[~(repeats | primitives.rolled(repeats, (max(both.size - 1, 0),)))]


def _as_set(x: ndarray, assume_unique: bool) -> ndarray:
    return lines.flat(x) if assume_unique else distinct_elements(x, Wanted(), equal_nan=True)[0]


def argwhere(a: ArrayLike) -> ndarray:
    """The indices of the elements that are not zero, a row for each element."""
    x = convert.as_array(a)
    return stack(nonzero(x), axis=1) if x.ndim else argwhere(x[None])[:, :0]


def flatnonzero(a: ArrayLike) -> ndarray:
    """The indices of the elements of the flattened array that are not zero."""
    return nonzero(_flat(a))[0]


def digitize(x: ArrayLike, bins: ArrayLike, right: bool = False) -> ndarray:
    """The bin of each value, among edges that rise or fall. `right` closes bins on the right."""
    edges = convert.as_array(bins, convert.device_of(x))
    if iscomplexobj(x) or iscomplexobj(edges):
        raise TypeError("x and bins may not be complex")
    if edges.ndim != 1:
        raise ValueError(f"bins must have one dimension, not {edges.ndim}")
    steps = stack([edges[:-1] < edges[1:], edges[:-1] > edges[1:]])
    rises, falls = host.read_back(fold("any", steps, [1]))
    if rises and falls:
        raise ValueError("bins must be monotonically increasing or decreasing")
    side: Literal["left", "right"] = "left" if right else "right"
    if falls:
        return edges.size - searchsorted(edges[::-1], x, side)
    return searchsorted(edges, x, side)
