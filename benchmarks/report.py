"""Measurements as Markdown."""

import platform
import statistics
from collections.abc import Iterable, Iterator, Sequence

from benchmarks.libraries import CuPy, Glarray, Library
from benchmarks.measure import Measurement
from benchmarks.programs import PROGRAMS
from benchmarks.stepping import STEPS, Loop

Results = dict[str, dict[str, Measurement]]
"""By program, then by library."""

_BLANK = "-"


def markdown(libraries: Sequence[Library], results: Results, loops: Sequence[Loop]) -> str:
    names = sorted((library.name for library in libraries), key=lambda name: name != Glarray.name)
    sections = [
        f"Python {platform.python_version()} on {platform.system()}.",
        _table(
            ["library", "version", "runs on"],
            ([library.name, library.version, library.hardware] for library in libraries),
        ),
        *_times(names, results),
        *_first_calls(names, results),
        *_resources(names, results),
        *_loops(loops),
        _checks(results),
    ]
    return "\n\n".join(sections)


def progress(program: str, library: str, measurement: Measurement) -> str:
    """One measurement on one line, so that a run which is cut short loses nothing."""
    if measurement.error:
        return f"{program}, {library}: {measurement.error}"
    facts = [f"{_ms(measurement.seconds)} ms", f"first call {_ms(measurement.first_seconds)} ms"]
    if measurement.dispatches is not None:
        facts.append(f"dispatches {measurement.dispatches}")
    if measurement.peak_bytes is not None:
        facts.append(f"peak {_mib(measurement.peak_bytes)} MiB")
    if measurement.checked_against:
        facts.append(measurement.difference or f"agrees with {measurement.checked_against}")
    return f"{program}, {library}: {', '.join(facts)}"


def _times(names: Sequence[str], results: Results) -> Iterator[str]:
    yield (
        f"Milliseconds a call, with the inputs on the device: the median of {Glarray.repeats} "
        f"after {Glarray.warm_ups} warm-ups (NumPy: one call). In brackets, CuPy's time divided "
        "by the library's, where CuPy ran."
    )
    rows = [[program, *(_time(row, name) for name in names)] for program, row in results.items()]
    judged = [row for program, row in results.items() if program in PROGRAMS]
    if judged and CuPy.name in names:
        label = f"**geometric mean of the {len(judged)} above, against CuPy**"
        rows.insert(len(judged), [label, *(_mean_speedup(judged, name) for name in names)])
    yield _table(["program", *names], rows)


def _time(row: dict[str, Measurement], name: str) -> str:
    measurement, speedup = row[name], _speedup(row, name)
    if measurement.error:
        return "failed"
    if measurement.difference:
        return f"{_ms(measurement.seconds)} (differs)"
    ratio = f" ({_figure(speedup)}x)" if speedup and name != CuPy.name else ""
    return _ms(measurement.seconds) + ratio


def _speedup(row: dict[str, Measurement], name: str) -> float | None:
    if CuPy.name in row and row[CuPy.name].is_sound and row[name].is_sound:
        return row[CuPy.name].seconds / row[name].seconds
    return None


def _mean_speedup(rows: Sequence[dict[str, Measurement]], name: str) -> str:
    speedups = [speedup for row in rows if (speedup := _speedup(row, name))]
    if not speedups:
        return _BLANK
    missing = f" (of {len(speedups)} only)" if len(speedups) < len(rows) else ""
    return f"**{_figure(statistics.geometric_mean(speedups))}x**{missing}"


def _first_calls(names: Sequence[str], results: Results) -> Iterator[str]:
    yield "Milliseconds for the first call, which compiles. Caches on disk are left as they are."
    yield _table(
        ["program", *names],
        (
            [program, *(_ms(row[name].first_seconds) for name in names)]
            for program, row in results.items()
        ),
    )


def _resources(names: Sequence[str], results: Results) -> Iterator[str]:
    if Glarray.name not in names:
        return
    pooled = [name for name in names if name in (Glarray.name, CuPy.name)]
    yield "Kernels a call, and peak device memory: what the pool holds after one call, with inputs."
    yield _table(
        ["program", "glarray dispatches", *(f"{name} MiB" for name in pooled)],
        (
            [
                program,
                row[Glarray.name].dispatches or _BLANK,
                *(_mib(row[name].peak_bytes) for name in pooled),
            ]
            for program, row in results.items()
        ),
    )


def _loops(loops: Sequence[Loop]) -> Iterator[str]:
    if not loops:
        return
    counters = ["dispatches", "compiles", "plans", "allocations"]
    yield f"glarray over {STEPS} steps of a warm loop whose scalars change at each step."
    yield _table(
        ["loop", "ms a step", *counters],
        (
            [loop.name, _ms(loop.seconds_per_step), *(getattr(loop, name) for name in counters)]
            for loop in loops
        ),
    )


def _checks(results: Results) -> str:
    cells = [(program, *cell) for program, row in results.items() for cell in row.items()]
    checked = [cell for _, _, cell in cells if cell.checked_against]
    judges = " or ".join(dict.fromkeys(cell.checked_against for cell in checked))
    summary = (
        f"{sum(cell.is_sound for cell in checked)} of {len(checked)} results agree with {judges}."
        if checked
        else "No result was checked: that takes two libraries."
    )
    faults = [
        f"- {program}, {library}: {cell.error or cell.difference}"
        for program, library, cell in cells
        if not cell.is_sound
    ]
    return "\n".join([summary, *faults])


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def _ms(seconds: float | None) -> str:
    return _BLANK if seconds is None else _figure(seconds * 1e3)


def _mib(nbytes: int | None) -> str:
    return _BLANK if nbytes is None else _figure(nbytes / 2**20)
