"""Time glarray beside NumPy, CuPy, PyTorch, torch.compile and jax.jit, and check the results.

Each measurement goes to standard error as it is made, and Markdown tables go to standard output
at the end. The exit status is 1 if glarray fails on a program or gives a different answer.
"""

import argparse
import dataclasses
import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks import report
from benchmarks.libraries import LIBRARIES, Glarray, Library
from benchmarks.measure import compare, describe
from benchmarks.programs import BANDWIDTH, FACTORIZATIONS, PROGRAMS, SINGLE, SMALL
from benchmarks.stepping import Loop, measure_loops

_ALL = PROGRAMS | SINGLE | FACTORIZATIONS | BANDWIDTH
_STEPPING = "stepping"
_GROUPS = {
    "headline": list(PROGRAMS),
    "single": list(SINGLE),
    "factorizations": list(FACTORIZATIONS),
    "bandwidth": list(BANDWIDTH),
}


def main(argv: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(argv)
    chosen = {name for word in options.programs for name in _GROUPS.get(word, [word])}
    shrink = SMALL if options.small else 1
    libraries = list(_load(options.libraries))
    has_glarray = any(isinstance(library, Glarray) for library in libraries)
    sound = has_glarray or Glarray.name not in options.libraries
    results: report.Results = {}
    loops: list[Loop] = []

    def save() -> None:
        if options.json:
            record = {
                "shrink": shrink,
                "libraries": {
                    library.name: {"version": library.version, "hardware": library.hardware}
                    for library in libraries
                },
                "programs": results,
                "loops": loops,
            }
            options.json.write_text(json.dumps(record, indent=2, default=dataclasses.asdict))

    save()  # a bad path is refused before the long wait
    if has_glarray and _STEPPING in chosen:
        try:
            loops += measure_loops(shrink)
            _say(*loops)
        except Exception as error:
            _say(f"{_STEPPING}, glarray: {describe(error)}")
            sound = False
        save()
    for name in filter(chosen.__contains__, _ALL):
        results[name] = {}
        for library, measurement in compare(_ALL[name], libraries, shrink):
            results[name][library] = measurement
            sound &= measurement.is_sound or library != Glarray.name
            _say(report.progress(name, library, measurement))
            save()
    if options.small:
        print(f"Small sizes: each long axis is divided by {SMALL}.")
    print(report.markdown(libraries, results, loops))
    return 0 if sound else 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.run", description=__doc__)
    parser.add_argument(
        "--libraries",
        nargs="+",
        type=str.lower,
        choices=list(LIBRARIES),
        default=list(LIBRARIES),
        metavar="NAME",
        help="any of %(choices)s (default: all that are installed)",
    )
    parser.add_argument(
        "--programs",
        nargs="+",
        choices=[*_GROUPS, _STEPPING, *_ALL],
        default=["headline", _STEPPING],
        metavar="NAME",
        help="any of %(choices)s; the first four are groups (default: headline stepping)",
    )
    parser.add_argument("--small", action="store_true", help=f"divide long axes by {SMALL}")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures here")
    return parser


def _load(names: Sequence[str]) -> Iterator[Library]:
    for name in filter(names.__contains__, LIBRARIES):
        try:
            library = LIBRARIES[name]()
            # Starting the device is no part of any program's first call.
            library.wait(library.upload(np.ones(4, "f4")) + 1)
        except Exception as error:  # not installed, or installed with no device to run on
            _say(f"{LIBRARIES[name].name} is left out: {describe(error)}")
        else:
            _say(f"{library.name} {library.version} on {library.hardware}")
            yield library


def _say(*lines: object) -> None:
    print(*lines, sep="\n", file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.exit(main())
