"""Long runs: the answers stay right, and host memory, device memory and the caches stay level."""

import gc
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import glarray as gl
from glarray._engine import cache, flush
from glarray._schedule import heuristics
from tests.support import assert_same, sample

ROUNDS = 10


def sizes(quick, full):
    return pytest.mark.parametrize("count", [quick, pytest.param(full, marks=pytest.mark.large)])


def footprint():
    """The backlog comes and goes by design, so it is left out."""
    assert len(flush.backlog.recent) <= 2 * heuristics.PENDING_NODES
    flush.flush()
    gc.collect()
    stats = gl.stats()
    return np.array([sys.getallocatedblocks(), stats.bytes_in_use, stats.bytes_pooled])


def assert_level(run_round, host_blocks=3000):
    """The first half of the rounds may fill caches. Returns the change in stats over the rest."""
    gl.clear_caches()
    for n in range(ROUNDS // 2):
        run_round(n)
    settled, before = footprint(), gl.stats()
    for n in range(ROUNDS // 2, ROUNDS):
        run_round(n)
    blocks, in_use, pooled = footprint() - settled
    # A cut that falls in a new place adds a plan, and the cache of those is bounded.
    new_plans = min((gl.stats() - before).plans, 3)
    assert blocks < host_blocks + 30_000 * new_plans and in_use <= 0 and pooled < 1 << 20
    assert len(cache.plans) <= heuristics.CACHED_PLANS
    return gl.stats() - before


@sizes(40_000, 1_000_000)
def test_a_chain_that_is_never_evaluated(count):
    host = sample(64, "int32")
    chains = [host, gl.asarray(host)]

    def run_round(_):
        for n in range(2):
            for step in range(count // ROUNDS // 2):
                chains[n] = (chains[n] ^ step) * 3

    assert assert_level(run_round).dispatches > 0
    assert_same(*reversed(chains))


@sizes(5000, 100_000)
def test_a_loop_of_updates(count):
    host = sample(300, "int32")
    states = host, gl.asarray(host)

    def run_round(_):
        for step in range(count // ROUNDS):
            for u in states:
                u[1:-1] += u[2:] - step
            gl.evaluate(u)
        assert_same(u, host)

    change = assert_level(run_round)
    assert change.dispatches >= count // 2
    assert (change.compiles, change.plans, change.allocations) == (0, 0, 0)


@sizes(700, 10_000)
@pytest.mark.usefixtures("usual_tiers")
def test_ever_new_shapes(count):
    host = sample(count + 100, "int32")
    lengths = np.random.default_rng(0).permutation(count).reshape(ROUNDS, -1) + 100

    def run_round(n):
        for length in lengths[n]:
            assert_same(gl.asarray(host[:length]) * 3, host[:length] * 3)

    # Layouts and forms are kept for some thousands of shapes, which only the full size passes.
    change = assert_level(run_round, host_blocks=3000 if count >= 10_000 else 30 * count)
    assert (change.plans, change.compiles) == (0, 0)


@sizes(160, 10_000)
def test_eight_threads_on_shared_arrays(count):
    table, base = gl.zeros((8, 64), "int32"), gl.asarray(np.arange(64, dtype="int32"))
    steps = count // ROUNDS // 8

    def work(row, done):
        for step in range(done, done + steps):
            table[row] += base
            assert int(table[row, 5]) == 5 * (step + 1)

    def run_round(n):
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(work, range(8), [n * steps] * 8))
        # How threads interleave decides which plans there are, so their number is only bounded.
        assert len(cache.plans) <= heuristics.CACHED_PLANS
        cache.plans.clear()

    assert_level(run_round)
    assert_same(table, np.tile(np.arange(64, dtype="int32") * steps * ROUNDS, (8, 1)))
