"""Linear systems, inverses, determinants, least squares and rank."""

import math
import operator
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.linalg import LinAlgError

from glarray._algorithms.factorizations import elimination
from glarray._algorithms.factorizations.stacks import adjoint, diagonal, identity, squared
from glarray._api._arguments import ArrayLike, as_axes
from glarray._api.linalg._matrices import (
    check_matrices,
    inexact,
    matrices,
    refuse,
    stacked,
    unstacked,
)
from glarray._api.linalg.decompositions import svd
from glarray._array import convert, host, maps, primitives, views
from glarray._array.core import ndarray
from glarray._array.folds import fold
from glarray._graph.dtypes import INT32, INT64
from glarray._graph.layout import broadcast_shapes


class SlogdetResult(NamedTuple):
    sign: ndarray
    logabsdet: ndarray


def solve_unchecked(a: ndarray, b: ndarray) -> tuple[ndarray, ndarray]:
    """The solutions for matrices of right-hand sides, and which pivots were zero."""
    batch, n = broadcast_shapes(a.shape[:-2], b.shape[:-2]), a.shape[-1]
    a, b = (views.broadcast(x, (*batch, *x.shape[-2:])) for x in (a, b))
    reduced = elimination.eliminate(stacked(convert.joined([a, b], a.ndim - 1, a.dtype)))
    solution = elimination.substitute(reduced, reduced[:, :, n:])
    return unstacked(solution, b), diagonal(reduced) == 0


def solve(a: ArrayLike, b: ArrayLike) -> ndarray:
    """The x for which `a @ x` is `b`, where `b` is one vector or a stack of matrices."""
    a, b = inexact(a, b)
    check_matrices(a, square=True)
    sides = b[:, None] if b.ndim == 1 else b
    if sides.ndim < 2 or sides.shape[-2] != a.shape[-1]:
        raise ValueError(f"solve: matrices of shape {a.shape} do not fit b of shape {b.shape}")
    solution, singular = solve_unchecked(a, sides)
    refuse(singular, "Singular matrix")
    return solution[..., 0] if b.ndim == 1 else solution


def inv(a: ArrayLike) -> ndarray:
    """The inverses of square matrices."""
    a = matrices(a, square=True)
    return solve(a, identity(a, a.shape[-2:]))


def _pivots(a: ArrayLike) -> ndarray:
    """Numbers whose product along the last axis is the determinant."""
    a = matrices(a, square=True)
    return unstacked(diagonal(elimination.eliminate(stacked(a))), a, 1)


def _sign_and_logarithms(pivots: ndarray) -> tuple[ndarray, ndarray]:
    sign = fold("prod", maps.unary("sign", pivots), [pivots.ndim - 1])
    return maps.where(sign == 0, 0, sign), maps.unary("log", abs(pivots))


def slogdet(a: ArrayLike) -> SlogdetResult:
    """The sign of the determinant, and the natural logarithm of its magnitude."""
    sign, logarithms = _sign_and_logarithms(_pivots(a))
    return SlogdetResult(*map(primitives.as_scalar, (sign, fold("sum", logarithms, [sign.ndim]))))


def det(a: ArrayLike) -> ndarray:
    """The determinants of square matrices."""
    pivots = _pivots(a)
    sign, logarithms = _sign_and_logarithms(pivots)
    last = [sign.ndim]
    # The plain product is the more accurate, where no part of it can leave the dtype's range.
    safe = fold("sum", abs(logarithms), last) < -math.log(np.finfo(pivots.dtype).tiny)
    indirect = sign * maps.unary("exp", fold("sum", logarithms, last))
    return primitives.as_scalar(maps.where(safe, fold("prod", pivots, last), indirect))


def tensorsolve(a: ArrayLike, b: ArrayLike, axes: Sequence[int] | None = None) -> ndarray:
    """The x for which `tensordot(a, x, x.ndim)` is `b`, once `axes` of `a` are moved last."""
    a, b = convert.as_arrays(a, b)
    if axes is not None:
        moved = as_axes(axes, a.ndim)
        a = views.transposed(a, [*(axis for axis in range(a.ndim) if axis not in moved), *moved])
    shape = a.shape[b.ndim - a.ndim :]
    n = math.prod(shape)
    if a.size != n * n:
        raise LinAlgError("tensorsolve needs prod(a.shape[b.ndim:]) == prod(a.shape[:b.ndim])")
    solution = solve(primitives.reshaped(a, (n, n)), primitives.reshaped(b, (b.size,)))
    return primitives.reshaped(solution, shape)


def tensorinv(a: ArrayLike, ind: int = 2) -> ndarray:
    """The inverse of `a` under `tensordot` over its first `ind` axes."""
    a = convert.as_array(a)
    if operator.index(ind) <= 0:
        raise ValueError("Invalid ind argument.")
    first, last = a.shape[:ind], a.shape[ind:]
    inverse = inv(primitives.reshaped(a, (math.prod(first), math.prod(last))))
    return primitives.reshaped(inverse, (*last, *first))


def _default_rtol(a: ndarray) -> float:
    return max(a.shape[-2:]) * float(np.finfo(a.dtype).eps)


def _per_matrix(tolerance: ArrayLike) -> ArrayLike:
    """A number as it is, so that it widens nothing; an array with an axis for the values."""
    return tolerance if type(tolerance) in (int, float) else convert.as_array(tolerance)[..., None]


def _significant(values: ndarray, rtol: ArrayLike) -> ndarray:
    return values > values[..., :1] * _per_matrix(rtol)


def matrix_rank(
    A: ArrayLike, tol: ArrayLike = None, hermitian: bool = False, *, rtol: ArrayLike = None
) -> ndarray:
    """The number of singular values above `tol`, or above `rtol` times the largest."""
    if tol is not None and rtol is not None:
        raise ValueError("`tol` and `rtol` can't be both set.")
    a = convert.as_array(A)
    if a.ndim < 2:
        return primitives.as_scalar(primitives.cast(fold("any", a != 0), INT64))
    values = svd(a, compute_uv=False, hermitian=hermitian)
    if tol is None:
        counted = _significant(values, _default_rtol(matrices(a)) if rtol is None else rtol)
    else:
        counted = values > _per_matrix(tol)
    return primitives.as_scalar(fold("sum", counted, [counted.ndim - 1], INT64))


def pinv(
    a: ArrayLike, rcond: ArrayLike = None, hermitian: bool = False, *, rtol: ArrayLike = ...
) -> ndarray:
    """The pseudo-inverse. The relative cutoff is 1e-15, or `max(M, N) * eps` for `rtol=None`."""
    a = matrices(a)
    if rcond is None:
        rcond = 1e-15 if rtol is ... else _default_rtol(a) if rtol is None else rtol
    elif rtol is not ...:
        raise ValueError("`rtol` and `rcond` can't be both set.")
    u, values, vh = svd(a, full_matrices=False, hermitian=hermitian)
    reciprocals = maps.where(_significant(values, rcond), 1 / values, 0)
    return adjoint(vh) @ (reciprocals[..., None] * adjoint(u))


def lstsq(
    a: ArrayLike, b: ArrayLike, rcond: float | None = None
) -> tuple[ndarray, ndarray, ndarray, ndarray]:
    """The shortest least-squares solution, its squared residuals, the rank and singular values."""
    a, b = inexact(a, b)
    sides = b[:, None] if b.ndim == 1 else b
    for x in (a, sides):
        if x.ndim != 2:
            raise LinAlgError(f"{x.ndim}-dimensional array given. Array must be two-dimensional")
    (m, n), rows = a.shape, len(sides)
    if m != rows:
        raise LinAlgError("Incompatible dimensions")
    if rcond is None:
        rcond = _default_rtol(a)
    elif not 0 < rcond < 1:  # which LAPACK takes to mean the unit roundoff
        rcond = float(np.finfo(a.dtype).eps) / 2
    u, values, vh = svd(a, full_matrices=False)
    kept = _significant(values, rcond)
    solution = adjoint(vh) @ maps.where(kept[:, None], adjoint(u) @ sides / values[:, None], 0)
    rank = primitives.as_scalar(fold("sum", kept, None, INT32))
    if m > n and host.read_back(rank) == n:
        residuals = fold("sum", squared(sides - a @ solution), [0])
    else:
        residuals = primitives.constant(0, values.dtype, (0,), a.device)
    return solution[:, 0] if b.ndim == 1 else solution, residuals, rank, values
