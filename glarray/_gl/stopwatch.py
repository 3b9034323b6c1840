"""Dividing the host's time into phases, while a profile is being taken."""

import threading
from collections.abc import Callable
from time import perf_counter
from typing import Any, Literal, TypeAlias, TypeVar

T = TypeVar("T")

Phase: TypeAlias = Literal[
    "recording", "planning", "compiling", "launching", "waiting", "profiling"
]
"""Time that no other phase claims is recording. Profiling is the profile's own."""


class _Thread(threading.local):
    phase: Phase = "recording"
    since: float | None = None


class Stopwatch:
    """Each thread's time is cut into laps, and a lap lies within one phase."""

    def __init__(self) -> None:
        self._report: Callable[[Phase, float, bool], None] | None = None
        self._thread = _Thread()

    @property
    def phase(self) -> Phase:
        return self._thread.phase

    def start(self, report: Callable[[Phase, float, bool], None]) -> None:
        """`report` gets each lap's phase and seconds, and whether the phase ends with it."""
        self._thread, self._report = _Thread(), report
        self._thread.since = perf_counter()

    def stop(self) -> None:
        self._report = None

    def lap(self, ends_phase: bool = False) -> None:
        now, thread, report = perf_counter(), self._thread, self._report
        if report and thread.since is not None:
            report(thread.phase, now - thread.since, ends_phase)
        thread.since = perf_counter()  # so the report's own time is left out

    def during(self, phase: Phase, work: Callable[..., T], /, *arguments: Any) -> T:
        """`work(*arguments)`, as part of a phase. Calls nest, and the inner one has the time."""
        if not self._report or self._thread.phase in (phase, "profiling"):
            return work(*arguments)
        thread, outer = self._thread, self._thread.phase
        self.lap()
        try:
            thread.phase = phase
            return work(*arguments)
        finally:
            try:
                self.lap(ends_phase=True)
            finally:
                thread.phase = outer


stopwatch = Stopwatch()
