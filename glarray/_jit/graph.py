"""The shadows of a captured call, and launching them on the arrays of another."""

import operator
from collections.abc import Callable, Iterator
from itertools import chain, compress
from typing import Any

from glarray._engine.backlog import backlog
from glarray._engine.capture import Capture, Flag, node_of, point
from glarray._engine.flush import compute
from glarray._engine.replay import Replay
from glarray._engine.snapshot import Snapshot
from glarray._engine.tiers import submit
from glarray._engine.transfer import download_element
from glarray._gl.signals import at_once_if
from glarray._graph.layout import Layout
from glarray._graph.limits import RANGE_ALIGNMENT
from glarray._graph.liveness import are_listed_and_held_once
from glarray._graph.node import Node, Storage, constant_node
from glarray._graph.ops import MATERIALIZED
from glarray._graph.variables import VaryingBits
from glarray._jit.results import Unsuitable

# An offset into an input that may move holds a tag from this bit on, which makes it a symbol of its
# own in the plan. Kernels take offsets modulo 2**32.
_TAG_BIT = 48
_KEPT_PLANS = 4


class Graph:
    """It is planned at its first launch, so a call that never comes again costs no plan."""

    def __init__(self, capture: Capture, results: list[Node]) -> None:
        inputs, self._flags = capture.inputs.values(), capture.flags
        self._is_written = [each.written is not None for each in inputs]
        self._placeholders = [each.placeholder for each in inputs]
        new = [each.written for each in inputs if each.written]
        self._wanted = [*new, *results, *(flag.shadow for flag in self._flags)]
        self._computed = list(dict.fromkeys(node for node in self._wanted if node.inputs))
        self._nodes = nodes = Snapshot(self._computed).nodes if self._computed else []
        devices = {node.signature.result.device for node in nodes}
        if len(devices) > 1:
            raise Unsuitable("computes on several devices")
        self._device = next(iter(devices), None)
        self._size = max((node.signature.size for node in nodes), default=0)
        self._varying = [node for node in nodes if type(getattr(node, "bits", None)) is VaryingBits]
        self._is_read = list(map(set(nodes).__contains__, self._placeholders))
        # After a wrong flag the function runs after all, on its inputs as they were.
        self._may_donate = [
            is_written and not self._flags and placeholder not in self._wanted
            for is_written, placeholder in zip(self._is_written, self._placeholders, strict=True)
        ]
        self._replays: dict[tuple[bool, ...], Replay] = {}
        self._tags: dict[tuple[int, int], int] = {}

    def let_move(self, placeholder: Node, views: list[tuple[Layout, int]], number: int) -> bool:
        """Have `moves[number]` shift all reads of an input, if they lie within these views."""
        whole = placeholder.signature.result
        spans = [_span(*view) for view in views]
        low, high = min(spans)[0], max(end for _, end in spans)
        edges = list(_edges_to(placeholder, self._nodes))
        if not whole.device.limits.binds(whole.nbytes + RANGE_ALIGNMENT) or not all(
            low <= first and end <= high for first, end in (_span(*edge[2:]) for edge in edges)
        ):
            return False
        for node, position, layout, offset in edges:
            tag = self._tags.setdefault((number, layout.dtype.itemsize), len(self._tags) + 1)
            offsets = list(node.offsets or (0,) * len(node.inputs))
            offsets[position] = offset + (tag << _TAG_BIT)
            node.offsets = tuple(offsets)
        return True

    def try_launch(
        self, cells: list[Storage], values: list[Any], moves: list[int]
    ) -> list[Node] | Flag | None:
        """Queue the kernels and repoint the written cells, in one step. The caller holds the lock.

        Gives the results' nodes. Nothing is changed if a flag is not as it was, and that is given
        instead, or if another thread has come between. `moves` are in bytes.
        """
        nodes = list(map(node_of, cells))
        conditions: Iterator[Any] = map(operator.is_, map(node_of, cells), nodes)
        conditions = compress(conditions, self._is_written)
        outputs: list[Node] = []
        launch: Callable[..., bool] = at_once_if
        if device := self._device:
            device._context.note_entry()
            compute(compress(nodes, self._is_read))
            donated = tuple(map(operator.and_, are_listed_and_held_once(nodes), self._may_donate))
            conditions = chain(conditions, compress(are_listed_and_held_once(nodes), donated))
            replay = self._replays.get(donated) or self._plan(donated)
            scalars = [_new_leaf(node, values) for node in self._varying]
            outputs, launch = replay.prepare(nodes + scalars, self._moved(replay.offsets, moves))
        wanted = self._nodes_wanted(nodes, outputs, values)
        if self._flags:
            launch((), ())
            launch = at_once_if
            for flag in reversed(self._flags):
                node = wanted.pop()
                if any(download_element(node, node.signature.result, 0, True)) != flag.value:
                    return flag
        writes = [(point, cell, wanted.pop(0)) for cell in compress(cells, self._is_written)]
        if not launch(conditions, writes):
            return None
        if device:
            submit(device._context, self._size)
            backlog.watch_memory(device)
        return wanted

    def _plan(self, donated: tuple[bool, ...]) -> Replay:
        if len(self._replays) >= _KEPT_PLANS:
            self._replays.clear()
        sources = self._placeholders + self._varying
        replay = Replay(sources, self._computed, list(compress(self._placeholders, donated)))
        self._replays[donated] = replay
        return replay

    def _moved(self, offsets: list[int], moves: list[int]) -> list[int]:
        if not self._tags:
            return offsets
        steps = [0, *(moves[number] // size for number, size in self._tags)]
        return [offset + steps[offset >> _TAG_BIT] for offset in offsets]

    def _nodes_wanted(
        self, inputs: list[Node], outputs: list[Node], values: list[Any]
    ) -> list[Node]:
        if self._wanted == self._computed:
            return outputs
        known = dict(zip(self._placeholders + self._computed, inputs + outputs, strict=True))
        return [known.get(shadow) or _new_leaf(shadow, values) for shadow in self._wanted]


def _new_leaf(shadow: Node, values: list[Any]) -> Node:
    if shadow.signature.op is MATERIALIZED:  # an upload, which never changes
        return shadow
    bits = shadow.bits
    return constant_node(shadow.signature, values[bits.slot] if type(bits) is VaryingBits else bits)


def _span(layout: Layout, offset: int) -> tuple[int, int]:
    """The first byte of a view, and the one after its last."""
    first, end = layout.reach
    return (offset + first) * layout.dtype.itemsize, (offset + end) * layout.dtype.itemsize


def _edges_to(source: Node, nodes: list[Node]) -> Iterator[tuple[Node, int, Layout, int]]:
    for node in nodes:
        if source in node.inputs:
            signature = node.signature
            layouts = [x for n, x in enumerate(signature.operands) if n != signature.immediate]
            for position, each in enumerate(node.inputs):
                if each is source:
                    offset = node.offsets[position] if node.offsets else 0
                    yield node, position, layouts[position], offset
