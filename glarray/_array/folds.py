"""Recording reductions, in as many passes as their length calls for."""

import math
from collections.abc import Sequence

from glarray._array import maps, primitives, views
from glarray._array.core import ndarray
from glarray._graph.dtypes import INT32, INT64, DType
from glarray._graph.layout import Shape, dense
from glarray._graph.limits import MAX_INDEX
from glarray._graph.node import Kind, Reduction
from glarray._schedule.heuristics import split_reduction

_OF_NOTHING = {"sum": 0, "prod": 1, "any": False, "all": True}


def fold(
    name: str, x: ndarray, axes: Sequence[int] | None = None, dtype: DType | None = None
) -> ndarray:
    """Reduce over distinct valid axes, combining in `dtype`. Positions count in C order."""
    axes = range(x.ndim) if axes is None else sorted(axes)
    kept = [axis for axis in range(x.ndim) if axis not in axes]
    shape = tuple(x.shape[axis] for axis in kept)
    length = math.prod(x.shape[axis] for axis in axes)
    dtype = dtype or x.dtype
    finds_index = name.startswith("arg")
    if length == 0 and name not in _OF_NOTHING:
        raise ValueError(f"zero-size array to reduction operation {name} which has no identity")
    if x.size == 0 or (finds_index and length == 1):
        result = INT64 if finds_index else dtype
        return primitives.constant(_OF_NOTHING.get(name, 0), result, shape, x.device)
    if length > MAX_INDEX and len(axes) > 1 and not finds_index:
        return fold(name, fold(name, x, axes[-1:], dtype), axes[:-1], dtype)
    if not axes:
        return fold(name, primitives.reshaped(x, (*x.shape, 1)), [x.ndim], dtype)

    operand = views.transposed(x, [*kept, *axes])
    reduction = Reduction(len(axes), dtype, *split_reduction(operand._layout, len(axes)))
    parts = -(-length // reduction.span)
    if parts == 1:
        return _one_pass(name, operand, reduction, shape)
    axis = len(shape) if reduction.team > 1 else 0
    shape = (*shape[:axis], parts, *shape[axis:])
    partial = _one_pass(name, operand, reduction, shape)
    if not finds_index:
        return fold(name, partial, [axis])
    best_part = fold(name, _one_pass(name.removeprefix("arg"), operand, reduction, shape), [axis])
    distances = maps.binary("multiply", best_part, partial._layout.strides[axis])
    first = primitives.reshaped(views.sliced(partial, axis, 0, 1), best_part.shape)
    return primitives.gather(first, primitives.cast(distances, INT32))


def _one_pass(name: str, operand: ndarray, reduction: Reduction, shape: Shape) -> ndarray:
    result = dense(operand.device, INT64 if name.startswith("arg") else reduction.dtype, shape)
    return primitives.whole(primitives.derive(Kind.REDUCE, name, result, [operand], reduction))
