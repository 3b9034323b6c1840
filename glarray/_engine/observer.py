"""What a profiler is told by the engine."""

from typing import TYPE_CHECKING, Protocol

from glarray._graph.node import Node

if TYPE_CHECKING:
    from glarray._schedule.plan import Launch, Plan


class Observer(Protocol):
    def recorded(self, node: Node) -> None: ...

    def launched(self, plan: "Plan", launch: "Launch", output: Node, seconds: float) -> None: ...
