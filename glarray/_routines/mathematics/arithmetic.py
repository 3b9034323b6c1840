"""Arithmetic operations."""

import builtins

from glarray._array import primitives
from glarray._array.core import ndarray
from glarray._array.maps import binary, unary, where
from glarray._routines.arguments import ArrayLike
from glarray._routines.logic.contents import isnan
from glarray._routines.mathematics.floating_point import copysign
from glarray._routines.ufuncs.ufunc import as_operands, ufunc


@ufunc
def add(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 + x2`."""
    return binary("add", x1, x2)


@ufunc
def subtract(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 - x2`."""
    return binary("subtract", x1, x2)


@ufunc
def multiply(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 * x2`."""
    return binary("multiply", x1, x2)


@ufunc
def divide(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 / x2`."""
    return binary("divide", x1, x2)


true_divide = divide


@ufunc
def floor_divide(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 // x2`: the quotient rounded down."""
    return binary("floor_divide", x1, x2)


@ufunc
def negative(x: ArrayLike, /) -> ndarray:
    """`-x`."""
    return unary("negative", x)


@ufunc
def positive(x: ArrayLike, /) -> ndarray:
    """`+x`."""
    return unary("positive", x)


@ufunc
def reciprocal(x: ArrayLike, /) -> ndarray:
    """`1 / x`, in the dtype of `x`."""
    return unary("reciprocal", x)


@ufunc
def pow(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 ** x2`."""
    return binary("pow", x1, x2)


power = pow


@ufunc
def float_power(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 ** x2` in double precision."""
    return binary("pow", *as_operands("float_power", x1, x2))


@ufunc
def remainder(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 % x2`, which has the sign of `x2`."""
    return binary("remainder", x1, x2)


mod = remainder


@ufunc
def fmod(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The remainder that has the sign of `x1`, as in C."""
    a, b = as_operands("fmod", x1, x2)
    if a.dtype.kind == "f":
        return copysign(builtins.abs(a) % builtins.abs(b), a)
    rest = a % b
    return primitives.as_scalar(where((rest != 0) & ((a ^ b) < 0), rest - b, rest))


@ufunc
def divmod(x1: ArrayLike, x2: ArrayLike, /) -> tuple[ndarray, ndarray]:
    """`x1 // x2` and `x1 % x2`."""
    a, b = as_operands("divmod", x1, x2)
    return a // b, a % b


@ufunc
def abs(x: ArrayLike, /) -> ndarray:
    """The absolute value; the modulus of a complex number."""
    return unary("abs", x)


absolute = abs


@ufunc
def fabs(x: ArrayLike, /) -> ndarray:
    """The absolute value of a real number, as a float."""
    return unary("abs", *as_operands("fabs", x))


@ufunc
def sign(x: ArrayLike, /) -> ndarray:
    """-1, 0 or 1 by the sign of `x`; `x / abs(x)` for a complex number."""
    return unary("sign", x)


@ufunc
def heaviside(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """0 where `x1` is negative, 1 where it is positive, and `x2` where it is zero."""
    x, at_zero = as_operands("heaviside", x1, x2)
    return primitives.as_scalar(where(x == 0, at_zero, where(isnan(x), x, x > 0)))


@ufunc
def gcd(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The greatest common divisor of the absolute values."""
    return binary("gcd", x1, x2)


@ufunc
def lcm(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The least common multiple of the absolute values."""
    return binary("lcm", x1, x2)
