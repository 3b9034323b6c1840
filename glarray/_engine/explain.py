"""Describing the plan for a node in words."""

import textwrap

from glarray._engine.cache import ends_of_plans, executable
from glarray._engine.snapshot import Snapshot
from glarray._graph.node import Node
from glarray._graph.ops import MATERIALIZED
from glarray._schedule.graph import Vertex


class Explanation(str):
    """Text that shows as itself at the prompt."""

    def __repr__(self) -> str:
        return str(self)


def explain_node(node: Node) -> Explanation:
    if node.signature.op is MATERIALIZED:
        return Explanation("0 kernels: the array is computed already")
    prepared = node.signature.result.device._context.run(lambda: executable(Snapshot([node])))
    ends_of_plans[node.signature] = True  # so that this plan is what runs, however small
    graph, launches = prepared.plan.graph, prepared.plan.launches
    lines = [f"{len(launches)} kernel{'s' * (len(launches) != 1)}"]
    for number, call in enumerate(prepared.calls, 1):
        launch = call.launch
        lines += ["", f"kernel {number}: {launch.kernel.groups:,} groups"]
        lines.append(f"  fuses  {prepared.describe(call)[0]}")
        lines.append(f"  reads  {len(launch.kernel.inputs)} arrays")
        lines += [f"  stores {_name(graph[o.slot])}, because {o.reason}" for o in launch.outputs]
    for number, call in enumerate(prepared.calls, 1):
        lines += ["", f"GLSL of kernel {number}:", textwrap.indent(call.source, "    ")]
    return Explanation("\n".join(lines))


def _name(vertex: Vertex) -> str:
    return (
        f"{vertex.op.name} ({vertex.signature.result.dtype}, shape {vertex.signature.result.shape})"
    )
