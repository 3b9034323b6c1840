"""Capturing the pending graph behind some nodes.

Whether anything outside the graph still needs a node is read from its reference count. Every
edge is exactly one reference, so any beyond those come from an array, from another pending node
or from a thread that is in the middle of an operation. An unexplained reference can only make us
keep a value that we could have dropped, and recording pays nothing for the bookkeeping.
"""

from collections.abc import Collection, Hashable, Iterator
from itertools import count
from operator import sub
from sys import getrefcount

from glarray._graph.limits import RANGE_ALIGNMENT
from glarray._graph.node import Node
from glarray._schedule.graph import ALWAYS_STORED, Demand, Structure, is_addressed


class Snapshot:
    """The graph behind `wanted` and `roots`. The list of roots is emptied, so as not to count."""

    def __init__(self, wanted: Collection[Node], roots: list[Node] | None = None) -> None:
        edges = _count_edges([*wanted, *roots] if roots else wanted)
        if roots:
            roots.clear()
        outside = map(sub, list(map(getrefcount, edges)), edges.values())
        # The first entry is a node that nothing else refers to, which calibrates the count.
        self._shared = bytes(map(next(outside).__lt__, outside))
        self.nodes = nodes = list(edges)[1:]
        """In the order in which they were found, the wanted ones first."""
        self._wanted = len(set(wanted))
        self._supplied: dict[int, int] = {}
        self._offsets = [self._symbolic(node) if node.offsets else () for node in nodes]
        positions = dict(zip(nodes, count(), strict=False))
        self.key: Hashable = (
            tuple([node.form for node in nodes]),
            tuple([positions[source] for node in nodes for source in node.inputs]),
            tuple(self._offsets),
            self._shared,
            self._wanted,
        )
        """Equal for graphs that one plan can compute."""

    @property
    def supplied_offsets(self) -> Collection[int]:
        return self._supplied

    def private_nodes(self) -> Iterator[Node]:
        return (node for node, shared in zip(self.nodes, self._shared, strict=True) if not shared)

    def structure(self) -> tuple[Structure, list[int]]:
        """The graph in the order of recording, and where each of its nodes is in `nodes`."""
        order = sorted(range(len(self.nodes)), key=lambda position: self.nodes[position].serial)
        slots = {self.nodes[position]: slot for slot, position in enumerate(order)}
        structure = tuple(
            (
                self.nodes[position].form,
                tuple(slots[source] for source in self.nodes[position].inputs),
                self._offsets[position],
                Demand.WANTED if position < self._wanted else self._shared[position],
            )
            for position in order
        )
        return structure, order

    def _symbolic(self, node: Node) -> tuple[int, ...]:
        """Offsets into memory become symbols, so `a[i]` has one plan for all `i`.

        Equal offsets share a symbol. All that a plan assumes about overlap is therefore in its
        key, and it assumes no alignment of a symbol.
        """
        offsets, supplied = node.offsets, self._supplied
        for position, source in enumerate(node.inputs):
            if offsets[position] and (
                source.form.kind in ALWAYS_STORED or is_addressed(node.form, position)
            ):
                held = source.form.result
                if held.nbytes > held.device._context.limits.binding_bytes - RANGE_ALIGNMENT:
                    continue  # which part of it to bind depends on the offset
                symbol = ~supplied.setdefault(offsets[position], len(supplied))
                offsets = (*offsets[:position], symbol, *offsets[position + 1 :])
        return offsets


def _count_edges(roots: Collection[Node]) -> dict[Node, int]:
    edges = dict.fromkeys([Node(), *roots], 0)
    pending = list(edges)[1:]
    for node in pending:
        for source in node.inputs:
            if source in edges:
                edges[source] += 1
            else:
                edges[source] = 1
                pending.append(source)
    return edges
