"""What does not depend on kernels: transfers, a tiny operation, and the import."""

import os
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable

import numpy as np

from benchmarks.libraries import CuPy, Glarray, Library

TRANSFER_BYTES = 256 << 20
TINY_OPERATIONS = 500

_IMPORT = (
    "import time, numpy; t = time.perf_counter(); import glarray; print(time.perf_counter() - t)"
)


def best(action: Callable[[], object]) -> float:
    action()
    return min(timeit.repeat(action, number=1, repeat=5))


def row(library: Library) -> str:
    host = np.ones(TRANSFER_BYTES // 4, "f4")
    large, tiny = library.upload(host), library.upload(host[:8])

    def chain() -> None:
        x = tiny
        for _ in range(TINY_OPERATIONS):
            x = x + tiny
        library.wait(x)

    transfers = [lambda: library.wait(library.upload(host)), lambda: library.download(large)]
    rates = [f"{TRANSFER_BYTES / best(transfer) / 1e9:.1f}" for transfer in transfers]
    cells = [
        *(rates if type(library) is not Library else ["-", "-"]),
        f"{best(chain) / TINY_OPERATIONS * 1e6:.2f}",
        f"{best(lambda: library.download(tiny + tiny)) * 1e6:.1f}",
    ]
    return f"| {library.name} | {library.hardware} | {' | '.join(cells)} |"


def main() -> None:
    print("| library | runs on | upload, GB/s | download, GB/s | tiny op, µs | with a read, µs |")
    print("| --- " * 6 + "|")
    for kind in (Library, CuPy, Glarray):
        try:
            library = kind()
        except ImportError:
            continue
        print(row(library))
    with tempfile.TemporaryDirectory() as bytecode:  # which an installed package has too
        command = [sys.executable, "-X", f"pycache_prefix={bytecode}", "-c", _IMPORT]
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
        imports = [subprocess.check_output(command, env=environment) for _ in range(6)]
    print(f"\nImporting glarray after NumPy takes {min(map(float, imports)) * 1e3:.0f} ms.")


if __name__ == "__main__":
    main()
