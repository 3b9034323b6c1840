"""Searching functions. The reductions among them are in `statistics`."""

from glarray._api._arguments import ArrayLike
from glarray._array import convert, maps, primitives, selection
from glarray._array.core import ndarray
from glarray._graph.dtypes import BOOL, INT64

__all__ = ["nonzero", "where"]


def where(condition: ArrayLike, x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1` where `condition` holds and `x2` elsewhere."""
    return maps.where(condition, x1, x2)


def nonzero(x: ArrayLike, /) -> tuple[ndarray, ...]:
    """The indices of the elements that are not zero: an array for each axis, in C order."""
    x = convert.as_array(x)
    if not x.ndim:
        raise ValueError("Calling nonzero on 0d arrays is not allowed.")
    positions = selection.positions_of(primitives.cast(x, BOOL))
    indices = []
    for extent in reversed(x.shape[1:]):
        positions, index = divmod(positions, extent)
        indices.append(index)
    return tuple(primitives.cast(index, INT64) for index in [positions, *reversed(indices)])
