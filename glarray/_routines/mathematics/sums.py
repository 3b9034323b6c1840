"""Sums and products, whole and running."""

import numpy as np

from glarray._array import convert, lines, maps, primitives, views, writes
from glarray._array.core import ndarray
from glarray._array.scan import scan
from glarray._routines.arguments import ArrayLike, Axes, DTypeLike, as_axis, as_flat, delivered
from glarray._routines.manipulation.joining import concat
from glarray._routines.reducing import accumulation_dtype, reduction, where_not_nan


def sum(
    a: ArrayLike,
    axis: Axes | None = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    initial: ArrayLike = None,
    where: ArrayLike = True,
) -> ndarray:
    """The sum over the given axes, or over all. It is the same on every run."""
    x = convert.as_array(a)
    return reduction(
        "sum", x, axis, accumulation_dtype(x, dtype, out), out, keepdims, initial, where
    )


def prod(
    a: ArrayLike,
    axis: Axes | None = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    initial: ArrayLike = None,
    where: ArrayLike = True,
) -> ndarray:
    """The product over the given axes, or over all."""
    x = convert.as_array(a)
    return reduction(
        "prod", x, axis, accumulation_dtype(x, dtype, out), out, keepdims, initial, where
    )


def nansum(
    a: ArrayLike,
    axis: Axes | None = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    initial: ArrayLike = None,
    where: ArrayLike = True,
) -> ndarray:
    """`sum` of the elements that are not NaN."""
    x = convert.as_array(a)
    return sum(x, axis, dtype, out, keepdims, initial, where_not_nan(x, where))


def nanprod(
    a: ArrayLike,
    axis: Axes | None = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    initial: ArrayLike = None,
    where: ArrayLike = True,
) -> ndarray:
    """`prod` of the elements that are not NaN."""
    x = convert.as_array(a)
    return prod(x, axis, dtype, out, keepdims, initial, where_not_nan(x, where))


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
        result = concat([as_end(dtype.type(op.identity), x, axis), result], axis)
    return delivered(result, out, "unsafe")


def as_end(value: ArrayLike, x: ndarray, axis: int) -> ndarray:
    """Something to join to `x` along an axis. A scalar becomes one slice."""
    part = convert.as_array(value, x.device)
    return part if part.ndim else views.broadcast(part, (*x.shape[:axis], 1, *x.shape[axis + 1 :]))


def cumsum(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: ndarray | None = None
) -> ndarray:
    """The running sum along an axis, or of the flattened array."""
    return cumulative_sum(as_flat(a) if axis is None else a, axis=axis, dtype=dtype, out=out)


def nancumsum(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: ndarray | None = None
) -> ndarray:
    """The running sum, with NaN counted as zero."""
    return cumsum(_nan_as(a, 0), axis, dtype, out)


def _nan_as(a: ArrayLike, value: int) -> ndarray:
    x = convert.as_array(a)
    return maps.where(maps.unary("isnan", x), value, x) if x.dtype.kind in "fc" else x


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


def cumprod(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: ndarray | None = None
) -> ndarray:
    """The running product along an axis, or of the flattened array."""
    return cumulative_prod(as_flat(a) if axis is None else a, axis=axis, dtype=dtype, out=out)


def nancumprod(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: ndarray | None = None
) -> ndarray:
    """The running product, with NaN counted as one."""
    return cumprod(_nan_as(a, 1), axis, dtype, out)
