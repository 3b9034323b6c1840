"""Scaling by powers of two, which is exact, to keep the partial results of a tree in range."""

from collections.abc import Callable

import numpy as np

from glarray._array import maps, primitives, views
from glarray._array.core import ndarray
from glarray._graph import layout as layouts
from glarray._graph.dtypes import FLOAT16, INT32, DType
from glarray._graph.node import Kind

# No array has 2^40 elements, so no sum of terms that are this many octaves smaller overflows.
_HEADROOM = 40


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


def summed_in_range(total: Callable[[ndarray], ndarray], terms: ndarray) -> ndarray:
    """`total(terms)`, with any sum that overflows on the way taken from smaller terms instead.

    It adds everything twice. The smaller terms alone would not do, since some of them underflow.
    """
    plain = total(terms)
    if terms.dtype.kind not in "fc" or terms.dtype == FLOAT16:  # which is added as float32
        return plain
    down, up = (primitives.constant(n, INT32, (), terms.device) for n in (-_HEADROOM, _HEADROOM))
    return maps.where(maps.unary("isfinite", plain), plain, scaled(total(scaled(terms, down)), up))
