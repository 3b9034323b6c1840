"""Choosing how pending work runs: directly, or by a plan that is made once and then replayed.

Planning takes about a millisecond a kernel, and a plan serves only the sizes that it was made for.
So work is planned if it is large, or once it has come round often enough to pay for that.
"""

from collections.abc import Sequence
from functools import cache
from operator import attrgetter, countOf
from typing import TYPE_CHECKING
from weakref import ref

from glarray._engine.backlog import backlog, pending
from glarray._engine.cache import ends_of_plans, executable, plans, seen_graphs, seen_signatures
from glarray._engine.device import Device
from glarray._engine.snapshot import Snapshot
from glarray._gl.signals import uninterrupted
from glarray._gl.stopwatch import stopwatch
from glarray._graph.liveness import have_one_use
from glarray._graph.node import Node
from glarray._graph.ops import Update, Write
from glarray._schedule import heuristics

if TYPE_CHECKING:
    from glarray._engine.direct import Direct
    from glarray._gl.context import Context

_OP, _SERIAL, _SIGNATURE, _SIZE = map(attrgetter, ("op", "serial", "signature", "size"))
_INPUTS = attrgetter("inputs")
_NEVER = -1  # the size of work that may use a plan, but not earn one


def run(device: Device, requested: Sequence[Node], roots: Sequence[ref[Node]] = ()) -> None:
    """Materialize the requested nodes, and the live ones among and behind the roots.

    The caller holds the lock.
    """
    if backlog.observer and stopwatch.phase == "recording":
        return stopwatch.during("launching", run, device, requested, roots)
    context = device._context
    context.note_entry()
    last = requested[0] if requested else next(pending(reversed(roots)), None)
    if last is None:
        return
    end, size = last.signature, last.signature.size
    del last
    if ends_of_plans.pop(end, None) and _by_plan(requested, roots, _NEVER):
        ends_of_plans[end] = True
        return
    nodes, single_use = _pending_behind(device, requested, roots)
    if len(nodes) > 1:
        signatures = tuple(map(_SIGNATURE, nodes))
        size = max(map(_SIZE, signatures))
    if size >= device._planned_size:
        size = heuristics.PLANNED_SIZE
    if size >= heuristics.PLANNED_SIZE or (
        len(nodes) > 1
        and heuristics.gains_from_a_plan(
            size, len(nodes), countOf(map(type, map(_OP, signatures)), Update)
        )
        and heuristics.keeps_coming(len(nodes), *seen_signatures.add(hash(signatures)))
    ):
        nodes.clear()
        if _by_plan(requested, roots, size):
            ends_of_plans[end] = True
            return
        nodes, single_use = _pending_behind(device, requested, roots)
    _direct()(device, _plan_alone, run).run(nodes, single_use, requested)
    submit(context, size, bool(roots))


def submit(context: "Context", size: int, at_once: bool = False) -> None:
    """Start what is queued. Work on few elements can wait there for more, or for a read."""
    is_little = size < heuristics.STARTED_SIZE and len(context.queue) <= context.longest_queue
    if at_once or not is_little or (backlog.observer and backlog.observer.times_kernels):
        context.run(context.start)


def run_updates(device: Device, references: Sequence[ref[Node]]) -> bool:
    """Whether all could be launched on demand."""
    if backlog.observer and stopwatch.phase == "recording":
        return stopwatch.during("launching", run_updates, device, references)
    context = device._context
    context.note_entry()
    is_done = _direct()(device, _plan_alone, run).run_updates(references)
    context.run(context.start)
    return is_done


@cache
def _direct() -> "type[Direct]":
    def load() -> "type[Direct]":
        from glarray._engine.direct import Direct  # the compiler is a third of the import time

        return Direct

    return uninterrupted(load)


def _pending_behind(
    device: Device, requested: Sequence[Node], roots: Sequence[ref[Node]]
) -> tuple[list[Node], list[bool]]:
    """The pending nodes from the last to the first, and whether one edge alone refers to each."""
    if len(requested) == 1 and not any(map(_INPUTS, requested[0].inputs)):
        return [*requested], [False]
    context = device._context
    while True:
        entries = context.entries
        uses = dict.fromkeys([*requested, *pending(roots)] if roots else requested, 0)
        nodes = list(uses)
        _count_uses(nodes, uses)
        nodes.sort(key=_SERIAL, reverse=True)
        single_use = have_one_use(nodes, uses)
        if entries == context.entries:  # or a signal handler has computed some of them
            return nodes, single_use


def _count_uses(nodes: list[Node], uses: dict[Node, int]) -> None:
    for node in nodes:
        for source in node.inputs:
            if source in uses:
                uses[source] += 1
            elif source.inputs:
                uses[source] = 1
                nodes.append(source)


def _by_plan(requested: Sequence[Node], roots: Sequence[ref[Node]], size: int) -> bool:
    """Run the work by a plan, if it has one or has earned one."""
    found = list(pending(roots)) if roots else []
    if not found and not requested:
        return True
    snapshot = Snapshot(requested, found)
    if size < heuristics.PLANNED_SIZE and snapshot.key not in plans:
        if size == _NEVER:
            return False
        writes = sum(isinstance(node.signature.op, Write) for node in snapshot.nodes)
        if not heuristics.has_earned_a_plan(
            len(snapshot.nodes), writes, *seen_graphs.add(hash(snapshot.key))
        ):
            return False
    seen_graphs.latest = 0
    prepared = executable(snapshot)
    if prepared.copied and (
        readers := backlog.small_readers(
            list(map(snapshot.nodes.__getitem__, prepared.copied)), snapshot.nodes
        )
    ):
        # A pending `a[0]` would make each later write copy `a`, so it is computed first.
        del snapshot
        snapshot = Snapshot(requested, [*pending(roots), *pending(readers)])
        prepared = executable(snapshot)
    prepared.run(snapshot.nodes, snapshot.offsets, backlog.observer)
    # Before the snapshot goes, so that the device works while its nodes are freed.
    submit(prepared.context, prepared.size, bool(roots))
    return True


def _plan_alone(node: Node) -> None:
    _by_plan([node], (), heuristics.PLANNED_SIZE)
