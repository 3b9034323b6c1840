"""Faults at every step of a plan, exits, waits, and more than one device."""

import itertools
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import cache

import numpy as np
import pytest

import glarray as gl
from glarray._engine import flush
from glarray._engine.device import default_device
from glarray._gl.opening import open_contexts
from tests.support import assert_same, sample

HOST = sample((40, 50), "int32")


@cache
def another_device(backend):
    """A second context on the default device."""
    index = default_device()._index
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GLARRAY_BACKEND", backend)
        return gl.Device(index + 1, next(itertools.islice(open_contexts([]), index, None)))


@pytest.fixture(params=[pytest.param("compute", marks=pytest.mark.compute), "raster"])
def device(request, either_tier):
    device = another_device(request.param)
    gl.evaluate(*pending(gl, device))  # probes the driver, which takes plans of its own
    flush.flush()
    return device


def pending(xp, device):
    """Several kernels. Losing or repeating any of the updates would change the answer."""
    x, y = xp.asarray(HOST, device=device, copy=True), xp.asarray(-HOST, device=device)
    x[:3] += 1
    x[2:9] += 1
    sums = xp.sum(x, axis=0, dtype="int32")
    y[5] += sums
    x[1:7] += x[:6]
    return x, y, sums


def assert_right(arrays):
    for got, want in zip(arrays, pending(np, "cpu"), strict=True):
        assert_same(got, want)


def at_every_step(device, inject, error, match=None):
    """Fail step 0 of the plan, then step 1 of a fresh one, and so on. Yields what is left."""
    for step in itertools.count():
        arrays, steps = pending(gl, device), itertools.count()
        with pytest.MonkeyPatch.context() as patch:
            inject(patch, lambda steps=steps, step=step: next(steps) >= step)
            try:
                gl.evaluate(*arrays)
                device._context.run(device._context.finish)
            except error as raised:
                assert match is None or raised.args[0].count(match)
            else:
                if next(steps) == step:
                    assert step > 1, "no fault was injected"
                    return
                # Only a lack of memory can be made up for, by computing less at a time.
                assert error is MemoryError, "a fault was swallowed"
        yield arrays


def empty_pool(device):
    context = device._context
    context.pool.clear()
    return context.pool


def test_out_of_memory_at_every_allocation(device):
    def inject(patch, is_due):
        pool = empty_pool(device)
        create = pool._create
        patch.setattr(pool, "_create", lambda capacity: None if is_due() else create(capacity))

    for arrays in at_every_step(device, inject, MemoryError, "are in use"):
        assert_right(arrays)


def test_out_of_memory_frees_the_pool_and_tries_again(device, monkeypatch):
    pool, arrays = empty_pool(device), pending(gl, device)
    gl.asarray(np.ones(1 << 16), device=device)
    assert pool.bytes_pooled
    create = pool._create
    monkeypatch.setattr(pool, "_create", lambda size: None if pool.bytes_pooled else create(size))
    gl.evaluate(*arrays)
    assert_right(arrays)


def test_every_memory_limit_that_is_too_low(device):
    arrays, refusals = pending(gl, device), 0
    pool = empty_pool(device)
    try:
        for limit in itertools.count(pool.bytes_in_use, 256):
            device.memory_limit = limit
            try:
                gl.evaluate(*arrays)
                break
            except MemoryError as error:
                assert f"limit of {limit:,}" in str(error)
                refusals += 1
        assert refusals and pool.bytes_in_use + pool.bytes_pooled <= limit
        with pytest.raises(MemoryError, match="8,388,608 more bytes"):
            gl.asarray(np.ones(1 << 20), device=device)
    finally:
        device.memory_limit = None
    assert_right(arrays)


def test_a_shader_that_fails_to_compile_at_every_kernel(device):
    programs = device._context.programs
    get = programs.get

    def inject(patch, is_due):
        patch.setattr(programs, "get", lambda text: get(text + "\nnonsense" * is_due()))

    for arrays in at_every_step(device, inject, gl.DeviceError, "refused a shader"):
        assert_right(arrays)


class Lost:
    """A moderngl context that comes to report GL_CONTEXT_LOST, for which moderngl has no name."""

    def __init__(self, real, is_due):
        self._real, self._is_due = real, is_due

    def __getattr__(self, name):
        lost = name == "error" and self._is_due()
        return "GL_UNKNOWN_ERROR" if lost else getattr(self._real, name)


def test_a_context_that_is_lost_at_any_step_raises_from_then_on(device):
    context, elsewhere = device._context, gl.asarray(HOST)
    gl.evaluate(*pending(gl, device), *pending(gl, device))  # so that the pool has enough

    def inject(patch, is_due):
        patch.setattr(context, "_gl", Lost(context._gl, is_due))

    for arrays in at_every_step(device, inject, gl.DeviceError, "a lost context"):
        try:
            for x in arrays:
                with pytest.raises(gl.DeviceError, match="a lost context"):
                    gl.asnumpy(x)
            with pytest.raises(gl.DeviceError, match="a lost context"):
                gl.asarray(HOST, device=device)
            assert_same(elsewhere, HOST)
        finally:
            context.failure = None


BUSY_AT_EXIT = """
import threading
import glarray as gl

stored = gl.asarray(range(100_000))
pending = stored * 2
cycle = [stored + 1]
cycle.append(cycle)
busy = threading.Barrier(4)

def work():
    int(gl.sum(stored))
    busy.wait()
    while True:
        int(gl.sum(stored))

for _ in range(3):
    threading.Thread(target=work, daemon=True).start()
busy.wait()
print(int(gl.sum(stored)))
"""


WAITING_AT_EXIT = """
import atexit, queue, threading, time

jobs = queue.Queue()
atexit.register(jobs.join)
import glarray as gl

def write():
    x = jobs.get()
    time.sleep(0.3)
    print(int(x.sum()))
    jobs.task_done()

threading.Thread(target=write, daemon=True).start()
jobs.put(gl.arange(100_000))
"""


@pytest.mark.parametrize("program", [BUSY_AT_EXIT, WAITING_AT_EXIT], ids=["busy", "waited for"])
def test_exit_with_live_arrays_and_threads(program):
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, capture_output=True, text=True, timeout=100)
    errors = [line for line in done.stderr.splitlines() if "no GPU found" not in line]
    assert (done.returncode, done.stdout, errors) == (0, "4999950000\n", [])


@contextmanager
def a_thread_that_runs_only_when_the_gil_is_given_up():
    turns, stop, interval = [], threading.Event(), sys.getswitchinterval()

    def take_turns():
        while not stop.is_set():
            turns.append(None)
            time.sleep(0)

    thread = threading.Thread(target=take_turns)
    sys.setswitchinterval(1000)
    thread.start()
    try:
        yield turns
    finally:
        stop.set()
        sys.setswitchinterval(interval)
        thread.join()


def test_other_threads_run_during_a_wait(device, monkeypatch):
    functions, overlapped = device._context._functions, []
    name = "ReadPixels" if device.backend == "raster" else "Finish"
    wait = getattr(functions, name)

    def watched(*arguments):
        before = len(turns)
        wait(*arguments)
        overlapped.append(len(turns) > before)

    monkeypatch.setattr(functions, name, watched)
    if ring := getattr(device._context, "_ring", None):
        monkeypatch.setattr(ring, "_finish", (watched,))
    with a_thread_that_runs_only_when_the_gil_is_given_up() as turns:
        for _ in range(5000):
            gl.asnumpy(
                pending(gl, device)[0] if not overlapped else gl.asarray(HOST, device=device)
            )
            if any(overlapped):
                break
    assert any(overlapped)


def test_to_device_moves_a_snapshot(device):
    x = gl.asarray(HOST)
    moved = x.to_device(device)
    x[...] = 0
    assert (moved.device, x.device) == (device, default_device())
    assert moved.to_device(device) is moved
    assert_same(moved.to_device(x.device), HOST)


def test_two_devices_compute_in_one_flush(device):
    here, there = pending(gl, None), pending(gl, device)
    gl.evaluate(*here, *there)
    assert {x.device for x in there} == {device}
    assert_right(here)
    assert_right(there)


@pytest.mark.parametrize(
    "mix",
    [
        lambda x, y: x + y,
        lambda x, y: x @ y.T,
        lambda x, y: gl.concat([x, y]),
        lambda x, y: gl.where(x > 0, x, y),
        lambda x, y: x.__setitem__(0, y[0]),
        lambda x, y: x.__setitem__(..., y),
        lambda x, y: x.__iadd__(y),
        lambda x, y: gl.add(y, 1, out=x),
    ],
    ids=lambda mix: f"line {mix.__code__.co_firstlineno}",
)
def test_mixing_devices_is_an_error(mix):
    other = another_device("raster")
    x, y = gl.asarray(HOST), gl.asarray(-HOST, device=other)
    with pytest.raises(ValueError, match=r"two devices.*to_device"):
        mix(x, y)
    assert (x.device, y.device) == (default_device(), other)
    assert_same(x, HOST)
