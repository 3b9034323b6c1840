"""Adding and removing elements."""

from typing import Any

from glarray._array import convert, host, lines, maps, primitives, views, writes
from glarray._array.core import ndarray
from glarray._array.reductions import reduce
from glarray._array.selection import positions_of
from glarray._graph.dtypes import BOOL, INT32
from glarray._routines.arguments import (
    ArrayLike,
    Axes,
    ShapeLike,
    array_and_axis,
    as_axes,
    as_shape,
    with_rank,
)
from glarray._routines.creation.from_data import asarray
from glarray._routines.creation.from_shape import ones, zeros
from glarray._routines.creation.ranges import arange
from glarray._routines.indexing.positions import as_indices, extremes
from glarray._routines.manipulation.joining import concat
from glarray._routines.manipulation.shapes import reshape
from glarray._routines.manipulation.splitting import split
from glarray._routines.manipulation.transposing import moveaxis
from glarray._routines.sorting.sorts import argsort


def key_at(axis: int, index: Any) -> tuple[Any, ...]:
    return (*[slice(None)] * axis, index)


def with_extent(x: ndarray, axis: int, extent: int) -> tuple[int, ...]:
    return (*x.shape[:axis], extent, *x.shape[axis + 1 :])


def append(arr: ArrayLike, values: ArrayLike, axis: int | None = None) -> ndarray:
    """`arr` followed by `values`, along an axis or flattened."""
    return concat(convert.as_arrays(arr, values), axis)


def _out_of_bounds(index: int, axis: int, extent: int) -> IndexError:
    return IndexError(f"index {index} is out of bounds for axis {axis} with size {extent}")


def insert(arr: ArrayLike, obj: Any, values: ArrayLike, axis: int | None = None) -> ndarray:
    """A copy with values put in before the given indices along an axis."""
    x, axis = array_and_axis(arr, axis)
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
        added = writes.fitted(values, x, with_extent(x, axis, values.shape[axis]))
        before, after = split(x, [lowest], axis)
        return concat([before, added, after], axis)
    places = asarray(places, INT32, device=x.device)
    places = maps.where(places < 0, places + extent, places)
    places = places + argsort(argsort(places, stable=True))  # each is pushed on by those before it
    result = zeros(with_extent(x, axis, extent + places.size), x.dtype, device=x.device)
    is_old = ones(result.shape[axis], BOOL, device=x.device)
    is_old[places] = False
    result[key_at(axis, places)] = values
    result[key_at(axis, is_old)] = x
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


def delete(arr: ArrayLike, obj: Any, axis: int | None = None) -> ndarray:
    """A copy without the elements that an index, a slice or a mask picks along an axis."""
    x, axis = array_and_axis(arr, axis)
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
    return x[key_at(axis, kept)]


def resize(a: ArrayLike, new_shape: ShapeLike) -> ndarray:
    """A new array filled with the elements of `a`, over and over."""
    flat = reshape(a, -1)
    result = zeros(as_shape(new_shape), flat.dtype, device=flat.device)
    result.flat[:] = flat
    return result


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
        first = reduce("min", maps.where(nonzero, place, x.shape[a]))
        ends.append([first, reduce("max", maps.where(nonzero, place + 1, 0))])
    del nonzero, place
    for a, (start, stop) in zip(axes, host.read_back(convert.as_array(ends)), strict=True):
        start = start if "f" in trim and stop else 0
        x = views.sliced(x, a, start, stop if "b" in trim or not stop else x.shape[a])
    return x
