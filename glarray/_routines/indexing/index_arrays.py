"""Making indices, and converting between flat and full ones."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy import ndindex

from glarray._array import convert, primitives
from glarray._array.core import ndarray
from glarray._graph.dtypes import BOOL, INT32, INT64
from glarray._routines.arguments import ArrayLike, DTypeLike, ShapeLike, as_shape, is_fortran
from glarray._routines.creation.from_data import asarray
from glarray._routines.creation.from_shape import ones, zeros
from glarray._routines.creation.matrices import tril, triu
from glarray._routines.creation.ranges import arange, meshgrid
from glarray._routines.data_types import astype
from glarray._routines.indexing.positions import as_indices, as_positions, confined, lie_within
from glarray._routines.manipulation.joining import stack
from glarray._routines.manipulation.shapes import shape as shape_of
from glarray._routines.sorting.searching import nonzero

_Indices = tuple[ndarray, ...]


def diag_indices(n: int, ndim: int = 2) -> _Indices:
    """The indices of the main diagonal of an array with `ndim` axes of length `n`."""
    return (arange(n),) * ndim


def diag_indices_from(arr: ArrayLike) -> _Indices:
    """The indices of the main diagonal of an array whose axes have one length."""
    shape = shape_of(arr)
    if len(shape) < 2 or len(set(shape)) > 1:
        raise ValueError(f"a diagonal needs two or more axes of one length, not the shape {shape}")
    return (arange(shape[0], device=convert.device_of(arr)),) * len(shape)


def mask_indices(n: int, mask_func: Callable[[ndarray, int], ArrayLike], k: int = 0) -> _Indices:
    """The indices that a function such as `triu` keeps of an `n` by `n` matrix."""
    return nonzero(mask_func(ones((n, n), INT64), k))


def tril_indices(n: int, k: int = 0, m: int | None = None) -> _Indices:
    """The indices on and below diagonal `k` of an `n` by `m` matrix."""
    return nonzero(tril(ones((n, n if m is None else m), BOOL), k))


def triu_indices(n: int, k: int = 0, m: int | None = None) -> _Indices:
    """The indices on and above diagonal `k` of an `n` by `m` matrix."""
    return nonzero(triu(ones((n, n if m is None else m), BOOL), k))


def _true_like(matrix: ArrayLike) -> ndarray:
    if len(shape := shape_of(matrix)) != 2:
        raise ValueError("input array must be 2-d")
    return ones(shape, BOOL, device=convert.device_of(matrix))


def tril_indices_from(arr: ArrayLike, k: int = 0) -> _Indices:
    """The indices on and below diagonal `k` of a matrix."""
    return nonzero(tril(_true_like(arr), k))


def triu_indices_from(arr: ArrayLike, k: int = 0) -> _Indices:
    """The indices on and above diagonal `k` of a matrix."""
    return nonzero(triu(_true_like(arr), k))


def ix_(*args: ArrayLike) -> _Indices:
    """Vectors of indices or masks, each along its own axis, so that they pick a block."""
    device = convert.device_of(*args)
    vectors = [convert.as_array(as_indices(value), device) for value in args]
    if any(vector.ndim != 1 for vector in vectors):
        raise ValueError("Cross index must be 1 dimensional")
    vectors = [nonzero(vector)[0] if vector.dtype == BOOL else vector for vector in vectors]
    return meshgrid(*vectors, copy=False, sparse=True, indexing="ij")


def _checked_shape(shape: ShapeLike) -> tuple[int, ...]:
    extents = as_shape(shape)
    if math.prod(extents) > np.iinfo(INT64).max:
        raise ValueError(f"an array of shape {extents} would have more elements than int64 counts")
    return extents


def ravel_multi_index(
    multi_index: Sequence[ArrayLike],
    dims: ShapeLike,
    mode: str | Sequence[str] = "raise",
    order: str = "C",
) -> ndarray:
    """The flat positions of indices into an array of shape `dims`."""
    extents = _checked_shape(dims)
    modes = [mode] * len(extents) if isinstance(mode, str) else mode
    if not len(multi_index) == len(modes) == len(extents):
        raise ValueError(
            f"multi_index and mode must have one entry for each of {len(extents)} axes"
        )
    given = [as_positions(multi_index[axis]) for axis in range(len(extents))]
    device = convert.device_of(*given)
    flat = primitives.constant(0, INT64, (), device)
    axes = list(zip(given, extents, modes, strict=True))
    for index, extent, treatment in axes[::-1] if is_fortran(order) else axes:
        if (treatment == "raise" or not extent) and not lie_within(index, extent):
            raise ValueError("invalid entry in coordinates array")
        index = asarray(index, INT64, device=device)
        flat = flat * extent + (
            index if treatment == "raise" else confined(index, extent, treatment)
        )
    return flat


def unravel_index(indices: ArrayLike, shape: ShapeLike, order: str = "C") -> _Indices:
    """The index along each axis of flat positions in an array of the given shape."""
    positions, extents = as_positions(indices), _checked_shape(shape)
    if is_fortran(order):
        return unravel_index(positions, extents[::-1])[::-1]
    if not lie_within(positions, math.prod(extents)):
        raise ValueError(f"an index is out of bounds for an array with size {math.prod(extents)}")
    rest, found = asarray(positions, INT64), []
    for extent in reversed(extents):
        rest, index = divmod(rest, extent)
        found.append(index)
    return tuple(reversed(found))


def ndenumerate(arr: ArrayLike) -> Iterator[tuple[tuple[int, ...], ndarray]]:
    """Each element with its indices, in C order."""
    x = convert.as_array(arr)
    return zip(ndindex(x.shape), x.flat, strict=True)


def indices(dimensions: Sequence[int], dtype: DTypeLike = int, sparse: bool = False) -> Any:
    """The index along each axis of every element of a grid: one array, or a sparse tuple."""
    lines = [astype(arange(extent, dtype=INT32), dtype) for extent in as_shape(dimensions)]
    grids = meshgrid(*lines, copy=sparse, sparse=sparse, indexing="ij")
    if sparse:
        return grids
    return stack(grids) if grids else zeros(0, dtype)
