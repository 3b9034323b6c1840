"""Arrays from existing data."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from glarray._array import convert, host, maps, memory, primitives
from glarray._array.core import SCALAR, ndarray
from glarray._engine.device import Device, as_device
from glarray._graph.dtypes import as_dtype
from glarray._routines.arguments import ArrayLike, DTypeLike, natural_dtype, with_rank
from glarray._routines.data_types import astype

_REQUIREMENTS = {"CONTIGUOUS": "C"} | {
    spelling: name[0]
    for name in "C_CONTIGUOUS F_CONTIGUOUS FORTRAN ALIGNED WRITEABLE OWNDATA ENSUREARRAY".split()
    for spelling in (name, name[0])
}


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


asanyarray = asarray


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
    requested = {_REQUIREMENTS[name.upper()] for name in requirements or ()} - {"A", "E"}
    if {"C", "F"} <= requested:
        raise ValueError('Cannot specify both "C" and "F" order')
    order = "C" if "C" in requested else "F" if "F" in requested else "A"
    x = asarray(a, dtype)
    return x if all(x.flags[flag] for flag in requested) else x.copy(order)


def from_dlpack(x: Any, /, *, device: Device | None = None, copy: bool | None = None) -> ndarray:
    """An array with the data of any DLPack producer, which comes by way of host memory."""
    ours = isinstance(x, ndarray)
    if copy is False and not (ours and device in (None, x.device)):
        raise BufferError("data cannot be put on an OpenGL device without a copy")
    return asarray(x if ours else host.from_dlpack(x), device=device, copy=copy)


def frombuffer(buffer: Any, dtype: DTypeLike = float, count: int = -1, offset: int = 0) -> ndarray:
    """A vector with a copy of the bytes of a buffer."""
    return convert.as_array(np.frombuffer(buffer, dtype, count, offset))


def fromiter(iter: Iterable[Any], dtype: DTypeLike, count: int = -1) -> ndarray:
    """An array of the values that an iterable gives."""
    return convert.as_array(np.fromiter(iter, dtype, count))


def as_common(device: Device, *values: ArrayLike) -> list[ndarray]:
    """Arrays of the one dtype that the values promote to. Python's numbers are weak."""
    weak = (int, float, complex)
    operands = [v if type(v) in weak else convert.as_array(v, device) for v in values]
    dtype = natural_dtype(device, *operands)
    return [asarray(operand, dtype, device=device) for operand in operands]
