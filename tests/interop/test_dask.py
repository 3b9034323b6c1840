"""Our arrays as Dask's chunks, with threads and on a cluster of two processes."""

import os
import signal

import numpy as np
import pytest

import glarray as gl
from glarray._engine.device import default_device
from glarray._graph.ops import MATERIALIZED
from tests.support import assert_same, sample

dask = pytest.importorskip("dask")

import dask.array as da  # noqa: E402
from dask.sizeof import sizeof  # noqa: E402
from dask.tokenize import tokenize  # noqa: E402
from distributed import Client, wait  # noqa: E402
from distributed.protocol import deserialize, serialize  # noqa: E402

from examples.dask_diffusion import diffuse, step  # noqa: E402
from glarray.dask import DeviceCluster  # noqa: E402

# Whole numbers, so that the order of a sum does not matter.
HOST = sample((64, 64), "int8").astype("float32")
DEVICE_MEMORY = 8 << 20
PROGRAMS = {
    "reduction": lambda x: (x * 2).sum(axis=0),
    "matmul": lambda x: x @ x,
    "stencil": lambda x: x.map_overlap(step, depth=1, boundary="periodic"),
}


def on_glarray():
    return dask.config.set({"array.backend": "glarray"})


def expected(program):
    return program(da.from_array(HOST, chunks=32)).compute(scheduler="sync")


def is_computed(x):
    return isinstance(x, gl.ndarray) and x._storage.node.signature.op is MATERIALIZED


@pytest.mark.parametrize(
    "program",
    [
        *PROGRAMS.values(),
        lambda x: da.tensordot(x, x, axes=1),
        lambda x: da.einsum("ij,jk->ik", x, x),
        lambda x: da.concatenate([x, x[:32]]).rechunk(64),
        lambda x: x.mean(axis=0),
    ],
    ids=[*PROGRAMS, "tensordot", "einsum", "concatenate", "mean"],
)
def test_threads_keep_chunks_on_the_device(program):
    x, before = gl.asarray(HOST), gl.stats()
    got = program(da.from_array(x, chunks=32)).compute(scheduler="threads")
    change = gl.stats() - before
    assert isinstance(got, gl.ndarray)
    assert change.dispatches > 0 and change.downloads == 0
    assert_same(got, expected(program))


def test_a_finished_task_holds_a_computed_chunk():
    x = (da.from_array(gl.asarray(HOST), chunks=32) * 2).persist(scheduler="threads")
    assert [is_computed(chunk) for chunk in dict(x.dask).values()] == [True] * 4


def test_the_backend_setting_creates_and_converts():
    def create():
        made = da.ones(8, chunks=4), da.zeros(8, dtype="int8"), da.full(8, 2.5), da.arange(8)
        return dask.compute(*made, scheduler="threads")

    with on_glarray():
        ours = create()
        assert isinstance(da.empty(8).compute(scheduler="threads"), gl.ndarray)
        noise = da.random.RandomState(0).random_sample(2000, chunks=1000)
        with pytest.raises(NotImplementedError, match="RandomState"):
            da.random.default_rng(0)
    for got, want in zip(ours, create(), strict=True):
        assert isinstance(got, gl.ndarray)
        assert_same(got, want)
    noise = noise.compute(scheduler="threads")
    assert isinstance(noise, gl.ndarray) and len(np.unique(gl.asnumpy(noise))) > 1990
    there = da.from_array(HOST).to_backend("glarray")
    here, back = dask.compute(there, there.to_backend("numpy"), scheduler="threads")
    assert (type(here), type(back)) == (gl.ndarray, np.ndarray)
    assert_same(back, HOST)


def test_tokens_follow_values_without_a_download():
    x = gl.asarray(HOST) * 2
    with gl.no_downloads():
        first = tokenize(x)
        gl.evaluate(x)
        assert tokenize(x) == tokenize(x[:]) == first
        others = [tokenize(y) for y in (x.T, x[1:], x[:-1], x.view("int32"), x * 2)]
        x[0, 0] = 1
        assert len({first, tokenize(x), *others}) == 7
        assert tokenize(gl.ones(3)) == tokenize(gl.ones(3)) != tokenize(gl.zeros(3))


def test_sizes_and_serialization():
    x = gl.asarray(HOST)
    assert sizeof(x) == sizeof(gl.broadcast_to(x, (9, 64, 64))) == 2 * sizeof(x[:32]) == HOST.nbytes
    header, frames = serialize(x)
    assert memoryview(frames[-1]).nbytes == HOST.nbytes  # the data travels as a frame of its own
    copy = deserialize(header, frames)
    assert is_computed(copy)
    assert_same(copy, HOST)


def test_the_example():
    with on_glarray():
        got = diffuse(side=64, steps=2).compute(scheduler="threads")
    assert isinstance(got, gl.ndarray)
    assert_same(got, diffuse(side=64, steps=2).compute(scheduler="sync"))


def test_a_cluster_refuses_bad_arguments(device):
    with pytest.raises(ValueError, match="at least one"):
        DeviceCluster([])
    with pytest.raises(ValueError, match=r"glarray\.devices"):
        DeviceCluster([0])
    with pytest.raises(ValueError, match="positive"):
        DeviceCluster([device], device_memory=0)


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "device_memory": DEVICE_MEMORY}
    with (
        DeviceCluster([default_device()] * 2, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


def held_by(dask_worker):
    return [is_computed(x) for x in dask_worker.data.values()]


def settings_of_worker():
    return os.getpid(), os.environ["GLARRAY_DEVICE"], default_device().memory_limit


def test_each_worker_is_a_process_with_its_device(client, device):
    workers = client.run(settings_of_worker).values()
    assert len({pid for pid, _, _ in workers} - {os.getpid()}) == 2
    assert {tuple(rest) for _, *rest in workers} == {(str(device._index), DEVICE_MEMORY)}


@pytest.mark.parametrize("name", PROGRAMS)
def test_on_a_cluster(name, client):
    x = da.from_array(HOST, chunks=32).to_backend("glarray")
    result = client.persist(PROGRAMS[name](x))
    wait(result)
    held = [flag for flags in client.run(held_by).values() for flag in flags]
    assert held and all(held)
    got = client.compute(result).result()
    assert isinstance(got, gl.ndarray)
    assert_same(got, expected(PROGRAMS[name]))


def persisted_ramp(client, size):
    with on_glarray():
        x = client.persist(da.arange(size, chunks=1 << 17) + 1)
    wait(x)
    return x


def test_a_data_set_larger_than_all_device_memory(client):
    x = persisted_ramp(client, size := 1 << 22)
    assert x.nbytes == 4 * DEVICE_MEMORY
    assert int(client.compute(x.sum()).result()) == size * (size + 1) // 2
    assert max(client.run(lambda: gl.stats().bytes_in_use).values()) <= DEVICE_MEMORY


def test_the_answer_survives_a_killed_worker(client):
    x = persisted_ramp(client, size := 1 << 20)
    victim = client.who_has(x)[x.name, 0][0]
    os.kill(client.run(os.getpid)[victim], signal.SIGKILL)
    assert int(client.compute(x.sum()).result(timeout=100)) == size * (size + 1) // 2
    assert victim not in client.nthreads()
