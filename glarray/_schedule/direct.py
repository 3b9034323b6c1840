"""Direct kernels: one expression tree as a `KernelSpec`, with no analysis of its sizes.

A tree is described by a key, which picks the kernel, and by parameters. `describe` gives both for
one node. `_engine/trace.py` joins those of a tree, and `lower_direct` reads its key back.

    key         for each node, parents first: its `Pattern`, and for each input how it is read
    parameters  zero; the positions; each node's offsets; each array's size; then, in the order of
                the key, each node's words from `describe`, and the bits of each scalar
"""

import math
import struct
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from glarray._graph import spec
from glarray._graph.dtypes import BOOL, INTP, UINT32, DType, words_of
from glarray._graph.functions import REDUCERS, identity_of
from glarray._graph.layout import CACHE_SIZE, Shape
from glarray._graph.limits import Limits
from glarray._graph.ops import (
    CustomKernel,
    Gather,
    Map,
    OpSignature,
    Overlay,
    Reduce,
    Roll,
    Scatter,
    Update,
)
from glarray._graph.spec import KernelSpec, Parameter, Value
from glarray._schedule import heuristics
from glarray._schedule.addressing import Builder

# How an input is read, unless it is loaded: then the key has the number of its array.
SCALAR, COUNT, INLINE, INLINE_VIEW = range(-4, 0)


class _Reduction(NamedTuple):
    name: str
    dtype: DType
    rank: int
    lanes: int | None
    """None if one thread has each row."""


class Pattern:
    """What a node adds to a kernel's code. Each structure has one, which hashes quickly."""

    def __init__(self, op: Any, immediate: int | None, dtype: DType, rank: int, *operands: Any):
        """`operands` alternates each one's dtype with its rank, which is negative if it is flat."""
        self.op: Map | _Reduction | Update | Scatter | type = op
        self.immediate = immediate
        self.dtype = dtype
        self.rank = rank
        self.operands = list(zip(operands[::2], operands[1::2], strict=True))
        self.no_offsets = (0,) * (len(self.operands) - (immediate is not None))
        self.writes = isinstance(op, Update | Scatter)
        self.reduces = isinstance(op, _Reduction)
        self.loops = isinstance(op, Map) and op.function.loops_for(op.takes[-1]) > 0
        moved = 0 if self.reduces or op is Roll else 1 if op is Overlay else None
        numbers = [number for number in range(len(self.operands)) if number != immediate]
        self.edges = [
            (position, number, op is not Gather or number > 0, number != moved)
            for position, number in enumerate(numbers)
        ][self.writes :]
        """For each input that it reads: its position; its operand's number; whether that view says
        where it is read; and whether that is at the node's own positions."""
        self.size: float = heuristics.DIRECT_OPERAND_SIZE * len(self.operands)
        self.size += op.code_size if isinstance(op, Map) else 2 * heuristics.DIRECT_OPERAND_SIZE
        if self.writes or op is CustomKernel:  # which no other kernel has room for
            self.size = math.inf


_pattern = lru_cache(CACHE_SIZE)(Pattern)
CUSTOM = Pattern(CustomKernel, None, UINT32, 0)


def describe(signature: OpSignature) -> tuple[Pattern, bytes]:
    """Its words are the divisors of its shape, every operand's strides, and those of its op."""
    op, result = signature.op, signature.result
    if type(op) is CustomKernel:
        return CUSTOM, pack(op.parameters)
    kind: Any = op
    if type(op) is Update or type(op) is Scatter:
        result = signature.operands[0]
    words = [*_divisors(result.shape[1:])] if len(result.shape) > 1 else []
    operands: list[Any] = []
    for layout in signature.operands:
        rank = len(layout.shape)
        operands += layout.dtype, -rank if rank > 1 and layout.contiguous else rank
        words += layout.strides
    identity = b""
    if type(op) is Reduce:
        shape, threads = layout.shape, op.threads_per_row
        kept, length = shape[: -op.rank], math.prod(shape[-op.rank :])
        kind = _Reduction(op.name, op.dtype, op.rank, op.lanes if threads > 1 else None)
        words += length, op.span, threads.bit_length() - 1
        if kept:
            words += _divisors((*kept[1:], -(-length // op.span)) if threads > 1 else kept)
        if op.rank > 1:
            words += _divisors(shape[1 - op.rank :])
        identity = _identity(op.name, op.dtype)
    elif type(op) is Roll:
        kind = Roll
        for extent, shift in zip(result.shape, op.shifts, strict=True):
            words += extent - shift, extent
    elif type(op) is Overlay:
        kind = Overlay
        for start, extent in zip(op.starts, layout.shape, strict=True):
            words += -start, extent
    elif type(op) is Gather:
        kind = Gather
    elif type(op) is Scatter:
        words.append(signature.result.nbytes // result.dtype.itemsize)
    pattern = _pattern(kind, signature.immediate, result.dtype, len(result.shape), *operands)
    return pattern, pack(words) + identity


def pack(words: Sequence[int]) -> bytes:
    """The low 32 bits of each. No address that is used needs more."""
    try:
        return _packer(len(words))(*words)
    except struct.error:  # which is too rare to mask every word for it
        return _packer(len(words))(*[(word + 2**31) % 2**32 - 2**31 for word in words])


@lru_cache(CACHE_SIZE)
def _packer(count: int) -> Callable[..., bytes]:
    return struct.Struct(f"={count}i").pack


@lru_cache(CACHE_SIZE)
def _divisors(extents: Shape) -> tuple[int, ...]:
    """For each extent from the last: its multiplier, its shift, and its negative."""
    words: list[int] = []
    for extent in reversed(extents):
        multiplier, shift = spec.divisor_words(extent)
        words += (multiplier ^ 2**31) - 2**31, shift, -extent
    return tuple(words)


@lru_cache(CACHE_SIZE)
def _identity(name: str, dtype: DType) -> bytes:
    return words_of(identity_of(name, dtype), dtype)


def lower_direct(
    key: Sequence[Any], offsets: int, arrays: int, lanes: int, limits: Limits
) -> KernelSpec:
    """The kernel for a key whose tree has so many offsets and arrays, and stores so many lanes."""
    return _Reader(iter(key), offsets, arrays, limits).kernel(lanes)


class _Point(NamedTuple):
    """An element of a node, by its coordinates and, where it is at hand, its flat position."""

    coordinates: Sequence[Value]
    position: Value | None


class _Operand(NamedTuple):
    dtype: DType
    flat: bool
    offset: Parameter
    strides: Parameter
    scalar: Value | None
    """Its value, if it is immediate."""


class _Reader:
    def __init__(self, key: Iterator[Any], offsets: int, arrays: int, limits: Limits) -> None:
        self._key = key
        self._limits = limits
        self._builder = Builder()
        self._add = self._builder.add
        self._offset, self._word = 2, 2 + offsets + arrays
        self._sizes = tuple(range(2 + offsets, self._word))
        self._inner: list[spec.LoopSpec] = []
        self._write: spec.Store | None = None

    def kernel(self, lanes: int) -> KernelSpec:
        start, builder = self._add(spec.Start(0)), self._builder
        value, dtype = self._node(self._position(0, lanes))
        shares_rows = any(loop.threads_per_row for loop in self._inner)
        store = self._write or spec.Store(dtype, value, 0, start, chunked=not shares_rows)
        loops, routines = (spec.LoopSpec(1, lanes), *self._inner), tuple(builder.routines)
        instructions, group_size = tuple(builder.instructions), self._limits.group_size
        return KernelSpec(
            instructions, loops, (store,), self._sizes, None, self._word, routines, group_size
        )

    def _node(self, at: Value | _Point) -> tuple[Value, DType]:
        """The next node of the key, at a point of its own shape or at a flat position."""
        pattern: Pattern = next(self._key)
        divisors = self._words(3 * max(pattern.rank - 1, 0))
        point = at if isinstance(at, _Point) else self._point(at, pattern.rank, divisors)
        operands = []
        for number, (dtype, rank) in enumerate(pattern.operands):
            operands.append(_Operand(dtype, rank < 0, self._offset, self._words(abs(rank)), None))
            self._offset += number != pattern.immediate
        op, dtype = pattern.op, pattern.dtype
        if isinstance(op, Map):
            if (given := pattern.immediate) is not None:
                scalar = self._scalar(operands[given].dtype)
                operands[given] = operands[given]._replace(scalar=scalar)
            pairs = zip(operands, op.takes, strict=True)
            arguments = tuple(self._read(operand, point, takes) for operand, takes in pairs)
            return self._builder.apply(op, dtype, arguments), dtype
        if isinstance(op, _Reduction):
            return self._reduce(op, point, operands[0], abs(pattern.operands[0][1])), dtype
        if isinstance(op, Update | Scatter):
            return self._store(op, point, dtype, *operands), dtype
        method = {Gather: self._gather, Roll: self._roll, Overlay: self._overlay}[op]
        return method(point, dtype, operands), dtype

    def _store(
        self, op: Update | Scatter, point: _Point, dtype: DType, *operands: _Operand
    ) -> Value:
        bound = self._words(1) if isinstance(op, Scatter) else None
        address, value = self._address(operands[0], point), self._read(operands[1], point, dtype)
        combine = None
        if isinstance(op, Scatter):
            address, combine = (
                self._sum(address, self._read(operands[2], point, UINT32)),
                op.combine,
            )
        self._write = spec.Store(dtype, value, 0, address, False, None, bound, combine)
        return value

    def _reduce(self, op: _Reduction, point: _Point, operand: _Operand, rank: int) -> Value:
        length, span, threads = self._words(1), self._words(1), self._words(1)
        lanes, kept = op.lanes or heuristics.direct_lanes(self._limits), rank - op.rank
        shared, unrolled = threads if op.lanes else None, not self._limits.software
        self._inner.append(spec.LoopSpec(length, lanes, False, span, shared, unrolled))
        assert point.position is not None
        outer = [*self._point(point.position, kept + 1, self._words(3 * kept)).coordinates]
        partial = outer.pop(-1 if op.lanes else 0)
        inner = self._point(self._position(1, lanes), op.rank, self._words(3 * op.rank - 3))
        identity, begin = self._scalar(op.dtype), self._add(spec.Linear(((partial, span),), 0))
        term = self._read(operand, _Point([*outer, *inner.coordinates], None), op.dtype)
        function = REDUCERS[op.name].function
        result = self._add(spec.Reduction(op.dtype, function, 1, term, identity, begin))
        return self._builder.cast(result, UINT32, INTP) if op.name.startswith("arg") else result

    def _gather(self, point: _Point, dtype: DType, operands: list[_Operand]) -> Value:
        array, address = next(self._key), self._address(operands[0], point)
        address = self._sum(address, self._read(operands[1], point, UINT32))
        return self._add(spec.Load(dtype, array, address))

    def _roll(self, point: _Point, dtype: DType, operands: list[_Operand]) -> Value:
        coordinates = [self._add(spec.Wrap(*self._moved(each))) for each in point.coordinates]
        return self._read(operands[0], _Point(coordinates, None), dtype)

    def _overlay(self, point: _Point, dtype: DType, operands: list[_Operand]) -> Value:
        box = [self._moved(coordinate) for coordinate in point.coordinates]
        background = self._read(operands[0], point, dtype)
        value = self._read(operands[1], _Point([coordinate for coordinate, _ in box], None), dtype)
        for coordinate, extent in box:
            arguments = self._add(spec.Within(coordinate, extent)), value, background
            value = self._add(spec.Apply(dtype, "where", arguments, (BOOL, dtype, dtype)))
        return value

    def _read(self, operand: _Operand, point: _Point, wanted: DType) -> Value:
        if operand.scalar is not None:
            value = operand.scalar
        elif (how := next(self._key)) == SCALAR:
            value = self._scalar(operand.dtype)
        elif how == INLINE:
            value, _ = self._node(point)
        elif how == INLINE_VIEW:
            value, _ = self._node(self._address(operand, point))
        elif how == COUNT:
            value = self._address(operand, point)
        else:
            value = self._add(spec.Load(operand.dtype, how, self._address(operand, point)))
        return self._builder.cast(value, operand.dtype, wanted)

    def _address(self, operand: _Operand, point: _Point) -> Value:
        if operand.flat and point.position is not None:
            return self._add(spec.Linear(((point.position, None),), operand.offset))
        terms = tuple((each, operand.strides + n) for n, each in enumerate(point.coordinates))
        return self._add(spec.Linear(terms, operand.offset))

    def _point(self, position: Value, rank: int, divisors: Parameter) -> _Point:
        coordinates, rest = [], position
        for first in range(divisors, divisors + 3 * (rank - 1), 3):
            quotient = self._add(spec.Quotient(rest, first))
            coordinates.append(self._add(spec.Linear(((rest, None), (quotient, first + 2)), 0)))
            rest = quotient
        return _Point([rest, *reversed(coordinates)][:rank], position)

    def _position(self, loop: int, lanes: int) -> Value:
        start = self._add(spec.Start(loop))
        return self._sum(start, self._add(spec.Lane(loop))) if lanes > 1 else start

    def _sum(self, a: Value, b: Value) -> Value:
        return self._add(spec.Linear(((a, None), (b, None)), 0))

    def _moved(self, coordinate: Value) -> tuple[Value, Parameter]:
        """A coordinate plus the next word, and the word after that, which is an extent."""
        return self._add(spec.Linear(((coordinate, None),), self._words(1))), self._words(1)

    def _words(self, count: int) -> Parameter:
        self._word += count
        return self._word - count

    def _scalar(self, dtype: DType) -> Value:
        return self._add(spec.Scalar(dtype, self._words(-(-dtype.itemsize // 4))))
