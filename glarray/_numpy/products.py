"""NumPy's products beyond the standard."""

import operator

from glarray._api._arguments import ArrayLike, DTypeLike, delivered
from glarray._api.linear_algebra import as_factors, matmul, tensordot, vecdot
from glarray._api.manipulation import moveaxis, stack
from glarray._api.statistics import sum as total
from glarray._array import convert, lines, primitives
from glarray._array.core import ndarray
from glarray._numpy.creation import diagonal

__all__ = ["cross", "dot", "inner", "kron", "matvec", "outer", "trace", "vdot", "vecmat"]


def dot(a: ArrayLike, b: ArrayLike, out: ndarray | None = None) -> ndarray:
    """The sum of products over the last axis of `a` and the last but one, or only one, of `b`."""
    a, b = convert.as_arrays(a, b)
    product = tensordot(a, b, (-1, -min(b.ndim, 2))) if a.ndim and b.ndim else a * b
    if isinstance(out, ndarray) and out.dtype != product.dtype:
        raise ValueError(f"out has dtype {out.dtype}, but the result of dot has {product.dtype}")
    return delivered(product, out)


def vdot(a: ArrayLike, b: ArrayLike, /) -> ndarray:
    """The dot product of the flattened arrays, with `a` conjugated."""
    return vecdot(*map(lines.flat, convert.as_arrays(a, b)))


def inner(a: ArrayLike, b: ArrayLike, /) -> ndarray:
    """The sum of products over the last axis of each array."""
    a, b = convert.as_arrays(a, b)
    return primitives.as_scalar(tensordot(a, b, (-1, -1))) if a.ndim and b.ndim else a * b


def outer(a: ArrayLike, b: ArrayLike, out: ndarray | None = None) -> ndarray:
    """The product of every element of `a` with every element of `b`, as a matrix."""
    a, b = map(lines.flat, convert.as_arrays(a, b))
    return delivered(a[:, None] * b, out)


def matvec(
    x1: ArrayLike, x2: ArrayLike, /, out: ndarray | None = None, *, dtype: DTypeLike = None
) -> ndarray:
    """The products of a stack of matrices with a stack of vectors."""
    matrices, vectors = _matrices_and_vectors("matvec", x1, x2, dtype)
    return delivered(matmul(matrices, vectors[..., None])[..., 0], out)


def vecmat(
    x1: ArrayLike, x2: ArrayLike, /, out: ndarray | None = None, *, dtype: DTypeLike = None
) -> ndarray:
    """The products of a stack of vectors, conjugated, with a stack of matrices."""
    matrices, vectors = _matrices_and_vectors("vecmat", x2, x1, dtype)
    return delivered(matmul(vectors.conj()[..., None, :], matrices)[..., 0, :], out)


def _matrices_and_vectors(name: str, a: ArrayLike, b: ArrayLike, dtype: DTypeLike) -> list[ndarray]:
    matrices, vectors = as_factors(name, (a, b), dtype)
    if matrices.ndim < 2 or vectors.ndim < 1:
        raise ValueError(f"{name} got matrices of shape {matrices.shape}, vectors {vectors.shape}")
    return [matrices, vectors]


def kron(a: ArrayLike, b: ArrayLike) -> ndarray:
    """The Kronecker product: a block `a[i, j] * b` for each element of `a`."""
    a, b = convert.as_arrays(a, b)
    rank = max(a.ndim, b.ndim)
    blocks, block = ((1,) * (rank - x.ndim) + x.shape for x in (a, b))
    a = primitives.reshaped(a, tuple(n for extent in blocks for n in (extent, 1)))
    b = primitives.reshaped(b, tuple(n for extent in block for n in (1, extent)))
    return primitives.reshaped(a * b, tuple(map(operator.mul, blocks, block)))


def cross(
    a: ArrayLike,
    b: ArrayLike,
    axisa: int = -1,
    axisb: int = -1,
    axisc: int = -1,
    axis: int | None = None,
) -> ndarray:
    """The cross products of vectors of three components, or of two with the third being zero."""
    if axis is not None:
        axisa = axisb = axisc = axis
    a, b = as_factors("cross", (a, b))
    a, b = moveaxis(a, axisa, -1), moveaxis(b, axisb, -1)
    if not {a.shape[-1], b.shape[-1]} <= {2, 3}:
        raise ValueError("incompatible dimensions for cross product (dimension must be 2 or 3)")

    def minor(i: int, j: int) -> ndarray:
        if max(i, j) < min(a.shape[-1], b.shape[-1]):
            return a[..., i] * b[..., j] - a[..., j] * b[..., i]
        if i < a.shape[-1] and j < b.shape[-1]:
            return a[..., i] * b[..., j]
        return -(a[..., j] * b[..., i])

    if a.shape[-1] == b.shape[-1] == 2:
        return minor(0, 1)
    return stack([minor(1, 2), minor(2, 0), minor(0, 1)], axisc)


def trace(
    a: ArrayLike,
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
) -> ndarray:
    """The sum along a diagonal of the matrices that two axes span."""
    return total(diagonal(a, offset, axis1, axis2), -1, dtype, out)
