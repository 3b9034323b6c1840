"""Pending work under a memory limit, and what scalars keep alive."""

import gc

import numpy as np
import pytest

import glarray as gl
from glarray._engine import flush
from glarray._schedule import heuristics
from tests.support import assert_same, sample

pytestmark = pytest.mark.usefixtures("either_tier")

MEBIBYTE = 1 << 20


@pytest.fixture
def allow(device):
    """`allow(nbytes)` limits the device to so much more than it has in use."""
    gc.collect()
    flush.flush()
    gl.clear_caches()
    yield lambda nbytes: setattr(device, "memory_limit", gl.stats().bytes_in_use + nbytes)
    device.memory_limit = None


STREAMS = {
    "sum": lambda xp, total, chunk: total + chunk.sum(),
    "elementwise": lambda xp, total, chunk: total + chunk,
    "scan": lambda xp, total, chunk: total + xp.cumsum(chunk, dtype="int32")[-3:],
    "element": lambda xp, total, chunk: total + chunk[7],
}


@pytest.mark.parametrize("step", STREAMS.values(), ids=STREAMS)
@pytest.mark.parametrize("chunks", [6, 25])
def test_a_streaming_loop_stays_under_the_limit(step, chunks, allow):
    def run(xp):
        total = 0
        for k in range(60):
            total = step(xp, total, xp.asarray(np.full(1 << 14, k, "int32")))
        return total

    allow(chunks << 16)
    assert_same(run(gl), run(np))


def test_pending_work_is_computed_before_an_allocation_gives_up(allow):
    allow(9 * MEBIBYTE)
    for make in (
        lambda: gl.asarray(np.ones(MEBIBYTE)),
        lambda: gl.arange(MEBIBYTE) // MEBIBYTE + 1,
    ):
        source = gl.asarray(np.ones(MEBIBYTE))
        total = source.sum()
        del source
        made = make()
        gl.evaluate(made)
        assert int(made.sum()) == int(total) == MEBIBYTE
        del made


@pytest.mark.parametrize("rows", [2000, 30_000], ids=["past the limit", "past any array"])
def test_an_automatic_flush_passes_over_what_does_not_fit(rows, allow):
    v = gl.asarray(np.ones((rows, 64), "float32"))
    allow(8 * MEBIBYTE)
    row = v[0] * 2
    held = v @ v.T
    derived = held + 1
    multiples = [row * k for k in range(2 * heuristics.PENDING_NODES + 100)]
    assert gl.explain(multiples[0]).startswith("0 kernels")
    assert_same(multiples[-1], np.full(64, 2 * (len(multiples) - 1), "float32"))
    with pytest.raises(MemoryError):
        gl.evaluate(derived)


SCALARS = {
    "index": lambda x: x[3],
    "iter": lambda x: next(iter(x)),
    "flat": lambda x: next(x.reshape(512, -1).T.flat),
    "reversed": lambda x: next(reversed(x)),
    "max": lambda x: (x * 1).max(),
}


@pytest.mark.parametrize("take", SCALARS.values(), ids=SCALARS)
@pytest.mark.parametrize("finish", [gl.evaluate, float])
def test_a_scalar_lets_go_of_its_array(take, finish, allow):
    before = gl.stats()
    scalars = [take(gl.asarray(np.full(MEBIBYTE // 2, k, "float32"))) for k in range(4)]
    for scalar in scalars:
        finish(scalar)
    assert (gl.stats() - before).bytes_in_use < MEBIBYTE
    assert list(map(float, scalars)) == [0, 1, 2, 3]


@pytest.mark.compute
@pytest.mark.parametrize("take", SCALARS.values(), ids=SCALARS)
@pytest.mark.parametrize("writes_to_a_flush", [1, 3])
def test_a_scalar_does_not_make_writes_copy(take, writes_to_a_flush, allow):
    def run(x, evaluate):
        history = []
        for step in range(6):
            history.append(take(x))
            x[:4] += 100
            if (step + 1) % writes_to_a_flush == 0:
                evaluate(x)
        return history

    host = sample(MEBIBYTE // 2, "int32")
    x = gl.asarray(host)
    allow(host.nbytes // 2)
    assert list(map(int, run(x, gl.evaluate))) == run(host, len)
    assert_same(x, host)


@pytest.mark.usefixtures("knowing")
def test_iteration_downloads_a_block_at_a_time():
    host = np.arange(20_000).reshape(100, 200)
    x, before = gl.asarray(host), gl.stats()
    assert [int(element) for element in x.T.flat] == host.T.ravel().tolist()
    assert (gl.stats() - before).downloads == 3
