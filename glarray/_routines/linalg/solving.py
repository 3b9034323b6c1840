"""Linear systems, inverses and determinants."""

import math
import operator
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.linalg import LinAlgError

from glarray._array import convert, host, maps, primitives, views
from glarray._array.core import ndarray
from glarray._array.primitives import as_type
from glarray._array.reductions import reduce
from glarray._graph.dtypes import real_dtype
from glarray._graph.layout import broadcast_shapes
from glarray._routines.arguments import ArrayLike, as_axes
from glarray._routines.evaluation import evaluate
from glarray._routines.linalg.factorizations import elimination
from glarray._routines.linalg.factorizations.stacks import (
    along,
    diagonal,
    identity,
    indices,
    smallest_safe_square,
)
from glarray._routines.linalg.operands import (
    check_matrices,
    inexact,
    matrices,
    refuse,
    stacked,
    unstacked,
)
from glarray._routines.linalg.precision import CANCELLATION, is_single, wide_dtype, widened

_SINGULAR = "Singular matrix"


class SlogdetResult(NamedTuple):
    sign: ndarray
    logabsdet: ndarray


def solve_unchecked(a: ndarray, b: ndarray) -> tuple[ndarray, ndarray]:
    """The solutions for matrices of right-hand sides, and the triangles that gave them."""
    batch, n = broadcast_shapes(a.shape[:-2], b.shape[:-2]), a.shape[-1]
    a, b = (views.broadcast(x, (*batch, *x.shape[-2:])) for x in (a, b))
    reduced = elimination.eliminate(stacked(convert.joined([a, b], a.ndim - 1, a.dtype)))
    solution = elimination.substitute(reduced, reduced[:, :, n:])
    return unstacked(solution, b), reduced[:, :, :n]


def _is_doubtful(a: ndarray, b: ndarray, upper: ndarray, solution: ndarray) -> bool:
    """Whether elimination in single precision may have lost much of the solution."""
    evaluate(solution)  # the device works while the test is recorded
    (i, j), pivots = indices(upper), abs(diagonal(upper))
    # A pivot has cancelled, or has left the range.
    sound = (i > j) | (pivots > abs(upper) * CANCELLATION + smallest_safe_square(upper))
    # The terms of `a @ solution` cancel, which can happen without any small pivot.
    shares = primitives.reshaped(pivots, (*solution.shape[:-1], 1)) * CANCELLATION
    modest = abs(solution) * shares <= along("max", abs(b), b.ndim - 2)
    # A small row has been swamped by the large ones that were subtracted from it.
    level = shares.mT <= along("max", abs(a), a.ndim - 1)
    return not host.read_back(reduce("all", sound & stacked(level)) & reduce("all", modest))


def solve(a: ArrayLike, b: ArrayLike) -> ndarray:
    """The x for which `a @ x` is `b`, where `b` is one vector or a stack of matrices."""
    a, b = inexact(a, b)
    check_matrices(a, square=True)
    sides = b[:, None] if b.ndim == 1 else b
    if sides.ndim < 2 or sides.shape[-2] != a.shape[-1]:
        raise ValueError(f"solve: matrices of shape {a.shape} do not fit b of shape {b.shape}")
    solution, upper = solve_unchecked(a, sides)
    if not is_single(a) or not upper.size:
        refuse(diagonal(upper) == 0, _SINGULAR)
    elif _is_doubtful(a, sides, upper, solution):
        if (wide := wide_dtype(upper, solution)) != a.dtype:
            return as_type(solve(as_type(a, wide), b), a.dtype)
        refuse(diagonal(upper) == 0, _SINGULAR)
        # One refinement makes up for pivots that were chosen only for the scale of their rows.
        correction, _ = solve_unchecked(a, sides - a @ solution)
        solution = solution + maps.where(maps.unary("isfinite", correction), correction, 0)
    return solution[..., 0] if b.ndim == 1 else solution


def inv(a: ArrayLike) -> ndarray:
    """The inverses of square matrices."""
    a = matrices(a, square=True)
    return solve(a, identity(a, a.shape[-2:]))


def _pivots(a: ndarray) -> ndarray:
    """Numbers whose product along the last axis is the determinant."""
    pivots = diagonal(elimination.eliminate(stacked(widened(a))))
    # A zero pivot decides it, even beside an infinite one.
    return unstacked(maps.where(along("any", pivots == 0, 2), 0, pivots), a, 1)


def _sign_and_logarithms(pivots: ndarray) -> tuple[ndarray, ndarray]:
    sign = reduce("prod", maps.unary("sign", pivots), [pivots.ndim - 1])
    return maps.where(sign == 0, 0, sign), maps.unary("log", abs(pivots))


def slogdet(a: ArrayLike) -> SlogdetResult:
    """The sign of the determinant, and the natural logarithm of its magnitude."""
    a = matrices(a, square=True)
    sign, logarithms = _sign_and_logarithms(_pivots(a))
    logarithm = as_type(reduce("sum", logarithms, [sign.ndim]), real_dtype(a.dtype))
    return SlogdetResult(*map(primitives.as_scalar, (as_type(sign, a.dtype), logarithm)))


def det(a: ArrayLike) -> ndarray:
    """The determinants of square matrices."""
    a = matrices(a, square=True)
    pivots = _pivots(a)
    sign, logarithms = _sign_and_logarithms(pivots)
    last = [sign.ndim]
    # The plain product is the more accurate, where no part of it can leave the dtype's range.
    safe = reduce("sum", abs(logarithms), last) < -math.log(np.finfo(pivots.dtype).tiny)
    indirect = sign * maps.unary("exp", reduce("sum", logarithms, last))
    product = maps.where(safe, reduce("prod", pivots, last), indirect)
    return primitives.as_scalar(as_type(product, a.dtype))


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
