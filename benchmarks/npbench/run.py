"""Time the NumPy kernels of an NPBench checkout, unchanged, on CuPy and glarray.

Each benchmark and library gets a process and a time limit of its own. NumPy runs first, as the
reference. Inputs are on the device before the clock starts. Times are "best warm call (first
call)". The exit status is 1 unless glarray finishes every benchmark with the right answer.
"""

import argparse
import json
import tempfile
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from benchmarks.libraries import LIBRARIES
from benchmarks.npbench import checkout, summary, trial

_NUMPY, _OURS = "numpy", "glarray"
_KNOWN = _NUMPY, "cupy", _OURS


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_intermixed_args(argv)
    known = checkout.names(options.path)
    if not known:
        parser.error(f"{options.path} is no checkout of github.com/spcl/npbench")
    if unknown := sorted({*options.names} - {*known}):
        parser.error(f"{options.path} has no benchmark named {', '.join(unknown)}")
    if min(options.jobs, options.gpu_jobs) < 1 or options.repeat < 0:
        parser.error("--jobs and --gpu-jobs must be 1 or more, and --repeat 0 or more")
    names = list(dict.fromkeys(options.names)) or known
    libraries = [name for name in _KNOWN if name in (_NUMPY, *options.libraries)]
    table: summary.Table = {}
    if options.reuse:
        earlier = json.loads(options.reuse.read_text())
        if earlier["preset"] != options.preset:
            parser.error(f"{options.reuse} is of preset {earlier['preset']}, not {options.preset}")
        table = {name: _reusable(row) for name, row in earlier["benchmarks"].items()}

    def save() -> None:
        if options.json:
            record = {key: getattr(options, key) for key in ("preset", "limit", "jobs", "gpu_jobs")}
            options.json.write_text(json.dumps(record | {"benchmarks": table}, indent=1))

    save()  # a bad path is refused before the long wait
    for name in _fill(table, names, libraries, options):
        print(summary.line(name, table[name]), flush=True)
        save()
    print(*summary.summarize({name: table[name] for name in names}, libraries), sep="\n")
    return int(_OURS in libraries and any(table[n][_OURS]["status"] != trial.OK for n in names))


def _reusable(row: summary.Row) -> summary.Row:
    return {
        library: figures
        for library, figures in row.items()
        if library != _OURS and not figures["status"].startswith(("ERROR", "UNCHECKED"))
    }


def _fill(
    table: summary.Table, names: list[str], libraries: list[str], options: argparse.Namespace
) -> Iterator[str]:
    """Run what the table lacks, and give the name of each row as it gains a cell."""
    with tempfile.TemporaryDirectory() as scratch:
        references = options.references or Path(scratch)
        references.mkdir(parents=True, exist_ok=True)
        given = {key: getattr(options, key) for key in trial.Settings._fields[2:]}
        settings = trial.Settings(options.path, references, **given)
        # One library after another, since CuPy's processes would keep the clock up for glarray's.
        for library in libraries:
            turn = threading.Semaphore(options.jobs if library == _NUMPY else options.gpu_jobs)
            pool, running = ThreadPoolExecutor(options.jobs), {}
            try:
                for name in names:
                    has_figures = library in table.setdefault(name, {})
                    if has_figures and (library != _NUMPY or settings.reference(name).exists()):
                        continue
                    own = settings._replace(repeat=0) if has_figures else settings
                    running[pool.submit(trial.run, name, LIBRARIES[library], own, turn)] = name
                for done in as_completed(running):
                    table[running[done]].setdefault(library, done.result())
                    yield running[done]
            finally:
                pool.shutdown(cancel_futures=True)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.npbench",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("path", type=Path, help="a checkout of github.com/spcl/npbench")
    add("names", nargs="*", help="benchmarks, given before --libraries; all if there are none")
    add("--libraries", nargs="+", type=str.lower, choices=_KNOWN, default=[_OURS], help="to time")
    add("--preset", choices=checkout.PRESETS, default="S", help="the sizes")
    add("--limit", type=float, default=30, help="seconds for all the calls of one process")
    add("--repeat", type=int, default=5, help="warm calls, at most")
    add("--enough", type=float, default=1, help="seconds after which no warm call begins")
    add("--load", type=float, default=0.5, help="seconds of load before glarray's warm calls")
    add("--jobs", type=int, default=1, help="processes that prepare and check side by side")
    add("--gpu-jobs", type=int, default=1, help="how many of them may call the GPU at once")
    add("--json", type=Path, metavar="FILE", help="keep the figures here, as they come")
    add("--reuse", type=Path, metavar="FILE", help="take NumPy's and CuPy's figures from this JSON")
    add("--references", type=Path, metavar="FOLDER", help="keep NumPy's outputs here for --reuse")
    add("--profile", action="store_true", help="divide glarray's first call into phases")
    return parser
