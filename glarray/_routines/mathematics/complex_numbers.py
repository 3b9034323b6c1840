"""The parts of complex numbers."""

from collections.abc import Callable

import numpy as np

from glarray._array import convert, primitives, views, writes
from glarray._array.convert import as_array
from glarray._array.core import ndarray
from glarray._array.maps import unary
from glarray._graph.dtypes import real_dtype
from glarray._routines.arguments import ArrayLike
from glarray._routines.logic.truth import holds_everywhere
from glarray._routines.mathematics.trigonometric import atan2
from glarray._routines.ufuncs.ufunc import ufunc


def real(val: ArrayLike) -> ndarray:
    """A view of the real part.

    Parameters
    ----------
    val : array_like
        Real or complex values.

    Returns
    -------
    ndarray
        A view of the same shape, with a real dtype. Writing to it changes `val`.

    Examples
    --------
    >>> np.real(np.array([1 + 2j]))
    array([1.])
    """
    x = as_array(val)
    return views.component(x, real_dtype(x.dtype), 0)


def imag(val: ArrayLike) -> ndarray:
    """A view of the imaginary part; read-only zeros for an array that is not complex.

    Parameters
    ----------
    val : array_like
        Real or complex values.

    Returns
    -------
    ndarray
        Of the same shape, with a real dtype. Writing to it changes a complex `val`.
    """
    x = as_array(val)
    if x.dtype.kind == "c":
        return views.component(x, real_dtype(x.dtype), 1)
    return views.broadcast(primitives.constant(0, x.dtype, (), x.device), x.shape)


@ufunc
def conj(x: ArrayLike, /) -> ndarray:
    """The complex conjugate.

    Parameters
    ----------
    x : array_like
        Real or complex values.

    Returns
    -------
    ndarray
        Of the shape of `x`, with the imaginary parts negated.
    """
    return unary("conj", x)


conjugate = conj


def angle(z: ArrayLike, deg: bool = False) -> ndarray:
    """The angle of a complex number from the positive real axis, in radians or degrees.

    Parameters
    ----------
    z : array_like
        Real or complex values.
    deg : bool, default False
        Whether to give degrees.

    Returns
    -------
    ndarray
        Floats of the shape of `z`, from -pi to pi or from -180 to 180.

    Notes
    -----
    Within a few ULP of the true value, so not always NumPy's bits.
    """
    z = convert.as_array(z)
    radians = atan2(imag(z) if z.dtype.kind == "c" else 0, real(z))
    return radians * (180 / np.pi) if deg else radians


def real_if_close(a: ArrayLike, tol: float = 100) -> ndarray:
    """The real part if every imaginary part is nearly zero, and otherwise the array itself.

    Parameters
    ----------
    a : array_like
        Real or complex values.
    tol : float, default 100
        The bound on the imaginary parts: in epsilons of the dtype if above 1, and else absolute.

    Returns
    -------
    ndarray
        A view of the real part, or else `a` itself.

    Notes
    -----
    Waits for the device if `a` is complex.
    """
    a = convert.as_array(a)
    if a.dtype.kind != "c":
        return a
    bound = np.finfo(a.dtype).eps * tol if tol > 1 else tol
    return real(a) if holds_everywhere(abs(imag(a)) < bound) else a


def by_parts(function: Callable[[ndarray], ndarray], x: ndarray) -> ndarray:
    """A function of real numbers, applied to each part of a complex one."""
    if x.dtype.kind != "c":
        return function(x)
    result = primitives.copied(x)
    for part in (real, imag):
        writes.assign(part(result), function(part(x)))
    return result
