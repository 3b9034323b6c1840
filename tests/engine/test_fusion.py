"""What fuses, what is stored, and that none of it shows in the results."""

import itertools

import numpy as np
import pytest
from hypothesis import given, strategies as st

import glarray as gl
from glarray._engine.cache import executable
from glarray._engine.snapshot import Snapshot
from glarray._graph import spec
from glarray._graph.limits import GROUP_SIZE
from glarray._kernels import bytewise
from glarray._schedule import heuristics
from tests.support import assert_same, check, sample

pytestmark = pytest.mark.usefixtures("planned")

STEPS = [
    lambda a, b: a + b,
    lambda a, b: a - b,
    lambda a, b: a * b,
    lambda a, b: a / b,
    lambda a, b: -a,
    lambda a, b: a * 0.0,
    lambda a, b: a + 0.0,
    lambda a, b: a * (a < b),
    lambda a, b: a * gl.sign(b),
    lambda a, b: gl.sqrt(a),
    lambda a, b: gl.exp(a),
    lambda a, b: gl.log(a),
    lambda a, b: gl.maximum(a, b),
    lambda a, b: gl.where(~(a < b), a, b),
    lambda a, b: gl.astype(gl.astype(a, gl.float16), a.dtype),
    lambda a, b: gl.astype(gl.astype(a, gl.float32), a.dtype),
]


@pytest.mark.numeric
@given(
    st.sampled_from(["float16", "float32", "float64"]),
    st.lists(st.tuples(st.sampled_from(STEPS), *[st.integers(-2, -1)] * 2), min_size=2, max_size=6),
)
def test_fused_and_unfused_have_the_same_bits(dtype, steps):
    edges = [0.0, -0.0, 1.0, -1.0, np.inf, -np.inf, np.nan, 6e4, 1e-4]
    grid = np.meshgrid(*[np.append(sample(20, dtype), np.array(edges, dtype))] * 2)

    def run(fused):
        values = [gl.asarray(x) for x in grid]
        for step, a, b in steps:
            values = [values[-1], step(values[a], values[b])]
            if not fused:
                gl.evaluate(values[-1])
        return values[-1]

    assert_same(run(fused=True), run(fused=False))


def softmax(xp, x):
    e = xp.exp(x - xp.max(x, axis=1, keepdims=True))
    return e / xp.sum(e, axis=1, keepdims=True)


def stencil_step(xp, u):
    u[1:-1, 1:-1] = u[:-2, 1:-1] + u[2:, 1:-1] - u[1:-1, :-2] * u[1:-1, 2:]
    return u


@pytest.mark.parametrize(
    "program",
    [
        lambda xp, x: xp.exp(-x * x) * xp.sin(x) + xp.sqrt(x * x + 1),
        lambda xp, x: xp.astype(x.T[::-1] * 9, xp.int8) + xp.arange(48),
        lambda xp, x: xp.roll(x + 1, 3, axis=1) - xp.concat([x[5:], x[:5] * 2]),
        lambda xp, x: xp.reshape(x.T + 1, -1)[1::2] * 2,
        lambda xp, x: x[[3, 1, 1]] * 2,
        lambda xp, x: (x + 1, x > 0, xp.astype(x, xp.float64)),
        lambda xp, x: (xp.sum(x * x, axis=1), xp.max(x, axis=1), xp.argmin(x, axis=1)),
        lambda xp, x: xp.sum((x[:, None, :8] - x[:5, :8]) ** 2, axis=-1),
        lambda xp, x: xp.std(x, axis=1),
        softmax,
        stencil_step,
    ],
    ids=lambda program: f"line {program.__code__.co_firstlineno}",
)
@pytest.mark.parametrize("large", [False, True], ids=["small", "as if large"])
def test_one_dispatch(program, large, altered, device):
    if large:
        altered(heuristics, "LARGE", 0)
    change = check(program, sample((48, 160), "float32"), rtol=1e-5, atol=1e-6)
    # Fragments cannot share a row, or write outputs of different widths.
    assert change.dispatches == 1 if device.backend == "compute" else change.dispatches <= 7


@pytest.mark.parametrize("dtype", ["uint8", "float16", "int32", "float64", "complex128"])
@pytest.mark.parametrize("columns", [96, 101])
def test_chunks_that_are_shifted_wrapped_or_ragged(dtype, columns, altered):
    def program(xp, x):
        shifted = x[1:, 3:] + x[:-1, :-3]
        centred = x - xp.max(x, axis=1, keepdims=True)
        short = xp.concat([x[0, :2], xp.roll(x[1, :3], 2), xp.roll(x[2], -1)])
        return short, xp.roll(x, 5, 1) + xp.roll(x, (1, -1), (0, 1)) + x[0], shifted, centred

    altered(heuristics, "LARGE", 0)
    check(program, sample((7, columns), dtype))


def kernels_for(x):
    """The kernels that would compute an array."""
    plan = x.device._context.run(lambda: executable(Snapshot([x._storage.node]))).plan
    return [launch.kernel for launch in plan.launches]


@pytest.fixture
def as_on_a_gpu(altered, lower_limits):
    """The choices that are made for large arrays on hardware, on small ones anywhere."""
    lower_limits(software=False)
    altered(heuristics, "LARGE", 0)
    altered(heuristics, "_FAR_BYTES", 0)
    altered(heuristics, "_COARSENED_GROUPS", 1)
    altered(heuristics, "_SMALL_OPERAND", 0)


@pytest.mark.compute
@pytest.mark.parametrize("program", [lambda xp, x: x * 2 + x.T[0, 0], stencil_step])
def test_a_coarsened_group_does_the_work_of_several(program, as_on_a_gpu):
    x = sample((203, 96), "float32")
    check(program, x, rtol=1e-5, atol=1e-6)
    (kernel,) = kernels_for(program(gl, gl.asarray(x)))
    uncoarsened = kernel.groups * GROUP_SIZE * kernel.spec.loops[0].lanes
    assert uncoarsened < x.size <= uncoarsened * kernel.words[kernel.spec.coarsening]


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_neighbouring_columns_share_a_loop(dtype, as_on_a_gpu):
    def program(xp, x):
        lowest = xp.min(x[:8], axis=0)
        return xp.argmax(x, axis=0), xp.max(x[:8] - lowest, axis=0)

    x = sample((200, 48), dtype)
    check(program, x)
    check(lambda xp, x: xp.sum(x[:, 1:33], axis=0, dtype=dtype), x, rtol=1e-5, atol=1e-5)
    columns, rows = kernels_for(gl.max(gl.asarray(x), axis=0))[0].spec.loops
    assert rows.encloses_lanes and columns.lanes >= 4


@pytest.mark.parametrize("length", [3, 16])
def test_a_short_reduction_has_no_loop(length, as_on_a_gpu):
    def program(xp, points):
        return xp.argmin(xp.sum((points[:, None] - points[:40:2] - 1) ** 2, axis=2), axis=1)

    points = np.round(9 * sample((50, length), "float32"))
    assert check(program, points).dispatches == 1
    check(lambda xp, x: xp.argmax(x, axis=1), points)
    (kernel,) = kernels_for(gl.sum(gl.asarray(points), axis=1))
    assert [(loop.lanes, loop.single) for loop in kernel.spec.loops[1:]] == [(length, True)]


@pytest.mark.parametrize("dtype", ["uint8", "int8"])
def test_bytes_are_computed_a_word_at_a_time(dtype, altered):
    altered(heuristics, "LARGE", 0)

    def program(xp, a, b):
        flags = (a < b) ^ ~(a == 7) & (b >= a) | (a > 3) & (a <= b) & (b != 0)
        chosen = xp.where(flags, xp.maximum(a + b, ~a), xp.minimum(a - b, a ^ b))
        return chosen, flags, xp.astype(xp.astype(a & b, bool), dtype)

    pairs = [x.ravel().astype(dtype) for x in np.mgrid[:256, :256]]
    write, written = bytewise.write, []

    def counted(source, instructions, values):
        written.extend(instructions[value] for value in values)
        write(source, instructions, values)

    altered(bytewise, "write", counted)
    check(program, *pairs)
    ops = {instruction.op for instruction in written if isinstance(instruction, spec.Apply)}
    assert {"add", "subtract", "less", "maximum", "where"} <= ops


@pytest.mark.parametrize("dtype", ["uint8", "float32", "complex128"])
@pytest.mark.parametrize("shape", [(100, 300), (33, 5, 270), (257, 259)], ids=str)
def test_transposes_go_tile_by_tile(dtype, shape, altered):
    altered(heuristics, "LARGE", 0)
    check(lambda xp, x: x.T + x.T[::-1], sample(shape, dtype))


def test_a_held_value_is_stored_by_the_kernel_that_passes_it():
    x = gl.asarray(sample((300, 300), "float32"))
    held = x * x
    gl.evaluate(gl.sum(held + 1, axis=1))
    before = gl.stats()
    assert_same(held, np.asarray(x) ** 2)
    assert (gl.stats() - before).dispatches == 0


def test_a_held_broadcast_expansion_is_not_stored():
    host = sample(2000, "float32")
    x = gl.asarray(host)
    gl.clear_caches()
    before = gl.stats()
    distances = gl.abs(x[:, None] - x)
    assert_same(gl.max(distances, axis=1), np.abs(host[:, None] - host).max(axis=1))
    x[:5] = 0
    assert_same(distances[3], np.abs(host[3] - host))
    change = gl.stats() - before
    assert change.bytes_in_use + change.bytes_pooled < distances.nbytes / 30


def test_repeated_stencils_do_not_grow_exponentially():
    def program(xp, x):
        for _ in range(40):
            x = x + xp.roll(x, 1, 0) + xp.roll(x, -1, 1)
        return x

    change = check(program, sample((9, 11), "int32"))
    assert change.dispatches <= 40
    assert change.compiles <= 4


@pytest.mark.parametrize(
    "write",
    [
        lambda x: x.__iadd__(1),
        lambda x: x.__setitem__(7, 1),
        lambda x: x[5].__imul__(2),
        lambda x: x.__setitem__([3, 1], 2),
        lambda x: x.__setitem__(1, x[0] + x[2]),
    ],
)
@pytest.mark.compute
def test_writes_reuse_the_buffer(write):
    host = sample((500, 500), "float32")
    x = gl.asarray(host)
    gl.clear_caches()
    before = gl.stats()
    write(x)
    write(host)
    assert_same(x, host)
    change = gl.stats() - before
    assert change.bytes_in_use + change.bytes_pooled < host.nbytes / 10


def test_eight_bindings_and_few_groups(lower_limits):
    def program(xp, *arrays):
        total = sum(x * n for n, x in enumerate(arrays))
        return total, xp.sum(total, axis=1), *(x + total for x in arrays)

    lower_limits(buffers=8, groups=8)
    check(program, *(sample((90, 1001), "int32", seed) for seed in range(20)))


@pytest.mark.parametrize(
    ("reduction", "dtype", "count"), [("sum", "float64", 17), ("argmax", "float32", 26)]
)
def test_more_row_reductions_than_shared_memory_holds(reduction, dtype, count):
    def program(xp, x):
        return sum(getattr(xp, reduction)(x * k, axis=1) for k in range(count))

    check(program, sample((64, 1000), dtype), rtol=1e-12, atol=1e-9)


@pytest.mark.compute
def test_little_shared_memory(lower_limits):
    def program(xp, x):
        return x.sum(1) - x.max(1) + x.argmin(1), xp.cumsum(x, axis=1)

    lower_limits(shared_bytes=3072)
    check(program, sample((9, 300), "int64"))


@pytest.mark.parametrize(
    "program",
    [
        lambda xp, x: sum(x * complex(k, 1) for k in range(30)),
        lambda xp, x: sum(x.transpose(order) for order in itertools.permutations(range(4))),
    ],
    ids=["scalars", "strides"],
)
def test_few_uniforms(program, lower_limits):
    lower_limits(parameters=32)
    assert check(program, sample((3, 3, 3, 3), "int8")).dispatches > 3


def appended(xp, x):
    result = x[:0]
    for k in range(300):
        result = xp.append(result, k)
    return result


def turned(xp, x):
    x = x[:63].reshape(7, 9)
    for k in range(60):
        x = xp.roll(x, 1, k % 2).T.reshape(7, 9)
    return x


@pytest.mark.parametrize("program", [lambda xp, x: sum(x), appended, turned])
def test_loads_scalars_and_indices_count_towards_a_kernels_length(program, device):
    x = sample(1000, "int64")
    for kernel in kernels_for(program(gl, gl.asarray(x))):
        loads = sum(isinstance(each, spec.Load | spec.Chunk) for each in kernel.spec.instructions)
        assert loads + len(kernel.words) <= 1.5 * heuristics.reads(device.limits)
    assert check(program, x).compiles <= 6


@pytest.mark.compute
def test_a_grid_past_the_limit_is_refused(lower_limits):
    lower_limits(groups=5)
    with pytest.raises(gl.DeviceError, match="groups"):
        gl.evaluate(gl.arange(10**6) + 1)


def test_an_array_past_the_limit_is_refused_but_can_be_fused_away(lower_limits):
    lower_limits(array_bytes=1 << 18, binding_bytes=1 << 18)
    x = gl.arange(1000)
    table = x[:, None] * x
    with pytest.raises(MemoryError, match="8,000,000 bytes"):
        gl.evaluate(table)
    assert int(gl.sum(table)) == (999 * 500) ** 2


def test_loops_in_routines_stay_under_the_drivers_cap():
    x = np.full((2, 64, 64, 64), 1.7e308)
    check(lambda xp, x: xp.max(xp.max(xp.max(x % 3e-300, axis=3), axis=2), axis=1), x)


def test_explain_says_what_fuses_and_why_kernels_end():
    x = gl.asarray(sample((300, 300), "float32"))
    y = gl.exp(x - gl.sum(x))
    before = gl.stats()
    text = gl.explain(y)
    assert (gl.stats() - before).dispatches == 0
    assert "subtract, exp" in text and "a pass of a long reduction" in text
    assert "float exp_f32(" in text and "sin_f32" not in text
    gl.evaluate(y)
    assert text.startswith(f"{(gl.stats() - before).dispatches} kernels")
    assert gl.explain(y).startswith("0 kernels")
