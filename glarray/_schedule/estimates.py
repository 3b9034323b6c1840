"""What fusing each node would bring with it, worked out from the inputs up."""

from typing import NamedTuple

from glarray._graph.layout import Layout
from glarray._graph.limits import Limits, padded
from glarray._schedule import heuristics
from glarray._schedule.fusion_group import ReductionShape, reduction_shape, step_cost
from glarray._schedule.graph import AlwaysMaterialized, Demand, Vertex, is_plain

_PROHIBITIVE = 1 << 20


class Estimate(NamedTuple):
    cost: int
    """Of one element, with the inputs that would be recomputed whenever it is."""
    demanded: bool
    """Whether it is materialized for its own sake, whatever its consumers would prefer."""
    fits: bool
    """Whether it may be materialized by choice, which a vast broadcast may not."""
    row_reduction: ReductionShape | None
    """The reduction with several threads per row that it is, or only post-processes."""


def estimate(graph: list[Vertex], limits: Limits) -> list[Estimate]:
    independent = _decided_apart(graph)
    estimates: list[Estimate] = []
    largest_input: list[int] = []
    full_cost: list[int] = []
    for vertex in graph:
        sources = [edge.source for edge in vertex.edges]
        cost = total = step_cost(vertex.op)
        for source in sources:
            demanded = estimates[source].demanded
            cost += (
                heuristics.LOAD_COST
                if demanded or source in independent
                else estimates[source].cost
            )
            total += heuristics.LOAD_COST if demanded else full_cost[source]
        row_reduction = None
        if reduction := reduction_shape(vertex.signature):
            cost, total = cost * reduction.span, total * reduction.span
            row_reduction = reduction if reduction.threads_per_row > 1 else None
        for edge in vertex.edges:
            if is_plain(graph, vertex, edge):
                row_reduction = row_reduction or estimates[edge.source].row_reduction
        largest = max((largest_input[source] for source in sources), default=vertex.size)
        fits = _fits(vertex.signature.result, largest, limits)
        demanded = _is_demanded(vertex, largest, total, fits)
        estimates.append(Estimate(min(cost, _PROHIBITIVE), demanded, fits, row_reduction))
        largest_input.append(vertex.size if demanded or reduction else largest)
        full_cost.append(min(total, _PROHIBITIVE))
    return estimates


def _fits(result: Layout, largest_input: int, limits: Limits) -> bool:
    wide = heuristics.is_expansion(result, largest_input, 0)
    return padded(result.nbytes) <= (limits.binding_bytes if wide else limits.array_bytes)


def _is_demanded(vertex: Vertex, largest_input: int, cost: int, fits: bool) -> bool:
    if isinstance(vertex.op, AlwaysMaterialized) or vertex.demand == Demand.REQUESTED:
        return True
    if vertex.demand == Demand.INTERNAL or not vertex.edges:
        return False
    return fits and not heuristics.is_expansion(vertex.signature.result, largest_input, cost)


def _decided_apart(graph: list[Vertex]) -> set[int]:
    """Nodes that are read more often than their consumers, and so are decided on their own.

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
