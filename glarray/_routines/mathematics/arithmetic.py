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
    """The sum of each pair of elements: `x1 + x2`.

    Parameters
    ----------
    x1, x2 : array_like
        The operands. They broadcast together.

    Returns
    -------
    ndarray
        Of the broadcast shape and the common dtype. Integers wrap.

    Examples
    --------
    >>> np.add(np.array([1, 2]), 10)
    array([11, 12])
    """
    return binary("add", x1, x2)


@ufunc
def subtract(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The difference of each pair of elements: `x1 - x2`.

    Parameters
    ----------
    x1, x2 : array_like
        The operands. They broadcast together.

    Returns
    -------
    ndarray
        Of the broadcast shape and the common dtype. Two booleans raise `TypeError`.
    """
    return binary("subtract", x1, x2)


@ufunc
def multiply(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The product of each pair of elements: `x1 * x2`.

    Parameters
    ----------
    x1, x2 : array_like
        The operands. They broadcast together.

    Returns
    -------
    ndarray
        Of the broadcast shape and the common dtype. Integers wrap.

    Examples
    --------
    >>> np.multiply(np.array([1, 2]), 3)
    array([3, 6])
    """
    return binary("multiply", x1, x2)


@ufunc
def divide(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The quotient of each pair of elements: `x1 / x2`.

    Parameters
    ----------
    x1, x2 : array_like
        The operands. They broadcast together.

    Returns
    -------
    ndarray
        Of the broadcast shape. Integers give floats.

    Notes
    -----
    Division by zero gives no warning. Complex division does not overflow early.

    Examples
    --------
    >>> np.divide(np.array([1, 6]), 2)
    array([0.5, 3. ])
    """
    return binary("divide", x1, x2)


true_divide = divide


@ufunc
def floor_divide(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 // x2`: the quotient rounded down.

    Parameters
    ----------
    x1, x2 : array_like
        Real dividends and divisors. They broadcast together.

    Returns
    -------
    ndarray
        Of the broadcast shape and the common dtype. An integer divided by zero gives 0.

    Notes
    -----
    Division by zero gives no warning.

    Examples
    --------
    >>> np.floor_divide(np.array([7, -7]), 2)
    array([ 3, -4])
    """
    return binary("floor_divide", x1, x2)


@ufunc
def negative(x: ArrayLike, /) -> ndarray:
    """Each element with the opposite sign: `-x`.

    Parameters
    ----------
    x : array_like
        Numbers, not booleans.

    Returns
    -------
    ndarray
        Of the shape and dtype of `x`. Unsigned integers wrap.
    """
    return unary("negative", x)


@ufunc
def positive(x: ArrayLike, /) -> ndarray:
    """A copy of each element: `+x`.

    Parameters
    ----------
    x : array_like
        Numbers, not booleans.

    Returns
    -------
    ndarray
        Of the shape and dtype of `x`.
    """
    return unary("positive", x)


@ufunc
def reciprocal(x: ArrayLike, /) -> ndarray:
    """`1 / x`, in the dtype of `x`.

    Parameters
    ----------
    x : array_like
        The values.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers of a size above 1 give 0.

    Notes
    -----
    Division by zero gives no warning.
    """
    return unary("reciprocal", x)


@ufunc
def pow(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """Each base to the power of its exponent: `x1 ** x2`.

    Parameters
    ----------
    x1, x2 : array_like
        The bases and the exponents. They broadcast together.

    Returns
    -------
    ndarray
        Of the broadcast shape and the common dtype.

    Notes
    -----
    Floats are within a few ULP of the true value. An integer to a negative integer power raises
    `ValueError`, so signed exponents that are on the device make the call wait.

    Examples
    --------
    >>> np.pow(np.array([2, 3]), 3)
    array([ 8, 27])
    """
    return binary("pow", x1, x2)


power = pow


@ufunc
def float_power(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 ** x2` in double precision.

    Parameters
    ----------
    x1, x2 : array_like
        The bases and the exponents. They broadcast together.

    Returns
    -------
    ndarray
        float64 or complex128, of the broadcast shape.

    Notes
    -----
    Within a few ULP of the true value, so not always NumPy's bits.
    """
    return binary("pow", *as_operands("float_power", x1, x2))


@ufunc
def remainder(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 % x2`, which has the sign of `x2`.

    Parameters
    ----------
    x1, x2 : array_like
        Real dividends and divisors. They broadcast together.

    Returns
    -------
    ndarray
        Of the broadcast shape and the common dtype.

    Notes
    -----
    Division by zero gives no warning.

    Examples
    --------
    >>> np.remainder(np.array([7, -7]), 3)
    array([1, 2])
    """
    return binary("remainder", x1, x2)


mod = remainder


@ufunc
def fmod(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The remainder that has the sign of `x1`, as in C.

    Parameters
    ----------
    x1, x2 : array_like
        Real dividends and divisors. They broadcast together.

    Returns
    -------
    ndarray
        Of the broadcast shape and the common dtype.

    Notes
    -----
    Division by zero gives no warning.
    """
    a, b = as_operands("fmod", x1, x2)
    if a.dtype.kind == "f":
        return copysign(builtins.abs(a) % builtins.abs(b), a)
    rest = a % b
    return primitives.as_scalar(where((rest != 0) & ((a ^ b) < 0), rest - b, rest))


@ufunc
def divmod(x1: ArrayLike, x2: ArrayLike, /) -> tuple[ndarray, ndarray]:
    """`x1 // x2` and `x1 % x2`.

    Parameters
    ----------
    x1, x2 : array_like
        Real dividends and divisors. They broadcast together.

    Returns
    -------
    quotient, remainder : ndarray
        Both of the broadcast shape and the common dtype.

    Notes
    -----
    Division by zero gives no warning.
    """
    a, b = as_operands("divmod", x1, x2)
    return a // b, a % b


@ufunc
def abs(x: ArrayLike, /) -> ndarray:
    """The absolute value; the modulus of a complex number.

    Parameters
    ----------
    x : array_like
        The values.

    Returns
    -------
    ndarray
        Of the shape and dtype of `x`, but real. The most negative integer stays as it is.

    Examples
    --------
    >>> np.abs(np.array([-2, 3]))
    array([2, 3])
    """
    return unary("abs", x)


absolute = abs


@ufunc
def fabs(x: ArrayLike, /) -> ndarray:
    """The absolute value of a real number, as a float.

    Parameters
    ----------
    x : array_like
        Real values.

    Returns
    -------
    ndarray
        Of the shape of `x`. Integers give floats.
    """
    return unary("abs", *as_operands("fabs", x))


@ufunc
def sign(x: ArrayLike, /) -> ndarray:
    """-1, 0 or 1 by the sign of `x`; `x / abs(x)` for a complex number.

    Parameters
    ----------
    x : array_like
        Numbers, not booleans.

    Returns
    -------
    ndarray
        Of the shape and dtype of `x`. NaN stays NaN.

    Examples
    --------
    >>> np.sign(np.array([-5, 0, 2]))
    array([-1,  0,  1])
    """
    return unary("sign", x)


@ufunc
def heaviside(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """0 where `x1` is negative, 1 where it is positive, and `x2` where it is zero.

    Parameters
    ----------
    x1, x2 : array_like
        Real operands. They broadcast together.

    Returns
    -------
    ndarray
        Floats of the broadcast shape. NaN in `x1` stays NaN.
    """
    x, at_zero = as_operands("heaviside", x1, x2)
    return primitives.as_scalar(where(x == 0, at_zero, where(isnan(x), x, x > 0)))


@ufunc
def gcd(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The greatest common divisor of the absolute values.

    Parameters
    ----------
    x1, x2 : array_like
        Integers. They broadcast together.

    Returns
    -------
    ndarray
        Of the broadcast shape and the common dtype. Two zeros give 0.
    """
    return binary("gcd", x1, x2)


@ufunc
def lcm(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The least common multiple of the absolute values.

    Parameters
    ----------
    x1, x2 : array_like
        Integers. They broadcast together.

    Returns
    -------
    ndarray
        Of the broadcast shape and the common dtype. It wraps if it is too large.

    Notes
    -----
    An `lcm.reduce` that wraps depends on the order, which is not NumPy's.
    """
    return binary("lcm", x1, x2)
