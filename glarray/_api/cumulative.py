"""Running sums and products, and differences."""

import operator

import numpy as np

from glarray._api._arguments import ArrayLike, DTypeLike, as_axis, delivered
from glarray._api.manipulation import concat
from glarray._api.statistics import accumulation_dtype
from glarray._array import convert, lines, maps, primitives, views, writes
from glarray._array.core import ndarray
from glarray._array.scan import scan
from glarray._graph.dtypes import BOOL

__all__ = ["cumulative_prod", "cumulative_sum", "diff"]


def cumulative_sum(
    x: ArrayLike,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
    include_initial: bool = False,
) -> ndarray:
    """The running sum along an axis, which may be left out for a vector."""
    return _accumulate(np.add, x, axis, dtype, out, include_initial)


def cumulative_prod(
    x: ArrayLike,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
    include_initial: bool = False,
) -> ndarray:
    """The running product along an axis, which may be left out for a vector."""
    return _accumulate(np.multiply, x, axis, dtype, out, include_initial)


def _accumulate(
    op: np.ufunc,
    x: ArrayLike,
    axis: int | None,
    dtype: DTypeLike,
    out: ndarray | None,
    include_initial: bool,
) -> ndarray:
    x = convert.as_array(x)
    if axis is None and x.ndim > 1:
        raise ValueError("For arrays which have more than one dimension `axis` is required.")
    x = x if x.ndim else lines.flat(x)
    axis = as_axis(0 if axis is None else axis, x.ndim)
    dtype = accumulation_dtype(x, dtype, out)
    writes.warn_if_discarding(x.dtype, dtype)
    result = scan(op.__name__, primitives.cast(x, dtype), axis)
    if include_initial:
        result = concat([_as_end(dtype.type(op.identity), x, axis), result], axis)
    return delivered(result, out, "unsafe")


def diff(
    a: ArrayLike, n: int = 1, axis: int = -1, prepend: ArrayLike = None, append: ArrayLike = None
) -> ndarray:
    """The differences of neighbours along an axis, taken `n` times."""
    x = convert.as_array(a)
    if operator.index(n) == 0:
        return x
    if n < 0:
        raise ValueError(f"order must be non-negative but got {n}")
    if not x.ndim:
        raise ValueError("diff requires input that is at least one dimensional")
    axis = as_axis(axis, x.ndim)
    parts = [_as_end(part, x, axis) for part in (prepend, x, append) if part is not None]
    x = concat(parts, axis) if len(parts) > 1 else x
    op = "not_equal" if x.dtype == BOOL else "subtract"
    for length in range(x.shape[axis], max(x.shape[axis] - n, 0), -1):
        x = maps.binary(op, views.sliced(x, axis, 1, length), views.sliced(x, axis, 0, length - 1))
    return x


def _as_end(value: ArrayLike, x: ndarray, axis: int) -> ndarray:
    """Something to join to `x` along an axis. A scalar becomes one slice."""
    part = convert.as_array(value, x.device)
    return part if part.ndim else views.broadcast(part, (*x.shape[:axis], 1, *x.shape[axis + 1 :]))
