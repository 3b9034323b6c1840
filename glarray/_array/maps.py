"""Recording elementwise operations: promotion, broadcasting and Python scalars.

This is the path that every operator takes, so whatever depends only on the op and the operands'
layouts is worked out once and looked up afterwards.
"""

from functools import partial
from typing import Any

import numpy as np

from glarray._array import convert, foreign, host, primitives, selection
from glarray._array.core import SCALAR, WRITABLE, ndarray
from glarray._array.recipes import (
    COMPARISONS,
    PLAIN_TYPES,
    SCALAR_TYPES,
    Recipe,
    prepare,
    recipe_for,
    record,
    takes_reciprocal,
)
from glarray._array.reductions import reduce
from glarray._array.selection import MetSelection
from glarray._engine import bounds
from glarray._graph.dtypes import BOOL, INT64, UINT32, UINT64, WEAK, words_of

_OPERAND_TYPES = (ndarray, *WEAK, np.generic, np.ndarray, list, tuple, range)
# NumPy's own shortcuts for `**`, which also give these powers exact results.
_POWERS = {2: "square", 0.5: "sqrt", -1: "reciprocal", 1: "positive"}


def unary(name: str, x: Any) -> ndarray:
    if type(x) is not ndarray:
        x = convert.as_array(x)
    try:
        recipe = recipe_for(name, x._layout)
    except MetSelection:
        return selection.mapped(partial(unary, name), x)
    if not recipe.direct:
        return record(recipe, x)
    offsets = (x._offset,) if x._offset else ()
    return recipe.record(recipe.signature, (x._storage.node,), offsets, recipe.access)


def operate(name: str, a: Any, b: Any) -> ndarray:
    """An operator, of which one side is an array. It defers to types that it does not know."""
    first: Any = type(a)
    second: Any = type(b)
    if first is second:
        try:
            recipe = recipe_for(name, a._layout, b._layout)
        except MetSelection:
            return _of_selections(name, a, b)
        if not recipe.direct:
            return _by_values(recipe, a, b)
        offsets = (a._offset, b._offset) if a._offset or b._offset else ()
        return recipe.record(
            recipe.signature, (a._storage.node, b._storage.node), offsets, recipe.access
        )
    try:
        if second in SCALAR_TYPES:
            recipe, x, scalar = recipe_for(name, a._layout, second), a, b
        elif first in SCALAR_TYPES:
            recipe, x, scalar = recipe_for(name, first, b._layout), b, a
        else:
            return _operate_on_others(name, a, b)
    except MetSelection:
        return _of_selections(name, a, b)
    if recipe.direct:
        try:
            bits = words_of(scalar, recipe.immediate_dtype)
        except OverflowError:  # which is no error in a comparison
            pass
        else:
            moved = (x._offset,) if x._offset else ()
            return recipe.record_immediate(
                recipe.immediate, (x._storage.node,), moved, recipe.access, bits
            )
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
    if foreign.is_foreign(other):
        return foreign.operate(name, a, b)
    if foreign.accelerating and foreign.is_for_numpy(other):
        return foreign.on_host(foreign.OPERATORS[name], (a, b), {})
    if isinstance(other, _OPERAND_TYPES):
        return binary(name, a, b)
    if name in ("equal", "not_equal") and (other is None or isinstance(other, str | bytes)):
        unequal = primitives.constant(name == "not_equal", BOOL, x.shape, x.device)
        return primitives.as_scalar(unequal)
    return NotImplemented


def binary(name: str, a: Any, b: Any) -> ndarray:
    if (type(a) is ndarray and type(b) in PLAIN_TYPES) or (
        type(b) is ndarray and type(a) in PLAIN_TYPES
    ):
        return operate(name, a, b)
    try:
        recipe, (a, b) = prepare(name, a, b)
    except MetSelection:
        return _of_selections(name, a, b)
    return _by_values(recipe, a, b)


def _of_selections(name: str, a: Any, b: Any) -> ndarray:
    """An integer to a negative power raises, but only if the mask selects it."""
    may_raise = name == "pow" and _is_integer(b) and (type(b) is not int or b < 0)
    if may_raise:
        may_raise = np.result_type(getattr(a, "dtype", a.__class__)).kind not in "fc"
    return selection.mapped(partial(binary, name), a, b, lazily=not may_raise)


def _by_values(recipe: Recipe, a: Any, b: Any) -> ndarray:
    if recipe.signature.op.name == "pow":
        return _power(recipe, a, b)
    if recipe.signature.op.name in COMPARISONS and _is_integer(a) and _is_integer(b):
        return _compare_integers(recipe, a, b)
    if takes_reciprocal(recipe.signature) and isinstance(b, int | np.integer) and b:
        return primitives.as_scalar(_divide_by_scalar(recipe, a, int(b)))
    return record(recipe, a, b)


def _divide_by_scalar(recipe: Recipe, x: ndarray, divisor: int) -> ndarray:
    """GPUs have no instruction that divides integers, so the kernel multiplies instead."""
    dtype = recipe.signature.result.dtype
    unsigned = UINT64 if dtype.itemsize == 8 else UINT32
    reciprocal = (256**unsigned.itemsize - 1) // abs(divisor)
    return primitives.mapped(
        f"{recipe.signature.op.name}_by",
        dtype,
        primitives.constant(reciprocal, unsigned, (), x.device),
        x if x.dtype == dtype else primitives.cast(x, dtype),
        primitives.constant(divisor, dtype, (), x.device),
    )


def where(condition: Any, a: Any, b: Any) -> ndarray:
    try:
        if type(condition) is type(a) is type(b) is ndarray:
            recipe = recipe_for("where", condition._layout, a._layout, b._layout)
            if recipe.direct and not (condition._offset or a._offset or b._offset):
                inputs = condition._storage.node, a._storage.node, b._storage.node
                return recipe.record(recipe.signature, inputs, ())
        recipe, operands = prepare("where", condition, a, b)
    except MetSelection:
        return selection.mapped(where, condition, a, b)
    result = record(recipe, *operands)
    result._access = WRITABLE
    return result


def _is_integer(value: Any) -> bool:
    return type(value) is int or (hasattr(value, "dtype") and value.dtype.kind in "iu")


def _power(recipe: Recipe, base: Any, exponent: Any) -> ndarray:
    result = recipe.signature.result
    if type(exponent) is int:
        words_of(exponent, result.dtype)  # which raises if the dtype cannot hold it
    if result.dtype.kind == "i" and result.size and _has_negative(exponent):
        raise ValueError("Integers to negative integer powers are not allowed.")
    if isinstance(base, ndarray) and exponent.__class__ in (int, float):
        for power, name in _POWERS.items():
            if exponent == power:
                return unary(name, primitives.as_type(base, result.dtype))
    return record(recipe, base, exponent)


def _has_negative(value: Any) -> bool:
    if not isinstance(value, ndarray):
        return bool(value < 0)
    if value.dtype.kind != "i" or bounds.of_node(value._storage.node, value.dtype)[0] >= 0:
        return False
    return host.read_back(reduce("any", binary("less", value, 0)))


def _compare_integers(recipe: Recipe, a: Any, b: Any) -> ndarray:
    """NumPy compares integers by value, even where no dtype holds both."""
    name, takes, result = recipe.signature.op.name, recipe.takes, recipe.signature.result
    compare = COMPARISONS[name]
    for value, dtype in zip((a, b), takes, strict=True):
        if type(value) is int and not np.iinfo(dtype).min <= value <= np.iinfo(dtype).max:
            # Every value of the dtype lies on the same side of this one as zero does.
            answer = compare(*(v if type(v) is int else 0 for v in (a, b)))
            return primitives.as_scalar(
                primitives.constant(answer, BOOL, result.shape, result.device)
            )
    if takes[0] == takes[1]:
        return record(recipe, a, b)
    a, b = convert.as_arrays(a, b)
    signed, if_negative = (a, compare(-1, 0)) if takes[0] == INT64 else (b, compare(0, -1))
    unsigned = binary(name, primitives.cast(a, UINT64), primitives.cast(b, UINT64))
    return primitives.as_scalar(where(binary("less", signed, 0), if_negative, unsigned))
