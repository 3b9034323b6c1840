"""Creation functions. Constants and ranges are computed where they are used, and never stored."""

import math
import operator
from typing import Any, Literal

import numpy as np

from glarray._api._arguments import (
    ArrayLike,
    DTypeLike,
    ShapeLike,
    as_axis,
    as_shape,
    dtype_or_float,
    is_fortran,
)
from glarray._api.data_types import astype
from glarray._array import convert, host, maps, memory, primitives, views
from glarray._array.core import SCALAR, ndarray
from glarray._engine.device import Device, as_device
from glarray._graph.dtypes import (
    FLOAT16,
    FLOAT32,
    INT32,
    INT64,
    DType,
    as_dtype,
    defaulted,
)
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

_COUNTING_ROW = 1 << 20


def asarray(
    a: ArrayLike,
    dtype: DTypeLike = None,
    order: str | None = None,
    *,
    device: Device | None = None,
    copy: bool | None = None,
) -> ndarray:
    """Convert to an array. Data from the host is copied at once, so later changes do not show."""
    dtype = None if dtype is None else as_dtype(dtype)
    if not isinstance(a, ndarray):
        if copy is False:
            raise ValueError("data from the host cannot be put on a device without a copy")
        a = convert.as_array(a, as_device(device), dtype)
    if a._access == SCALAR:
        a = primitives.copied(a)
    dtype = a.dtype if dtype is None else dtype
    result = astype(a, dtype, copy=False, device=device)
    if copy or order is not None:
        result = memory.converted(result, dtype, order, bool(copy))
    if copy is False and result is not a:
        raise ValueError("the dtype, order or device cannot be changed without a copy")
    return result


def natural_dtype(device: Device, *values: Any) -> DType:
    """`result_type`, with the device's default float in place of NumPy's."""
    dtype = as_dtype(np.result_type(*(getattr(value, "dtype", value) for value in values)))
    return defaulted(dtype, device._float)


def arange(
    start: Any = None,
    stop: Any = None,
    step: Any = 1,
    dtype: DTypeLike = None,
    *,
    device: Device | None = None,
) -> ndarray:
    """Evenly spaced values in the half-open interval `[start, stop)`."""
    device = convert.device_of(start, stop, step) if device is None else as_device(device)
    if stop is None:
        start, stop = 0, start
    if stop is None:
        raise TypeError("arange() requires stop to be specified.")
    bounds = 0 if start is None else start, stop, 1 if step is None else step
    start, stop, step = map(as_number, bounds)
    kinds = [np.asarray(bound).dtype for bound in (start, stop, step)]
    dtype = natural_dtype(device, INT64, *kinds) if dtype is None else dtype_or_float(dtype, device)
    if step == 0:
        # NumPy divides by the step, which raises only among Python's own numbers.
        plain = not any(isinstance(bound, np.generic) for bound in (start, stop, step))
        raise (ZeroDivisionError if plain else ValueError)("the step of arange is zero")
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


def as_number(value: Any) -> Any:
    """A bound of a range, on the host, since the length depends on it."""
    if not isinstance(value, ndarray | np.ndarray):
        return value
    if value.size != 1:
        raise ValueError(f"the bounds of a range are numbers, not arrays of shape {value.shape}")
    return (host.to_host(value, readback=True) if isinstance(value, ndarray) else value).flat[0]


def _counting(count: int, dtype: DTypeLike, device: Device | None) -> ndarray:
    device = as_device(device)
    if count <= MAX_INDEX:
        return primitives.cast(primitives.iota(count, device), dtype)
    # A kernel counts in 32 bits, so a longer range is laid out in rows.
    rows = _counting(-(-count // _COUNTING_ROW), INT64, device)[:, None] * _COUNTING_ROW
    grid = rows + _counting(_COUNTING_ROW, INT64, device)
    return primitives.cast(primitives.reshaped(grid, (grid.size,))[:count], dtype)


def as_common(device: Device, *values: ArrayLike) -> list[ndarray]:
    """Arrays of the one dtype that the values promote to. Python's numbers are weak."""
    weak = (int, float, complex)
    operands = [v if type(v) in weak else convert.as_array(v, device) for v in values]
    dtype = natural_dtype(device, *operands)
    return [asarray(operand, dtype, device=device) for operand in operands]


def linspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DTypeLike = None,
    axis: int = 0,
    *,
    device: Device | None = None,
) -> Any:
    """`num` evenly spaced values from `start` to `stop`, and with `retstep` their spacing too."""
    num = operator.index(num)
    if num < 0:
        raise ValueError(f"Number of samples, {num}, must be non-negative.")
    device = convert.device_of(start, stop) if device is None else as_device(device)
    start, stop, _ = as_common(device, start, stop, 1.0)
    work = start.dtype
    distance = stop - start
    counts = primitives.reshaped(_counting(num, work, device), (num,) + (1,) * distance.ndim)
    intervals = max(num - 1 if endpoint else num, 1)
    step = distance / intervals
    # A step that underflows would lose the interval altogether.
    values = maps.where(step == 0, counts / intervals * distance, counts * step) + start
    if endpoint and num > 1:
        is_last = primitives.iota(num, device) == num - 1
        values = maps.where(primitives.reshaped(is_last, counts.shape), stop, values)
    dtype = work if dtype is None else dtype_or_float(dtype, device)
    values = astype(
        maps.unary("floor", values) if dtype.kind in "iu" else values, dtype, copy=False
    )
    axes = list(range(1, values.ndim))
    axes.insert(as_axis(axis, values.ndim), 0)
    values = views.transposed(values, axes)
    return (values, step if num > bool(endpoint) else math.nan) if retstep else values


def _in_order(x: ndarray, order: str | None) -> ndarray:
    """A new array in the order asked for. Fortran's is the transpose of a C-ordered array."""
    return primitives.copied(x.T).T if is_fortran(order) else x


def full(
    shape: ShapeLike,
    fill_value: ArrayLike,
    dtype: DTypeLike = None,
    order: str = "C",
    *,
    device: Device | None = None,
) -> ndarray:
    """An array with `fill_value` broadcast over it."""
    shape = as_shape(shape)
    if isinstance(fill_value, bool | int | float | complex | np.generic):
        device = as_device(device)
        value = np.full((), fill_value, None if dtype is None else dtype_or_float(dtype, device))
        result = primitives.constant(value[()], natural_dtype(device, value), shape, device)
    else:
        spread = views.broadcast(asarray(fill_value, dtype, device=device), shape)
        result = primitives.copied(spread)
    return _in_order(result, order)


def _filled(
    value: int, shape: ShapeLike, dtype: DTypeLike, order: str, device: Device | None
) -> ndarray:
    device = as_device(device)
    result = primitives.constant(value, dtype_or_float(dtype, device), as_shape(shape), device)
    return _in_order(result, order)


def zeros(
    shape: ShapeLike, dtype: DTypeLike = None, order: str = "C", *, device: Device | None = None
) -> ndarray:
    """An array of zeros, float64 by default."""
    return _filled(0, shape, dtype, order, device)


def ones(
    shape: ShapeLike, dtype: DTypeLike = None, order: str = "C", *, device: Device | None = None
) -> ndarray:
    """An array of ones, float64 by default."""
    return _filled(1, shape, dtype, order, device)


def empty(
    shape: ShapeLike, dtype: DTypeLike = None, order: str = "C", *, device: Device | None = None
) -> ndarray:
    """An array whose values are not to be relied on."""
    return _filled(0, shape, dtype, order, device)


def _like(
    a: ArrayLike, dtype: DTypeLike, order: str, shape: ShapeLike | None, device: Device | None
) -> tuple[ShapeLike, DTypeLike, str, Device | None]:
    """The arguments of a `*_like` function, with those that were left out taken from `a`."""
    if isinstance(a, np.ndarray):  # only its description is needed, so it is not uploaded
        order = "F" if order in ("A", "a") and np.isfortran(a) else order
        dtype, a = a.dtype if dtype is None else dtype, zeros(a.shape, bool, device=device)
    a = convert.as_array(a)
    return (
        a.shape if shape is None else shape,
        a.dtype if dtype is None else dtype,
        "F" if order != "K" and is_fortran(order, a) else "C",
        a.device if device is None else device,
    )


def full_like(
    a: ArrayLike,
    fill_value: ArrayLike,
    dtype: DTypeLike = None,
    order: str = "K",
    subok: bool = True,
    shape: ShapeLike | None = None,
    *,
    device: Device | None = None,
) -> ndarray:
    """`full`, by default with the shape, dtype and device of `a`."""
    shape, dtype, order, device = _like(a, dtype, order, shape, device)
    return full(shape, fill_value, dtype, order, device=device)


def zeros_like(
    a: ArrayLike,
    dtype: DTypeLike = None,
    order: str = "K",
    subok: bool = True,
    shape: ShapeLike | None = None,
    *,
    device: Device | None = None,
) -> ndarray:
    """Zeros, by default with the shape, dtype and device of `a`."""
    return _filled(0, *_like(a, dtype, order, shape, device))


def ones_like(
    a: ArrayLike,
    dtype: DTypeLike = None,
    order: str = "K",
    subok: bool = True,
    shape: ShapeLike | None = None,
    *,
    device: Device | None = None,
) -> ndarray:
    """Ones, by default with the shape, dtype and device of `a`."""
    return _filled(1, *_like(a, dtype, order, shape, device))


def empty_like(
    prototype: ArrayLike,
    /,
    dtype: DTypeLike = None,
    order: str = "K",
    subok: bool = True,
    shape: ShapeLike | None = None,
    *,
    device: Device | None = None,
) -> ndarray:
    """`empty`, by default with the shape, dtype and device of `prototype`."""
    return _filled(0, *_like(prototype, dtype, order, shape, device))


def _diagonal_numbers(rows: int, columns: int, device: Device | None) -> ndarray:
    """Column minus row, which is 0 on the main diagonal."""
    row = primitives.reshaped(_counting(rows, INT32, device), (rows, 1))
    return _counting(columns, INT32, device) - row


def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DTypeLike = None,
    order: str = "C",
    *,
    device: Device | None = None,
) -> ndarray:
    """An `N` by `M` matrix with ones on diagonal `k` and zeros elsewhere."""
    rows, columns = as_shape((N, N if M is None else M))
    ones_at = _diagonal_numbers(rows, columns, device) == operator.index(k)
    return _in_order(primitives.cast(ones_at, dtype_or_float(dtype, ones_at.device)), order)


def _triangle(x: ArrayLike, comparison: str, k: int) -> ndarray:
    x = convert.as_array(x)
    if not x.ndim:
        raise TypeError("a 0-d array has no triangle")
    rows, columns = (x.shape * 2)[-2:]
    kept = maps.binary(comparison, _diagonal_numbers(rows, columns, x.device), operator.index(k))
    return maps.where(kept, x, x.dtype.type(0))


def tril(m: ArrayLike, k: int = 0) -> ndarray:
    """Each matrix with the elements above diagonal `k` set to zero."""
    return _triangle(m, "less_equal", k)


def triu(m: ArrayLike, k: int = 0) -> ndarray:
    """Each matrix with the elements below diagonal `k` set to zero."""
    return _triangle(m, "greater_equal", k)


def meshgrid(
    *arrays: ArrayLike,
    copy: bool = True,
    sparse: bool = False,
    indexing: Literal["xy", "ij"] = "xy",
) -> tuple[ndarray, ...]:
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
    grids = lines if sparse else (views.broadcast(line, shape) for line in lines)
    return tuple(map(primitives.copied, grids) if copy else grids)
