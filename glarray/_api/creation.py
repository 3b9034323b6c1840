"""Creation functions. Constants and ranges are computed where they are used, and never stored."""

import math
import operator
from typing import Any, Literal

import numpy as np

from glarray._api._arguments import ArrayLike, DTypeLike, ShapeLike, as_shape
from glarray._api.data_types import astype
from glarray._array import convert, maps, primitives, views
from glarray._array.core import SCALAR, ndarray
from glarray._engine.device import Device, as_device
from glarray._graph.dtypes import FLOAT16, FLOAT32, FLOAT64, INT64, as_dtype
from glarray._graph.limits import MAX_INDEX

__all__ = [
    "arange",
    "asarray",
    "empty",
    "empty_like",
    "eye",
    "full",
    "full_like",
    "linspace",
    "meshgrid",
    "ones",
    "ones_like",
    "tril",
    "triu",
    "zeros",
    "zeros_like",
]


def asarray(
    obj: ArrayLike,
    /,
    dtype: DTypeLike = None,
    *,
    device: Device | None = None,
    copy: bool | None = None,
) -> ndarray:
    """Convert to an array. Data from the host is copied at once, so later changes do not show."""
    dtype = None if dtype is None else as_dtype(dtype)
    if not isinstance(obj, ndarray):
        if copy is False:
            raise ValueError("data from the host cannot be put on a device without a copy")
        obj = convert.as_array(obj, as_device(device), dtype)
    dtype = obj.dtype if dtype is None else dtype
    if copy is False and (dtype != obj.dtype or device not in (None, obj.device)):
        raise ValueError("the dtype or device cannot be changed without a copy")
    if obj._access == SCALAR:
        obj = primitives.copied(obj)
    return astype(obj, dtype, copy=bool(copy), device=device)


def arange(
    start: Any,
    /,
    stop: Any = None,
    step: Any = 1,
    dtype: DTypeLike = None,
    *,
    device: Device | None = None,
) -> ndarray:
    """Evenly spaced values in the half-open interval `[start, stop)`."""
    bounds = (0, start, step) if stop is None else (start, stop, step)
    start, stop, step = (_number(1 if bound is None else bound) for bound in bounds)
    kinds = [np.asarray(bound).dtype for bound in (start, stop, step)]
    dtype = as_dtype(np.result_type(INT64, *kinds) if dtype is None else dtype)
    if step == 0:
        raise ZeroDivisionError("the step of arange is zero")
    if all(isinstance(bound, int | np.integer) for bound in (start, stop, step)):
        start, stop, step = int(start), int(stop), int(step)
        count = -((start - stop) // step)
    elif math.isfinite(steps := (stop - start) / step):
        count = math.ceil(steps)
    else:
        raise ValueError(f"arange cannot count from {start} to {stop} by {step}")
    count = max(count, 0)
    if count <= 2:
        return asarray([start, start + step][:count], dtype, device=device)
    if dtype.kind == "b":
        raise TypeError(
            "arange() is only supported for booleans when the result has at most length 2"
        )
    # As in NumPy, the step is the difference of the first two values once they have the dtype.
    work = FLOAT32 if dtype == FLOAT16 else dtype
    ends = np.array([start, start + step], dtype).astype(work)
    values = _counting(count, work, device) * np.diff(ends)[0] + ends[0]
    return astype(values, dtype, copy=False)


def _number(value: Any) -> Any:
    return np.asarray(value)[()] if isinstance(value, ndarray | np.ndarray) else value


def _counting(count: int, dtype: DTypeLike, device: Device | None) -> ndarray:
    if count > MAX_INDEX:
        raise MemoryError(f"a range of {count:,} elements is past the limit of {MAX_INDEX:,}")
    return primitives.cast(primitives.iota(count, as_device(device)), dtype)


def linspace(
    start: ArrayLike,
    stop: ArrayLike,
    /,
    num: int = 50,
    endpoint: bool = True,
    *,
    dtype: DTypeLike = None,
    device: Device | None = None,
) -> ndarray:
    """`num` evenly spaced values from `start` to `stop`, along a new first axis."""
    num = operator.index(num)
    if num < 0:
        raise ValueError(f"Number of samples, {num}, must be non-negative.")
    device = convert.device_of(start, stop) if device is None else as_device(device)
    weak = (int, float, complex)
    start, stop = (v if type(v) in weak else convert.as_array(v, device) for v in (start, stop))
    work = as_dtype(
        np.result_type(*(v if type(v) in weak else v.dtype for v in (start, stop)), 1.0)
    )
    start, stop = (asarray(bound, work, device=device) for bound in (start, stop))
    distance = stop - start
    counts = primitives.reshaped(_counting(num, work, device), (num,) + (1,) * distance.ndim)
    intervals = max(num - 1 if endpoint else num, 1)
    step = distance / intervals
    # A step that underflows would lose the interval altogether.
    values = maps.where(step == 0, counts / intervals * distance, counts * step) + start
    if endpoint and num > 1:
        is_last = primitives.iota(num, device) == num - 1
        values = maps.where(primitives.reshaped(is_last, counts.shape), stop, values)
    dtype = work if dtype is None else as_dtype(dtype)
    return astype(maps.unary("floor", values) if dtype.kind in "iu" else values, dtype, copy=False)


def full(
    shape: ShapeLike,
    fill_value: ArrayLike,
    dtype: DTypeLike = None,
    *,
    device: Device | None = None,
) -> ndarray:
    """An array with `fill_value` broadcast over it."""
    shape = as_shape(shape)
    if isinstance(fill_value, bool | int | float | complex | np.generic):
        value = np.full((), fill_value, None if dtype is None else as_dtype(dtype))
        return primitives.constant(value[()], as_dtype(value.dtype), shape, as_device(device))
    return primitives.copied(views.broadcast(asarray(fill_value, dtype, device=device), shape))


def zeros(shape: ShapeLike, dtype: DTypeLike = None, *, device: Device | None = None) -> ndarray:
    """An array of zeros, float64 by default."""
    return primitives.constant(0, as_dtype(dtype), as_shape(shape), as_device(device))


def ones(shape: ShapeLike, dtype: DTypeLike = None, *, device: Device | None = None) -> ndarray:
    """An array of ones, float64 by default."""
    return primitives.constant(1, as_dtype(dtype), as_shape(shape), as_device(device))


def empty(shape: ShapeLike, dtype: DTypeLike = None, *, device: Device | None = None) -> ndarray:
    """An array whose values are not to be relied on."""
    return zeros(shape, dtype, device=device)


def full_like(
    x: ArrayLike, /, fill_value: ArrayLike, dtype: DTypeLike = None, *, device: Device | None = None
) -> ndarray:
    """`full` with the shape of `x`, and by default its dtype and device."""
    like = x if isinstance(x, ndarray | np.ndarray) else convert.as_array(x)
    dtype = like.dtype if dtype is None else dtype
    return full(like.shape, fill_value, dtype, device=device or convert.device_of(like))


def zeros_like(
    x: ArrayLike, /, dtype: DTypeLike = None, *, device: Device | None = None
) -> ndarray:
    """Zeros with the shape of `x`, and by default its dtype and device."""
    return full_like(x, 0, dtype, device=device)


def ones_like(x: ArrayLike, /, dtype: DTypeLike = None, *, device: Device | None = None) -> ndarray:
    """Ones with the shape of `x`, and by default its dtype and device."""
    return full_like(x, 1, dtype, device=device)


def empty_like(
    x: ArrayLike, /, dtype: DTypeLike = None, *, device: Device | None = None
) -> ndarray:
    """`empty` with the shape of `x`, and by default its dtype and device."""
    return full_like(x, 0, dtype, device=device)


def _diagonal_numbers(rows: int, columns: int, device: Device | None) -> ndarray:
    """Column minus row, which is 0 on the main diagonal."""
    row = primitives.reshaped(_counting(rows, np.dtype(np.int32), device), (rows, 1))
    return _counting(columns, row.dtype, device) - row


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    k: int = 0,
    dtype: DTypeLike = None,
    *,
    device: Device | None = None,
) -> ndarray:
    """A matrix with ones on diagonal `k` and zeros elsewhere."""
    rows, columns = as_shape((n_rows, n_rows if n_cols is None else n_cols))
    ones_at = _diagonal_numbers(rows, columns, device) == operator.index(k)
    return primitives.cast(ones_at, FLOAT64 if dtype is None else as_dtype(dtype))


def _triangle(x: ArrayLike, comparison: str, k: int) -> ndarray:
    x = convert.as_array(x)
    if not x.ndim:
        raise TypeError("a 0-d array has no triangle")
    rows, columns = (x.shape * 2)[-2:]
    kept = maps.binary(comparison, _diagonal_numbers(rows, columns, x.device), operator.index(k))
    return maps.where(kept, x, x.dtype.type(0))


def tril(x: ArrayLike, /, k: int = 0) -> ndarray:
    """Each matrix with the elements above diagonal `k` set to zero."""
    return _triangle(x, "less_equal", k)


def triu(x: ArrayLike, /, k: int = 0) -> ndarray:
    """Each matrix with the elements below diagonal `k` set to zero."""
    return _triangle(x, "greater_equal", k)


def meshgrid(*arrays: ArrayLike, indexing: Literal["xy", "ij"] = "xy") -> tuple[ndarray, ...]:
    """Coordinate arrays for the grid that the vectors span."""
    if indexing not in ("xy", "ij"):
        raise ValueError("Valid values for `indexing` are 'xy' and 'ij'.")
    vectors = convert.as_arrays(*arrays)
    axes = list(range(len(vectors)))
    if indexing == "xy" and len(axes) > 1:
        axes[:2] = 1, 0
    shape = tuple(vectors[axis].size for axis in axes)
    lines = (
        primitives.reshaped(vector, tuple(n if a == axis else 1 for a, n in enumerate(shape)))
        for vector, axis in zip(vectors, axes, strict=True)
    )
    return tuple(primitives.copied(views.broadcast(line, shape)) for line in lines)
