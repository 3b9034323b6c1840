"""Arrays of one value. They are computed where they are used, and take no memory."""

import numpy as np

from glarray._array import convert, primitives, views
from glarray._array.core import ndarray
from glarray._engine.device import Device, as_device
from glarray._routines.arguments import (
    ArrayLike,
    DTypeLike,
    ShapeLike,
    as_shape,
    dtype_or_float,
    is_fortran,
    natural_dtype,
)
from glarray._routines.creation.from_data import asarray


def in_order(x: ndarray, order: str | None) -> ndarray:
    """A new array in the order asked for. Fortran's is the transpose of a C-ordered array."""
    return primitives.copied(x.T).T if is_fortran(order) else x


def _filled(
    value: int, shape: ShapeLike, dtype: DTypeLike, order: str, device: Device | None
) -> ndarray:
    device = as_device(device)
    result = primitives.constant(value, dtype_or_float(dtype, device), as_shape(shape), device)
    return in_order(result, order)


def empty(
    shape: ShapeLike, dtype: DTypeLike = None, order: str = "C", *, device: Device | None = None
) -> ndarray:
    """An array whose values are not to be relied on."""
    return _filled(0, shape, dtype, order, device)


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
    return in_order(result, order)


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
