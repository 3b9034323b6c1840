"""NumPy's functions that pick and place elements, beyond the standard's."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from glarray._api._arguments import ArrayLike, as_axis, as_target, delivered
from glarray._api.creation import as_common, asarray, zeros_like
from glarray._api.cumulative import cumulative_sum
from glarray._api.data_types import result_type
from glarray._api.indexing import as_positions, confined, gathered, key_along_axis, lie_within, take
from glarray._array import convert, lines, maps, primitives, views, writes
from glarray._array.core import ndarray
from glarray._array.folds import fold
from glarray._array.selection import positions_of
from glarray._graph.dtypes import BOOL, INT32
from glarray._numpy.shapes import resize

__all__ = [
    "choose",
    "compress",
    "copyto",
    "extract",
    "fill_diagonal",
    "piecewise",
    "place",
    "put",
    "put_along_axis",
    "putmask",
    "select",
]


def choose(
    a: ArrayLike, choices: Sequence[ArrayLike], out: ndarray | None = None, mode: str = "raise"
) -> ndarray:
    """At each position, the element of the choice that `a` names there."""
    options = list(choices)
    if not options:
        raise ValueError("0-length sequence.")
    device = convert.device_of(a, *options)
    index = convert.as_array(as_positions(a, wraps=False), device)
    if mode != "raise":
        index = confined(index, len(options), mode)
    elif not lie_within(index, len(options)):
        raise ValueError("invalid entry in choice array")
    result, *rest = as_common(device, *options)
    for number, option in enumerate(rest or [result], 1):
        result = maps.where(index == number, option, result)
    return delivered(result, out)


def select(
    condlist: Sequence[ArrayLike], choicelist: Sequence[ArrayLike], default: ArrayLike = 0
) -> ndarray:
    """At each position, the element of the first choice whose condition holds there."""
    if len(condlist) != len(choicelist):
        raise ValueError("list of cases must be same length as list of conditions")
    if not len(condlist):
        raise ValueError("select with an empty condition list is not possible")
    device = convert.device_of(*condlist, *choicelist)
    conditions = [convert.as_array(condition, device) for condition in condlist]
    if any(condition.dtype != BOOL for condition in conditions):
        raise TypeError("invalid entry in condlist: should be boolean ndarray")
    result, *options = as_common(device, default, *choicelist)
    for condition, option in zip(conditions[::-1], options[::-1], strict=True):
        result = maps.where(condition, option, result)
    return result


def piecewise(
    x: ArrayLike, condlist: Any, funclist: Sequence[Any], *args: Any, **kw: Any
) -> ndarray:
    """Each function or value applied where its condition holds. One more covers the rest."""
    x = convert.as_array(x)
    conditions = asarray(condlist, BOOL, device=x.device)
    if not conditions.ndim or (conditions.ndim == 1 and x.ndim):
        conditions = conditions[None]
    masks = [conditions[number] for number in range(len(conditions))]
    if len(funclist) == len(masks) + 1:
        masks.append(~fold("any", conditions, [0]))
    elif len(funclist) != len(masks):
        count = len(masks)
        raise ValueError(
            f"with {count} condition(s), either {count} or {count + 1} functions are expected"
        )
    result = zeros_like(x)
    for mask, piece in zip(masks, funclist, strict=True):
        if not callable(piece):
            result[mask] = piece
        elif (chosen := x[mask]).size:
            result[mask] = piece(chosen, *args, **kw)
    return result


def compress(
    condition: ArrayLike, a: ArrayLike, axis: int | None = None, out: ndarray | None = None
) -> ndarray:
    """The slices along an axis for which a vector of conditions holds."""
    mask, x = convert.as_arrays(condition, a)
    if mask.ndim != 1:
        raise ValueError("condition must be a 1-d array")
    if axis is None or not x.ndim:
        x = lines.flat(x)
    axis, positions = as_axis(axis or 0, x.ndim), positions_of(primitives.cast(mask, BOOL))
    # Only a mask that is longer than the axis can point past its end.
    pick = take if mask.size > x.shape[axis] else gathered
    return delivered(pick(x, positions, axis), out)


def extract(condition: ArrayLike, arr: ArrayLike) -> ndarray:
    """The elements for which a condition holds, both being flattened."""
    mask, x = convert.as_arrays(condition, arr)
    return compress(lines.flat(mask), x)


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


def place(arr: ndarray, mask: ArrayLike, vals: ArrayLike) -> None:
    """Write the values, in turn and over and over, where the mask is true."""
    flags, values = _mask_for(as_target(arr, "place"), mask), _values_for(arr, vals)
    if not values.size:
        if positions_of(flags).size:
            raise ValueError("Cannot insert from an empty array!")
        return
    turns = (cumulative_sum(lines.flat(flags), dtype=INT32) - 1) % values.size
    copyto(arr, gathered(values, primitives.reshaped(turns, arr.shape), 0), where=flags)


def putmask(a: ndarray, /, mask: ArrayLike, values: ArrayLike) -> None:
    """Where the mask is true, write the value with the same flat position, repeating the values."""
    flags, values = _mask_for(as_target(a, "putmask"), mask), _values_for(a, values)
    if values.size:
        copyto(a, resize(values, a.shape), where=flags)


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
