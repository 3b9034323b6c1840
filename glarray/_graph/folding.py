"""Elementwise ops on single values, worked out on the host with the bits that any device gives.

Only what IEEE 754 or two's complement fixes is folded. So there are no transcendental or complex
functions here, and a fold declines NaN, floats near the subnormals (which some drivers flush),
overflow, casts out of range and division by zero. The device then computes the result.
"""

import math
import operator
import struct
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, TypeAlias

import numpy as np

from glarray._graph.dtypes import DType
from glarray._graph.layout import CACHE_SIZE
from glarray._graph.ops import Map

Fold: TypeAlias = Callable[..., bytes]
"""From the bits of each operand to those of the result. It may raise one of `DECLINED`."""

DECLINED = (ArithmeticError, ValueError, struct.error)

_CODES = dict(zip("b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8".split(), "?bhiqBHIQefd", strict=True))
_EXACT_INTEGERS = 2**53
_WIDEST_SHIFT = 64


def _extreme(pick: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def extreme(a: Any, b: Any) -> Any:
        if a == b and math.copysign(1, a) != math.copysign(1, b):
            raise ValueError("a device may pick either zero")
        return pick(a, b)

    return extreme


def _whole(rounding: Callable[[float], int]) -> Callable[[float], float]:
    return lambda x: math.copysign(rounding(x), x)


def _power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ValueError("the power is no integer")
    return pow(base, exponent, 2**64)


_ANY_KIND: dict[str, Callable[..., Any]] = {
    "copy": lambda x: x,
    "where": lambda condition, a, b: a if condition else b,
    "add": operator.add,
    "multiply": operator.mul,
    "abs": abs,
    "equal": operator.eq,
    "not_equal": operator.ne,
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
    "logical_and": lambda a, b: bool(a and b),
    "logical_or": lambda a, b: bool(a or b),
    "logical_xor": lambda a, b: bool(a) != bool(b),
    "logical_not": operator.not_,
    "isnan": math.isnan,
    "isinf": math.isinf,
    "isfinite": math.isfinite,
    **dict.fromkeys(("maximum", "fmax"), _extreme(max)),
    **dict.fromkeys(("minimum", "fmin"), _extreme(min)),
}
_BITWISE: dict[str, Callable[..., Any]] = {
    "bitwise_and": operator.and_,
    "bitwise_or": operator.or_,
    "bitwise_xor": operator.xor,
}
_NUMBERS: dict[str, Callable[..., Any]] = {
    **_ANY_KIND,
    "subtract": operator.sub,
    "negative": operator.neg,
    "positive": operator.pos,
    "square": lambda x: x * x,
    "remainder": operator.mod,
}
_INTEGERS: dict[str, Callable[..., Any]] = {
    **_NUMBERS,
    **_BITWISE,
    "bitwise_invert": operator.invert,
    "bitwise_left_shift": lambda a, b: a << min(b, _WIDEST_SHIFT),
    "bitwise_right_shift": operator.rshift,
    "floor_divide": operator.floordiv,
    "pow": _power,
    "sign": lambda x: (x > 0) - (x < 0),
}
# Python computes in float64. That has more than twice the digits of a narrower float, so rounding
# one of these results again gives the correctly rounded one.
_FLOATS: dict[str, Callable[..., Any]] = {
    **_NUMBERS,
    "divide": operator.truediv,
    "reciprocal": lambda x: 1 / x,
    "sqrt": math.sqrt,
    "copysign": math.copysign,
    "floor": _whole(math.floor),
    "ceil": _whole(math.ceil),
    "trunc": _whole(math.trunc),
    "rint": _whole(round),
}
_FUNCTIONS: dict[str, dict[str, Callable[..., Any]]] = {
    "b": {**_ANY_KIND, **_BITWISE, "bitwise_invert": operator.not_},
    "i": _INTEGERS,
    "u": _INTEGERS,
    "f": _FLOATS,
    "f8": {**_FLOATS, "floor_divide": operator.floordiv},  # which rounds several times
}


@lru_cache(CACHE_SIZE)
def fold_of(op: Map, operands: tuple[DType, ...], result: DType) -> Fold | None:
    """The fold for operands of these dtypes, if the op has one."""
    if op.function.routines or any(dtype.kind == "c" for dtype in (*operands, *op.takes, result)):
        return None
    last = op.takes[-1]
    function = (_FUNCTIONS.get(last.str[1:]) or _FUNCTIONS[last.kind]).get(op.name)
    if function is None:
        return None
    write, readers = _writer(result), list(map(_cast_reader, operands, op.takes))
    if len(readers) == 2:
        first, second = readers
        return lambda a, b: write(function(first(a), second(b)))
    return lambda *bits: write(function(*map(operator.call, readers, bits)))


@cache
def unpacker(dtype: DType) -> Callable[[bytes], tuple[Any, ...]]:
    """From the bits of one value to a tuple of that Python number."""
    if dtype.kind == "c":
        return lambda bits: (np.frombuffer(bits, dtype, 1).item(),)
    return _format(dtype).unpack


def least_safe(dtype: DType) -> float:
    """From this magnitude on, not even the difference of two floats is subnormal."""
    if dtype.itemsize == 2:  # a device holds it as a float32
        return 0.0
    return float(np.finfo(dtype).smallest_normal) / float(np.finfo(dtype).eps)


def _format(dtype: DType) -> struct.Struct:
    return struct.Struct(f"={_CODES[dtype.str[1:]]}{'x' * (4 - dtype.itemsize)}")


def _reader(dtype: DType) -> Callable[[bytes], Any]:
    unpack = unpacker(dtype)
    if dtype.kind != "f":
        return lambda bits: unpack(bits)[0]
    least = least_safe(dtype)

    def read(bits: bytes) -> Any:
        (value,) = unpack(bits)
        if value >= least or value <= -least or value == 0.0:
            return value
        raise ValueError("devices differ on this operand")

    return read


def _writer(dtype: DType) -> Callable[[Any], bytes]:
    pack = _format(dtype).pack
    if dtype.kind == "b":
        return pack
    if dtype.kind in "iu":
        lowest, mask = int(np.iinfo(dtype).min), 256**dtype.itemsize - 1
        return lambda value: pack((value - lowest & mask) + lowest)
    least = least_safe(dtype)

    def write(value: float) -> bytes:
        if value >= least or value <= -least or value == 0.0:
            return pack(value)
        raise ValueError("devices differ on this result")

    return write


def _cast_reader(source: DType, target: DType) -> Callable[[bytes], Any]:
    read = _reader(source)
    if source == target or (source.kind != "f" and target.kind in "iu" and source < target):
        return read
    read_cast, write = _reader(target), _writer(target)
    if source.kind == "f" and target.kind in "iu":
        pack = _format(target).pack  # which refuses what is out of range
        return lambda bits: read_cast(pack(int(read(bits))))
    if target.kind == "f" and target.itemsize == 8:
        return lambda bits: float(read(bits))
    if source.kind != "f" and target.kind == "f":
        return lambda bits: read_cast(write(_exactly(read(bits))))
    return lambda bits: read_cast(write(read(bits)))


def _exactly(integer: int) -> float:
    if abs(integer) > _EXACT_INTEGERS:
        raise ValueError("it would be rounded twice")
    return float(integer)
