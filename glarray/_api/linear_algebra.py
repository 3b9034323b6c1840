"""The products of the main namespace."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from glarray._algorithms.matmul import as_type, matrix_product, sum_of_products
from glarray._api._arguments import (
    ArrayLike,
    Axes,
    DTypeLike,
    as_axes,
    as_axis,
    as_integers,
    delivered,
)
from glarray._array import convert, lines, primitives, views
from glarray._array.core import ndarray
from glarray._graph.dtypes import DType, as_dtype
from glarray._graph.layout import broadcast_shapes

__all__ = ["matmul", "matrix_transpose", "tensordot", "vecdot"]


def as_factors(
    name: str, values: Sequence[ArrayLike], dtype: DTypeLike = None, casting: Any = "same_kind"
) -> list[ndarray]:
    """The operands of a product, as arrays of the dtype that the product has."""
    arrays = convert.as_arrays(*values)
    common: DType = (
        convert.promoted(*(x.dtype for x in arrays)) if dtype is None else as_dtype(dtype)
    )
    for x in arrays:
        if not np.can_cast(x.dtype, common, casting):
            raise TypeError(f"{name} cannot cast {x.dtype} to {common} by the rule {casting!r}")
    return [as_type(x, common) for x in arrays]


def matmul(
    x1: ArrayLike, x2: ArrayLike, /, out: ndarray | None = None, *, dtype: DTypeLike = None
) -> ndarray:
    """The matrix product, broadcast over leading axes. A vector acts as a row or a column."""
    a, b = as_factors("matmul", (x1, x2), dtype)
    if not a.ndim or not b.ndim:
        raise ValueError("matmul needs operands with at least one dimension; use * for scalars")
    if a.shape[-1] != b.shape[-min(b.ndim, 2)]:
        raise ValueError(f"matmul: the inner dimensions of {a.shape} and {b.shape} differ")
    shape = broadcast_shapes(a.shape[:-2], b.shape[:-2]) + a.shape[-2:-1]
    if b.ndim > 1:
        shape += b.shape[-1:]
    product = matrix_product(a if a.ndim > 1 else a[None], b if b.ndim > 1 else b[:, None])
    return delivered(primitives.reshaped(product, shape), out)


def matrix_transpose(x: ArrayLike, /) -> ndarray:
    """A view with the last two axes swapped."""
    return convert.as_array(x).mT


def tensordot(x1: ArrayLike, x2: ArrayLike, /, axes: int | Sequence[Axes] = 2) -> ndarray:
    """The sum of products over pairs of axes, or over the last and the first `axes` of them."""
    a, b = as_factors("tensordot", (x1, x2))
    if isinstance(axes, int | np.integer):
        axes = range(-axes, 0), range(axes)
    left, right = map(as_integers, axes)
    if [a.shape[axis] for axis in left] != [b.shape[axis] for axis in right]:
        raise ValueError(f"axes {left} of shape {a.shape} do not match axes {right} of {b.shape}")
    (a, rows), (b, columns) = _as_matrix(a, left), _as_matrix(b, right)
    return primitives.reshaped(matrix_product(a, b.mT), (*rows, *columns))


def _as_matrix(x: ndarray, summed: Sequence[int]) -> tuple[ndarray, list[int]]:
    """A matrix whose rows run over the `summed` axes, and the extents of the others."""
    summed = as_axes(summed, x.ndim)
    kept = [axis for axis in range(x.ndim) if axis not in summed]
    extents = [x.shape[axis] for axis in kept]
    shape = math.prod(extents), math.prod(x.shape[axis] for axis in summed)
    return primitives.reshaped(views.transposed(x, [*kept, *summed]), shape), extents


def vecdot(
    x1: ArrayLike,
    x2: ArrayLike,
    /,
    out: ndarray | None = None,
    *,
    axis: int = -1,
    dtype: DTypeLike = None,
) -> ndarray:
    """The dot products of the vectors along an axis, with those of `x1` conjugated."""
    operands = as_factors("vecdot", (x1, x2), dtype)
    a, b = (lines.moved(x, as_axis(axis, x.ndim), x.ndim - 1) for x in operands)
    if a.shape[-1] != b.shape[-1]:
        raise ValueError(f"vecdot: the vectors have lengths {a.shape[-1]} and {b.shape[-1]}")
    return delivered(sum_of_products(a.conj(), b, [max(a.ndim, b.ndim) - 1]), out)
