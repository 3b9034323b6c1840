"""A kernel under construction: which elements of which nodes it computes, in which loops."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from glarray._graph.layout import Shape
from glarray._graph.ops import (
    CONSTANT,
    Gather,
    Map,
    Op,
    OpSignature,
    Overlay,
    Reduce,
    Roll,
    Scatter,
)
from glarray._graph.spec import row_shared_bytes
from glarray._schedule import heuristics
from glarray._schedule.graph import Edge, Vertex
from glarray._schedule.indices import (
    ZERO,
    Affine,
    IndexSpace,
    Role,
    Variable,
    alone,
    combine,
    flatten,
)


class ReductionShape(NamedTuple):
    """The elements that a reduction combines for each result, and how they are divided."""

    extents: Shape
    span: int
    threads_per_row: int
    lanes: int

    @property
    def length(self) -> int:
        return math.prod(self.extents)

    @property
    def partials(self) -> int:
        return -(-self.length // self.span)

    @property
    def trips(self) -> int:
        return -(-self.span // self.threads_per_row)


def reduction_shape(signature: OpSignature) -> ReductionShape | None:
    """None for any op but a reduction."""
    op = signature.op
    if not isinstance(op, Reduce):
        return None
    return ReductionShape(
        squeezed(signature.operands[0].shape[-op.rank :]), op.span, op.threads_per_row, op.lanes
    )


def squeezed(shape: Shape) -> Shape:
    return tuple(extent for extent in shape if extent != 1)


@dataclass(eq=False)
class Loop:
    """One loop, over the points of its coordinates."""

    coordinates: list[Variable]
    reduction: ReductionShape | None = None
    partial: Affine = ZERO
    """Which span of the points it covers."""
    within: frozenset[Variable] = frozenset()
    """The coordinates of the loops around it."""
    first: int = 0
    """The position of its first point, in a slab that covers only some of the partials."""

    @property
    def position(self) -> Affine:
        return flatten(self.coordinates).shifted(self.first)

    @property
    def size(self) -> int:
        return math.prod(coordinate.number for coordinate in self.coordinates)


class Step(NamedTuple):
    """How one element of a node is computed."""

    sources: tuple[Affine, ...]
    """The element that it reads through each edge."""
    guards: tuple[tuple[Affine, int], ...] = ()
    """For an overlay, the indices and the extents that they must lie within."""
    loop: Loop | None = None


class Output(NamedTuple):
    slot: int
    element: Affine
    reason: str


class FusionGroup:
    """The work of one kernel. These are made last to first, so a higher `order` runs earlier."""

    def __init__(
        self, order: int, shape: Shape, writes: bool = False, custom: bool = False
    ) -> None:
        self.order = order
        self.writes = writes
        """Whether its output starts as the old value of an array."""
        self.custom = custom
        self.is_slab = False
        self.space = IndexSpace()
        self.outer = Loop([self.space.coordinate(extent) for extent in squeezed(shape)])
        self.row_loop: Loop | None = None
        self.outputs: list[Output] = []
        self.steps: dict[tuple[int, Affine], Step] = {}
        self.frontier: dict[int, set[Affine]] = {}
        """The nodes that it reads and does not compute, so far, and where it reads them."""
        self.element_cost = 0
        self.code_size = 0
        self.iterations = 0
        self.shared_bytes = 0
        self.parameters = 0
        """Roughly the words of uniforms for its scalars and guards."""
        self._serial: dict[tuple[ReductionShape, Affine, frozenset[Variable]], Loop] = {}

    @property
    def loops(self) -> list[Loop]:
        return [self.outer, *([self.row_loop] if self.row_loop else []), *self._serial.values()]

    def around(self, index: Affine) -> list[Loop]:
        """The inner loops that an element is computed in."""
        coordinates = set(index.coordinates())
        found = []
        for loop in reversed(self.loops[1:]):
            if not coordinates.isdisjoint(loop.coordinates):
                coordinates |= loop.within
                found.append(loop)
        return found

    def evaluations(self, index: Affine) -> float:
        runs = [
            loop.reduction.length / loop.reduction.partials
            for loop in self.around(index)
            if loop.reduction
        ]
        return self.outer.size * math.prod(runs)

    def cost(self, graph: list[Vertex]) -> float:
        """The instructions that all its invocations run together, roughly."""
        return sum(
            self.evaluations(index) * step_cost(graph[slot].op) for slot, index in self.steps
        )

    def repeats(self, index: Affine) -> int:
        """How often one invocation computes an element."""
        return math.prod(loop.reduction.trips for loop in self.around(index) if loop.reduction)

    def dense_indices(self) -> list[tuple[Affine, int]]:
        """The indices at which it could store a whole array, each with that array's size."""
        if self.writes or self.custom:
            return []
        points = [self.outer.coordinates]
        if self.row_loop and self.row_loop.reduction:
            rows = self.outer.coordinates[: -1 if self.row_loop.reduction.partials > 1 else None]
            points.append(rows + self.row_loop.coordinates)
        return [(flatten(point), math.prod(c.number for c in point)) for point in points]

    def rows_for(self, reduction: ReductionShape, index: Affine) -> int | None:
        """How many coordinates number the rows, if several threads per row can compute this."""
        outer = self.outer.coordinates
        if self.writes:
            return None
        if index == flatten(outer):
            return (
                len(outer)
                if self.row_loop is None or self.row_loop.reduction == reduction
                else None
            )
        rank = len(outer) - len(reduction.extents)
        fits = (
            self.row_loop is None
            and reduction.partials == 1
            and rank >= 0
            and tuple(c.number for c in outer[rank:]) == reduction.extents
            and index == flatten(outer[:rank])
            and self.iterations * reduction.trips <= heuristics.ITERATIONS
        )
        return rank if fits else None

    def share_rows(self, reduction: ReductionShape, rank: int) -> None:
        """Let the first `rank` coordinates number the rows, whose threads loop over the rest."""
        if self.row_loop:
            return
        inner = self.outer.coordinates[rank:]
        if inner:
            self.iterations *= reduction.trips
        del self.outer.coordinates[rank:]
        partial = alone(self.outer.coordinates[-1]) if reduction.partials > 1 else ZERO
        self.row_loop = Loop(inner, reduction) if inner else self.loop_for(reduction, partial)

    def loop_for(
        self, reduction: ReductionShape, partial: Affine, within: frozenset[Variable] = frozenset()
    ) -> Loop:
        if not self.is_slab or reduction.partials == 1:
            return Loop(
                [self.space.coordinate(n) for n in reduction.extents], reduction, partial, within
            )
        low, high = partial.bounds()
        count = min((high + 1) * reduction.span, reduction.length) - low * reduction.span
        return Loop(
            [self.space.coordinate(count)],
            reduction,
            partial.shifted(-low),
            within,
            low * reduction.span,
        )

    def iterations_for(self, signature: OpSignature, index: Affine) -> int:
        if isinstance(op := signature.op, Map):
            return self.repeats(index) * op.function.loops_for(op.takes[-1])
        reduction = reduction_shape(signature)
        return self.repeats(index) * reduction.trips if reduction else 0

    def compute(self, slot: int, vertex: Vertex, index: Affine) -> Step:
        step = self.steps[slot, index] = self._step(vertex, index)
        self.element_cost += step_cost(vertex.op)
        self.code_size += step_size(vertex.op)
        self.shared_bytes += step_shared_bytes(vertex.op)
        self.parameters += 2 * len(step.guards)
        self.iterations += self.iterations_for(vertex.signature, index)
        return step

    def _step(self, vertex: Vertex, index: Affine) -> Step:
        match vertex.op:
            case Reduce(rank=rank):
                return self._reduce(vertex, rank, index)
            case Roll(shifts=shifts):
                return self._roll(vertex, shifts, index)
            case Overlay(starts=starts):
                return self._overlay(vertex, starts, index)
        sources = [self._read(edge, index) for edge in vertex.edges]
        if isinstance(vertex.op, Gather | Scatter):
            offset = self.space.define(Role.LOOKUP, vertex.edges[-1].source, sources[-1])
            sources[0] = combine([sources[0], offset], [1, 1])
        return Step(tuple(sources))

    def _read(self, edge: Edge, index: Affine) -> Affine:
        return self._offset(edge, self.space.through(index, edge.layout))

    def _read_at(self, edge: Edge, digits: list[Affine]) -> Affine:
        return self._offset(edge, combine(digits, edge.layout.strides))

    def _offset(self, edge: Edge, address: Affine) -> Affine:
        if edge.symbol is None:
            return address.shifted(edge.offset)
        return combine([address, self.space.define(Role.OFFSET, edge.symbol)], [1, 1])

    def _reduce(self, vertex: Vertex, rank: int, index: Affine) -> Step:
        (edge,) = vertex.edges
        reduction, shape = reduction_shape(vertex.signature), edge.layout.shape
        assert reduction
        results = math.prod(shape[:-rank])
        if reduction.threads_per_row > 1:
            assert self.row_loop
            loop = self.row_loop
            result, _ = self.space.digits(index, (results, reduction.partials))
        else:
            partial, result = self.space.digits(index, (reduction.partials, results))
            key = reduction, partial, index.coordinates()
            if key not in self._serial:
                self._serial[key] = self.loop_for(*key)
            loop = self._serial[key]
        position = combine([result, loop.position], [reduction.length, 1])
        return Step((self._read(edge, position),), loop=loop)

    def _roll(self, vertex: Vertex, shifts: Shape, index: Affine) -> Step:
        shape = vertex.signature.result.shape
        digits = [
            self.space.wrapped(digit.shifted(extent - shift), extent) if shift else digit
            for digit, extent, shift in zip(
                self.space.digits(index, shape), shape, shifts, strict=True
            )
        ]
        return Step((self._read_at(vertex.edges[0], digits),))

    def _overlay(self, vertex: Vertex, starts: Shape, index: Affine) -> Step:
        # Outside the box the value is still computed, from addresses that mean nothing, and is
        # then dropped. That keeps those addresses affine, so they load in whole chunks.
        background, value = vertex.edges
        whole = vertex.signature.result.shape
        digits, guards = [], []
        for digit, start, extent, full in zip(
            self.space.digits(index, whole), starts, value.layout.shape, whole, strict=True
        ):
            if extent < full:
                digit, guard = self.space.guarded(digit.shifted(-start), extent)
                guards.append(guard)
            digits.append(digit)
        return Step((self._read(background, index), self._read_at(value, digits)), tuple(guards))


def step_cost(op: Op) -> int:
    """The instructions that one element of a node takes, apart from its inputs."""
    match op:
        case Map(function=function, takes=takes):
            return max(function.cost_for(takes[-1]), 1)
        case Reduce():
            return heuristics.REDUCE_COST
    return 0 if op is CONSTANT else heuristics.INDEX_COST


def step_shared_bytes(op: Op) -> int:
    if isinstance(op, Reduce) and op.threads_per_row > 1:
        return row_shared_bytes(op.name, op.dtype)
    return 0


def step_size(op: Op) -> int:
    """The code that it adds. Drivers inline every call, rare paths included."""
    return op.code_size if isinstance(op, Map) else 2 * step_cost(op)
