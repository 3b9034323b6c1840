"""Recording writes. Each repoints the storage cell to a new node; no node ever changes.

A thread or a signal handler may write to the same cell meanwhile. So a write is recorded from the
node that the cell pointed to, and is recorded again if the cell has moved on by the end.
"""

import warnings
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from glarray._array import convert, maps, primitives, tuned, views
from glarray._array.core import READ_ONLY, SCALAR, array_of, ndarray
from glarray._graph import layout as layouts
from glarray._graph.dtypes import INT32, UINT32, DType
from glarray._graph.layout import CACHE_SIZE, Layout, Shape, dense
from glarray._graph.node import Form, Kind, Node, cell_of, check_same_device


def check_writable(target: ndarray) -> None:
    if target._access == READ_ONLY:
        raise ValueError("assignment destination is read-only")
    if target._access == SCALAR:
        raise TypeError("this 0-d array stands for a NumPy scalar, and does not support assignment")


def warn_if_discarding(source: DType, target: DType) -> None:
    if source.kind == "c" and target.kind not in "bc":
        message = "Casting complex values to real discards the imaginary part"
        warnings.warn(message, np.exceptions.ComplexWarning, stacklevel=3)


def fitted(value: Any, target: ndarray, shape: Shape) -> ndarray:
    """A value to be written into `target`, broadcast to `shape` as assignment does it."""
    layout = target._layout
    array = convert.as_array(value, layout.device, layout.dtype)
    check_same_device("assignment", array._layout, layout)
    warn_if_discarding(array._layout.dtype, layout.dtype)
    if array._layout.shape == shape:
        return array
    spare = array.ndim - len(shape)
    if spare > 0 and set(array.shape[:spare]) == {1}:
        array = primitives.reshaped(array, array.shape[spare:])
    return views.broadcast(array, shape)


def atomically(write: Callable[..., object], target: ndarray, /, *arguments: Any) -> None:
    """`write(target, *arguments)` as one update, however often it reads and writes the target."""
    storage = target._storage
    while True:
        old = storage.node
        twin = array_of(cell_of(old), target._layout, target._offset, target._access)
        write(twin, *arguments)
        if storage.node is old:
            storage.node = twin._storage.node
            return


def transform(target: ndarray, function: Callable[[ndarray], ndarray]) -> None:
    """`target[...] = function(target)` as one update."""
    atomically(lambda twin: assign(twin, function(twin)), target)


def assign(target: ndarray, value: Any) -> None:
    """`target[...] = value`."""
    check_writable(target)
    layout = target._layout
    if type(value) is not ndarray or value._layout is not layout:
        value = fitted(value, target, layout.shape)
    while not _replace(target._storage.node, target, value):
        pass


def _replace(old: Node, target: ndarray, value: ndarray) -> bool:
    """Write a value of the target's shape, if the target's cell still points to `old`."""
    storage, layout = target._storage, target._layout
    # Python ends `x[key] += y` by assigning the updated view to itself.
    same = (
        value._storage.node is old and value._offset == target._offset and value._layout is layout
    )
    new = old if same or not layout.size else _overwritten(target, value)
    if storage.node is not old:
        return False
    storage.node = new
    return True


def _overwritten(target: ndarray, value: ndarray) -> Node:
    old, new = target._storage.node, value._storage.node
    held = old.form.result
    if target._layout is held is value._layout is new.form.result:
        return new
    # Most of the array is replaced in one fusable pass. Less of it is replaced in place.
    most = 2 * target._layout.size >= held.size and target._layout.dtype == held.dtype
    if most and (boxed := _as_overlay(held, target._layout, target._offset, value._layout)):
        form, laid, moved = boxed
        offset = value._offset + moved
        if form is None:
            return primitives.cast(views.view(value, laid, offset), held.dtype)._storage.node
        return primitives.recorded(form, (old, new), (0, offset) if offset else ())._storage.node
    if not target.device.limits.cooperative:
        return _gathered_back(target, None, value)
    return primitives.derive(
        Kind.UPDATE, "update", held, [target, _apart(value, target)]
    )._storage.node


@lru_cache(CACHE_SIZE)
def _as_overlay(
    held: Layout, target: Layout, offset: int, value: Layout
) -> tuple[Form | None, Layout, int] | None:
    """The overlay, or None for all of the array; the value in its shape; that view's move."""
    backwards = [axis for axis, stride in enumerate(target.strides) if stride < 0]
    order = sorted(range(len(target.shape)), key=lambda axis: -abs(target.strides[axis]))
    (target, shifted), (value, moved) = (layouts.flip(x, backwards) for x in (target, value))
    target, value = (layouts.permute(x, order) for x in (target, value))
    if target.size == held.size and target.contiguous:
        return None, value, moved
    box = layouts.as_box(target, offset + shifted, held.size)
    laid = box and layouts.reshape(value, box.extents)
    if not box or not laid:
        return None
    background = dense(held.device, held.dtype, box.whole)
    return primitives.overlay_form(background, laid, box.starts), laid, moved


def _apart(value: ndarray, target: ndarray) -> ndarray:
    """The value as a node of its own, which the scheduler can store if the two overlap."""
    return primitives.copied(value) if value._storage.node is target._storage.node else value


def scatter(
    target: ndarray, distances: ndarray, value: ndarray, combine: str | None = None
) -> None:
    """Write each value that many elements beyond its element of `target`.

    Where several land on one element, they must be equal, or be merged by `combine`.
    """
    if not target.size:
        return
    distances, value = (views.broadcast(x, target.shape) for x in (distances, value))
    atomically(_scatter, target, distances, value, combine)


def _scatter(target: ndarray, distances: ndarray, value: ndarray, combine: str | None) -> None:
    if not target.device.limits.cooperative:
        assert combine is None, "merging writes takes atomics"
        target._storage.node = _gathered_back(target, distances, value)
        return
    primitives.check_reachable(target)
    operands = target, _apart(value, target), _apart(distances, target)
    held = target._storage.node.form.result
    scattered = primitives.derive(Kind.SCATTER, "scatter", held, operands, combine)
    target._storage.node = scattered._storage.node


def last_of_each(keys: ndarray, key_count: int) -> ndarray:
    """For each of a vector of int32 keys, the position of the last one that equals it."""
    if keys.device.limits.cooperative:
        winners = primitives.constant(0, UINT32, (key_count,), keys.device)
        spread = views.restrided(winners, keys.shape, (0,))
        scatter(spread, keys, primitives.iota(keys.size, keys.device), combine="maximum")
    else:
        spread = views.restrided(_marks(keys, key_count) - 1, keys.shape, (0,))
    return primitives.gather(spread, keys)


def _marks(addresses: ndarray, size: int) -> ndarray:
    """For each of so many elements, one more than the position of the last address to name it."""
    return tuned.launch(
        "mark_addresses",
        [(primitives.copied(addresses), "uint")],
        primitives.constant(0, UINT32, (size,), addresses.device),
        "uint",
        groups=addresses.size,
        parameters={"SIZE": size},
    )


def _gathered_back(target: ndarray, distances: ndarray | None, value: ndarray) -> Node:
    """A write for kernels that cannot choose where they write: each element fetches its own."""
    device, node = target.device, target._storage.node
    size = -(-node.form.result.nbytes // target.itemsize)
    steps = layouts.strided(device, UINT32, target.shape, target._layout.strides)
    addresses = views.view(primitives.iota(size, device), steps, 0) + target._offset
    if distances is not None:
        addresses = addresses + primitives.cast(distances, UINT32)
    marks = _marks(addresses, size)
    values = views.restrided(primitives.cast(value, target.dtype), (size,), (0,))
    fetched = primitives.gather(values, primitives.cast(marks - 1, INT32))
    old = primitives.whole(node, dense(device, target.dtype, (size,)))
    return maps.where(marks != 0, fetched, old)._storage.node


def in_place(name: str, target: ndarray, other: Any) -> ndarray:
    """`target op= other`."""
    if target._access == READ_ONLY:
        raise ValueError("output array is read-only")
    while True:
        old = target._storage.node
        result = maps.operate(name, target, other)
        if target._access == SCALAR or result is NotImplemented:
            return result
        if result._layout is not target._layout:
            _check_deliverable(name, result, target)
            result = fitted(result, target, target.shape)
        if _replace(old, target, result):
            return target


def deliver(name: str, result: ndarray, out: ndarray) -> None:
    """Put an op's result into an array that is there already, by NumPy's rules for `out`."""
    _check_deliverable(name, result, out)
    assign(out, result)


def _check_deliverable(name: str, result: ndarray, out: ndarray) -> None:
    if result.dtype != out.dtype and not np.can_cast(result.dtype, out.dtype, "same_kind"):
        raise TypeError(
            f"Cannot cast ufunc {name!r} output from {result.dtype!r} to {out.dtype!r} "
            "with casting rule 'same_kind'"
        )
    if result.ndim > out.ndim:
        raise ValueError(
            f"non-broadcastable output operand with shape {out.shape} doesn't match the "
            f"broadcast shape {result.shape}"
        )
