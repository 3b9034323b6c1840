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
    """A triangular window, `1 - abs(t)` for t from -1 to 1.

    Parameters
    ----------
    M : int
        The number of points. Less than one gives an empty window.

    Returns
    -------
    ndarray
        A symmetric vector of `M` floats. If `M` is odd, the middle one is 1.

    Examples
    --------
    >>> np.bartlett(5).tolist()
    [0.0, 0.5, 1.0, 0.5, 0.0]
    """
    return _window(M, lambda t: 1 - abs(t))


def blackman(M: int) -> ndarray:
    """Blackman's window, `0.42 + 0.5 cos(pi t) + 0.08 cos(2 pi t)` for t from -1 to 1.

    Parameters
    ----------
    M : int
        The number of points. Less than one gives an empty window.

    Returns
    -------
    ndarray
        A symmetric vector of `M` floats. If `M` is odd, the middle one is 1.
    """
    return _window(M, lambda t: 0.42 + 0.5 * cos(math.pi * t) + 0.08 * cos(2 * math.pi * t))


def hamming(M: int) -> ndarray:
    """Hamming's window, `0.54 + 0.46 cos(pi t)` for t from -1 to 1.

    Parameters
    ----------
    M : int
        The number of points. Less than one gives an empty window.

    Returns
    -------
    ndarray
        A symmetric vector of `M` floats. If `M` is odd, the middle one is 1.
    """
    return _window(M, lambda t: 0.54 + 0.46 * cos(math.pi * t))


def hanning(M: int) -> ndarray:
    """Hann's window, `0.5 + 0.5 cos(pi t)` for t from -1 to 1.

    Parameters
    ----------
    M : int
        The number of points. Less than one gives an empty window.

    Returns
    -------
    ndarray
        A symmetric vector of `M` floats. If `M` is odd, the middle one is 1.
    """
    return _window(M, lambda t: 0.5 + 0.5 * cos(math.pi * t))


def kaiser(M: int, beta: float) -> ndarray:
    """Kaiser's window, `i0(beta * sqrt(1 - t * t)) / i0(beta)` for t from -1 to 1.

    Parameters
    ----------
    M : int
        The number of points. Less than one gives an empty window.
    beta : float
        The window is flat for zero, and narrows as this grows.

    Returns
    -------
    ndarray
        A symmetric vector of `M` floats. If `M` is odd, the middle one is 1.
    """
    return _window(M, lambda t: i0(beta * sqrt(1 - t * t)) / i0(float(beta)))
