"""Direct kernels: one expression tree as a `KernelSpec`, with no analysis of its sizes.

`_engine/trace.py` describes a tree by a key, which picks the kernel, and by words, which are its
parameters. This module reads a key in the order in which that one writes it, and so numbers the
parameters alike. Each method says which tokens and which words it takes.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from glarray._graph import spec
from glarray._graph.dtypes import BOOL, INT64, UINT32, DType
from glarray._graph.functions import REDUCERS
from glarray._graph.limits import Limits
from glarray._graph.ops import Gather, Map, Overlay, Reduce, Roll, Scatter, Update
from glarray._graph.spec import KernelSpec, Parameter, Value
from glarray._schedule.addressing import Builder

# How an operand is read. Integers hash much sooner than the members of an enum.
SCALAR, COUNT, LOAD, INLINE, INLINE_VIEW = range(5)


class _Point(NamedTuple):
    """An element of a node, by its coordinates and, where it is at hand, its flat position."""

    coordinates: Sequence[Value]
    position: Value | None


def store_lanes(dtype: DType, limits: Limits) -> int:
    """Elements that one invocation stores: whole words, or a whole texel."""
    return max((4 if limits.cooperative else 16) // dtype.itemsize, 1)


def lower_direct(key: Sequence[Hashable], words: int, limits: Limits) -> KernelSpec:
    """The scalars' bits follow so many other words."""
    return _Reader(iter(key), words, limits).kernel()


class _Reader:
    def __init__(self, tokens: Iterator[Any], words: int, limits: Limits) -> None:
        self._token = tokens.__next__
        self._limits = limits
        self._builder = Builder()
        self._add = self._builder.add
        self._word, self._scalar_word = 1, words
        self._inputs: list[Parameter] = []
        self._inner: list[spec.LoopSpec] = []

    def kernel(self) -> KernelSpec:
        """Tokens: lanes, how it stores, dtype, rank. Words: the size, then the point's."""
        lanes, kind, dtype = self._token(), self._token(), self._token()
        outer, start = spec.LoopSpec(self._words(1), lanes), self._add(spec.Start(0))
        position = self._position(0, lanes)
        point = self._point(position, self._token())
        if kind is None:
            value = self._node(point, dtype)
            shares_rows = any(loop.threads_per_row for loop in self._inner)
            store = spec.Store(dtype, value, 0, start, chunked=not shares_rows)
        else:
            store = self._write(kind, point, dtype)
        builder = self._builder
        return KernelSpec(
            tuple(builder.instructions),
            (outer, *self._inner),
            (store,),
            tuple(self._inputs),
            None,
            self._scalar_word,
            tuple(builder.routines),
        )

    def _write(self, op: Update | Scatter, point: _Point, dtype: DType) -> spec.Store:
        """The target's address and the value; for a scatter, the offsets and a word of bound."""
        address, value = self._address(point), self._operand(point, dtype)
        if isinstance(op, Update):
            return spec.Store(dtype, value, 0, address, False)
        address = self._sum(address, self._operand(point, UINT32))
        return spec.Store(dtype, value, 0, address, False, None, self._words(1), op.combine)

    def _node(self, point: _Point, dtype: DType) -> Value:
        op = self._token()
        if isinstance(op, Map):
            arguments = tuple(self._operand(point, takes) for takes in op.takes)
            return self._builder.apply(op, dtype, arguments)
        return _READERS[op](self, point, dtype)

    def _reduce(self, point: _Point, dtype: DType) -> Value:
        """Tokens: name, dtype, lanes, whether threads share a row, the kept and reduced ranks.

        Words: length, span, log2 of the threads, and those of the two points. One scalar.
        """
        name, combined, lanes, shares_rows = (self._token() for _ in range(4))
        length, span, threads = (self._words(1) for _ in range(3))
        unrolled = not self._limits.software
        self._inner.append(
            spec.LoopSpec(length, lanes, False, span, threads if shares_rows else None, unrolled)
        )
        assert point.position is not None
        outer = list(self._point(point.position, self._token() + 1).coordinates)
        partial = outer.pop(-1 if shares_rows else 0)
        inner = self._point(self._position(1, lanes), self._token()).coordinates
        identity, begin = self._scalar(combined), self._add(spec.Linear(((partial, span),), 0))
        operand = self._operand(_Point([*outer, *inner], None), combined)
        function = REDUCERS[name].function
        result = self._add(spec.Reduction(combined, function, 1, operand, identity, begin))
        return self._builder.cast(result, UINT32, INT64) if name.startswith("arg") else result

    def _gather(self, point: _Point, dtype: DType) -> Value:
        """The source's address, the offsets, and the source's array."""
        address = self._sum(self._address(point), self._operand(point, UINT32))
        return self._add(spec.Load(dtype, self._array(), address))

    def _roll(self, point: _Point, dtype: DType) -> Value:
        """Words, for each axis: what to add, and the extent. Then the operand."""
        coordinates = [
            self._add(spec.Wrap(self._shifted(coordinate), self._words(1)))
            for coordinate in point.coordinates
        ]
        return self._operand(_Point(coordinates, None), dtype)

    def _overlay(self, point: _Point, dtype: DType) -> Value:
        """The background; words, for each axis: minus the start, and the extent; the value."""
        background = self._operand(point, dtype)
        box = [(self._shifted(coordinate), self._words(1)) for coordinate in point.coordinates]
        value = self._operand(_Point([coordinate for coordinate, _ in box], None), dtype)
        for coordinate, extent in box:
            arguments = self._add(spec.Within(coordinate, extent)), value, background
            value = self._add(spec.Apply(dtype, "where", arguments, (BOOL, dtype, dtype)))
        return value

    def _operand(self, point: _Point, wanted: DType) -> Value:
        """Tokens: how it is read, and its dtype. Then its address, if it needs one."""
        how, dtype = self._token(), self._token()
        if how == SCALAR:
            value = self._scalar(dtype)
        elif how == INLINE:
            value = self._node(point, dtype)
        else:
            value = self._address(point)
            if how == LOAD:
                value = self._add(spec.Load(dtype, self._array(), value))
            elif how == INLINE_VIEW:
                value = self._node(self._point(value, self._token()), dtype)
        return self._builder.cast(value, dtype, wanted)

    def _address(self, point: _Point) -> Value:
        """A token: whether it is flat. Words: the offset, and unless it is flat, the strides."""
        flat, offset = self._token(), self._words(1)
        if flat:
            assert point.position is not None
            return self._add(spec.Linear(((point.position, None),), offset))
        terms = tuple((coordinate, self._words(1)) for coordinate in point.coordinates)
        return self._add(spec.Linear(terms, offset))

    def _array(self) -> int:
        """A token: its number. A word, the first time: its size."""
        number = self._token()
        if number == len(self._inputs):
            self._inputs.append(self._words(1))
        return number

    def _point(self, position: Value, rank: int) -> _Point:
        """Words, for each axis from the last to the second: its divisor, and minus its extent."""
        coordinates, rest = [], position
        for _ in range(rank - 1):
            quotient = self._add(spec.Quotient(rest, self._words(2)))
            coordinates.append(
                self._add(spec.Linear(((rest, None), (quotient, self._words(1))), 0))
            )
            rest = quotient
        return _Point([rest, *reversed(coordinates)][:rank], position)

    def _position(self, loop: int, lanes: int) -> Value:
        start = self._add(spec.Start(loop))
        return self._sum(start, self._add(spec.Lane(loop))) if lanes > 1 else start

    def _sum(self, a: Value, b: Value) -> Value:
        return self._add(spec.Linear(((a, None), (b, None)), 0))

    def _shifted(self, coordinate: Value) -> Value:
        return self._add(spec.Linear(((coordinate, None),), self._words(1)))

    def _words(self, count: int) -> Parameter:
        self._word += count
        return self._word - count

    def _scalar(self, dtype: DType) -> Value:
        first = self._scalar_word
        self._scalar_word += -(-dtype.itemsize // 4)
        return self._add(spec.Scalar(dtype, first))


_READERS = {
    Reduce: _Reader._reduce,
    Gather: _Reader._gather,
    Roll: _Reader._roll,
    Overlay: _Reader._overlay,
}
