"""How glarray's time and memory grow when each program's inputs are ten times as long."""

import argparse
from collections.abc import Sequence
from typing import Any

from benchmarks.everyday import EVERYDAY
from benchmarks.libraries import Glarray
from benchmarks.measure import Measurement, Method, measure
from benchmarks.programs import PROGRAMS, SINGLE, SMALL, Program
from benchmarks.worker import describe

FACTOR = 10

# The everyday calls that have kernels of their own, and take a longer first axis.
_EVERYDAY = (
    "batched_matmul fft2_1080p fft_million fftn_200 argsort_f64 sort_rows top_10 median "
    "percentile_columns unique isin histogram bincount bincount_weights add_at mask nonzero "
    "convolve_101 argmax int64_hash inv_3x3 lstsq"
)
SCALED = PROGRAMS | SINGLE | {name: EVERYDAY[name] for name in _EVERYDAY.split()}


def lengthened(library: Glarray, name: str, inputs: Sequence[Any]) -> list[Any]:
    """Repeat the first input, and those like it, along the first axis. Weights stay as they are."""
    arrays = list(map(library.upload, inputs))
    grows = [x.shape == arrays[0].shape and (name != "matmul" or x is arrays[0]) for x in arrays]
    return [
        library.xp.concat([x] * FACTOR) if grown else x
        for x, grown in zip(arrays, grows, strict=True)
    ]


def row(library: Glarray, name: str, program: Program, shrink: int) -> str:
    inputs = program.inputs(shrink)
    try:
        longer = measure(program, library, lengthened(library, name, inputs), Method())[0]
    except MemoryError as error:
        return f"| {name} | {describe(error)} | | | |"
    usual = measure(program, library, list(map(library.upload, inputs)), Method())[0]
    work = FACTOR**2 if name == "nbody" else FACTOR
    time, memory = (_ratio(longer, usual, figure) for figure in ("seconds", "peak_bytes"))
    return f"| {name} | {work} | {time:.1f} | {memory:.1f} | {longer.dispatches} |"


def _ratio(a: Measurement, b: Measurement, figure: str) -> float:
    return getattr(a, figure) / getattr(b, figure)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scaling", description=__doc__)
    parser.add_argument("--small", action="store_true", help=f"divide long axes by {SMALL}")
    shrink = SMALL if parser.parse_args(argv).small else 1
    library = Glarray()
    print(f"On {library.hardware}, each as a multiple of the usual size's:\n")
    print("| program | work | time | peak memory | dispatches |")
    print("| --- " * 5 + "|")
    for name, program in SCALED.items():
        print(row(library, name, program, shrink), flush=True)


if __name__ == "__main__":
    main()
