"""Elementwise functions. Each is a row of the op table and a routine of the GLSL library."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from glarray._api._arguments import ArrayLike, delivered
from glarray._api.ufunc import ufunc, weak_operands
from glarray._array import primitives, views, writes
from glarray._array.convert import as_array, promoted
from glarray._array.core import ndarray
from glarray._array.maps import binary, unary
from glarray._graph.dtypes import real_dtype

__all__ = [
    "abs", "acos", "acosh", "add", "asin", "asinh", "atan", "atan2", "atanh", "bitwise_and",
    "bitwise_invert", "bitwise_left_shift", "bitwise_or", "bitwise_right_shift", "bitwise_xor",
    "ceil", "clip", "conj", "copysign", "cos", "cosh", "divide", "equal", "exp", "expm1", "floor",
    "floor_divide", "greater", "greater_equal", "hypot", "imag", "isfinite", "isinf", "isnan",
    "less", "less_equal", "log", "log1p", "log2", "log10", "logaddexp", "logical_and",
    "logical_not", "logical_or", "logical_xor", "maximum", "minimum", "multiply", "negative",
    "nextafter", "not_equal", "positive", "pow", "real", "reciprocal", "remainder", "round", "sign",
    "signbit", "sin", "sinh", "sqrt", "square", "subtract", "tan", "tanh", "trunc",
]  # fmt: skip


@ufunc
def abs(x: ArrayLike, /) -> ndarray:
    """The absolute value; the modulus of a complex number."""
    return unary("abs", x)


@ufunc
def acos(x: ArrayLike, /) -> ndarray:
    """The inverse cosine."""
    return unary("acos", x)


@ufunc
def acosh(x: ArrayLike, /) -> ndarray:
    """The inverse hyperbolic cosine."""
    return unary("acosh", x)


@ufunc
def add(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 + x2`."""
    return binary("add", x1, x2)


@ufunc
def asin(x: ArrayLike, /) -> ndarray:
    """The inverse sine."""
    return unary("asin", x)


@ufunc
def asinh(x: ArrayLike, /) -> ndarray:
    """The inverse hyperbolic sine."""
    return unary("asinh", x)


@ufunc
def atan(x: ArrayLike, /) -> ndarray:
    """The inverse tangent."""
    return unary("atan", x)


@ufunc
def atan2(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The angle of the point with y = `x1` and x = `x2`, from -pi to pi."""
    return binary("atan2", x1, x2)


@ufunc
def atanh(x: ArrayLike, /) -> ndarray:
    """The inverse hyperbolic tangent."""
    return unary("atanh", x)


@ufunc
def bitwise_and(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 & x2`."""
    return binary("bitwise_and", x1, x2)


@ufunc
def bitwise_invert(x: ArrayLike, /) -> ndarray:
    """Each bit flipped: `~x`."""
    return unary("bitwise_invert", x)


@ufunc
def bitwise_left_shift(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 << x2`."""
    return binary("bitwise_left_shift", x1, x2)


@ufunc
def bitwise_or(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 | x2`."""
    return binary("bitwise_or", x1, x2)


@ufunc
def bitwise_right_shift(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 >> x2`, which keeps the sign."""
    return binary("bitwise_right_shift", x1, x2)


@ufunc
def bitwise_xor(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 ^ x2`."""
    return binary("bitwise_xor", x1, x2)


@ufunc
def ceil(x: ArrayLike, /) -> ndarray:
    """The smallest whole number that is not below `x`."""
    return unary("ceil", x)


def clip(
    a: ArrayLike,
    min: ArrayLike = None,
    max: ArrayLike = None,
    out: ndarray | None = None,
    *,
    a_min: ArrayLike = None,
    a_max: ArrayLike = None,
    **options: Any,
) -> ndarray:
    """`a` kept between two bounds, either of which may be None; NaN if any of the three is."""
    if (min is not None and a_min is not None) or (max is not None and a_max is not None):
        raise ValueError("a bound was given under both of its names")
    x, min, max = as_array(a), a_min if min is None else min, a_max if max is None else max
    if x.dtype.kind in "iu":  # a bound that the dtype cannot reach does nothing
        min = None if type(min) is int and min <= np.iinfo(x.dtype).min else min
        max = None if type(max) is int and max >= np.iinfo(x.dtype).max else max
    final = options if out is None else {**options, "out": out}
    if max is None:
        return maximum(x, x if min is None else min, **final)
    if min is None:
        return minimum(x, max, **final)
    # All three are promoted together, or the lower bound would have to fit the dtype of `x`.
    x, min, max = weak_operands((x, min, max))
    common = promoted(*(v.dtype if isinstance(v, ndarray) else type(v)() for v in (x, min, max)))
    if common != x.dtype and options.get("dtype") is None:
        x = primitives.cast(x, common)
    return minimum(maximum(x, min, **options), max, **final)


@ufunc
def conj(x: ArrayLike, /) -> ndarray:
    """The complex conjugate."""
    return unary("conj", x)


@ufunc
def copysign(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The magnitude of `x1` with the sign of `x2`."""
    return binary("copysign", x1, x2)


@ufunc
def cos(x: ArrayLike, /) -> ndarray:
    """The cosine of an angle in radians."""
    return unary("cos", x)


@ufunc
def cosh(x: ArrayLike, /) -> ndarray:
    """The hyperbolic cosine."""
    return unary("cosh", x)


@ufunc
def divide(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 / x2`."""
    return binary("divide", x1, x2)


@ufunc
def equal(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 == x2`."""
    return binary("equal", x1, x2)


@ufunc
def exp(x: ArrayLike, /) -> ndarray:
    """e to the power `x`."""
    return unary("exp", x)


@ufunc
def expm1(x: ArrayLike, /) -> ndarray:
    """`exp(x) - 1`, accurate near zero."""
    return unary("expm1", x)


@ufunc
def floor(x: ArrayLike, /) -> ndarray:
    """The largest whole number that is not above `x`."""
    return unary("floor", x)


@ufunc
def floor_divide(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 // x2`: the quotient rounded down."""
    return binary("floor_divide", x1, x2)


@ufunc
def greater(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 > x2`."""
    return binary("greater", x1, x2)


@ufunc
def greater_equal(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 >= x2`."""
    return binary("greater_equal", x1, x2)


@ufunc
def hypot(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`sqrt(x1**2 + x2**2)`, without overflow on the way."""
    return binary("hypot", x1, x2)


def imag(val: ArrayLike) -> ndarray:
    """A view of the imaginary part; read-only zeros for an array that is not complex."""
    x = as_array(val)
    if x.dtype.kind == "c":
        return views.component(x, real_dtype(x.dtype), 1)
    return views.broadcast(primitives.constant(0, x.dtype, (), x.device), x.shape)


@ufunc
def isfinite(x: ArrayLike, /) -> ndarray:
    """Whether `x` is neither infinite nor NaN."""
    return unary("isfinite", x)


@ufunc
def isinf(x: ArrayLike, /) -> ndarray:
    """Whether `x` is infinite."""
    return unary("isinf", x)


@ufunc
def isnan(x: ArrayLike, /) -> ndarray:
    """Whether `x` is NaN."""
    return unary("isnan", x)


@ufunc
def less(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 < x2`."""
    return binary("less", x1, x2)


@ufunc
def less_equal(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 <= x2`."""
    return binary("less_equal", x1, x2)


@ufunc
def log(x: ArrayLike, /) -> ndarray:
    """The natural logarithm."""
    return unary("log", x)


@ufunc
def log10(x: ArrayLike, /) -> ndarray:
    """The logarithm to base 10."""
    return unary("log10", x)


@ufunc
def log1p(x: ArrayLike, /) -> ndarray:
    """`log(1 + x)`, accurate near zero."""
    return unary("log1p", x)


@ufunc
def log2(x: ArrayLike, /) -> ndarray:
    """The logarithm to base 2."""
    return unary("log2", x)


@ufunc
def logaddexp(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`log(exp(x1) + exp(x2))`, without overflow on the way."""
    return binary("logaddexp", x1, x2)


@ufunc
def logical_and(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """Whether neither is zero."""
    return binary("logical_and", x1, x2)


@ufunc
def logical_not(x: ArrayLike, /) -> ndarray:
    """Whether `x` is zero."""
    return unary("logical_not", x)


@ufunc
def logical_or(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """Whether either is not zero."""
    return binary("logical_or", x1, x2)


@ufunc
def logical_xor(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """Whether exactly one is zero."""
    return binary("logical_xor", x1, x2)


@ufunc
def maximum(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The larger of the two; NaN if either is."""
    return binary("maximum", x1, x2)


@ufunc
def minimum(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The smaller of the two; NaN if either is."""
    return binary("minimum", x1, x2)


@ufunc
def multiply(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 * x2`."""
    return binary("multiply", x1, x2)


@ufunc
def negative(x: ArrayLike, /) -> ndarray:
    """`-x`."""
    return unary("negative", x)


@ufunc
def nextafter(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The next representable number after `x1` towards `x2`."""
    return binary("nextafter", x1, x2)


@ufunc
def not_equal(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 != x2`."""
    return binary("not_equal", x1, x2)


@ufunc
def positive(x: ArrayLike, /) -> ndarray:
    """`+x`."""
    return unary("positive", x)


@ufunc
def pow(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 ** x2`."""
    return binary("pow", x1, x2)


def real(val: ArrayLike) -> ndarray:
    """A view of the real part."""
    x = as_array(val)
    return views.component(x, real_dtype(x.dtype), 0)


@ufunc
def reciprocal(x: ArrayLike, /) -> ndarray:
    """`1 / x`, in the dtype of `x`."""
    return unary("reciprocal", x)


@ufunc
def remainder(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 % x2`, which has the sign of `x2`."""
    return binary("remainder", x1, x2)


def round(a: ArrayLike, decimals: int = 0, out: ndarray | None = None) -> ndarray:
    """The nearest multiple of `10**-decimals`, with ties going to the even one."""
    x, decimals = as_array(a), operator.index(decimals)
    if x.dtype.kind in "iu" and decimals >= 0:
        return delivered(unary("positive", x), out, "unsafe")
    if not decimals:
        return delivered(unary("rint", x), out, "unsafe")
    if x.dtype.kind == "b":
        raise TypeError("booleans cannot be rounded to decimal places")
    # NumPy's power of ten is this running product, which is infinite from the 309th on.
    scale = math.prod(10.0 for _ in range(309)[: decimals if decimals > 0 else -decimals])
    there, back = (multiply, divide) if decimals > 0 else (divide, multiply)
    rounded = by_parts(lambda part: back(unary("rint", there(part, scale)), scale), x)
    return delivered(primitives.cast(rounded, x.dtype), out, "unsafe")


def by_parts(function: Callable[[ndarray], ndarray], x: ndarray) -> ndarray:
    """A function of real numbers, applied to each part of a complex one."""
    if x.dtype.kind != "c":
        return function(x)
    result = primitives.copied(x)
    for part in (real, imag):
        writes.assign(part(result), function(part(x)))
    return result


@ufunc
def sign(x: ArrayLike, /) -> ndarray:
    """-1, 0 or 1 by the sign of `x`; `x / abs(x)` for a complex number."""
    return unary("sign", x)


@ufunc
def signbit(x: ArrayLike, /) -> ndarray:
    """Whether the sign bit is set, as it is for -0.0."""
    return unary("signbit", x)


@ufunc
def sin(x: ArrayLike, /) -> ndarray:
    """The sine of an angle in radians."""
    return unary("sin", x)


@ufunc
def sinh(x: ArrayLike, /) -> ndarray:
    """The hyperbolic sine."""
    return unary("sinh", x)


@ufunc
def sqrt(x: ArrayLike, /) -> ndarray:
    """The principal square root."""
    return unary("sqrt", x)


@ufunc
def square(x: ArrayLike, /) -> ndarray:
    """`x * x`."""
    return unary("square", x)


@ufunc
def subtract(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 - x2`."""
    return binary("subtract", x1, x2)


@ufunc
def tan(x: ArrayLike, /) -> ndarray:
    """The tangent of an angle in radians."""
    return unary("tan", x)


@ufunc
def tanh(x: ArrayLike, /) -> ndarray:
    """The hyperbolic tangent."""
    return unary("tanh", x)


@ufunc
def trunc(x: ArrayLike, /) -> ndarray:
    """`x` without its fraction."""
    return unary("trunc", x)
