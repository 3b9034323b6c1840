"""Computing nodes: when asked, or when too much is pending."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar
from weakref import ref

from glarray._engine.cache import executable
from glarray._engine.device import Device
from glarray._engine.observer import Observer
from glarray._engine.snapshot import Snapshot
from glarray._gl.process import lock
from glarray._graph.node import Node
from glarray._graph.ops import MATERIALIZED
from glarray._schedule import heuristics

T = TypeVar("T")


class _Backlog:
    """The nodes recorded lately, and the decision to compute them unasked.

    A cut after a fixed number of operations would drift against the user's loop and make a new
    plan each time. So once the backlog is long enough, the cut waits for the next recurrence of
    its rarest run of operations, which is the same point of the loop every time.
    """

    def __init__(self) -> None:
        self.recent: list[ref[Node]] = []
        self.review_at = heuristics.PENDING_NODES
        """Whoever adds to `recent` first calls `review` if it has this many."""
        self.observer: Observer | None = None
        self._anchor: tuple[str, ...] | None = None
        self._waiting = self._paused = False
        self._may_pin: float | None = None

    def watch_memory(self, device: Device) -> None:
        """Called after allocating: arrays that only pending nodes refer to may be piling up."""
        pool = device._context.pool
        # Near a limit less may pile up, since the work that frees it needs memory too.
        allowance = min(heuristics.PINNED_BYTES, pool.headroom / 4)
        if pool.has_grown(allowance):
            self._may_pin, self.review_at = allowance / 2, 0

    def review(self) -> None:
        with lock:
            if not self._paused and (self._pins_too_much() or self._is_long_enough()):
                self.flush()

    def paused(self, record: Callable[..., T], *arguments: Any) -> T:
        """`record(*arguments)`, with nothing computed unasked. Other threads wait for its end."""
        with lock:
            outside = self._paused
            try:
                self._paused = True
                return record(*arguments)
            finally:
                self._paused = outside

    @contextmanager
    def observed(self, observer: Observer) -> Iterator[None]:
        """Tell an observer of the work that all threads record inside the `with` block."""
        with lock:
            if self.observer:
                raise RuntimeError("a profile is being taken already")
            self.flush()
            self.observer = observer
        try:
            yield
            self.flush()
        finally:
            self.observer = None

    def flush(self) -> None:
        """Compute what is pending, as far as it fits in memory. The rest stays lazy."""
        with lock:
            if self._paused:
                return
            work = self._reachable()
            self.recent.clear()
            self.review_at, self._waiting = heuristics.PENDING_NODES, False
            for device, references in work:
                device._context.run(_compute_what_fits, references)

    def small_readers(self, arrays: list[Node], known: list[Node]) -> list[Node]:
        """The pending nodes, other than those known, that are small values read from the arrays."""
        self._prune()
        others, sizes = set(known), {node: node.signature.result.size for node in arrays}
        readers = []
        for node in _pending(self.recent[:]):
            size = max(map(sizes.get, node.inputs, itertools.repeat(0)), default=0)
            if size and node not in others:
                sizes[node] = size
                if heuristics.worth_saving_from_a_write(node.signature.result.size, size):
                    readers.append(node)
        return readers

    def _pins_too_much(self) -> bool:
        allowed, self._may_pin = self._may_pin, None
        return allowed is not None and allowed < sum(
            node.signature.result.nbytes
            for _, references in self._reachable()
            if (snapshot := _snapshot_of(references))
            for node in snapshot.internal_nodes()
            if node.signature.op is MATERIALIZED
        )

    def _is_long_enough(self) -> bool:
        if self._waiting and len(self.recent) < 2 * heuristics.PENDING_NODES:
            names = (node.signature.op.name for node in _pending(reversed(self.recent)))
            latest = tuple(itertools.islice(names, heuristics.ANCHOR_LENGTH))[::-1]
            return latest == self._anchor and len(self._prune()) >= heuristics.PENDING_NODES
        pending = self._prune()
        if len(pending) < heuristics.PENDING_NODES:
            return False
        if self._waiting:
            return True
        shifted = (pending[start:] for start in range(heuristics.ANCHOR_LENGTH))
        counts = Counter(zip(*shifted, strict=False))
        if self._anchor not in counts:
            self._anchor = min(counts, key=lambda run: (counts[run] == 1, counts[run]))
        self._waiting, self.review_at = True, 0
        return False

    def _prune(self) -> list[str]:
        """Forget what is dead or computed, and name the rest."""
        seen = len(self.recent)  # other threads append meanwhile
        nodes = list(_pending(self.recent[:seen]))
        self.recent[:seen] = map(ref, nodes)
        if len(nodes) < heuristics.PENDING_NODES:
            self._waiting = False
            self.review_at = max(
                heuristics.PENDING_NODES, len(nodes) + heuristics.PENDING_NODES // 8
            )
        return [node.signature.op.name for node in nodes]

    def _reachable(self) -> list[tuple[Device, list[ref[Node]]]]:
        return [
            (device, list(map(ref, nodes)))
            for device, nodes in _by_device(_pending(self.recent)).items()
            # A context that is released or has failed is no fault of this operation.
            if device._context.reachable and not device._context.failure
        ]


def _pending(references: Iterable[ref[Node]]) -> Iterable[Node]:
    return (node for reference in references if (node := reference()) and node.inputs)


def _by_device(nodes: Iterable[Node]) -> dict[Device, list[Node]]:
    groups: dict[Device, list[Node]] = {}
    for node in nodes:
        groups.setdefault(node.signature.result.device, []).append(node)
    return groups


def _snapshot_of(references: list[ref[Node]]) -> Snapshot | None:
    roots = list(_pending(references))
    return Snapshot((), roots) if roots else None


def _compute_what_fits(references: list[ref[Node]]) -> None:
    """Nobody has asked for these nodes, so those that do not fit are no error."""
    if not (snapshot := _snapshot_of(references)):
        return
    with suppress(MemoryError):
        return executable(snapshot).run(snapshot.nodes, snapshot.offsets, backlog.observer)
    live_ones = set(map(ref, snapshot.live_nodes()))
    del snapshot
    live = [reference for reference in references if reference in live_ones]
    if len(live) > 1:
        _compute_what_fits(live[: len(live) // 2])
        _compute_what_fits(live[len(live) // 2 :])


backlog = _Backlog()


def compute(nodes: Iterable[Node]) -> None:
    """Start computing these nodes; afterwards each has its buffer."""
    pending = [node for node in nodes if node.signature.op is not MATERIALIZED]
    for device, requested in _by_device(pending).items():
        device._context.run(_compute, device, requested)


def _compute(device: Device, requested: list[Node]) -> None:
    making_room(_run, requested)
    backlog.watch_memory(device)


def _run(requested: list[Node]) -> None:
    snapshot = Snapshot(requested)
    prepared = executable(snapshot)
    if prepared.copied and (
        readers := backlog.small_readers(
            list(map(snapshot.nodes.__getitem__, prepared.copied)), snapshot.nodes
        )
    ):
        # A pending `a[0]` would make each later write copy `a`, so it is computed first.
        del snapshot
        snapshot = Snapshot(requested, readers)
        prepared = executable(snapshot)
    prepared.run(snapshot.nodes, snapshot.offsets, backlog.observer)


def making_room(allocate: Callable[..., T], *arguments: Any) -> T:
    """`allocate(*arguments)`. If memory is short, pending work first lets go of its inputs."""
    with suppress(MemoryError):
        return allocate(*arguments)
    backlog.flush()
    return allocate(*arguments)
