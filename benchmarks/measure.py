"""Timing one program on each library, and checking what it computes."""

import gc
import statistics
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from benchmarks.libraries import Library
from benchmarks.programs import Program


@dataclass
class Measurement:
    seconds: float | None = None
    first_seconds: float | None = None
    """The first call, which compiles and allocates."""
    dispatches: int | None = None
    peak_bytes: int | None = None
    """Device memory held after the first call, inputs included."""
    checked_against: str | None = None
    difference: str | None = None
    error: str | None = None

    @property
    def is_sound(self) -> bool:
        return not (self.error or self.difference)


def compare(
    program: Program, libraries: Sequence[Library], shrink: int
) -> Iterator[tuple[str, Measurement]]:
    """Measure each library in turn. The first answer is the one that the others must match."""
    inputs = program.inputs(shrink)
    judge, want = ("float64 NumPy", program.oracle(*inputs)) if program.oracle else (None, None)
    for library in libraries:
        try:
            measurement, got = measure(program, library, list(map(library.upload, inputs)))
            got = library.download(got)
        except Exception as error:  # shown in the table; the other libraries still run
            measurement = Measurement(error=describe(error))
        else:
            if want is None:
                judge, want = library.name, got
            else:
                measurement.checked_against = judge
                measurement.difference = program.difference(got, want)
        yield library.name, measurement
        gc.collect()
        library.release()


def describe(error: Exception) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"


def measure(program: Program, library: Library, arrays: Sequence[Any]) -> tuple[Measurement, Any]:
    """The figures for inputs that are on the device, and the result, which is there too."""
    for array in arrays:
        library.wait(array)
    library.release()
    function = library.prepare(program.function)
    result = None

    def call() -> float:
        nonlocal result
        result = None  # so that its memory can serve again
        start = time.perf_counter()
        result = function(*arrays)
        library.wait(result)
        return time.perf_counter() - start

    first = call()
    measurement = Measurement(first, first, peak_bytes=library.held_bytes())
    for _ in range(library.warm_ups):
        call()
    if library.repeats:
        before = library.dispatches()
        measurement.seconds = statistics.median(call() for _ in range(library.repeats))
        if before is not None:
            measurement.dispatches = round((library.dispatches() - before) / library.repeats)
    return measurement, result
