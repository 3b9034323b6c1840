"""Describing the expression tree under a node as a direct kernel's key, words and arrays.

`_schedule/direct.py` reads the key, and says what each token and word means. This runs for every
direct launch, so it does no more than copy offsets and strides from the layouts.
"""

import math
from collections.abc import Callable, Container
from functools import lru_cache
from typing import Any, TypeAlias

from glarray._graph.dtypes import DType, words_of
from glarray._graph.functions import identity_of
from glarray._graph.layout import CACHE_SIZE, Layout, Shape
from glarray._graph.limits import Limits
from glarray._graph.node import Node
from glarray._graph.ops import (
    CONSTANT,
    GATHER,
    IOTA,
    MATERIALIZED,
    UPDATE,
    Gather,
    Map,
    Overlay,
    Reduce,
    Roll,
)
from glarray._graph.spec import divisor_words
from glarray._schedule import heuristics
from glarray._schedule.direct import COUNT, INLINE, INLINE_VIEW, LOAD, SCALAR, store_lanes

# Where in the kernel a node is evaluated.
_IN_STEP = 0  # at the kernel's own position, once for each: only there can a reduction go
_FLAT = 1  # at a point whose flat position is known
_ANYWHERE = 2

Load: TypeAlias = tuple[Node, Layout | None, int, bool]
"""A read of memory: the node, the view unless an index array moves it, the offset, and whether
each position of the kernel reads just that position of the view."""

_NO_OFFSETS = (0,) * 256  # more than any function has operands


class Trace:
    """One kernel. It inlines the pending nodes that it may, and has the others materialized."""

    __slots__ = (
        "_inlinable", "_limits", "_materialize", "_reducing", "arrays", "inlined", "key", "loads",
        "scalars", "threads", "words",
    )  # fmt: skip

    def __init__(
        self, limits: Limits, inlinable: Container[Node], materialize: Callable[[Node], Node]
    ) -> None:
        self._limits = limits
        self._inlinable = inlinable
        self._materialize = materialize
        self._reducing = False
        self.key: list[Any] = []
        self.words = [0]
        self.scalars: list[bytes] = []
        self.arrays: dict[Node, int] = {}
        """The nodes that it reads from memory, each with its number."""
        self.inlined: list[Node] = []
        self.loads: list[Load] = []
        self.threads = 0
        """The invocations for each position if it holds a reduction, and else 0."""

    def dense(self, node: Node) -> int:
        """The kernel that stores all of a node. Returns its invocations."""
        result, key = node.signature.result, self.key
        key += (0, None, result.dtype, len(result.shape))
        self.words.append(result.size)
        if len(result.shape) > 1:
            self.words += _divisors(result.shape[1:])
        self._node(node, _IN_STEP)
        if self.threads > 1:
            key[0] = 1
            return result.size * self.threads
        key[0] = lanes = store_lanes(result.dtype, self._limits)
        return -(-result.size // lanes)

    def write(self, node: Node) -> int:
        """The kernel of an update or a scatter. Returns its invocations."""
        signature, inputs, offsets = node.signature, node.inputs, node.offsets or (0, 0, 0)
        if not inputs:  # a signal handler has computed it
            return 0
        op, target = signature.op, signature.operands[0]
        self.key += (1, op, target.dtype, len(target.shape))
        self.words.append(target.size)
        if len(target.shape) > 1:
            self.words += _divisors(target.shape[1:])
        self._address(target, offsets[0], _IN_STEP)
        self._operand(inputs[1], signature.operands[1], offsets[1], _IN_STEP)
        if op is not UPDATE:
            self._operand(inputs[2], signature.operands[2], offsets[2], _IN_STEP)
            self.words.append(signature.result.nbytes // target.dtype.itemsize)
        return target.size * (self.threads or 1)

    def _node(self, node: Node, where: int) -> None:
        signature, inputs, offsets = node.signature, node.inputs, node.offsets or _NO_OFFSETS
        op, layouts = signature.op, signature.operands
        if type(op) is Map:
            self.key.append(op)
            at = signature.immediate
            if at is None:
                for source, layout, offset in zip(inputs, layouts, offsets):  # noqa: B905
                    self._operand(source, layout, offset, where)
                return
            if at:
                self._operand(inputs[0], layouts[0], offsets[0], where)
            self.key += (SCALAR, layouts[at].dtype)
            self.scalars.append(node.bits)
            if not at:
                self._operand(inputs[0], layouts[1], offsets[0], where)
        elif type(op) is Reduce:
            self._reduce(op, inputs[0], layouts[0], offsets[0])
        elif op is GATHER:
            self.key.append(Gather)
            self._address(layouts[0], offsets[0], where)
            self._operand(inputs[1], layouts[1], offsets[1], where)
            self._array(inputs[0], None, 0, _ANYWHERE)
        elif type(op) is Roll:
            self.key.append(Roll)
            for extent, shift in zip(layouts[0].shape, op.shifts, strict=True):
                self.words += (extent - shift, extent)
            self._operand(inputs[0], layouts[0], offsets[0], _ANYWHERE)
        elif type(op) is Overlay:
            self.key.append(Overlay)
            self._operand(inputs[0], layouts[0], offsets[0], where)
            for start, extent in zip(op.starts, layouts[1].shape, strict=True):
                self.words += (-start, extent)
            self._operand(inputs[1], layouts[1], offsets[1], _ANYWHERE)

    def _reduce(self, op: Reduce, source: Node, layout: Layout, offset: int) -> None:
        kept, reduced = layout.shape[: -op.rank], layout.shape[-op.rank :]
        length = reduced[0] if op.rank == 1 else math.prod(reduced)
        threads, partials = op.threads_per_row, -(-length // op.span)
        lanes = op.lanes if threads > 1 else heuristics.direct_lanes(self._limits)
        self.key += (Reduce, op.name, op.dtype, lanes, threads > 1, len(kept), op.rank)
        self.words += (length, op.span, threads.bit_length() - 1)
        if kept:
            self.words += _divisors((*kept[1:], partials) if threads > 1 else kept)
        if op.rank > 1:
            self.words += _divisors(reduced[1:])
        self.scalars.append(_identity(op.name, op.dtype))
        self.threads, self._reducing = threads, True
        self._operand(source, layout, offset, _ANYWHERE)
        self._reducing = False

    def _operand(self, source: Node, layout: Layout, offset: int, where: int) -> None:
        signature, dtype = source.signature, layout.dtype
        op, result = signature.op, signature.result
        if dtype is result.dtype:
            if op is CONSTANT:
                self.key += (SCALAR, dtype)
                self.scalars.append(source.bits)
                return
            if op is IOTA:
                self.key += (COUNT, dtype)
                self._address(layout, offset, where)
                return
            if source in self._inlinable and source.inputs:
                whole = layout.contiguous and layout.size == result.size
                if self._can_inline(op, where if whole else _ANYWHERE):
                    self.inlined.append(source)
                    if whole and layout.shape == result.shape and where != _ANYWHERE:
                        self.key += (INLINE, dtype)
                        return self._node(source, where)
                    self.key += (INLINE_VIEW, dtype)
                    self._address(layout, offset, where)
                    self.key.append(len(result.shape))
                    if len(result.shape) > 1:
                        self.words += _divisors(result.shape[1:])
                    return self._node(source, _IN_STEP if whole and where == _IN_STEP else _FLAT)
        self.key += (LOAD, dtype)
        self._address(layout, offset, where)
        self._array(source, layout, offset, where)

    def _can_inline(self, op: Any, where: int) -> bool:
        if type(op) is Map:  # a loop in a loop could pass the driver's cap on iterations
            return not (self._reducing and op.function.loops)
        return type(op) is not Reduce or (where == _IN_STEP and not self.threads)

    def _address(self, layout: Layout, offset: int, where: int) -> None:
        flat = where != _ANYWHERE and layout.contiguous and len(layout.shape) > 1
        self.key.append(flat)
        self.words += (offset,) if flat else (offset, *layout.strides)

    def _array(self, source: Node, layout: Layout | None, offset: int, where: int) -> None:
        if source.signature.op is not MATERIALIZED:
            source = self._materialize(source)
        self.loads.append((source, layout, offset, where == _IN_STEP))
        number = self.arrays.get(source)
        if number is None:
            number = self.arrays[source] = len(self.arrays)
            self.words.append(source.signature.result.padded_bytes >> 4)
        self.key.append(number)


@lru_cache(CACHE_SIZE)
def _divisors(extents: Shape) -> tuple[int, ...]:
    words: list[int] = []
    for extent in reversed(extents):
        multiplier, shift = divisor_words(extent)
        words += ((multiplier ^ 2**31) - 2**31, shift, -extent)  # all words are packed as signed
    return tuple(words)


@lru_cache(CACHE_SIZE)
def _identity(name: str, dtype: DType) -> bytes:
    return words_of(identity_of(name, dtype), dtype)
