"""The nodes that writes make: an overlay, an update in place or a scatter."""

from functools import lru_cache
from weakref import ref

from glarray._array import custom_kernels, primitives, views
from glarray._array.core import array_of, ndarray
from glarray._engine import known
from glarray._engine.backlog import backlog
from glarray._engine.capture import repoint
from glarray._engine.flush import run_updates
from glarray._graph import layout as layouts
from glarray._graph.dtypes import INT32, UINT32
from glarray._graph.layout import CACHE_SIZE, Layout, dense
from glarray._graph.node import Node, cell_of
from glarray._graph.ops import UPDATE, OpSignature, Scatter, signature_of
from glarray._schedule import heuristics


def try_write(old: Node, target: ndarray, value: ndarray) -> bool:
    """Write a value of the target's shape, if the target's cell still points to `old`."""
    storage, layout = target._storage, target._layout
    same = (
        value._storage.node is old and value._offset == target._offset and value._layout is layout
    )
    if same or not layout.size:
        return repoint(storage, old, old)
    # The earlier updates go first, since the arrays that they were made from are gone by now.
    if len(backlog.updates) >= heuristics.PENDING_UPDATES:
        run_updates()
    if layout.size == 1 and hasattr(old, "facts") and value._layout.dtype is layout.dtype:
        new = _with_element(old, target, value)
    else:
        new = overwritten(target, value)
    if new.signature.op is UPDATE and layout.size < heuristics.PLANNED_SIZE:
        backlog.updates.append(ref(new))
    return repoint(storage, old, new)


def _with_element(old: Node, target: ndarray, value: ndarray) -> Node:
    """A loop that fills a table, and branches on it, goes on knowing the table."""
    dtype, source = target._layout.dtype, value._storage.node
    bits = known.element(source, dtype, value._offset)
    if bits and bits == known.element(old, dtype, target._offset):
        return old
    snapshot = array_of(cell_of(old), target._layout, target._offset)
    new = overwritten(snapshot, array_of(cell_of(source), value._layout, value._offset))
    if bits and new.inputs[:1] == (old,):
        known.note_write(new, old, target._offset * dtype.itemsize, bits[: dtype.itemsize])
    return new


def overwritten(target: ndarray, value: ndarray) -> Node:
    """The node of the target's cell, with a value in place of that view, which is not empty."""
    old, new, layout = target._storage.node, value._storage.node, target._layout
    full = old.signature.result
    # Most of the array is replaced in one fusable pass. Less of it is replaced in place.
    if 2 * layout.size >= full.size and layout.dtype == full.dtype:
        if layout is full is value._layout is new.signature.result:
            return new
        if boxed := _as_overlay(full, layout, target._offset, value._layout):
            signature, laid, moved = boxed
            offset = value._offset + moved
            if signature is None:
                return primitives.cast(views.view(value, laid, offset), full.dtype)._storage.node
            return primitives.recorded(
                signature, (old, new), (0, offset) if offset else ()
            )._storage.node
    if not full.device._context.limits.cooperative:
        return _gathered_back(target, None, value)
    value = _apart(value, target)
    signature = signature_of(UPDATE, full, (layout, value._layout))
    offsets = (target._offset, value._offset) if target._offset or value._offset else ()
    return primitives.recorded(signature, (old, value._storage.node), offsets)._storage.node


@lru_cache(CACHE_SIZE)
def _as_overlay(
    full: Layout, target: Layout, offset: int, value: Layout
) -> tuple[OpSignature | None, Layout, int] | None:
    """The overlay, or None for all of the array; the value in its shape; that view's move."""
    backwards = [axis for axis, stride in enumerate(target.strides) if stride < 0]
    order = sorted(range(len(target.shape)), key=lambda axis: -abs(target.strides[axis]))
    (target, shifted), (value, moved) = (layouts.flip(x, backwards) for x in (target, value))
    target, value = (layouts.permute(x, order) for x in (target, value))
    if target.size == full.size and target.contiguous:
        return None, value, moved
    box = layouts.as_box(target, offset + shifted, full.size)
    laid = box and layouts.reshape(value, box.extents)
    if not box or not laid:
        return None
    background = dense(full.device, full.dtype, box.whole)
    return primitives.overlay_signature(background, laid, box.starts), laid, moved


def _apart(value: ndarray, target: ndarray) -> ndarray:
    """The value as a node of its own, which the engine can materialize if the two overlap."""
    return primitives.copied(value) if value._storage.node is target._storage.node else value


def record_scatter(target: ndarray, offsets: ndarray, value: ndarray, combine: str | None) -> None:
    if not target.device.limits.cooperative:
        assert combine is None, "merging writes takes atomics"
        target._storage.node = _gathered_back(target, offsets, value)
        return
    primitives.check_reachable(target)
    operands = target, _apart(value, target), _apart(offsets, target)
    full = target._storage.node.signature.result
    scattered = primitives.derive(Scatter(combine), full, operands)
    target._storage.node = scattered._storage.node


def mark_addresses(addresses: ndarray, size: int) -> ndarray:
    """For each of so many elements, one more than the position of the last address to name it."""
    return custom_kernels.launch(
        "mark_addresses",
        [(primitives.copied(addresses), "uint")],
        primitives.constant(0, UINT32, (size,), addresses.device),
        "uint",
        groups=addresses.size,
        parameters={"SIZE": size},
    )


def _gathered_back(target: ndarray, offsets: ndarray | None, value: ndarray) -> Node:
    """A write for kernels that cannot choose where they write: each element fetches its own."""
    device, node = target.device, target._storage.node
    size = -(-node.signature.result.nbytes // target.itemsize)
    steps = layouts.strided(device, UINT32, target.shape, target._layout.strides)
    addresses = views.view(primitives.iota(size, device), steps, 0) + target._offset
    if offsets is not None:
        addresses = addresses + primitives.cast(offsets, UINT32)
    marks = mark_addresses(addresses, size)
    values = views.restrided(primitives.cast(value, target.dtype), (size,), (0,))
    fetched = primitives.gather(values, primitives.cast(marks - 1, INT32))
    old = primitives.whole(node, dense(device, target.dtype, (size,)))
    return primitives.mapped("where", target.dtype, marks != 0, fetched, old)._storage.node
