"""Capturing the pending graph behind some nodes.

Whether anything outside the graph still needs a node is read from its reference count. Every
edge is exactly one reference, so any beyond those come from an array, from another pending node
or from a thread that is in the middle of an operation. An unexplained reference can only make us
keep a value that we could have dropped, and recording pays nothing for the bookkeeping.
"""

from collections.abc import Collection
from operator import attrgetter
from sys import getrefcount
from typing import NamedTuple

from glarray._graph.node import Kind, Node
from glarray._schedule.graph import ALWAYS_STORED, WRITES, Demand, Structure

_SERIAL = attrgetter("serial")
_WANTED = int(Demand.WANTED)


class Snapshot(NamedTuple):
    structure: Structure
    nodes: list[Node]
    offsets: list[int]
    """The offsets that are left out of the structure, to be supplied when a plan runs."""


def capture(wanted: Collection[Node], roots: list[Node] | None = None) -> Snapshot:
    """The graph behind `wanted` and `roots`. The latter list is emptied, so as not to count."""
    edges = _count_edges([*wanted, *(roots or ())])
    if roots:
        roots.clear()
    references = list(map(getrefcount, edges))
    # The first entry is a node that nothing else refers to, which calibrates the count.
    unreferenced = references[0]
    demands = {
        node: int(total - inside > unreferenced)
        for (node, inside), total in zip(edges.items(), references, strict=True)
    }
    for node in wanted:
        demands[node] = _WANTED
    nodes = sorted(edges, key=_SERIAL)[1:]
    slots = {node: slot for slot, node in enumerate(nodes)}.__getitem__
    supplied: dict[int, int] = {}
    structure = [
        (
            node.form,
            tuple(map(slots, node.inputs)),
            node.offsets and _offsets(node, supplied),
            demands[node],
        )
        for node in nodes
    ]
    return Snapshot(tuple(structure), nodes, list(supplied))


def _count_edges(roots: list[Node]) -> dict[Node, int]:
    edges = {Node(roots[0].form): 0, **dict.fromkeys(roots, 0)}
    pending = list(edges)
    for node in pending:
        for source in node.inputs:
            if source in edges:
                edges[source] += 1
            else:
                edges[source] = 1
                pending.append(source)
    return edges


def _offsets(node: Node, supplied: dict[int, int]) -> tuple[int, ...]:
    """Offsets into memory become symbols, so `a[i]` has one plan for all `i`.

    Equal offsets share a symbol. All that a plan assumes about overlap is therefore in its key,
    and it assumes no alignment of a symbol.
    """
    addressed = node.form.kind in WRITES or node.form.kind is Kind.GATHER
    return tuple(
        ~supplied.setdefault(offset, len(supplied))
        if offset and (source.form.kind in ALWAYS_STORED or (addressed and position == 0))
        else offset
        for position, (source, offset) in enumerate(zip(node.inputs, node.offsets, strict=True))
    )
