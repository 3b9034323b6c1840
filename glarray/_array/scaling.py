"""Scaling by powers of two, which is exact, to keep the partial results of a tree in range."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from glarray._array import maps, primitives
from glarray._array.core import ndarray
from glarray._array.reductions import first_pass, halved, reduce
from glarray._graph.dtypes import FLOAT16, INT32, INT64

# This many fractions, each at least a half, have a product far above float32's least number.
_FRACTIONS_IN_A_PASS = 64


def split(x: ndarray) -> tuple[ndarray, ndarray]:
    """`frexp`. Of a complex fraction, it is the larger part whose size lies in [0.5, 1)."""
    return primitives.mapped("frexp_fraction", x.dtype, x), primitives.mapped(
        "frexp_exponent", INT32, x
    )


def scaled(x: ndarray, exponents: ndarray) -> ndarray:
    """`ldexp`, for complex numbers too, and for int32 or int64 exponents."""
    if exponents.dtype != INT32:
        limits = np.iinfo(INT32)
        exponents = maps.binary("maximum", exponents, limits.min)
        exponents = primitives.cast(maps.binary("minimum", exponents, limits.max), INT32)
    return primitives.mapped("scale", x.dtype, exponents, x)


def product(x: ndarray, axes: Sequence[int], initial: ndarray | None = None) -> ndarray:
    """The product of float32 or wider factors, which leaves the range only if the result does.

    Each pass multiplies a few fractions, and their exponents are added apart from them. `x` is not
    empty.
    """
    axes, limits = tuple(sorted(axes)), x.device._context.limits
    sums = []
    while axes:
        x, exponents = split(x)
        sums.append(reduce("sum", exponents, axes, INT64))
        form, rest = first_pass("prod", x._layout, axes, x.dtype, limits, _FRACTIONS_IN_A_PASS)
        if form is None:
            x = halved("prod", x, axes, x.dtype)
        else:
            x, axes = primitives.derive_from(form, x), rest
    if initial is not None:
        fraction, exponent = split(initial)
        x = fraction * x
        sums.append(exponent)
    return scaled(x, sum(sums[1:], sums[0])) if sums else primitives.copied(x)


def summed_in_range(total: Callable[..., ndarray], *terms: ndarray) -> ndarray:
    """`total(*terms)`, whose partial sums cannot overflow in any order.

    Terms that are large enough for that are scaled down first, and finding out takes a pass.
    """
    dtype = terms[0].dtype
    if dtype.kind not in "fc" or dtype == FLOAT16 or not terms[0].size:  # float16 adds as float32
        return total(*terms)
    safe = np.finfo(dtype).maxexp - sum(x.size for x in terms).bit_length()
    excess: Any = 0
    for x in terms:
        excess = maps.binary("maximum", excess, reduce("max", split(x)[1]) - safe)
    return scaled(total(*(scaled(x, -excess) for x in terms)), excess)
