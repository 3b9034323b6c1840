"""NumPy's reductions beyond the standard: other names, and those that pass over NaN."""

import math

import numpy as np

from glarray._api import statistics
from glarray._api._arguments import ArrayLike, Axes, DTypeLike, as_output, delivered
from glarray._array import convert, host, maps, views
from glarray._array.core import ndarray

__all__ = [
    "amax",
    "amin",
    "nanargmax",
    "nanargmin",
    "nanmax",
    "nanmean",
    "nanmin",
    "nanprod",
    "nanstd",
    "nansum",
    "nanvar",
    "ptp",
]

amax = statistics.max
amin = statistics.min


def _numbers(x: ndarray, where: ArrayLike) -> ArrayLike:
    """`where`, narrowed to the elements that are not NaN."""
    if x.dtype.kind not in "fc":
        return where
    numbers = ~maps.unary("isnan", x)
    return (
        numbers
        if where is True
        else numbers & views.broadcast(statistics.as_mask(where, x.device), x.shape)
    )


def _check_inexact(x: ndarray, dtype: DTypeLike, out: ndarray | None) -> None:
    asked = dtype, None if out is None else as_output(out).dtype
    if x.dtype.kind in "fc" and any(d is not None and np.dtype(d).kind not in "fc" for d in asked):
        raise TypeError("If a is inexact, then dtype and out must be inexact")


def _without_nan(a: ArrayLike, axis: int | None, filler: float) -> ndarray:
    """NaNs replaced by `filler`. Reads back whether any slice holds nothing else."""
    x = convert.as_array(a)
    if x.dtype.kind not in "fc" or not x.size:
        return x
    hopeless = statistics.any(statistics.all(maps.unary("isnan", x), axis))
    if host.read_back(hopeless):
        raise ValueError("All-NaN slice encountered")
    return maps.where(maps.unary("isnan", x), filler, x)


def ptp(
    a: ArrayLike, axis: Axes | None = None, out: ndarray | None = None, keepdims: bool = False
) -> ndarray:
    """The largest element less the smallest, over the given axes or over all."""
    x = convert.as_array(a)
    highest, lowest = (f(x, axis, keepdims=keepdims) for f in (amax, amin))
    return delivered(highest - lowest, out, "unsafe")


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
    return statistics.sum(x, axis, dtype, out, keepdims, initial, _numbers(x, where))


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
    return statistics.prod(x, axis, dtype, out, keepdims, initial, _numbers(x, where))


def nanmax(
    a: ArrayLike,
    axis: Axes | None = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    initial: ArrayLike = None,
    where: ArrayLike = True,
) -> ndarray:
    """`max` of the elements that are not NaN; NaN if there are none."""
    x = convert.as_array(a)
    return statistics.reduce("fmax", x, axis, x.dtype, out, keepdims, initial, where)


def nanmin(
    a: ArrayLike,
    axis: Axes | None = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    initial: ArrayLike = None,
    where: ArrayLike = True,
) -> ndarray:
    """`min` of the elements that are not NaN; NaN if there are none."""
    x = convert.as_array(a)
    return statistics.reduce("fmin", x, axis, x.dtype, out, keepdims, initial, where)


def nanargmax(
    a: ArrayLike, axis: int | None = None, out: ndarray | None = None, *, keepdims: bool = False
) -> ndarray:
    """`argmax` that passes over NaN, and raises if a slice holds nothing else."""
    return statistics.argmax(_without_nan(a, axis, -np.inf), axis, out, keepdims=keepdims)


def nanargmin(
    a: ArrayLike, axis: int | None = None, out: ndarray | None = None, *, keepdims: bool = False
) -> ndarray:
    """`argmin` that passes over NaN, and raises if a slice holds nothing else."""
    return statistics.argmin(_without_nan(a, axis, np.inf), axis, out, keepdims=keepdims)


def nanmean(
    a: ArrayLike,
    axis: Axes | None = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> ndarray:
    """`mean` of the elements that are not NaN; NaN if there are none."""
    x = convert.as_array(a)
    _check_inexact(x, dtype, out)
    return statistics.mean(x, axis, dtype, out, keepdims, where=_numbers(x, where))


def nanvar(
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
    """`var` of the elements that are not NaN; NaN if there are no more than `ddof`."""
    x = convert.as_array(a)
    _check_inexact(x, dtype, out)
    ddof, where = statistics.correction_of(ddof, correction), _numbers(x, where)
    variance = statistics.var(x, axis, dtype, None, ddof, keepdims, where=where, mean=mean)
    if x.dtype.kind in "fc" and ddof > 0:
        count = statistics.count_nonzero(where, axis, keepdims=keepdims)
        variance = maps.where(count > math.floor(ddof), variance, np.nan)
    return delivered(variance, out, "unsafe")


def nanstd(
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
    """The square root of `nanvar`."""
    x = convert.as_array(a)
    _check_inexact(x, dtype, out)
    variance = nanvar(
        x, axis, dtype, None, ddof, keepdims, where=where, mean=mean, correction=correction
    )
    return delivered(maps.unary("sqrt", variance), out, "unsafe")
