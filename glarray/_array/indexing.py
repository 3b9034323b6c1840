"""NumPy's indexing: basic, by integer arrays and by masks, in any mix."""

import math
from typing import Any, NamedTuple

import numpy as np

from glarray._array import (
    compaction,
    convert,
    host,
    indices,
    maps,
    masks,
    primitives,
    views,
    windows,
    writes,
)
from glarray._array.core import SCALAR, WRITABLE, ndarray
from glarray._array.keys import Key, Picker, check_bounds, located, parse
from glarray._engine import capture, known
from glarray._graph import layout as layouts
from glarray._graph.dtypes import BOOL, INT32
from glarray._graph.layout import Layout
from glarray._graph.limits import MAX_INDEX


class _Picked(NamedTuple):
    spread: ndarray
    """A view of the result's shape that stays at index 0 of the picked axes."""
    offsets: ndarray
    """How far from there each pick lies, shaped to broadcast against `spread`."""
    ranks: ndarray | None
    """Each pick's flat position within the picked axes, if two could be equal."""
    choices: int


def read(x: ndarray, key: Any) -> ndarray:
    if type(key) is ndarray:
        if _is_integers(key) and x._layout.shape:
            if key._access == SCALAR:
                return _read_at_scalar(x, key)
            if (result := indices.picked(x, key, 0, 0)) is not None:
                return primitives.as_scalar(result)
        elif _is_leading_mask(x, key) and masks.can_wait(x):
            return masks.select(x, key)
    elif found := located(x, key):
        layout, offset = found
        if layout.shape:
            return views.view(x, layout, offset)
        return primitives.element(x._storage.node, layout, offset)
    parsed = parse(x, key)
    view = _read_picked(parsed) if parsed.pickers else parsed.view
    # A selection has an axis, and stays lazy.
    if type(view._layout) is not Layout or view.shape or not parsed.is_element:
        return view
    return primitives.as_scalar(view if parsed.pickers else primitives.copied(view))


def _read_picked(key: Key) -> ndarray:
    (index, axes, source_axis), view = key.pickers[0], key.view
    if len(key.pickers) == 1:
        if not axes.start and _is_leading_mask(view, index) and masks.can_wait(view):
            return masks.select(view, index)
        if _is_integers(index) and key.position == axes.start:
            result = indices.picked(view, index, axes.start, source_axis)
            if result is not None:
                return result
    picked = _pick(_within_reach(key))
    return windows.gather(picked.spread, picked.offsets)


def _read_at_scalar(x: ndarray, index: ndarray) -> ndarray:
    """A row is a view, which needs the index on the host. An element is a copy, and does not."""
    position = host.known_number(index)
    if position is None and x.ndim == 1:
        lowest, highest = indices.known_bounds(index)
        fits = -len(x) <= lowest and highest < len(x)
        # A replay can check an index, but could not use its value.
        if (fits or capture.current()) and (element := indices.picked(x, index, 0, 0)) is not None:
            return primitives.as_scalar(element)
    return read(x, host.read_back(index) if position is None else position)


def _is_integers(index: Any) -> bool:
    return type(index) is ndarray and index._layout.dtype.kind in "iu"


def write(x: ndarray, key: Any, value: Any) -> None:
    if x._access != WRITABLE:
        writes.check_writable(x)
    if found := located(x, key):
        layout, offset = found
        if type(value) is ndarray:
            given = value._layout
            # Python ends `x[key] += y` by assigning the updated view to itself.
            if given is layout and value._storage is x._storage and value._offset == offset:
                return None
            if layout.shape or not given.shape:
                return writes.assign(views.view(x, layout, offset), value)
        view, is_element = views.view(x, layout, offset), not layout.shape
    else:
        parsed = _by_mask(x, key) if _is_leading_mask(x, key) else parse(x, key)
        if parsed.pickers:
            value = convert.as_array(value, x.device, x.dtype)
            return writes.atomically(_write_picked, parsed.view, parsed, value)
        view, is_element = parsed.view, parsed.is_element and not parsed.view.shape
    if isinstance(value, np.generic):
        value = convert.assigned(value, x.dtype)
    if is_element and type(value) not in (int, float):
        value = convert.as_array(value, x.device, x.dtype)
        if value.shape:
            raise ValueError("setting an array element with a sequence.")
    writes.assign(view, value)


def _write_picked(view: ndarray, parsed: Key, value: ndarray) -> None:
    index, axes, _ = parsed.pickers[0]
    by_one_mask = len(parsed.pickers) == 1 and _is_mask(index)
    if by_one_mask and masks.try_assign(view, index, axes.start, value):
        return
    near = _within_reach(parsed._replace(view=view))
    _scatter(near, value)
    writes.assign(view, near.view)


def _is_leading_mask(x: ndarray, index: Any) -> bool:
    """Whether an index is a mask on the device, with the shape of the array's first axes."""
    if type(index) is not ndarray or index._layout.dtype != BOOL:
        return False
    shape = index._layout.shape
    return bool(shape) and x._layout.shape[: len(shape)] == shape


def _by_mask(x: ndarray, mask: ndarray) -> Key:
    """What `parse` gives for such a mask."""
    return Key(x, [Picker(mask, range(mask.ndim), 0)], 0, True)


def _is_mask(index: Any) -> bool:
    return index.dtype == BOOL and index.size > 0


def _within_reach(key: Key) -> Key:
    """Picking from a small part of a very large array goes through a copy of that part."""
    if primitives.is_reachable(key.view):
        return key
    return key._replace(view=primitives.copied(key.view))


def _scatter(key: Key, value: ndarray) -> None:
    spread, offsets, ranks, choices = _pick(key, find_repeats=value.size > 1)
    value = writes.fitted(value, spread, spread.shape)
    if ranks is not None and spread.size:
        # The last write to an element wins, so every write to it is given that last value.
        axis, count = key.position, ranks.size
        shape = (*spread.shape[:axis], count, *spread.shape[axis + ranks.ndim :])
        value = primitives.reshaped(value, shape)
        last = writes.last_of_each(primitives.reshaped(ranks, (count,)), choices)
        steps = maps.binary("multiply", primitives.cast(last, INT32), value._layout.strides[axis])
        steps = primitives.reshaped(steps, (count,) + (1,) * (len(shape) - axis - 1))
        value = windows.gather(views.broadcast(views.sliced(value, axis, 0, 1), shape), steps)
        value = primitives.reshaped(value, spread.shape)
    writes.scatter(spread, offsets, value)


def _pick(key: Key, find_repeats: bool = False) -> _Picked:
    view = key.view
    extents, strides = view.shape, view._layout.strides
    first, end = view._layout.reach
    if end - first > MAX_INDEX + 1:
        raise MemoryError(f"an array that is indexed by arrays has at most {MAX_INDEX:,} elements")
    found = [_positions(picker) for picker in key.pickers]
    try:
        shape = layouts.broadcast_shapes(*(positions.shape for positions in found))
    except ValueError:
        shapes = " ".join(str(positions.shape) for positions in found)
        raise IndexError(
            f"shape mismatch: indexing arrays could not be broadcast together with shapes {shapes}"
        ) from None
    sizes = [math.prod(extents[axis] for axis in picker.axes) for picker in key.pickers]
    lowest = _checked(key.pickers, found, sizes) if math.prod(shape) else [0] * len(found)
    may_repeat = find_repeats and not any(
        positions.shape == shape and _is_distinct(picker, positions, size)
        for picker, positions, size in zip(key.pickers, found, sizes, strict=True)
    )

    terms: list[ndarray] = []
    ranks: Any = 0
    for picker, positions, size, least in zip(key.pickers, found, sizes, lowest, strict=True):
        if isinstance(positions, ndarray):
            flat = indices.from_the_start(positions, size, least)
        else:
            flat = host.from_host(positions.astype(np.intp) % max(size, 1), INT32, view.device)
        if may_repeat:
            ranks = ranks * size + flat
        run = slice(picker.axes.start, picker.axes.stop)
        runs = list(zip(*layouts.collapse(extents[run], strides[run]), strict=True)) or [(1, 0)]
        for extent, stride in reversed(runs[1:]):
            terms.append(flat % extent * stride)
            flat = flat // extent
        terms.append(flat if runs[0][1] == 1 else flat * runs[0][1])
    offsets = sum(terms[1:], terms[0])

    picked = {axis for picker in key.pickers for axis in picker.axes}
    kept = [(extents[axis], strides[axis]) for axis in range(view.ndim) if axis not in picked]
    axes = [*kept[: key.position], *((extent, 0) for extent in shape), *kept[key.position :]]
    spread = views.restrided(view, [n for n, _ in axes], [stride for _, stride in axes])
    offsets = primitives.reshaped(offsets, shape + (1,) * (len(kept) - key.position))
    return _Picked(spread, offsets, ranks if may_repeat else None, math.prod(sizes))


def _positions(picker: Picker) -> Any:
    index = picker.index
    if index.dtype != BOOL:
        return index
    return compaction.positions_of(index) if isinstance(index, ndarray) else np.flatnonzero(index)


def _checked(pickers: list[Picker], found: list[Any], sizes: list[int]) -> list[int]:
    """Raise on this line for an index out of range. Returns the device's lower bounds."""
    lowest, on_device = [0] * len(found), []
    for n, (picker, positions) in enumerate(zip(pickers, found, strict=True)):
        if _is_integers(picker.index):
            on_device.append(n)
        elif picker.index.dtype != BOOL:
            check_bounds(int(positions.min()), int(positions.max()), picker.source_axis, sizes[n])
    ranges = indices.bounds_to_check(
        [found[n] for n in on_device], [(-sizes[n], sizes[n] - 1) for n in on_device]
    )
    for n, (least, most) in zip(on_device, ranges, strict=True):
        check_bounds(least, most, pickers[n].source_axis, sizes[n])
        lowest[n] = least
    return lowest


def _is_distinct(picker: Picker, positions: Any, size: int) -> bool:
    """Whether it is known, without asking the device, that no position comes twice."""
    if picker.index.dtype == BOOL or positions.size <= 1:
        return True
    if isinstance(positions, ndarray):
        node, layout = positions._storage.node, positions._layout
        if layout.contiguous and layout.size <= size and known.counts_by_one(node, layout.dtype):
            return True
        positions = known.elements(node, layout, positions._offset)
    return positions is not None and bool(
        np.unique(positions.astype(np.intp) % max(size, 1)).size == positions.size
    )
