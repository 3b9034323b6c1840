"""Plans: a flat list of launches, with every array given a buffer beforehand."""

from collections import defaultdict
from typing import NamedTuple

from glarray._graph.dtypes import UINT32
from glarray._graph.layout import dense
from glarray._graph.limits import Limits, OutOfReach, padded
from glarray._graph.ops import MATERIALIZED, Reduce, map_op, materialized_signature, signature_of
from glarray._schedule.fusion_group import FusionGroup, Output
from glarray._schedule.graph import Demand, Structure, Vertex, parse
from glarray._schedule.indices import flatten
from glarray._schedule.lower import Kernel, lower
from glarray._schedule.partition import Partition
from glarray._schedule.repeats import Repeats


class Launch(NamedTuple):
    kernel: Kernel
    buffers: list[int]
    """Its inputs, then its outputs, as positions in `Plan.buffers`."""
    computes: list[int]
    outputs: list[Output]


class BufferUse(NamedTuple):
    nbytes: int
    slot: int | None
    """The materialized node that brings the buffer, or None if it is taken from the pool."""


class Plan(NamedTuple):
    graph: list[Vertex]
    launches: list[Launch]
    buffers: list[BufferUse]
    results: list[tuple[int, int]]
    """The nodes that it materializes, and their buffers."""
    copied: list[int]
    """The nodes that are copied before a write, since their old values are still needed."""


def schedule(structure: Structure, limits: Limits) -> Plan:
    return _schedule(structure, limits, frozenset(), limits.parameters)


def _schedule(
    structure: Structure, limits: Limits, unfused: frozenset[int], parameters: int
) -> Plan:
    """The reductions in `unfused` read their operands from memory."""
    graph = parse(structure, unfused)
    partition = Partition(graph, limits, parameters)
    for fusion in partition.fusions:
        for output in fusion.outputs:
            limits.check_array(graph[output.slot].signature.result.nbytes)
    kernels, repeats = {}, Repeats(graph, limits)
    for fusion in reversed(partition.fusions):
        try:
            kernels[fusion] = repeats.lower(fusion)
        except OutOfReach:
            # A run fits a binding in its operand's order, but maybe not in that of what was fused.
            reductions = {slot for slot, _ in fusion.steps if isinstance(graph[slot].op, Reduce)}
            if reductions <= unfused:
                raise
            return _schedule(structure, limits, unfused | reductions, parameters)
        if parameters and any(len(kernel.words) > limits.parameters for kernel in kernels[fusion]):
            # Fusion can only estimate the uniforms that addresses will take.
            return _schedule(structure, limits, unfused, parameters // 2)
    assignment = _Assignment(graph, partition.live, kernels, limits)
    results = [
        (slot, buffer)
        for slot, buffer in assignment.buffer_of.items()
        if slot in partition.live and _is_result(graph[slot])
    ]
    return Plan(graph, assignment.launches, assignment.buffers, results, assignment.copied)


def _is_result(vertex: Vertex) -> bool:
    """Whether a node takes the buffer. A constant that one use needed in memory does not."""
    return bool(vertex.edges) or (
        vertex.demand == Demand.REQUESTED and vertex.op is not MATERIALIZED
    )


class _Assignment:
    """Gives each output a buffer, reusing those whose last reader has run."""

    def __init__(
        self,
        graph: list[Vertex],
        live: set[int],
        kernels: dict[FusionGroup, list[Kernel]],
        limits: Limits,
    ) -> None:
        self.launches: list[Launch] = []
        self.buffers: list[BufferUse] = []
        self.buffer_of: dict[int, int] = {}
        self.copied: list[int] = []
        self._graph = graph
        self._kernels = kernels
        self._limits = limits
        self._free: defaultdict[int, list[int]] = defaultdict(list)
        last_use = {
            slot: fusion
            for fusion in kernels
            for slot in [*(output.slot for output in fusion.outputs), *self._reads(fusion)]
        }
        dying: defaultdict[FusionGroup, list[int]] = defaultdict(list)
        for slot, fusion in last_use.items():
            materialized = graph[slot].op is MATERIALIZED
            if materialized:
                self.buffer_of[slot] = len(self.buffers)
                self.buffers.append(BufferUse(self._nbytes(slot), slot))
            if slot not in live or not (materialized or _is_result(graph[slot])):
                dying[fusion].append(slot)
        for fusion in kernels:
            self._launch(fusion, dying[fusion])

    def _reads(self, fusion: FusionGroup) -> list[int]:
        """Its inputs, after the old value of the array if it is a write."""
        old = [self._graph[fusion.outputs[0].slot].edges[0].source] if fusion.writes else []
        return old + [window.slot for kernel in self._kernels[fusion] for window in kernel.inputs]

    def _nbytes(self, slot: int) -> int:
        return padded(self._graph[slot].signature.result.nbytes)

    def _launch(self, fusion: FusionGroup, dying: list[int]) -> None:
        first, kernels = fusion.outputs[0].slot, self._kernels[fusion]
        protected = {slot for kernel in kernels for slot in kernel.protected}
        donors = [
            slot
            for slot in self._reads(fusion)[: 1 if fusion.writes else None]
            if slot in dying and slot not in protected and self._nbytes(slot) == self._nbytes(first)
        ]
        for output in fusion.outputs:
            if output.slot == first and donors:
                self.buffer_of[first] = self.buffer_of[donors[0]]
                dying.remove(donors[0])
            else:
                self.buffer_of[output.slot] = self._take(self._nbytes(output.slot))
        if fusion.writes and not donors:
            self._copy(self._reads(fusion)[0], first)
        computes = sorted({first, *(slot for slot, _ in fusion.steps)})
        for kernel in kernels:
            buffers = [self.buffer_of[window.slot] for window in kernel.inputs + kernel.outputs]
            self.launches.append(Launch(kernel, buffers, computes, fusion.outputs))
        for slot in dying:
            self._free[self._nbytes(slot)].append(self.buffer_of[slot])

    def _take(self, nbytes: int) -> int:
        if self._free[nbytes]:
            return self._free[nbytes].pop()
        self.buffers.append(BufferUse(nbytes, None))
        return len(self.buffers) - 1

    def _copy(self, source: int, target: int) -> None:
        """A shader copies some twenty times faster than GL's own buffer copy does on NVIDIA."""
        self.copied.append(source)
        old = self._graph[source].signature.result
        words = dense(old.device, UINT32, (self._nbytes(source) // 4,))
        copy = signature_of(map_op("copy", (UINT32,)), words, (words,))
        graph = parse(((materialized_signature(words), (), (), 0), (copy, (0,), (), 0)))
        fusion = FusionGroup(0, words.shape)
        index = flatten(fusion.outer.coordinates)
        fusion.outputs.append(Output(1, index, ""))
        fusion.compute(1, graph[1], index)
        output = Output(target, index, "the old value is still needed after the write")
        buffers = [self.buffer_of[source], self.buffer_of[target]]
        for kernel in lower(graph, fusion, self._limits):
            self.launches.append(Launch(kernel, buffers, [], [output]))
