"""Manipulation functions. Each returns a view wherever NumPy does."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from glarray._algorithms.sorting import count_before
from glarray._api._arguments import (
    ArrayLike,
    Axes,
    DTypeLike,
    ShapeLike,
    as_axes,
    as_axis,
    as_integers,
    as_shape,
    as_target,
    delivered,
    is_fortran,
)
from glarray._api.creation import as_common
from glarray._api.data_types import result_type
from glarray._api.indexing import as_positions, gathered
from glarray._array import convert, host, lines, primitives, views, writes
from glarray._array.core import ndarray
from glarray._array.folds import fold
from glarray._array.scan import scan
from glarray._graph import layout as layouts
from glarray._graph.dtypes import INT32, INT64, as_dtype
from glarray._graph.layout import Shape
from glarray._graph.limits import MAX_INDEX

__all__ = [
    "broadcast_arrays",
    "broadcast_shapes",
    "broadcast_to",
    "concat",
    "expand_dims",
    "flip",
    "moveaxis",
    "permute_dims",
    "repeat",
    "reshape",
    "roll",
    "squeeze",
    "stack",
    "tile",
    "unstack",
]


def broadcast_shapes(*shapes: ShapeLike) -> Shape:
    """The shape that these broadcast to."""
    return layouts.broadcast_shapes(*map(as_shape, shapes))


def broadcast_to(array: ArrayLike, shape: ShapeLike, subok: bool = False) -> ndarray:
    """A read-only view of `array` with the given shape."""
    return views.broadcast(convert.as_array(array), as_shape(shape))


def broadcast_arrays(*arrays: ArrayLike, subok: bool = False) -> tuple[ndarray, ...]:
    """The arrays broadcast against each other. Those that had to grow are read-only views."""
    given = convert.as_arrays(*arrays)
    shape = layouts.broadcast_shapes(*(x.shape for x in given))
    return tuple(x if x.shape == shape else views.broadcast(x, shape) for x in given)


def concat(
    arrays: Sequence[ArrayLike],
    /,
    axis: int | None = 0,
    out: ndarray | None = None,
    *,
    dtype: DTypeLike = None,
    casting: str = "same_kind",
) -> ndarray:
    """Join arrays along an axis that they have; flattened if `axis` is None."""
    if not (given := list(arrays)):
        raise ValueError("need at least one array to concatenate")
    if axis is None and dtype is None and out is None:  # Python's numbers count as weak
        given = as_common(convert.device_of(*given), *given)
    parts = convert.as_arrays(*given)
    if axis is None:
        parts, axis = [lines.flat(part) for part in parts], 0
    if not parts[0].ndim:
        raise ValueError("zero-dimensional arrays cannot be concatenated")
    axis = as_axis(axis, parts[0].ndim)
    if len({(part.ndim, part.shape[:axis], part.shape[axis + 1 :]) for part in parts}) > 1:
        shapes = ", ".join(dict.fromkeys(str(part.shape) for part in parts))
        raise ValueError(
            f"arrays that are concatenated must match except along axis {axis}, but have the "
            f"shapes {shapes}"
        )
    return _joined(parts, axis, out, dtype, casting)


def _joined(
    parts: list[ndarray], axis: int, out: ndarray | None, dtype: DTypeLike, casting: Any
) -> ndarray:
    given = {part.dtype for part in parts}
    if out is not None:
        if dtype is not None:
            raise TypeError("arrays are joined into `out` or as `dtype`, but not both")
        dtype = as_target(out, "concatenate").dtype
    if dtype is None:
        dtype = parts[0].dtype if len(given) == 1 else result_type(*given)
    dtype = as_dtype(dtype)
    for source in given - {dtype}:
        if not np.can_cast(source, dtype, casting):
            raise TypeError(f"Cannot cast from {source} to {dtype} by the rule {casting!r}")
        writes.warn_if_discarding(source, dtype)
    return delivered(convert.joined(parts, axis, dtype), out)


def stack(
    arrays: Sequence[ArrayLike],
    axis: int = 0,
    out: ndarray | None = None,
    *,
    dtype: DTypeLike = None,
    casting: str = "same_kind",
) -> ndarray:
    """Join arrays of one shape along a new axis."""
    parts = convert.as_arrays(*arrays)
    if not parts:
        raise ValueError("need at least one array to stack")
    if len({part.shape for part in parts}) > 1:
        raise ValueError("all input arrays must have the same shape")
    axis = as_axis(axis, parts[0].ndim + 1)
    shape = (*parts[0].shape[:axis], 1, *parts[0].shape[axis:])
    slabs = [primitives.reshaped(part, shape) for part in parts]
    return _joined(slabs, axis, out, dtype, casting)


def unstack(x: ArrayLike, /, *, axis: int = 0) -> tuple[ndarray, ...]:
    """The slices of `x` along an axis."""
    x = convert.as_array(x)
    if not x.ndim:
        raise ValueError("Input array must be at least 1-d.")
    return tuple(moveaxis(x, axis, 0))


def expand_dims(a: ArrayLike, axis: Axes) -> ndarray:
    """A view with axes of length one at the given positions of the result."""
    x = convert.as_array(a)
    shape = list(x.shape)
    for position in sorted(as_axes(axis, x.ndim + len(as_integers(axis)))):
        shape.insert(position, 1)
    return primitives.reshaped(x, tuple(shape))


def squeeze(a: ArrayLike, axis: Axes | None = None) -> ndarray:
    """A view without the given axes of length one, or without all such axes."""
    x = convert.as_array(a)
    ones = [position for position, extent in enumerate(x.shape) if extent == 1]
    dropped = ones if axis is None else as_axes(axis, x.ndim)
    if not set(dropped) <= set(ones):
        raise ValueError("cannot select an axis to squeeze out which has size not equal to one")
    return primitives.reshaped(x, tuple(n for a, n in enumerate(x.shape) if a not in dropped))


def flip(m: ArrayLike, axis: Axes | None = None) -> ndarray:
    """A view with the elements reversed along the given axes, or along all."""
    x = convert.as_array(m)
    return views.flipped(x, as_axes(axis, x.ndim))


def permute_dims(a: ArrayLike, axes: Sequence[int] | None = None) -> ndarray:
    """A view with the axes in the given order, or reversed."""
    x = convert.as_array(a)
    if axes is None:
        return x.T
    if len(as_integers(axes)) != x.ndim:
        raise ValueError("axes don't match array")
    return views.transposed(x, as_axes(axes, x.ndim))


def moveaxis(a: ArrayLike, source: Axes, destination: Axes) -> ndarray:
    """A view with some axes moved to new positions and the rest in their order."""
    x = convert.as_array(a)
    sources, destinations = as_axes(source, x.ndim), as_axes(destination, x.ndim)
    if len(sources) != len(destinations):
        raise ValueError("`source` and `destination` must have the same number of elements")
    order = [axis for axis in range(x.ndim) if axis not in sources]
    for position, axis in sorted(zip(destinations, sources, strict=True)):
        order.insert(position, axis)
    return views.transposed(x, order)


def reshape(
    a: ArrayLike, /, shape: ShapeLike, order: str | None = "C", *, copy: bool | None = None
) -> ndarray:
    """The elements of `a`, read and placed in `order`, in another shape. One extent may be -1."""
    x, given = convert.as_array(a), as_integers(shape)
    if order in ("K", "k"):
        raise ValueError("order 'K' is not permitted for reshaping")
    if is_fortran(order, x):
        return reshape(x.T, given[::-1], copy=copy).T
    if sum(extent < 0 for extent in given) > 1:
        raise ValueError("can only specify one unknown dimension")
    known = math.prod(extent for extent in given if extent >= 0)
    extents = tuple(x.size // known if extent < 0 and known else extent for extent in given)
    if math.prod(extents) != x.size or min(extents, default=0) < 0:
        raise ValueError(f"cannot reshape array of size {x.size} into shape {given}")
    if copy is False and layouts.reshape(x._layout, extents) is None:
        raise ValueError("Unable to avoid creating a copy while reshaping.")
    return primitives.reshaped(primitives.copied(x) if copy else x, extents)


def roll(a: ArrayLike, shift: Axes, axis: Axes | None = None) -> ndarray:
    """`a` with its elements moved along, and those that fall off the end put at the start."""
    x = convert.as_array(a)
    if axis is None:
        return reshape(roll(reshape(x, -1), shift, 0), x.shape)
    distances, axes = as_integers(shift), as_integers(axis)
    return primitives.rolled(x, _shifts(x.shape, distances, axes))


@lru_cache(layouts.CACHE_SIZE)
def _shifts(shape: Shape, distances: Shape, axes: Shape) -> Shape:
    (count,) = layouts.broadcast_shapes((len(distances),), (len(axes),))
    shifts = [0] * len(shape)
    for n in range(count):
        shifts[as_axis(axes[n % len(axes)], len(shape))] += distances[n % len(distances)]
    return tuple(shift % max(extent, 1) for shift, extent in zip(shifts, shape, strict=True))


def repeat(a: ArrayLike, repeats: ArrayLike, axis: int | None = None) -> ndarray:
    """Each element so many times in a row, along an axis or flattened. Counts may differ."""
    counts = as_positions(int(repeats) if type(repeats) is float else repeats, wraps=False)
    x = convert.as_array(a, convert.device_of(counts))
    if axis is None or not x.ndim:
        x = lines.flat(x)
    axis = as_axis(axis or 0, x.ndim)
    before, extent, after = x.shape[:axis], x.shape[axis], x.shape[axis + 1 :]
    if counts.shape not in ((), (1,), (extent,)):
        raise ValueError(f"counts of shape {counts.shape} do not fit an axis of length {extent}")
    total = _total(counts)
    if counts.size == 1:
        single = primitives.reshaped(x, (*before, extent, 1, *after))
        runs = views.broadcast(single, (*before, extent, total, *after))
        return primitives.reshaped(primitives.copied(runs), (*before, extent * total, *after))
    ends = scan("add", primitives.cast(convert.as_array(counts, x.device), INT32), 0)
    return gathered(x, count_before(ends, lines.counting(total, x.device), or_equal=True), axis)


def _total(counts: Any) -> int:
    """The sum of valid counts, which takes one readback if they are on the device."""
    if not counts.size:
        return 0
    if isinstance(counts, ndarray):
        folded = [fold(name, counts, None, INT64) for name in ("min", "max", "sum")]
        least, most, total = host.read_back(convert.as_array(folded))
    else:
        least, most, total = counts.min(), counts.max(), counts.sum()
    if least < 0:
        raise ValueError("repeats may not contain negative values.")
    if most > MAX_INDEX or total > MAX_INDEX:  # a sum that wrapped round has a huge term
        raise MemoryError(f"the repeats add up to more than the limit of {MAX_INDEX:,}")
    return int(total)


def tile(A: ArrayLike, reps: ShapeLike) -> ndarray:
    """`A` repeated as a block, so many times along each axis."""
    x, counts = convert.as_array(A), as_shape(reps)
    rank = max(x.ndim, len(counts))
    pairs = list(
        zip((1,) * (rank - len(counts)) + counts, (1,) * (rank - x.ndim) + x.shape, strict=True)
    )
    single = primitives.reshaped(x, tuple(n for _, extent in pairs for n in (1, extent)))
    tiles = views.broadcast(single, tuple(n for pair in pairs for n in pair))
    return primitives.reshaped(primitives.copied(tiles), tuple(map(math.prod, pairs)))
