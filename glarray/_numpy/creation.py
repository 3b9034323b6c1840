"""NumPy's creation functions beyond the standard."""

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from glarray._api._arguments import (
    ArrayLike,
    DTypeLike,
    ShapeLike,
    as_axes,
    as_shape,
    dtype_or_float,
)
from glarray._api.creation import (
    arange,
    as_common,
    asarray,
    eye,
    linspace,
    meshgrid,
    ones,
    tril,
    zeros,
)
from glarray._api.data_types import astype
from glarray._api.manipulation import moveaxis, reshape, stack
from glarray._array import convert, host, maps, primitives, views
from glarray._array.core import ndarray
from glarray._array.folds import anywhere
from glarray._engine.device import Device, default_device
from glarray._graph.dtypes import INT32
from glarray._numpy.shapes import with_rank

__all__ = [
    "array",
    "asanyarray",
    "asarray_chkfinite",
    "ascontiguousarray",
    "asfortranarray",
    "copy",
    "diag",
    "diagflat",
    "diagonal",
    "fromfunction",
    "geomspace",
    "identity",
    "indices",
    "isfortran",
    "logspace",
    "require",
    "tri",
]

asanyarray = asarray

_REQUIREMENTS = {"CONTIGUOUS": "C"} | {
    spelling: name[0]
    for name in "C_CONTIGUOUS F_CONTIGUOUS FORTRAN ALIGNED WRITEABLE OWNDATA ENSUREARRAY".split()
    for spelling in (name, name[0])
}


def array(
    object: ArrayLike,
    dtype: DTypeLike = None,
    *,
    copy: bool | None = True,
    order: str | None = "K",
    subok: bool = False,
    ndmin: int = 0,
    device: Device | None = None,
) -> ndarray:
    """A new array with the given contents and at least `ndmin` axes."""
    return with_rank(asarray(object, dtype, order, device=device, copy=copy), ndmin)


def copy(a: ArrayLike, order: str | None = "K", subok: bool = False) -> ndarray:
    """A copy. It takes no memory of its own until one of the two is written to."""
    return asarray(a, order=order, copy=True)


def ascontiguousarray(a: ArrayLike, dtype: DTypeLike = None) -> ndarray:
    """`a` in C order, with at least one axis."""
    return with_rank(asarray(a, dtype, "C"), 1)


def asfortranarray(a: ArrayLike, dtype: DTypeLike = None) -> ndarray:
    """`a` in Fortran order, with at least one axis."""
    return with_rank(asarray(a, dtype, "F"), 1)


def asarray_chkfinite(a: ArrayLike, dtype: DTypeLike = None, order: str | None = None) -> ndarray:
    """`asarray` that refuses NaN and infinity. Reads the verdict back."""
    x = asarray(a, dtype, order)
    if x.dtype.kind in "fc" and not host.read_back(maps.unary("isfinite", x).all()):
        raise ValueError("array must not contain infs or NaNs")
    return x


def require(
    a: ArrayLike, dtype: DTypeLike = None, requirements: Iterable[str] | None = None
) -> ndarray:
    """`a` with these `flags` set, copied if it has to be."""
    # Every array is aligned and is no subclass.
    wanted = {_REQUIREMENTS[name.upper()] for name in requirements or ()} - {"A", "E"}
    if {"C", "F"} <= wanted:
        raise ValueError('Cannot specify both "C" and "F" order')
    order = "C" if "C" in wanted else "F" if "F" in wanted else "A"
    x = asarray(a, dtype)
    return x if all(x.flags[flag] for flag in wanted) else x.copy(order)


def isfortran(a: ndarray) -> bool:
    """Whether the array is contiguous in Fortran order and not in C order."""
    return a.flags.fnc


def identity(n: int, dtype: DTypeLike = None) -> ndarray:
    """The identity matrix."""
    return eye(n, dtype=dtype)


def tri(N: int, M: int | None = None, k: int = 0, dtype: DTypeLike = float) -> ndarray:
    """An `N` by `M` matrix with ones on and below diagonal `k`, and zeros above."""
    return tril(ones((max(N, 0), max(N if M is None else M, 0)), dtype), k)


def diagonal(a: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1) -> ndarray:
    """A read-only view of a diagonal of two axes, as the last axis."""
    x = convert.as_array(a)
    if x.ndim < 2:
        raise ValueError("diag requires an array of at least two dimensions")
    first, second = as_axes((axis1, axis2), x.ndim)
    row, column = max(-operator.index(offset), 0), max(operator.index(offset), 0)
    others = [axis for axis in range(x.ndim) if axis not in (first, second)]
    corner = views.transposed(x, [*others, first, second])[..., row:, column:]
    *strides, down, across = corner._layout.strides
    line = corner._layout.restrided(
        (*corner.shape[:-2], min(corner.shape[-2:])), (*strides, down + across)
    )
    return views.view(corner, line, corner._offset, read_only=True)


def diag(v: ArrayLike, k: int = 0) -> ndarray:
    """Diagonal `k` of a matrix, or the matrix that has a vector there."""
    x = convert.as_array(v)
    if x.ndim not in (1, 2):
        raise ValueError("Input must be 1- or 2-d.")
    return diagflat(x, k) if x.ndim == 1 else diagonal(x, k)


def diagflat(v: ArrayLike, k: int = 0) -> ndarray:
    """The square matrix with the flattened input on diagonal `k`, and zeros elsewhere."""
    line, k = reshape(v, -1), operator.index(k)
    side = line.size + abs(k)
    by_column = primitives.overlay(zeros(side, line.dtype, device=line.device), line, (max(k, 0),))
    on_diagonal = eye(side, k=k, dtype=bool, device=line.device)
    return maps.where(on_diagonal, by_column, line.dtype.type(0))


def indices(dimensions: Sequence[int], dtype: DTypeLike = int, sparse: bool = False) -> Any:
    """The index along each axis of every element of a grid: one array, or a sparse tuple."""
    lines = [astype(arange(extent, dtype=INT32), dtype) for extent in as_shape(dimensions)]
    grids = meshgrid(*lines, copy=sparse, sparse=sparse, indexing="ij")
    if sparse:
        return grids
    return stack(grids) if grids else zeros(0, dtype)


def fromfunction(
    function: Callable[..., Any], shape: ShapeLike, *, dtype: DTypeLike = float, **kwargs: Any
) -> Any:
    """Call a function once, with an array of indices for each axis."""
    dtype = dtype_or_float(dtype, default_device())
    lines = [astype(arange(extent, dtype=INT32), dtype) for extent in as_shape(shape)]
    return function(*meshgrid(*lines, indexing="ij"), **kwargs)


def logspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    base: ArrayLike = 10.0,
    dtype: DTypeLike = None,
    axis: int = 0,
) -> ndarray:
    """`base` raised to `num` evenly spaced powers."""
    device = convert.device_of(start, stop, base)
    exponents = linspace(start, stop, num, endpoint, device=device)
    if not isinstance(base, int | float):
        base = convert.as_array(base, device)
        exponents = moveaxis(with_rank(moveaxis(exponents, 0, -1), base.ndim + 1), -1, 0)
    return moveaxis(asarray(base**exponents, dtype), 0, axis)


def geomspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    dtype: DTypeLike = None,
    axis: int = 0,
) -> ndarray:
    """`num` values from `start` to `stop`, each a constant multiple of the one before."""
    if _has_zero(start) or _has_zero(stop):
        raise ValueError("Geometric sequence cannot include zero")
    device = convert.device_of(start, stop)
    widest = np.zeros((), dtype_or_float(dtype, device)), zeros((), device=device)
    start, stop, *_ = as_common(device, start, stop, *widest)
    # Turning the start onto the positive real axis keeps the logarithms off their branch cut.
    sign = maps.unary("sign", start)
    start, stop = start / sign, stop / sign
    values = logspace(maps.unary("log10", start), maps.unary("log10", stop), num, endpoint)
    position = reshape(primitives.iota(num, device), (num,) + (1,) * (values.ndim - 1))
    if endpoint:
        values = maps.where(position == num - 1, stop, values)
    return moveaxis(asarray(maps.where(position == 0, start, values) * sign, dtype), 0, axis)


def _has_zero(value: ArrayLike) -> bool:
    if isinstance(value, int | float | complex):
        return not value
    return anywhere(convert.as_array(value) == 0)
