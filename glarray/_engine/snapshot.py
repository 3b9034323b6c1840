"""Capturing the pending graph behind some nodes.

Whether anything outside the graph still needs a node is read from its reference count. Every
edge is exactly one reference, so any beyond those come from an array, from another pending node
or from a thread that is in the middle of an operation. An unexplained reference can only make us
keep a value that we could have dropped, and recording pays nothing for the bookkeeping.
"""

import itertools
from collections.abc import Collection, Hashable, Iterator
from operator import gt
from sys import getrefcount

from glarray._graph.layout import dense
from glarray._graph.limits import RANGE_ALIGNMENT
from glarray._graph.node import Form, Node, constant_form
from glarray._schedule.graph import ALWAYS_STORED, Demand, Structure, is_addressed

# The count of a node that is only in a list, taken as a snapshot takes it.
_LISTED = next(map(getrefcount, [Node()]))

_Item = Form | tuple[int, ...] | int


class Snapshot:
    """The graph behind `wanted` and `roots`. The list of roots is emptied, so as not to count.

    It holds every node, so no other plan overwrites one, and it stays valid if some are computed.
    """

    __slots__ = ("_description", "_shared", "_wanted", "key", "nodes", "supplied_offsets")

    def __init__(self, wanted: Collection[Node], roots: list[Node] | None = None) -> None:
        self.nodes = list(dict.fromkeys(wanted))
        """In the order in which they were found, the wanted ones first."""
        self._wanted = len(self.nodes)
        if roots:
            self.nodes += roots
            roots.clear()
        context, found = self.nodes[0].form.result.device._context, len(self.nodes)
        entries = None
        while entries != context.entries:  # a signal handler may compute nodes during the walk
            entries = context.entries
            del self.nodes[found:]
            self.supplied_offsets: dict[int, int] = {}
            """The number of the symbol for each offset that has one."""
            self._description, explained = self._walk()
            self._shared = bytes(map(gt, map(getrefcount, self.nodes), explained))
        self.key: Hashable = self._description, self._shared, self._wanted
        """Equal for graphs that one plan can compute."""

    def _walk(self) -> tuple[tuple[_Item, ...], list[int]]:
        """Find the nodes. Returns their forms and edges, and the references that those explain.

        It runs at every flush, warm or not, so it does all of that in one pass.
        """
        nodes = self.nodes
        positions = dict(zip(nodes, range(len(nodes)), strict=True))
        explained = [_LISTED] * len(nodes)
        description: list[_Item] = []
        for node in nodes:
            description.append(node.form)
            if node.offsets:
                description.append(self._symbolic(node))
            for source in node.inputs:
                if source in positions:
                    position = positions[source]
                    explained[position] += 1
                else:
                    position = positions[source] = len(nodes)
                    nodes.append(source)
                    explained.append(_LISTED + 1)
                description.append(position)
        return tuple(description), explained

    def private_nodes(self) -> Iterator[Node]:
        return (node for node, shared in zip(self.nodes, self._shared, strict=True) if not shared)

    def shared_nodes(self) -> Iterator[Node]:
        return itertools.compress(self.nodes, self._shared)

    def structure(self) -> tuple[Structure, list[int]]:
        """The graph in the order of recording, and where each of its nodes is in `nodes`."""
        described = self._described()
        slots: dict[int, int] = {}
        vertices: list[tuple[Form, tuple[int, ...], tuple[int, ...], int]] = []
        positions = []
        for position in sorted(range(len(self.nodes)), key=lambda n: self.nodes[n].serial):
            form, offsets, sources = described[position]
            inputs = [slots[source] for source in sources]
            offsets = offsets or [0] * len(inputs)
            if (at := form.immediate) is not None:
                # The scheduler sees a constant, whose bits are found where its user is.
                operand = form.operands[at]
                inputs.insert(at, len(vertices))
                offsets.insert(at, 0)
                scalar = constant_form(dense(operand.device, operand.dtype, ()))
                vertices.append((scalar, (), (), Demand.PRIVATE))
                positions.append(position)
            demand = Demand.WANTED if position < self._wanted else Demand(self._shared[position])
            slots[position] = len(vertices)
            vertices.append((form, tuple(inputs), tuple(offsets), demand))
            positions.append(position)
        return tuple(vertices), positions

    def _described(self) -> list[tuple[Form, list[int], list[int]]]:
        """Each node's form, offsets and inputs, as they were when the snapshot was taken."""
        described: list[tuple[Form, list[int], list[int]]] = []
        for item in self._description:
            if isinstance(item, Form):
                described.append((item, [], []))
            elif isinstance(item, tuple):
                described[-1][1].extend(item)
            else:
                described[-1][2].append(item)
        return described

    def _symbolic(self, node: Node) -> tuple[int, ...]:
        """Offsets into memory become symbols, so `a[i]` has one plan for all `i`.

        Equal offsets share a symbol. All that a plan assumes about overlap is therefore in its
        key, and it assumes no alignment of a symbol.
        """
        offsets, supplied = node.offsets, self.supplied_offsets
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
