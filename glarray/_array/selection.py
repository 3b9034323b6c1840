"""The positions at which a mask is set."""

from glarray._array import host, lines, maps, primitives, views, writes
from glarray._array.core import ndarray
from glarray._array.scan import scan
from glarray._graph.dtypes import INT32


def positions_of(mask: ndarray) -> ndarray:
    """The flat int32 positions at which a boolean array is true. Reads back their number."""
    flags = lines.flat(mask)
    totals = scan("add", primitives.cast(flags, INT32), 0)
    count = host.read_back(totals[-1:])[0] if flags.size else 0
    positions = primitives.constant(0, INT32, (count,), mask.device)
    if count:
        spread = views.restrided(positions, flags.shape, (0,))
        places = maps.where(flags, totals - 1, -1)
        writes.scatter(spread, places, primitives.iota(flags.size, mask.device))
    return positions
