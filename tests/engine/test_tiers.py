"""The direct tier, when work is planned, and that the tier never shows in a result."""

import numpy as np
import pytest

import glarray as gl
from glarray._array import primitives
from glarray._engine import flush
from glarray._engine.cache import forget
from glarray._schedule import heuristics
from tests.support import assert_same, check, sample


@pytest.fixture(autouse=True)
def _nothing_remembered(usual_tiers):
    flush.flush()
    forget()


def spent(action):
    before = gl.stats()
    action()
    return gl.stats() - before


ROUNDING = {
    "sum": lambda x: x.sum(),
    "rows": lambda x: (x * x).sum(axis=1),
    "columns": lambda x: gl.sin(x).sum(axis=0),
    "short rows": lambda x: x.reshape(-1, 16).sum(axis=1),
    "strided": lambda x: x[::2, 1:].T.sum(axis=1),
    "normalized": lambda x: x / gl.exp(x - x.max(axis=1, keepdims=True)).sum(axis=1, keepdims=True),
    "nested": lambda x: (x[:, :, None] * x[0, :5]).sum(axis=2).sum(axis=1),
    "product": lambda x: x @ x[:3].T,
}


@pytest.mark.parametrize("program", ROUNDING.values(), ids=ROUNDING)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_every_tier_rounds_alike(program, dtype, lower_limits, monkeypatch):
    lower_limits(software=False)  # which makes the choices that are made for a GPU
    x = gl.asarray(sample((48, 400), dtype))
    direct = gl.asnumpy(program(x))
    monkeypatch.setattr(heuristics, "PLANNED_SIZE", 0)
    assert_same(program(x), direct)
    monkeypatch.setattr(heuristics, "LARGE", 0)
    forget()
    assert_same(program(x), direct)


STEPS = {
    "elementwise": lambda xp, x, k: x[:k, 1:k] * 2 + x[0, 1:k],
    "reduction": lambda xp, x, k: (x[:k, :k] + 1).max(axis=0),
    "product": lambda xp, x, k: x[:k, :k] @ x[1, :k],
    "roll": lambda xp, x, k: xp.roll(x[:k], k, axis=1),
    "index array": lambda xp, x, k: x[list(range(k, 0, -2))] + 1,
    "join": lambda xp, x, k: xp.concat([x[:k], x[k // 2 :] * 2]),
    "write": lambda xp, x, k: (x[k, :k].__isub__(x[k - 1, :k]), x)[1],
    "scatter": lambda xp, x, k: (x.__setitem__((list(range(k)), 3), k), x)[1],
}


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_new_sizes_are_neither_planned_nor_compiled(step):
    host = sample((40, 40), "int32")
    x = gl.asarray(host)

    def run(lengths):
        for k in lengths:
            assert_same(step(gl, x, k), step(np, host, k))

    run([5, 6])
    change = spent(lambda: run(range(7, 30)))
    assert (change.plans, change.compiles) == (0, 0)


@pytest.mark.compute
def test_a_step_of_forward_substitution_is_one_kernel():
    def solve(xp, lower, b, x):
        for i in range(1, len(b)):
            x[i] = (b[i] - lower[i, :i] @ x[:i]) / lower[i, i]
        return x

    lower = sample((100, 100), "float64") + 100 * np.eye(100)
    change = check(solve, lower, sample(100, "float64"), np.ones(100), rtol=1e-12)
    assert (change.dispatches, change.plans) == (99, 0)


@pytest.mark.compute
def test_a_write_that_overlaps_its_value_takes_one_more_kernel():
    def reflect(xp, y):
        y[:30] += 3 * y[29::-1]
        return y

    y = gl.asarray(sample(100, "int32"))
    rounds = heuristics.PENDING_UPDATES + 1
    change = spent(lambda: [reflect(gl, y) for _ in range(rounds)])
    assert change.dispatches == 2 * heuristics.PENDING_UPDATES
    assert check(reflect, sample(100, "int32")).dispatches == 2


@pytest.mark.compute
def test_the_parts_of_a_long_join_get_no_kernels_of_their_own():
    count = heuristics.FUSED_JOINS * (heuristics.PENDING_UPDATES + 2)
    change = check(lambda xp, x: xp.concat([row * 2 for row in x]), sample((count, 5), "int32"))
    assert change.dispatches <= count // heuristics.FUSED_JOINS + 1


def test_small_planned_work_waits_in_the_queue(device, planned):
    host = sample(100, "int32")
    x = gl.asarray(host)
    assert_same(x * 3, host * 3)
    gl.evaluate(y := x * 3)
    assert device._context.queue
    assert_same(y, host * 3)


def test_work_that_keeps_coming_is_planned_once():
    x = gl.asarray(sample(100, "int32"))

    def step():
        y = x
        for _ in range(10):
            y = y * y + 1
        gl.evaluate(y)

    first, *between, last = (spent(step) for _ in range(14))
    assert (first.plans, sum(each.plans for each in between), last.plans) == (0, 1, 0)
    assert last.dispatches == 1 < first.dispatches


@pytest.mark.parametrize(("lengths", "plans"), [(3, 3), (6, 0)])
def test_a_round_of_more_graphs_than_the_cache_holds_is_never_planned(lengths, plans, monkeypatch):
    monkeypatch.setattr(heuristics, "CACHED_PLANS", 4)
    x = gl.asarray(sample(100, "int32"))

    def rounds():
        for k in list(range(2, 2 + lengths)) * 14:
            y = x[:k]
            for _ in range(10):
                y = y * y + 1
            gl.evaluate(y)

    assert spent(rounds).plans == plans


def test_a_warm_loop_compiles_nothing_for_another_number_of_steps():
    def run(steps):
        x, v = (gl.asarray(sample(100, "float32", seed)) for seed in (0, 1))
        for _ in range(steps):
            v = v - 0.01 * x
            x = x + 0.01 * v
        gl.evaluate(x, v)

    run(1500)
    assert [spent(lambda n=n: run(n)).compiles for n in (1501, 777, 3, 1290)] == [0] * 4


def test_rows_of_a_vast_broadcast_do_not_materialize_it():
    host = sample(1500, "int32")
    v = gl.asarray(host)
    table = v[:, None] * v
    change = spent(lambda: [assert_same(table[i].sum(), (host[i] * host).sum()) for i in range(9)])
    assert change.plans == 0 and change.bytes_in_use < table.nbytes // 100


@pytest.mark.compute
@pytest.mark.parametrize(
    "write",
    [
        lambda x: x.__iadd__(1),
        lambda x: x[5].__imul__(2),
        lambda x: x.__setitem__((slice(None), 4), x[:, 3] * 2),
        lambda x: x.__setitem__([3, 1], 2),
        lambda x: x[1, 1:].__iadd__(x[1, :-1]),
    ],
)
def test_direct_writes_reuse_the_buffer(write):
    host = sample((500, 500), "float32")
    x = gl.asarray(host)
    gl.clear_caches()
    change = spent(lambda: (write(x), write(host), assert_same(x, host)))
    assert change.plans == 0 and change.bytes_in_use + change.bytes_pooled < host.nbytes / 10


@pytest.mark.parametrize("shape", [(4, 5), (2, 9), (7, 3)])
@pytest.mark.parametrize("starts", [(-1, 0), (1, -3), (3, 4), (-9, 0), (0, 6)])
def test_an_overlay_drops_what_sticks_out(shape, starts, either_tier):
    under, over = sample((4, 5), "int32"), sample(shape, "int32", 1)
    wide = np.pad(under, 20)
    wide[20 + starts[0] :, 20 + starts[1] :][: shape[0], : shape[1]] = over
    got = primitives.overlay(gl.asarray(under), gl.asarray(over), starts)
    assert_same(got, wide[20:-20, 20:-20])
