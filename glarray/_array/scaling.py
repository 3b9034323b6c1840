"""Scaling by powers of two, which is exact, to keep the partial results of a tree in range."""

import numpy as np

from glarray._array import maps, primitives, views
from glarray._array.core import ndarray
from glarray._graph import layout as layouts
from glarray._graph.dtypes import INT32, DType
from glarray._graph.node import Kind


def _routine(name: str, dtype: DType, *operands: ndarray) -> ndarray:
    """An op that is no ufunc, and so has no promotion rules of its own."""
    shape = layouts.broadcast_shapes(*(x.shape for x in operands))
    result = layouts.dense(operands[0].device, dtype, shape)
    spread = [views.broadcast(x, shape) for x in operands]
    return primitives.derive(Kind.MAP, name, result, spread, tuple(x.dtype for x in operands))


def split(x: ndarray) -> tuple[ndarray, ndarray]:
    """`frexp`. Of a complex fraction, it is the larger part whose size lies in [0.5, 1)."""
    return _routine("frexp_fraction", x.dtype, x), _routine("frexp_exponent", INT32, x)


def scaled(x: ndarray, exponents: ndarray) -> ndarray:
    """`ldexp`, for complex numbers too, and for int32 or int64 exponents."""
    if exponents.dtype != INT32:
        limits = np.iinfo(INT32)
        exponents = maps.binary("maximum", exponents, limits.min)
        exponents = primitives.cast(maps.binary("minimum", exponents, limits.max), INT32)
    return _routine("scale", x.dtype, exponents, x)
