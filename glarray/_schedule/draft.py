"""A kernel under construction: which elements of which nodes it computes, in which loops."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from glarray._graph.layout import Shape
from glarray._graph.node import Form, Kind, Reduction
from glarray._graph.ops import cost_of, loops_of, size_of
from glarray._graph.spec import team_bytes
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


class Run(NamedTuple):
    """The walk that a reduction makes for each result."""

    extents: Shape
    span: int
    team: int

    @property
    def length(self) -> int:
        return math.prod(self.extents)

    @property
    def parts(self) -> int:
        return -(-self.length // self.span)

    @property
    def trips(self) -> int:
        return -(-self.span // self.team)


def run_of(form: Form) -> Run:
    reduction: Reduction = form.detail
    extents = squeezed(form.operands[0].shape[-reduction.rank :])
    return Run(extents, reduction.span, reduction.team)


def squeezed(shape: Shape) -> Shape:
    return tuple(extent for extent in shape if extent != 1)


@dataclass(eq=False)
class Nest:
    """One loop, over the points of its coordinates."""

    coordinates: list[Variable]
    run: Run | None = None
    part: Affine = ZERO
    """Which span of the points is walked."""
    within: frozenset[Variable] = frozenset()
    """The coordinates of the loops around it."""
    first: int = 0
    """The position of its first point, in a piece that walks only some of a reduction's parts."""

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
    nest: Nest | None = None


class Output(NamedTuple):
    slot: int
    element: Affine
    reason: str


class Draft:
    """Drafts are made from the last kernel to the first, so a higher `order` runs earlier."""

    def __init__(self, order: int, shape: Shape, writes: bool = False, tuned: bool = False) -> None:
        self.order = order
        self.writes = writes
        """Whether its output starts as the old value of an array."""
        self.tuned = tuned
        self.is_piece = False
        self.space = IndexSpace()
        self.outer = Nest([self.space.coordinate(extent) for extent in squeezed(shape)])
        self.team: Nest | None = None
        self.outputs: list[Output] = []
        self.steps: dict[tuple[int, Affine], Step] = {}
        self.frontier: dict[int, set[Affine]] = {}
        """The nodes that it reads and does not compute, so far, and where it reads them."""
        self.cost = 0
        self.code_size = 0
        self.iterations = 0
        self.shared_bytes = 0
        self.parameters = 0
        """Roughly the words of uniforms for its scalars and guards."""
        self._serial: dict[tuple[Run, Affine, frozenset[Variable]], Nest] = {}

    @property
    def nests(self) -> list[Nest]:
        return [self.outer, *([self.team] if self.team else []), *self._serial.values()]

    def around(self, index: Affine) -> list[Nest]:
        """The inner loops that an element is computed in."""
        coordinates = set(index.coordinates())
        found = []
        for nest in reversed(self.nests[1:]):
            if not coordinates.isdisjoint(nest.coordinates):
                coordinates |= nest.within
                found.append(nest)
        return found

    def evaluations(self, index: Affine) -> float:
        runs = [nest.run.length / nest.run.parts for nest in self.around(index) if nest.run]
        return self.outer.size * math.prod(runs)

    def effort(self, graph: list[Vertex]) -> float:
        """The instructions that all its invocations run together, roughly."""
        return sum(
            self.evaluations(index) * step_cost(graph[slot].form) for slot, index in self.steps
        )

    def repeats(self, index: Affine) -> int:
        """How often one invocation computes an element."""
        return math.prod(nest.run.trips for nest in self.around(index) if nest.run)

    def dense_indices(self) -> list[tuple[Affine, int]]:
        """The indices at which it could store a whole array, each with that array's size."""
        if self.writes or self.tuned:
            return []
        points = [self.outer.coordinates]
        if self.team and self.team.run:
            rows = self.outer.coordinates[: -1 if self.team.run.parts > 1 else None]
            points.append(rows + self.team.coordinates)
        return [(flatten(point), math.prod(c.number for c in point)) for point in points]

    def rows_for(self, run: Run, index: Affine) -> int | None:
        """How many coordinates would stay outside if teams computed this element, if they can."""
        outer = self.outer.coordinates
        if self.writes:
            return None
        if index == flatten(outer):
            return len(outer) if self.team is None or self.team.run == run else None
        rank = len(outer) - len(run.extents)
        fits = (
            self.team is None
            and run.parts == 1
            and rank >= 0
            and tuple(c.number for c in outer[rank:]) == run.extents
            and index == flatten(outer[:rank])
            and self.iterations * run.trips <= heuristics.ITERATIONS
        )
        return rank if fits else None

    def form_teams(self, run: Run, rank: int) -> None:
        """Give each point of the first `rank` coordinates to a team, which loops over the rest."""
        if self.team:
            return
        inner = self.outer.coordinates[rank:]
        if inner:
            self.iterations *= run.trips
        del self.outer.coordinates[rank:]
        part = alone(self.outer.coordinates[-1]) if run.parts > 1 else ZERO
        self.team = Nest(inner, run) if inner else self.nest_for(run, part)

    def nest_for(self, run: Run, part: Affine, within: frozenset[Variable] = frozenset()) -> Nest:
        if not self.is_piece or run.parts == 1:
            return Nest([self.space.coordinate(n) for n in run.extents], run, part, within)
        low, high = part.bounds()
        count = min((high + 1) * run.span, run.length) - low * run.span
        return Nest([self.space.coordinate(count)], run, part.shifted(-low), within, low * run.span)

    def iterations_for(self, form: Form, index: Affine) -> int:
        if form.kind is Kind.MAP:
            return self.repeats(index) * loops_of(form.name, form.detail[-1])
        return self.repeats(index) * run_of(form).trips if form.kind is Kind.REDUCE else 0

    def compute(self, slot: int, vertex: Vertex, index: Affine) -> Step:
        step = self.steps[slot, index] = self._step(vertex, index)
        self.cost += step_cost(vertex.form)
        self.code_size += step_size(vertex.form)
        self.shared_bytes += step_shared_bytes(vertex.form)
        self.parameters += 2 * len(step.guards)
        self.iterations += self.iterations_for(vertex.form, index)
        return step

    def _step(self, vertex: Vertex, index: Affine) -> Step:
        match vertex.kind:
            case Kind.REDUCE:
                return self._reduce(vertex, index)
            case Kind.ROLL:
                return self._roll(vertex, index)
            case Kind.OVERLAY:
                return self._overlay(vertex, index)
        sources = [self._read(edge, index) for edge in vertex.edges]
        if vertex.kind in (Kind.GATHER, Kind.SCATTER):
            distance = self.space.define(Role.LOOKUP, vertex.edges[-1].source, sources[-1])
            sources[0] = combine([sources[0], distance], [1, 1])
        return Step(tuple(sources))

    def _read(self, edge: Edge, index: Affine) -> Affine:
        return self._offset(edge, self.space.through(index, edge.layout))

    def _read_at(self, edge: Edge, digits: list[Affine]) -> Affine:
        return self._offset(edge, combine(digits, edge.layout.strides))

    def _offset(self, edge: Edge, address: Affine) -> Affine:
        if edge.symbol is None:
            return address.shifted(edge.offset)
        return combine([address, self.space.define(Role.OFFSET, edge.symbol)], [1, 1])

    def _reduce(self, vertex: Vertex, index: Affine) -> Step:
        (edge,) = vertex.edges
        run, shape, rank = run_of(vertex.form), edge.layout.shape, vertex.form.detail.rank
        results = math.prod(shape[:-rank])
        if run.team > 1:
            assert self.team
            nest = self.team
            result, _ = self.space.digits(index, (results, run.parts))
        else:
            part, result = self.space.digits(index, (run.parts, results))
            key = run, part, index.coordinates()
            if key not in self._serial:
                self._serial[key] = self.nest_for(*key)
            nest = self._serial[key]
        position = combine([result, nest.position], [run.length, 1])
        return Step((self._read(edge, position),), nest=nest)

    def _roll(self, vertex: Vertex, index: Affine) -> Step:
        shape = vertex.form.result.shape
        digits = [
            self.space.wrapped(digit.shifted(extent - shift), extent) if shift else digit
            for digit, extent, shift in zip(
                self.space.digits(index, shape), shape, vertex.form.detail, strict=True
            )
        ]
        return Step((self._read_at(vertex.edges[0], digits),))

    def _overlay(self, vertex: Vertex, index: Affine) -> Step:
        # Outside the box the value is still computed, from addresses that mean nothing, and is
        # then dropped. That keeps those addresses affine, so they load in whole chunks.
        background, value = vertex.edges
        whole = vertex.form.result.shape
        digits, guards = [], []
        for digit, start, extent, full in zip(
            self.space.digits(index, whole),
            vertex.form.detail,
            value.layout.shape,
            whole,
            strict=True,
        ):
            if extent < full:
                digit, guard = self.space.guarded(digit.shifted(-start), extent)
                guards.append(guard)
            digits.append(digit)
        return Step((self._read(background, index), self._read_at(value, digits)), tuple(guards))


def step_cost(form: Form) -> int:
    """The instructions that one element of a node takes, apart from its inputs."""
    if form.kind is Kind.MAP:
        return max(cost_of(form.name, form.detail[-1]), 1)
    return {Kind.CONSTANT: 0, Kind.REDUCE: 10}.get(form.kind, 2)


def step_shared_bytes(form: Form) -> int:
    by_teams = form.kind is Kind.REDUCE and form.detail.team > 1
    return team_bytes(form.name, form.detail.dtype) if by_teams else 0


def step_size(form: Form) -> int:
    """The code that it adds. Drivers inline every call, rare paths included."""
    return size_of(form.name, form.detail[-1]) if form.kind is Kind.MAP else 2 * step_cost(form)
