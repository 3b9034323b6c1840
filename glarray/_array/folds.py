"""Recording reductions, in as many passes as their length calls for."""

import math
from collections.abc import Sequence
from functools import lru_cache

from glarray._array import maps, primitives, views
from glarray._array.core import ndarray
from glarray._graph import layout as layouts
from glarray._graph.dtypes import INT32, INT64, DType
from glarray._graph.layout import CACHE_SIZE, Layout, Shape, dense
from glarray._graph.limits import MAX_INDEX
from glarray._graph.node import Form, Kind, Reduction, constant_form, form_of
from glarray._graph.ops import FOLDS
from glarray._schedule.heuristics import split_reduction


def fold(
    name: str, x: ndarray, axes: Sequence[int] | None = None, dtype: DType | None = None
) -> ndarray:
    """Reduce over distinct valid axes, combining in `dtype`. Positions count in C order."""
    layout = x._layout
    axes = tuple(range(len(layout.shape)) if axes is None else sorted(axes))
    dtype = layout.dtype if dtype is None else dtype
    form, parts_axis = _first_pass(name, layout, axes, dtype)
    if form.kind is Kind.CONSTANT:
        result, value = form.result, FOLDS[name].of_nothing or 0
        return primitives.constant(value, result.dtype, result.shape, x.device)
    partial = primitives.derive_from(form, x)
    if not parts_axis:
        return partial
    if not name.startswith("arg"):
        return fold(name, partial, parts_axis)
    (axis,) = parts_axis
    extremes, _ = _first_pass(name.removeprefix("arg"), layout, axes, dtype)
    best_part = fold(name, primitives.derive_from(extremes, x), parts_axis)
    distances = maps.binary("multiply", best_part, partial._layout.strides[axis])
    first = primitives.reshaped(views.sliced(partial, axis, 0, 1), best_part.shape)
    return primitives.gather(first, primitives.cast(distances, INT32))


@lru_cache(CACHE_SIZE)
def _first_pass(name: str, layout: Layout, axes: Shape, dtype: DType) -> tuple[Form, Shape]:
    """The form of the first pass, and the axes of its result that are still to be reduced."""
    finds_index = name.startswith("arg")
    length = math.prod(layout.shape[axis] for axis in axes)
    if length == 0 and FOLDS[name].of_nothing is None:
        raise ValueError(f"zero-size array to reduction operation {name} which has no identity")
    if length > MAX_INDEX and len(axes) > 1 and not finds_index:
        form, parts_axis = _first_pass(name, layout, axes[-1:], dtype)
        return form, (*(axis + (parts_axis == (0,)) for axis in axes[:-1]), *parts_axis)

    kept = [axis for axis in range(len(layout.shape)) if axis not in axes]
    shape = [layout.shape[axis] for axis in kept]
    result = dense(layout.device, INT64 if finds_index else dtype, tuple(shape))
    if layout.size == 0 or (finds_index and length == 1):
        return constant_form(result), ()
    operand = layouts.permute(layout, [*kept, *axes])
    if not axes:
        operand = operand.restrided((*operand.shape, 1), (*operand.strides, 0))
    rank = max(len(axes), 1)
    reduction = Reduction(rank, dtype, *split_reduction(operand, rank))
    parts_axis = ()
    if length > reduction.span:
        parts_axis = (len(shape) if reduction.team > 1 else 0,)
        shape.insert(parts_axis[0], -(-length // reduction.span))
        result = dense(layout.device, result.dtype, tuple(shape))
    return form_of(Kind.REDUCE, name, result, (operand,), reduction), parts_axis
