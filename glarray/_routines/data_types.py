"""Casts, promotion, and questions about dtypes. The rules are NumPy's own."""

from typing import Any

import numpy as np

from glarray._array import convert, host, primitives, writes
from glarray._array.core import SCALAR, ndarray
from glarray._engine.device import Device, as_device
from glarray._graph.dtypes import DType, as_dtype
from glarray._routines.arguments import ArrayLike, DTypeLike, described


def astype(
    x: ArrayLike, dtype: DTypeLike, /, *, copy: bool = True, device: Device | None = None
) -> ndarray:
    """`x` converted to `dtype`. With `copy=False`, `x` itself if nothing has to change."""
    x, dtype = convert.as_array(x), as_dtype(dtype)
    if device is not None and as_device(device) is not x.device:
        x = host.from_host(host.to_host(x), None, device)
    if dtype == x.dtype and not copy:
        return x
    writes.warn_if_discarding(x.dtype, dtype)
    result = primitives.cast(x, dtype)
    return primitives.as_scalar(result) if x._access == SCALAR else result


def _dtype_of(value: Any) -> Any:
    return value.dtype if isinstance(value, ndarray | np.ndarray) else value


def can_cast(from_: DTypeLike, to: DTypeLike, /, casting: Any = "safe") -> bool:
    """Whether a dtype, or that of an array, can be cast to another under the given rule."""
    return np.can_cast(_dtype_of(from_), to, casting)


class _FloatLimits:
    """What `numpy.finfo` says, as the Python floats that the standard calls for."""

    def __init__(self, limits: "np.finfo[Any]") -> None:
        self._limits = limits

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # copying asks for some before `_limits` is set
            raise AttributeError(name)
        value = getattr(self._limits, name)
        return value.item() if isinstance(value, np.generic) else value

    def __repr__(self) -> str:
        return repr(self._limits)

    def __str__(self) -> str:
        return str(self._limits)


def finfo(type: DTypeLike, /) -> Any:
    """The limits of a floating-point dtype, or of that of an array: `eps`, `max`, `tiny`..."""
    return _FloatLimits(np.finfo(_dtype_of(type)))


def iinfo(type: DTypeLike, /) -> "np.iinfo[Any]":
    """The limits of an integer dtype, or of that of an array."""
    return np.iinfo(_dtype_of(type))


def isdtype(dtype: DTypeLike, kind: Any) -> bool:
    """Whether `dtype` is a given dtype, is of a named kind, or is any of a tuple of those."""
    return np.isdtype(dtype, kind)


def result_type(*arrays_and_dtypes: Any) -> DType:
    """The dtype that promotion gives for these arrays, dtypes and scalars."""
    return convert.promoted(*map(_dtype_of, arrays_and_dtypes))


def min_scalar_type(a: ArrayLike, /) -> DType:
    """The smallest dtype that holds a scalar's value; of an array with axes, its own dtype."""
    x = described(a)
    if isinstance(x, ndarray):
        return x.dtype if x.ndim else np.min_scalar_type(host.to_host(x, readback=True))
    return np.min_scalar_type(x)
