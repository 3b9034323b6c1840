"""Discrete Fourier transforms."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Literal, TypeAlias

import numpy as np

from glarray._array import convert, maps, primitives, slabs
from glarray._array.core import ndarray
from glarray._array.primitives import as_type
from glarray._graph.dtypes import COMPLEX64, DType, real_dtype
from glarray._routines.arguments import ArrayLike, as_axis, delivered, inexact_dtype
from glarray._routines.fft import stockham

Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None
Integers: TypeAlias = Sequence[int] | None

_FORWARD, _INVERSE = -1, 1
# The power of the length that a forward transform divides by. The inverse divides by the rest.
_POWERS = {None: 0.0, "backward": 0.0, "ortho": 0.5, "forward": 1.0}


def _scale(length: int, norm: Norm, sign: int) -> float:
    if length < 1:
        raise ValueError(f"Invalid number of FFT data points ({length}) specified.")
    if norm not in _POWERS:
        raise ValueError(f'Invalid norm value {norm}; should be "backward", "ortho" or "forward".')
    return length ** -(_POWERS[norm] if sign == _FORWARD else 1 - _POWERS[norm])


def _complex_dtype(x: ndarray) -> DType:
    return np.promote_types(inexact_dtype(x), COMPLEX64)


def _along(
    x: ndarray,
    axis: int,
    lengths: tuple[int, int],
    dtypes: tuple[DType, DType],
    transform: Callable[[ndarray], ndarray],
) -> ndarray:
    """Apply a transform that takes the first length and dtype, and gives the second."""
    before, after = x.shape[:axis], x.shape[axis + 1 :]
    shape = (*before, lengths[1], *after)
    if not x.size:
        return primitives.constant(0, dtypes[1], shape, x.device)
    x = primitives.reshaped(x, (math.prod(before), x.shape[axis], math.prod(after)))
    x = as_type(stockham.resized(x, lengths[0]), dtypes[0])
    return primitives.reshaped(slabs.across((0, 2), transform, x), shape)


def _complex(a: ArrayLike, n: int | None, axis: int, norm: Norm, sign: int) -> ndarray:
    x = convert.as_array(a)
    axis, dtype = as_axis(axis, x.ndim), _complex_dtype(x)
    n = x.shape[axis] if n is None else operator.index(n)
    scale = _scale(n, norm, sign)
    return _along(x, axis, (n, n), (dtype, dtype), lambda x: stockham.transform(x, sign, scale))


def _from_real(a: ArrayLike, n: int | None, axis: int, norm: Norm, sign: int) -> ndarray:
    x = convert.as_array(a)
    if x.dtype.kind == "c":
        raise TypeError(f"the transform of real input cannot take {x.dtype}; use fft or ifft")
    axis, dtype = as_axis(axis, x.ndim), _complex_dtype(x)
    n = x.shape[axis] if n is None else operator.index(n)
    scale, dtypes = _scale(n, norm, sign), (real_dtype(dtype), dtype)
    result = _along(x, axis, (n, n // 2 + 1), dtypes, lambda x: stockham.from_real(x, scale))
    return result if sign == _FORWARD else maps.unary("conj", result)


def _to_real(a: ArrayLike, n: int | None, axis: int, norm: Norm, sign: int) -> ndarray:
    x = convert.as_array(a)
    axis, dtype = as_axis(axis, x.ndim), _complex_dtype(x)
    n = 2 * (x.shape[axis] - 1) if n is None else operator.index(n)
    scale, dtypes = _scale(n, norm, sign), (dtype, real_dtype(dtype))
    if sign == _FORWARD and x.dtype.kind == "c":
        x = maps.unary("conj", x)
    result = _along(x, axis, (n // 2 + 1, n), dtypes, lambda x: stockham.to_real(x, n, scale))
    return primitives.cast(result, x.dtype) if x.dtype.kind == "f" else result


def _steps(x: ndarray, s: Integers, axes: Integers) -> list[tuple[int | None, int]]:
    """The length, if one is given, and the axis of each transform in turn."""
    if axes is None:
        axes = range(-(x.ndim if s is None else len(s)), 0)
    axes = [as_axis(axis, x.ndim) for axis in axes]
    if s is None:
        return [(None, axis) for axis in axes]
    if len(s) != len(axes):
        raise ValueError("Shape and axes have different lengths.")
    return [(x.shape[axis] if n == -1 else n, axis) for n, axis in zip(s, axes, strict=True)]


def _each(x: ndarray, steps: Sequence[tuple[int | None, int]], norm: Norm, sign: int) -> ndarray:
    for n, axis in steps:
        x = _complex(x, n, axis, norm, sign)
    return x if x.ndim else x.copy()  # the caller's own array must not become a scalar


def fft(
    a: ArrayLike,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    out: ndarray | None = None,
) -> ndarray:
    """The discrete Fourier transform along an axis, cut or padded with zeros to `n` points."""
    return delivered(_complex(a, n, axis, norm, _FORWARD), out)


def ifft(
    a: ArrayLike,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    out: ndarray | None = None,
) -> ndarray:
    """The inverse of `fft`."""
    return delivered(_complex(a, n, axis, norm, _INVERSE), out)


def rfft(
    a: ArrayLike,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    out: ndarray | None = None,
) -> ndarray:
    """The transform of real input, without the negative frequencies, which mirror the others."""
    return delivered(_from_real(a, n, axis, norm, _FORWARD), out)


def irfft(
    a: ArrayLike,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    out: ndarray | None = None,
) -> ndarray:
    """The inverse of `rfft`: `n` real points, by default an even number."""
    return delivered(_to_real(a, n, axis, norm, _INVERSE), out)


def hfft(
    a: ArrayLike,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    out: ndarray | None = None,
) -> ndarray:
    """The real transform of a signal with Hermitian symmetry, given its first half."""
    return delivered(_to_real(a, n, axis, norm, _FORWARD), out)


def ihfft(
    a: ArrayLike,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    out: ndarray | None = None,
) -> ndarray:
    """The inverse of `hfft`."""
    return delivered(_from_real(a, n, axis, norm, _INVERSE), out)


def fftn(
    a: ArrayLike,
    s: Integers = None,
    axes: Integers = None,
    norm: Norm = None,
    out: ndarray | None = None,
) -> ndarray:
    """The transform over several axes, by default all."""
    x = convert.as_array(a)
    return delivered(_each(x, _steps(x, s, axes)[::-1], norm, _FORWARD), out)


def ifftn(
    a: ArrayLike,
    s: Integers = None,
    axes: Integers = None,
    norm: Norm = None,
    out: ndarray | None = None,
) -> ndarray:
    """The inverse of `fftn`."""
    x = convert.as_array(a)
    return delivered(_each(x, _steps(x, s, axes)[::-1], norm, _INVERSE), out)


def rfftn(
    a: ArrayLike,
    s: Integers = None,
    axes: Integers = None,
    norm: Norm = None,
    out: ndarray | None = None,
) -> ndarray:
    """`rfft` along the last of the axes, and `fft` along the others."""
    x = convert.as_array(a)
    steps = _steps(x, s, axes)
    return delivered(_each(rfft(x, *steps[-1], norm), steps[-2::-1], norm, _FORWARD), out)


def irfftn(
    a: ArrayLike,
    s: Integers = None,
    axes: Integers = None,
    norm: Norm = None,
    out: ndarray | None = None,
) -> ndarray:
    """The inverse of `rfftn`."""
    x = convert.as_array(a)
    steps = _steps(x, s, axes)
    return irfft(_each(x, steps[:-1], norm, _INVERSE), *steps[-1], norm, out)


def fft2(
    a: ArrayLike,
    s: Integers = None,
    axes: Integers = (-2, -1),
    norm: Norm = None,
    out: ndarray | None = None,
) -> ndarray:
    """`fftn`, by default over the last two axes."""
    return fftn(a, s, axes, norm, out)


def ifft2(
    a: ArrayLike,
    s: Integers = None,
    axes: Integers = (-2, -1),
    norm: Norm = None,
    out: ndarray | None = None,
) -> ndarray:
    """`ifftn`, by default over the last two axes."""
    return ifftn(a, s, axes, norm, out)


def rfft2(
    a: ArrayLike,
    s: Integers = None,
    axes: Integers = (-2, -1),
    norm: Norm = None,
    out: ndarray | None = None,
) -> ndarray:
    """`rfftn`, by default over the last two axes."""
    return rfftn(a, s, axes, norm, out)


def irfft2(
    a: ArrayLike,
    s: Integers = None,
    axes: Integers = (-2, -1),
    norm: Norm = None,
    out: ndarray | None = None,
) -> ndarray:
    """`irfftn`, by default over the last two axes."""
    return irfftn(a, s, axes, norm, out)
