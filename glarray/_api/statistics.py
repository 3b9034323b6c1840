"""Statistical and utility functions: the reductions."""

import builtins
import math
import warnings
from typing import Any

import numpy as np

from glarray._api._arguments import (
    ArrayLike,
    Axes,
    DTypeLike,
    as_axes,
    as_axis,
    as_output,
    delivered,
)
from glarray._array import convert, maps, primitives, views, writes
from glarray._array.core import ndarray
from glarray._array.folds import fold, product
from glarray._engine.device import Device
from glarray._graph.dtypes import BOOL, FLOAT16, FLOAT32, INT64, UINT64, DType, as_dtype, real_dtype
from glarray._graph.layout import Shape
from glarray._graph.ops import FOLDS, neutral_of

__all__ = [
    "all",
    "any",
    "argmax",
    "argmin",
    "count_nonzero",
    "max",
    "mean",
    "min",
    "prod",
    "std",
    "sum",
    "var",
]

_WIDENED = {"b": INT64, "i": INT64, "u": UINT64}


def reduced_axes(x: ndarray, axis: Axes | None) -> Shape:
    # NumPy lets a 0-d array be reduced along axis 0 or -1.
    rank = len(x._layout.shape)
    return () if not rank and isinstance(axis, int) and axis in (0, -1) else as_axes(axis, rank)


def as_mask(where: ArrayLike, device: Device) -> ndarray:
    """A `where` argument as a boolean array."""
    if isinstance(where, ndarray | np.ndarray) and where.dtype != BOOL:
        raise TypeError(f"`where` must be an array of booleans, not of {where.dtype}")
    return convert.as_array(where, device, BOOL)


def with_kept_axes(result: ndarray, x: ndarray, axes: Shape) -> ndarray:
    shape = list(x._layout.shape)
    for axis in axes:
        shape[axis] = 1
    return primitives.reshaped(result, tuple(shape))


def as_initial(initial: ArrayLike, device: Device, dtype: DType) -> ndarray:
    start = primitives.cast(convert.as_array(initial, device, dtype), dtype)
    if start.shape:
        raise ValueError(f"`initial` must be a scalar, not an array of shape {start.shape}")
    return start


def reduce(
    name: str,
    x: ndarray,
    axis: Axes | None,
    dtype: DType,
    out: ndarray | None = None,
    keepdims: bool = False,
    initial: ArrayLike = None,
    where: ArrayLike = True,
) -> ndarray:
    """One of `FOLDS`, with the options that NumPy's reductions share."""
    axes = reduced_axes(x, axis)
    writes.warn_if_discarding(x._layout.dtype, dtype)
    if where is not True:
        if initial is None and FOLDS[name].of_nothing is None:
            raise ValueError(f"{name} has no identity, so `where` needs `initial` too")
        mask = views.broadcast(as_mask(where, x.device), x.shape)
        x = maps.where(mask, primitives.cast(x, dtype), dtype.type(neutral_of(name, dtype)))
    start = None if initial is None else as_initial(initial, x.device, dtype)
    if dtype == FLOAT16 and name in ("sum", "prod"):  # NumPy accumulates in float32 too
        start = None if start is None else primitives.cast(start, FLOAT32)
        result = _from_start(name, primitives.cast(x, dtype), axes, FLOAT32, start)
        result = primitives.cast(result, dtype)
    else:
        result = _from_start(name, x, axes, dtype, start)
    return delivered(with_kept_axes(result, x, axes) if keepdims else result, out, "unsafe")


def _from_start(name: str, x: ndarray, axes: Shape, dtype: DType, start: ndarray | None) -> ndarray:
    if start is not None and not x.size:
        shape = tuple(extent for axis, extent in enumerate(x.shape) if axis not in axes)
        return primitives.copied(views.broadcast(start, shape))
    if name == "prod" and dtype.kind in "fc" and x.size:
        return product(x if x.dtype == dtype else primitives.cast(x, dtype), axes, start)
    result = fold(name, x, axes, dtype)
    return result if start is None else maps.binary(FOLDS[name].op, start, result)


def accumulation_dtype(x: ndarray, dtype: DTypeLike, out: ndarray | None = None) -> DType:
    """The dtype that a sum or product has: integers widen to 64 bits, and a wider `out` counts."""
    if dtype is not None:
        return as_dtype(dtype)
    if out is not None:
        return as_dtype(np.promote_types(x.dtype, as_output(out).dtype))
    given = x._layout.dtype
    return _WIDENED.get(given.kind, given)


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
    return reduce("sum", x, axis, accumulation_dtype(x, dtype, out), out, keepdims, initial, where)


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
    return reduce("prod", x, axis, accumulation_dtype(x, dtype, out), out, keepdims, initial, where)


def max(
    a: ArrayLike,
    axis: Axes | None = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    initial: ArrayLike = None,
    where: ArrayLike = True,
) -> ndarray:
    """The largest element over the given axes, or over all; NaN if any is."""
    x = convert.as_array(a)
    return reduce("max", x, axis, x.dtype, out, keepdims, initial, where)


def min(
    a: ArrayLike,
    axis: Axes | None = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    initial: ArrayLike = None,
    where: ArrayLike = True,
) -> ndarray:
    """The smallest element over the given axes, or over all; NaN if any is."""
    x = convert.as_array(a)
    return reduce("min", x, axis, x.dtype, out, keepdims, initial, where)


def any(
    a: ArrayLike,
    axis: Axes | None = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> ndarray:
    """Whether any element over the given axes, or over all, is not zero."""
    return reduce("any", convert.as_array(a), axis, BOOL, out, keepdims, None, where)


def all(
    a: ArrayLike,
    axis: Axes | None = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> ndarray:
    """Whether no element over the given axes, or over all, is zero."""
    return reduce("all", convert.as_array(a), axis, BOOL, out, keepdims, None, where)


def count_nonzero(a: ArrayLike, axis: Axes | None = None, *, keepdims: bool = False) -> ndarray:
    """The number of elements that are not zero, over the given axes or over all."""
    return reduce("sum", primitives.cast(convert.as_array(a), BOOL), axis, INT64, None, keepdims)


def argmax(
    a: ArrayLike, axis: int | None = None, out: ndarray | None = None, *, keepdims: bool = False
) -> ndarray:
    """The position of the first largest element or NaN, along an axis or in C order."""
    return _position("argmax", convert.as_array(a), axis, out, keepdims)


def argmin(
    a: ArrayLike, axis: int | None = None, out: ndarray | None = None, *, keepdims: bool = False
) -> ndarray:
    """The position of the first smallest element or NaN, along an axis or in C order."""
    return _position("argmin", convert.as_array(a), axis, out, keepdims)


def _position(
    name: str, x: ndarray, axis: int | None, out: ndarray | None, keepdims: bool
) -> ndarray:
    if out is not None and not np.can_cast(as_output(out).dtype, INT64):
        raise TypeError(f"{name} cannot put positions into an array of {out.dtype}")
    axis = None if axis is None else as_axis(axis, x.ndim or 1)
    return reduce(name, x, axis, x.dtype, out, keepdims)


def _mean_dtypes(x: ndarray, dtype: DTypeLike) -> tuple[DType, DType]:
    """The dtype to add in, and that of the mean."""
    if dtype is not None:
        return as_dtype(dtype), as_dtype(dtype)
    given = x._layout.dtype
    if given.kind in "biu":
        return x.device._float, x.device._float
    return FLOAT32 if given == FLOAT16 else given, given


def _count(x: ndarray, axes: Shape, keepdims: bool, where: ArrayLike) -> Any:
    """The elements behind each result: a float, or an array if they are chosen by a mask."""
    if where is True:
        return float(math.prod(map(x.shape.__getitem__, axes)))
    return count_nonzero(
        views.broadcast(as_mask(where, x.device), x.shape), axes, keepdims=keepdims
    )


def _divided(total: ndarray, count: Any, dtype: DType, correction: float = 0.0) -> ndarray:
    if total.dtype == FLOAT16:  # which cannot hold a large count
        total = primitives.cast(total, FLOAT32)
    if type(count) is float:
        count = builtins.max(count - correction, 0.0)
    else:
        real = real_dtype(total.dtype) if total.dtype.kind in "fc" else total.device._float
        count = maps.binary("maximum", primitives.cast(count, real) - correction, 0.0)
    quotient = total / count
    return quotient if quotient.dtype == dtype else primitives.cast(quotient, dtype)


def mean(
    a: ArrayLike,
    axis: Axes | None = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> ndarray:
    """The arithmetic mean over the given axes, or over all."""
    x = convert.as_array(a)
    axes = as_axes(axis, x.ndim)
    work, result = _mean_dtypes(x, dtype)
    count = _count(x, axes, keepdims, where)
    if where is True and not count:
        warnings.warn("Mean of empty slice", RuntimeWarning, stacklevel=2)
    total = reduce("sum", x, axis, work, None, keepdims, None, where)
    return delivered(_divided(total, count, result), out, "unsafe")


def correction_of(ddof: float, correction: float | None) -> float:
    """What comes off the count, which NumPy and the standard have different names for."""
    if correction is not None and ddof != 0:
        raise ValueError("ddof and correction can't be provided simultaneously.")
    return float(ddof if correction is None else correction)


def var(
    a: ArrayLike,
    axis: Axes | None = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
    mean: ArrayLike = None,
    correction: float | None = None,
) -> ndarray:
    """The variance over the given axes, or over all, with `ddof` taken off the count."""
    x = convert.as_array(a)
    axes = as_axes(axis, x.ndim)
    work, result = _mean_dtypes(x, dtype)
    ddof = correction_of(ddof, correction)
    where = where if where is True else as_mask(where, x.device)
    count = _count(x, axes, True, where)
    if where is True and count <= ddof:
        warnings.warn("Degrees of freedom <= 0 for slice", RuntimeWarning, stacklevel=2)
    if mean is None:
        mean = _divided(reduce("sum", x, axis, work, None, True, None, where), count, work)
    deviations = x - mean
    if deviations.dtype.kind == "c":
        real, imag = (views.component(deviations, real_dtype(deviations.dtype), n) for n in (0, 1))
        squares = real * real + imag * imag
    else:
        squares = deviations * deviations
    total = reduce("sum", squares, axis, real_dtype(work), None, keepdims, None, where)
    if where is not True:
        count = primitives.reshaped(count, total.shape)
    result = result if dtype is not None else real_dtype(result)
    return delivered(_divided(total, count, result, ddof), out, "unsafe")


def std(
    a: ArrayLike,
    axis: Axes | None = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
    mean: ArrayLike = None,
    correction: float | None = None,
) -> ndarray:
    """The square root of `var`."""
    variance = var(
        a, axis, dtype, None, ddof, keepdims, where=where, mean=mean, correction=correction
    )
    return delivered(maps.unary("sqrt", variance), out, "unsafe")
