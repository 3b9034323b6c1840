"""Walking the expression tree under a node, for a direct kernel's key, parameters and arrays.

`_schedule/direct.py` says what these hold. This runs for every direct launch, so all that depends
on a signature alone is worked out once and kept on it.
"""

import math
from collections.abc import Callable, Container, Iterator
from typing import Any, NamedTuple

from glarray._graph.layout import Layout
from glarray._graph.liveness import references_to_first
from glarray._graph.node import Node
from glarray._graph.ops import CONSTANT, IOTA, MATERIALIZED, CustomKernel, OpSignature, Reduce
from glarray._schedule import heuristics
from glarray._schedule.direct import COUNT, INLINE, INLINE_VIEW, SCALAR, Pattern, describe


class Load(NamedTuple):
    """A read of memory."""

    layout: Layout | None
    """The view, unless an index array moves it."""
    offset: int
    in_step: bool
    """Whether each position of the kernel reads just that position of the view."""

    def is_safe_from(self, target: Layout, at: int) -> bool:
        """Whether the kernel can write this view of the same array meanwhile."""
        read, offset = self.layout, self.offset
        if read is None or read.dtype is not target.dtype:
            return False
        if self.in_step and (offset, read.shape, read.strides) == (
            at,
            target.shape,
            target.strides,
        ):
            return True
        (first, end), (low, high) = target.reach, read.reach
        if at + end <= offset + low or offset + high <= at + first:
            return True
        # Two columns of a matrix span the same rows, but never meet.
        return (offset - at) % (math.gcd(*target.strides, *read.strides) or 1) != 0


def pattern_of(signature: OpSignature) -> Pattern:
    pattern, signature.words = describe(signature)
    signature.pattern = pattern
    return pattern


class Trace:
    """One kernel. It inlines nodes that are waiting or have no other use, and loads the rest."""

    __slots__ = (
        "_in_memory",
        "_size",
        "_waiting",
        "arrays",
        "key",
        "nodes",
        "numbers",
        "threads",
        "words",
    )

    def __init__(
        self, root: Node, waiting: Container[Node], in_memory: Callable[[Node], Node]
    ) -> None:
        self._waiting = waiting
        self._in_memory = in_memory
        self._size = 0
        self.key: list[Any] = []
        self.numbers = [0, 0]
        """The parameters up to the last offset."""
        self.words: list[bytes] = []
        self.arrays: dict[Node, int] = {}
        """The nodes that it reads from memory, each with its number."""
        self.nodes: dict[Node, bool] = {}
        """Those that it computes, the root first, and whether each is in step with the kernel."""
        self.threads = 0
        """The invocations for each position if it holds a reduction, and else 0."""
        self._visit(root, True, False)

    def _visit(self, node: Node, in_step: bool, in_loop: bool) -> None:
        signature, inputs, offsets = node.signature, node.inputs, node.offsets
        self.nodes[node] = in_step and node not in self.nodes
        if not inputs:  # a signal handler has computed it, which the caller will see
            return
        pattern, key, arrays = signature.pattern or pattern_of(signature), self.key, self.arrays
        key.append(pattern)
        self.numbers += offsets or pattern.no_offsets
        self.words.append(
            signature.words if pattern.immediate is None else signature.words + node.bits
        )
        if type(signature.op) is Reduce:
            self.threads, in_loop = signature.op.threads_per_row, True
        number = pattern.first_input - 1
        for source in inputs:
            number += 1
            if pattern.writes and not number:
                continue
            given = source.signature
            if given.op is not MATERIALIZED:
                layout, result = signature.operands[number], given.result
                if layout.dtype is result.dtype and number != pattern.addressed:
                    if given.op is CONSTANT:
                        key.append(SCALAR)
                        self.words.append(source.bits)
                        continue
                    if given.op is IOTA:
                        key.append(COUNT)
                        continue
                    # Three references are this edge, the variable and the tuple.
                    if source in self._waiting or (
                        references_to_first((source,)) == 3 and self._has_room_for(given)
                    ):
                        whole = layout.contiguous and layout.size == result.size
                        follows, inner = (
                            in_step and whole and number != pattern.moved,
                            given.pattern,
                        )
                        # A kernel has one reduction, and a loop in it could pass the driver's cap.
                        if (
                            (follows and not self.threads)
                            if inner.reduces
                            else not (in_loop and inner.loops)
                        ):
                            same = whole and layout.shape == result.shape
                            key.append(INLINE if same else INLINE_VIEW)
                            self._visit(source, follows, in_loop)
                            continue
                source = self._in_memory(source)
            key.append(arrays.setdefault(source, len(arrays)))

    def _has_room_for(self, signature: OpSignature) -> bool:
        if type(signature.op) is CustomKernel or signature.size >= heuristics.PLANNED_SIZE:
            return False
        pattern = signature.pattern or pattern_of(signature)
        self._size += pattern.size
        return self._size <= heuristics.DIRECT_KERNEL_SIZE and not pattern.writes

    def loads_of(self, array: Node) -> Iterator[Load]:
        """One for each edge that reads it."""
        for node, in_step in self.nodes.items():
            signature, inputs, offsets = node.signature, node.inputs, node.offsets
            if array in inputs:
                pattern = signature.pattern
                for position, source in enumerate(inputs):
                    number = position + pattern.first_input
                    if source is array and (number or not pattern.writes):
                        layout = None if number == pattern.addressed else signature.operands[number]
                        offset = offsets[position] if offsets else 0
                        yield Load(layout, offset, in_step and number != pattern.moved)
