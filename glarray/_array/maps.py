"""Recording elementwise operations: promotion, broadcasting and Python scalars.

This is the path that every operator takes, so whatever depends only on the op and the operands'
layouts is worked out once and looked up afterwards.
"""

import operator
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from glarray._array import convert, host, primitives
from glarray._array.core import SCALAR, WRITABLE, ndarray
from glarray._array.primitives import recorded
from glarray._engine.device import default_device
from glarray._graph import layout as layouts
from glarray._graph.dtypes import BOOL, INT64, UINT64, DType, as_dtype, defaulted, words_of
from glarray._graph.layout import CACHE_SIZE, Layout, dense
from glarray._graph.node import Form, Kind, Node, constant_form, constant_node, form_of

# Python's numbers are weak: they take the dtype of the array that they meet.
_WEAK = (int, float, complex)
_SCALAR_TYPES = frozenset({bool, *_WEAK, *(np.dtype(code).type for code in "?bhilqBHILQefdFD")})
_PLAIN_TYPES = _SCALAR_TYPES | {ndarray}
_OPERAND_TYPES = (ndarray, *_WEAK, np.generic, np.ndarray, list, tuple, range)
_COMPARISONS = {
    "equal": operator.eq,
    "not_equal": operator.ne,
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
}
# NumPy's own shortcuts for `**`, which also give these powers exact results.
_POWERS = {2: "square", 0.5: "sqrt", -1: "reciprocal", 1: "positive"}


class _Recipe:
    """How to record an op for operands of certain layouts and scalar types."""

    __slots__ = ("_scalars", "access", "direct", "form", "immediate", "immediate_dtype")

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
        self.form = form_of(Kind.MAP, name, dense(device, result, shape), spread, tuple(takes))
        self._scalars: list[Form] = [constant_form(layout) for layout in given]
        self.access = WRITABLE if shape else SCALAR
        # Whether nothing about the operands' values can call for another op or for an error.
        self.direct = (
            self.form.result.size > 0
            and name != "pow"
            and not (name in _COMPARISONS and {*takes} == {INT64, UINT64})
        )
        # The operators' way to record a lone scalar, which then needs no node of its own.
        if len(operands) == 2 and len(arrays) == 1:
            at = int(operands[0] is arrays[0])
            self.immediate = form_of(Kind.MAP, name, self.form.result, spread, tuple(takes), at)
            self.immediate_dtype = takes[at]

    def scalar(self, position: int, value: Any) -> Node:
        form = self._scalars[position]
        return constant_node(form, words_of(value, form.result.dtype))


@lru_cache(CACHE_SIZE)
def _recipe(name: str, *operands: Any) -> _Recipe:
    """Each operand is an array's layout or a scalar's type."""
    given: list[Any] = [
        o.dtype if isinstance(o, Layout) else o if o in _WEAK else np.dtype(o) for o in operands
    ]
    if operands == (int, int):
        given = [INT64, INT64]  # NumPy would compare two Python integers as objects
    if name == "where":
        common = np.result_type(*(kind() if isinstance(kind, type) else kind for kind in given[1:]))
        resolved = BOOL, common, common, common
    else:
        resolved = getattr(np, name).resolve_dtypes((*given, None))
    return _Recipe(name, operands, tuple(map(as_dtype, resolved)))


def _prepare(name: str, *values: Any) -> tuple[_Recipe, Sequence[Any]]:
    """The recipe, and the operands with all but the scalars made into arrays."""
    if not _PLAIN_TYPES.issuperset(map(type, values)):
        device = convert.device_of(*values)
        values = tuple(
            x if type(x) in _PLAIN_TYPES else convert.as_array(x, device) for x in values
        )
    keys: list[Any] = [x._layout if type(x) is ndarray else type(x) for x in values]
    return _recipe(name, *keys), values


def _record(recipe: _Recipe, *operands: Any) -> ndarray:
    inputs, offsets = [], []
    for position, x in enumerate(operands):
        is_array = type(x) is ndarray
        inputs.append(x._storage.node if is_array else recipe.scalar(position, x))
        offsets.append(x._offset if is_array else 0)
    result = recipe.form.result
    if not result.size:
        return primitives.constant(0, result.dtype, result.shape, result.device)
    moved = tuple(offsets) if any(offsets) else ()
    return recorded(recipe.form, tuple(inputs), moved, recipe.access)


def unary(name: str, x: Any) -> ndarray:
    if type(x) is not ndarray:
        x = convert.as_array(x)
    recipe = _recipe(name, x._layout)
    if not recipe.direct:
        return _record(recipe, x)
    offsets = (x._offset,) if x._offset else ()
    return recorded(recipe.form, (x._storage.node,), offsets, recipe.access)


def operate(name: str, a: Any, b: Any) -> ndarray:
    """An operator, of which one side is an array. It defers to types that it does not know."""
    first: Any = type(a)
    second: Any = type(b)
    if first is second:
        recipe = _recipe(name, a._layout, b._layout)
        if not recipe.direct:
            return _by_values(recipe, a, b)
        offsets = (a._offset, b._offset) if a._offset or b._offset else ()
        return recorded(recipe.form, (a._storage.node, b._storage.node), offsets, recipe.access)
    if second in _SCALAR_TYPES:
        recipe, x, scalar = _recipe(name, a._layout, second), a, b
    elif first in _SCALAR_TYPES:
        recipe, x, scalar = _recipe(name, first, b._layout), b, a
    else:
        return _operate_on_others(name, a, b)
    if recipe.direct:
        try:
            bits = words_of(scalar, recipe.immediate_dtype)
        except OverflowError:  # which is no error in a comparison
            pass
        else:
            moved = (x._offset,) if x._offset else ()
            return recorded(recipe.immediate, (x._storage.node,), moved, recipe.access, bits)
    return _by_values(recipe, a, b)


def power(x: ndarray, exponent: Any) -> ndarray:
    """`x ** exponent`. NumPy's arrays call `square` for 2, which makes int8 of bools, not int64."""
    if type(exponent) is int and exponent == 2 and x._access != SCALAR:
        return unary("square", x)
    return operate("pow", x, exponent)


def _operate_on_others(name: str, a: Any, b: Any) -> ndarray:
    x, other = (a, b) if isinstance(a, ndarray) else (b, a)
    if name == "multiply" and x._access == SCALAR and isinstance(other, list | tuple):
        return NotImplemented  # a sequence is repeated, as it is by a NumPy scalar
    if isinstance(other, _OPERAND_TYPES):
        return binary(name, a, b)
    if name in ("equal", "not_equal") and (other is None or isinstance(other, str | bytes)):
        unequal = primitives.constant(name == "not_equal", BOOL, x.shape, x.device)
        return primitives.as_scalar(unequal)
    return NotImplemented


def binary(name: str, a: Any, b: Any) -> ndarray:
    if (type(a) is ndarray and type(b) in _PLAIN_TYPES) or (
        type(b) is ndarray and type(a) in _PLAIN_TYPES
    ):
        return operate(name, a, b)
    recipe, (a, b) = _prepare(name, a, b)
    return _by_values(recipe, a, b)


def _by_values(recipe: _Recipe, a: Any, b: Any) -> ndarray:
    if recipe.form.name == "pow":
        return _power(recipe, a, b)
    if recipe.form.name in _COMPARISONS and _is_integer(a) and _is_integer(b):
        return _compare_integers(recipe, a, b)
    return _record(recipe, a, b)


def where(condition: Any, a: Any, b: Any) -> ndarray:
    if type(condition) is type(a) is type(b) is ndarray:
        recipe = _recipe("where", condition._layout, a._layout, b._layout)
        if recipe.direct and not (condition._offset or a._offset or b._offset):
            inputs = condition._storage.node, a._storage.node, b._storage.node
            return recorded(recipe.form, inputs, ())
    recipe, operands = _prepare("where", condition, a, b)
    result = _record(recipe, *operands)
    result._access = WRITABLE
    return result


def _is_integer(value: Any) -> bool:
    return type(value) is int or (hasattr(value, "dtype") and value.dtype.kind in "iu")


def _power(recipe: _Recipe, base: Any, exponent: Any) -> ndarray:
    result = recipe.form.result
    if type(exponent) is int:
        words_of(exponent, result.dtype)  # which raises if the dtype cannot hold it
    if result.dtype.kind == "i" and result.size and _has_negative(exponent):
        raise ValueError("Integers to negative integer powers are not allowed.")
    if isinstance(base, ndarray) and type(exponent) in (int, float) and exponent in _POWERS:
        if base.dtype != result.dtype:
            base = primitives.cast(base, result.dtype)
        return unary(_POWERS[exponent], base)
    return _record(recipe, base, exponent)


def _has_negative(value: Any) -> bool:
    if not isinstance(value, ndarray):
        return bool(value < 0)
    from glarray._array.folds import fold  # which is built on this module

    return value.dtype.kind == "i" and host.read_back(fold("any", binary("less", value, 0)))


def _compare_integers(recipe: _Recipe, a: Any, b: Any) -> ndarray:
    """NumPy compares integers by value, even where no dtype holds both."""
    name, takes, result = recipe.form.name, recipe.form.detail, recipe.form.result
    compare = _COMPARISONS[name]
    for value, dtype in zip((a, b), takes, strict=True):
        if type(value) is int and not np.iinfo(dtype).min <= value <= np.iinfo(dtype).max:
            # Every value of the dtype lies on the same side of this one as zero does.
            answer = compare(*(v if type(v) is int else 0 for v in (a, b)))
            return primitives.as_scalar(
                primitives.constant(answer, BOOL, result.shape, result.device)
            )
    if takes[0] == takes[1]:
        return _record(recipe, a, b)
    a, b = convert.as_arrays(a, b)
    signed, if_negative = (a, compare(-1, 0)) if takes[0] == INT64 else (b, compare(0, -1))
    unsigned = binary(name, primitives.cast(a, UINT64), primitives.cast(b, UINT64))
    return primitives.as_scalar(where(binary("less", signed, 0), if_negative, unsigned))
