"""Elementwise functions. Each is a row of the op table and a routine of the GLSL library."""

import numpy as np

from glarray._api._arguments import ArrayLike
from glarray._array import primitives, views
from glarray._array.convert import as_array
from glarray._array.core import ndarray
from glarray._array.maps import binary, unary
from glarray._graph.dtypes import real_dtype

__all__ = [
    "abs",
    "acos",
    "acosh",
    "add",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "bitwise_and",
    "bitwise_invert",
    "bitwise_left_shift",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "ceil",
    "clip",
    "conj",
    "copysign",
    "cos",
    "cosh",
    "divide",
    "equal",
    "exp",
    "expm1",
    "floor",
    "floor_divide",
    "greater",
    "greater_equal",
    "hypot",
    "imag",
    "isfinite",
    "isinf",
    "isnan",
    "less",
    "less_equal",
    "log",
    "log1p",
    "log2",
    "log10",
    "logaddexp",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "maximum",
    "minimum",
    "multiply",
    "negative",
    "nextafter",
    "not_equal",
    "positive",
    "pow",
    "real",
    "reciprocal",
    "remainder",
    "round",
    "sign",
    "signbit",
    "sin",
    "sinh",
    "sqrt",
    "square",
    "subtract",
    "tan",
    "tanh",
    "trunc",
]


def abs(x: ArrayLike, /) -> ndarray:
    """The absolute value; the modulus of a complex number."""
    return unary("abs", x)


def acos(x: ArrayLike, /) -> ndarray:
    """The inverse cosine."""
    return unary("acos", x)


def acosh(x: ArrayLike, /) -> ndarray:
    """The inverse hyperbolic cosine."""
    return unary("acosh", x)


def add(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 + x2`."""
    return binary("add", x1, x2)


def asin(x: ArrayLike, /) -> ndarray:
    """The inverse sine."""
    return unary("asin", x)


def asinh(x: ArrayLike, /) -> ndarray:
    """The inverse hyperbolic sine."""
    return unary("asinh", x)


def atan(x: ArrayLike, /) -> ndarray:
    """The inverse tangent."""
    return unary("atan", x)


def atan2(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The angle of the point with y = `x1` and x = `x2`, from -pi to pi."""
    return binary("atan2", x1, x2)


def atanh(x: ArrayLike, /) -> ndarray:
    """The inverse hyperbolic tangent."""
    return unary("atanh", x)


def bitwise_and(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 & x2`."""
    return binary("bitwise_and", x1, x2)


def bitwise_invert(x: ArrayLike, /) -> ndarray:
    """Each bit flipped: `~x`."""
    return unary("bitwise_invert", x)


def bitwise_left_shift(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 << x2`."""
    return binary("bitwise_left_shift", x1, x2)


def bitwise_or(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 | x2`."""
    return binary("bitwise_or", x1, x2)


def bitwise_right_shift(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 >> x2`, which keeps the sign."""
    return binary("bitwise_right_shift", x1, x2)


def bitwise_xor(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 ^ x2`."""
    return binary("bitwise_xor", x1, x2)


def ceil(x: ArrayLike, /) -> ndarray:
    """The smallest whole number that is not below `x`."""
    return unary("ceil", x)


def clip(x: ArrayLike, /, min: ArrayLike = None, max: ArrayLike = None) -> ndarray:
    """`x` kept between two bounds, either of which may be None; NaN if any of the three is."""
    result = x = as_array(x)
    if x.dtype.kind in "iu":  # a bound that the dtype cannot reach does nothing
        min = None if type(min) is int and min <= np.iinfo(x.dtype).min else min
        max = None if type(max) is int and max >= np.iinfo(x.dtype).max else max
    if min is not None:
        result = binary("maximum", result, min)
    if max is not None:
        result = binary("minimum", result, max)
    return primitives.as_scalar(primitives.copied(x)) if result is x else result


def conj(x: ArrayLike, /) -> ndarray:
    """The complex conjugate."""
    return unary("conj", x)


def copysign(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The magnitude of `x1` with the sign of `x2`."""
    return binary("copysign", x1, x2)


def cos(x: ArrayLike, /) -> ndarray:
    """The cosine of an angle in radians."""
    return unary("cos", x)


def cosh(x: ArrayLike, /) -> ndarray:
    """The hyperbolic cosine."""
    return unary("cosh", x)


def divide(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 / x2`."""
    return binary("divide", x1, x2)


def equal(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 == x2`."""
    return binary("equal", x1, x2)


def exp(x: ArrayLike, /) -> ndarray:
    """e to the power `x`."""
    return unary("exp", x)


def expm1(x: ArrayLike, /) -> ndarray:
    """`exp(x) - 1`, accurate near zero."""
    return unary("expm1", x)


def floor(x: ArrayLike, /) -> ndarray:
    """The largest whole number that is not above `x`."""
    return unary("floor", x)


def floor_divide(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 // x2`: the quotient rounded down."""
    return binary("floor_divide", x1, x2)


def greater(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 > x2`."""
    return binary("greater", x1, x2)


def greater_equal(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 >= x2`."""
    return binary("greater_equal", x1, x2)


def hypot(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`sqrt(x1**2 + x2**2)`, without overflow on the way."""
    return binary("hypot", x1, x2)


def imag(x: ArrayLike, /) -> ndarray:
    """A view of the imaginary part; read-only zeros for an array that is not complex."""
    x = as_array(x)
    if x.dtype.kind == "c":
        return views.component(x, real_dtype(x.dtype), 1)
    return views.broadcast(primitives.constant(0, x.dtype, (), x.device), x.shape)


def isfinite(x: ArrayLike, /) -> ndarray:
    """Whether `x` is neither infinite nor NaN."""
    return unary("isfinite", x)


def isinf(x: ArrayLike, /) -> ndarray:
    """Whether `x` is infinite."""
    return unary("isinf", x)


def isnan(x: ArrayLike, /) -> ndarray:
    """Whether `x` is NaN."""
    return unary("isnan", x)


def less(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 < x2`."""
    return binary("less", x1, x2)


def less_equal(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 <= x2`."""
    return binary("less_equal", x1, x2)


def log(x: ArrayLike, /) -> ndarray:
    """The natural logarithm."""
    return unary("log", x)


def log10(x: ArrayLike, /) -> ndarray:
    """The logarithm to base 10."""
    return unary("log10", x)


def log1p(x: ArrayLike, /) -> ndarray:
    """`log(1 + x)`, accurate near zero."""
    return unary("log1p", x)


def log2(x: ArrayLike, /) -> ndarray:
    """The logarithm to base 2."""
    return unary("log2", x)


def logaddexp(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`log(exp(x1) + exp(x2))`, without overflow on the way."""
    return binary("logaddexp", x1, x2)


def logical_and(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """Whether neither is zero."""
    return binary("logical_and", x1, x2)


def logical_not(x: ArrayLike, /) -> ndarray:
    """Whether `x` is zero."""
    return unary("logical_not", x)


def logical_or(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """Whether either is not zero."""
    return binary("logical_or", x1, x2)


def logical_xor(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """Whether exactly one is zero."""
    return binary("logical_xor", x1, x2)


def maximum(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The larger of the two; NaN if either is."""
    return binary("maximum", x1, x2)


def minimum(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The smaller of the two; NaN if either is."""
    return binary("minimum", x1, x2)


def multiply(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 * x2`."""
    return binary("multiply", x1, x2)


def negative(x: ArrayLike, /) -> ndarray:
    """`-x`."""
    return unary("negative", x)


def nextafter(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The next representable number after `x1` towards `x2`."""
    return binary("nextafter", x1, x2)


def not_equal(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 != x2`."""
    return binary("not_equal", x1, x2)


def positive(x: ArrayLike, /) -> ndarray:
    """`+x`."""
    return unary("positive", x)


def pow(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 ** x2`."""
    return binary("pow", x1, x2)


def real(x: ArrayLike, /) -> ndarray:
    """A view of the real part."""
    x = as_array(x)
    return views.component(x, real_dtype(x.dtype), 0)


def reciprocal(x: ArrayLike, /) -> ndarray:
    """`1 / x`, in the dtype of `x`."""
    return unary("reciprocal", x)


def remainder(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 % x2`, which has the sign of `x2`."""
    return binary("remainder", x1, x2)


def round(x: ArrayLike, /) -> ndarray:
    """The nearest whole number, with ties going to the even one."""
    x = as_array(x)
    return unary("positive" if x.dtype.kind in "iu" else "rint", x)


def sign(x: ArrayLike, /) -> ndarray:
    """-1, 0 or 1 by the sign of `x`; `x / abs(x)` for a complex number."""
    return unary("sign", x)


def signbit(x: ArrayLike, /) -> ndarray:
    """Whether the sign bit is set, as it is for -0.0."""
    return unary("signbit", x)


def sin(x: ArrayLike, /) -> ndarray:
    """The sine of an angle in radians."""
    return unary("sin", x)


def sinh(x: ArrayLike, /) -> ndarray:
    """The hyperbolic sine."""
    return unary("sinh", x)


def sqrt(x: ArrayLike, /) -> ndarray:
    """The principal square root."""
    return unary("sqrt", x)


def square(x: ArrayLike, /) -> ndarray:
    """`x * x`."""
    return unary("square", x)


def subtract(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 - x2`."""
    return binary("subtract", x1, x2)


def tan(x: ArrayLike, /) -> ndarray:
    """The tangent of an angle in radians."""
    return unary("tan", x)


def tanh(x: ArrayLike, /) -> ndarray:
    """The hyperbolic tangent."""
    return unary("tanh", x)


def trunc(x: ArrayLike, /) -> ndarray:
    """`x` without its fraction."""
    return unary("trunc", x)
