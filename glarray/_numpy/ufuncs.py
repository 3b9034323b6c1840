"""NumPy's ufuncs beyond the standard, and its other names for the standard's."""

import numpy as np

from glarray._api import elementwise
from glarray._api._arguments import ArrayLike
from glarray._api.elementwise import copysign, isinf, isnan, nextafter, trunc
from glarray._api.ufunc import as_operands, ufunc
from glarray._array import primitives, scaling
from glarray._array.core import ndarray
from glarray._array.maps import binary, unary, where
from glarray._graph.dtypes import FLOAT16, FLOAT32

__all__ = [
    "absolute", "arccos", "arccosh", "arcsin", "arcsinh", "arctan", "arctan2", "arctanh",
    "bitwise_count", "bitwise_not", "cbrt", "conjugate", "deg2rad", "degrees", "divmod", "exp2",
    "fabs", "float_power", "fmax", "fmin", "fmod", "frexp", "gcd", "heaviside", "invert", "lcm",
    "ldexp", "left_shift", "logaddexp2", "mod", "modf", "power", "rad2deg", "radians",
    "right_shift", "rint", "spacing", "true_divide",
]  # fmt: skip

absolute = elementwise.abs
arccos = elementwise.acos
arccosh = elementwise.acosh
arcsin = elementwise.asin
arcsinh = elementwise.asinh
arctan = elementwise.atan
arctan2 = elementwise.atan2
arctanh = elementwise.atanh
bitwise_not = invert = elementwise.bitwise_invert
conjugate = elementwise.conj
left_shift = elementwise.bitwise_left_shift
mod = elementwise.remainder
power = elementwise.pow
right_shift = elementwise.bitwise_right_shift
true_divide = elementwise.divide


def _times_ratio(x: ArrayLike, numerator: float, denominator: float) -> ndarray:
    """As NumPy converts angles: the ratio is rounded, and float16 is multiplied as float32."""
    (x,) = as_operands("deg2rad", x)
    work = (FLOAT32 if x.dtype == FLOAT16 else x.dtype).type
    return primitives.as_scalar(primitives.cast(x * (work(numerator) / work(denominator)), x.dtype))


@ufunc
def bitwise_count(x: ArrayLike, /) -> ndarray:
    """The number of bits that are set in the absolute value."""
    return unary("bitwise_count", x)


@ufunc
def cbrt(x: ArrayLike, /) -> ndarray:
    """The real cube root."""
    return unary("cbrt", x)


@ufunc
def deg2rad(x: ArrayLike, /) -> ndarray:
    """An angle in degrees as radians."""
    return _times_ratio(x, np.pi, 180)


@ufunc
def degrees(x: ArrayLike, /) -> ndarray:
    """The same as `rad2deg`."""
    return rad2deg(x)


@ufunc
def divmod(x1: ArrayLike, x2: ArrayLike, /) -> tuple[ndarray, ndarray]:
    """`x1 // x2` and `x1 % x2`."""
    a, b = as_operands("divmod", x1, x2)
    return a // b, a % b


@ufunc
def exp2(x: ArrayLike, /) -> ndarray:
    """2 to the power `x`."""
    return unary("exp2", x)


@ufunc
def fabs(x: ArrayLike, /) -> ndarray:
    """The absolute value of a real number, as a float."""
    return unary("abs", *as_operands("fabs", x))


@ufunc
def float_power(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 ** x2` in double precision."""
    return binary("pow", *as_operands("float_power", x1, x2))


@ufunc
def fmax(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The larger of the two; NaN only if both are."""
    return binary("fmax", x1, x2)


@ufunc
def fmin(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The smaller of the two; NaN only if both are."""
    return binary("fmin", x1, x2)


@ufunc
def fmod(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The remainder that has the sign of `x1`, as in C."""
    a, b = as_operands("fmod", x1, x2)
    if a.dtype.kind == "f":
        return copysign(abs(a) % abs(b), a)
    rest = a % b
    return primitives.as_scalar(where((rest != 0) & ((a ^ b) < 0), rest - b, rest))


@ufunc
def frexp(x: ArrayLike, /) -> tuple[ndarray, ndarray]:
    """A fraction of a size in [0.5, 1), and the power of two that scales it to `x`."""
    (x,) = as_operands("frexp", x)
    fraction, exponent = scaling.split(x)
    return primitives.as_scalar(fraction), primitives.as_scalar(exponent)


@ufunc
def gcd(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The greatest common divisor of the absolute values."""
    return binary("gcd", x1, x2)


@ufunc
def heaviside(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """0 where `x1` is negative, 1 where it is positive, and `x2` where it is zero."""
    x, at_zero = as_operands("heaviside", x1, x2)
    return primitives.as_scalar(where(x == 0, at_zero, where(isnan(x), x, x > 0)))


@ufunc
def lcm(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The least common multiple of the absolute values."""
    return binary("lcm", x1, x2)


@ufunc
def ldexp(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 * 2**x2`, for integer `x2`."""
    return primitives.as_scalar(scaling.scaled(*as_operands("ldexp", x1, x2)))


@ufunc
def logaddexp2(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`log2(2**x1 + 2**x2)`, without overflow on the way."""
    return binary("logaddexp2", x1, x2)


@ufunc
def modf(x: ArrayLike, /) -> tuple[ndarray, ndarray]:
    """The fraction and the whole part, both with the sign of `x`."""
    (x,) = as_operands("modf", x)
    whole = trunc(x)
    return copysign(where(isinf(x), 0, x - whole), x), whole


@ufunc
def rad2deg(x: ArrayLike, /) -> ndarray:
    """An angle in radians as degrees."""
    return _times_ratio(x, 180, np.pi)


@ufunc
def radians(x: ArrayLike, /) -> ndarray:
    """The same as `deg2rad`."""
    return deg2rad(x)


@ufunc
def rint(x: ArrayLike, /) -> ndarray:
    """The nearest whole number as a float, with ties going to the even one."""
    return unary("rint", x)


@ufunc
def spacing(x: ArrayLike, /) -> ndarray:
    """The step from `x` to the next number away from zero."""
    (x,) = as_operands("spacing", x)
    x = where(x == 0, 0, x)  # a subnormal too, on a driver whose subtraction would flush it
    infinity = x.dtype.type(np.inf)
    # In float16 alone, NumPy steps up from negative numbers too.
    outwards = x == -infinity if x.dtype == FLOAT16 else x < 0
    return nextafter(x, where(outwards, -infinity, infinity)) - x
