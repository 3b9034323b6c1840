"""Exponentials, logarithms, squares and roots."""

from glarray._array.core import ndarray
from glarray._array.maps import binary, unary
from glarray._routines.arguments import ArrayLike
from glarray._routines.ufuncs.ufunc import ufunc


@ufunc
def exp(x: ArrayLike, /) -> ndarray:
    """e to the power `x`.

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

    Examples
    --------
    >>> np.exp(np.array([0.0, 1.0])).round(3)
    array([1.   , 2.718])
    """
    return unary("exp", x)


@ufunc
def exp2(x: ArrayLike, /) -> ndarray:
    """2 to the power `x`.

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
    return unary("exp2", x)


@ufunc
def expm1(x: ArrayLike, /) -> ndarray:
    """`exp(x) - 1`, accurate near zero.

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
    Within a few ULP of the true value, so not always NumPy's bits. Complex infinities and NaN give
    what the array API standard says.
    """
    return unary("expm1", x)


@ufunc
def log(x: ArrayLike, /) -> ndarray:
    """The natural logarithm.

    Parameters
    ----------
    x : array_like
        Real or complex values.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats. Zero gives -inf, and a negative real number NaN.

    Notes
    -----
    Within a few ULP of the true value, so not always NumPy's bits. Nothing warns.

    Examples
    --------
    >>> np.log(np.array([1.0, 2.0])).round(3)
    array([0.   , 0.693])
    """
    return unary("log", x)


@ufunc
def log2(x: ArrayLike, /) -> ndarray:
    """The logarithm to base 2.

    Parameters
    ----------
    x : array_like
        Real or complex values.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats. Zero gives -inf, and a negative real number NaN.

    Notes
    -----
    Within a few ULP of the true value, so not always NumPy's bits. Nothing warns.
    """
    return unary("log2", x)


@ufunc
def log10(x: ArrayLike, /) -> ndarray:
    """The logarithm to base 10.

    Parameters
    ----------
    x : array_like
        Real or complex values.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats. Zero gives -inf, and a negative real number NaN.

    Notes
    -----
    Within a few ULP of the true value, so not always NumPy's bits. Nothing warns.
    """
    return unary("log10", x)


@ufunc
def log1p(x: ArrayLike, /) -> ndarray:
    """`log(1 + x)`, accurate near zero.

    Parameters
    ----------
    x : array_like
        Real or complex values.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats. -1 gives -inf, and a real number below it NaN.

    Notes
    -----
    Within a few ULP of the true value, so not always NumPy's bits. Nothing warns.
    """
    return unary("log1p", x)


@ufunc
def logaddexp(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`log(exp(x1) + exp(x2))`, without overflow on the way.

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
    return binary("logaddexp", x1, x2)


@ufunc
def logaddexp2(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`log2(2**x1 + 2**x2)`, without overflow on the way.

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
    return binary("logaddexp2", x1, x2)


@ufunc
def square(x: ArrayLike, /) -> ndarray:
    """Each element times itself.

    Parameters
    ----------
    x : array_like
        Real or complex values.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers stay integers, and wrap.
    """
    return unary("square", x)


@ufunc
def sqrt(x: ArrayLike, /) -> ndarray:
    """The principal square root.

    Parameters
    ----------
    x : array_like
        Real or complex values.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats. A negative real number gives NaN, with no
        warning.

    Examples
    --------
    >>> np.sqrt(np.array([4.0, 9.0]))
    array([2., 3.])
    """
    return unary("sqrt", x)


@ufunc
def cbrt(x: ArrayLike, /) -> ndarray:
    """The real cube root.

    Parameters
    ----------
    x : array_like
        Real values.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats.

    Notes
    -----
    Within a few ULP of the true value, so not always NumPy's bits.
    """
    return unary("cbrt", x)
