"""Building matrices."""

import operator

from glarray._array import convert, maps, primitives
from glarray._array.core import ndarray
from glarray._array.maps import where
from glarray._engine.device import Device
from glarray._graph.dtypes import INT32, INT64
from glarray._routines.arguments import ArrayLike, DTypeLike, as_shape, dtype_or_float
from glarray._routines.creation.from_shape import in_order, ones, zeros
from glarray._routines.creation.ranges import arange, counting_in
from glarray._routines.indexing.taking import diagonal
from glarray._routines.manipulation.shapes import reshape
from glarray._routines.mathematics.sums import cumulative_prod


def _diagonal_numbers(rows: int, columns: int, device: Device | None) -> ndarray:
    """Column minus row, which is 0 on the main diagonal."""
    row = primitives.reshaped(counting_in(rows, INT32, device), (rows, 1))
    return counting_in(columns, INT32, device) - row


def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DTypeLike = None,
    order: str = "C",
    *,
    device: Device | None = None,
) -> ndarray:
    """An `N` by `M` matrix with ones on diagonal `k` and zeros elsewhere."""
    rows, columns = as_shape((N, N if M is None else M))
    ones_at = _diagonal_numbers(rows, columns, device) == operator.index(k)
    return in_order(primitives.cast(ones_at, dtype_or_float(dtype, ones_at.device)), order)


def identity(n: int, dtype: DTypeLike = None) -> ndarray:
    """The identity matrix."""
    return eye(n, dtype=dtype)


def diag(v: ArrayLike, k: int = 0) -> ndarray:
    """Diagonal `k` of a matrix, or the matrix that has a vector there."""
    x = convert.as_array(v)
    if x.ndim not in (1, 2):
        raise ValueError("Input must be 1- or 2-d.")
    return diagflat(x, k) if x.ndim == 1 else diagonal(x, k)


def diagflat(v: ArrayLike, k: int = 0) -> ndarray:
    """The square matrix with the flattened input on diagonal `k`, and zeros elsewhere."""
    line, k = reshape(v, -1), operator.index(k)
    side = line.size + abs(k)
    by_column = primitives.overlay(zeros(side, line.dtype, device=line.device), line, (max(k, 0),))
    on_diagonal = eye(side, k=k, dtype=bool, device=line.device)
    return maps.where(on_diagonal, by_column, line.dtype.type(0))


def tri(N: int, M: int | None = None, k: int = 0, dtype: DTypeLike = float) -> ndarray:
    """An `N` by `M` matrix with ones on and below diagonal `k`, and zeros above."""
    return tril(ones((max(N, 0), max(N if M is None else M, 0)), dtype), k)


def _triangle(x: ArrayLike, comparison: str, k: int) -> ndarray:
    x = convert.as_array(x)
    if not x.ndim:
        raise TypeError("a 0-d array has no triangle")
    rows, columns = (x.shape * 2)[-2:]
    kept = maps.binary(comparison, _diagonal_numbers(rows, columns, x.device), operator.index(k))
    return maps.where(kept, x, x.dtype.type(0))


def tril(m: ArrayLike, k: int = 0) -> ndarray:
    """Each matrix with the elements above diagonal `k` set to zero."""
    return _triangle(m, "less_equal", k)


def triu(m: ArrayLike, k: int = 0) -> ndarray:
    """Each matrix with the elements below diagonal `k` set to zero."""
    return _triangle(m, "greater_equal", k)


def vander(x: ArrayLike, N: int | None = None, increasing: bool = False) -> ndarray:
    """The Vandermonde matrix: each row holds the first `N` powers of an element of `x`."""
    x = convert.as_array(x)
    if x.ndim != 1:
        raise ValueError("x must be a one-dimensional array or sequence.")
    count = x.size if N is None else operator.index(N)
    if count < 0:
        raise ValueError(f"N cannot be negative, but is {count}")
    bases = primitives.cast(x, convert.promoted(x.dtype, INT64))[:, None]
    powers = cumulative_prod(where(arange(count, device=x.device) == 0, 1, bases), axis=1)
    return powers if increasing else primitives.copied(powers[:, ::-1])
