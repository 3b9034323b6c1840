"""The scheduler's view of a graph: its structure alone, with no data."""

from collections.abc import Container
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from glarray._graph.dtypes import real_dtype
from glarray._graph.layout import Layout
from glarray._graph.node import Form, Kind


class Demand(IntEnum):
    PRIVATE = 0  # only this graph refers to the node
    SHARED = 1  # so does an array, or a node outside this graph
    WANTED = 2  # it must be stored


# For each node, inputs first: its form, the slots of its inputs, their offsets and its demand.
# An offset `~k` stands for the k-th offset that is supplied when the plan runs.
Structure: TypeAlias = tuple[tuple[Form, tuple[int, ...], tuple[int, ...], int], ...]

WRITES = (Kind.UPDATE, Kind.SCATTER)
ALWAYS_STORED = (Kind.STORED, Kind.TUNED, *WRITES)
_ADDRESS_ALL = (Kind.TUNED,)
_ADDRESS_FIRST = (Kind.TUNED, Kind.GATHER, *WRITES)


class Edge(NamedTuple):
    source: int
    layout: Layout
    offset: int
    symbol: int | None
    """Which run-time offset to add."""
    through: str | None
    """The op that turns the source's dtype into the one that the consumer views it as."""
    loads: bool
    """Whether the source has to be in memory to be read this way."""


class Vertex(NamedTuple):
    form: Form
    edges: tuple[Edge, ...]
    demand: int

    @property
    def kind(self) -> Kind:
        return self.form.kind

    @property
    def size(self) -> int:
        return self.form.result.size


def is_addressed(consumer: Form, position: int) -> bool:
    """Whether a node treats this operand as memory, and not as values."""
    return consumer.kind in (_ADDRESS_ALL if position else _ADDRESS_FIRST)


def parse(structure: Structure, unfused: Container[int] = ()) -> list[Vertex]:
    """The nodes in `unfused` read all of their operands from memory."""
    graph: list[Vertex] = []
    for slot, (form, inputs, offsets, demand) in enumerate(structure):
        edges = tuple(
            _edge(
                source,
                graph[source].form,
                layout,
                offset,
                slot in unfused or is_addressed(form, position),
            )
            for position, (source, layout, offset) in enumerate(
                zip(inputs, form.operands, offsets or [0] * len(inputs), strict=True)
            )
        )
        graph.append(Vertex(form, edges, demand))
    return graph


def _edge(source: int, form: Form, layout: Layout, offset: int, addressed: bool) -> Edge:
    if offset < 0:
        return Edge(source, layout, 0, ~offset, None, True)
    held, viewed = form.result.dtype, layout.dtype
    if addressed or form.kind in ALWAYS_STORED:
        return Edge(source, layout, offset, None, None, True)
    if viewed == held:
        return Edge(source, layout, offset, None, None, False)
    # A bool in a register has lost the other bits of its byte.
    if viewed.itemsize == held.itemsize and not {viewed.kind, held.kind} & {"b", "c"}:
        return Edge(source, layout, offset, None, "bitcast", False)
    steps = [s if n > 1 else 0 for n, s in zip(layout.shape, layout.strides, strict=True)]
    if viewed == real_dtype(held) and not any(step % 2 for step in steps):
        whole = layout.restrided(layout.shape, [step // 2 for step in steps])
        return Edge(source, whole, offset // 2, None, "imag" if offset % 2 else "real", False)
    return Edge(source, layout, offset, None, None, True)


def is_plain(graph: list[Vertex], consumer: Vertex, edge: Edge) -> bool:
    """Whether element i of the consumer reads element i of the source, and all of it is read."""
    return (
        consumer.kind is Kind.MAP
        and edge.layout.contiguous
        and edge.layout.size == graph[edge.source].size
        and not edge.loads
    )
