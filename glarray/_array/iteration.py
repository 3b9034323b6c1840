"""Walking over an array's elements, and `flat`."""

import itertools
from collections.abc import Iterator
from typing import Any
from weakref import ref

import numpy as np

from glarray._array import convert, host, lines, primitives, views, writes
from glarray._array.core import SCALAR, array_of, ndarray
from glarray._engine import known
from glarray._graph.layout import dense
from glarray._graph.node import cell_of
from glarray._schedule import heuristics


def elements(x: ndarray) -> Iterator[ndarray]:
    """Each element in C order, with the value that it has when it is reached.

    Those that the host does not know stay on the device, as views of a copy of their block, so they
    do not keep all of a large array alive. The first of a block to be read downloads all of it.
    """
    dtype = x.dtype
    layout, length = dense(x.device, dtype, ()), heuristics.HOST_BLOCK_BYTES // x.itemsize
    seen, block, first, end = ref(x._storage.node), None, 0, 0
    for position, offset in enumerate(_offsets(x)):
        if x._storage.node is not seen() or known.element(x._storage.node, dtype, offset):
            # A loop that writes at every step must not download a block at every step.
            seen, block = ref(x._storage.node), None
            yield primitives.element(x._storage.node, layout, offset)
            continue
        if block is None or position >= end:
            first, end = position, min(position + length, x.size)
            block = primitives.copied(views.sliced(lines.flat(x), 0, first, end))._storage.node
            known.is_read_again(block, dtype, 0)  # so the first read is not of one element alone
        if known.element(block, dtype, position - first):
            yield primitives.element(block, layout, position - first)
        else:
            yield array_of(cell_of(block), layout, position - first, SCALAR)


def _offsets(x: ndarray) -> Iterator[int]:
    *outer, (length, step) = list(zip(x.shape, x._layout.strides, strict=True)) or [(1, 0)]
    for moves in itertools.product(*([i * stride for i in range(n)] for n, stride in outer)):
        start = x._offset + sum(moves)
        yield from itertools.islice(itertools.count(start, step), length)


class flatiter(host.DeviceIterator):
    """`x.flat`: an iterator over the elements in C order, which can be indexed as a vector."""

    __slots__ = ("_elements", "index")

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
        writes.atomically(_write_flat, self.base, key, value)

    def _vector(self) -> ndarray:
        return primitives.reshaped(self.base, (self.base.size,))


def _write_flat(x: ndarray, key: Any, value: Any) -> None:
    vector, values = lines.flat(x), convert.as_array(value, x.device, x.dtype)
    if values.size:
        vector[key] = _cycled(values, vector[key].shape if values.size > 1 else ())
    if vector._storage is not x._storage:
        writes.assign(x, primitives.reshaped(vector, x.shape))


def _cycled(values: ndarray, shape: tuple[int, ...]) -> ndarray:
    """The values over and over, as far as it takes to fill `shape`."""
    if values.size > 1 and not shape:
        raise ValueError("Error setting single item of array.")
    count = int(np.prod(shape))
    rounds = views.broadcast(values, (-(-count // values.size), *values.shape))
    return primitives.reshaped(primitives.reshaped(rounds, (rounds.size,))[:count], shape)
