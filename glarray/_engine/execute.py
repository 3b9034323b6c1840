"""The plan cache, and running a plan."""

import itertools
import math
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from glarray._engine.device import Device
from glarray._engine.interrupts import Uninterrupted
from glarray._engine.snapshot import Snapshot
from glarray._gl.context import Range, Work
from glarray._gl.counters import counters
from glarray._gl.pool import Buffer
from glarray._gl.timer import seconds_for
from glarray._graph.node import Node
from glarray._graph.spec import TunedSpec
from glarray._kernels.dialect import Dialect
from glarray._kernels.shader import render
from glarray._schedule.heuristics import LONG_EFFORT
from glarray._schedule.plan import Launch, Plan, schedule

_KEPT_PLANS = 256
_KEPT_SOURCES = 1024

_NO_GUARD = nullcontext()

on_launch: Callable[[Plan, Launch, Node, float], None] | None = None  # set while profiling
cached_render = lru_cache(_KEPT_SOURCES)(render)


class _Call(NamedTuple):
    source: str
    first_byte: int
    work: Work
    waits: bool
    launch: Launch
    output: int


class Executable:
    """A plan with all that does not change from run to run worked out."""

    def __init__(self, snapshot: Snapshot, dialect: Dialect) -> None:
        device: Device = snapshot.nodes[0].form.result.device
        structure, positions = snapshot.structure()
        self.plan = plan = schedule(structure, device.limits)
        self.last_use = 0
        self._context = device._context
        self._buffers = [(n, None if slot is None else positions[slot]) for n, slot in plan.buffers]
        self._results = [(positions[slot], buffer) for slot, buffer in plan.results]
        self._constants = [positions[slot] for slot in plan.constants]
        self.calls: list[_Call] = []
        words: list[int] = []
        patches: list[tuple[int, int]] = []
        for launch in plan.launches:
            kernel, work = launch.kernel, _work(launch)
            self._context.validate(work)
            source = cached_render(kernel.spec, dialect)
            waits, output = kernel.effort > LONG_EFFORT / 4, positions[launch.outputs[0].slot]
            self.calls.append(_Call(source, 4 * len(words), work, waits, launch, output))
            patches += [(len(words) + target, source) for target, source in kernel.patches]
            words += kernel.words + [0] * (-len(kernel.words) % 4)
        self._words = np.array(words, np.uint32)
        self._targets, self._sources = np.array(patches, np.intp).reshape(-1, 2).T.copy()
        self._overwrites = any(
            plan.buffers[target.buffer].slot is not None
            for call in self.calls
            for target in call.work.outputs
        )

    def run(self, snapshot: Snapshot) -> None:
        nodes, context = snapshot.nodes, self._context
        parameters = self._parameters(snapshot)
        with context:
            # All that can fail in the ordinary way comes before the first buffer is overwritten.
            buffers: list[Buffer] = [
                context.allocate(nbytes) if position is None else nodes[position].data
                for nbytes, position in self._buffers
            ]
            context.programs.trim()
            programs = [context.programs.get(call.source) for call in self.calls]
            with Uninterrupted() if self._overwrites else _NO_GUARD:
                for program, call in zip(programs, self.calls, strict=True):
                    arguments = program, parameters[call.first_byte :], buffers, call.work
                    if on_launch:
                        seconds = seconds_for(context, partial(context.dispatch, *arguments))
                        on_launch(self.plan, call.launch, nodes[call.output], seconds)
                    else:
                        context.dispatch(*arguments)
                    if call.waits:  # a desktop's watchdog times all that is submitted together
                        context.finish()
                for position, buffer in self._results:
                    nodes[position].settle(buffers[buffer])

    def _parameters(self, snapshot: Snapshot) -> memoryview:
        words = self._words
        if len(self._targets):
            nodes = snapshot.nodes
            supplied = [nodes[position].data for position in self._constants]
            supplied += [offset.to_bytes(4, "little") for offset in snapshot.supplied_offsets]
            words = words.copy()
            words[self._targets] += np.frombuffer(b"".join(supplied), np.uint32)[self._sources]
        return words.data.cast("B")


def _work(launch: Launch) -> Work:
    kernel = launch.kernel
    ranges = [
        Range(buffer, window.start, window.nbytes)
        for buffer, window in zip(launch.buffers, kernel.inputs + kernel.outputs, strict=True)
    ]
    inputs, outputs = ranges[: len(kernel.inputs)], ranges[len(kernel.inputs) :]
    # Where there are no groups, the one hand-written kernel draws that many points.
    points = kernel.groups if isinstance(kernel.spec, TunedSpec) else 0
    bands = math.ceil(kernel.effort / LONG_EFFORT) or 1
    return Work(tuple(inputs), tuple(outputs), kernel.groups, points, bands)


plans: dict[Hashable, Executable] = {}
_uses = itertools.count()


def executable(snapshot: Snapshot) -> Executable:
    """The caller holds the lock."""
    prepared = plans.get(snapshot.key)
    if prepared is None:
        dialect = snapshot.nodes[0].form.result.device._dialect
        counters.plans += 1
        prepared = Executable(snapshot, dialect)
        if len(plans) >= _KEPT_PLANS:
            del plans[min(plans.items(), key=lambda entry: entry[1].last_use)[0]]
        plans[snapshot.key] = prepared
    prepared.last_use = next(_uses)  # moving it within the cache would hash the long key again
    return prepared
