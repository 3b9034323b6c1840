"""The functions of `linalg` that are stricter forms of NumPy's functions of the same names."""

import numpy as np

from glarray._array import convert, primitives
from glarray._array.core import ndarray
from glarray._graph.dtypes import as_dtype
from glarray._routines.arguments import ArrayLike, DTypeLike, as_axis
from glarray._routines.indexing import taking
from glarray._routines.linalg import decompositions, products


def cross(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> ndarray:
    """The cross products of the vectors of three components along an axis."""
    a, b = convert.as_arrays(x1, x2)
    if any(x.shape[as_axis(axis, x.ndim)] != 3 for x in (a, b)):
        raise ValueError(f"cross needs 3 components on axis {axis} of {a.shape} and {b.shape}")
    return products.cross(a, b, axis=axis)


def diagonal(x: ArrayLike, /, *, offset: int = 0) -> ndarray:
    """A read-only view of a diagonal of the last two axes; a positive offset is above the main."""
    return taking.diagonal(x, offset, -2, -1)


def eigvals(a: ArrayLike) -> ndarray:
    """The complex eigenvalues of square matrices. This downloads `a` and calls LAPACK."""
    values = decompositions.eigvals(a)
    return primitives.cast(values, as_dtype(np.result_type(values.dtype, 1j)))


def outer(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The outer product of two vectors."""
    a, b = convert.as_arrays(x1, x2)
    if a.ndim != 1 or b.ndim != 1:
        raise ValueError(f"outer takes two vectors, not the shapes {a.shape} and {b.shape}")
    return products.outer(a, b)


def trace(x: ArrayLike, /, *, offset: int = 0, dtype: DTypeLike = None) -> ndarray:
    """The sum of a diagonal of the last two axes."""
    return products.trace(x, offset, -2, -1, dtype)
