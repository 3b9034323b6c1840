"""Running one recorded graph again and again on other inputs, with no recording in between."""

from collections.abc import Sequence

from glarray._engine.backlog import backlog
from glarray._engine.cache import executable
from glarray._engine.snapshot import Snapshot
from glarray._graph.node import Node


class Replay:
    """The graph from some leaves to some outputs, as a function. The context is current."""

    def __init__(self, leaves: Sequence[Node], outputs: Sequence[Node]) -> None:
        # A plan overwrites the buffers that only its graph refers to, so all are held meanwhile.
        self._held = [node for node in Snapshot(outputs).nodes if not node.inputs]
        self._snapshot = Snapshot(outputs)
        self._executable = executable(self._snapshot)
        positions = {node: n for n, node in enumerate(self._snapshot.nodes)}
        self._leaves = [positions.get(node) for node in leaves]
        self._outputs = [positions[node] for node in outputs]

    def __call__(self, *leaves: Node) -> list[Node]:
        """New, materialized outputs, for leaves with the signatures of the recorded ones."""
        nodes = self._snapshot.nodes.copy()
        for position, node in zip(self._leaves, leaves, strict=True):
            if position is not None:
                nodes[position] = node
        for position in self._executable.results:
            nodes[position] = _twin(nodes[position])
        self._executable.run(nodes, self._snapshot.offsets, backlog.observer)
        return [nodes[position] for position in self._outputs]


def _twin(node: Node) -> Node:
    """A node to take a result, with what a launch reads of the recorded one."""
    twin = Node()
    twin.serial, twin.bits = node.serial, getattr(node, "bits", b"")
    return twin
