"""Window functions."""

import math
from collections.abc import Callable

from glarray._array.core import ndarray
from glarray._routines.creation.from_shape import ones
from glarray._routines.creation.ranges import arange
from glarray._routines.mathematics.exponents import sqrt
from glarray._routines.mathematics.special import i0
from glarray._routines.mathematics.trigonometric import cos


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
