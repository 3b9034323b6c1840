"""NumPy's functions that add and remove elements, and that pack them into bits."""

import operator
from typing import Any

from glarray._api._arguments import ArrayLike, Axes, as_axes, as_axis
from glarray._api.creation import arange, asarray, ones, zeros
from glarray._api.indexing import as_indices, extremes
from glarray._api.manipulation import concat, moveaxis
from glarray._api.sorting import argsort
from glarray._array import convert, host, lines, maps, primitives, views, writes
from glarray._array.core import ndarray
from glarray._array.folds import fold
from glarray._array.selection import positions_of
from glarray._graph.dtypes import BOOL, INT32, as_dtype
from glarray._numpy.shapes import split, with_rank

__all__ = ["delete", "insert", "packbits", "trim_zeros", "unpackbits"]

_BYTE = as_dtype("uint8")


def _along(value: ArrayLike, axis: int | None) -> tuple[ndarray, int]:
    """An array and a valid axis of it; for None, the flattened array and its only axis."""
    x = convert.as_array(value)
    return (lines.flat(x), 0) if axis is None else (x, as_axis(axis, x.ndim))


def _at(axis: int, index: Any) -> tuple[Any, ...]:
    return (*[slice(None)] * axis, index)


def _out_of_bounds(index: int, axis: int, extent: int) -> IndexError:
    return IndexError(f"index {index} is out of bounds for axis {axis} with size {extent}")


def delete(arr: ArrayLike, obj: Any, axis: int | None = None) -> ndarray:
    """A copy without the elements that an index, a slice or a mask picks along an axis."""
    x, axis = _along(arr, axis)
    extent = x.shape[axis]
    if not isinstance(obj, slice):
        obj = as_indices(obj)
        if obj.dtype == BOOL and obj.shape != (extent,):
            raise ValueError(f"a mask to delete by must be a vector of length {extent}")
        if obj.dtype.kind in "iu" and obj.size == 1:
            index, _ = extremes(obj)
            if not -extent <= index < extent:
                raise _out_of_bounds(index, axis, extent)
            obj = slice(index, index + 1 or None)
    if isinstance(obj, slice) and (gone := range(extent)[obj]).step == 1:
        before, _, after = split(x, [gone.start, gone.start + len(gone)], axis)
        return concat([before, after], axis)
    kept = ones(extent, BOOL, device=x.device)
    kept[obj] = False
    return x[_at(axis, kept)]


def insert(arr: ArrayLike, obj: Any, values: ArrayLike, axis: int | None = None) -> ndarray:
    """A copy with values put in before the given indices along an axis."""
    x, axis = _along(arr, axis)
    extent = x.shape[axis]
    values = asarray(values, x.dtype, device=x.device)
    places = _insertion_points(obj, x, extent)
    if places.size:
        lowest, highest = extremes(places)
        if lowest < -extent or highest > extent:
            raise _out_of_bounds(highest if highest > extent else lowest, axis, extent)
    if places.size == 1:
        values = with_rank(values, x.ndim)
        if not places.ndim:  # as in `a[:, 0] = values`, the axis is not among those of the values
            values = moveaxis(values, 0, axis)
        added = writes.fitted(values, x, _with_extent(x, axis, values.shape[axis]))
        before, after = split(x, [lowest], axis)
        return concat([before, added, after], axis)
    places = asarray(places, INT32, device=x.device)
    places = maps.where(places < 0, places + extent, places)
    places = places + argsort(argsort(places, stable=True))  # each is pushed on by those before it
    result = zeros(_with_extent(x, axis, extent + places.size), x.dtype, device=x.device)
    is_old = ones(result.shape[axis], BOOL, device=x.device)
    is_old[places] = False
    result[_at(axis, places)] = values
    result[_at(axis, is_old)] = x
    return result


def _insertion_points(obj: Any, x: ndarray, extent: int) -> Any:
    if isinstance(obj, slice):
        return arange(*obj.indices(extent), device=x.device)
    places = as_indices(obj)
    if places.ndim > 1 or (places.dtype == BOOL and not places.ndim):
        raise ValueError("the indices to insert at must be an integer or a vector")
    if places.dtype == BOOL:
        return positions_of(convert.as_array(places, x.device))
    if places.dtype.kind not in "iu":
        raise (IndexError if places.size > 1 else TypeError)(
            f"cannot insert at {places.dtype} indices"
        )
    return places


def _with_extent(x: ndarray, axis: int, extent: int) -> tuple[int, ...]:
    return (*x.shape[:axis], extent, *x.shape[axis + 1 :])


def trim_zeros(filt: ArrayLike, trim: str = "fb", axis: Axes | None = None) -> ndarray:
    """A view without the zeros at the front ("f") and back ("b") of the axes."""
    x, trim = convert.as_array(filt), trim.lower()
    if trim not in ("f", "b", "fb", "bf"):
        raise ValueError(f"unexpected character(s) in `trim`: {trim!r}")
    axes, nonzero = as_axes(axis, x.ndim), primitives.cast(x, BOOL)
    if not axes or not x.size:
        return x[tuple(slice(0 if a in axes else None) for a in range(x.ndim))]
    ends = []
    for a in axes:
        place = lines.counting(x.shape[a], x.device, x.ndim - a - 1)
        first = fold("min", maps.where(nonzero, place, x.shape[a]))
        ends.append([first, fold("max", maps.where(nonzero, place + 1, 0))])
    del nonzero, place
    for a, (start, stop) in zip(axes, host.read_back(convert.as_array(ends)), strict=True):
        start = start if "f" in trim and stop else 0
        x = views.sliced(x, a, start, stop if "b" in trim or not stop else x.shape[a])
    return x


def _bit_places(x: ndarray, axis: int, bitorder: str) -> ndarray:
    """The shift of each of a byte's bits, along a new axis after `axis`."""
    if bitorder not in ("big", "little"):
        raise ValueError(f"bitorder must be 'big' or 'little', not {bitorder!r}")
    places = primitives.cast(lines.counting(8, x.device, x.ndim - axis - 1), _BYTE)
    return 7 - places if bitorder == "big" else places


def _fitted_to(x: ndarray, axis: int, extent: int) -> ndarray:
    """An axis cut to a length, or filled up to it with zeros."""
    background = zeros(_with_extent(x, axis, extent), x.dtype, device=x.device)
    return primitives.overlay(background, x[_at(axis, slice(extent))], (0,) * x.ndim)


def packbits(a: ArrayLike, /, axis: int | None = None, bitorder: str = "big") -> ndarray:
    """Whether each element is not zero, as the bits of bytes along an axis."""
    x, axis = _along(with_rank(convert.as_array(a), 1), axis)
    if x.dtype.kind not in "biu":
        raise TypeError("Expected an input array of integer or boolean data type")
    count = -(-x.shape[axis] // 8)
    bits = _fitted_to(primitives.cast(x, BOOL), axis, 8 * count)
    bits = primitives.reshaped(bits, (*x.shape[:axis], count, 8, *x.shape[axis + 1 :]))
    return fold("sum", bits << _bit_places(x, axis, bitorder), [axis + 1])


def unpackbits(
    a: ArrayLike, /, axis: int | None = None, count: int | None = None, bitorder: str = "big"
) -> ndarray:
    """The bits of bytes as zeros and ones along an axis: all, `count`, or all but `-count`."""
    x, axis = _along(with_rank(convert.as_array(a), 1), axis)
    if x.dtype != _BYTE:
        raise TypeError("Expected an input array of unsigned byte data type")
    total = 8 * x.shape[axis]
    count = total if count is None else operator.index(count)
    if count < -total:
        raise ValueError("-count larger than number of elements")
    bits = (x[(*_at(axis, slice(None)), None)] >> _bit_places(x, axis, bitorder)) & 1
    bits = primitives.reshaped(bits, _with_extent(x, axis, total))
    return _fitted_to(bits, axis, count + total if count < 0 else count)
