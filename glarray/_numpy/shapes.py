"""NumPy's functions that join, split and rearrange arrays."""

import operator
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from glarray._api._arguments import (
    ArrayLike,
    Axes,
    DTypeLike,
    ShapeLike,
    as_axes,
    as_axis,
    as_integers,
    as_shape,
    is_fortran,
)
from glarray._api.creation import as_number, asarray, zeros
from glarray._api.manipulation import (
    concat,
    expand_dims,
    flip,
    moveaxis,
    permute_dims,
    reshape,
    stack,
)
from glarray._array import convert, primitives, views
from glarray._array.core import ndarray
from glarray._graph.layout import Shape
from glarray._numpy.types import described

__all__ = [
    "append",
    "apply_along_axis",
    "apply_over_axes",
    "array_split",
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "block",
    "column_stack",
    "concatenate",
    "dsplit",
    "dstack",
    "fliplr",
    "flipud",
    "hsplit",
    "hstack",
    "ravel",
    "resize",
    "rollaxis",
    "rot90",
    "row_stack",
    "split",
    "swapaxes",
    "transpose",
    "vsplit",
    "vstack",
]

concatenate = concat
transpose = permute_dims


def swapaxes(a: ArrayLike, axis1: int, axis2: int) -> ndarray:
    """A view with two axes exchanged."""
    x = convert.as_array(a)
    axes, first, second = list(range(x.ndim)), as_axis(axis1, x.ndim), as_axis(axis2, x.ndim)
    axes[first], axes[second] = second, first
    return views.transposed(x, axes)


def rollaxis(a: ArrayLike, axis: int, start: int = 0) -> ndarray:
    """A view with an axis moved to just before the one at `start`."""
    x = convert.as_array(a)
    axis = as_axis(axis, x.ndim)
    before = x.ndim if start == x.ndim else as_axis(start, x.ndim)
    return moveaxis(x, axis, before - (axis < before))


def ravel(a: ArrayLike, order: str | None = "C") -> ndarray:
    """The elements as a contiguous vector, which is a view if they lie in that order already."""
    x = convert.as_array(a)
    if is_fortran(order, x):
        x = x.T
    elif order in ("K", "k"):
        x = views.transposed(x, _outermost_first(x))
    return primitives.reshaped(x if x._layout.contiguous else primitives.copied(x), (x.size,))


def _outermost_first(x: ndarray) -> list[int]:
    """The axes by falling stride, as NumPy sorts them: a broadcast one is never compared."""
    steps = [abs(stride) * (n > 1) for n, stride in zip(x.shape, x._layout.strides, strict=True)]
    order: list[int] = []
    for axis in reversed(range(x.ndim)):
        outer = [n for n, other in enumerate(order, 1) if steps[other] > steps[axis] > 0]
        order.insert(max(outer, default=0), axis)
    return order


def with_rank(x: ndarray, rank: int) -> ndarray:
    """`x` with as many leading axes of length one as it takes to have `rank` of them in all."""
    return x if x.ndim >= rank else primitives.reshaped(x, (1,) * (rank - x.ndim) + x.shape)


def _with_depth(x: ndarray) -> ndarray:
    return x if x.ndim >= 3 else with_rank(x, 2)[..., None]


def _one_or_all(arrays: list[ndarray]) -> Any:
    return arrays[0] if len(arrays) == 1 else tuple(arrays)


def atleast_1d(*arys: ArrayLike) -> Any:
    """Each input with at least one axis."""
    return _one_or_all([with_rank(x, 1) for x in convert.as_arrays(*arys)])


def atleast_2d(*arys: ArrayLike) -> Any:
    """Each input with at least two axes; a vector becomes a row."""
    return _one_or_all([with_rank(x, 2) for x in convert.as_arrays(*arys)])


def atleast_3d(*arys: ArrayLike) -> Any:
    """Each input with at least three axes; a matrix gets a last one."""
    return _one_or_all([_with_depth(x) for x in convert.as_arrays(*arys)])


def hstack(
    tup: Sequence[ArrayLike], *, dtype: DTypeLike = None, casting: str = "same_kind"
) -> ndarray:
    """Join arrays along their second axis, or vectors end to end."""
    parts = [with_rank(x, 1) for x in convert.as_arrays(*tup)]
    return concat(parts, 1 if parts and parts[0].ndim > 1 else 0, dtype=dtype, casting=casting)


def vstack(
    tup: Sequence[ArrayLike], *, dtype: DTypeLike = None, casting: str = "same_kind"
) -> ndarray:
    """Join arrays along their first axis, with vectors as rows."""
    return concat([with_rank(x, 2) for x in convert.as_arrays(*tup)], dtype=dtype, casting=casting)


row_stack = vstack


def dstack(tup: Sequence[ArrayLike]) -> ndarray:
    """Join arrays along their third axis."""
    return concat([_with_depth(x) for x in convert.as_arrays(*tup)], 2)


def column_stack(tup: Sequence[ArrayLike]) -> ndarray:
    """Join arrays along their second axis, with vectors as columns."""
    return concat([x if x.ndim > 1 else with_rank(x, 2).T for x in convert.as_arrays(*tup)], 1)


def block(arrays: ArrayLike) -> ndarray:
    """An array assembled from nested lists of blocks, the innermost along the last axis."""
    depths, blocks = zip(*_blocks_in(arrays, 0), strict=True)
    if len(set(depths)) > 1:
        raise ValueError(f"List depths are mismatched: there are blocks at {sorted(set(depths))}")
    converted = convert.as_arrays(*blocks)
    rank = max(depths[0], *(x.ndim for x in converted))
    dtype = convert.promoted(*{x.dtype for x in converted})
    in_order = (with_rank(x, rank) for x in converted)

    def assembled(nested: Any, depth: int) -> ndarray:
        if not depth:
            return next(in_order)
        return concat([assembled(item, depth - 1) for item in nested], -depth, dtype=dtype)

    return primitives.copied(assembled(arrays, depths[0]))


def _blocks_in(nested: Any, depth: int) -> list[tuple[int, ArrayLike]]:
    if isinstance(nested, tuple):
        raise TypeError("blocks are arranged by lists, not by tuples")
    if not isinstance(nested, list):
        return [(depth, nested)]
    if not nested:
        raise ValueError("a list of blocks cannot be empty")
    return [found for item in nested for found in _blocks_in(item, depth + 1)]


def append(arr: ArrayLike, values: ArrayLike, axis: int | None = None) -> ndarray:
    """`arr` followed by `values`, along an axis or flattened."""
    return concat(convert.as_arrays(arr, values), axis)


def _count_in(indices_or_sections: Any) -> int | None:
    """The number of sections, if that and not a sequence of indices was given."""
    if described(indices_or_sections).ndim:
        return None
    return int(as_number(indices_or_sections))


def array_split(ary: ArrayLike, indices_or_sections: Any, axis: int = 0) -> list[ndarray]:
    """Views of the parts between the given indices, or of so many nearly equal parts."""
    x = convert.as_array(ary)
    axis = as_axis(axis, x.ndim)
    if (count := _count_in(indices_or_sections)) is not None:
        if count <= 0:
            raise ValueError("number sections must be larger than 0.")
        each, longer = divmod(x.shape[axis], count)
        cuts: Shape = tuple(n * each + min(n, longer) for n in range(1, count))
    else:
        cuts = as_integers(indices_or_sections)
    return [x[(*[slice(None)] * axis, slice(*ends))] for ends in pairwise((None, *cuts, None))]


def split(ary: ArrayLike, indices_or_sections: Any, axis: int = 0) -> list[ndarray]:
    """Views of the parts between the given indices, or of so many equal parts."""
    x, count = convert.as_array(ary), _count_in(indices_or_sections)
    if count is not None and x.shape[as_axis(axis, x.ndim)] % count:
        raise ValueError("array split does not result in an equal division")
    return array_split(x, indices_or_sections, axis)


def _needing(rank: int, value: ArrayLike, name: str) -> ndarray:
    x = convert.as_array(value)
    if x.ndim < rank:
        raise ValueError(f"{name} only works on arrays of {rank} or more dimensions")
    return x


def hsplit(ary: ArrayLike, indices_or_sections: Any) -> list[ndarray]:
    """`split` along the second axis, or along a vector."""
    x = _needing(1, ary, "hsplit")
    return split(x, indices_or_sections, min(x.ndim - 1, 1))


def vsplit(ary: ArrayLike, indices_or_sections: Any) -> list[ndarray]:
    """`split` along the first axis."""
    return split(_needing(2, ary, "vsplit"), indices_or_sections, 0)


def dsplit(ary: ArrayLike, indices_or_sections: Any) -> list[ndarray]:
    """`split` along the third axis."""
    return split(_needing(3, ary, "dsplit"), indices_or_sections, 2)


def resize(a: ArrayLike, new_shape: ShapeLike) -> ndarray:
    """A new array filled with the elements of `a`, over and over."""
    flat = reshape(a, -1)
    result = zeros(as_shape(new_shape), flat.dtype, device=flat.device)
    result.flat[:] = flat
    return result


def fliplr(m: ArrayLike) -> ndarray:
    """A view with the second axis reversed."""
    return flip(_needing(2, m, "fliplr"), 1)


def flipud(m: ArrayLike) -> ndarray:
    """A view with the first axis reversed."""
    return flip(_needing(1, m, "flipud"), 0)


def rot90(m: ArrayLike, k: int = 1, axes: Sequence[int] = (0, 1)) -> ndarray:
    """A view turned by `k` right angles, from the first of two axes towards the second."""
    x = convert.as_array(m)
    if len(axes) != 2:
        raise ValueError("len(axes) must be 2.")
    first, second = as_axes(axes, x.ndim)
    turns = operator.index(k) % 4
    x = views.flipped(x, [(), (second,), (first, second), (first,)][turns])
    return swapaxes(x, first, second) if turns % 2 else x


def apply_along_axis(
    func1d: Callable[..., ArrayLike], axis: int, arr: ArrayLike, *args: Any, **kwargs: Any
) -> ndarray:
    """Call a function on each line along an axis. The axes of its result replace that axis."""
    x = convert.as_array(arr)
    axis = as_axis(axis, x.ndim)
    lines = moveaxis(x, axis, -1)
    others = lines.shape[:-1]
    if 0 in others:
        raise ValueError("Cannot apply_along_axis when any iteration dimensions are 0")
    results = [
        asarray(func1d(lines[index], *args, **kwargs), device=x.device, copy=True)
        for index in np.ndindex(others)
    ]
    first = results[0]
    together = reshape(stack(results, dtype=first.dtype, casting="unsafe"), others + first.shape)
    return moveaxis(together, range(len(others), together.ndim), range(axis, axis + first.ndim))


def apply_over_axes(func: Callable[[ndarray, int], ArrayLike], a: ArrayLike, axes: Axes) -> ndarray:
    """Call `func(a, axis)` for each axis in turn, putting back any axis that it removes."""
    x = convert.as_array(a)
    for given in as_integers(axes):
        axis = as_axis(given, x.ndim)
        result = convert.as_array(func(x, axis), x.device)
        if x.ndim - result.ndim not in (0, 1):
            raise ValueError("function is not returning an array of the correct shape")
        x = result if result.ndim == x.ndim else expand_dims(result, axis)
    return x
