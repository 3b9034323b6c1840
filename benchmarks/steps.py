"""Single steps of ordinary loops, whose cost is the host's, and large transfers.

A program repeats its step as often as its first argument says, and is waited for once, at the end.
"""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.programs import Draw, OnHost, Program

_STEPS = 1000
_LENGTH = 1000
# More lengths than any cache of glarray's holds, in an order that gives each call the same mix.
_LONGEST = 20011
_lengths = (1 + n * 7919 % _LONGEST for n in itertools.count())


def _starter(xp) -> Callable[[Any], None]:
    """What has a lazy library launch a result, without waiting for it."""
    return getattr(xp, "evaluate", id)


def add(xp, steps, a):
    start = _starter(xp)
    for _ in range(steps):
        start(result := a + a)
    return result


def read_sum(xp, steps, a):
    for _ in range(steps):
        total = float(a.sum())
    return xp.asarray([total])


def read_new_sum(xp, steps, ones):
    total = 0.0
    for k in itertools.islice(_lengths, steps):
        total += float(ones[:k].sum()) / k
    return xp.asarray([total])


def select(xp, steps, a, key):
    start = _starter(xp)
    for _ in range(steps):
        start(result := a[key])
    return result


def select_and_count(xp, steps, a, table):
    # Each mask is new and made on the device, so its count cannot be known beforehand.
    start = _starter(xp)
    start(masks := table > 1)
    for n in range(steps):
        len(result := a[masks[n]])
        start(result)
    return result


def add_upload(xp, steps, a, host):
    start = _starter(xp)
    for _ in range(steps):
        start(result := a + xp.asarray(host))
    return result


def multiply(xp, steps, a):
    start = _starter(xp)
    for _ in range(steps):
        start(result := a @ a)
    return result


def substitute(xp, steps, lower, b):
    x = xp.zeros_like(b)
    for i in range(steps):
        x[i] = (b[i] - lower[i, :i] @ x[:i]) / lower[i, i]
    return x


def _small(draw: Draw) -> np.ndarray:
    return draw(_LENGTH, dtype="f8")


def _step(function: Callable[..., Any], make: Callable[[Draw], list[Any]]) -> Program:
    return _stepped(function, lambda draw: [_STEPS // draw.shrink, *make(draw)])


def _stepped(function: Callable[..., Any], make: Callable[[Draw], list[Any]]) -> Program:
    return Program(function, make, tolerance=1e-12, numpy_api=True, per_step=True)


def _triangular_system(draw: Draw) -> list[Any]:
    b = draw(2000, dtype="f8")
    return [len(b), draw(2000, 2000, dtype="f8") + 2 * len(b) * np.eye(len(b)), b]


STEPS = {
    "step_add": _step(add, lambda draw: [_small(draw)]),
    "step_sum": _step(read_sum, lambda draw: [_small(draw)]),
    "step_new_sum": _step(read_new_sum, lambda draw: [np.ones(_LONGEST)]),
    "step_indices": _step(select, lambda draw: [_small(draw), draw.integers(_LENGTH, _LENGTH)]),
    "step_mask": _step(select_and_count, lambda draw: [_small(draw), draw(_STEPS, _LENGTH)]),
    "step_upload": _step(add_upload, lambda draw: [_small(draw), OnHost(_small(draw))]),
    "step_matmul": _step(multiply, lambda draw: [draw(*[300 // draw.shrink] * 2, dtype="f8")]),
    "step_substitution": _stepped(substitute, _triangular_system),
}


def download(xp, a):
    getattr(xp, "asnumpy", np.array)(a)
    return a


# Each moves 256 MiB.
TRANSFERS = {
    "upload": Program(
        lambda xp, host: xp.array(host),
        lambda draw: [OnHost(draw(1 << 26))],
        tolerance=0,
        numpy_api=True,
    ),
    "download": Program(download, lambda draw: [draw(1 << 26)], tolerance=0, numpy_api=True),
}
