"""Measurements as Markdown."""

import platform
import statistics
from collections.abc import Iterable, Iterator, Sequence

from benchmarks.libraries import CuPy, Description, Glarray
from benchmarks.measure import Measurement, Method
from benchmarks.programs import Groups
from benchmarks.stepping import STEPS, Loop

Row = dict[str, Measurement]
"""By library. One that cannot run the program is missing."""
Results = dict[str, Row]
"""By program."""

_BLANK = "-"


def markdown(
    libraries: dict[str, Description],
    groups: Groups,
    results: Results,
    loops: Sequence[Loop],
    method: Method,
) -> str:
    names = sorted(libraries, key=lambda name: name != Glarray.name)
    sections = [
        f"Python {platform.python_version()} on {platform.system()}.",
        _table(
            ["library", "version", "runs on"],
            ([name, each.version, each.hardware] for name, each in libraries.items()),
        ),
        "Times with the inputs on the device, each library in a process of its own: the median of "
        f"up to {Glarray.repeats} calls after {method.load:g} s of others (NumPy: one call). In "
        "brackets, CuPy's time divided by the library's, where CuPy ran.",
    ]
    for title, group in groups.items():
        if rows := {program: results[program] for program in group if program in results}:
            sections.append(_times(title, names, rows))
    if method.rest is not None:
        sections.append(f"Milliseconds for one warm call after {method.rest:g} s of rest.")
        sections.append(_milliseconds(names, results, "idle_seconds"))
    sections += (
        "Milliseconds for the first call, which compiles. Caches on disk are left as they are.",
        _milliseconds(names, results, "first_seconds"),
        *_resources(names, results),
        *_loops(loops),
        _checks(results),
    )
    return "\n\n".join(sections)


def progress(program: str, library: str, row: Row) -> str:
    """One measurement on one line, so that a run which is cut short loses nothing."""
    measurement = row[library]
    if measurement.error:
        return f"{program}, {library}: {measurement.error}"
    facts = [f"{_warm(measurement)} {_unit([measurement])}"]
    if library != CuPy.name and (speedup := _speedup(row, library)):
        facts.append(f"{_figure(1 / speedup)} of CuPy's time")
    if measurement.idle_seconds is not None:
        facts.append(f"a call from idle {_ms(measurement.idle_seconds)} ms")
    facts.append(f"first call {_ms(measurement.first_seconds)} ms")
    if measurement.dispatches is not None:
        facts.append(f"dispatches {measurement.dispatches}")
    if measurement.peak_bytes is not None:
        facts.append(f"peak {_mib(measurement.peak_bytes)} MiB")
    if measurement.checked_against:
        facts.append(measurement.difference or f"agrees with {measurement.checked_against}")
    return f"{program}, {library}: {', '.join(facts)}"


def _times(title: str, names: Sequence[str], results: Results) -> str:
    rows = [[program, *(_time(row, name) for name in names)] for program, row in results.items()]
    if CuPy.name in names:
        label = f"**geometric mean of the {len(rows)} above, against CuPy**"
        rows.append([label, *(_mean_speedup([*results.values()], name) for name in names)])
    unit = _unit(cell for row in results.values() for cell in row.values())
    return _table([f"{title}, {unit}", *names], rows)


def _unit(measurements: Iterable[Measurement]) -> str:
    return "µs a step" if any(each.steps for each in measurements) else "ms"


def _warm(measurement: Measurement) -> str:
    seconds, steps = measurement.seconds, measurement.steps
    return _figure(seconds * 1e6 / steps) if steps else _ms(seconds)


def _time(row: Row, name: str) -> str:
    if name not in row:
        return _BLANK
    measurement, speedup = row[name], _speedup(row, name)
    if measurement.error:
        return "failed"
    if measurement.difference:
        return f"{_warm(measurement)} (differs)"
    ratio = f" ({_figure(speedup)}x)" if speedup and name != CuPy.name else ""
    return _warm(measurement) + ratio


def _speedup(row: Row, name: str) -> float | None:
    if all(each in row and row[each].is_sound for each in (CuPy.name, name)):
        return row[CuPy.name].seconds / row[name].seconds
    return None


def _mean_speedup(rows: Sequence[Row], name: str) -> str:
    speedups = [speedup for row in rows if (speedup := _speedup(row, name))]
    if not speedups:
        return _BLANK
    missing = f" (of {len(speedups)} only)" if len(speedups) < len(rows) else ""
    return f"**{_figure(statistics.geometric_mean(speedups))}x**{missing}"


def _milliseconds(names: Sequence[str], results: Results, figure: str) -> str:
    return _table(
        ["program", *names],
        (
            [program, *(_ms(getattr(_cell(row, name), figure)) for name in names)]
            for program, row in results.items()
        ),
    )


def _cell(row: Row, name: str) -> Measurement:
    return row.get(name, Measurement())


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
                _cell(row, Glarray.name).dispatches or _BLANK,
                *(_mib(_cell(row, name).peak_bytes) for name in pooled),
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
