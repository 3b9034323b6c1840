"""The functions of `linalg` that are stricter forms of NumPy's functions of the same names."""

import numpy as np

from glarray._array import convert, primitives
from glarray._array.core import ndarray
from glarray._graph.dtypes import as_dtype
from glarray._routines.arguments import ArrayLike, DTypeLike, as_axis
from glarray._routines.indexing import taking
from glarray._routines.linalg import decompositions, products


def cross(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> ndarray:
    """The cross products of vectors of exactly three components.

    Parameters
    ----------
    x1, x2 : array_like
        The vectors. The other axes broadcast.
    axis : int
        The axis of the components, in both operands and in the result.

    Returns
    -------
    ndarray
        Of the broadcast shape.
    """
    a, b = convert.as_arrays(x1, x2)
    if any(x.shape[as_axis(axis, x.ndim)] != 3 for x in (a, b)):
        raise ValueError(f"cross needs 3 components on axis {axis} of {a.shape} and {b.shape}")
    return products.cross(a, b, axis=axis)


def diagonal(x: ArrayLike, /, *, offset: int = 0) -> ndarray:
    """A diagonal of the matrices in the last two axes.

    Parameters
    ----------
    x : array_like
        Of shape (..., M, N).
    offset : int
        How far above the main diagonal; below it if negative.

    Returns
    -------
    ndarray
        A read-only view, with one axis in place of those two.
    """
    return taking.diagonal(x, offset, -2, -1)


def eigvals(a: ArrayLike) -> ndarray:
    """The eigenvalues of any square matrices, found on the host.

    Parameters
    ----------
    a : array_like
        Square matrices, of shape (..., M, M). Integers become floats, and float16 is refused.

    Returns
    -------
    ndarray
        Of shape (..., M), in no order.

    Notes
    -----
    This downloads the matrices and calls LAPACK. The result is complex even if all eigenvalues are
    real.
    """
    values = decompositions.eigvals(a)
    return primitives.cast(values, as_dtype(np.result_type(values.dtype, 1j)))


def outer(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The product of every element of one vector with every element of another.

    Parameters
    ----------
    x1, x2 : array_like
        Of shapes (M,) and (N,). Unlike in `glarray.outer`, nothing is flattened.

    Returns
    -------
    ndarray
        Of shape (M, N).
    """
    a, b = convert.as_arrays(x1, x2)
    if a.ndim != 1 or b.ndim != 1:
        raise ValueError(f"outer takes two vectors, not the shapes {a.shape} and {b.shape}")
    return products.outer(a, b)


def trace(x: ArrayLike, /, *, offset: int = 0, dtype: DTypeLike = None) -> ndarray:
    """The sum along a diagonal of the matrices in the last two axes.

    Parameters
    ----------
    x : array_like
        Of shape (..., M, N).
    offset : int
        How far above the main diagonal; below it if negative.
    dtype : dtype, optional
        The type to add in; by default as in `sum`.

    Returns
    -------
    ndarray
        Without the last two axes.
    """
    return products.trace(x, offset, -2, -1, dtype)
