"""What a fusion group reads and writes, and which bytes of each array have to be bound for that."""

from collections.abc import Iterable
from typing import NamedTuple

from glarray._graph.dtypes import DType
from glarray._graph.limits import RANGE_ALIGNMENT, Limits, padded
from glarray._schedule.fusion_group import FusionGroup
from glarray._schedule.graph import Edge, Vertex
from glarray._schedule.indices import Affine, Role, unguarded


class Access(NamedTuple):
    slot: int
    dtype: DType
    address: Affine


class Window(NamedTuple):
    slot: int
    start: int
    nbytes: int


def element_dtype(graph: list[Vertex], edge: Edge) -> DType:
    """The dtype of the elements that an edge's addresses count."""
    return edge.layout.dtype if edge.loads else graph[edge.source].signature.result.dtype


def loads_of(graph: list[Vertex], fusion: FusionGroup) -> list[Access]:
    loads = []
    for (slot, _), step in fusion.steps.items():
        first = 1 if fusion.writes and slot == fusion.outputs[0].slot else 0
        for edge, index in zip(graph[slot].edges[first:], step.sources[first:], strict=True):
            if edge.loads or (edge.source, index) not in fusion.steps:
                loads.append(Access(edge.source, element_dtype(graph, edge), index))
    return loads


def stores_of(graph: list[Vertex], fusion: FusionGroup) -> list[Access]:
    if fusion.writes:
        ((slot, index, _),) = fusion.outputs
        dtype = graph[slot].edges[0].layout.dtype
        return [Access(slot, dtype, fusion.steps[slot, index].sources[0])]
    return [
        Access(slot, graph[slot].signature.result.dtype, index) for slot, index, _ in fusion.outputs
    ]


def whole(graph: list[Vertex], slot: int) -> Window:
    return Window(slot, 0, padded(graph[slot].signature.result.nbytes))


def window_over(graph: list[Vertex], slot: int, first: int, end: int, limits: Limits) -> Window:
    """All of an array if a binding can hold that, and else the bytes from `first` to `end`."""
    everything = whole(graph, slot)
    if everything.nbytes <= limits.binding_bytes:
        return everything
    start = min(max(first, 0), everything.nbytes - 1) // RANGE_ALIGNMENT * RANGE_ALIGNMENT
    return Window(slot, start, padded(min(end, everything.nbytes) - start))


def is_looked_up(address: Affine) -> bool:
    return any(variable.role in (Role.LOOKUP, Role.OFFSET) for variable, _ in address.terms)


def window_of(graph: list[Vertex], access: Access, limits: Limits) -> Window:
    if is_looked_up(access.address):
        return whole(graph, access.slot)
    low, high = unguarded(access.address).bounds()
    size = access.dtype.itemsize
    return window_over(graph, access.slot, low * size, (high + 1) * size, limits)


def merged(windows: Iterable[Window], limits: Limits) -> dict[Window, Window]:
    """For each window, one that holds it and as many of its neighbours as a binding can."""
    groups: list[tuple[Window, list[Window]]] = []
    for window in sorted(set(windows)):
        if groups and groups[-1][0].slot == window.slot:
            last, members = groups[-1]
            nbytes = max(last.nbytes, window.start + window.nbytes - last.start)
            if nbytes <= limits.binding_bytes:
                groups[-1] = last._replace(nbytes=nbytes), [*members, window]
                continue
        groups.append((window, [window]))
    return {member: window for window, members in groups for member in members}
