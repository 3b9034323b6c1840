"""Statistical and utility functions: the reductions."""

import builtins
import math
import warnings

from glarray._api._arguments import ArrayLike, Axes, DTypeLike, as_axes, as_axis
from glarray._array import convert, maps, primitives, views, writes
from glarray._array.core import ndarray
from glarray._array.folds import fold
from glarray._graph.dtypes import (
    BOOL,
    FLOAT16,
    FLOAT32,
    FLOAT64,
    INT64,
    UINT64,
    DType,
    as_dtype,
    real_dtype,
)
from glarray._graph.layout import Shape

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


def _reduced_axes(x: ndarray, axis: Axes | None) -> tuple[int, ...]:
    # NumPy lets a 0-d array be reduced along axis 0 or -1.
    if not x.ndim and isinstance(axis, int) and axis in (0, -1):
        return ()
    return as_axes(axis, x.ndim)


def _shaped(result: ndarray, x: ndarray, axes: tuple[int, ...], keepdims: bool) -> ndarray:
    if keepdims:
        shape = list(x.shape)
        for axis in axes:
            shape[axis] = 1
        result = primitives.reshaped(result, tuple(shape))
    return primitives.as_scalar(result)


def _reduce(name: str, x: ndarray, axis: Axes | None, dtype: DType, keepdims: bool) -> ndarray:
    return _reduce_over(name, x, _reduced_axes(x, axis), dtype, keepdims)


def _reduce_over(name: str, x: ndarray, axes: Shape, dtype: DType, keepdims: bool) -> ndarray:
    writes.warn_if_discarding(x.dtype, dtype)
    if dtype == FLOAT16 and name in ("sum", "prod"):  # NumPy accumulates in float32 too
        result = primitives.cast(fold(name, primitives.cast(x, dtype), axes, FLOAT32), dtype)
    else:
        result = fold(name, x, axes, dtype)
    return _shaped(result, x, axes, keepdims)


def accumulation_dtype(x: ndarray, dtype: DTypeLike) -> DType:
    """The dtype that a sum or product has: integers widen to 64 bits."""
    if dtype is not None:
        return as_dtype(dtype)
    return {"b": INT64, "i": INT64, "u": UINT64}.get(x.dtype.kind, x.dtype)


def sum(
    x: ArrayLike, /, axis: Axes | None = None, dtype: DTypeLike = None, *, keepdims: bool = False
) -> ndarray:
    """The sum over the given axes, or over all. It is the same on every run."""
    x = convert.as_array(x)
    return _reduce("sum", x, axis, accumulation_dtype(x, dtype), keepdims)


def prod(
    x: ArrayLike, /, axis: Axes | None = None, dtype: DTypeLike = None, *, keepdims: bool = False
) -> ndarray:
    """The product over the given axes, or over all."""
    x = convert.as_array(x)
    return _reduce("prod", x, axis, accumulation_dtype(x, dtype), keepdims)


def max(x: ArrayLike, /, axis: Axes | None = None, *, keepdims: bool = False) -> ndarray:
    """The largest element over the given axes, or over all; NaN if any is."""
    x = convert.as_array(x)
    return _reduce("max", x, axis, x.dtype, keepdims)


def min(x: ArrayLike, /, axis: Axes | None = None, *, keepdims: bool = False) -> ndarray:
    """The smallest element over the given axes, or over all; NaN if any is."""
    x = convert.as_array(x)
    return _reduce("min", x, axis, x.dtype, keepdims)


def any(x: ArrayLike, /, axis: Axes | None = None, *, keepdims: bool = False) -> ndarray:
    """Whether any element over the given axes, or over all, is not zero."""
    return _reduce("any", convert.as_array(x), axis, BOOL, keepdims)


def all(x: ArrayLike, /, axis: Axes | None = None, *, keepdims: bool = False) -> ndarray:
    """Whether no element over the given axes, or over all, is zero."""
    return _reduce("all", convert.as_array(x), axis, BOOL, keepdims)


def count_nonzero(x: ArrayLike, /, axis: Axes | None = None, *, keepdims: bool = False) -> ndarray:
    """The number of elements that are not zero, over the given axes or over all."""
    return _reduce("sum", primitives.cast(convert.as_array(x), BOOL), axis, INT64, keepdims)


def argmax(x: ArrayLike, /, axis: int | None = None, *, keepdims: bool = False) -> ndarray:
    """The position of the first largest element or NaN, along an axis or in C order."""
    x = convert.as_array(x)
    return _reduce("argmax", x, _one_axis(x, axis), x.dtype, keepdims)


def argmin(x: ArrayLike, /, axis: int | None = None, *, keepdims: bool = False) -> ndarray:
    """The position of the first smallest element or NaN, along an axis or in C order."""
    x = convert.as_array(x)
    return _reduce("argmin", x, _one_axis(x, axis), x.dtype, keepdims)


def _one_axis(x: ndarray, axis: int | None) -> int | None:
    return None if axis is None else as_axis(axis, x.ndim or 1)


def _mean_dtypes(x: ndarray, dtype: DTypeLike) -> tuple[DType, DType]:
    """The dtype to add in, and that of the mean."""
    if dtype is not None:
        return as_dtype(dtype), as_dtype(dtype)
    if x.dtype.kind in "biu":
        return FLOAT64, FLOAT64
    return FLOAT32 if x.dtype == FLOAT16 else x.dtype, x.dtype


def _divided(total: ndarray, count: float, dtype: DType) -> ndarray:
    if total.dtype == FLOAT16:  # which cannot hold a large count
        total = primitives.cast(total, FLOAT32)
    quotient = total / count
    return (
        quotient
        if quotient.dtype == dtype
        else primitives.as_scalar(primitives.cast(quotient, dtype))
    )


def mean(
    x: ArrayLike, /, axis: Axes | None = None, dtype: DTypeLike = None, *, keepdims: bool = False
) -> ndarray:
    """The arithmetic mean over the given axes, or over all."""
    x = convert.as_array(x)
    axes = as_axes(axis, x.ndim)
    work, result = _mean_dtypes(x, dtype)
    count = math.prod(x.shape[axis] for axis in axes)
    if not count:
        warnings.warn("Mean of empty slice", RuntimeWarning, stacklevel=2)
    return _divided(_reduce_over("sum", x, axes, work, keepdims), float(count), result)


def var(
    x: ArrayLike,
    /,
    axis: Axes | None = None,
    dtype: DTypeLike = None,
    *,
    correction: float = 0.0,
    keepdims: bool = False,
) -> ndarray:
    """The variance over the given axes, or over all, with `correction` taken off the count."""
    x = convert.as_array(x)
    axes = as_axes(axis, x.ndim)
    work, result = _mean_dtypes(x, dtype)
    count = math.prod(x.shape[axis] for axis in axes)
    if count <= correction:
        warnings.warn("Degrees of freedom <= 0 for slice", RuntimeWarning, stacklevel=2)
    deviations = x - _divided(_reduce_over("sum", x, axes, work, True), float(count), work)
    if deviations.dtype.kind == "c":
        real, imag = (views.component(deviations, real_dtype(deviations.dtype), n) for n in (0, 1))
        squares = real * real + imag * imag
    else:
        squares = deviations * deviations
    total = _reduce_over("sum", squares, axes, real_dtype(work), keepdims)
    freedom = builtins.max(count - float(correction), 0.0)
    return _divided(total, freedom, result if dtype is not None else real_dtype(result))


def std(
    x: ArrayLike,
    /,
    axis: Axes | None = None,
    dtype: DTypeLike = None,
    *,
    correction: float = 0.0,
    keepdims: bool = False,
) -> ndarray:
    """The square root of `var`."""
    return maps.unary("sqrt", var(x, axis, dtype, correction=correction, keepdims=keepdims))
