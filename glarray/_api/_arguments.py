"""Checking the arguments that many functions share."""

import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from glarray._array import host, primitives, writes
from glarray._array.core import ndarray
from glarray._engine.device import Device
from glarray._graph.dtypes import DType, as_dtype
from glarray._graph.layout import Shape

ArrayLike: TypeAlias = Any
"""An array, a scalar, a NumPy array, or nested sequences of those."""
DTypeLike: TypeAlias = Any
"""Whatever `numpy.dtype` takes."""
ShapeLike: TypeAlias = SupportsIndex | Sequence[SupportsIndex]
Axes: TypeAlias = int | Sequence[int]


def as_integers(values: Any) -> tuple[int, ...]:
    """One integer, or a sequence of them."""
    if type(values) is int:
        return (values,)
    if isinstance(values, ndarray):
        values = host.read_back(values)
    try:
        return (operator.index(values),)
    except TypeError:
        if not hasattr(values, "__iter__"):
            raise
    return tuple(map(operator.index, values))


def as_shape(shape: ShapeLike) -> Shape:
    extents = as_integers(shape)
    if any(extent < 0 for extent in extents):
        raise ValueError("negative dimensions are not allowed")
    return extents


def as_axis(axis: SupportsIndex, rank: int) -> int:
    return normalize_axis_index(operator.index(axis), rank)


def as_axes(axis: Axes | None, rank: int) -> tuple[int, ...]:
    """Distinct non-negative axes; all of them for None."""
    if type(axis) is int:
        return (normalize_axis_index(axis, rank),)
    return tuple(range(rank)) if axis is None else normalize_axis_tuple(as_integers(axis), rank)


def dtype_or_float(dtype: DTypeLike, device: Device) -> DType:
    """The dtype that was asked for, where NumPy's default is `float`."""
    return device._float if dtype is None or dtype is float else as_dtype(dtype)


def is_fortran(order: str | None, like: ndarray | None = None) -> bool:
    """Whether `order` puts the first axis innermost. "A" and "K" need an array to follow."""
    if order is None or order == "C":
        return False
    if not isinstance(order, str):
        raise TypeError(f"order must be str, not {type(order).__name__}")
    allowed = ("C", "F") if like is None else ("C", "F", "A", "K")
    if order.upper() not in allowed:
        raise ValueError(f"order must be one of {allowed}, not {order!r}")
    if like is not None and order.upper() == "A":
        return like.T._layout.contiguous and not like._layout.contiguous
    return order.upper() == "F"


def as_target(value: Any, name: str) -> ndarray:
    """An argument that is to be written into, which a converted copy could not stand for."""
    if not isinstance(value, ndarray):
        kind = f"{type(value).__module__}.{type(value).__name__}".removeprefix("builtins.")
        raise TypeError(f"{name} writes into a glarray.ndarray, not a {kind}")
    writes.check_writable(value)
    return value


def as_output(out: Any) -> ndarray:
    """An `out` argument that holds one array."""
    return as_target(out[0] if isinstance(out, tuple) and len(out) == 1 else out, "`out=`")


def delivered(result: ndarray, out: Any, casting: Any = "same_kind") -> ndarray:
    """A new result as NumPy returns it, or `out` holding it, which must have exactly its shape."""
    if out is None:
        return primitives.as_scalar(result)
    target = as_output(out)
    if target.shape != result.shape:
        raise ValueError(f"`out` has the shape {target.shape}, but the result {result.shape}")
    if not np.can_cast(result.dtype, target.dtype, casting):
        raise TypeError(f"cannot cast {result.dtype} to `out`'s {target.dtype} by {casting!r}")
    writes.assign(target, result)
    return target
