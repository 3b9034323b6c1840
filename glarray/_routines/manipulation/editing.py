"""Adding and removing elements."""

from typing import Any

from glarray._array import convert, host, lines, maps, primitives, views, writes
from glarray._array.compaction import positions_of
from glarray._array.core import ndarray
from glarray._array.reductions import reduce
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
    """An array followed by more values.

    Parameters
    ----------
    arr, values : array_like
        With an `axis`, their shapes must match along all other axes.
    axis : int, optional
        The axis to join along. By default both are flattened.

    Returns
    -------
    ndarray
        A new array, of the dtype that the two promote to.

    Notes
    -----
    An integer past 64 bits raises `TypeError`, where NumPy makes an array of objects.

    Examples
    --------
    >>> np.append(np.array([1, 2]), [3, 4])
    array([1, 2, 3, 4])
    """
    return concat(convert.as_arrays(arr, values), axis)


def _out_of_bounds(index: int, axis: int, extent: int) -> IndexError:
    return IndexError(f"index {index} is out of bounds for axis {axis} with size {extent}")


def insert(arr: ArrayLike, obj: Any, values: ArrayLike, axis: int | None = None) -> ndarray:
    """A copy of an array with values put in before some indices along an axis.

    Parameters
    ----------
    arr : array_like
        The array to insert into.
    obj : int, slice or array_like
        Where to insert, as indices into `arr` or a boolean vector. The length of the axis stands
        for its end, and negative indices count from there.
    values : array_like
        Cast to the dtype of `arr`. They all go in at a single index; with several, they are
        broadcast to one slice for each.
    axis : int, optional
        The axis that grows. By default `arr` is flattened.

    Returns
    -------
    ndarray
        A new array with the dtype of `arr`.

    Notes
    -----
    Several indices, a mask, or an index that is on the device make the call wait for a readback.
    Unlike NumPy's, it takes uint64 indices.

    Examples
    --------
    >>> np.insert(np.array([1, 2, 3]), 1, [8, 9])
    array([1, 8, 9, 2, 3])
    """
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
        if not places.ndim:  # as in `a[:, 0] = values`, the values lack `axis`
            values = moveaxis(values, 0, axis)
        added = writes.fitted(values, x, with_extent(x, axis, values.shape[axis]))
        before, after = split(x, [lowest], axis)
        return concat([before, added, after], axis)
    places = asarray(places, INT32, device=x.device)
    places = maps.where(places < 0, places + extent, places)
    # Each new element lands later by the number of new elements that go before it.
    places = places + argsort(argsort(places, stable=True))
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
    """A copy of an array without some of its slices along an axis.

    Parameters
    ----------
    arr : array_like
        The array to delete from.
    obj : int, slice or array_like
        What to leave out: indices, or a boolean vector as long as the axis.
    axis : int, optional
        The axis that shrinks. By default `arr` is flattened.

    Returns
    -------
    ndarray
        A new array with the dtype of `arr`.

    Notes
    -----
    Waits for a readback, unless `obj` is a single index on the host or a slice with a step of 1.

    Examples
    --------
    >>> np.delete(np.array([5, 6, 7]), 1)
    array([5, 7])
    """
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
    """An array of any shape, filled with the elements of another, repeated or cut to fit.

    Parameters
    ----------
    a : array_like
        The elements, in C order. If there are none, the result is zeros.
    new_shape : int or sequence of int
        The result's shape.

    Returns
    -------
    ndarray
        A new array with the dtype of `a`.
    """
    flat = reshape(a, -1)
    result = zeros(as_shape(new_shape), flat.dtype, device=flat.device)
    result.flat[:] = flat
    return result


def trim_zeros(filt: ArrayLike, trim: str = "fb", axis: Axes | None = None) -> ndarray:
    """The array without the zeros at its ends.

    Parameters
    ----------
    filt : array_like
        The array to trim. With several axes, a slice goes only if it is all zeros.
    trim : {"fb", "bf", "f", "b"}, default "fb"
        The ends to trim, front and back, in either case.
    axis : int or sequence of int, optional
        The axes to trim; all by default.

    Returns
    -------
    ndarray
        A view.

    Notes
    -----
    Waits for the device, to read back where the nonzero elements start and stop.
    """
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
    del nonzero, place  # or the readback would materialize them, as live arrays
    for a, (start, stop) in zip(axes, host.read_back(convert.as_array(ends)), strict=True):
        start = start if "f" in trim and stop else 0
        x = views.sliced(x, a, start, stop if "b" in trim or not stop else x.shape[a])
    return x
