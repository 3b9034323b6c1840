"""What mypy and pyright make of a user's script."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import glarray as gl

# Each line that is marked has to be reported, and no other.
SCRIPT = """
from typing import assert_type

import numpy

import glarray as np
from glarray.typing import ArrayLike, DTypeLike, NDArray

a = np.eye(3)
rng = np.random.default_rng(0)

assert_type(np.linalg.solve(a, a), np.ndarray)
assert_type(np.fft.fft(a), np.ndarray)
assert_type(np.linspace(0, 1, 5), np.ndarray)
assert_type(np.unique(a), np.ndarray)
assert_type(rng.normal(size=3), np.ndarray)
assert_type(np.random.normal(size=3), np.ndarray)
assert_type(np.special.erf(a), np.ndarray)
assert_type(np.sin(a) + 1, np.ndarray)
assert_type((2 * a @ a.T)[0, ::2].sum(axis=0), np.ndarray)
assert_type(np.where(a > 0, a, 0), np.ndarray)
assert_type(np.concatenate(a), np.ndarray)
assert_type(np.linalg.svd(a).S, np.ndarray)
assert_type(a.shape, tuple[int, ...])
values, counts = np.unique(a, return_counts=True)
assert_type(counts, np.ndarray)


def converted(values: ArrayLike, dtype: DTypeLike) -> NDArray[np.float32]:
    return np.asarray(values, dtype)


def doubled(x: NDArray) -> np.ndarray:
    return 2 * x


doubled(converted([[1, 2.5]], "float32"))
converted(a, np.float32)
converted(numpy.ones(3), a.dtype)
converted(3, float)

np.linspce(0, 1, 5)  # error
np.linalg.slove(a, a)  # error
np.fft.ftt(a)  # error
np.random.nromal()  # error
rng.nromal()  # error
a.rehsape(9)  # error
np.linspace(0, 1, nmu=5)  # error
doubled([1, 2])  # error
converted(a, 3)  # error
"""
MARKED = {n for n, line in enumerate(SCRIPT.splitlines(), 1) if line.endswith("# error")}
IMPORTED_FROM = Path(gl.__file__).parents[1]


@pytest.fixture
def run(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)

    def checker(module, *arguments):
        pytest.importorskip(module)
        command = [sys.executable, "-m", module, *arguments, "script.py"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 1, done.stdout + done.stderr
        return done.stdout

    return checker


def test_mypy(run, tmp_path):
    # Silent, as it is about the code of an installed package.
    settings = f"[mypy]\nmypy_path = {IMPORTED_FROM}\nfollow_imports = silent\n"
    (tmp_path / "mypy.ini").write_text(settings)
    report = run("mypy")
    lines = re.findall(r"^script\.py:(\d+): error", report, re.MULTILINE)
    assert set(map(int, lines)) == MARKED, report


def test_pyright(run, tmp_path):
    settings = {"typeCheckingMode": "standard", "extraPaths": [str(IMPORTED_FROM)]}
    (tmp_path / "pyrightconfig.json").write_text(json.dumps(settings))
    report = run("basedpyright", "--pythonpath", sys.executable)
    lines = re.findall(r"script\.py:(\d+):\d+ - error", report)
    assert set(map(int, lines)) == MARKED, report
