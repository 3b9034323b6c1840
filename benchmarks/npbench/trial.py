"""One benchmark on one library, in a process that takes turns on the GPU with others."""

import pickle
import time
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.libraries import Glarray, Library
from benchmarks.npbench.checkout import Benchmark
from benchmarks.worker import Worker, WorkerError

Figures = dict[str, Any]
"""`status`, and as far as the trial got: `first` and `warm` in seconds, `counts` and `host`."""

OK = "ok"
COUNTS = "dispatches", "compiles", "plans", "downloads", "readbacks"
PHASES = "recording", "planning", "compiling", "launching", "waiting"

_BEGIN_TURN, _END_TURN, _DONE = "begin turn", "end turn", "done"
_SECONDS_BETWEEN_TURNS = 300
_LOAD_SIZE = 1 << 25


class Settings(NamedTuple):
    root: Path
    references: Path
    preset: str
    limit: float
    repeat: int
    enough: float
    load: float
    profile: bool

    def reference(self, name: str) -> Path:
        return self.references / f"{name}.{self.preset}.pickle"


def run(
    name: str, kind: type[Library], settings: Settings, turn: AbstractContextManager[Any]
) -> Figures:
    """The process calls the kernel only inside `turn`, and only that time counts to its limit."""
    figures: Figures = {"status": "TIMEOUT"}
    left = settings.limit
    try:
        with Worker(_serve, name, kind, settings) as worker:
            while _collect(worker, figures, _SECONDS_BETWEEN_TURNS) == _BEGIN_TURN:
                with turn:
                    began = time.monotonic()
                    worker.send(left)
                    try:
                        _collect(worker, figures, left)
                    except TimeoutError:
                        worker.kill()  # before the next has the GPU
                        raise
                    left -= time.monotonic() - began
    except TimeoutError:
        pass  # what it reported stands
    except WorkerError as error:
        figures["status"] = f"ERROR: {error}"
    return figures


def _collect(worker: Worker, figures: Figures, seconds: float) -> str:
    """Add what a process reports, until it comes to the edge of a turn or to its end."""
    deadline = time.monotonic() + seconds
    while isinstance(message := worker.receive(deadline - time.monotonic()), dict):
        figures.update(message)
    return message


def _serve(parent: Connection, name: str, kind: type[Library], settings: Settings) -> None:
    warnings.simplefilter("ignore")
    trial = _Trial(parent, name, kind.open(), settings)
    trial.first_call()
    if settings.repeat:
        trial.warm_calls()
    parent.send(_DONE)


class _Trial:
    def __init__(self, parent: Connection, name: str, library: Library, settings: Settings) -> None:
        self._parent, self._library, self._settings = parent, library, settings
        self._is_ours = isinstance(library, Glarray)
        self._reference = settings.reference(name)
        self._benchmark = Benchmark(settings.root, name)
        self._kernel = self._benchmark.kernel(library.module)
        self._arguments = self._benchmark.arguments(settings.preset)

    def first_call(self) -> None:
        library, profiled = self._library, self._settings.profile and self._is_ours
        with self._turn():
            inputs = self._upload()
            with library.xp.profile(kernels=False) if profiled else nullcontext() as profile:
                seconds, outputs = self._call(inputs)
            self._report(first=seconds)
            if profile:
                self._report(host={phase: getattr(profile.host, phase) for phase in PHASES})
            got = list(map(library.download, outputs))
        self._report(status=self._keep(got) if type(library) is Library else self._check(got))

    def warm_calls(self) -> None:
        settings, times = self._settings, []
        with self._turn() as deadline:
            inputs = self._upload()
            # CuPy needs no load, since a CUDA context keeps the clock up.
            if self._is_ours and not self._library.xp.empty(0).device.is_software:
                load(self._library, settings.load, _LOAD_SIZE)
            began = time.monotonic()
            while True:
                times.append(self._call(inputs)[0])
                self._report(warm=min(times))
                now = time.monotonic()
                late = now + 2 * times[-1] > deadline
                if late or len(times) == settings.repeat or now - began > settings.enough:
                    break
                del inputs  # so that their memory can serve again
                inputs = self._upload()

    @contextmanager
    def _turn(self) -> Iterator[float]:
        """Gives the time at which the process will be stopped."""
        self._parent.send(_BEGIN_TURN)
        seconds = self._parent.recv()
        yield time.monotonic() + seconds
        self._parent.send(_END_TURN)

    def _report(self, **figures: Any) -> None:
        self._parent.send(figures)

    def _upload(self) -> list[Any]:
        """Fresh inputs, since kernels write to them."""
        array = self._library.module.array
        inputs = [array(v) if isinstance(v, np.ndarray) else v for v in self._arguments]
        self._library.wait(*inputs)
        return inputs

    def _call(self, inputs: list[Any]) -> tuple[float, list[Any]]:
        """The seconds, and the outputs: what the kernel returns, then its array arguments."""
        library = self._library
        arrays = [value for value in inputs if isinstance(value, library.module.ndarray)]
        before = library.xp.stats() if self._is_ours else None
        start = time.perf_counter()
        result = self._kernel(*inputs)
        returned = result if isinstance(result, tuple | list) else [result]
        outputs = [value for value in returned if value is not None] + arrays
        library.wait(*outputs)
        seconds = time.perf_counter() - start
        if before:
            spent = library.xp.stats() - before
            self._report(counts={key: getattr(spent, key) for key in COUNTS})
        return seconds, outputs

    def _keep(self, outputs: list[np.ndarray]) -> str:
        """Write the reference. An argument that the kernel left alone is stored as its position."""
        positions = [n for n, value in enumerate(self._arguments) if isinstance(value, np.ndarray)]
        kept: list[Any] = list(outputs)
        for place, position in enumerate(positions, len(outputs) - len(positions)):
            if np.array_equal(outputs[place], self._arguments[position]):
                kept[place] = position
        unfinished = self._reference.with_suffix(".part")
        with unfinished.open("wb") as file:
            pickle.dump(kept, file, protocol=5)
        unfinished.replace(self._reference)
        return OK

    def _check(self, outputs: list[np.ndarray]) -> str:
        if not self._reference.exists():
            return "UNCHECKED: NumPy gave no answer"
        with self._reference.open("rb") as file:
            wanted = [self._arguments[v] if isinstance(v, int) else v for v in pickle.load(file)]
        why = self._benchmark.difference(outputs, wanted)
        return f"WRONG: {why}" if why else OK


def load(library: Glarray, seconds: float, size: int) -> None:
    """Keep the GPU busy, to bring its clock up. A benchmark's own calls can take too long."""
    x = library.xp.arange(size, dtype="f4")
    library.wait(x := x * 0.5 + 1)
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        for _ in range(16):
            library.xp.evaluate(x := x * 0.5 + 1)
        library.wait(x)
