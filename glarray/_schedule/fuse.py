"""Dividing a graph into kernels.

Nodes are visited from the last to the first, so by a node's turn every element of it that any
kernel needs is known. It is then either computed inside each of those kernels, or stored by a
kernel that runs before all that load it. No cycle can arise that way.
"""

from collections import Counter

from glarray._graph.limits import Limits
from glarray._graph.node import Kind
from glarray._schedule import heuristics
from glarray._schedule.draft import Draft, Output, run_of, squeezed, step_shared_bytes, step_size
from glarray._schedule.estimates import estimate
from glarray._schedule.graph import ALWAYS_STORED, WRITES, Demand, Edge, Vertex, is_plain
from glarray._schedule.indices import ZERO, Affine, flatten

_NEVER_STORED = (Kind.CONSTANT, Kind.IOTA)


class Fusion:
    def __init__(self, graph: list[Vertex], limits: Limits, parameters: int) -> None:
        """A kernel ends where it would take about so many `parameters`."""
        self.graph = graph
        self.drafts: list[Draft] = []
        self.needed_later = {slot for slot, vertex in enumerate(graph) if vertex.demand}
        """Nodes whose values must still be reachable once the plan has run."""
        self._limits = limits
        self._parameters = parameters
        self._estimates = estimate(graph, limits)
        self._uses: list[dict[Draft, dict[Affine, None]]] = [{} for _ in graph]
        self._forced: dict[int, str] = {}
        self._stored_before: dict[int, int] = {}  # node -> order of a draft that it must precede
        self._overwritten_by: dict[int, Draft] = {}
        for slot in reversed(range(len(graph))):
            self._visit(slot)

    def _visit(self, slot: int) -> None:
        vertex, uses = self.graph[slot], self._uses[slot]
        if vertex.kind is Kind.STORED:
            return
        if vertex.kind in WRITES:
            self._place_write(slot)
            return
        if vertex.kind is Kind.TUNED:
            self._place_tuned(slot)
            return
        self._form_teams(slot)
        reason = self._reason_to_store(slot)
        if reason:
            self._store(slot, reason)
        elif slot in self.needed_later:
            for edge in vertex.edges:
                self._keep_for_later(edge.source)
        if not reason or vertex.kind in _NEVER_STORED:
            for draft, indices in uses.items():
                self._compute(draft, slot, list(indices))

    def _keep_for_later(self, slot: int) -> None:
        """A node that stays lazy still needs its inputs, of which the dear ones are stored."""
        self.needed_later.add(slot)
        if self.graph[slot].kind is Kind.REDUCE:
            self._forced.setdefault(slot, "a value that is still held needs it")

    def _reason_to_store(self, slot: int) -> str | None:
        vertex, uses = self.graph[slot], self._uses[slot]
        self._protect_from_writes(slot)
        if vertex.demand == Demand.WANTED:
            return "it was asked for"
        if slot in self._forced:
            return self._forced[slot]
        if self._estimates[slot].kept:
            return "it is still held"
        if not uses or vertex.kind in _NEVER_STORED:
            return None
        if vertex.kind is Kind.REDUCE and run_of(vertex.form).parts > 1:
            return "it is a pass of a long reduction"
        count = sum(map(len, uses.values()))
        evaluations = sum(draft.evaluations(i) for draft, indices in uses.items() for i in indices)
        result = vertex.form.result
        if self._estimates[slot].storable and heuristics.cheaper_to_store(
            result, self._estimates[slot].cost, count, evaluations
        ):
            return "computing it for each use would cost more than storing it"
        for draft, indices in uses.items():
            if obstacle := self._obstacle(draft, slot, list(indices), outputs=0):
                return obstacle
        return None

    def _obstacle(self, draft: Draft, slot: int, indices: list[Affine], outputs: int) -> str | None:
        """Why a kernel cannot compute these elements, and store so many more arrays."""
        vertex = self.graph[slot]
        if (
            self._inputs_with(draft, slot, len(indices)) + len(draft.outputs) + outputs
            > self._limits.buffers
        ):
            return "the next kernel binds as many arrays as the device allows"
        if outputs and not self._can_store_too(draft, vertex):
            return "the next kernel cannot write it beside its other outputs"
        shared_bytes = draft.shared_bytes + len(indices) * step_shared_bytes(vertex.form)
        if shared_bytes > self._limits.shared_bytes:
            return "the next kernel uses as much shared memory as the device has"
        reads = self._reads_with(draft, slot, len(indices))
        if reads > self._parameters:
            return "the next kernel takes as many uniforms as the device allows"
        code_size = draft.code_size + len(indices) * step_size(vertex.form)
        is_long = code_size > heuristics.KERNEL_COST or reads > heuristics.reads(self._limits)
        if is_long and self._estimates[slot].storable:
            return "the next kernel is as long as still compiles quickly"
        iterations = sum(draft.iterations_for(vertex.form, index) for index in indices)
        if draft.iterations + iterations > heuristics.iterations(self._limits):
            return "the next kernel does as much work in one invocation as is safe"
        if vertex.kind is Kind.REDUCE:
            run = run_of(vertex.form)
            if run.team > 1:
                if any(draft.rows_for(run, index) is None for index in indices):
                    return "its consumer does not go row by row"
            elif heuristics.starves_the_device(draft.outer.size, iterations):
                return "the next kernel has too few invocations for it"
        return None

    def _inputs_with(self, draft: Draft, slot: int, uses: int) -> int:
        """The most bindings that a kernel would read, if it computed so many elements of a node."""
        reads = Counter(
            {source: len(at) for source, at in draft.frontier.items() if source != slot}
        )
        for edge in filter(self._binds, self.graph[slot].edges):
            reads[edge.source] += uses
        # Two reads of an array that no binding holds may lie too far apart to share one.
        return sum(
            1 if self._limits.binds(self.graph[source].form.result.nbytes) else count
            for source, count in reads.items()
        )

    def _reads_with(self, draft: Draft, slot: int, uses: int) -> int:
        """Roughly the loads and uniforms in a kernel's code, with so many elements of a node."""
        loads = sum(len(at) for source, at in draft.frontier.items() if source != slot)
        loads += uses * len(self.graph[slot].edges)
        # A load or a derived index also reads its factors, its constant and its bound.
        return draft.parameters + 3 * (loads + len(draft.space.variables))

    def _can_store_too(self, draft: Draft, vertex: Vertex) -> bool:
        # A fragment makes one texel of each output, and those must hold the same positions.
        first = self.graph[draft.outputs[0].slot].form.result.dtype
        matches = self._limits.cooperative or first.itemsize == vertex.form.result.dtype.itemsize
        return matches and len(draft.outputs) < self._limits.outputs

    def _form_teams(self, slot: int) -> None:
        """Let the one consumer of a row's reduction go row by row, so that the two can fuse."""
        run, uses = self._estimates[slot].team_run, self._uses[slot]
        if run and run.parts == 1 and uses:
            draft = max(uses, key=lambda draft: draft.order)
            if len(uses[draft]) == 1:
                rank = draft.rows_for(run, *uses[draft])
                if rank is not None:
                    draft.form_teams(run, rank)

    def _store(self, slot: int, reason: str) -> None:
        vertex = self.graph[slot]
        draft, index = self._host(slot) or self._new_draft(vertex)
        if vertex.kind is Kind.REDUCE and (run := run_of(vertex.form)).team > 1:
            draft.form_teams(run, len(draft.outer.coordinates))
        draft.outputs.append(Output(slot, index, reason))
        self._compute(draft, slot, [index])

    def _new_draft(self, vertex: Vertex) -> tuple[Draft, Affine]:
        draft = Draft(len(self.drafts), vertex.form.result.shape)
        self.drafts.append(draft)
        return draft, flatten(draft.outer.coordinates)

    def _host(self, slot: int) -> tuple[Draft, Affine] | None:
        """A kernel that exists already and can store the node as one more output."""
        vertex, uses = self.graph[slot], self._uses[slot]
        earliest = self._stored_before.get(slot, -1) + 1
        first_user = max(uses, key=lambda draft: draft.order, default=None)
        candidates = []
        if first_user and first_user.order >= earliest:
            earliest = first_user.order + 1
            for index, size in first_user.dense_indices():
                if size == vertex.size and list(uses[first_user]) == [index]:
                    candidates.append((first_user, index))
        shape = squeezed(vertex.form.result.shape)
        team_run = self._estimates[slot].team_run
        for draft in self.drafts[max(earliest, len(self.drafts) - 4) :]:
            same_walk = team_run == (draft.team and draft.team.run)
            if same_walk and shape == tuple(c.number for c in draft.outer.coordinates):
                candidates += [(draft, index) for index, _ in draft.dense_indices()[:1]]
        for draft, index in candidates:
            if not self._obstacle(draft, slot, [index], outputs=1):
                return draft, index
        return None

    def _compute(self, draft: Draft, slot: int, indices: list[Affine]) -> None:
        vertex = self.graph[slot]
        if vertex.edges:
            draft.frontier.pop(slot, None)
        for index in indices:
            if (slot, index) in draft.steps:
                continue
            step = draft.compute(slot, vertex, index)
            for edge, source in zip(vertex.edges, step.sources, strict=True):
                if self._binds(edge):
                    draft.frontier.setdefault(edge.source, set()).add(source)
                elif draft not in self._uses[edge.source]:
                    draft.parameters += -(-edge.layout.dtype.itemsize // 4)
                if edge.loads:
                    self._force(edge.source, draft, "it is addressed as memory")
                else:
                    self._uses[edge.source].setdefault(draft, {})[source] = None

    def _binds(self, edge: Edge) -> bool:
        return edge.loads or self.graph[edge.source].kind not in _NEVER_STORED

    def _force(self, slot: int, before: Draft, reason: str) -> None:
        self._forced.setdefault(slot, reason)
        self._stored_before[slot] = max(self._stored_before.get(slot, -1), before.order)

    def _place_tuned(self, slot: int) -> None:
        vertex = self.graph[slot]
        draft = Draft(len(self.drafts), (), writes=vertex.form.detail.spec.updates, tuned=True)
        self.drafts.append(draft)
        draft.outputs.append(Output(slot, ZERO, "it has a kernel of its own"))
        for edge in vertex.edges:
            self._force(edge.source, draft, f"{vertex.form.name} reads it from memory")

    def _place_write(self, slot: int) -> None:
        vertex = self.graph[slot]
        target = vertex.edges[0]
        draft = Draft(len(self.drafts), target.layout.shape, writes=True)
        self.drafts.append(draft)
        index = flatten(draft.outer.coordinates)
        draft.outputs.append(Output(slot, index, "it is a write to part of an array"))
        self._force(target.source, draft, "part of it is overwritten")
        self._compute(draft, slot, [index])
        self._overwritten_by[target.source] = draft
        for edge in vertex.edges[1:]:
            if edge.source != target.source and self._reads_elsewhere(vertex, edge):
                self._force(edge.source, draft, "it reads the array that it is written to")

    def _reads_elsewhere(self, write: Vertex, value: Edge) -> bool:
        """Whether a value reads the old array other than at the elements that it replaces."""
        target = write.edges[0]
        in_step = write.kind is Kind.UPDATE and value.layout.contiguous
        pending = [(value.source, in_step and self.graph[value.source].size == value.layout.size)]
        seen = set(pending)
        while pending:
            slot, in_step = pending.pop()
            vertex = self.graph[slot]
            if slot < target.source or vertex.kind in ALWAYS_STORED:
                continue
            for edge in vertex.edges:
                if edge.source == target.source:
                    same = edge[:4] == target[:4] and vertex.kind is Kind.MAP
                    if not (in_step and same):
                        return True
                    continue
                state = edge.source, in_step and is_plain(self.graph, vertex, edge)
                if state not in seen:
                    seen.add(state)
                    pending.append(state)
        return False

    def _protect_from_writes(self, slot: int) -> None:
        """Store a small reader of an array before a write that it would otherwise outlast."""
        vertex = self.graph[slot]
        for edge in vertex.edges:
            write = self._overwritten_by.get(edge.source)
            if (
                write
                and (
                    slot in self.needed_later
                    or any(draft.order < write.order for draft in self._uses[slot])
                )
                and heuristics.worth_saving_from_a_write(vertex.size, self.graph[edge.source].size)
            ):
                self._force(slot, write, "the array that it reads is about to be overwritten")
