"""The frequencies of a spectrum, and centring it."""

import numpy as np

from glarray._array import convert, maps, primitives
from glarray._array.core import ndarray
from glarray._engine.device import Device, as_device
from glarray._routines.arguments import (
    ArrayLike,
    Axes,
    DTypeLike,
    as_axis,
    as_integers,
    dtype_or_float,
)
from glarray._routines.creation.ranges import arange
from glarray._routines.manipulation.rearranging import roll


def _frequencies(
    n: int, d: ArrayLike, device: Device | None, dtype: DTypeLike, negatives: bool
) -> ndarray:
    if not isinstance(n, int | np.integer) or n < 0:
        raise ValueError(f"n should be an integer that is not negative, not {n!r}")
    n, device = int(n), convert.device_of(d) if device is None else as_device(device)
    dtype = dtype_or_float(dtype, device)
    if dtype.kind != "f":
        raise ValueError(f"frequencies have a real floating-point dtype, not {dtype}")
    bins = arange(n if negatives else n // 2 + 1, device=device)
    if negatives:
        bins = maps.where(2 * bins < n, bins, bins - n)
    working = np.promote_types(dtype, np.float32)
    return primitives.cast(primitives.cast(bins, working) * (1.0 / (n * d)), dtype)


def fftfreq(
    n: int, d: ArrayLike = 1.0, device: Device | None = None, *, dtype: DTypeLike = None
) -> ndarray:
    """The frequency of each element of `fft`.

    Parameters
    ----------
    n : int
        The number of samples.
    d : scalar
        The distance between samples. The frequencies are in cycles per its unit.
    device : Device, optional
        By default that of `d`, or the default device.
    dtype : dtype, optional
        A real float; by default float64, or float32 on a device without it.

    Returns
    -------
    ndarray
        Of length `n`: zero and the positive frequencies, then the negative ones, each ascending.

    Examples
    --------
    >>> np.fft.fftfreq(4, 0.5).tolist()
    [0.0, 0.5, -1.0, -0.5]
    """
    return _frequencies(n, d, device, dtype, negatives=True)


def rfftfreq(
    n: int, d: ArrayLike = 1.0, device: Device | None = None, *, dtype: DTypeLike = None
) -> ndarray:
    """The frequency of each element of `rfft`.

    Parameters
    ----------
    n : int
        The number of samples.
    d : scalar
        The distance between samples. The frequencies are in cycles per its unit.
    device : Device, optional
        By default that of `d`, or the default device.
    dtype : dtype, optional
        A real float; by default float64, or float32 on a device without it.

    Returns
    -------
    ndarray
        Of length `n // 2 + 1`, ascending from zero.
    """
    return _frequencies(n, d, device, dtype, negatives=False)


def _rolled_by_half(x: ndarray, axes: Axes | None, direction: int) -> ndarray:
    axes = range(x.ndim) if axes is None else as_integers(axes)
    return roll(x, [direction * (x.shape[as_axis(axis, x.ndim)] // 2) for axis in axes], axes)


def fftshift(x: ArrayLike, axes: Axes | None = None) -> ndarray:
    """A spectrum with frequency zero moved from the start to the centre.

    Parameters
    ----------
    x : array_like
        A spectrum.
    axes : int or sequence of int, optional
        The axes to shift; by default all.

    Returns
    -------
    ndarray
        A copy, rolled by half of each axis.

    Examples
    --------
    >>> np.fft.fftshift([0, 1, 2, -2, -1])
    array([-2, -1,  0,  1,  2])
    """
    return _rolled_by_half(convert.as_array(x), axes, 1)


def ifftshift(x: ArrayLike, axes: Axes | None = None) -> ndarray:
    """The inverse of `fftshift`, from which it differs for odd lengths.

    Parameters
    ----------
    x : array_like
        A spectrum.
    axes : int or sequence of int, optional
        The axes to shift; by default all.

    Returns
    -------
    ndarray
        A copy, rolled by half of each axis.
    """
    return _rolled_by_half(convert.as_array(x), axes, -1)
