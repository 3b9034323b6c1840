"""Walking over an array's elements, and `flat`."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from glarray._array import convert, host, primitives, views, writes
from glarray._array.core import SCALAR, array_of, ndarray
from glarray._graph.layout import dense
from glarray._graph.node import cell_of


def elements(x: ndarray) -> Iterator[ndarray]:
    """Each element in C order, as it is when its turn comes.

    They stay on the device. The first to be read downloads the array for all of them.
    """
    layout = dense(x.device, x.dtype, ())
    mirror: host.Mirror | None = host.Mirror(x)
    seen = x._storage.node
    for position, offset in enumerate(_offsets(x)):
        if x._storage.node is not seen:
            # A loop that writes at every step must not download everything at every step.
            mirror, seen = None, x._storage.node
            yield primitives.as_scalar(primitives.copied(array_of(cell_of(seen), layout, offset)))
        else:
            mirror = mirror or host.Mirror(x)
            yield array_of(host.Mirrored(seen, mirror, position), layout, offset, SCALAR)


def _offsets(x: ndarray) -> Iterator[int]:
    *outer, (length, step) = list(zip(x.shape, x._layout.strides, strict=True)) or [(1, 0)]
    for moves in itertools.product(*([i * stride for i in range(n)] for n, stride in outer)):
        start = x._offset + sum(moves)
        yield from itertools.islice(itertools.count(start, step), length)


class flatiter:
    """`x.flat`: an iterator over the elements in C order, which can be indexed as a vector."""

    __slots__ = ("_elements", "base", "index")

    def __init__(self, base: ndarray) -> None:
        self.base = base
        self.index = 0
        self._elements = elements(base)

    @property
    def coords(self) -> tuple[int, ...]:
        """The indices of the next element."""
        return tuple(map(int, np.unravel_index(self.index, self.base.shape)))

    def copy(self) -> ndarray:
        """The elements as a new vector."""
        return primitives.copied(self._vector())

    def __iter__(self) -> "flatiter":
        return self

    def __next__(self) -> ndarray:
        element = next(self._elements)
        self.index += 1
        return element

    def __len__(self) -> int:
        return self.base.size

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return self._vector().__array__(dtype, copy)

    def __getitem__(self, key: Any) -> ndarray:
        return self._vector()[key].copy()

    def __setitem__(self, key: Any, value: Any) -> None:
        writes.check_writable(self.base)
        vector = self._vector()
        values = convert.as_array(value, vector.device, vector.dtype)
        if values.size:
            vector[key] = _cycled(values, vector[key].shape if values.size > 1 else ())
        if vector._storage is not self.base._storage:
            writes.assign(self.base, primitives.reshaped(vector, self.base.shape))

    def _vector(self) -> ndarray:
        return primitives.reshaped(self.base, (self.base.size,))


def _cycled(values: ndarray, shape: tuple[int, ...]) -> ndarray:
    """The values over and over, as far as it takes to fill `shape`."""
    if values.size > 1 and not shape:
        raise ValueError("Error setting single item of array.")
    count = int(np.prod(shape))
    rounds = views.broadcast(values, (-(-count // values.size), *values.shape))
    return primitives.reshaped(primitives.reshaped(rounds, (rounds.size,))[:count], shape)
