"""Choosing how each loop is walked: which axes merge, how wide a chunk is, and in what order."""

import math
from dataclasses import dataclass

from glarray._graph.limits import GROUP_SIZE, MAX_INDEX, Limits
from glarray._graph.node import Kind
from glarray._graph.spec import TILE_WIDTH, TILES_DOWN
from glarray._schedule import heuristics
from glarray._schedule.accesses import Access
from glarray._schedule.draft import Draft, Nest
from glarray._schedule.graph import Vertex
from glarray._schedule.indices import Affine, Role, Variable, flatten, unguarded

CHUNK_BYTES = 16


def check_range(count: int) -> None:
    if count > MAX_INDEX:
        raise MemoryError(
            f"one step of this computation spans {count:,} elements; the limit is {MAX_INDEX:,}"
        )


@dataclass
class Walk:
    number: int
    nest: Nest
    axes: list[tuple[Variable, int]]
    """Each merged axis, as its last coordinate and its extent."""
    large: bool
    """Whether the kernel does enough work to be worth specializing further."""
    lanes: int = 1
    even: bool = False
    """Whether rows hold whole chunks."""
    single: bool = False
    """Whether it is one chunk."""
    encloses_lanes: bool = False
    """Whether the outer loop's lanes go inside it."""
    fills_outputs: bool = False
    """Whether its positions are a run of whole chunks of every output."""
    row: int | None = None
    """The length of a row, if it goes tile by tile."""

    @property
    def tiles_across(self) -> int:
        return -(-(self.row or 0) // (TILE_WIDTH * self.lanes))

    def groups(self, team: int) -> int:
        if self.row is None:
            return -(-self.nest.size * team // (self.lanes * GROUP_SIZE))
        band = TILES_DOWN * GROUP_SIZE // TILE_WIDTH
        return -(-self.nest.size // (self.row * band)) * TILES_DOWN * self.tiles_across


def choose_walks(
    graph: list[Vertex], draft: Draft, loads: list[Access], stores: list[Access], limits: Limits
) -> dict[Nest, Walk]:
    indices = [access.address for access in loads + stores]
    indices += [nest.part for nest in draft.nests]
    indices += [v.argument for v in draft.space.variables if v.role is not Role.LOOKUP]
    indices += [index for slot, index in draft.steps if graph[slot].kind is Kind.IOTA]
    indices += [index for step in draft.steps.values() for index, _ in step.guards]
    factors = [dict(unguarded(index).terms) for index in indices]
    computed = [index for _, index in draft.steps] + [load.address for load in loads]
    large = max(map(draft.evaluations, computed)) >= heuristics.LARGE
    walks = {
        nest: Walk(number, nest, _merged(nest, factors), large)
        for number, nest in enumerate(draft.nests)
    }
    outer, *inner = walks.values()
    if not draft.writes and not draft.team and all(_is_run(graph, draft, s) for s in stores):
        outer.fills_outputs = True
        _widen_outer(outer, draft, loads, [s.dtype.itemsize for s in stores], limits)
        if large and inner and not limits.software:
            _fold_side_by_side(outer, inner, draft, loads, limits)
    for walk in inner:
        nest = walk.nest
        if (large or (nest is draft.team and not limits.software)) and not _encloses(draft, nest):
            _widen_inner(
                walk, draft, loads + [s for s in stores if nest in draft.around(s.address)]
            )
    return walks


def _merged(nest: Nest, indices: list[dict[Variable, int]]) -> list[tuple[Variable, int]]:
    check_range(nest.size)
    axes: list[tuple[Variable, int]] = []
    for coordinate in nest.coordinates:
        extent = coordinate.number
        if axes and all(i.get(axes[-1][0], 0) == i.get(coordinate, 0) * extent for i in indices):
            extent *= axes.pop()[1]
        axes.append((coordinate, extent))
    return axes


def _is_run(graph: list[Vertex], draft: Draft, store: Access) -> bool:
    """Whether a store covers a run of its array that no other piece shares a chunk with."""
    start, end = store.address.constant, store.address.constant + draft.outer.size
    return (
        store.address.terms == flatten(draft.outer.coordinates).terms
        and start % CHUNK_BYTES == 0
        and (end % CHUNK_BYTES == 0 or end == graph[store.slot].size)
    )


def _encloses(draft: Draft, nest: Nest) -> bool:
    return any(not other.within.isdisjoint(nest.coordinates) for other in draft.nests)


def _streamed(accesses: list[Access], nest: Nest) -> list[int]:
    """The item sizes of the arrays that a loop goes through one element at a time."""
    return [a.dtype.itemsize for a in accesses if _streams(a.address, nest.coordinates[-1:])]


def _streams(index: Affine, coordinate: list[Variable]) -> bool:
    return any(
        factor == 1
        and (
            variable in coordinate
            or (variable.role is Role.WRAPPED and _streams(variable.argument, coordinate))
        )
        for variable, factor in unguarded(index).terms
    )


def _widen_outer(
    walk: Walk, draft: Draft, loads: list[Access], written: list[int], limits: Limits
) -> None:
    large = walk.large
    # Several invocations writing bytes of one word would lose writes.
    fewest = max(4 // min(written), 1)
    quick = limits.software and not large  # there, compiling takes longer than running
    if not limits.cooperative:
        walk.lanes = CHUNK_BYTES // written[0]
    elif _encloses(draft, walk.nest) or quick:
        walk.lanes = fewest
    else:
        sizes = _streamed(loads, walk.nest) + written
        # Lanes that may lie in different rows each work out their own coordinates.
        ragged = len(walk.axes) > 1 and not (large and walk.axes[-1][1] % CHUNK_BYTES == 0)
        most = 4 if draft.iterations or ragged else CHUNK_BYTES
        walk.lanes = max(min(heuristics.lanes(sizes, draft.cost), most), fewest)
        row = _transposed_row(walk, loads) if large else None
        if row and row % fewest == 0:
            walk.row, walk.lanes = row, math.gcd(walk.lanes, row)
    whole_rows = len(walk.axes) > 1 and walk.axes[-1][1] % walk.lanes == 0
    walk.even = large and whole_rows and walk.lanes > 1


def _transposed_row(walk: Walk, loads: list[Access]) -> int | None:
    """The positions between two that some input holds side by side, if that is far."""
    for load in loads:
        factors = dict(unguarded(load.address).terms)
        steps = [abs(factors.get(coordinate, 0)) for coordinate, _ in walk.axes]
        if 1 in steps and steps[-1] > 1:
            row = math.prod(extent for _, extent in walk.axes[steps.index(1) + 1 :])
            if heuristics.worth_tiling(walk.nest.size // row, row):
                return row
    return None


def _fold_side_by_side(
    outer: Walk, inner: list[Walk], draft: Draft, loads: list[Access], limits: Limits
) -> None:
    """Let reductions down neighbouring columns share a loop, and so read whole chunks."""
    streamed = _streamed([load for load in loads if draft.around(load.address)], outer.nest)
    if not streamed or not outer.axes or any(_encloses(draft, walk.nest) for walk in inner):
        return
    narrowest = min(streamed) if limits.cooperative else CHUNK_BYTES  # a fragment's lanes are fixed
    lanes = heuristics.columns_at_once(outer.nest.size, narrowest, outer.lanes, draft.code_size)
    # The lanes have to lie in one row, which holds one part of the reduction.
    parts = frozenset().union(*(walk.nest.part.coordinates() for walk in inner))
    if lanes > 1 and outer.axes[-1][1] % lanes == 0 and outer.nest.coordinates[-1] not in parts:
        outer.lanes, outer.even = lanes, True
        for walk in inner:
            walk.encloses_lanes = True


def _widen_inner(walk: Walk, draft: Draft, accesses: list[Access]) -> None:
    run, large = walk.nest.run, walk.large
    assert run
    # With nothing to stream, lanes still keep several loads in flight at once.
    unstreamed = 16 if not large else 4 if walk.encloses_lanes else 2
    lanes = heuristics.lanes(_streamed(accesses, walk.nest) or [unstreamed], draft.cost)
    alone = large and run.team == run.parts == len(walk.axes) == 1 and not walk.encloses_lanes
    if alone and heuristics.is_one_chunk(run.length, draft.cost):
        lanes, walk.single = run.length, True
    if run.parts > 1:
        lanes = math.gcd(lanes, run.span)
    whole_rows = bool(walk.axes) and walk.axes[-1][1] % lanes == 0
    walk.lanes = lanes if whole_rows or walk.nest is draft.team else 1
    walk.even = large and whole_rows and lanes > 1
