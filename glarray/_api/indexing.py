"""Indexing functions."""

from typing import Any

import numpy as np

from glarray._api._arguments import ArrayLike, as_axis
from glarray._array import convert, primitives
from glarray._array.core import ndarray
from glarray._graph.dtypes import BOOL, INT64

__all__ = ["take", "take_along_axis"]


def _indices(indices: ArrayLike) -> Any:
    """Indices that are on the host stay there, where checking them reads nothing back."""
    if isinstance(indices, list | tuple) and convert.holds_arrays(indices):
        return convert.as_array(indices)
    if isinstance(indices, ndarray | np.ndarray):
        return indices
    return np.asarray(indices, None if np.size(indices) else INT64)


def take(x: ArrayLike, indices: ArrayLike, /, axis: int | None = None) -> ndarray:
    """The elements at `indices` along an axis, or of the flattened array."""
    x, indices = convert.as_array(x), _indices(indices)
    if indices.dtype.kind not in "biu":
        raise TypeError(f"indices must be integers, not {indices.dtype}")
    if indices.dtype == BOOL:
        indices = primitives.cast(convert.as_array(indices, x.device), INT64)
    if axis is None or not x.ndim:
        x = primitives.reshaped(x, (x.size,))
    return x[(*[slice(None)] * as_axis(axis or 0, x.ndim), indices)]


def take_along_axis(x: ArrayLike, indices: ArrayLike, /, axis: int | None = -1) -> ndarray:
    """For each line along an axis, the elements at the matching line of `indices`."""
    x, indices = convert.as_array(x), _indices(indices)
    if axis is None:
        x, axis = primitives.reshaped(x, (x.size,)), 0
    if indices.dtype.kind not in "iu":
        raise IndexError("`indices` must be an integer array")
    if indices.ndim != x.ndim:
        raise ValueError("`indices` and `x` must have the same number of dimensions")
    key = list(np.indices(x.shape, sparse=True))
    key[as_axis(axis, x.ndim)] = indices
    return x[tuple(key)]
