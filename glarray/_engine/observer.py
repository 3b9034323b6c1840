"""What the engine tells a profiler."""

from collections import Counter
from collections.abc import Iterable
from typing import Protocol

from glarray._graph.node import Node


class Observer(Protocol):
    def recorded(self, node: Node) -> None: ...

    def launched(self, operations: str, nbytes: int, serial: int, seconds: float) -> None:
        """A kernel has run. `serial` is that of its first output."""


def summary(names: Iterable[str]) -> str:
    """The ops of one kernel, in words."""
    return (
        ", ".join(name if n == 1 else f"{name} x{n}" for name, n in Counter(names).items())
        or "copy"
    )
