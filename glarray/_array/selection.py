"""Running totals of flags, and the positions of those that are set."""

from glarray._array import host, maps, primitives, views, writes
from glarray._array.core import ndarray
from glarray._array.folds import fold
from glarray._graph.dtypes import INT32

_BLOCK = 16


def _totals_before(x: ndarray) -> ndarray:
    """For each element of a vector, the int32 sum of those before it."""
    blocks = -(-x.size // _BLOCK)
    zeros = primitives.constant(0, x.dtype, (blocks * _BLOCK,), x.device)
    rows = primitives.reshaped(primitives.overlay(zeros, x, (0,)), (blocks, 1, _BLOCK))
    columns = primitives.iota(_BLOCK, x.device)
    earlier = maps.binary("less", columns, primitives.reshaped(columns, (_BLOCK, 1)))
    totals = fold("sum", maps.binary("multiply", rows, earlier), [2], INT32)
    if blocks > 1:
        carries = _totals_before(fold("sum", rows, [1, 2], INT32))
        totals = maps.binary("add", totals, primitives.reshaped(carries, (blocks, 1)))
    return views.sliced(primitives.reshaped(totals, (totals.size,)), 0, 0, x.size)


def positions_of(mask: ndarray) -> ndarray:
    """The flat int32 positions at which a boolean array is true. Reads back their number."""
    flags = primitives.reshaped(mask, (mask.size,))
    count = host.read_back(fold("sum", flags, None, INT32))
    positions = primitives.constant(0, INT32, (count,), mask.device)
    if count:
        places = maps.where(flags, _totals_before(flags), -1)
        spread = views.restrided(positions, flags.shape, (0,))
        writes.scatter(spread, places, primitives.iota(flags.size, mask.device))
    return positions
