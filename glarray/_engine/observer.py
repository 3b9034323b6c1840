"""What the engine tells a profiler."""

from collections import Counter
from collections.abc import Iterable
from typing import Protocol

from glarray._gl.stopwatch import Phase
from glarray._graph.node import Node


class Observer(Protocol):
    times_kernels: bool
    """Whether it wants `launched`, for which each kernel is waited for."""

    def recorded(self, node: Node) -> None: ...

    def launched(self, operations: str, nbytes: int, serial: int, seconds: float) -> None:
        """A kernel has run. `serial` is that of its first output."""

    def spent(self, phase: Phase, seconds: float, ends_phase: bool) -> None:
        """The calling thread has spent this long in a phase since its last report."""


def summary(names: Iterable[str]) -> str:
    """The ops of one kernel, in words."""
    return (
        ", ".join(name if n == 1 else f"{name} x{n}" for name, n in Counter(names).items())
        or "copy"
    )
