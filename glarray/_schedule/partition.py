"""Dividing a graph into kernels.

Nodes are visited from the last to the first, so by a node's turn every element of it that any
kernel needs is known. It is then either computed inside each of those kernels, or
materialized by a kernel that runs before all that load it. No cycle can arise that way.
"""

from collections import Counter
from typing import TypeAlias

from glarray._graph.limits import Limits
from glarray._graph.ops import (
    MATERIALIZED,
    Constant,
    CustomKernel,
    Iota,
    Map,
    Reduce,
    Update,
    Write,
)
from glarray._schedule import heuristics
from glarray._schedule.estimates import estimate
from glarray._schedule.fusion_group import (
    FusionGroup,
    Output,
    reduction_shape,
    squeezed,
    step_shared_bytes,
    step_size,
)
from glarray._schedule.graph import AlwaysMaterialized, Demand, Edge, Vertex, is_plain
from glarray._schedule.indices import ZERO, Affine, flatten

_NeverMaterialized: TypeAlias = Constant | Iota


class Partition:
    def __init__(self, graph: list[Vertex], limits: Limits, parameters: int) -> None:
        """A kernel ends where it would take about so many `parameters`."""
        self.graph = graph
        self.fusions: list[FusionGroup] = []
        self.live = {slot for slot, vertex in enumerate(graph) if vertex.demand}
        """Nodes whose values must still be reachable once the plan has run."""
        self._limits = limits
        self._parameters = parameters
        self._estimates = estimate(graph, limits)
        self._uses: list[dict[FusionGroup, dict[Affine, None]]] = [{} for _ in graph]
        self._forced: dict[int, str] = {}
        self._materialized_before: dict[int, int] = {}
        """For a node, the order of a kernel that it must precede."""
        self._overwritten_by: dict[int, FusionGroup] = {}
        for slot in reversed(range(len(graph))):
            self._visit(slot)

    def _visit(self, slot: int) -> None:
        vertex, uses = self.graph[slot], self._uses[slot]
        if vertex.op is MATERIALIZED:
            return
        if isinstance(vertex.op, Write):
            self._place_write(slot)
            return
        if isinstance(vertex.op, CustomKernel):
            self._place_custom(slot, vertex.op)
            return
        self._share_rows(slot)
        reason = self._reason_to_materialize(slot)
        if reason:
            self._store(slot, reason)
        elif slot in self.live:
            for edge in vertex.edges:
                self._keep_live(edge.source)
        if not reason or isinstance(vertex.op, _NeverMaterialized):
            for fusion, indices in uses.items():
                self._compute(fusion, slot, list(indices))

    def _keep_live(self, slot: int) -> None:
        """A node that stays lazy still needs its inputs, and dear ones are materialized."""
        self.live.add(slot)
        if isinstance(self.graph[slot].op, Reduce):
            self._forced.setdefault(slot, "a live value needs it")

    def _reason_to_materialize(self, slot: int) -> str | None:
        vertex, uses = self.graph[slot], self._uses[slot]
        self._protect_from_writes(slot)
        if vertex.demand == Demand.REQUESTED:
            return "it was requested"
        if slot in self._forced:
            return self._forced[slot]
        if self._estimates[slot].demanded:
            return "it is live"
        if not uses or isinstance(vertex.op, _NeverMaterialized):
            return None
        if (reduction := reduction_shape(vertex.signature)) and reduction.partials > 1:
            return "it is a pass of a long reduction"
        count = sum(map(len, uses.values()))
        evaluations = sum(
            fusion.evaluations(i) for fusion, indices in uses.items() for i in indices
        )
        result = vertex.signature.result
        if self._estimates[slot].fits and heuristics.cheaper_to_materialize(
            result, self._estimates[slot].cost, count, evaluations
        ):
            return "computing it for each use would cost more than storing it"
        for fusion, indices in uses.items():
            if obstacle := self._obstacle(fusion, slot, list(indices), outputs=0):
                return obstacle
        return None

    def _obstacle(
        self, fusion: FusionGroup, slot: int, indices: list[Affine], outputs: int
    ) -> str | None:
        """Why a kernel cannot compute these elements, and store so many more arrays."""
        vertex = self.graph[slot]
        if (
            self._inputs_with(fusion, slot, len(indices)) + len(fusion.outputs) + outputs
            > self._limits.buffers
        ):
            return "the next kernel binds as many arrays as the device allows"
        if outputs and not self._can_store_too(fusion, vertex):
            return "the next kernel cannot write it beside its other outputs"
        shared_bytes = fusion.shared_bytes + len(indices) * step_shared_bytes(vertex.op)
        if shared_bytes > self._limits.shared_bytes:
            return "the next kernel uses as much shared memory as the device has"
        reads = self._reads_with(fusion, slot, len(indices))
        if reads > self._parameters:
            return "the next kernel takes as many uniforms as the device allows"
        code_size = fusion.code_size + len(indices) * step_size(vertex.op)
        is_long = code_size > heuristics.KERNEL_SIZE or reads > heuristics.reads(self._limits)
        if is_long and self._estimates[slot].fits:
            return "the next kernel is as long as still compiles quickly"
        iterations = sum(fusion.iterations_for(vertex.signature, index) for index in indices)
        if fusion.iterations + iterations > heuristics.iterations(self._limits):
            return "the next kernel does as much work in one invocation as is safe"
        if reduction := reduction_shape(vertex.signature):
            if reduction.threads_per_row > 1:
                if any(fusion.rows_for(reduction, index) is None for index in indices):
                    return "its consumer does not go row by row"
            elif heuristics.starves_the_device(fusion.outer.size, iterations):
                return "the next kernel has too few invocations for it"
        return None

    def _inputs_with(self, fusion: FusionGroup, slot: int, uses: int) -> int:
        """The most bindings that a kernel would read, if it computed so many elements of a node."""
        reads = Counter(
            {source: len(at) for source, at in fusion.frontier.items() if source != slot}
        )
        for edge in filter(self._binds, self.graph[slot].edges):
            reads[edge.source] += uses
        # Two reads of an array that no binding holds may lie too far apart to share one.
        return sum(
            1 if self._limits.binds(self.graph[source].signature.result.nbytes) else count
            for source, count in reads.items()
        )

    def _reads_with(self, fusion: FusionGroup, slot: int, uses: int) -> int:
        """Roughly the loads and uniforms in a kernel's code, with so many elements of a node."""
        loads = sum(len(at) for source, at in fusion.frontier.items() if source != slot)
        loads += uses * len(self.graph[slot].edges)
        # A load or a derived index also reads its factors, its constant and its bound.
        return fusion.parameters + 3 * (loads + len(fusion.space.variables))

    def _can_store_too(self, fusion: FusionGroup, vertex: Vertex) -> bool:
        # A fragment makes one texel of each output, and those must hold the same positions.
        first = self.graph[fusion.outputs[0].slot].signature.result.dtype
        matches = (
            self._limits.cooperative or first.itemsize == vertex.signature.result.dtype.itemsize
        )
        return matches and len(fusion.outputs) < self._limits.outputs

    def _share_rows(self, slot: int) -> None:
        """Let the consumer of a row's reduction go row by row, so that the two can fuse."""
        reduction, uses = self._estimates[slot].row_reduction, self._uses[slot]
        if reduction and reduction.partials == 1 and uses:
            fusion = max(uses, key=lambda fusion: fusion.order)
            if len(uses[fusion]) == 1:
                rank = fusion.rows_for(reduction, *uses[fusion])
                if rank is not None:
                    fusion.share_rows(reduction, rank)

    def _store(self, slot: int, reason: str) -> None:
        vertex = self.graph[slot]
        fusion, index = self._host(slot) or self._new_fusion(vertex)
        if (reduction := reduction_shape(vertex.signature)) and reduction.threads_per_row > 1:
            fusion.share_rows(reduction, len(fusion.outer.coordinates))
        fusion.outputs.append(Output(slot, index, reason))
        self._compute(fusion, slot, [index])

    def _new_fusion(self, vertex: Vertex) -> tuple[FusionGroup, Affine]:
        fusion = FusionGroup(len(self.fusions), vertex.signature.result.shape)
        self.fusions.append(fusion)
        return fusion, flatten(fusion.outer.coordinates)

    def _host(self, slot: int) -> tuple[FusionGroup, Affine] | None:
        """A kernel that exists already and can store the node as one more output."""
        vertex, uses = self.graph[slot], self._uses[slot]
        earliest = self._materialized_before.get(slot, -1) + 1
        first_user = max(uses, key=lambda fusion: fusion.order, default=None)
        candidates = []
        if first_user and first_user.order >= earliest:
            earliest = first_user.order + 1
            for index, size in first_user.dense_indices():
                if size == vertex.size and list(uses[first_user]) == [index]:
                    candidates.append((first_user, index))
        shape = squeezed(vertex.signature.result.shape)
        row_reduction = self._estimates[slot].row_reduction
        for fusion in self.fusions[max(earliest, len(self.fusions) - 4) :]:
            same_loop = row_reduction == (fusion.row_loop and fusion.row_loop.reduction)
            if same_loop and shape == tuple(c.number for c in fusion.outer.coordinates):
                candidates += [(fusion, index) for index, _ in fusion.dense_indices()[:1]]
        for fusion, index in candidates:
            if not self._obstacle(fusion, slot, [index], outputs=1):
                return fusion, index
        return None

    def _compute(self, fusion: FusionGroup, slot: int, indices: list[Affine]) -> None:
        vertex = self.graph[slot]
        if vertex.edges:
            fusion.frontier.pop(slot, None)
        for index in indices:
            if (slot, index) in fusion.steps:
                continue
            step = fusion.compute(slot, vertex, index)
            for edge, source in zip(vertex.edges, step.sources, strict=True):
                if self._binds(edge):
                    fusion.frontier.setdefault(edge.source, set()).add(source)
                elif fusion not in self._uses[edge.source]:
                    fusion.parameters += -(-edge.layout.dtype.itemsize // 4)
                if edge.loads:
                    self._force(edge.source, fusion, "it is addressed as memory")
                else:
                    self._uses[edge.source].setdefault(fusion, {})[source] = None

    def _binds(self, edge: Edge) -> bool:
        return edge.loads or not isinstance(self.graph[edge.source].op, _NeverMaterialized)

    def _force(self, slot: int, before: FusionGroup, reason: str) -> None:
        self._forced.setdefault(slot, reason)
        self._materialized_before[slot] = max(self._materialized_before.get(slot, -1), before.order)

    def _place_custom(self, slot: int, kernel: CustomKernel) -> None:
        vertex = self.graph[slot]
        fusion = FusionGroup(len(self.fusions), (), writes=kernel.spec.updates, custom=True)
        self.fusions.append(fusion)
        fusion.outputs.append(Output(slot, ZERO, "it has a kernel of its own"))
        for edge in vertex.edges:
            self._force(edge.source, fusion, f"{kernel.name} reads it from memory")

    def _place_write(self, slot: int) -> None:
        vertex = self.graph[slot]
        target = vertex.edges[0]
        fusion = FusionGroup(len(self.fusions), target.layout.shape, writes=True)
        self.fusions.append(fusion)
        index = flatten(fusion.outer.coordinates)
        fusion.outputs.append(Output(slot, index, "it is a write to part of an array"))
        self._force(target.source, fusion, "part of it is overwritten")
        self._compute(fusion, slot, [index])
        self._overwritten_by[target.source] = fusion
        for edge in vertex.edges[1:]:
            if edge.source != target.source and self._reads_elsewhere(vertex, edge):
                self._force(edge.source, fusion, "it reads the array that it is written to")

    def _reads_elsewhere(self, write: Vertex, value: Edge) -> bool:
        """Whether a value reads the old array other than at the elements that it replaces."""
        target = write.edges[0]
        in_step = isinstance(write.op, Update) and value.layout.contiguous
        pending = [(value.source, in_step and self.graph[value.source].size == value.layout.size)]
        seen = set(pending)
        while pending:
            slot, in_step = pending.pop()
            vertex = self.graph[slot]
            if slot < target.source or isinstance(vertex.op, AlwaysMaterialized):
                continue
            for edge in vertex.edges:
                if edge.source == target.source:
                    same = edge[:4] == target[:4] and isinstance(vertex.op, Map)
                    if not (in_step and same):
                        return True
                    continue
                state = edge.source, in_step and is_plain(self.graph, vertex, edge)
                if state not in seen:
                    seen.add(state)
                    pending.append(state)
        return False

    def _protect_from_writes(self, slot: int) -> None:
        """Materialize a small reader of an array before a write, so that no copy is needed."""
        vertex = self.graph[slot]
        for edge in vertex.edges:
            write = self._overwritten_by.get(edge.source)
            if (
                write
                and (
                    slot in self.live
                    or any(fusion.order < write.order for fusion in self._uses[slot])
                )
                and heuristics.worth_saving_from_a_write(vertex.size, self.graph[edge.source].size)
            ):
                self._force(slot, write, "the array that it reads is about to be overwritten")
