"""Plans: a flat list of launches, with every array given a buffer beforehand."""

from collections import defaultdict
from typing import NamedTuple

from glarray._graph.dtypes import UINT32
from glarray._graph.layout import dense
from glarray._graph.limits import Limits, OutOfReach, padded
from glarray._graph.node import Kind, form_of, stored_form
from glarray._schedule.draft import Draft, Output
from glarray._schedule.fuse import Fusion
from glarray._schedule.graph import Demand, Structure, Vertex, parse
from glarray._schedule.indices import flatten
from glarray._schedule.lower import Kernel, lower


class Launch(NamedTuple):
    kernel: Kernel
    buffers: list[int]
    """Its inputs, then its outputs, as positions in `Plan.buffers`."""
    computes: list[int]
    outputs: list[Output]


class BufferUse(NamedTuple):
    nbytes: int
    slot: int | None
    """The stored node that brings the buffer, or None if it is taken from the pool."""


class Plan(NamedTuple):
    graph: list[Vertex]
    launches: list[Launch]
    buffers: list[BufferUse]
    results: list[tuple[int, int]]
    """The nodes to settle afterwards, and their buffers."""
    copied: list[int]
    """The nodes that are copied before a write, since their old values are still needed."""


def schedule(structure: Structure, limits: Limits) -> Plan:
    return _schedule(structure, limits, frozenset(), limits.parameters)


def _schedule(
    structure: Structure, limits: Limits, unfused: frozenset[int], parameters: int
) -> Plan:
    """The reductions in `unfused` read their operands from memory."""
    graph = parse(structure, unfused)
    fusion = Fusion(graph, limits, parameters)
    for draft in fusion.drafts:
        for output in draft.outputs:
            limits.check_array(graph[output.slot].form.result.nbytes)
    kernels = {}
    for draft in reversed(fusion.drafts):
        try:
            kernels[draft] = lower(graph, draft, limits)
        except OutOfReach:
            # A run fits a binding in its operand's order, but maybe not in that of what was fused.
            reductions = {slot for slot, _ in draft.steps if graph[slot].kind is Kind.REDUCE}
            if reductions <= unfused:
                raise
            return _schedule(structure, limits, unfused | reductions, parameters)
        if parameters and any(len(kernel.words) > limits.parameters for kernel in kernels[draft]):
            # Fusion can only estimate the uniforms that addresses will take.
            return _schedule(structure, limits, unfused, parameters // 2)
    assignment = _Assignment(graph, fusion.needed_later, kernels, limits)
    results = [
        (slot, buffer)
        for slot, buffer in assignment.buffer_of.items()
        if slot in fusion.needed_later and _settles(graph[slot])
    ]
    return Plan(graph, assignment.launches, assignment.buffers, results, assignment.copied)


def _settles(vertex: Vertex) -> bool:
    """A constant that had to be stored for one use stays a constant for the others."""
    return bool(vertex.edges) or (vertex.demand == Demand.WANTED and vertex.kind is not Kind.STORED)


class _Assignment:
    """Gives each output a buffer, reusing those whose last reader has run."""

    def __init__(
        self,
        graph: list[Vertex],
        needed_later: set[int],
        kernels: dict[Draft, list[Kernel]],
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
            slot: draft
            for draft in kernels
            for slot in [*(output.slot for output in draft.outputs), *self._reads(draft)]
        }
        dying: defaultdict[Draft, list[int]] = defaultdict(list)
        for slot, draft in last_use.items():
            stored = graph[slot].kind is Kind.STORED
            if stored:
                self.buffer_of[slot] = len(self.buffers)
                self.buffers.append(BufferUse(self._nbytes(slot), slot))
            if slot not in needed_later or not (stored or _settles(graph[slot])):
                dying[draft].append(slot)
        for draft in kernels:
            self._launch(draft, dying[draft])

    def _reads(self, draft: Draft) -> list[int]:
        """Its inputs, after the old value of the array if it is a write."""
        old = [self._graph[draft.outputs[0].slot].edges[0].source] if draft.writes else []
        return old + [window.slot for kernel in self._kernels[draft] for window in kernel.inputs]

    def _nbytes(self, slot: int) -> int:
        return padded(self._graph[slot].form.result.nbytes)

    def _launch(self, draft: Draft, dying: list[int]) -> None:
        first, kernels = draft.outputs[0].slot, self._kernels[draft]
        protected = {slot for kernel in kernels for slot in kernel.protected}
        donors = [
            slot
            for slot in self._reads(draft)[: 1 if draft.writes else None]
            if slot in dying and slot not in protected and self._nbytes(slot) == self._nbytes(first)
        ]
        for output in draft.outputs:
            if output.slot == first and donors:
                self.buffer_of[first] = self.buffer_of[donors[0]]
                dying.remove(donors[0])
            else:
                self.buffer_of[output.slot] = self._take(self._nbytes(output.slot))
        if draft.writes and not donors:
            self._copy(self._reads(draft)[0], first)
        computes = sorted({first, *(slot for slot, _ in draft.steps)})
        for kernel in kernels:
            buffers = [self.buffer_of[window.slot] for window in kernel.inputs + kernel.outputs]
            self.launches.append(Launch(kernel, buffers, computes, draft.outputs))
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
        old = self._graph[source].form.result
        words = dense(old.device, UINT32, (self._nbytes(source) // 4,))
        copy = form_of(Kind.MAP, "copy", words, (words,), (UINT32,))
        graph = parse(((stored_form(words), (), (), 0), (copy, (0,), (), 0)))
        draft = Draft(0, words.shape)
        index = flatten(draft.outer.coordinates)
        draft.outputs.append(Output(1, index, ""))
        draft.compute(1, graph[1], index)
        output = Output(target, index, "the old value is still needed after the write")
        buffers = [self.buffer_of[source], self.buffer_of[target]]
        for kernel in lower(graph, draft, self._limits):
            self.launches.append(Launch(kernel, buffers, [], [output]))
