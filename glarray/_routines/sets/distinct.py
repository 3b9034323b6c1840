"""The distinct elements of a vector, or rows of a matrix, found by sorting."""

from typing import NamedTuple

from glarray._array import compaction, convert, lines, maps, primitives, views, writes
from glarray._array.core import ndarray
from glarray._array.indices import known_below
from glarray._array.reductions import reduce
from glarray._array.scan import scan
from glarray._graph.dtypes import INT32, INT64
from glarray._routines.sorting.keys import are_equal, keys_of
from glarray._routines.sorting.order import order_by, sorted_along


class Requested(NamedTuple):
    indices: bool = False
    inverse: bool = False
    counts: bool = False


def distinct(x: ndarray, requested: Requested, equal_nan: bool = False) -> list[ndarray]:
    """The distinct values in order, then what else is requested. Reads back their number."""
    if x.ndim == 1 and not (requested.indices or requested.inverse):
        ordered = sorted_along(x, 0)
    else:
        order = _order_of_rows(x)
        ordered = lines.rows_at(x, order)
    is_new = ~repeats_previous(ordered, equal_nan)
    starts = compaction.positions_of(is_new)
    extras = []
    if requested.indices:
        extras.append(known_below(primitives.cast(lines.picked(order, starts), INT64), len(x)))
    if requested.inverse:
        inverse = primitives.constant(0, INT32, order.shape, x.device)
        ranks = scan("add", primitives.cast(is_new, INT32), 0) - 1
        writes.scatter(views.restrided(inverse, order.shape, (0,)), order, ranks)
        extras.append(known_below(primitives.cast(inverse, INT64), len(starts)))
    if requested.counts:
        end = primitives.constant(len(x), INT32, (1,), x.device)
        extras.append(convert.joined([starts, end], 0, INT32)[1:] - starts)
    return [lines.rows_at(ordered, starts), *(primitives.cast(extra, INT64) for extra in extras)]


def _order_of_rows(x: ndarray) -> ndarray:
    if not x.size:
        return lines.counting(len(x), x.device)
    columns = reversed(list(x.T)) if x.ndim == 2 else [x]
    return order_by((key for column in columns for key in keys_of(column)), 0)


def repeats_previous(x: ndarray, equal_nan: bool = False) -> ndarray:
    """Whether each element of a vector, or row of a matrix, equals the one before."""
    previous = primitives.rolled(x, (int(len(x) > 1),) + (0,) * (x.ndim - 1))
    same = are_equal(x, previous)
    if equal_nan and x.dtype.kind in "fc":
        same |= maps.unary("isnan", x) & maps.unary("isnan", previous)
    if x.ndim == 2:
        same = reduce("all", same, [1])
    return same & (lines.counting(len(x), x.device) > 0)
