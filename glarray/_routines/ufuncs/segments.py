"""Combining values that share a key."""

import math

from glarray._array import custom_kernels, lines, maps, primitives, views, writes
from glarray._array.core import ndarray
from glarray._array.scaling import summed_in_range
from glarray._array.scan import Operation, combined, scan
from glarray._graph.dtypes import INT32, UINT32, as_dtype
from glarray._routines.sorting.order import order_by


def reduce_by_key(op: Operation, keys: ndarray, values: ndarray, initial: ndarray) -> ndarray:
    """`initial`, with each row combined by an associative op with the values that have its key.

    `keys` is an int32 vector of valid rows, and `values` broadcasts to a row for each key. They are
    combined in the dtype of `initial` and in a fixed order, so every run gives the same result.
    """
    result = primitives.copied(initial)
    shape = (keys.size, *initial.shape[1:])
    if not math.prod(shape):
        return result
    values = views.broadcast(primitives.cast(values, initial.dtype), shape)
    if (
        op == "add"
        and initial.dtype in (INT32, UINT32)
        and custom_kernels.available(initial.device)
    ):
        _write_rows(result, keys, values, "add")
        return result
    # Keys of fewer bits take fewer passes to sort.
    narrow = next((f"u{n}" for n in (1, 2) if len(initial) <= 256**n), UINT32)
    order = order_by([primitives.cast(keys, as_dtype(narrow))], 0)
    keys = lines.picked(keys, order)
    place = lines.counting(keys.size, keys.device)
    is_first = (place == 0) | (primitives.rolled(keys, (1 % keys.size,)) != keys)
    is_last = (place == keys.size - 1) | (primitives.rolled(keys, (keys.size - 1,)) != keys)
    is_first = primitives.reshaped(is_first, (keys.size,) + (1,) * (initial.ndim - 1))

    def running(starts: ndarray, terms: ndarray) -> ndarray:
        # The initial value goes in first, since the values alone may overflow where it would not.
        return scan(op, maps.where(is_first, combined(op, starts, terms), terms), 0, segments=keys)

    operands = lines.rows_at(initial, keys), lines.rows_at(values, order)
    totals = summed_in_range(running, *operands) if op == "add" else running(*operands)
    _write_rows(result, maps.where(is_last, keys, -1), totals)
    return result


def _write_rows(target: ndarray, rows: ndarray, values: ndarray, op: str | None = None) -> None:
    """Write to rows of a whole array. Row -1 lies outside it, so what goes there is dropped."""
    width = math.prod(target.shape[1:])
    spread = views.restrided(target, values.shape, (0, *target._layout.strides[1:]))
    offsets = primitives.reshaped(rows * width, (rows.size,) + (1,) * (target.ndim - 1))
    writes.scatter(spread, offsets, values, op)
