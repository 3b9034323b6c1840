"""Running a plan."""

import math
from array import array
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache, partial

from glarray._engine.observer import Observer, summary
from glarray._engine.snapshot import Snapshot
from glarray._gl.context import Context, Range, Work
from glarray._gl.counters import counters
from glarray._gl.pool import Buffer
from glarray._gl.signals import Command, at_once
from glarray._gl.stopwatch import stopwatch
from glarray._gl.timer import timed
from glarray._graph.node import Node
from glarray._graph.ops import CustomSpec, materialized_signature
from glarray._kernels.dialect import Dialect
from glarray._kernels.shader import render
from glarray._schedule import heuristics
from glarray._schedule.heuristics import WORTH_STARTING
from glarray._schedule.plan import Launch, schedule

_KEPT_SOURCES = 1024

cached_render = lru_cache(_KEPT_SOURCES)(render)


class _Call:
    """One launch, with its parameters but for those that change from run to run."""

    def __init__(self, launch: Launch, positions: list[int], dialect: Dialect) -> None:
        kernel = launch.kernel
        self.launch = launch
        self.source = stopwatch.during("compiling", cached_render, kernel.spec, dialect)
        self.work = _work(launch)
        self.cost, self.is_long = kernel.cost, kernel.length > 1 / 4
        self.output = positions[launch.outputs[0].slot]
        self._words = array("I", kernel.words + [0] * (-len(kernel.words) % 4))
        self._constants = [(4 * word, positions[slot]) for word, slot in kernel.constants]
        self._offsets = kernel.offsets

    def depends_on(self, positions: Container[int]) -> bool:
        """Whether its parameters hold an offset, or the bits of a node at one of these."""
        return bool(self._offsets) or any(each in positions for _, each in self._constants)

    def parameters(self, nodes: list[Node], offsets: list[int]) -> bytearray:
        words = self._words
        if self._offsets:
            words = words[:]
            for word, symbol in self._offsets:
                words[word] = (words[word] + offsets[symbol]) % 2**32
        data = bytearray(words)
        for start, position in self._constants:
            bits = nodes[position].bits
            data[start : start + len(bits)] = bits
        return data


class Executable:
    """A plan with all that does not change from run to run worked out."""

    def __init__(self, snapshot: Snapshot, dialect: Dialect) -> None:
        self.context: Context = snapshot.nodes[0].signature.result.device._context
        structure, positions = snapshot.structure()
        self.plan = plan = schedule(structure, self.context.limits)
        self.last_use = 0
        self.size = max(signature.size for signature, *_ in structure)
        """The most elements that one of its nodes works on."""
        self.calls = [_Call(launch, positions, dialect) for launch in plan.launches]
        self._buffers = [(n, None if slot is None else positions[slot]) for n, slot in plan.buffers]
        self.results = [
            (positions[slot], materialized_signature(plan.graph[slot].signature.result), buffer)
            for slot, buffer in plan.results
        ]
        """For each node that it materializes: its position, its new signature and its buffer."""
        self.copied = [
            positions[slot]
            for slot in plan.copied
            if plan.graph[slot].signature.result.nbytes > heuristics.DEAR_COPY_BYTES
        ]
        """The large nodes that it copies before a write, since their old values are still live."""
        for call in self.calls:
            self.context.validate(call.work)

    def describe(self, call: _Call) -> tuple[str, int]:
        """The ops that a launch fuses, and the bytes of its arrays."""
        graph, ranges = self.plan.graph, call.work.inputs + call.work.outputs
        names = (graph[slot].op.name for slot in call.launch.computes if graph[slot].edges)
        return summary(names), sum(each.nbytes for each in ranges)

    def run(self, nodes: list[Node], offsets: Iterable[int], observer: Observer | None) -> None:
        """Queue the kernels and store the results in their nodes.

        A plan may overwrite its inputs, so it must run once or not at all. All that can fail comes
        first, and changes nothing; then its commands are queued and its nodes changed at once.
        """
        offsets = list(offsets)
        parameters = [call.parameters(nodes, offsets) for call in self.calls]
        commands, buffers = self.prepare(nodes, parameters, observer)
        commit: list[Command] = [(self.context.queue.extend, commands)]
        for position, signature, buffer in self.results:
            node = nodes[position]
            commit += (
                (setattr, node, "buffer", buffers[buffer]),
                (setattr, node, "signature", signature),
                (setattr, node, "inputs", ()),
                (setattr, node, "offsets", ()),
            )
        at_once(commit)
        counters.dispatches += len(self.calls)

    def prepare(
        self, nodes: list[Node], parameters: Sequence[bytes | bytearray], observer: Observer | None
    ) -> tuple[list[Command], list[Buffer]]:
        """The commands of one run, and its buffers, which must be held until those are queued."""
        context = self.context
        buffers = [
            context.pool.acquire(nbytes) if position is None else nodes[position].buffer
            for nbytes, position in self._buffers
        ]
        programs = [context.programs.get(call.source) for call in self.calls]
        commands: list[Command] = []
        started = False
        for program, call, words in zip(programs, self.calls, parameters, strict=True):
            launch = context.launch(program, words, buffers, call.work)
            if observer and observer.times_kernels:
                report = partial(observer.launched, *self.describe(call), nodes[call.output].serial)
                launch = context.run(timed, context, launch, report)
            commands += launch
            if call.cost > WORTH_STARTING:
                commands.append((context.pause,))
            if call.is_long:
                # A desktop's watchdog times all that is submitted together.
                commands.append((context.finish,))
            elif call.cost > WORTH_STARTING and not started:
                # Or the device would be idle until the last launch is queued.
                commands.append((context.start,))
                started = True
        return commands, buffers


def _work(launch: Launch) -> Work:
    kernel = launch.kernel
    ranges = [
        Range(buffer, window.start, window.nbytes)
        for buffer, window in zip(launch.buffers, kernel.inputs + kernel.outputs, strict=True)
    ]
    inputs, outputs = ranges[: len(kernel.inputs)], ranges[len(kernel.inputs) :]
    # Where there are no groups, the one hand-written kernel draws that many points.
    points = kernel.groups if isinstance(kernel.spec, CustomSpec) else 0
    slabs = math.ceil(kernel.length) or 1
    shared = 0 if isinstance(kernel.spec, CustomSpec) else kernel.spec.shared_bytes
    return Work(
        tuple(inputs), tuple(outputs), kernel.groups, len(kernel.words), shared, points, slabs
    )
