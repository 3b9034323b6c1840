"""What fusing each node would bring with it, worked out from the inputs up."""

from typing import NamedTuple

from glarray._graph.layout import Layout
from glarray._graph.limits import Limits, padded
from glarray._graph.node import Kind
from glarray._schedule import heuristics
from glarray._schedule.draft import Run, run_of, step_cost
from glarray._schedule.graph import ALWAYS_STORED, Demand, Vertex, is_plain

_PROHIBITIVE = 1 << 20


class Estimate(NamedTuple):
    cost: int
    """Of one element, with the inputs that would be recomputed whenever it is."""
    kept: bool
    """Whether it is stored for its own sake, whatever its consumers would prefer."""
    storable: bool
    """Whether it may be stored by choice. A vast broadcast is stored only if it has to be."""
    team_run: Run | None
    """The reduction by teams that it is, or that it only post-processes."""


def estimate(graph: list[Vertex], limits: Limits) -> list[Estimate]:
    independent = _decided_apart(graph)
    estimates: list[Estimate] = []
    largest_input: list[int] = []
    full_cost: list[int] = []
    for vertex in graph:
        sources = [edge.source for edge in vertex.edges]
        cost = total = step_cost(vertex.form)
        for source in sources:
            kept = estimates[source].kept
            cost += (
                heuristics.LOAD_COST if kept or source in independent else estimates[source].cost
            )
            total += heuristics.LOAD_COST if kept else full_cost[source]
        team_run = None
        if vertex.kind is Kind.REDUCE:
            run = run_of(vertex.form)
            cost, total = cost * run.span, total * run.span
            team_run = run if run.team > 1 else None
        for edge in vertex.edges:
            if is_plain(graph, vertex, edge):
                team_run = team_run or estimates[edge.source].team_run
        largest = max((largest_input[source] for source in sources), default=vertex.size)
        storable = _is_storable(vertex.form.result, largest, limits)
        kept = _is_kept(vertex, largest, total, storable)
        estimates.append(Estimate(min(cost, _PROHIBITIVE), kept, storable, team_run))
        largest_input.append(vertex.size if kept or vertex.kind is Kind.REDUCE else largest)
        full_cost.append(min(total, _PROHIBITIVE))
    return estimates


def _is_storable(result: Layout, largest_input: int, limits: Limits) -> bool:
    wide = heuristics.is_expansion(result, largest_input, 0)
    return padded(result.nbytes) <= (limits.binding_bytes if wide else limits.array_bytes)


def _is_kept(vertex: Vertex, largest_input: int, cost: int, storable: bool) -> bool:
    if vertex.kind in ALWAYS_STORED or vertex.demand == Demand.WANTED:
        return True
    if vertex.demand == Demand.PRIVATE or not vertex.edges:
        return False
    return storable and not heuristics.is_expansion(vertex.form.result, largest_input, cost)


def _decided_apart(graph: list[Vertex]) -> set[int]:
    """Nodes that are read more often than their consumers, and so may be stored when those are not.

    Counting their cost against a consumer would store every step of a stencil twice over.
    """
    readers = [0] * len(graph)
    viewed, broadcast = set(), set()
    for vertex in graph:
        for edge in vertex.edges:
            readers[edge.source] += 1
            if not is_plain(graph, vertex, edge):
                viewed.add(edge.source)
            if edge.layout.size > graph[edge.source].size:
                broadcast.add(edge.source)
    shared = {slot for slot in viewed if readers[slot] > 1}
    return {slot for slot in shared | broadcast if graph[slot].edges}
