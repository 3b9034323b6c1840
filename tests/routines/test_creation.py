import numpy as np
import pytest

import glarray as gl
from tests.support import DTYPES, assert_same, check, sample

CALLS = [
    lambda xp: xp.arange(7),
    lambda xp: xp.arange(3, 40, 4, dtype=xp.uint8),
    lambda xp: xp.arange(40, 3, -4, dtype="uint16"),
    lambda xp: xp.arange(0.1, 9.3, 0.7),
    lambda xp: xp.arange(0.1, 9.3, 0.7, dtype=xp.float32),
    lambda xp: xp.arange(0.1, 9.3, 0.7, dtype=xp.float16),
    lambda xp: xp.arange(0.5, 9, 1.5, dtype=int),
    lambda xp: xp.arange(np.int8(2), np.int8(9)),
    lambda xp: xp.arange(5, 2),
    lambda xp: xp.arange(2, dtype=bool),
    lambda xp: xp.linspace(-1, 3.3, 17),
    lambda xp: xp.linspace(-1, 3.3, 17, endpoint=False, dtype=xp.float32),
    lambda xp: xp.linspace(-5, 5, 7, dtype=int),
    lambda xp: xp.linspace([0, 1], 9, 5),
    lambda xp: xp.linspace(np.float32(1), 2, 4),
    lambda xp: (xp.linspace(1, 2, 1), xp.linspace(1, 2, 0)),
    lambda xp: (xp.eye(3), xp.eye(3, 5, k=1, dtype=bool), xp.eye(4, 2, k=-9), xp.eye(0)),
    lambda xp: (xp.full((2, 3), 7), xp.full(3, 1.5, dtype=int), xp.full((), 2j), xp.full(2, True)),
    lambda xp: xp.full((2, 3), [1, 2, 3]),
    lambda xp: (xp.zeros(np.int64(3)), xp.ones([2, 0, 1], "i2"), xp.ones(np.array([2, 2]))),
    lambda xp: xp.meshgrid(xp.arange(2), xp.arange(3.0), xp.arange(4)),
    lambda xp: xp.meshgrid(xp.arange(2), xp.arange(3), indexing="ij"),
    lambda xp: (xp.tril(xp.ones((2, 3, 4)), k=-1), xp.triu(xp.arange(4), k=1)),
    lambda xp: xp.asarray([[xp.sum(xp.arange(4)), 2.5], xp.ones(2, dtype="i1")]),
]
REFUSED = [
    (TypeError, lambda xp: xp.arange(3, dtype=bool)),
    (ZeroDivisionError, lambda xp: xp.arange(1, 2, 0)),
    (ValueError, lambda xp: xp.arange(np.nan)),
    (ValueError, lambda xp: xp.linspace(1, 2, -1)),
    (OverflowError, lambda xp: xp.full(3, 300, dtype="uint8")),
    (ValueError, lambda xp: xp.zeros(-1)),
    (TypeError, lambda xp: xp.zeros(2.5)),
    (ValueError, lambda xp: xp.zeros((2**40, 2**40))),
    (ValueError, lambda xp: xp.asarray([xp.ones(2), xp.ones(3)])),
    (ValueError, lambda xp: xp.asarray([1, 2], copy=False)),
    (ValueError, lambda xp: xp.asarray(xp.ones(2), dtype=int, copy=False)),
]


@pytest.mark.parametrize("call", CALLS, ids=lambda call: f"line {call.__code__.co_firstlineno}")
def test_like_numpy(call):
    check(call)


@pytest.mark.parametrize(("error", "call"), REFUSED)
def test_refused_like_numpy(error, call):
    check(call, raises=error)


@pytest.mark.parametrize("dtype", DTYPES)
def test_copies_keep_every_bit(dtype):
    raw = np.random.default_rng(0).integers(0, 2 if dtype == "bool" else 256, 16 * 515, "uint8")
    raw[:64] = (
        0
        if dtype == "bool"
        else np.tile([1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 128, 255, 1, 0, 240, 255], 4)
    )
    host = raw.view(dtype)
    moved = gl.concat([gl.asarray(host)[::-1], gl.asarray(host)[3:]])
    assert np.asarray(moved).tobytes() == np.concat([host[::-1], host[3:]]).tobytes()


def test_like_functions():
    check(
        lambda xp, x: (xp.zeros_like(x), xp.ones_like(x, dtype=bool), xp.full_like(x, 2.7)),
        sample((2, 3), "int16"),
    )
    assert gl.empty_like(gl.ones((2, 3), "f4")).dtype == gl.empty((2, 3), "f4").dtype == gl.float32


def test_host_data_is_a_snapshot():
    host = np.arange(5)
    x = gl.asarray(host)
    host[:] = 0
    np.asarray(x)[:] = 0
    assert x.tolist() == [0, 1, 2, 3, 4]


def test_asarray_copies_only_when_asked():
    x = gl.arange(4)
    same, copy = gl.asarray(x), gl.asarray(x, copy=True)
    x[0] = 9
    assert same is x
    assert_same(copy, np.arange(4))


def test_constants_and_ranges_take_no_memory():
    before = gl.stats()
    total = gl.sum(gl.arange(2_000_000) + gl.ones(2_000_000, int))
    assert int(total) == 2_000_000 * 2_000_001 // 2
    change = gl.stats() - before
    assert change.uploads == 0
    assert change.bytes_in_use + change.bytes_pooled < 2_000_000 * 8 / 50  # the partial sums


@pytest.mark.parametrize("data", [["a"], [None], np.zeros(2, "M8[s]"), np.zeros(2, "i4,i4")])
def test_other_dtypes_are_refused(data):
    with pytest.raises(TypeError, match="booleans and numbers"):
        gl.asarray(data)


def test_dtype_functions_take_arrays():
    x = gl.ones(2, "int8")
    assert gl.result_type(x, gl.uint8, 1) == gl.int16
    assert gl.can_cast(x, gl.float16) and not gl.can_cast(gl.float64, x.dtype)
    assert gl.iinfo(x).max == 127 and gl.finfo(gl.astype(x, "f4")).bits == 32
    assert gl.isdtype(x.dtype, "integral")


def test_the_constructor():
    def program(xp):
        made = (
            xp.ndarray((2, 3), dtype=xp.float32),
            xp.ndarray(4),
            xp.ndarray((), bool),
            xp.ndarray(shape=[2, 3], dtype=int, order="F"),
            xp.ndarray((2, 3), "i2", strides=(2, 4)),
        )
        for x in made:
            x[...] = 1
        return made, [x.strides for x in made], xp.ndarray((2, 0)), isinstance(x, xp.ndarray)

    check(program)


def test_the_constructor_views_another_array():
    def program(xp, x):
        view = xp.ndarray((2, 2), "i2", x[1:], 12, (-8, 2))
        view[0] = -1
        return x, view, xp.ndarray((2, 2), x.dtype, x, order="F")

    check(program, sample(8, "int32"))


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (ValueError, lambda xp: xp.ndarray(-1)),
        (TypeError, lambda xp: xp.ndarray([1.5, 2])),
        (ValueError, lambda xp: xp.ndarray(2, order="X")),
        (ValueError, lambda xp: xp.ndarray(2, strides=(16,))),
        (ValueError, lambda xp: xp.ndarray(2, strides=(8, 8))),
        (TypeError, lambda xp: xp.ndarray(3, buffer=xp.zeros(2))),
        (ValueError, lambda xp: xp.ndarray(1, buffer=xp.zeros(4)[::2])),
    ],
)
def test_the_constructor_refuses_like_numpy(error, call):
    check(call, raises=error)


def test_the_constructor_names_what_it_cannot_do():
    with pytest.raises(TypeError, match=r"`buffer`.*frombuffer"):
        gl.ndarray(1, buffer=bytearray(8))
    with pytest.raises(TypeError, match="no subclasses"):
        type("Mine", (gl.ndarray,), {})(3)
