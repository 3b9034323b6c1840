"""The profiler: each kernel's time on the device, its bytes, and the user's line that made it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType

from glarray._engine.flush import observed
from glarray._graph.node import Node

_PACKAGE = f"{Path(__file__).parents[1]}{os.sep}"
_EARLIER = "before the profile"


@dataclass
class ProfiledKernel:
    """The launches of one kernel from one line."""

    location: str
    """The file and line that made the last of its results."""
    operations: str
    calls: int = 0
    seconds: float = 0.0
    nbytes: int = 0
    """The sizes of the arrays that it read and wrote, each counted once for each call."""


@dataclass
class Profile:
    """What `profile` saw. It prints as a table, with the dearest kernel first."""

    kernels: list[ProfiledKernel] = field(default_factory=list)

    def __str__(self) -> str:
        lines = [f"{'GPU ms':>10} {'calls':>6} {'MiB':>10} {'GB/s':>7}  line: operations"]
        for kernel in self.kernels:
            rate = kernel.nbytes / kernel.seconds / 1e9 if kernel.seconds else 0
            lines.append(
                f"{kernel.seconds * 1e3:10.3f} {kernel.calls:6} {kernel.nbytes / 2**20:10.1f} "
                f"{rate:7.0f}  {kernel.location}: {kernel.operations}"
            )
        return "\n".join(lines)


class _Recorder:
    def __init__(self) -> None:
        self.kernels: dict[tuple[str, str], ProfiledKernel] = {}
        self._locations: dict[int, str] = {}

    def recorded(self, node: Node) -> None:
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code.co_filename.startswith(_PACKAGE):
            frame = frame.f_back
        if frame:
            self._locations[node.serial] = f"{frame.f_code.co_filename}:{frame.f_lineno}"

    def launched(self, operations: str, nbytes: int, serial: int, seconds: float) -> None:
        key = self._locations.get(serial, _EARLIER), operations
        kernel = self.kernels.setdefault(key, ProfiledKernel(*key))
        kernel.calls += 1
        kernel.seconds += seconds
        kernel.nbytes += nbytes


@contextmanager
def profile() -> Iterator[Profile]:
    """Time every kernel of the `with` block. The result is filled in when the block ends.

    Work that is pending at the start is computed first, and what is pending at the end counts as
    part of the block. Each kernel is waited for, so the block runs more slowly than it would.

    Returns
    -------
    context manager
        It gives a report, which prints as a table and has the rows in `kernels`.
    """
    result, recorder = Profile(), _Recorder()
    try:
        with observed(recorder):
            yield result
    finally:
        result.kernels = sorted(recorder.kernels.values(), key=lambda kernel: -kernel.seconds)
