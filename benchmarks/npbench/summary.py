"""The figures of a run, in words."""

from collections.abc import Iterator, Sequence
from statistics import geometric_mean

from benchmarks.npbench.trial import OK, Figures

Row = dict[str, Figures]
"""By library."""
Table = dict[str, Row]
"""By benchmark."""


def line(name: str, row: Row) -> str:
    """For each library so far, the best warm call and, in brackets, the first."""
    cells, notes = [f"{name:<24}"], []
    for library, figures in row.items():
        warm, first = (
            f"{1e3 * figures[k]:.2f}" if k in figures else "-" for k in ("warm", "first")
        )
        cells.append(f"{library} {warm:>9} ms {f'({first})':>10}")
        if counts := figures.get("counts"):
            when = "" if "warm" in figures else " in the first call"
            cells.append(" ".join(f"{key[:4]}={n}" for key, n in counts.items()) + when)
        if host := figures.get("host"):
            total = sum(host.values())
            cells.append(", ".join(f"{phase} {s / total:.0%}" for phase, s in host.items()))
        if figures["status"] != OK:
            notes.append(f"{library} {figures['status']}")
    return " | ".join([*cells, *(notes or [OK])])


def summarize(table: Table, libraries: Sequence[str]) -> Iterator[str]:
    for place, library in enumerate(libraries):
        by_status: dict[str, list[str]] = {}
        for name, row in table.items():
            by_status.setdefault(row[library]["status"].partition(":")[0], []).append(name)
        right = by_status.pop(OK, [])
        yield f"{library}: {len(right)} of {len(table)} right"
        for status, names in sorted(by_status.items()):
            yield f"  {len(names)} {status.lower()}: {', '.join(names)}"
        cold = [name for name in right if "warm" not in table[name][library]]
        if 0 < len(cold) < len(right):
            yield f"  {len(cold)} with no warm call: {', '.join(cold)}"
        for base in libraries[:place]:
            yield from _against(table, library, base, in_full=base == libraries[place - 1])


def _against(table: Table, library: str, base: str, in_full: bool) -> Iterator[str]:
    warm, first = (_speeds(table, library, base, call) for call in ("warm", "first"))
    for calls, speeds in ("warm", warm), ("first", first):
        if speeds:
            yield (
                f"  {calls} calls: {geometric_mean(speeds.values()):.3g} times {base}'s speed by "
                f"geometric mean, over the {len(speeds)} that both finished; faster on "
                f"{sum(speed > 1 for speed in speeds.values())}"
            )
    if not in_full:
        return
    if losses := sorted((speed, name) for name, speed in warm.items() if speed < 1):
        listed = ", ".join(f"{name} {speed:.2g}" for speed, name in losses)
        yield f"  slower than {base} on {len(losses)}, at these times its speed: {listed}"
    if lost := [n for n, row in table.items() if row[base]["status"] == OK and n not in first]:
        yield f"  finished by {base} and not by {library}: {', '.join(lost)}"


def _speeds(table: Table, library: str, base: str, call: str) -> dict[str, float]:
    return {
        name: row[base][call] / row[library][call]
        for name, row in table.items()
        if all(row[each]["status"] == OK and call in row[each] for each in (base, library))
    }
