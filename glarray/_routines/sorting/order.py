"""Stable sorting.

An order comes from sorting records: 64-bit integers with a word of the key above the position. No
two are equal, so any way to sort them is stable. Longer keys take a sort for each word, unless the
highest bits in which they differ nearly decide the order.
"""

from collections.abc import Callable, Iterable
from functools import partial

from glarray._array import custom_kernels, lines, maps, primitives, slabs
from glarray._array.core import ndarray
from glarray._engine.flush import compute
from glarray._graph.dtypes import INT32, UINT32, UINT64
from glarray._graph.limits import MAX_INDEX
from glarray._routines import heuristics
from glarray._routines.sorting import kernels
from glarray._routines.sorting.extremes import extremes, integer_range
from glarray._routines.sorting.keys import flipped_bits, keys_of
from glarray._routines.sorting.merging import sorted_by_slabs


def sorted_along(x: ndarray, axis: int, descending: bool = False) -> ndarray:
    """A sorted copy of `x`, with every bit of each element kept."""
    if not x.size or x.shape[axis] == 1:
        return primitives.copied(x)
    return line_by_line(partial(_sorted, descending=descending), x, axis)


def order_along(x: ndarray, axis: int, descending: bool = False) -> ndarray:
    """The int32 positions that sort `x` stably."""
    return line_by_line(partial(_order, descending=descending), x, axis)


def line_by_line(function: Callable[[ndarray], ndarray], x: ndarray, axis: int) -> ndarray:
    """A function of rows, applied along an axis, and to fewer rows at a time if it has to be."""
    last = x.ndim - 1
    if axis == last:
        return slabs.across(range(last), function, x)
    rows = slabs.across(range(last), function, lines.moved(x, axis, last))
    return primitives.copied(lines.moved(rows, last, axis))


def _is_short(rows: ndarray) -> bool:
    """Whether the kernel for short rows takes these."""
    is_real = rows.dtype.kind != "c" and rows.size > 0
    return (
        is_real and rows.shape[-1] <= heuristics.SHORT_ROW and custom_kernels.available(rows.device)
    )


def _is_one_long_line(rows: ndarray, itemsize: int) -> bool:
    """Whether there is just one row, which no binding holds with so many bytes to an element."""
    return rows.size == rows.shape[-1] and not rows.device.limits.binds(rows.size * itemsize)


def _sorted(rows: ndarray, descending: bool) -> ndarray:
    dtype, is_custom = rows.dtype, custom_kernels.available(rows.device)
    if dtype.kind == "c" or not is_custom:
        return lines.picked(rows, _order(rows, descending), rows.ndim - 1)
    if _is_one_long_line(rows, max(dtype.itemsize, 4)):
        return _by_slabs(rows, partial(_sorted, descending=descending), descending)
    wide = kernels.widened(rows)
    if _is_short(rows):
        flip = flipped_bits(wide.dtype, descending)
        return primitives.as_type(kernels.sort_short_rows(wide, flip=flip, positions=False), dtype)
    if dtype.kind in "iu" and _is_worth_measuring(wide):
        lowest, highest = integer_range(wide)
        bits = (highest - lowest).bit_length()
        if bits <= 32:
            flip = flipped_bits(UINT32, descending)
            narrow = kernels.radix_sort(primitives.cast(wide - lowest, UINT32), range(bits), flip)
            return primitives.cast(narrow, dtype) + lowest
    # A radix sort can move the elements themselves, with no positions beside them.
    keyed = wide.dtype if dtype.kind == "f" else dtype
    wide = kernels.radix_sort(wide, range(8 * keyed.itemsize), flipped_bits(keyed, descending))
    return primitives.as_type(wide, dtype)


def _by_slabs(line: ndarray, sort: Callable[[ndarray], ndarray], descending: bool) -> ndarray:
    merged = sorted_by_slabs(lines.flat(line), sort, partial(_order, descending=False), descending)
    return primitives.reshaped(merged, line.shape)


def _is_worth_measuring(keys: ndarray) -> bool:
    """Whether to wait for their range, which may well spare half of the passes."""
    is_large = keys.itemsize == 8 and keys.size >= heuristics.MEASURED_KEYS
    return is_large and keys.device.limits.binds(keys.nbytes)


def _order(rows: ndarray, descending: bool) -> ndarray:
    if _is_short(rows):
        wide = kernels.widened(rows)
        return kernels.sort_short_rows(
            wide, flip=flipped_bits(wide.dtype, descending), positions=True
        )
    return _refined(None, keys_of(rows, descending))


def order_by(keys: Iterable[ndarray], axis: int) -> ndarray:
    """The int32 positions that sort unsigned keys of one shape, the least significant first."""
    order = _refined(None, (lines.moved(key, axis, key.ndim - 1) for key in keys))
    return primitives.copied(lines.moved(order, order.ndim - 1, axis))


def sorted_with_order(keys: ndarray, end: int) -> tuple[ndarray, ndarray]:
    """A vector of int32 in `range(end)`, sorted stably, and the positions that sort it."""
    if keys.size <= heuristics.SHORT_ROW:
        order = order_along(keys, 0)
        return lines.picked(keys, order), order
    records = _sorted_records(keys, (end - 1).bit_length())
    return primitives.cast(records >> 32, INT32), primitives.cast(records, INT32)


def order_of_random(keys: ndarray, axis: int) -> ndarray:
    """`order_along` for random uint64, of which too many to order never share a high word."""

    def order(rows: ndarray) -> ndarray:
        is_long = rows.shape[-1] > heuristics.SHORT_ROW and rows.device.limits.binds(rows.nbytes)
        if is_long and rows.size and custom_kernels.available(rows.device):
            return _by_high_bits(rows, 0, 32)
        return _order(rows, descending=False)

    return line_by_line(order, keys, axis)


def _refined(order: ndarray | None, keys: Iterable[ndarray]) -> ndarray:
    """An order of each row, if there is one yet, sorted again by each of these in turn."""
    for key in keys:
        if order is None:
            order = _order_by_key(key)
        else:
            last = key.ndim - 1
            order = lines.picked(order, _order_by_key(lines.picked(key, order, last)), last)
    assert order is not None
    return order


def _order_by_key(rows: ndarray) -> ndarray:
    if not rows.size or rows.shape[-1] == 1:
        return primitives.constant(0, INT32, rows.shape, rows.device)
    if rows.shape[-1] > MAX_INDEX:
        raise MemoryError(f"a line whose order is needed has at most {MAX_INDEX:,} elements")
    if rows.size > rows.shape[-1] and not rows.device.limits.binds(rows.size * UINT64.itemsize):
        return slabs.across(range(rows.ndim - 1), _order_within_reach, rows)
    return _order_within_reach(rows)


def _order_within_reach(rows: ndarray) -> ndarray:
    if rows.size > rows.shape[-1]:
        rows.device.limits.check_reach(rows.size * UINT64.itemsize)
    if _is_short(rows):
        return _order(rows, descending=False)
    bits = 8 * rows.itemsize
    if custom_kernels.available(rows.device) and _is_worth_measuring(rows):
        lowest, highest = integer_range(rows)
        bits = (highest - lowest).bit_length()
        if bits > 32:
            if rows.shape[-1] > heuristics.LONGEST_GATHERED_LINE:
                return _without_gathers(rows - lowest, bits)
            order = _by_high_bits(rows, lowest, bits - 32)
            if extremes(order)[0] >= 0:
                return order
        rows = rows - lowest
    if bits <= 32:
        return primitives.cast(_sorted_records(rows, bits), INT32)
    last = rows.ndim - 1
    order = primitives.cast(_sorted_records(rows, 32), INT32)
    highs = lines.picked(primitives.cast(rows >> 32, UINT32), order, last)
    return lines.picked(order, primitives.cast(_sorted_records(highs, bits - 32), INT32), last)


def _by_high_bits(rows: ndarray, lowest: int, shift: int) -> ndarray:
    """The order of uint64 keys whose range has 32 bits above `shift`. It holds a -1 if it fails."""
    records = _sorted_records((rows - lowest) >> shift, 32)
    return kernels.order_ties(records, primitives.cast(rows - lowest, UINT32))


def _without_gathers(rows: ndarray, bits: int) -> ndarray:
    """The order of uint64 keys. Two stable sorts by the low words move their records alike."""
    positions = primitives.cast(_sorted_records(rows, 32), UINT32)
    highs = _by_high_word(rows << 32 | rows >> 32, 32)
    return primitives.cast(_by_high_word(highs << 32 | positions, bits - 32), INT32)


def _sorted_records(rows: ndarray, bits: int) -> ndarray:
    """For keys of which only so many of the lowest 32 bits count."""
    positions = primitives.iota(rows.shape[-1], rows.device)
    return _by_high_word(primitives.as_type(rows, UINT64) << 32 | positions, bits)


def _by_high_word(records: ndarray, bits: int) -> ndarray:
    if _is_one_long_line(records, records.itemsize):
        return _by_slabs(records, partial(_by_high_word, bits=bits), descending=False)
    if not custom_kernels.available(records.device):
        return _by_network(records)
    return kernels.radix_sort(records, range(32, 32 + bits))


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
