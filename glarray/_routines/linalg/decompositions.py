"""Cholesky, QR, eigenvalues and singular values."""

from typing import Any, NamedTuple

import numpy as np

from glarray._array import host, maps, primitives
from glarray._array.core import ndarray
from glarray._array.primitives import as_type
from glarray._array.reductions import reduce
from glarray._graph.dtypes import as_dtype
from glarray._routines.arguments import ArrayLike
from glarray._routines.linalg import operands
from glarray._routines.linalg.factorizations import elimination, householder, jacobi
from glarray._routines.linalg.factorizations.stacks import (
    adjoint,
    diagonal,
    identity,
    indices,
    normalized,
    real,
    smallest_safe_square,
)
from glarray._routines.linalg.operands import (
    matrices,
    refuse,
    refuse_non_finite,
    stacked,
    unstacked,
)
from glarray._routines.linalg.precision import CANCELLATION, wide_dtype


class QRResult(NamedTuple):
    Q: ndarray
    R: ndarray


class EigResult(NamedTuple):
    eigenvalues: ndarray
    eigenvectors: ndarray


class EighResult(NamedTuple):
    eigenvalues: ndarray
    eigenvectors: ndarray


class SVDResult(NamedTuple):
    U: ndarray
    S: ndarray
    Vh: ndarray


def cholesky(a: ArrayLike, /, *, upper: bool = False) -> ndarray:
    """The lower or upper Cholesky factor of positive-definite matrices, from that triangle."""
    a = matrices(a, square=True)
    stack, wide = stacked(a.mT if upper else a), wide_dtype(a)
    lower, pivots = elimination.cholesky(stack)
    if wide == a.dtype:
        refuse(pivots <= 0, "Matrix is not positive definite")
    else:
        least = real(diagonal(stack)) * CANCELLATION + smallest_safe_square(a)
        if not host.read_back(reduce("all", pivots > least)):
            return as_type(cholesky(as_type(a, wide), upper=upper), a.dtype)
    return unstacked(lower.mT if upper else lower, a)


def qr(a: ArrayLike, mode: str = "reduced") -> Any:
    """Q and R, "reduced" or "complete"; "r" for R alone; "raw" for LAPACK's packed reflectors."""
    if mode not in ("reduced", "complete", "r", "raw"):
        raise ValueError(f"Unrecognized mode {mode!r}")
    a = matrices(a)
    # Columns near the ends of the range would overflow or vanish. Their scale bears only on R.
    columns, scales = normalized(stacked(a), (1,))
    reflections = householder.factor(columns)
    if mode == "raw":
        (i, j), packed = indices(a), reflections.packed
        packed = maps.where(i <= j, packed * scales, packed)
        return unstacked(packed.mT, a), unstacked(reflections.taus, a, 1)
    inner = a.shape[-2] if mode == "complete" else min(a.shape[-2:])
    r = unstacked(reflections.r(inner) * scales, a)
    return r if mode == "r" else QRResult(unstacked(reflections.q(inner), a), r)


def _eigh(a: ArrayLike, triangle: str, *, vectors: bool) -> list[ndarray]:
    if triangle.upper() not in ("L", "U"):
        raise ValueError("UPLO argument must be 'L' or 'U'")
    a = matrices(a, square=True)
    if not a.size:
        return [_no_values(a), primitives.copied(a)]
    full = operands.hermitian(stacked(a), upper=triangle.upper() == "U")
    refuse_non_finite(full, jacobi.EIGH_FAILURE)
    values, *basis = jacobi.eigh(full, vectors)
    return [unstacked(values, a, 1), *(unstacked(x, a) for x in basis)]


def _no_values(a: ndarray) -> ndarray:
    return primitives.constant(0, real(a).dtype, (*a.shape[:-2], min(a.shape[-2:])), a.device)


def eigh(a: ArrayLike, UPLO: str = "L") -> EighResult:
    """The ascending eigenvalues of Hermitian matrices, and their eigenvectors as columns."""
    return EighResult(*_eigh(a, UPLO, vectors=True))


def eigvalsh(a: ArrayLike, UPLO: str = "L") -> ndarray:
    """The ascending eigenvalues of Hermitian matrices, from the lower or upper triangle."""
    return _eigh(a, UPLO, vectors=False)[0]


def eig(a: ArrayLike) -> EigResult:
    """Complex eigenvalues and right eigenvectors. This downloads `a` and calls LAPACK."""
    a = matrices(a, square=True)
    dtype = as_dtype(np.result_type(a.dtype, 1j))
    return EigResult(*(host.from_host(x, dtype, a.device) for x in np.linalg.eig(host.to_host(a))))


def eigvals(a: ArrayLike) -> ndarray:
    """LAPACK's eigenvalues, with a real dtype if all are real, as `roots` has them."""
    a = matrices(a, square=True)
    values = np.linalg.eigvals(host.to_host(a))
    real = a.dtype.kind != "c" and not values.imag.any()
    return host.from_host(values.real if real else values, None, a.device)


def svd(
    a: ArrayLike, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> Any:
    """U, the descending singular values and Vh, or the values alone."""
    a = matrices(a, square=hermitian)
    if hermitian:
        a = operands.hermitian(a, upper=False)
    *batch, m, n = a.shape
    rows, columns = (m, n) if full_matrices else (min(m, n),) * 2
    if not a.size:
        u, vh = identity(a, (*batch, m, rows)), identity(a, (*batch, columns, n))
        return SVDResult(u, _no_values(a), vh) if compute_uv else _no_values(a)
    refuse_non_finite(a, jacobi.SVD_FAILURE)
    tall = stacked(a if m >= n else adjoint(a))
    values, *bases = jacobi.svd(tall, max(rows, columns) if compute_uv else None)
    if not compute_uv:
        return unstacked(values, a, 1)
    u, v = bases if m >= n else bases[::-1]
    return SVDResult(unstacked(u, a), unstacked(values, a, 1), unstacked(adjoint(v), a))


def svdvals(x: ArrayLike, /) -> ndarray:
    """The singular values, in descending order."""
    return svd(x, compute_uv=False)
