"""Unsigned integers that order as NumPy sorts.

Comparing these needs no floating-point instruction, so subnormals keep their order on drivers that
flush them.
"""

import numpy as np

from glarray._array import maps, primitives, views
from glarray._array.core import ndarray
from glarray._graph.dtypes import DType, as_dtype, real_dtype


def unsigned_like(dtype: DType) -> DType:
    return as_dtype(f"u{dtype.itemsize}")


def flipped_bits(dtype: DType, descending: bool) -> int:
    """The bits to invert so that integers, and floats that are not negative, order as unsigned."""
    bits = 8 * dtype.itemsize
    sign = 1 << bits - 1 if dtype.kind in "if" else 0
    return sign ^ (1 << bits) - 1 if descending else sign


def keys_of(x: ndarray, descending: bool = False) -> list[ndarray]:
    """Keys, the least significant first. Zeros are equal, and so are NaNs, which come last."""
    if x.dtype.kind != "c":
        return [_real_key(x, descending)]
    real, imaginary = (views.component(x, real_dtype(x.dtype), part) for part in (0, 1))
    high, low = (
        primitives.cast(maps.unary("isnan", part), as_dtype("u1")) for part in (real, imaginary)
    )
    return [_real_key(imaginary, descending), _real_key(real, descending), high * 2 + low]


def _real_key(x: ndarray, descending: bool) -> ndarray:
    unsigned = unsigned_like(x.dtype)
    bits = primitives.cast(x, unsigned) if x.dtype.kind != "f" else views.reinterpreted(x, unsigned)
    flip = flipped_bits(x.dtype, descending)
    if x.dtype.kind != "f":
        return bits ^ flip
    last = int(np.iinfo(unsigned).max)
    magnitude, infinity = bits & last >> 1, int(x.dtype.type(np.inf).view(unsigned))
    # In two's complement both zeros are one number.
    signed = maps.where(bits == magnitude, magnitude, -magnitude)
    return maps.where(magnitude > infinity, last, signed ^ flip)


def precedes(first: list[ndarray], second: list[ndarray], or_equal: bool = False) -> ndarray:
    """Whether one list of keys sorts before another."""
    result = first[0] <= second[0] if or_equal else first[0] < second[0]
    for a, b in zip(first[1:], second[1:], strict=True):
        result = maps.where(a == b, result, a < b)
    return result


def are_equal(first: ndarray, second: ndarray) -> ndarray:
    """`first == second` for one dtype, which tells subnormals from zero on every driver."""
    result = first == second
    if first.dtype.kind in "fc":
        for a, b in zip(keys_of(first), keys_of(second), strict=True):
            result = result & (a == b)
    return result
