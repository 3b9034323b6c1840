"""How an elementwise op is recorded: promotion and broadcasting, cached by operand layouts."""

import operator
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from glarray._array import convert, primitives, selection
from glarray._array.core import SCALAR, WRITABLE, ndarray
from glarray._array.primitives import recorder_for
from glarray._engine.device import default_device
from glarray._graph import layout as layouts
from glarray._graph.dtypes import BOOL, INT64, UINT64, DType, as_dtype, defaulted, words_of
from glarray._graph.layout import CACHE_SIZE, Layout, dense
from glarray._graph.node import Node, constant_node
from glarray._graph.ops import OpSignature, constant_signature, map_op, signature_of

# Python's numbers are weak: they take the dtype of the array that they meet.
WEAK = (int, float, complex)
SCALAR_TYPES = frozenset({bool, *WEAK, *(np.dtype(code).type for code in "?bhilqBHILQefdFD")})
PLAIN_TYPES = SCALAR_TYPES | {ndarray}
COMPARISONS = {
    "equal": operator.eq,
    "not_equal": operator.ne,
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
}


class Recipe:
    """How to record an op for operands of certain layouts and scalar types."""

    __slots__ = (
        "_scalars",
        "access",
        "direct",
        "immediate",
        "immediate_dtype",
        "record",
        "record_immediate",
        "signature",
        "takes",
    )

    def __init__(self, name: str, operands: tuple[Layout | type, ...], dtypes: tuple[DType, ...]):
        arrays = [operand for operand in operands if isinstance(operand, Layout)]
        device = arrays[0].device if arrays else default_device()
        *takes, result = (defaulted(dtype, device._float) for dtype in dtypes)
        shape = layouts.broadcast_shapes(*(array.shape for array in arrays))
        given = [
            operand if isinstance(operand, Layout) else dense(device, dtype, ())
            for operand, dtype in zip(operands, takes, strict=True)
        ]
        spread = tuple(layouts.broadcast(layout, shape) for layout in given)
        self.signature = signature_of(
            map_op(name, tuple(takes)), dense(device, result, shape), spread
        )
        self._scalars: list[OpSignature] = [constant_signature(layout) for layout in given]
        self.record = recorder_for(self.signature)
        self.takes = takes
        self.access = WRITABLE if shape else SCALAR
        # Whether nothing about the operands' values can call for another op or for an error.
        self.direct = (
            self.signature.result.size > 0
            and name != "pow"
            and not (name in COMPARISONS and {*takes} == {INT64, UINT64})
        )
        # The operators' way to record a lone scalar, which then needs no node of its own.
        if len(operands) == 2 and len(arrays) == 1:
            at = int(operands[0] is arrays[0])
            self.immediate = signature_of(
                map_op(name, tuple(takes)), self.signature.result, spread, at
            )
            self.immediate_dtype = takes[at]
            self.record_immediate = recorder_for(self.immediate)

    def scalar(self, position: int, value: Any) -> Node:
        signature = self._scalars[position]
        return constant_node(signature, words_of(value, signature.result.dtype))


@lru_cache(CACHE_SIZE)
def recipe_for(name: str, *operands: Any) -> Recipe:
    """Each operand is an array's layout or a scalar's type."""
    if any(isinstance(operand, selection.SelectedLayout) for operand in operands):
        raise selection.MetSelection
    given: list[Any] = [
        o.dtype if isinstance(o, Layout) else o if o in WEAK else np.dtype(o) for o in operands
    ]
    if operands == (int, int):
        given = [INT64, INT64]  # NumPy would compare two Python integers as objects
    if name == "where":
        common = np.result_type(*(kind() if isinstance(kind, type) else kind for kind in given[1:]))
        resolved = BOOL, common, common, common
    else:
        resolved = getattr(np, name).resolve_dtypes((*given, None))
    return Recipe(name, operands, tuple(map(as_dtype, resolved)))


def prepare(name: str, *values: Any) -> tuple[Recipe, Sequence[Any]]:
    """The recipe, and the operands with all but the scalars made into arrays."""
    if not PLAIN_TYPES.issuperset(map(type, values)):
        device = convert.device_of(*values)
        values = tuple(x if type(x) in PLAIN_TYPES else convert.as_array(x, device) for x in values)
    keys: list[Any] = [x._layout if type(x) is ndarray else type(x) for x in values]
    return recipe_for(name, *keys), values


def record(recipe: Recipe, *operands: Any) -> ndarray:
    inputs, offsets = [], []
    for position, x in enumerate(operands):
        is_array = type(x) is ndarray
        inputs.append(x._storage.node if is_array else recipe.scalar(position, x))
        offsets.append(x._offset if is_array else 0)
    result = recipe.signature.result
    if not result.size:
        return primitives.constant(0, result.dtype, result.shape, result.device)
    moved = tuple(offsets) if any(offsets) else ()
    return recipe.record(recipe.signature, tuple(inputs), moved, recipe.access)


def apply(name: str, *values: Any) -> ndarray:
    """Record an op that needs no check of its operands' values."""
    try:
        recipe, operands = prepare(name, *values)
    except selection.MetSelection:
        return selection.mapped(partial(apply, name), *values)
    return record(recipe, *operands)
