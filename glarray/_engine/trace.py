"""Walking the expression tree under a node, for a direct kernel's key, parameters and arrays.

`_schedule/direct.py` says what these hold. This runs for every direct launch, so all that depends
on a signature alone is worked out once and kept on it.
"""

import math
from collections.abc import Callable, Container
from typing import Any, TypeAlias

from glarray._graph.layout import Layout
from glarray._graph.liveness import ONE_EDGE_AND_A_VARIABLE, count_references
from glarray._graph.node import Node
from glarray._graph.ops import CONSTANT, IOTA, MATERIALIZED, OpSignature
from glarray._schedule import heuristics
from glarray._schedule.direct import COUNT, INLINE, INLINE_VIEW, SCALAR, Pattern, describe

Load: TypeAlias = tuple[Layout | None, int, bool]
"""A read of memory: the view, unless an index array moves it; its offset; and whether it is in
step, which is that each position of the kernel reads just that position of the view."""


def are_safe_from(loads: list[Load], target: Layout, at: int) -> bool:
    """Whether the kernel can write this view of the same array meanwhile."""
    for read, offset, in_step in loads:
        if read is None or read.dtype is not target.dtype:
            return False
        is_same = read is target or (read.shape, read.strides) == (target.shape, target.strides)
        if in_step and is_same and offset == at:
            continue
        # Two columns of a matrix span the same rows, but never meet.
        if (offset - at) % (math.gcd(*target.strides, *read.strides) or 1):
            continue
        (first, end), (low, high) = target.reach, read.reach
        if at + end > offset + low and offset + high > at + first:
            return False
    return True


def pattern_of(signature: OpSignature) -> Pattern:
    pattern, signature.words = describe(signature)
    signature.pattern = pattern
    return pattern


class Trace:
    """One kernel. It inlines nodes that are waiting or have no other use, and loads the rest."""

    __slots__ = (
        "_in_memory",
        "_room",
        "_waiting",
        "arrays",
        "key",
        "nodes",
        "numbers",
        "threads",
        "words",
    )

    def __init__(
        self,
        root: Node,
        pattern: Pattern,
        waiting: Container[Node],
        in_memory: Callable[[Node], Node],
    ) -> None:
        self._waiting = waiting
        self._in_memory = in_memory
        self._room: float = heuristics.DIRECT_KERNEL_SIZE
        self.key: list[Any] = []
        self.numbers = [0, 0]
        """The parameters up to the last offset."""
        self.words = b""
        self.arrays: dict[Node, int] = {}
        """The nodes that it reads from memory, each with its number."""
        self.nodes: dict[Node, bool] = {}
        """Those that it computes, the root first, and whether each is in step with the kernel."""
        self.threads = 0
        """The invocations for each position if it holds a reduction, and else 0."""
        self._visit(root, pattern, True, False)

    def _visit(self, node: Node, pattern: Pattern, in_step: bool, in_loop: bool) -> None:
        signature, inputs, offsets = node.signature, node.inputs, node.offsets
        self.nodes[node] = in_step and node not in self.nodes
        if not inputs:  # a signal handler has computed it, which the caller will see
            return
        key = self.key
        key.append(pattern)
        self.numbers += offsets or pattern.no_offsets
        self.words += signature.words
        if pattern.immediate is not None:
            self.words += node.bits
        elif pattern.reduces:
            reduction: Any = signature.op
            self.threads, in_loop = reduction.threads_per_row, True
        for position, number, is_view, keeps_step in pattern.edges:
            source = inputs[position]
            given = source.signature
            if given.op is not MATERIALIZED:
                layout, result = signature.operands[number], given.result
                if not is_view or layout.dtype is not result.dtype:
                    pass  # it has to be in memory
                elif source.inputs:
                    inner = given.pattern or pattern_of(given)
                    if layout is result:
                        how, follows = INLINE, in_step and keeps_step
                    else:
                        whole = layout.contiguous and layout.size == result.size
                        how = INLINE if whole and layout.shape == result.shape else INLINE_VIEW
                        follows = in_step and keeps_step and whole
                    # A kernel has one reduction, and a loop in it could pass the driver's cap.
                    if (
                        (follows and not self.threads)
                        if inner.reduces
                        else not (in_loop and inner.loops)
                    ) and (
                        source in self._waiting
                        or (
                            count_references(inputs[position]) == ONE_EDGE_AND_A_VARIABLE
                            and inner.size <= self._room
                            and given.size < heuristics.PLANNED_SIZE
                        )
                    ):
                        self._room -= inner.size
                        key.append(how)
                        self._visit(source, inner, follows, in_loop)
                        continue
                elif given.op is CONSTANT:
                    key.append(SCALAR)
                    self.words += source.bits
                    continue
                elif given.op is IOTA:
                    key.append(COUNT)
                    continue
                source = self._in_memory(source)
            key.append(self.arrays.setdefault(source, len(self.arrays)))

    def loads_of(self, array: Node) -> list[Load]:
        """One for each edge that reads it."""
        loads = []
        for node in self.nodes:
            if array in node.inputs:
                signature, inputs, offsets = node.signature, node.inputs, node.offsets
                for position, number, is_view, keeps_step in signature.pattern.edges:
                    if inputs[position] is array:
                        layout = signature.operands[number] if is_view else None
                        offset = offsets[position] if offsets else 0
                        loads.append((layout, offset, keeps_step and self.nodes[node]))
        return loads
