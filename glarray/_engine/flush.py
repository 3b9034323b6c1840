"""Computing nodes: when asked, or when too much is pending."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from weakref import ref

from glarray._engine.cache import executable
from glarray._engine.device import Device, opened
from glarray._engine.snapshot import Snapshot
from glarray._gl.process import lock
from glarray._graph.node import Kind, Node

PENDING_NODES = 1024
PINNED_BYTES = 128 << 20
_SIGNATURE_LENGTH = 8

Signature = tuple[str, ...]


class _Backlog:
    """The nodes recorded lately, and the decision to compute them unasked.

    A cut after a fixed number of operations would drift against the user's loop and make a new
    plan each time. So once the backlog is long enough, the cut waits for the next recurrence of
    its rarest run of operations, which is the same point of the loop every time.
    """

    def __init__(self) -> None:
        self.recent: list[ref[Node]] = []
        self.review_at = PENDING_NODES
        """Whoever adds to `recent` first calls `review` if it has this many."""
        self.on_record: Callable[[Node], None] | None = None  # set while profiling
        self._anchor: Signature | None = None
        self._waiting = self._paused = False
        self._bytes_when_checked = 0
        self._memory_grew = False

    def watch_memory(self) -> None:
        """Called after allocating: arrays that only pending nodes refer to may be piling up."""
        in_use = sum(device._context.pool.bytes_in_use for device in opened)
        if in_use > self._bytes_when_checked + PINNED_BYTES:
            self._bytes_when_checked, self._memory_grew, self.review_at = in_use, True, 0
        else:
            self._bytes_when_checked = min(self._bytes_when_checked, in_use)

    def review(self) -> None:
        with lock:
            if not self._paused and (self._pins_too_much() or self._is_long_enough()):
                self.flush()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Nothing is computed unasked inside the `with` block. Other threads wait for its end."""
        with lock:
            outside, self._paused = self._paused, True
            try:
                yield
            finally:
                self._paused = outside

    def flush(self) -> None:
        snapshots = self._snapshots()
        self.recent.clear()
        self.review_at, self._waiting = PENDING_NODES, False
        for snapshot in snapshots:
            executable(snapshot).run(snapshot)

    def _pins_too_much(self) -> bool:
        if not self._memory_grew:
            return False
        self._memory_grew = False
        pinned = sum(
            node.form.result.nbytes
            for snapshot in self._snapshots()
            for node in snapshot.private_nodes()
            if node.form.kind is Kind.STORED
        )
        return pinned > PINNED_BYTES // 2

    def _is_long_enough(self) -> bool:
        if self._waiting and len(self.recent) < 2 * PENDING_NODES:
            names = (node.form.name for node in _pending(reversed(self.recent)))
            latest = tuple(itertools.islice(names, _SIGNATURE_LENGTH))[::-1]
            return latest == self._anchor and len(self._prune()) >= PENDING_NODES
        pending = self._prune()
        if len(pending) < PENDING_NODES:
            return False
        if self._waiting:
            return True
        shifted = (pending[start:] for start in range(_SIGNATURE_LENGTH))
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
        if len(nodes) < PENDING_NODES:
            self._waiting = False
            self.review_at = max(PENDING_NODES, len(nodes) + PENDING_NODES // 8)
        return [node.form.name for node in nodes]

    def _snapshots(self) -> list[Snapshot]:
        return [
            Snapshot((), roots)
            for roots in _by_device(_pending(self.recent))
            # An application may have released its context, which is no fault of this operation.
            if roots[0].form.result.device._context.reachable
        ]


def _pending(references: Iterable[ref[Node]]) -> Iterable[Node]:
    return (node for reference in references if (node := reference()) and node.inputs)


def _by_device(nodes: Iterable[Node]) -> Iterable[list[Node]]:
    groups: dict[Device, list[Node]] = {}
    for node in nodes:
        groups.setdefault(node.form.result.device, []).append(node)
    return groups.values()


backlog = _Backlog()


def compute(nodes: Iterable[Node]) -> None:
    """Start computing these nodes; afterwards each has its buffer."""
    with lock:
        pending = [node for node in nodes if node.form.kind is not Kind.STORED]
        for wanted in [pending] if len(pending) == 1 else _by_device(pending):
            snapshot = Snapshot(wanted)
            executable(snapshot).run(snapshot)
        backlog.watch_memory()
