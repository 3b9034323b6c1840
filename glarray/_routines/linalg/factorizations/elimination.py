"""Cholesky's factorization, Gaussian elimination with partial pivoting, and back substitution."""

from glarray._array.core import ndarray
from glarray._array.maps import where
from glarray._routines.linalg.factorizations import panels
from glarray._routines.linalg.factorizations.loops import repeat
from glarray._routines.linalg.factorizations.panels import Panels
from glarray._routines.linalg.factorizations.stacks import (
    along,
    diagonal,
    indices,
    pick,
    real,
    sqrt,
    swapped,
)


def cholesky(a: ndarray) -> tuple[ndarray, ndarray]:
    """The lower factor, from the lower triangle alone, and the pivots, which must be positive."""

    def step(k: ndarray, a: ndarray) -> list[ndarray]:
        i, j = indices(a)
        column = pick(a, i, k) / sqrt(real(pick(a, k, k)))
        return [where(j > k, a - column * column.conj().mT, a)]

    steps = a.shape[1] - 1
    if panels.suit(a):
        below = a = Panels.of(a).factored("cholesky", steps).matrices
    else:
        (a,) = repeat(step, range(steps), a)
        below = a / sqrt(real(diagonal(a)))
    i, j = indices(a)
    pivots = real(diagonal(a))
    return where(i > j, below, where(i == j, sqrt(pivots), 0)), pivots


def eliminate(a: ndarray) -> ndarray:
    """Row operations that make the leading square upper triangular and keep its determinant.

    What is left below the diagonal means nothing.
    """
    if panels.suit(a):
        return Panels.of(a, spare_rows=1).factored("eliminate", a.shape[1] - 1).matrices

    def step(k: ndarray, a: ndarray) -> list[ndarray]:
        i, j = indices(a)
        best = along("argmax", where(i >= k, abs(pick(a, i, k)), -1), 1)
        source, pivot = swapped(i, k, best), pick(a, best, k)
        factors = where(pivot == 0, 0, pick(a, source, k) / pivot)
        rows = pick(a, source, j)
        rows = where((i > k) & (j > k), rows - factors * pick(a, best, j), rows)
        # Negating the row that moves down undoes the exchange's effect on the determinant.
        return [where((i == best) & (best != k), -rows, rows)]

    return repeat(step, range(a.shape[1] - 1), a)[0]


def substitute(upper: ndarray, b: ndarray) -> ndarray:
    """The solution of a system whose matrix is the upper triangle of `upper`."""
    if panels.suit(b):
        # In reverse order, the matrix is lower triangular.
        n = b.shape[1]
        lower = upper[:, ::-1, n - 1 :: -1]
        return Panels.of(b[:, ::-1]).transformed("substitute", n, lower).matrices[:, ::-1]

    def step(k: ndarray, b: ndarray) -> list[ndarray]:
        i, j = indices(b)
        solved = pick(b, k, j) / pick(upper, k, k)
        return [where(i < k, b - pick(upper, i, k) * solved, where(i == k, solved, b))]

    return repeat(step, range(b.shape[1])[::-1], b)[0]
