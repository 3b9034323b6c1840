"""Convolution, interpolation, gradients and windows."""

import math
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import numpy as np

from glarray._api._arguments import ArrayLike, Axes, as_axes, as_axis
from glarray._api.creation import arange, ones
from glarray._api.cumulative import cumulative_sum, diff
from glarray._api.elementwise import conj, cos, exp, imag, isnan, real, sin, sqrt
from glarray._api.manipulation import concat, moveaxis
from glarray._api.searching import searchsorted
from glarray._api.sorting import argsort
from glarray._api.statistics import sum as total
from glarray._array import convert, host, lines, primitives, views, writes
from glarray._array.core import ndarray
from glarray._array.folds import fold
from glarray._array.maps import where
from glarray._graph.dtypes import BOOL, FLOAT16, FLOAT32, INT32, DType
from glarray._numpy.shapes import atleast_1d

__all__ = [
    "bartlett",
    "blackman",
    "convolve",
    "correlate",
    "gradient",
    "hamming",
    "hanning",
    "i0",
    "interp",
    "kaiser",
    "sinc",
    "trapezoid",
    "unwrap",
]

Mode: TypeAlias = Literal["valid", "same", "full"]

# A long correlation goes in blocks of this many products, which bounds the memory for partial sums.
_BLOCK_PRODUCTS = 1 << 30


def _widened(dtype: DType) -> DType:
    return FLOAT32 if dtype == FLOAT16 else dtype


def _inexact(x: ndarray) -> ndarray:
    return x if x.dtype.kind in "fc" else primitives.cast(x, x.device._float)


def convolve(a: ArrayLike, v: ArrayLike, mode: Mode = "full") -> ndarray:
    """The linear convolution of two vectors, summed directly."""
    first, second = _signals(*atleast_1d(*convert.as_arrays(a, v)))
    if second.size > first.size:
        first, second = second, first
    return _slide(first, second[::-1], mode)


def correlate(a: ArrayLike, v: ArrayLike, mode: Mode = "valid") -> ndarray:
    """The cross-correlation of two vectors, of which the second is conjugated."""
    first, second = _signals(*convert.as_arrays(a, v))
    if second.dtype.kind == "c":
        second = conj(second)
    if second.size > first.size:
        return primitives.copied(_slide(second, first, mode)[::-1])
    return _slide(first, second, mode)


def _signals(*pair: ndarray) -> tuple[ndarray, ...]:
    for name, x in zip("av", pair, strict=True):
        if x.ndim != 1:
            raise ValueError(f"{name} must have one dimension, not {x.ndim}")
        if not x.size:
            raise ValueError(f"{name} cannot be empty")
    return pair


def _slide(signal: ndarray, taps: ndarray, mode: Mode) -> ndarray:
    """The dot product of the taps with each window of a signal that is at least as long."""
    width, device = taps.size, signal.device
    overhangs = {
        "valid": (0, 0),
        "same": (width // 2, width - 1),
        "full": (width - 1, 2 * width - 2),
    }
    if mode not in overhangs:
        raise ValueError(f"mode must be one of 'valid', 'same', or 'full' (got {mode!r})")
    before, both = overhangs[mode]
    count, dtype = signal.size + both - width + 1, convert.promoted(signal.dtype, taps.dtype)

    def windows(x: ndarray, dtype: DType) -> ndarray:
        zeros = primitives.constant(0, dtype, (x.size + both,), device)
        return views.restrided(primitives.overlay(zeros, x, (before,)), (count, width), (1, 1))

    values = windows(signal, _widened(dtype))
    present = windows(primitives.constant(True, BOOL, signal.shape, device), BOOL)
    rows, blocks = max(_BLOCK_PRODUCTS // width, 1), []
    for start in range(0, count, rows):
        block, weights = slice(start, start + rows), taps
        if both and taps.dtype.kind in "fc":  # an infinite tap must not meet the padding's zeros
            weights = where(present[block], taps, 0)
        blocks.append(fold("any" if dtype == BOOL else "sum", values[block] * weights, [1]))
    return convert.joined(blocks, 0, dtype)


def interp(
    x: ArrayLike,
    xp: ArrayLike,
    fp: ArrayLike,
    left: ArrayLike = None,
    right: ArrayLike = None,
    period: float | None = None,
) -> ndarray:
    """The values at `x` of the broken line through the points (`xp`, `fp`), with `xp` rising."""
    x, xp, fp = convert.as_arrays(x, xp, fp)
    if "c" in (x.dtype.kind, xp.dtype.kind):
        raise TypeError("x and xp must be real")
    if xp.ndim != 1 or fp.ndim != 1:
        raise ValueError("Data points must be 1-D sequences")
    if xp.size != fp.size:
        raise ValueError("fp and xp are not of the same length.")
    if not xp.size:
        raise ValueError("array of sample points is empty")
    if period == 0:
        raise ValueError("period must be a non-zero value")
    dtype = convert.promoted(fp.dtype, x.device._float)
    x, xp = (primitives.cast(points, x.device._float) for points in (x, xp))
    if period is not None:
        period, left, right = abs(period), None, None
        x, xp = x % period, xp % period
        order = primitives.cast(argsort(xp), INT32)
        xp, fp = lines.picked(xp, order), lines.picked(fp, order)
        xp, fp = concat([xp[-1:] - period, xp, xp[:1] + period]), concat([fp[-1:], fp, fp[:1]])
    fp = primitives.cast(fp, dtype)
    values = fp, _beyond(left, fp[0]), _beyond(right, fp[-1])
    below = primitives.cast(searchsorted(xp[1:], x, side="right"), INT32)
    result = primitives.cast(_on_segments(x, xp, below, *map(real, values)), dtype)
    if dtype.kind == "c":
        writes.assign(imag(result), _on_segments(x, xp, below, *map(imag, values)))
    return primitives.as_scalar(result)


def _beyond(value: ArrayLike, end: ndarray) -> ndarray:
    """What `interp` gives past one end of its points."""
    given = end if value is None else convert.as_array(value, end.device)
    if given.ndim or not np.can_cast(given.dtype, end.dtype, "same_kind"):
        raise TypeError("left and right must be scalars, and real unless fp is complex")
    return primitives.cast(given, end.dtype)


def _on_segments(
    x: ndarray, xp: ndarray, below: ndarray, fp: ndarray, left: ndarray, right: ndarray
) -> ndarray:
    """Real interpolation, where `below` is the point at which each segment starts."""
    last = below == xp.size - 1
    above = where(last, below, below + 1)
    x0, x1, y0, y1 = (lines.picked(table, at) for table in (xp, fp) for at in (below, above))
    slope = (y1 - y0) / (x1 - x0)
    y = slope * (x - x0) + y0
    # From an infinite end the line is NaN, but from the other end it need not be.
    y = where(isnan(y), slope * (x - x1) + y1, y)
    y = where((isnan(y) & (y0 == y1)) | last | (x == x0), y0, y)
    y = where(x < xp[0], left, where(x > xp[-1], right, y))
    return where(isnan(x), x, y) if xp.size > 1 else y


def gradient(
    f: ArrayLike, *varargs: ArrayLike, axis: Axes | None = None, edge_order: int = 1
) -> Any:
    """The derivative along each axis by central differences, given spacings or coordinates."""
    f = convert.as_array(f, convert.device_of(*varargs))
    axes = as_axes(axis, f.ndim)
    spacings = [d if type(d) in (int, float) else convert.as_array(d, f.device) for d in varargs]
    if len(spacings) < 2 and not any(getattr(d, "ndim", 0) for d in spacings):
        spacings = (spacings or [1.0]) * len(axes)
    if len(spacings) != len(axes):
        raise TypeError(f"gradient takes one spacing, or one for each of the {len(axes)} axes")
    if edge_order not in (1, 2):
        raise ValueError(f"edge_order must be 1 or 2, not {edge_order!r}")
    if f.dtype == BOOL:
        raise TypeError("booleans have no differences; convert them to numbers first")
    slopes = [
        _derivative(_inexact(f), d, a, edge_order) for d, a in zip(spacings, axes, strict=True)
    ]
    return slopes[0] if len(slopes) == 1 else tuple(slopes)


def _derivative(f: ndarray, spacing: Any, axis: int, edge_order: int) -> ndarray:
    if f.shape[axis] <= edge_order:
        raise ValueError(f"a gradient needs at least {edge_order + 1} elements along axis {axis}")
    y = moveaxis(f, axis, -1)
    h = _gaps(spacing, f.shape[axis]) if getattr(spacing, "ndim", 0) else spacing
    if getattr(h, "ndim", 0):
        inside, gaps = _parabola_slope(y, h, 1), (h[:2], h[-2:])
    else:
        inside, gaps = (y[..., 2:] - y[..., :-2]) / (2.0 * h), (h, h)
    if edge_order == 1:
        first, last = (h[0], h[-1]) if getattr(h, "ndim", 0) else gaps
        ends = diff(y[..., :2]) / first, diff(y[..., -2:]) / last
    else:
        ends = _parabola_slope(y[..., :3], gaps[0], 0), _parabola_slope(y[..., -3:], gaps[1], 2)
    parts = [moveaxis(part, -1, axis) for part in (ends[0], inside, ends[1])]
    return convert.joined(parts, axis, f.dtype)


def _gaps(coordinates: ndarray, length: int) -> ndarray:
    """The steps between coordinates, or the one step if they are evenly spaced."""
    if coordinates.shape != (length,):
        raise ValueError(f"distances must be scalars or have the shape ({length},) of their axis")
    gaps = diff(_inexact(coordinates))
    return gaps[0] if host.read_back(fold("all", gaps == gaps[0])) else gaps


def _parabola_slope(y: ndarray, gaps: Any, point: int) -> ndarray:
    """The slope at point 0, 1 or 2 of the parabola through each three neighbours."""
    # A weight for each value, since differences of the values can overflow or be inf - inf.
    if getattr(gaps, "ndim", 0):
        g, h = gaps[:-1], gaps[1:]
        spans = g * (g + h), g * h, h * (g + h)
        if point == 1:
            shares = -h, h - g, g
        else:
            shares = (-(2.0 * g + h), g + h, -g) if point == 0 else (h, -(g + h), 2.0 * h + g)
    else:
        spans, shares = (gaps,) * 3, (-1.5, 2.0, -0.5) if point == 0 else (0.5, -2.0, 1.5)
    a, b, c = (share / span for share, span in zip(shares, spans, strict=True))
    return a * y[..., :-2] + b * y[..., 1:-1] + c * y[..., 2:]


def trapezoid(y: ArrayLike, x: ArrayLike = None, dx: ArrayLike = 1.0, axis: int = -1) -> ndarray:
    """The integral along an axis by the trapezoidal rule, at the points `x` or `dx` apart."""
    y = convert.as_array(y, convert.device_of(x, dx))
    position = as_axis(axis, y.ndim)
    if x is not None:
        x = convert.as_array(x, y.device)
        dx = diff(x, axis=0 if x.ndim == 1 else axis)
        if x.ndim == 1:
            dx = primitives.reshaped(dx, dx.shape + (1,) * (y.ndim - 1 - position))
    leading = (slice(None),) * position
    return total((y[*leading, 1:] + y[*leading, :-1]) * dx / 2.0, axis)


def unwrap(
    p: ArrayLike, discont: float | None = None, axis: int = -1, *, period: float = 2 * math.pi
) -> ndarray:
    """`p` with each jump of `discont` or more shortened by a whole number of periods."""
    p = convert.as_array(p)
    jumps, axis = diff(p, axis=axis), as_axis(axis, p.ndim)
    dtype = (jumps + period).dtype
    whole = dtype.kind in "iu"
    half = period // 2 if whole else period / 2
    shortest = (jumps + half) % period - half
    if not whole or period % 2 == 0:  # a jump of half a period keeps its direction
        shortest = where((shortest == -half) & (jumps > 0), half, shortest)
    small = abs(jumps) < (period / 2 if discont is None else discont)
    corrections = cumulative_sum(where(small, 0, shortest - jumps), axis=axis)
    leading = (slice(None),) * axis
    return convert.joined([p[*leading, :1], p[*leading, 1:] + corrections], axis, dtype)


def sinc(x: ArrayLike) -> ndarray:
    """sin(pi x) / (pi x), which is one at zero."""
    angle = math.pi * convert.as_array(x)
    return primitives.as_scalar(where(angle == 0, 1, sin(angle) / angle))


def i0(x: ArrayLike) -> ndarray:
    """The modified Bessel function of the first kind and order zero."""
    x = _inexact(convert.as_array(x))
    if x.dtype.kind == "c":
        raise TypeError("i0 not supported for complex values")
    size = abs(primitives.cast(x, _widened(x.dtype)))
    # The asymptotic series diverges after a term of about exp(-2x), so it serves from here on.
    tolerance = float(np.finfo(size.dtype).eps) / 8
    limit = -math.log(tolerance) / 2
    near = _series(lambda k: 1 / k**2, size * size / 4, limit**2 / 4, tolerance)
    far = _series(lambda k: (2 * k - 1) ** 2 / (8 * k), 1 / size, 1 / limit, tolerance)
    far = exp(size) * (far / math.sqrt(2 * math.pi) / sqrt(size))
    return primitives.cast(where(size <= limit, near, far), x.dtype)


def _series(ratio: Callable[[int], float], t: ndarray, largest: float, tolerance: float) -> ndarray:
    """A power series from 1 with coefficients in these ratios, for `t` up to `largest`."""
    coefficients, term, summed = [1.0], 1.0, 1.0
    while term > tolerance * summed:
        factor = ratio(len(coefficients))
        coefficients.append(coefficients[-1] * factor)
        term *= factor * largest
        summed += term
    result: Any = coefficients.pop()
    for coefficient in reversed(coefficients):
        result = result * t + coefficient
    return result


def _window(length: float, shape: Callable[[ndarray], ndarray]) -> ndarray:
    """A function of points that run evenly from -1 to 1."""
    length = float(length)
    if length <= 1:
        return ones(int(length == 1))
    return shape(arange(1 - length, length, 2) / (length - 1))


def bartlett(M: int) -> ndarray:
    """A triangular window of `M` points."""
    return _window(M, lambda t: 1 - abs(t))


def blackman(M: int) -> ndarray:
    """Blackman's window of `M` points."""
    return _window(M, lambda t: 0.42 + 0.5 * cos(math.pi * t) + 0.08 * cos(2 * math.pi * t))


def hamming(M: int) -> ndarray:
    """Hamming's window of `M` points."""
    return _window(M, lambda t: 0.54 + 0.46 * cos(math.pi * t))


def hanning(M: int) -> ndarray:
    """Hann's window of `M` points, a raised cosine."""
    return _window(M, lambda t: 0.5 + 0.5 * cos(math.pi * t))


def kaiser(M: int, beta: float) -> ndarray:
    """Kaiser's window of `M` points, which narrows as `beta` grows."""
    return _window(M, lambda t: i0(beta * sqrt(1 - t * t)) / i0(float(beta)))
