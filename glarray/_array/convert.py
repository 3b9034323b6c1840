"""Making an array of whatever the user passed."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from glarray._array import host, primitives, updates, views
from glarray._array.core import ndarray
from glarray._engine.device import Device, default_device, opened
from glarray._engine.flush import compute
from glarray._graph.dtypes import FLOAT32, DType, as_dtype, defaulted
from glarray._graph.ops import check_same_device
from glarray._graph.variables import Variable
from glarray._schedule.heuristics import FUSED_JOINS


def device_of(*values: Any) -> Device:
    """The device of the first array among the values."""
    for x in values:
        if isinstance(x, ndarray):
            return x._layout.device
    return default_device()


def promoted(*kinds: Any) -> DType:
    """NumPy's promotion, which stops at float32 where that is the widest float there is."""
    dtype = as_dtype(np.result_type(*kinds))
    single = opened and all(device._float == FLOAT32 for device in opened)
    asked_for = single and any(isinstance(kind, np.dtype) and kind == dtype for kind in kinds)
    return defaulted(dtype, FLOAT32) if single and not asked_for else dtype


def can_cast(source: DType, target: DType, casting: Any = "safe") -> bool:
    """NumPy's rule, but where promotion stops at float32, that is as safe as float64 would be."""
    return np.can_cast(source, target, casting) or (
        casting == "safe" and promoted(source, target) == target
    )


def as_array(value: Any, device: Device | None = None, dtype: DType | None = None) -> ndarray:
    """An array as it is, whatever its dtype and device; anything else converted to those."""
    if isinstance(value, ndarray):
        return value
    if isinstance(value, list | tuple) and (inside := next(_arrays_in(value), None)) is not None:
        return _stacked([as_array(item, inside.device, dtype) for item in value], dtype)
    return host.from_host(value, dtype, device or default_device())


def as_arrays(*values: Any) -> list[ndarray]:
    device = device_of(*values)
    return [as_array(value, device) for value in values]


def assigned(value: Any, dtype: DType) -> Any:
    """A number as assignment converts it: unlike a cast, that refuses a float64 NaN for an int."""
    if not isinstance(value, int | float | complex | np.generic):
        return value
    if isinstance(value, Variable) and dtype.kind in "fc":
        return value._tape.apply(assigned, value, dtype)
    cell = np.empty(1, dtype)
    cell[0] = value
    return cell[0]


def holds_arrays(nested: Sequence[Any]) -> bool:
    return next(_arrays_in(nested), None) is not None


def _arrays_in(nested: Sequence[Any]) -> Iterator[ndarray]:
    """NumPy would download each of these. Looking at the set of types first keeps this quick."""
    if any(issubclass(kind, ndarray | list | tuple) for kind in set(map(type, nested))):
        for item in nested:
            if isinstance(item, ndarray):
                yield item
            elif isinstance(item, list | tuple):
                yield from _arrays_in(item)


def _stacked(parts: list[ndarray], dtype: DType | None) -> ndarray:
    shapes = {part.shape for part in parts}
    if len(shapes) > 1:
        raise ValueError(f"cannot make an array of a sequence with the shapes {sorted(shapes)}")
    dtype = dtype or promoted(*{part.dtype for part in parts})
    return joined([primitives.reshaped(part, (1, *part.shape)) for part in parts], 0, dtype)


def joined(parts: Sequence[ndarray], axis: int, dtype: DType) -> ndarray:
    """Arrays that agree on every other axis, end to end."""
    shape = list(parts[0].shape)
    shape[axis] = sum(part.shape[axis] for part in parts)
    if len(parts) > FUSED_JOINS:
        firsts = range(0, len(parts), FUSED_JOINS)
        groups = (joined(parts[first : first + FUSED_JOINS], axis, dtype) for first in firsts)
        return assembled(groups, axis, shape[axis])
    result = primitives.constant(0, dtype, tuple(shape), parts[0].device)
    starts = [0] * len(shape)
    for part in parts:
        result = primitives.overlay(result, part, tuple(starts))
        starts[axis] += part.shape[axis]
    return result


def assembled(parts: Iterable[ndarray], axis: int, extent: int, eager: bool = False) -> ndarray:
    """Parts of one dtype, written in turn along an axis of this extent.

    If `eager`, each is computed before the next is made, so that only one takes memory.
    """
    result, start = None, 0
    for part in parts:
        if result is None:
            shape = (*part.shape[:axis], extent, *part.shape[axis + 1 :])
            result = primitives.constant(0, part.dtype, shape, part.device)
        check_same_device("assignment", part._layout, result._layout)
        stop = start + part.shape[axis]
        if part._layout.size:
            # Not `try_write`, which launches early: the caller still holds the parts, so each
            # would get a kernel of its own.
            place = views.sliced(result, axis, start, stop)
            result._storage.node = updates.overwritten(place, part)
        del part  # a live array would get a buffer of its own
        if eager:
            compute([result._storage.node])
        start = stop
    assert result is not None
    return result
