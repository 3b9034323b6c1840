"""Trigonometric and hyperbolic functions, and angles."""

import math

import numpy as np

from glarray._array import convert, primitives
from glarray._array.core import ndarray
from glarray._array.maps import binary, unary, where
from glarray._graph.dtypes import FLOAT16, FLOAT32
from glarray._routines.arguments import ArrayLike, as_axis
from glarray._routines.mathematics.differences import diff
from glarray._routines.mathematics.sums import cumulative_sum
from glarray._routines.ufuncs.ufunc import as_operands, ufunc


@ufunc
def sin(x: ArrayLike, /) -> ndarray:
    """The sine of an angle in radians.

    Parameters
    ----------
    x : array_like
        Real or complex angles, in radians.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats.

    Notes
    -----
    Within a few ULP of the true value, so not always NumPy's bits.

    Examples
    --------
    >>> np.sin(np.array([0.0, np.pi / 6])).round(3)
    array([0. , 0.5])
    """
    return unary("sin", x)


@ufunc
def cos(x: ArrayLike, /) -> ndarray:
    """The cosine of an angle in radians.

    Parameters
    ----------
    x : array_like
        Real or complex angles, in radians.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats.

    Notes
    -----
    Within a few ULP of the true value, so not always NumPy's bits.

    Examples
    --------
    >>> np.cos(np.array([0.0, np.pi / 3])).round(3)
    array([1. , 0.5])
    """
    return unary("cos", x)


@ufunc
def tan(x: ArrayLike, /) -> ndarray:
    """The tangent of an angle in radians.

    Parameters
    ----------
    x : array_like
        Real or complex angles, in radians.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats.

    Notes
    -----
    Within a few ULP of the true value, so not always NumPy's bits. For complex infinities, the sign
    of a zero part is the array API standard's.
    """
    return unary("tan", x)


@ufunc
def asin(x: ArrayLike, /) -> ndarray:
    """The inverse sine.

    Parameters
    ----------
    x : array_like
        Real or complex values.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats. Real results are radians from -pi/2 to pi/2, and
        NaN outside [-1, 1].

    Notes
    -----
    Within a few ULP of the true value, so not always NumPy's bits.
    """
    return unary("asin", x)


arcsin = asin


@ufunc
def acos(x: ArrayLike, /) -> ndarray:
    """The inverse cosine.

    Parameters
    ----------
    x : array_like
        Real or complex values.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats. Real results are radians from 0 to pi, and NaN
        outside [-1, 1].

    Notes
    -----
    Within a few ULP of the true value, so not always NumPy's bits.
    """
    return unary("acos", x)


arccos = acos


@ufunc
def atan(x: ArrayLike, /) -> ndarray:
    """The inverse tangent.

    Parameters
    ----------
    x : array_like
        Real or complex values.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats. Real results are radians from -pi/2 to pi/2.

    Notes
    -----
    Within a few ULP of the true value, so not always NumPy's bits.
    """
    return unary("atan", x)


arctan = atan


@ufunc
def atan2(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The angle of the point with y = `x1` and x = `x2`, from -pi to pi.

    Parameters
    ----------
    x1, x2 : array_like
        The real y and x coordinates. They broadcast together.

    Returns
    -------
    ndarray
        Floats of the broadcast shape.

    Notes
    -----
    Within a few ULP of the true value, so not always NumPy's bits.

    Examples
    --------
    >>> np.atan2(np.array([1.0, -1.0]), -1.0).round(3)
    array([ 2.356, -2.356])
    """
    return binary("atan2", x1, x2)


arctan2 = atan2


@ufunc
def hypot(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`sqrt(x1**2 + x2**2)`, without overflow on the way.

    Parameters
    ----------
    x1, x2 : array_like
        Real operands. They broadcast together.

    Returns
    -------
    ndarray
        Floats of the broadcast shape.

    Notes
    -----
    Within a few ULP of the true value, so not always NumPy's bits.
    """
    return binary("hypot", x1, x2)


@ufunc
def sinh(x: ArrayLike, /) -> ndarray:
    """The hyperbolic sine.

    Parameters
    ----------
    x : array_like
        Real or complex values.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats.

    Notes
    -----
    Within a few ULP of the true value, so not always NumPy's bits.
    """
    return unary("sinh", x)


@ufunc
def cosh(x: ArrayLike, /) -> ndarray:
    """The hyperbolic cosine.

    Parameters
    ----------
    x : array_like
        Real or complex values.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats.

    Notes
    -----
    Within a few ULP of the true value, so not always NumPy's bits.
    """
    return unary("cosh", x)


@ufunc
def tanh(x: ArrayLike, /) -> ndarray:
    """The hyperbolic tangent.

    Parameters
    ----------
    x : array_like
        Real or complex values.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats.

    Notes
    -----
    Within a few ULP of the true value, so not always NumPy's bits. For complex infinities, the sign
    of a zero part is the array API standard's.
    """
    return unary("tanh", x)


@ufunc
def asinh(x: ArrayLike, /) -> ndarray:
    """The inverse hyperbolic sine.

    Parameters
    ----------
    x : array_like
        Real or complex values.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats.

    Notes
    -----
    Within a few ULP of the true value, so not always NumPy's bits.
    """
    return unary("asinh", x)


arcsinh = asinh


@ufunc
def acosh(x: ArrayLike, /) -> ndarray:
    """The inverse hyperbolic cosine.

    Parameters
    ----------
    x : array_like
        Real or complex values.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats. A real number below 1 gives NaN.

    Notes
    -----
    Within a few ULP of the true value, so not always NumPy's bits.
    """
    return unary("acosh", x)


arccosh = acosh


@ufunc
def atanh(x: ArrayLike, /) -> ndarray:
    """The inverse hyperbolic tangent.

    Parameters
    ----------
    x : array_like
        Real or complex values.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats. -1 and 1 give infinities, and real numbers beyond
        them NaN.

    Notes
    -----
    Within a few ULP of the true value, so not always NumPy's bits.
    """
    return unary("atanh", x)


arctanh = atanh


def _times_ratio(x: ArrayLike, numerator: float, denominator: float) -> ndarray:
    """As NumPy converts angles: the ratio is rounded, and float16 is multiplied as float32."""
    (x,) = as_operands("deg2rad", x)
    work = (FLOAT32 if x.dtype == FLOAT16 else x.dtype).type
    return primitives.as_scalar(primitives.cast(x * (work(numerator) / work(denominator)), x.dtype))


@ufunc
def deg2rad(x: ArrayLike, /) -> ndarray:
    """An angle in degrees as radians.

    Parameters
    ----------
    x : array_like
        Real angles, in degrees.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats.
    """
    return _times_ratio(x, np.pi, 180)


@ufunc
def radians(x: ArrayLike, /) -> ndarray:
    """An angle in degrees as radians.

    Parameters
    ----------
    x : array_like
        Real angles, in degrees.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats.
    """
    return deg2rad(x)


@ufunc
def rad2deg(x: ArrayLike, /) -> ndarray:
    """An angle in radians as degrees.

    Parameters
    ----------
    x : array_like
        Real angles, in radians.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats.
    """
    return _times_ratio(x, 180, np.pi)


@ufunc
def degrees(x: ArrayLike, /) -> ndarray:
    """An angle in radians as degrees.

    Parameters
    ----------
    x : array_like
        Real angles, in radians.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats.
    """
    return rad2deg(x)


def unwrap(
    p: ArrayLike, discont: float | None = None, axis: int = -1, *, period: float = 2 * math.pi
) -> ndarray:
    """`p` with each jump of `discont` or more shortened by a whole number of periods.

    Parameters
    ----------
    p : array_like
        Real values that wrap around, such as phases.
    discont : float, optional
        The least jump to shorten. By default, and in effect at least, half of `period`.
    axis : int, default -1
        The axis to run along.
    period : float, default 2 pi
        The length after which the values wrap.

    Returns
    -------
    ndarray
        Of the shape of `p`. It is of integers only if `p` and `period` both are.
    """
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
