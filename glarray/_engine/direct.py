"""The direct tier: cutting pending work into kernels by local rules, and queuing them at once.

Nodes are taken in the order of recording. One that has a single use waits to be inlined there;
any other gets a kernel. Nothing is planned, so new sizes cost no more than old ones.
"""

import math
from collections.abc import Callable, Collection, Hashable
from functools import lru_cache, partial
from operator import attrgetter
from struct import Struct, error as PackingError

from glarray._engine.backlog import backlog, pending
from glarray._engine.cache import direct_sources
from glarray._engine.device import Device
from glarray._engine.observer import summary
from glarray._engine.trace import Trace
from glarray._gl.counters import counters
from glarray._gl.pool import Buffer
from glarray._gl.stopwatch import stopwatch
from glarray._gl.timer import timed
from glarray._graph.dtypes import UINT32
from glarray._graph.layout import CACHE_SIZE, Layout, dense
from glarray._graph.limits import GROUP_SIZE
from glarray._graph.liveness import references_to_first
from glarray._graph.node import Node, leaf
from glarray._graph.ops import (
    MATERIALIZED,
    UPDATE,
    CustomKernel,
    CustomSpec,
    Map,
    Scatter,
    map_op,
    materialized_signature,
    signature_of,
)
from glarray._graph.spec import KernelSpec
from glarray._kernels.shader import render
from glarray._schedule import heuristics
from glarray._schedule.direct import lower_direct

_INPUTS = attrgetter("inputs")


class Direct:
    """One flush. The caller holds the lock.

    Each kernel is queued and its node materialized in one atomic step. A signal handler may compute
    any node before that, so the step is taken only if the nodes in the kernel are still pending.
    """

    __slots__ = ("_compute", "_context", "_device", "_limits", "_live", "_plan", "_waiting")

    def __init__(
        self,
        device: Device,
        plan: Callable[[Node], None],
        compute: Callable[[Device, list[Node]], None],
    ) -> None:
        """`plan` computes a node that no direct kernel can, and `compute` any others."""
        self._device = device
        self._context = device._context
        self._limits = self._context.limits
        self._plan = plan
        self._compute = compute
        self._waiting: dict[Node, tuple[int, int]] = {}
        """Nodes to inline, with the size of their code and of the largest array that they read."""
        self._live: set[Node] = set()
        """Those of them that are inlined in every use and stay pending: cheap, vast broadcasts."""

    def run(self, nodes: list[Node], single_use: list[bool], requested: Collection[Node]) -> None:
        """The lists are from the last node to the first. They are emptied, to free what is done."""
        waiting = self._waiting
        while nodes:
            node, inline = nodes.pop(), single_use.pop()
            signature = node.signature
            if (inline or signature.result.nbytes >= heuristics.EXPANSION_BYTES) and (
                weight := _weight(signature.op)
            ):
                largest = 0
                for source in node.inputs:
                    size = source.signature.result.size
                    if source in waiting:
                        more, size = waiting[source]
                        weight += more
                    largest = size if size > largest else largest
                source = node  # which lets go of the last input
                if weight <= heuristics.DIRECT_KERNEL_SIZE:
                    if inline:
                        waiting[node] = weight, largest
                        continue
                    wide = heuristics.is_expansion(signature.result, largest, 0)
                    if wide and node not in requested:
                        waiting[node] = weight, largest
                        self._live.add(node)
                        continue
            self._materialize(node)
        for node in requested:
            if node.signature.op is not MATERIALIZED:  # a constant or an iota
                _take_value(node, self._in_memory(node))

    def _materialize(self, node: Node) -> None:
        while node.inputs:
            op = node.signature.op
            if op is UPDATE or type(op) is Scatter:
                self._write(node)
            elif type(op) is CustomKernel:
                self._custom(node, op)
            else:
                self._dense(node)
        self._waiting.pop(node, None)
        self._live.discard(node)

    def _in_memory(self, node: Node) -> Node:
        """The node, materialized. A constant stays one for its other uses, and gives a copy."""
        self._materialize(node)
        if node.signature.op is not MATERIALIZED:
            self._materialize(node := _copy_of(node, node.signature.result))
        return node

    def _dense(self, node: Node) -> None:
        trace = Trace(self._limits, self._waiting, self._in_memory)
        invocations, result = trace.dense(node), node.signature.result
        donated = None
        if result.nbytes > heuristics.DEAR_COPY_BYTES and self._limits.cooperative:
            donated = self._dying_buffer(trace, result)
        if node.inputs and all(map(_INPUTS, trace.inlined)):
            self._launch(node, trace, invocations, result, donated)

    def _dying_buffer(self, trace: Trace, result: Layout) -> Buffer | None:
        """That of an input which nothing needs afterwards, and which is read only where written."""
        if trace.threads or self._any_live(trace.inlined):
            return None
        for number in range(len(trace.arrays)):
            loads = [load for load in trace.loads if trace.arrays[load[0]] == number]
            if references_to_first(loads[0]) == _references_in(len(loads)) and all(
                in_step
                and _lies_like(layout, result)
                and _lies_like(source.signature.result, result)
                for source, layout, _, in_step in loads
            ):
                return loads[0][0].buffer
        return None

    def _write(self, node: Node) -> None:
        if not self._prepare_old_value(node):
            return
        trace = Trace(self._limits, self._waiting, self._in_memory)
        invocations, signature, inputs = trace.write(node), node.signature, node.inputs
        if not inputs:
            return
        offset = node.offsets[0] if node.offsets else 0
        loads = [load[1:] for load in trace.loads if load[0] is inputs[0]]
        if loads and signature.size > 1:
            target = signature.operands[0] if signature.op is UPDATE else None
            if not all(_is_safe(target, offset, *load) for load in loads):
                del trace
                return self._separate(node, 1)
        in_place = (
            inputs[0].signature.op is MATERIALIZED
            and not (loads and self._any_live(trace.inlined))
            and references_to_first(inputs) == 1 + _references_in(len(loads))
        )
        if not in_place and self._compute_small_readers(node, trace.inlined):
            return
        if all(map(_INPUTS, trace.inlined)):
            buffer = inputs[0].buffer if in_place else self._copied(inputs[0])
            self._launch(node, trace, invocations, signature.result, buffer)

    def _prepare_old_value(self, node: Node) -> bool:
        """Materialize the array that a write changes. False if the write itself is done."""
        inputs = node.inputs
        if inputs and inputs[0].inputs:
            self._materialize(inputs[0])
        return bool(node.inputs)

    def _compute_small_readers(self, write: Node, inlined: list[Node]) -> bool:
        """Spare a large array a copy, by computing what else reads it. Whether there was any."""
        inputs = write.inputs
        if not inputs or inputs[0].signature.result.nbytes <= heuristics.DEAR_COPY_BYTES:
            return False
        if inputs[0].signature.op is not MATERIALIZED:
            return False
        before, size = references_to_first(inputs), inputs[0].signature.result.size
        for reader in list(self._waiting):
            small = heuristics.worth_saving_from_a_write(reader.signature.result.size, size)
            if small and inputs[0] in reader.inputs and reader not in inlined:
                self._materialize(reader)
        if references_to_first(inputs) == before:
            others = pending(backlog.small_readers([inputs[0]], [write, *inlined]))
            if earlier := [node for node in others if node.serial < write.serial]:
                self._compute(self._device, earlier)
        return references_to_first(inputs) < before

    def _copied(self, old: Node) -> Buffer:
        """A buffer of its own with a node's bytes, whatever its dtype makes of them."""
        layout = old.signature.result
        if old.signature.op is MATERIALIZED:
            layout = dense(layout.device, UINT32, (layout.padded_bytes // 4,))
        copy = _copy_of(old, layout)
        self._materialize(copy)
        return copy.buffer

    def _custom(self, node: Node, op: CustomKernel) -> None:
        spec = op.spec
        if not self._prepare_old_value(node):
            return
        result, offsets = node.signature.result, node.offsets or (0,) * len(node.inputs)
        arrays = list(map(self._in_memory, node.inputs[spec.updates :]))
        if op.cost > heuristics.LONGEST_DISPATCH / 4 or not self._fits(arrays, result, op.groups):
            del arrays
            return self._plan(node)
        words = [0, 0, op.groups, *offsets[spec.updates :], *op.parameters]
        data = _packer(len(words), "I")(*[word % 2**32 for word in words])
        buffer = None
        if spec.updates and (inputs := node.inputs):
            sole = inputs[0].signature.op is MATERIALIZED and references_to_first(inputs) == 1
            buffer = inputs[0].buffer if sole else self._copied(inputs[0])
        key = self._device, spec
        source = direct_sources.get(key) or self._render(key, spec)
        self._queue(node, source, data, arrays, result, buffer, op.groups, [], op.groups)

    def _launch(
        self, node: Node, trace: Trace, invocations: int, result: Layout, buffer: Buffer | None
    ) -> None:
        groups, words = -(-invocations // GROUP_SIZE), trace.words
        try:
            data = _packer(len(words), "i")(*words) + b"".join(trace.scalars)
        except PackingError:  # an axis of length one may have any stride
            return self._plan(node)
        limits = self._limits
        if len(data) > 4 * limits.parameters or not self._fits(trace.arrays, result, groups):
            return self._separate(node, 0) if trace.inlined else self._plan(node)
        key = self._device, *trace.key
        source = direct_sources.get(key) or self._render(
            key, lower_direct(trace.key, len(words), limits)
        )
        self._queue(node, source, data, trace.arrays, result, buffer, groups, trace.inlined, 0)
        if not self._any_live(trace.inlined):
            for inlined in trace.inlined:
                self._waiting.pop(inlined, None)

    def _any_live(self, nodes: list[Node]) -> bool:
        return bool(self._live) and not self._live.isdisjoint(nodes)

    def _fits(self, arrays: Collection[Node], result: Layout, groups: int) -> bool:
        limits, largest = self._limits, result.padded_bytes
        for array in arrays:
            if (nbytes := array.signature.result.padded_bytes) > largest:
                largest = nbytes
        return (
            len(arrays) < limits.buffers
            and largest <= limits.binding_bytes
            and largest <= limits.array_bytes
            and (groups <= limits.groups or groups <= limits.groups**3)
        )

    def _separate(self, node: Node, first: int) -> None:
        """Give the operands kernels of their own, since they cannot be in the node's."""
        sources = [source for source in node.inputs[first:] if source.inputs]
        if not sources:
            return self._plan(node)
        for source in sources:
            self._materialize(source)

    def _render(self, key: Hashable, spec: KernelSpec | CustomSpec) -> str:
        if len(direct_sources) >= heuristics.CACHED_DIRECT_KERNELS:
            direct_sources.clear()
        source = direct_sources[key] = stopwatch.during(
            "compiling", render, spec, self._device._dialect
        )
        return source

    def _queue(
        self,
        node: Node,
        source: str,
        parameters: bytes,
        arrays: Collection[Node],
        result: Layout,
        buffer: Buffer | None,
        groups: int,
        inlined: list[Node],
        points: int,
    ) -> None:
        context = self._context
        program = context.programs.get(source)
        buffer = buffer or context.pool.acquire(result.padded_bytes)
        bound = [(array.buffer, array.signature.result.padded_bytes) for array in arrays]
        bound.append((buffer, result.padded_bytes))
        commands = context.launch_whole(program, parameters, bound, groups, points)
        if backlog.observer and backlog.observer.times_kernels:
            operations = summary(each.signature.op.name for each in [*reversed(inlined), node])
            nbytes = sum(size for _, size in bound)
            report = partial(backlog.observer.launched, operations, nbytes, node.serial)
            commands = context.run(timed, context, commands, report)
        signature = materialized_signature(result)
        if node.inputs:  # nothing is called from here on
            context.queue += commands
            counters.dispatches += 1
            node.buffer = buffer
            node.signature = signature
            node.inputs = node.offsets = ()


def _copy_of(node: Node, layout: Layout) -> Node:
    """A pending copy, which is not recorded, since that could start a flush."""
    copy = leaf(signature_of(map_op("copy", (layout.dtype,)), layout, (layout,)))
    copy.inputs, copy.serial = (node,), node.serial + 1
    return copy


def _take_value(node: Node, copy: Node) -> None:
    node.buffer, node.signature = copy.buffer, copy.signature


def _references_in(loads: int) -> int:
    """To an array that a trace loads so often: an edge and a record for each, and its number."""
    return 2 * loads + 1 if loads else 0


def _lies_like(layout: Layout | None, result: Layout) -> bool:
    return bool(
        layout
        and layout.contiguous
        and (layout.size, layout.nbytes) == (result.size, result.nbytes)
    )


def _is_safe(
    target: Layout | None, at: int, read: Layout | None, offset: int, in_step: bool
) -> bool:
    """Whether a kernel can read this view of the array whose `target` it overwrites."""
    if target is None or read is None or read.dtype is not target.dtype:
        return False
    if in_step and offset == at and (read.shape, read.strides) == (target.shape, target.strides):
        return True
    (first, end), (low, high) = target.reach, read.reach
    if at + end <= offset + low or offset + high <= at + first:
        return True
    # Two columns of a matrix span the same rows, but never meet.
    return (offset - at) % (math.gcd(*target.strides, *read.strides) or 1) != 0


def _weight(op: object) -> int:
    """The size of an op's code in a kernel, or 0 if it needs one of its own."""
    if type(op) is Map:
        return op.code_size + heuristics.DIRECT_OPERAND_SIZE * len(op.takes)
    if op is UPDATE or op is MATERIALIZED or type(op) in (Scatter, CustomKernel):
        return 0
    return 3 * heuristics.DIRECT_OPERAND_SIZE


@lru_cache(CACHE_SIZE)
def _packer(count: int, code: str) -> Callable[..., bytes]:
    return Struct(f"={count}{code}").pack
