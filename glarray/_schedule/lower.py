"""From a finished draft to a `KernelSpec` and the parameters of its launch."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from glarray._graph import spec
from glarray._graph.dtypes import BOOL, UINT32, DType, words_of
from glarray._graph.limits import GROUP_SIZE, padded
from glarray._graph.node import Kind
from glarray._graph.ops import FOLDS, neutral_of
from glarray._graph.spec import KernelSpec, Parameter, TunedSpec, Value
from glarray._schedule import heuristics
from glarray._schedule.addressing import Addressing, Builder, Sum, Walk, check_range
from glarray._schedule.draft import Draft, Nest, Output, Step
from glarray._schedule.graph import Edge, Vertex
from glarray._schedule.indices import Affine, Role, Variable, combine, unguarded

_CHUNK_BYTES = 16


class Supplied(NamedTuple):
    """Where the words that are supplied at run time lie: the constants, then the offsets."""

    constants: dict[int, int]
    first_offset: int


class Kernel(NamedTuple):
    spec: KernelSpec | TunedSpec
    words: list[int]
    patches: list[tuple[Parameter, int]]
    groups: int
    inputs: list[int]
    overwritable: set[int]
    """Inputs that each invocation reads only where it writes its first output."""


def lower(graph: list[Vertex], draft: Draft, supplied: Supplied) -> Kernel:
    if draft.tuned:
        return _lower_tuned(graph[draft.outputs[0].slot], supplied)
    return _Lowering(graph, draft, supplied).kernel()


def _lower_tuned(vertex: Vertex, supplied: Supplied) -> Kernel:
    tuned, builder = vertex.form.detail, Builder()
    inputs = vertex.edges[1:] if tuned.spec.updates else vertex.edges
    builder.parameter(tuned.groups)
    for edge in inputs:
        plus = None if edge.symbol is None else supplied.first_offset + edge.symbol
        builder.parameter(edge.offset, plus=plus)
    builder.parameter(*tuned.parameters)
    sources = [edge.source for edge in inputs]
    return Kernel(tuned.spec, builder.words, builder.patches, tuned.groups, sources, set())


class _Lowering:
    def __init__(self, graph: list[Vertex], draft: Draft, supplied: Supplied) -> None:
        self._graph = graph
        self._draft = draft
        self._supplied = supplied
        self._builder = Builder()
        self._values: dict[tuple[int, Affine], Value] = {}
        self._inputs: list[int] = []
        self._loads = list(self._find_loads())
        indices = [dict(unguarded(index).terms) for index in self._indices()]
        self._walks = {
            nest: Walk.over(number, nest, indices) for number, nest in enumerate(draft.nests)
        }
        for walk in self._walks.values():
            self._choose_lanes(walk)
        self._addressing = Addressing(
            self._builder, list(self._walks.values()), self._look_up, supplied.first_offset
        )

    def kernel(self) -> Kernel:
        draft, builder = self._draft, self._builder
        loops = tuple(self._loop(walk) for walk in self._walks.values())
        for (slot, index), step in reversed(draft.steps.items()):
            if self._graph[slot].edges:
                self._values[slot, index] = self._compute(slot, step)
        stores = [self._store(output) for output in draft.outputs]
        sizes = tuple(
            builder.parameter(padded(self._graph[slot].form.result.nbytes) // _CHUNK_BYTES)
            for slot in self._inputs
        )
        outer = self._walks[draft.outer]
        team = draft.team.run.team if draft.team and draft.team.run else 1
        return Kernel(
            KernelSpec(
                tuple(builder.instructions), loops, tuple(stores), sizes, len(builder.words)
            ),
            builder.words,
            builder.patches,
            -(-draft.outer.size * team // (outer.lanes * GROUP_SIZE)),
            self._inputs,
            self._overwritable(),
        )

    def _find_loads(self) -> Iterator[tuple[int, DType, Affine]]:
        for (slot, _), step in self._draft.steps.items():
            skip = 1 if self._is_write(slot) else 0
            for edge, index in zip(
                self._graph[slot].edges[skip:], step.sources[skip:], strict=True
            ):
                if edge.loads or (edge.source, index) not in self._draft.steps:
                    yield edge.source, self._held_as(edge), index

    def _is_write(self, slot: int) -> bool:
        return self._draft.writes and slot == self._draft.outputs[0].slot

    def _held_as(self, edge: Edge) -> DType:
        return edge.layout.dtype if edge.loads else self._graph[edge.source].form.result.dtype

    def _target(self, output: Output) -> tuple[DType, Affine]:
        vertex = self._graph[output.slot]
        if self._draft.writes:
            step = self._draft.steps[output.slot, output.element]
            return vertex.edges[0].layout.dtype, step.sources[0]
        return vertex.form.result.dtype, output.element

    def _indices(self) -> Iterator[Affine]:
        """Every index that the shader computes."""
        draft = self._draft
        yield from (index for _, _, index in self._loads)
        yield from (self._target(output)[1] for output in draft.outputs)
        yield from (nest.part for nest in draft.nests)
        yield from (v.argument for v in draft.space.variables if v.role is not Role.LOOKUP)
        yield from (index for slot, index in draft.steps if self._graph[slot].kind is Kind.IOTA)

    def _choose_lanes(self, walk: Walk) -> None:
        draft, nest = self._draft, walk.nest
        if draft.writes or (nest is draft.outer and draft.team):
            return
        written = [
            dtype.itemsize
            for dtype, index in map(self._target, draft.outputs)
            if nest is (draft.team if draft.team and draft.around(index) else draft.outer)
        ]
        last = nest.coordinates[-1:]
        read = [dtype.itemsize for _, dtype, index in self._loads if _streams(index, last)]
        large = max(draft.evaluations(index) for _, index in draft.steps) >= heuristics.LARGE
        encloses = any(not other.within.isdisjoint(nest.coordinates) for other in draft.nests)
        if not encloses and (large or nest in (draft.outer, draft.team)):
            walk.lanes = heuristics.lanes(read + written, draft.cost)
        if nest is draft.outer:
            if draft.iterations:
                walk.lanes = min(walk.lanes, 1 if encloses else 4)
            # Several invocations writing bytes of one word would lose writes.
            walk.lanes = max(walk.lanes, 4 // min(written))
        ragged = bool(walk.axes) and walk.axes[-1][1] % walk.lanes != 0
        walk.even = large and not ragged and (nest is not draft.outer or len(walk.axes) > 1)
        if ragged and nest not in (draft.outer, draft.team):
            walk.lanes = 1
        walk.even &= walk.lanes > 1

    def _loop(self, walk: Walk) -> spec.Loop:
        parameter, run = self._builder.parameter, walk.nest.run
        return spec.Loop(
            parameter(walk.nest.size),
            walk.lanes,
            walk.even,
            parameter(run.span) if run else None,
            parameter(run.team.bit_length() - 1) if run and run.team > 1 else None,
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
        op, bits = FOLDS[form.name].op, words_of(neutral_of(form.name, dtype), dtype)
        identity = builder.once(
            ("identity", dtype, bits),
            lambda: spec.Scalar(dtype, builder.parameter(*np.frombuffer(bits, UINT32).tolist())),
        )
        loop = self._walks[nest].number
        result = builder.add(spec.Fold(dtype, op, loop, operand, identity, self._begin(nest)))
        return self._cast(result, UINT32 if op.startswith("arg") else dtype, form.result.dtype)

    def _read(self, edge: Edge, index: Affine, dtype: DType) -> Value:
        held = self._held_as(edge)
        if edge.loads or (edge.source, index) not in self._draft.steps:
            value = self._load(edge.source, held, self._addressing.sum(index))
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
            dtype, first = form.result.dtype, self._supplied.constants[slot]
            zeros = [0] * math.ceil(dtype.itemsize / 4)
            return builder.once(
                ("constant", slot),
                lambda: spec.Scalar(dtype, builder.parameter(*zeros, plus=first)),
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

    def _load(self, slot: int, dtype: DType, address: Sum) -> Value:
        if slot not in self._inputs:
            self._inputs.append(slot)
        array, addressing, add = self._inputs.index(slot), self._addressing, self._builder.add
        for walk in reversed(self._walks.values()):
            fills_a_chunk = walk.lanes * dtype.itemsize >= _CHUNK_BYTES
            if fills_a_chunk and (found := addressing.chunk_of(address, walk)):
                first, unbroken = found
                aligned = addressing.is_aligned(first, walk, _CHUNK_BYTES // dtype.itemsize)
                fallback = None if unbroken is None else addressing.value(address)
                chunk = spec.Chunk(
                    dtype, array, walk.number, addressing.value(first), aligned, unbroken, fallback
                )
                return add(spec.Pick(dtype, add(chunk), add(spec.Lane(walk.number))))
        return add(spec.Load(dtype, array, addressing.value(address)))

    def _store(self, output: Output) -> spec.Store:
        value = self._element(output.slot, output.element)
        draft, addressing = self._draft, self._addressing
        dtype, index = self._target(output)
        form = self._graph[output.slot].form
        nest = draft.team if draft.team and draft.around(index) else draft.outer
        walk, address = self._walks[nest], addressing.sum(index)
        if not draft.writes and not draft.team:
            start = self._builder.add(spec.Start(0))
            return spec.Store(dtype, value, 0, start, chunked=True)
        found = addressing.chunk_of(address, walk)
        if found and walk.even and walk.lanes * dtype.itemsize >= 4:
            first = addressing.value(found[0])
            return spec.Store(dtype, value, walk.number, first, True, self._begin(nest))
        scatters = form.kind is Kind.SCATTER
        return spec.Store(
            dtype,
            value,
            walk.number,
            addressing.value(address),
            chunked=False,
            begin=self._begin(nest),
            bound=self._builder.parameter(form.result.nbytes // dtype.itemsize)
            if scatters
            else None,
            combine=form.detail if scatters else None,
        )

    def _overwritable(self) -> set[int]:
        first = self._draft.outputs[0]
        if self._draft.team or self._graph[first.slot].kind is Kind.SCATTER:
            return set()
        dtype, target = self._target(first)
        elsewhere = {
            slot
            for slot, held, index in self._loads
            if held.itemsize != dtype.itemsize or unguarded(index) != target
        }
        return set(self._inputs) - elsewhere


def _streams(index: Affine, coordinate: list[Variable]) -> bool:
    """Whether an address moves one element at a time with the coordinate, wraps aside."""
    return any(
        factor == 1
        and (
            variable in coordinate
            or (variable.role is Role.WRAPPED and _streams(variable.argument, coordinate))
        )
        for variable, factor in unguarded(index).terms
    )
