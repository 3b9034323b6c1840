"""The positions at which a mask is set. Their number is read back, once for each mask."""

from collections.abc import Hashable
from weakref import WeakKeyDictionary

from glarray._array import custom_kernels, host, lines, maps, primitives, views, writes
from glarray._array.core import ndarray
from glarray._array.scan import scan
from glarray._engine.flush import compute
from glarray._graph.dtypes import INT32
from glarray._graph.layout import Layout, dense
from glarray._graph.limits import GROUP_SIZE, MAX_INDEX
from glarray._graph.node import Node
from glarray._schedule.heuristics import COMPACTION_GROUPS, COMPACTION_TILES

_TILE = 16 * GROUP_SIZE

# For a mask's node, and each view of it, the positions. They are materialized, or they would keep
# their own key alive.
_found: WeakKeyDictionary[Node, dict[Hashable, tuple[Node, Layout]]] = WeakKeyDictionary()


def positions_of(mask: ndarray) -> ndarray:
    """The flat int32 positions at which a boolean array is true."""
    node, layout = mask._storage.node, mask._layout
    if not layout.size:
        return primitives.constant(0, INT32, (0,), layout.device)
    known = _found.setdefault(node, {})
    view = mask._offset, layout.size if layout.contiguous else layout
    if view not in known:
        flags = primitives.whole(node, layout)
        flags._offset = mask._offset
        positions, count = _by_tiles(flags) if _suits_tiles(layout) else _by_scanning(flags)
        if count:
            compute([positions._storage.node])
        else:
            positions = primitives.constant(0, INT32, (0,), layout.device)
        known[view] = positions._storage.node, dense(layout.device, INT32, (count,))
    return primitives.whole(*known[view])


def _suits_tiles(layout: Layout) -> bool:
    device, size = layout.device, layout.size
    return (
        custom_kernels.available(device)
        and size <= MAX_INDEX
        and device.limits.binds((size + 1) * INT32.itemsize)
    )


def _by_scanning(mask: ndarray) -> tuple[ndarray, int]:
    flags = lines.flat(mask)
    totals = scan("add", primitives.cast(flags, INT32), 0)
    count = host.read_back(totals[-1:])[0]
    positions = primitives.constant(0, INT32, (count,), mask.device)
    if count:
        spread = views.restrided(positions, flags.shape, (0,))
        places = maps.where(flags, totals - 1, -1)
        writes.scatter(spread, places, primitives.iota(flags.size, mask.device))
    return positions, count


def _by_tiles(mask: ndarray) -> tuple[ndarray, int]:
    """One group does all of a short mask. Those of a long one first count their own flags."""
    flags, size = primitives.copied(mask), mask.size
    if size <= COMPACTION_TILES * _TILE:
        positions = _launch(flags, length=size + 1, groups=1)
        compute([positions._storage.node])
        last = views.view(positions, dense(mask.device, INT32, ()), size)
        return positions, host.read_back(last)
    groups = min(-(-size // _TILE), COMPACTION_GROUPS)
    counts = _launch(flags, length=groups, groups=groups)
    count = sum(host.read_back(counts))
    return _launch(flags, counts, length=count, groups=groups), count


@custom_kernels.cached_launch
def _launch(flags: ndarray, *counts: ndarray, length: int, groups: int) -> ndarray:
    return custom_kernels.launch(
        "find_positions",
        [(flags, "uvec4"), *((array, "uint") for array in counts)],
        (INT32, (length,)),
        "uint",
        groups=groups,
        parameters={"SIZE": flags.size, "TILES": -(-flags.size // (groups * _TILE))},
        defines={"COUNTS": int(groups > 1 and not counts), "CARRIES": len(counts)},
    )
