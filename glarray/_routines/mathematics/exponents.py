"""Exponentials, logarithms, squares and roots."""

from glarray._array.core import ndarray
from glarray._array.maps import binary, unary
from glarray._routines.arguments import ArrayLike
from glarray._routines.ufuncs.ufunc import ufunc


@ufunc
def exp(x: ArrayLike, /) -> ndarray:
    """e to the power `x`."""
    return unary("exp", x)


@ufunc
def exp2(x: ArrayLike, /) -> ndarray:
    """2 to the power `x`."""
    return unary("exp2", x)


@ufunc
def expm1(x: ArrayLike, /) -> ndarray:
    """`exp(x) - 1`, accurate near zero."""
    return unary("expm1", x)


@ufunc
def log(x: ArrayLike, /) -> ndarray:
    """The natural logarithm."""
    return unary("log", x)


@ufunc
def log2(x: ArrayLike, /) -> ndarray:
    """The logarithm to base 2."""
    return unary("log2", x)


@ufunc
def log10(x: ArrayLike, /) -> ndarray:
    """The logarithm to base 10."""
    return unary("log10", x)


@ufunc
def log1p(x: ArrayLike, /) -> ndarray:
    """`log(1 + x)`, accurate near zero."""
    return unary("log1p", x)


@ufunc
def logaddexp(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`log(exp(x1) + exp(x2))`, without overflow on the way."""
    return binary("logaddexp", x1, x2)


@ufunc
def logaddexp2(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`log2(2**x1 + 2**x2)`, without overflow on the way."""
    return binary("logaddexp2", x1, x2)


@ufunc
def square(x: ArrayLike, /) -> ndarray:
    """`x * x`."""
    return unary("square", x)


@ufunc
def sqrt(x: ArrayLike, /) -> ndarray:
    """The principal square root."""
    return unary("sqrt", x)


@ufunc
def cbrt(x: ArrayLike, /) -> ndarray:
    """The real cube root."""
    return unary("cbrt", x)
