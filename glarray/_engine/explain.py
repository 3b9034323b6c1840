"""Describing the plan for a node in words."""

import textwrap
from collections import Counter
from typing import TYPE_CHECKING

from glarray._engine.cache import executable
from glarray._engine.snapshot import Snapshot
from glarray._graph.node import Node
from glarray._graph.ops import MATERIALIZED
from glarray._schedule.graph import Vertex

if TYPE_CHECKING:
    from glarray._schedule.plan import Launch


class Explanation(str):
    """Text that shows as itself at the prompt."""

    def __repr__(self) -> str:
        return str(self)


def explain_node(node: Node) -> Explanation:
    if node.signature.op is MATERIALIZED:
        return Explanation("0 kernels: the array is computed already")
    prepared = node.signature.result.device._context.run(lambda: executable(Snapshot([node])))
    graph, launches = prepared.plan.graph, prepared.plan.launches
    lines = [f"{len(launches)} kernel{'s' * (len(launches) != 1)}"]
    for number, launch in enumerate(launches, 1):
        lines += ["", f"kernel {number}: {launch.kernel.groups:,} groups"]
        lines.append(f"  fuses  {fused_ops(graph, launch)}")
        lines.append(f"  reads  {len(launch.kernel.inputs)} arrays")
        lines += [f"  stores {_name(graph[o.slot])}, because {o.reason}" for o in launch.outputs]
    for number, call in enumerate(prepared.calls, 1):
        lines += ["", f"GLSL of kernel {number}:", textwrap.indent(call.source, "    ")]
    return Explanation("\n".join(lines))


def fused_ops(graph: list[Vertex], launch: "Launch") -> str:
    fused = Counter(graph[slot].op.name for slot in launch.computes if graph[slot].edges)
    return ", ".join(name if n == 1 else f"{name} x{n}" for name, n in fused.items()) or "copy"


def _name(vertex: Vertex) -> str:
    return (
        f"{vertex.op.name} ({vertex.signature.result.dtype}, shape {vertex.signature.result.shape})"
    )
