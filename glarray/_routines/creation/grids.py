"""The objects that build arrays from what is written between square brackets."""

import math
from typing import Any, Generic, TypeVar, overload

import numpy as np

from glarray._array import convert
from glarray._array.core import ndarray
from glarray._engine.device import default_device
from glarray._routines.arguments import as_number, natural_dtype, with_rank
from glarray._routines.creation.from_data import as_common, asarray
from glarray._routines.creation.ranges import arange, linspace, meshgrid
from glarray._routines.manipulation.joining import concat, stack
from glarray._routines.manipulation.transposing import moveaxis

_Grids = TypeVar("_Grids")


def _bounds(span: slice) -> tuple[Any, Any, Any]:
    """Start, stop and step as numbers on the host. An imaginary step is a count of points."""
    start, stop, step = map(as_number, (span.start, span.stop, span.step))
    return 0 if start is None else start, stop, 1 if step is None else step


class _Grid(Generic[_Grids]):
    """`mgrid[...]` and `ogrid[...]` give the coordinates of a grid, from a slice for each axis.

    A slice `start:stop:step` counts as `arange` does. An imaginary step such as `5j` asks for that
    many points, with `stop` as the last.

    Returns
    -------
    ndarray or tuple of ndarray
        For one slice, a vector. For several, `mgrid` gives one array with the coordinates along
        axis `i` at index `i`, and `ogrid` gives an array for each axis, with length one along the
        others.

    Examples
    --------
    >>> np.mgrid[:2, 4:6].tolist()
    [[[0, 0], [1, 1]], [[4, 5], [4, 5]]]
    >>> [line.shape for line in np.ogrid[:2, 0:1:5j]]
    [(2, 1), (1, 5)]
    """

    def __init__(self, sparse: bool) -> None:
        self._sparse = sparse

    @overload
    def __getitem__(self, key: slice) -> ndarray: ...
    @overload
    def __getitem__(self, key: tuple[slice, ...]) -> _Grids: ...
    def __getitem__(self, key: slice | tuple[slice, ...]) -> Any:
        if isinstance(key, slice) and not np.iscomplexobj(key.step):
            return arange(*_bounds(key))
        spans = [_bounds(span) for span in (key if isinstance(key, tuple) else (key,))]
        dtype = natural_dtype(
            default_device(), 0, *(bound.real for span in spans for bound in span)
        )
        vectors = []
        for start, stop, step in spans:
            if np.iscomplexobj(step):
                count = int(abs(step))
                step = (stop - start) / max(count - 1, 1)
            else:
                count = math.ceil((stop - start) / step)
            vectors.append(asarray(arange(count, dtype=dtype) * step + start, dtype))
        if isinstance(key, slice):
            return vectors[0]
        grids = meshgrid(*vectors, copy=self._sparse, sparse=self._sparse, indexing="ij")
        return grids if self._sparse else stack(grids)


class _Joiner:
    """`r_[...]` and `c_[...]` join arrays, numbers and ranges into one array.

    `r_` joins along the first axis. `c_` joins along the last, with vectors as columns. A slice
    stands for `arange`, or for `linspace` if its step is an imaginary count such as `5j`.

    A string of up to three integers may come first. They are the axis to join along, the least
    number of axes, and the position that the axes of an item with fewer take among those. The
    default is "0,1,-1" for `r_` and "-1,2,0" for `c_`.

    Returns
    -------
    ndarray
        A new array, of the dtype that the items promote to.

    Notes
    -----
    NumPy's directives "r" and "c" raise `ValueError`, since there is no matrix class.

    Examples
    --------
    >>> np.r_[1:4, 0, [8, 9]]
    array([1, 2, 3, 0, 8, 9])
    >>> np.c_[[1, 2], [3, 4]].tolist()
    [[1, 3], [2, 4]]
    """

    def __init__(self, axis: int, rank: int, position: int) -> None:
        self._defaults = axis, rank, position

    def __getitem__(self, key: Any) -> ndarray:
        items = list(key) if isinstance(key, tuple) else [key]
        directed = items and isinstance(items[0], str)
        axis, rank, position = self._directed(items.pop(0)) if directed else self._defaults
        device = convert.device_of(*items)
        items = [_range(item) if isinstance(item, slice) else item for item in items]
        parts = []
        for x in as_common(device, *items):
            first = position if position >= 0 else position + rank - x.ndim + 1
            own = range(-x.ndim, 0) if x.ndim < rank else range(0)
            parts.append(moveaxis(with_rank(x, rank), own, range(first, first + len(own))))
        return concat(parts, axis)

    def _directed(self, directive: str) -> tuple[int, ...]:
        try:
            given = tuple(map(int, directive.split(",")))
        except ValueError:
            raise ValueError(
                f"unknown special directive {directive!r}; glarray has no matrix class"
            ) from None
        return (given + self._defaults[len(given) :])[:3]


def _range(span: slice) -> ndarray:
    start, stop, step = _bounds(span)
    return (
        linspace(start, stop, int(abs(step)))
        if np.iscomplexobj(step)
        else arange(start, stop, step)
    )


mgrid: _Grid[ndarray] = _Grid(sparse=False)
ogrid: _Grid[tuple[ndarray, ...]] = _Grid(sparse=True)
r_ = _Joiner(axis=0, rank=1, position=-1)
c_ = _Joiner(axis=-1, rank=2, position=0)
