"""The direct tier: cutting pending work into kernels by local rules, and queuing them at once.

Nodes are taken in the order of recording. One that has a single use waits to be inlined there;
any other gets a kernel. Nothing is planned, so new sizes cost no more than old ones.
"""

from collections.abc import Callable, Collection, Hashable, Iterable
from functools import partial
from operator import attrgetter
from weakref import ref

from glarray._engine.backlog import backlog, pending
from glarray._engine.cache import direct_sources
from glarray._engine.device import Device
from glarray._engine.observer import summary
from glarray._engine.trace import Trace, are_safe_from, pattern_of
from glarray._gl.counters import counters
from glarray._gl.pool import Buffer
from glarray._gl.stopwatch import stopwatch
from glarray._gl.timer import timed
from glarray._graph.dtypes import UINT32
from glarray._graph.layout import Layout, dense
from glarray._graph.liveness import references_to_first
from glarray._graph.node import Node, leaf
from glarray._graph.ops import (
    MATERIALIZED,
    UPDATE,
    CustomKernel,
    CustomSpec,
    map_op,
    materialized_signature,
    signature_of,
)
from glarray._graph.spec import KernelSpec
from glarray._kernels.shader import render
from glarray._schedule import heuristics
from glarray._schedule.direct import CUSTOM, Pattern, lower_direct, pack

_INPUTS = attrgetter("inputs")


class _TooMuch(Exception):
    """An update needs work that is too large or too deep to do on demand, or a dear copy."""


class Direct:
    """One flush. The caller holds the lock.

    Each kernel is queued and its node materialized in one atomic step. A signal handler may compute
    any node before that, so the step is taken only if the nodes in the kernel are still pending.
    """

    __slots__ = ("_compute", "_context", "_depth", "_device", "_live", "_plan", "_waiting")

    def __init__(
        self,
        device: Device,
        plan: Callable[[Node], None],
        compute: Callable[[Device, list[Node]], None],
    ) -> None:
        """`plan` computes a node that no direct kernel can, and `compute` any others."""
        self._device = device
        self._context = device._context
        self._plan = plan
        self._compute = compute
        self._waiting: dict[Node, float] = {}
        """Nodes to inline, each with the size of its tree's code."""
        self._live: set[Node] = set()
        """Those of them that are inlined in every use and stay pending: cheap, vast broadcasts."""
        self._depth: int | None = None
        """How much deeper a demand may recurse, unless nodes are being taken in order."""

    def run(self, nodes: list[Node], single_use: list[bool], requested: Collection[Node]) -> None:
        """The lists are from the last node to the first. They are emptied, to free what is done."""
        waiting, longest = self._waiting, heuristics.DIRECT_KERNEL_SIZE
        while nodes:
            node, inline = nodes.pop(), single_use.pop()
            signature, inputs = node.signature, node.inputs
            if inputs and (inline or signature.result.nbytes >= heuristics.EXPANSION_BYTES):
                size = (signature.pattern or pattern_of(signature)).size
                for source in inputs:
                    if source in waiting:
                        size += waiting[source]
                del source, inputs
                if size <= longest:
                    if inline:
                        waiting[node] = size
                        continue
                    if node not in requested and self._is_expansion(node):
                        waiting[node] = size
                        self._live.add(node)
                        continue
            self._materialize(node)
        for node in requested:
            if node.signature.op is not MATERIALIZED:  # a constant or an iota
                copy = self._in_memory(node)
                node.buffer, node.signature = copy.buffer, copy.signature

    def run_updates(self, references: Iterable[ref[Node]]) -> bool:
        """Each in turn, with what it needs. A loop of small writes is spared any walk or sort.

        It gives up where the work is better done in the order of recording, and says so.
        """
        self._depth = heuristics.DEEPEST_DEMAND
        try:
            for node in pending(references):
                self._materialize(node)
        except _TooMuch:
            return False
        return True

    def _is_expansion(self, node: Node) -> bool:
        result, tree = node.signature.result, [node]
        for each in tree:
            if each.inputs and each.signature.pattern.reduces:
                return False
            for source in each.inputs:
                if source in self._waiting:
                    tree.append(source)
                elif not heuristics.is_expansion(result, source.signature.result.size, 0):
                    return False
        return heuristics.is_expansion(result, 0, 0)

    def _materialize(self, node: Node) -> None:
        while node.inputs:
            signature = node.signature
            pattern = signature.pattern or pattern_of(signature)
            if pattern.writes:
                self._write(node, pattern)
            elif pattern is CUSTOM:
                self._custom(node)
            else:
                trace = Trace(node, pattern, self._waiting, self._in_memory)
                result = signature.result
                large = result.nbytes > heuristics.DEAR_COPY_BYTES
                buffer = self._dying_buffer(trace, result) if large else None
                self._launch(node, trace, result, buffer)

    def _in_memory(self, node: Node) -> Node:
        """The node, materialized. A constant stays one for its other uses, and gives a copy."""
        signature = node.signature
        if self._depth is None:
            self._materialize(node)
        elif (
            self._depth
            and signature.size * signature.result.dtype.itemsize < heuristics.EXPANSION_BYTES
        ):
            self._depth -= 1
            self._materialize(node)
            self._depth += 1
        elif signature.op is not MATERIALIZED:
            raise _TooMuch
        self._waiting.pop(node, None)
        self._live.discard(node)
        if node.signature.op is not MATERIALIZED:
            self._materialize(node := _copy_of(node, node.signature.result))
        return node

    def _dying_buffer(self, trace: Trace, result: Layout) -> Buffer | None:
        """That of an input which nothing needs afterwards, and which is read only where written."""
        if trace.threads or not self._context.limits.cooperative:
            return None
        for held in zip(trace.arrays):
            if _lies_like(held[0].signature.result, result):
                loads = trace.loads_of(held[0])
                in_step = all(follows and _lies_like(view, result) for view, _, follows in loads)
                if in_step and self._is_last_use(trace, held, len(loads)):
                    return held[0].buffer
        return None

    def _is_last_use(self, trace: Trace, held: tuple[Node, ...], loads: int) -> bool:
        """Whether only this tuple, the trace, and its nodes' edges refer to the tuple's first."""
        if not loads:
            return references_to_first(held) == 1
        return self._live.isdisjoint(trace.nodes) and references_to_first(held) == loads + 2

    def _write(self, node: Node, pattern: Pattern) -> None:
        signature, inputs, offsets = node.signature, node.inputs, node.offsets
        if inputs and inputs[0].inputs:
            self._in_memory(inputs[0])
        trace = Trace(node, pattern, self._waiting, self._in_memory)
        if not inputs:
            return
        loads = inputs[0] in trace.arrays and trace.key.count(trace.arrays[inputs[0]])
        if loads and signature.size > 1:
            target, at = signature.operands[0], offsets[0] if offsets else 0
            if signature.op is not UPDATE or not are_safe_from(
                trace.loads_of(inputs[0]), target, at
            ):
                del trace  # or its nodes would count as live
                return self._separate(node, 1)
        if inputs[0].signature.op is MATERIALIZED and self._is_last_use(trace, inputs, loads):
            self._launch(node, trace, signature.result, inputs[0].buffer)
        elif not self._compute_small_readers(node, inputs, trace):
            self._launch(node, trace, signature.result, self._copied(inputs[0]))

    def _compute_small_readers(self, write: Node, inputs: tuple[Node, ...], trace: Trace) -> bool:
        """Spare a large array a copy, by computing what else reads it. Whether there was any."""
        old = inputs[0].signature
        if old.op is not MATERIALIZED or old.result.nbytes <= heuristics.DEAR_COPY_BYTES:
            return False
        if self._depth is not None:
            raise _TooMuch
        before = references_to_first(inputs)
        for reader in [each for each in self._waiting if inputs[0] in each.inputs]:
            size = reader.signature.result.size
            if reader not in trace.nodes and heuristics.worth_saving_from_a_write(size, old.size):
                self._in_memory(reader)
        if references_to_first(inputs) == before:
            others = pending(backlog.small_readers([inputs[0]], [*trace.nodes]))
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

    def _custom(self, node: Node) -> None:
        signature, inputs, offsets = node.signature, node.inputs, node.offsets
        op, result = signature.op, signature.result
        if type(op) is not CustomKernel:  # a signal handler has computed it
            return
        if op.cost * self._device._slowness > heuristics.LONGEST_DISPATCH / 4:
            return self._plan(node)
        spec = op.spec
        offsets = (offsets or (0,) * len(inputs))[spec.updates :]
        arrays, buffer = list(map(self._in_memory, inputs[spec.updates :])), None
        if spec.updates:
            if inputs[0].inputs:
                self._in_memory(inputs[0])
            alone = inputs[0].signature.op is MATERIALIZED and references_to_first(inputs) == 1
            buffer = inputs[0].buffer if alone else self._copied(inputs[0])
        key = self._device, spec
        source = direct_sources.get(key) or self._render(key, spec)
        parameters = pack((0, 0, op.groups, *offsets)) + signature.words
        bound = [(array.buffer, array.signature.result.padded_bytes) for array in arrays]
        self._queue(node, (node,), source, parameters, bound, result, buffer, op.groups, op.groups)

    def _launch(self, node: Node, trace: Trace, result: Layout, buffer: Buffer | None) -> None:
        nodes, numbers, limits = trace.nodes, trace.numbers, self._context.limits
        size, bound = node.signature.size, []
        if not all(map(_INPUTS, nodes)):
            return
        threads, lanes = trace.threads or 1, 1
        if not trace.key[0].writes:
            size = result.size
            if threads == 1:  # each invocation stores whole words, or a whole texel
                lanes = (4 if limits.cooperative else 16) // result.dtype.itemsize or 1
        numbers[1], offsets = size, len(numbers) - 2
        for array in trace.arrays:
            nbytes = array.signature.result.padded_bytes
            numbers.append(nbytes >> 4)
            bound.append((array.buffer, nbytes))
        parameters = pack(numbers) + trace.words
        key = self._device, lanes, *trace.key
        if not (source := direct_sources.get(key)):
            if len(parameters) > 4 * limits.parameters or len(bound) >= limits.buffers:
                return self._separate(node, 0)
            source = self._render(key, lower_direct(trace.key, offsets, len(bound), lanes, limits))
            if max(each.signature.size for each in nodes) >= self._device._planned_size:
                return self._plan(node)  # the device has only now been timed
        groups = -(-size * threads // (lanes * limits.group_size))
        self._queue(node, nodes, source, parameters, bound, result, buffer, groups, 0)
        if (waiting := self._waiting) and not (self._live and not self._live.isdisjoint(nodes)):
            for each in nodes:
                waiting.pop(each, None)

    def _separate(self, node: Node, first: int) -> None:
        """Give the operands kernels of their own, since they cannot be in the node's."""
        sources = [source for source in node.inputs[first:] if source.inputs]
        for source in sources:
            self._in_memory(source)
        if not sources:
            self._plan(node)

    def _render(self, key: Hashable, spec: KernelSpec | CustomSpec) -> str:
        if len(direct_sources) >= heuristics.CACHED_DIRECT_KERNELS:
            direct_sources.clear()
        source = stopwatch.during("compiling", render, spec, self._device._dialect)
        if self._device._meets_doubles([source]):
            return self._render(key, spec)
        direct_sources[key] = source
        return source

    def _queue(
        self,
        node: Node,
        computed: Collection[Node],
        source: str,
        parameters: bytes,
        bound: list[tuple[Buffer, int]],
        result: Layout,
        buffer: Buffer | None,
        groups: int,
        points: int,
    ) -> None:
        context = self._context
        limits = context.limits
        for _, nbytes in bound:
            if nbytes > limits.whole_bytes:
                return self._plan(node)
        if result.padded_bytes > limits.whole_bytes or groups > limits.all_groups:
            return self._plan(node)
        program = context.programs.get(source)
        buffer = buffer or context.pool.acquire(result.padded_bytes)
        bound.append((buffer, result.padded_bytes))
        commands = context.launch_whole(program, parameters, bound, groups, points)
        if backlog.observer and backlog.observer.times_kernels:
            operations = summary(each.signature.op.name for each in reversed([*computed]))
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


def _lies_like(layout: Layout | None, result: Layout) -> bool:
    if layout is None:
        return False
    return layout.contiguous and layout.size == result.size and layout.nbytes == result.nbytes
