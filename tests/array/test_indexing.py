import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from hypothesis.extra import numpy as hnp

import glarray as gl
from glarray._engine import flush
from glarray._schedule import heuristics
from tests import strategies
from tests.support import DTYPES, assert_same, check, sample

SOME_DTYPES = ["bool", "int16", "float32", "int64", "complex128"]


@st.composite
def mixed_keys(draw, shape):
    """Slices, integers, new axes, integer arrays and masks, in any order."""
    picked = draw(strategies.shapes(max_dims=2, min_side=1, max_side=3))
    key, axis = [], 0
    while axis < len(shape) and draw(st.integers(0, 5)):
        extent = shape[axis]
        kind = draw(st.sampled_from(["slice", "int", "array", "array", "mask", "new", "flag"]))
        if kind == "slice":
            key.append(draw(st.slices(extent)))
        elif kind == "int":
            key.append(draw(st.integers(-extent, extent - 1)))
        elif kind == "array":
            values = st.integers(-extent, extent - 1)
            key.append(draw(hnp.arrays("int32", strategies.broadcastable(picked), elements=values)))
        elif kind == "mask":
            key.append(draw(hnp.arrays(bool, shape[axis : axis + draw(st.integers(1, 2))])))
            axis += key[-1].ndim - 1
        else:
            key.append(None if kind == "new" else draw(st.booleans()))
            continue
        axis += 1
    if axis == len(shape) and draw(st.booleans()):
        key.insert(draw(st.integers(0, len(key))), ...)
    return tuple(key)


def placed(xp, key, on_device):
    return tuple(xp.asarray(k) if on_device and isinstance(k, np.ndarray) else k for k in key)


@given(st.data(), strategies.strided(strategies.shapes()))
def test_basic_reads_and_writes(data, array):
    key = data.draw(hnp.basic_indices(array.shape, allow_newaxis=True))
    shape = np.empty(array.shape)[key].shape
    value = sample(data.draw(strategies.broadcastable(shape)), array.base.dtype, 11)

    def program(xp, base, value):
        x = array.view(xp, base)
        before = x[key] * True
        x[key] = value
        return before, base

    check(program, array.base, value)


@settings(max_examples=2 * settings().max_examples)
@given(st.data(), strategies.strided(strategies.shapes(min_side=1, max_side=4), SOME_DTYPES))
def test_advanced_reads_and_writes(data, array):
    key, on_device = data.draw(mixed_keys(array.shape)), data.draw(st.booleans())
    try:
        shape, error = np.empty(array.shape)[key].shape, None
    except IndexError:  # the index arrays do not broadcast together
        shape, error = (), IndexError
    value = sample(data.draw(strategies.broadcastable(shape)), array.base.dtype, 11)

    def program(xp, base, value):
        x, index = array.view(xp, base), placed(xp, key, on_device)
        before = x[index] * True
        x[index] = value
        return before, base

    check(program, array.base, value, raises=error)


@pytest.mark.parametrize("dtype", DTYPES)
def test_the_last_write_wins_and_neighbours_in_a_word_survive(dtype):
    def program(xp, x, index, values):
        x[index] = values
        x[1:400:3] = values[0]
        return x

    check(program, sample(1001, dtype), np.arange(5000) * 7 % 601, sample(5000, dtype, 1))


def test_an_index_that_is_stored_already(altered):
    def program(xp, x, index):
        x[index] = 1
        return x

    check(program, np.zeros((9, 4), "int32"), np.array([7, 2], "uint32"))
    altered(heuristics, "PENDING_NODES", 9)
    flush.flush()
    with gl.no_downloads():
        x = gl.zeros(5000, int)
        for step in range(20):  # long enough to be cut between an index and its use
            x[[step, -1]] += 1
    assert int(gl.sum(x)) == 40


@pytest.mark.parametrize("size", [1, 16, 17, 4097, 70001])
def test_masks(size):
    change = check(lambda xp, x: x[x > 0.5], sample(size, "float32"))
    assert change.readbacks == 1
    check(lambda xp, x: xp.nonzero(xp.reshape(x, (1, -1, 1)) > 0), sample(size, "int8"))


def test_an_empty_mask_need_not_match():
    def program(xp, x):
        x[xp.zeros(0, bool)] = 1
        return x, x[xp.zeros((3, 0), bool)], x[:0, :1][xp.zeros((0, 0), bool)]

    check(program, sample((3, 2), "int32"))


def test_filling_a_mask_reads_nothing_back():
    def program(xp, x):
        x[x < 0] = 0
        return x

    change = check(program, sample((40, 30), "float32"))
    assert (change.readbacks, change.dispatches) == (0, 1)


@pytest.mark.parametrize(
    "key",
    [
        5,
        -6,
        (0, 3),
        (0, 0, 0),
        (..., ...),
        1.0,
        "a",
        [0, 5],
        ([0], [-4]),
        ([0, 1], [0, 1, 2]),
        np.array([2**40]),
        np.array([2**63 + 9], "uint64"),
        np.array([0.5]),
        np.ones(4, bool),
        np.ones((5, 2), bool),
    ],
    ids=str,
)
@pytest.mark.parametrize("on_device", [False, True])
def test_a_bad_index_raises_and_changes_nothing(key, on_device):
    host = sample((5, 3), "int32")
    x, key = gl.asarray(host), placed(gl, key if isinstance(key, tuple) else (key,), on_device)
    with pytest.raises(IndexError):
        x[key]
    with pytest.raises(IndexError):
        x[key] = 1
    assert_same(x, host)


def test_elements_are_snapshots():
    def program(xp, a):
        a[0], a[1] = a[1], a[0]
        first = alias = a[0]
        first += 10
        a[0] = -1
        view = a[2, ...]
        view += 5
        return a, first, alias

    check(program, np.arange(50))
    with pytest.raises(TypeError, match="scalar"):
        gl.arange(3)[0][None] = 1


def test_values_that_do_not_fit():
    x = gl.zeros((4, 3), "uint8")
    with pytest.raises(ValueError, match="broadcast"):
        x[:2] = gl.ones(4)
    with pytest.raises(ValueError, match="broadcast"):
        x[[0, 1]] = gl.ones((3, 3))
    with pytest.raises(OverflowError):
        x[0] = 300
    with pytest.warns(np.exceptions.ComplexWarning):
        x[0] = gl.zeros(3, complex)
    assert_same(x, np.zeros((4, 3), "uint8"))


@pytest.mark.parametrize("axis", [None, 0, -1])
def test_take(axis):
    x, index = sample((4, 6), "float64"), np.array([[3, -1, 0], [1, 1, -4]])
    check(lambda xp, x, i: (xp.take(x, i, axis=axis), xp.take(x, [2, 0], axis=axis)), x, index)
    order = np.argsort(x, axis=axis)
    check(lambda xp, x, i: xp.take_along_axis(x, i, axis=axis), x, order)
