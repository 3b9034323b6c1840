"""The scheduler's view of a graph: its structure alone, with no data."""

from collections.abc import Container
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from glarray._graph.dtypes import real_dtype
from glarray._graph.layout import Layout
from glarray._graph.ops import CustomKernel, Gather, Map, Materialized, Op, OpSignature, Write


class Demand(IntEnum):
    INTERNAL = 0  # only this graph refers to the node
    LIVE = 1  # an array, or a node outside this graph, refers to it too
    REQUESTED = 2  # the caller needs it materialized


# For each node, inputs first: its signature, the slots of its inputs, their offsets and its demand.
# An offset `~k` stands for the k-th offset that is supplied when the plan runs.
Structure: TypeAlias = tuple[tuple[OpSignature, tuple[int, ...], tuple[int, ...], int], ...]

AlwaysMaterialized: TypeAlias = Materialized | CustomKernel | Write
_AddressesFirst: TypeAlias = CustomKernel | Gather | Write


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
    signature: OpSignature
    edges: tuple[Edge, ...]
    demand: int

    @property
    def op(self) -> Op:
        return self.signature.op

    @property
    def size(self) -> int:
        return self.signature.result.size


def is_addressed(consumer: OpSignature, position: int) -> bool:
    """Whether a node treats this operand as memory, and not as values."""
    return isinstance(consumer.op, CustomKernel if position else _AddressesFirst)


def parse(structure: Structure, unfused: Container[int] = ()) -> list[Vertex]:
    """The nodes in `unfused` read all of their operands from memory."""
    graph: list[Vertex] = []
    for slot, (signature, inputs, offsets, demand) in enumerate(structure):
        edges = tuple(
            _edge(
                source,
                graph[source].signature,
                layout,
                offset,
                slot in unfused or is_addressed(signature, position),
            )
            for position, (source, layout, offset) in enumerate(
                zip(inputs, signature.operands, offsets or [0] * len(inputs), strict=True)
            )
        )
        graph.append(Vertex(signature, edges, demand))
    return graph


def _edge(
    source: int, signature: OpSignature, layout: Layout, offset: int, addressed: bool
) -> Edge:
    if offset < 0:
        return Edge(source, layout, 0, ~offset, None, True)
    stored_as, viewed = signature.result.dtype, layout.dtype
    if addressed or isinstance(signature.op, AlwaysMaterialized):
        return Edge(source, layout, offset, None, None, True)
    if viewed == stored_as:
        return Edge(source, layout, offset, None, None, False)
    # A bool in a register has lost the other bits of its byte.
    if viewed.itemsize == stored_as.itemsize and not {viewed.kind, stored_as.kind} & {"b", "c"}:
        return Edge(source, layout, offset, None, "bitcast", False)
    steps = [s if n > 1 else 0 for n, s in zip(layout.shape, layout.strides, strict=True)]
    if viewed == real_dtype(stored_as) and not any(step % 2 for step in steps):
        whole = layout.restrided(layout.shape, [step // 2 for step in steps])
        return Edge(source, whole, offset // 2, None, "imag" if offset % 2 else "real", False)
    return Edge(source, layout, offset, None, None, True)


def is_plain(graph: list[Vertex], consumer: Vertex, edge: Edge) -> bool:
    """Whether element i of the consumer reads element i of the source, and all of it is read."""
    return (
        isinstance(consumer.op, Map)
        and edge.layout.contiguous
        and edge.layout.size == graph[edge.source].size
        and not edge.loads
    )
