"""Recording writes. Each repoints the storage cell to a new node; no node ever changes.

A thread or a signal handler may write to the same cell meanwhile. So a write is recorded from the
node that the cell pointed to, and is recorded again if the cell has moved on by the end.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from glarray._array import callers, convert, host, maps, primitives, selection, views, windows
from glarray._array.core import READ_ONLY, SCALAR, WRITABLE, array_of, ndarray
from glarray._array.selection import Selected
from glarray._array.updates import mark_addresses, try_write
from glarray._engine.capture import repoint
from glarray._engine.device import Device, as_device
from glarray._graph.dtypes import UINT32, DType, as_dtype
from glarray._graph.layout import Shape
from glarray._graph.node import cell_of
from glarray._graph.ops import check_same_device

# Loops assign these numbers, and they convert as an operator's scalars do.
_KINDS_THAT_TAKE = {int: "iuf", float: "f"}


def check_writable(target: ndarray) -> None:
    if target._access == READ_ONLY:
        raise ValueError("assignment destination is read-only")
    if target._access == SCALAR:
        raise TypeError("this 0-d array stands for a NumPy scalar, and does not support assignment")


def warn_if_discarding(source: DType, target: DType) -> None:
    if source.kind == "c" and target.kind not in "bc":
        message = "Casting complex values to real discards the imaginary part"
        callers.warn(message, np.exceptions.ComplexWarning)


def fitted(value: Any, target: ndarray, shape: Shape) -> ndarray:
    """A value to be written into `target`, broadcast to `shape` as assignment does it."""
    layout = target._layout
    if type(value) is ndarray:
        given = value._layout
        if given.dtype is layout.dtype and given.device is layout.device and given.shape == shape:
            return value
    elif layout.dtype.kind in _KINDS_THAT_TAKE.get(type(value), ""):
        return primitives.constant(value, layout.dtype, shape, layout.device)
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
        if repoint(storage, old, twin._storage.node):
            return


def transform(target: ndarray, function: Callable[[ndarray], ndarray]) -> None:
    """`target[...] = function(target)` as one update."""
    atomically(lambda twin: assign(twin, function(twin)), target)


def assign(target: ndarray, value: Any) -> None:
    """`target[...] = value`."""
    if target._access != WRITABLE:
        check_writable(target)
    layout = target._layout
    if type(value) is not ndarray or value._layout is not layout:
        value = fitted(value, target, layout.shape)
    while not try_write(target._storage.node, target, value):
        pass


def scatter(target: ndarray, offsets: ndarray, value: ndarray, combine: str | None = None) -> None:
    """Write each value that many elements beyond its element of `target`.

    Where several land on one element, they must be equal, or be merged by `combine`.
    """
    if not target.size:
        return
    offsets, value = (views.broadcast(x, target.shape) for x in (offsets, value))
    atomically(windows.scatter, target, offsets, value, combine)


def last_of_each(keys: ndarray, key_count: int) -> ndarray:
    """For each of a vector of int32 keys, the position of the last one that equals it."""
    if keys.device.limits.cooperative:
        winners = primitives.constant(0, UINT32, (key_count,), keys.device)
        spread = views.restrided(winners, keys.shape, (0,))
        scatter(spread, keys, primitives.iota(keys.size, keys.device), combine="maximum")
    else:
        spread = views.restrided(mark_addresses(keys, key_count) - 1, keys.shape, (0,))
    return windows.gather(spread, keys)


def in_place(name: str, target: ndarray, other: Any) -> ndarray:
    """`target op= other`."""
    storage, access = target._storage, target._access
    if access == READ_ONLY:
        raise ValueError("output array is read-only")
    if type(storage) is Selected and selection.try_update(
        target, partial(maps.operate, name, target, other)
    ):
        return target
    while True:
        old = target._storage.node
        result = maps.operate(name, target, other)
        if access == SCALAR:
            return result
        if type(result) is not ndarray:
            # NumPy's `+=` gives way only to a type that takes no part in ufuncs.
            takes_part = getattr(other, "__array_ufunc__", None) is not None
            return in_place(name, target, np.asarray(other)) if takes_part else NotImplemented
        given, layout = result._layout, target._layout
        if given is not layout and (given.dtype is not layout.dtype or given.shape != layout.shape):
            _check_deliverable(name, result, target)
            result = fitted(result, target, layout.shape)
        if try_write(old, target, result):
            return target


def deliver(name: str, result: ndarray, out: ndarray) -> None:
    """Put an op's result into an array that is there already, by NumPy's rules for `out`."""
    _check_deliverable(name, result, out)
    assign_anywhere(out, result)


def blank_like(target: np.ndarray, device: Device | None = None) -> ndarray:
    """An array to take what is meant for one of NumPy's."""
    if not target.flags.writeable:
        raise ValueError("output array is read-only")
    return primitives.constant(0, as_dtype(target.dtype), target.shape, as_device(device))


def assign_anywhere(target: ndarray | np.ndarray, value: ndarray) -> None:
    """`assign`, to one of our arrays or one of NumPy's."""
    if isinstance(target, ndarray):
        return assign(target, value)
    twin = blank_like(target, value.device)
    assign(twin, value)
    target[...] = host.to_host(twin)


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
