"""Counting keys, or adding up their weights."""

from glarray._array import custom_kernels, lines, maps, primitives, views, writes
from glarray._array.core import ndarray
from glarray._array.reductions import reduce
from glarray._array.scaling import summed_in_range
from glarray._graph.dtypes import INT64, UINT32
from glarray._routines import heuristics
from glarray._routines.ufuncs.segments import reduce_by_key


def tally(keys: ndarray, bins: int, weights: ndarray | None = None) -> ndarray:
    """For each bin, how many of a vector of valid int32 keys name it, or the sum of their weights.

    Weights are added in a fixed order, so every run gives the same result.
    """
    if weights is None:
        count = _count_atomically if custom_kernels.available(keys.device) else _count_in_order
        return primitives.cast(count(keys, bins), INT64)
    if bins <= heuristics.FEW_BINS:
        own = keys == lines.counting(bins, keys.device, trailing=1)
        return summed_in_range(lambda w: reduce("sum", maps.where(own, w, 0), [1]), weights)
    nothing = primitives.constant(0, weights.dtype, (bins,), keys.device)
    return reduce_by_key("add", keys, weights, nothing)


def _count_in_order(keys: ndarray, bins: int) -> ndarray:
    return tally(keys, bins, primitives.constant(1, UINT32, keys.shape, keys.device))


def _count_atomically(keys: ndarray, bins: int) -> ndarray:
    room = min(heuristics.MOST_COUNTERS, keys.size) // max(bins, 1)
    room = min(room, heuristics.MOST_COUNTER_COPIES)
    copies = 1 << max(room.bit_length() - 1, 0)
    counters = primitives.constant(0, UINT32, (copies, bins), keys.device)
    offsets = (lines.counting(keys.size, keys.device) & (copies - 1)) * bins + keys
    one = primitives.constant(1, UINT32, (), keys.device)
    writes.scatter(views.restrided(counters, keys.shape, (0,)), offsets, one, combine="add")
    return reduce("sum", counters, [0])
