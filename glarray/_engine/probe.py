"""Finding out a driver's traits by trying them. Its name and version say too little."""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from glarray._engine import execute
from glarray._engine.device import Device
from glarray._engine.execute import Executable
from glarray._engine.snapshot import Snapshot
from glarray._gl.counters import counters
from glarray._graph.dtypes import FLOAT32, FLOAT64, UINT32, DType
from glarray._graph.layout import dense, strided
from glarray._graph.node import Kind, form_of, leaf, stored_form

_SAMPLES = 1024
_RESULTS = 4


def probe(device: Device) -> frozenset[str]:
    traits = set(device._unprobed.traits)
    with device._context, _unobserved():
        for dtype in (FLOAT32, FLOAT64):
            if dtype in device.dtypes:
                traits |= {f"{trait}_f{8 * dtype.itemsize}" for trait in _traits(device, dtype)}
        device._context.pool.clear()
    return frozenset(traits)


@contextmanager
def _unobserved() -> Iterator[None]:
    """None of this is the user's work, so neither the counters nor a profile show it."""
    counts, watcher = dataclasses.asdict(counters), execute.on_launch
    execute.on_launch = None
    try:
        yield
    finally:
        vars(counters).update(counts)
        execute.on_launch = watcher


def _traits(device: Device, dtype: DType) -> list[str]:
    # Pairs with full mantissas over a wide range, after one that holds a subnormal.
    steps = np.arange(2 * _SAMPLES).reshape(2, _SAMPLES)
    a, b = pairs = np.ldexp(np.sqrt(steps + 2.5), steps * 7 % 61 - 36).astype(dtype)
    pairs[:, 0] = 24 * np.finfo(dtype).smallest_subnormal, 0.5
    quotient, root, product, error = _run(device, pairs)
    seen = {
        "KEEPS_SUBNORMALS": product[0] == a[0] * b[0] != 0,
        "EXACT_DIVIDE": np.array_equal(quotient[1:], a[1:] / b[1:]),
        "EXACT_SQRT": np.array_equal(root[1:], np.sqrt(a[1:])),
        "FUSED_FMA": np.count_nonzero(error[1:]) > _SAMPLES // 2,
    }
    return [trait for trait, holds in seen.items() if holds]


def _run(device: Device, pairs: np.ndarray) -> np.ndarray:
    """For each pair: a / b, sqrt(a), a * b, and the error of that product according to fma."""
    context, dtype, shape = device._context, pairs.dtype, (_RESULTS, _SAMPLES)
    samples = leaf(stored_form(dense(device, dtype, pairs.shape)), context.allocate(pairs.nbytes))
    context.write(samples.data, pairs.reshape(-1).view(np.uint8))
    which = leaf(form_of(Kind.IOTA, "iota", dense(device, UINT32, (_RESULTS,))))
    row, column = strided(device, dtype, shape, (0, 1)), strided(device, UINT32, shape, (1, 0))
    result = dense(device, dtype, shape)
    form = form_of(Kind.MAP, "probe", result, (column, row, row), (UINT32, dtype, dtype))
    node = leaf(form)  # and not recorded, which could start a flush
    node.inputs, node.offsets, node.serial = (which, samples, samples), (0, 0, _SAMPLES), 1
    snapshot = Snapshot([node])
    Executable(snapshot, device._unprobed).run(snapshot)
    results = np.empty(shape, dtype)
    context.read(node.data, 0, results.reshape(-1).view(np.uint8))
    return results
