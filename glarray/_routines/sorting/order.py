"""Stable sorting, and searching what is sorted.

An order comes from sorting records: 64-bit integers with a word of the key above the position. No
two are equal, so any way to sort them is stable. Longer keys take a sort for each word.
"""

from collections.abc import Callable, Iterable, Iterator

from glarray._array import custom_kernels, lines, maps, primitives, slabs
from glarray._array.core import ndarray
from glarray._engine.flush import compute
from glarray._graph.dtypes import FLOAT32, INT32, UINT32, UINT64
from glarray._routines.heuristics import SEARCH_STEPS, SHORT_ROW
from glarray._routines.sorting.kernels import radix_sort, sort_short_rows
from glarray._routines.sorting.keys import flipped_bits, keys_of, precedes


def sorted_along(x: ndarray, axis: int, descending: bool = False) -> ndarray:
    """A sorted copy of `x`, with every bit of each element kept."""
    return _line_by_line(lambda slab: _sorted(slab, axis, descending), x, axis)


def order_along(x: ndarray, axis: int, descending: bool = False) -> ndarray:
    """The int32 positions that sort `x` stably."""
    return _line_by_line(lambda slab: order_by(keys_of(slab, descending), axis), x, axis)


def _line_by_line(function: Callable[[ndarray], ndarray], x: ndarray, axis: int) -> ndarray:
    return slabs.across((other for other in range(x.ndim) if other != axis), function, x)


def _sorted(x: ndarray, axis: int, descending: bool) -> ndarray:
    if not x.size or x.shape[axis] == 1:
        return primitives.copied(x)
    if x.dtype.kind == "c" or x.shape[axis] <= SHORT_ROW or not custom_kernels.available(x.device):
        return lines.picked(x, order_by(keys_of(x, descending), axis), axis)
    # A radix sort can move the elements themselves, with no positions beside them.
    rows = lines.moved(x, axis, x.ndim - 1)
    if x.itemsize < 4:
        rows = primitives.cast(rows, FLOAT32 if x.dtype.kind == "f" else INT32)
    keyed = rows.dtype if x.dtype.kind == "f" else x.dtype
    rows = radix_sort(rows, range(8 * keyed.itemsize), flipped_bits(keyed, descending))
    return primitives.cast(lines.moved(rows, x.ndim - 1, axis), x.dtype)


def order_by(keys: Iterable[ndarray], axis: int) -> ndarray:
    """The int32 positions that sort unsigned keys of one shape, the least significant first."""
    order = None
    for word, bits in _words(keys):
        rows = lines.moved(word, axis, word.ndim - 1)
        last = rows.ndim - 1
        if not rows.size or rows.shape[last] == 1:
            return primitives.constant(0, INT32, word.shape, word.device)
        if order is None:
            order = _order_by_word(rows, bits)
        else:
            refined = _order_by_word(lines.picked(rows, order, last), bits)
            order = lines.picked(order, refined, last)
    assert order is not None
    return primitives.copied(lines.moved(order, order.ndim - 1, axis))


def _words(keys: Iterable[ndarray]) -> Iterator[tuple[ndarray, int]]:
    for key in keys:
        yield primitives.cast(key, UINT32), min(8 * key.itemsize, 32)
        if key.dtype == UINT64:
            yield primitives.cast(key >> 32, UINT32), 32


def _order_by_word(rows: ndarray, bits: int) -> ndarray:
    positions = primitives.iota(rows.shape[-1], rows.device)
    records = primitives.cast(rows, UINT64) << 32 | positions
    if not custom_kernels.available(rows.device):
        records = _by_network(records)
    elif rows.shape[-1] <= SHORT_ROW:
        records = sort_short_rows(records)
    else:
        records = radix_sort(records, range(32, 32 + bits))
    return primitives.cast(records, INT32)


def _by_network(records: ndarray) -> ndarray:
    """A bitonic network along the last axis, in which every step is the same kernel."""
    for level in range((records.shape[-1] - 1).bit_length()):
        # Each merge starts by mirroring, so that every exchange puts the smaller record first.
        for mask in [(2 << level) - 1, *(1 << bit for bit in reversed(range(level)))]:
            compute([records._storage.node])  # step by step, so that one plan serves them all
            records = _exchanged(records, mask)
    return records


def _exchanged(records: ndarray, mask: int) -> ndarray:
    length = records.shape[-1]
    place = lines.counting(length, records.device)
    partner = maps.where(place ^ mask < length, place ^ mask, place)
    other = primitives.gather(records, partner - place)
    return maps.where((other < records) == (place < partner), other, records)


def count_before(ordered: ndarray, values: ndarray, or_equal: bool = False) -> ndarray:
    """For each value, how many of a sorted vector of its dtype sort before it, as int32."""
    found = primitives.constant(0, INT32, values.shape, values.device)
    if not ordered.size:
        return found
    table, sought = keys_of(ordered), keys_of(values)
    candidates = ordered.size + 1
    steps = ordered.size.bit_length()
    for _ in range(steps + -steps % SEARCH_STEPS):
        half = candidates // 2
        probe = found + max(half - 1, 0)
        seen = [lines.picked(key, probe) for key in table]
        found = maps.where(precedes(seen, sought, or_equal), found + half, found)
        candidates -= half
    return found
