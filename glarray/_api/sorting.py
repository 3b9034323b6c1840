"""Sorting functions. Every sort is stable, whichever kind is asked for."""

import numpy as np

from glarray._algorithms.sorting import order_along, sorted_along
from glarray._api._arguments import ArrayLike, as_axis
from glarray._array import convert, lines, primitives
from glarray._array.core import ndarray
from glarray._graph.dtypes import INT64

__all__ = ["argsort", "sort"]


def sort(
    a: ArrayLike,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
) -> ndarray:
    """A copy sorted along an axis, or flattened and sorted. NaNs come last in either direction."""
    _check_options(kind, order, stable)
    return sorted_along(*along(convert.as_array(a), axis), bool(descending))


def argsort(
    a: ArrayLike,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
) -> ndarray:
    """The indices that sort along an axis. Equal elements keep their order in either direction."""
    _check_options(kind, order, stable)
    x = convert.as_array(a)
    x, axis = along(x if x.ndim else lines.flat(x), axis)
    return primitives.cast(order_along(x, axis, bool(descending)), INT64)


def along(x: ndarray, axis: int | None) -> tuple[ndarray, int]:
    """An array and a valid axis of it. None stands for the flattened array."""
    return (lines.flat(x), 0) if axis is None else (x, as_axis(axis, x.ndim))


def _check_options(*options: object) -> None:
    """They change nothing here, so NumPy is only asked whether it takes them."""
    keywords: dict[str, object] = dict(zip(("kind", "order", "stable"), options, strict=True))
    np.empty(0).sort(**keywords)  # type: ignore[arg-type]
