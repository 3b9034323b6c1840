"""Writing elements at indices and under masks."""

from typing import Any

import numpy as np

from glarray._array import convert, lines, maps, primitives, views, writes
from glarray._array.core import ndarray
from glarray._array.selection import positions_of
from glarray._graph.dtypes import BOOL, INT32
from glarray._routines.arguments import ArrayLike, as_target
from glarray._routines.creation.from_data import asarray
from glarray._routines.data_types import result_type
from glarray._routines.indexing.positions import as_positions, confined, gathered, key_along_axis
from glarray._routines.manipulation.editing import resize
from glarray._routines.mathematics.sums import cumulative_sum


def put(a: ndarray, ind: ArrayLike, v: ArrayLike, mode: str = "raise") -> None:
    """Write the values, repeated as needed, at positions in the flattened array."""
    as_target(a, "put")
    positions = as_positions(ind, wraps=False).reshape(-1)
    if mode != "raise":
        positions = confined(convert.as_array(positions, a.device), a.size, mode)
    a.flat[positions] = v


def put_along_axis(arr: ndarray, indices: ArrayLike, values: ArrayLike, axis: int | None) -> None:
    """In each line along an axis, write the values at the matching line of `indices`."""
    as_target(arr, "put_along_axis")
    if axis is None:
        (positions,) = key_along_axis(lines.flat(arr), indices, 0)
        arr.flat[positions] = writes.fitted(values, arr, positions.shape)
    else:
        arr[key_along_axis(arr, indices, axis)] = values


def _mask_for(target: ndarray, mask: ArrayLike) -> ndarray:
    flags = asarray(mask, BOOL, device=target.device)
    if flags.size != target.size:
        raise ValueError("mask and data must be the same size")
    return primitives.reshaped(flags, target.shape)


def _values_for(target: ndarray, values: ArrayLike) -> ndarray:
    """A vector of the target's dtype. NumPy converts lists, but casts arrays only safely."""
    if (
        isinstance(values, ndarray | np.ndarray)
        and values.ndim
        and not np.can_cast(values.dtype, target.dtype)
    ):
        raise TypeError(f"Cannot cast from {values.dtype} to {target.dtype} by the rule 'safe'")
    return lines.flat(asarray(values, target.dtype, device=target.device))


def putmask(a: ndarray, /, mask: ArrayLike, values: ArrayLike) -> None:
    """Where the mask is true, write the value with the same flat position, repeating the values."""
    flags, values = _mask_for(as_target(a, "putmask"), mask), _values_for(a, values)
    if values.size:
        copyto(a, resize(values, a.shape), where=flags)


def place(arr: ndarray, mask: ArrayLike, vals: ArrayLike) -> None:
    """Write the values, in turn and over and over, where the mask is true."""
    flags, values = _mask_for(as_target(arr, "place"), mask), _values_for(arr, vals)
    if not values.size:
        if positions_of(flags).size:
            raise ValueError("Cannot insert from an empty array!")
        return
    turns = (cumulative_sum(lines.flat(flags), dtype=INT32) - 1) % values.size
    copyto(arr, gathered(values, primitives.reshaped(turns, arr.shape), 0), where=flags)


def copyto(
    dst: ndarray, src: ArrayLike, casting: Any = "same_kind", where: ArrayLike = True
) -> None:
    """Copy `src`, broadcast, into `dst`: everywhere, or where a mask is true."""
    as_target(dst, "copyto")
    weak = type(src) in (int, float, complex)
    source = convert.as_array(src, dst.device, result_type(dst, src) if weak else None)
    if not np.can_cast(source.dtype, dst.dtype, casting):
        raise TypeError(f"Cannot cast from {source.dtype} to {dst.dtype} by the rule {casting!r}")
    if where is True:
        return writes.assign(dst, source)
    if getattr(where, "dtype", BOOL) != BOOL:
        raise TypeError(f"`where` must be boolean, not {where.dtype}")
    mask = views.broadcast(convert.as_array(where, dst.device, BOOL), dst.shape)
    source = primitives.cast(writes.fitted(source, dst, dst.shape), dst.dtype)
    writes.transform(dst, lambda old: maps.where(mask, source, old))


def fill_diagonal(a: ndarray, val: ArrayLike, wrap: bool = False) -> None:
    """Write values on the main diagonal. With `wrap`, it starts again down a tall matrix."""
    if as_target(a, "fill_diagonal").ndim < 2:
        raise ValueError("array must be at least 2-d")
    if a.ndim > 2 and len(set(a.shape)) > 1:
        raise ValueError("All dimensions of input must be of equal length")
    if wrap and a.ndim == 2:
        a.flat[:: a.shape[1] + 1] = val
    else:
        views.restrided(a, [min(a.shape)], [sum(a._layout.strides)]).flat[:] = val
