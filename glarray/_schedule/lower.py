"""From a finished draft to a `KernelSpec` and the parameters of its launch."""

from typing import NamedTuple

import numpy as np

from glarray._graph import spec
from glarray._graph.dtypes import BOOL, INT64, UINT32, DType, words_of
from glarray._graph.limits import Limits
from glarray._graph.node import Kind, TunedSpec
from glarray._graph.ops import FOLDS, neutral_of
from glarray._graph.spec import KernelSpec, Parameter, Value
from glarray._schedule import accesses, heuristics
from glarray._schedule.accesses import Access, Window, held_as
from glarray._schedule.addressing import Addressing, Builder, Sum, Wrapping
from glarray._schedule.draft import Draft, Nest, Output, Step
from glarray._schedule.graph import Edge, Vertex
from glarray._schedule.indices import Affine, combine, unguarded
from glarray._schedule.pieces import cut, shares_of
from glarray._schedule.walks import CHUNK_BYTES, Walk, check_range, choose_walks


class Kernel(NamedTuple):
    spec: KernelSpec | TunedSpec
    words: list[int]
    constants: list[tuple[Parameter, int]]
    offsets: list[tuple[Parameter, int]]
    groups: int
    inputs: list[Window]
    outputs: list[Window]
    effort: float
    protected: frozenset[int]
    """Inputs whose buffer cannot also be the first output's."""


def lower(graph: list[Vertex], draft: Draft, limits: Limits) -> list[Kernel]:
    """One kernel, or one for each piece if the draft is too large for a dispatch."""
    if draft.tuned:
        slot = draft.outputs[0].slot
        shares = shares_of(graph[slot].form.detail)
        return [_lower_tuned(graph, slot, groups, limits) for groups in shares]
    return [_Lowering(graph, piece, limits).kernel() for piece in cut(graph, draft, limits)]


def _lower_tuned(graph: list[Vertex], slot: int, groups: range, limits: Limits) -> Kernel:
    tuned, builder, inputs = graph[slot].form.detail, Builder(), []
    builder.parameter(groups.start, groups.stop)
    for edge in graph[slot].edges[tuned.spec.updates :]:
        size = edge.layout.dtype.itemsize
        first, end = ((edge.offset + distance) * size for distance in edge.layout.reach)
        inputs.append(accesses.window_over(graph, edge.source, first, end, limits))
        builder.parameter(edge.offset - inputs[-1].start // size, plus=edge.symbol)
    builder.parameter(*tuned.parameters)
    return Kernel(
        tuned.spec,
        builder.words,
        builder.constants,
        builder.offsets,
        len(groups),
        inputs,
        [accesses.whole(graph, slot)],
        tuned.effort * len(groups) / tuned.groups,
        frozenset(window.slot for window in inputs),
    )


class _Lowering:
    def __init__(self, graph: list[Vertex], draft: Draft, limits: Limits) -> None:
        self._graph = graph
        self._draft = draft
        self._limits = limits
        self._builder = Builder()
        self._values: dict[tuple[int, Affine], Value] = {}
        self._loads = accesses.loads_of(graph, draft)
        self._stores = accesses.stores_of(graph, draft)
        self._bound = accesses.merged(map(self._window, self._loads), limits)
        self._inputs: list[Window] = []
        self._walks = choose_walks(graph, draft, self._loads, self._stores, limits)
        self._addressing = Addressing(self._builder, list(self._walks.values()), self._look_up)

    def kernel(self) -> Kernel:
        draft, builder = self._draft, self._builder
        loops = tuple(self._loop(walk) for walk in self._walks.values())
        for (slot, index), step in reversed(draft.steps.items()):
            if self._graph[slot].edges:
                self._values[slot, index] = self._compute(slot, step)
        stores = tuple(map(self._store, draft.outputs, self._stores))
        sizes = tuple(builder.parameter(window.nbytes // CHUNK_BYTES) for window in self._inputs)
        team = draft.team.run.team if draft.team and draft.team.run else 1
        outputs = list(map(self._window, self._stores))
        groups, turns = self._walks[draft.outer].groups(team), None
        if count := self._turns(groups, self._inputs + outputs):
            groups, turns = -(-groups // count), builder.parameter(count)
        instructions = tuple(builder.instructions)
        return Kernel(
            KernelSpec(instructions, loops, stores, sizes, turns, len(builder.words)),
            builder.words,
            builder.constants,
            builder.offsets,
            groups,
            self._inputs,
            outputs,
            draft.effort(self._graph),
            self._protected(),
        )

    def _turns(self, groups: int, windows: list[Window]) -> int | None:
        draft, limits = self._draft, self._limits
        if limits.software or not limits.cooperative or draft.team or draft.iterations:
            return None
        rereads = len(set(self._loads)) > len(self._inputs)
        return heuristics.turns(groups, draft.cost, sum(w.nbytes for w in windows), rereads)

    def _window(self, access: Access) -> Window:
        return accesses.window_of(self._graph, access, self._limits)

    def _address(self, access: Access, window: Window) -> Sum:
        return self._addressing.sum(access.address.shifted(-window.start // access.dtype.itemsize))

    def _loop(self, walk: Walk) -> spec.Loop:
        parameter, run = self._builder.parameter, walk.nest.run
        # Unrolling both an outer loop's lanes and those of a loop inside it takes much code.
        flat = not any(other.within for other in self._draft.nests) or run is not None
        side_by_side = any(other.encloses_lanes for other in self._walks.values())
        cheap = heuristics.worth_unrolling(walk.lanes, self._draft.code_size, self._limits)
        return spec.Loop(
            parameter(walk.nest.size),
            walk.lanes,
            walk.even,
            parameter(run.span) if run else None,
            parameter(run.team.bit_length() - 1) if run and run.team > 1 else None,
            side_by_side or (flat and cheap),
            walk.single,
            walk.encloses_lanes,
            parameter(walk.row, walk.tiles_across) if walk.row else None,
        )

    def _begin(self, nest: Nest) -> Value | None:
        if nest.run is None:
            return None
        begin = combine([nest.part], [nest.run.span])
        return self._addressing.value(self._addressing.sum(begin))

    def _compute(self, slot: int, step: Step) -> Value:
        vertex = self._graph[slot]
        form, add = vertex.form, self._builder.add
        reads = list(zip(vertex.edges, step.sources, strict=True))
        match vertex.kind:
            case Kind.MAP:
                arguments = tuple(
                    self._read(edge, index, dtype)
                    for (edge, index), dtype in zip(reads, form.detail, strict=True)
                )
                if form.name == "copy":
                    return arguments[0]
                return add(spec.Apply(form.result.dtype, form.name, arguments, form.detail))
            case Kind.REDUCE:
                assert step.nest
                return self._fold(slot, step.nest, self._read(*reads[0], form.detail.dtype))
            case Kind.OVERLAY:
                dtype = form.result.dtype
                background, value = (self._read(*read, dtype) for read in reads)
                for index, extent in step.guards:
                    inside = self._addressing.within(self._addressing.sum(index), extent)
                    arguments = inside, value, background
                    value = add(spec.Apply(dtype, "where", arguments, (BOOL, dtype, dtype)))
                return value
            case Kind.UPDATE | Kind.SCATTER:
                return self._read(*reads[1], vertex.edges[0].layout.dtype)
        return self._read(*reads[0], form.result.dtype)

    def _fold(self, slot: int, nest: Nest, operand: Value) -> Value:
        form, builder = self._graph[slot].form, self._builder
        dtype = form.detail.dtype
        op, identity = FOLDS[form.name].op, self._fixed(neutral_of(form.name, dtype), dtype)
        loop = self._walks[nest].number
        result = builder.add(spec.Fold(dtype, op, loop, operand, identity, self._begin(nest)))
        if not op.startswith("arg"):
            return result
        result = self._cast(result, UINT32, INT64)
        if self._draft.is_piece:
            first = self._fixed(nest.first, INT64)
            result = builder.add(spec.Apply(INT64, "add", (result, first), (INT64, INT64)))
        return result

    def _fixed(self, number: complex, dtype: DType) -> Value:
        """A number that the plan knows. It is a parameter all the same, so it is never folded."""
        bits, builder = words_of(number, dtype), self._builder
        return builder.once(
            ("fixed", dtype, bits),
            lambda: spec.Scalar(dtype, builder.parameter(*np.frombuffer(bits, UINT32).tolist())),
        )

    def _read(self, edge: Edge, index: Affine, dtype: DType) -> Value:
        held = held_as(self._graph, edge)
        if edge.loads or (edge.source, index) not in self._draft.steps:
            value = self._load(Access(edge.source, held, index))
        else:
            value = self._element(edge.source, index)
        if edge.through:
            value = self._builder.add(
                spec.Apply(edge.layout.dtype, edge.through, (value,), (held,))
            )
        return self._cast(value, edge.layout.dtype, dtype)

    def _element(self, slot: int, index: Affine) -> Value:
        form, builder = self._graph[slot].form, self._builder
        if form.kind is Kind.IOTA:
            check_range(form.result.size)
            return self._addressing.value(self._addressing.sum(index))
        if form.kind is Kind.CONSTANT:
            return builder.once(
                ("constant", slot), lambda: builder.constant(slot, form.result.dtype)
            )
        return self._values[slot, index]

    def _look_up(self, slot: int, index: Affine) -> Value:
        dtype = self._graph[slot].form.result.dtype
        edge = Edge(slot, self._graph[slot].form.result, 0, None, None, False)
        return self._cast(self._read(edge, index, dtype), dtype, UINT32)

    def _cast(self, value: Value, source: DType, target: DType) -> Value:
        if source == target:
            return value
        return self._builder.add(spec.Apply(target, "cast", (value,), (source,)))

    def _load(self, access: Access) -> Value:
        window = self._bound[self._window(access)]
        if window not in self._inputs:
            self._inputs.append(window)
        array, dtype, address = (
            self._inputs.index(window),
            access.dtype,
            self._address(access, window),
        )
        addressing, add = self._addressing, self._builder.add
        for walk in reversed(self._walks.values()):
            fills_a_chunk = walk.lanes * dtype.itemsize >= CHUNK_BYTES
            if fills_a_chunk and (found := addressing.chunk_of(address, walk)):
                chunk = self._chunk(dtype, array, walk, *found)
                return add(spec.Pick(dtype, chunk, add(spec.Lane(walk.number))))
        return add(spec.Load(dtype, array, addressing.value(address)))

    def _chunk(
        self, dtype: DType, array: int, walk: Walk, first: Sum, wrap: Wrapping | None
    ) -> Value:
        addressing, add = self._addressing, self._builder.add

        def aligned(start: Sum) -> Value:
            return add(spec.Chunk(dtype, array, walk.number, addressing.value(start), True))

        if not wrap and addressing.is_aligned(first, walk, CHUNK_BYTES // dtype.itemsize):
            return aligned(first)
        whole_quads = walk.lanes * dtype.itemsize % CHUNK_BYTES == 0
        if walk.large and whole_quads and (around := addressing.chunks_around(first, wrap, walk)):
            low, high, skipped = around
            if not skipped:
                return aligned(low)
            return add(spec.Shifted(dtype, walk.number, aligned(low), aligned(high), skipped))
        wraps = (addressing.value(wrap.argument), wrap.parameter) if wrap else None
        return add(spec.Chunk(dtype, array, walk.number, addressing.value(first), False, wraps))

    def _store(self, output: Output, access: Access) -> spec.Store:
        draft, addressing, dtype = self._draft, self._addressing, access.dtype
        value, window = self._element(output.slot, output.element), self._window(access)
        nest = draft.team if draft.team and draft.around(access.address) else draft.outer
        walk, address = self._walks[nest], self._address(access, window)
        if walk.fills_outputs:
            first = addressing.start(walk)._replace(constant=address.constant)
            return spec.Store(dtype, value, 0, addressing.value(first), chunked=True)
        found = addressing.chunk_of(address, walk)
        whole_words = walk.even and walk.lanes * dtype.itemsize >= 4
        if found and whole_words and addressing.is_aligned(found[0], walk, walk.lanes):
            start = addressing.value(found[0])
            return spec.Store(dtype, value, walk.number, start, True, self._begin(nest))
        form, bound, combine = self._graph[output.slot].form, None, None
        if form.kind is Kind.SCATTER:
            bound, combine = (
                self._builder.parameter(form.result.nbytes // dtype.itemsize),
                form.detail,
            )
        element = addressing.value(address)
        return spec.Store(
            dtype, value, walk.number, element, False, self._begin(nest), bound, combine
        )

    def _protected(self) -> frozenset[int]:
        """An invocation may overwrite only what it alone reads, and after it has read it."""
        target = self._stores[0]
        scatters = self._graph[target.slot].kind is Kind.SCATTER
        possible = self._limits.cooperative and not self._draft.team and not scatters
        return frozenset(
            slot
            for slot, dtype, address in self._loads
            if not possible
            or dtype.itemsize != target.dtype.itemsize
            or unguarded(address) != target.address
        )
