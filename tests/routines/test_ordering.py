"""Scans, sorts and searches, in their custom and their portable forms."""

import numpy as np
import pytest

import glarray as gl
from glarray._array.scan import scan
from glarray._routines import heuristics
from glarray._routines.sorting.ranks import at_ranks
from glarray._routines.ufuncs.segments import reduce_by_key
from glarray._schedule.heuristics import LARGE
from tests.support import DTYPES, assert_same, check, no_arrays_in_cycles, sample


def awkward(shape, dtype, seed=0):
    """Random bits, with many ties and all the values that a sort could get wrong."""
    rng, dtype = np.random.default_rng(seed), np.dtype(dtype)
    if dtype.kind == "b":
        return sample(shape, dtype, seed)
    if dtype.kind == "c":
        return awkward((*shape, 2), f"f{dtype.itemsize // 2}", seed).view(dtype)[..., 0]
    x = rng.integers(0, 256, (*shape, dtype.itemsize), "uint8").view(dtype)[..., 0]
    if dtype.kind == "f":
        special = np.array(
            [0, np.nan, np.inf, 1, *np.finfo(dtype).smallest_subnormal * np.r_[1, 2]]
        )
        special = np.r_[special, -special].astype(dtype)
        x[np.isnan(x)] = np.nan  # signalling ones may be made quiet
    else:
        special = np.array([np.iinfo(dtype).min, np.iinfo(dtype).max, 0, 1], dtype)
    return np.where(rng.random(shape) < 0.5, rng.choice(special, shape), x)


def stably(xp, x, axis=-1):
    return xp.sort(x, axis, stable=True), xp.argsort(x, axis, stable=True)


@pytest.mark.parametrize("shape", [(2,), (700_001,), (1000, 7), (5, 768), (3, 769), (2, 4200, 3)])
def test_running_sums_across_parts_and_levels(shape, either_form):
    axis = min(1, len(shape) - 1)
    check(lambda xp, x: xp.cumsum(x, axis, "int32"), sample(shape, "int32"))


@pytest.mark.parametrize(
    ("op", "dtype"),
    [
        ("add", "complex128"),
        ("add", "bool"),
        ("multiply", "uint8"),
        ("maximum", "float16"),
        ("minimum", "int64"),
        ("bitwise_xor", "int32"),
        ("logaddexp", "float32"),
    ],
)
def test_scans_of_other_ops(op, dtype):
    x = sample((3, 300), dtype)
    if dtype == "uint8":
        x |= 1
    elif dtype == "float16":
        x[1, 200] = np.nan
    want = getattr(np, op).accumulate(x[:, ::-1], 1, x.dtype)
    tolerance = {"complex128": 1e-13, "float32": 1e-5}.get(dtype, 0)
    assert_same(scan(op, gl.asarray(x)[:, ::-1], 1), want, atol=tolerance)


def test_a_scan_keeps_its_operands_in_order(either_form):
    x = sample(1000, "int32")
    assert_same(scan(lambda earlier, later: earlier, gl.asarray(x), 0), np.full_like(x, x[0]))


def test_a_long_float32_sum_does_not_drift(either_form):
    x = np.full(LARGE, 0.1, "float32")
    assert_same(gl.cumsum(x), np.cumsum(x, dtype="float64").astype("float32"), rtol=1e-6)


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_dtype_sorts_stably(dtype):
    check(lambda xp, x: xp.argsort(x, stable=True), awkward((5, 300), dtype))


@pytest.mark.parametrize("dtype", ["int8", "float16", "uint32", "float32", "int64", "float64"])
def test_long_rows_in_both_directions(dtype):
    x = awkward((2, 3001), dtype)
    check(lambda xp, x: xp.sort(x, stable=True), x)
    order = np.argsort(-x if x.dtype.kind == "f" else ~x, stable=True)
    assert_same(gl.sort(x, descending=True), np.take_along_axis(x, order, 1))


@pytest.mark.parametrize("shape", [(5000, 2), (3, 2048), (3, 2049), (100, 37)])
def test_lengths_around_the_tiles(shape, either_form):
    x = awkward(shape, "float32")
    check(stably, x)
    assert_same(gl.argsort(x, descending=True), np.argsort(-x, stable=True))


def test_a_middle_axis_of_a_view():
    check(lambda xp, x: stably(xp, x[::-1, 1:], 1), awkward((3, 9, 4), "float32"))


def test_a_large_sort_with_several_tiles_to_a_group(monkeypatch):
    monkeypatch.setattr(heuristics, "RADIX_GROUPS", 1)
    check(lambda xp, x: xp.sort(x, stable=True), awkward((LARGE + 1,), "float32"))


def wide_keys(kind):
    rng = np.random.default_rng(0)
    spread = rng.integers(-(2**62), 2**62, (2, 3000))
    return {
        "narrow": spread % 1000 - 2**40,
        "spread": spread,
        "short ties": (spread % 30 << 57) + spread % 1001,
        "long ties": (spread % 3 << 57) + spread % 1001,
        "repeats": np.sqrt(spread % 7.0),
    }[kind]


@pytest.mark.parametrize("kind", ["narrow", "spread", "short ties", "long ties", "repeats"])
@pytest.mark.parametrize("gathered", [heuristics.LONGEST_GATHERED_LINE, 0])
def test_wide_keys_whose_range_is_measured(kind, gathered, monkeypatch):
    monkeypatch.setattr(heuristics, "MEASURED_KEYS", 1)
    monkeypatch.setattr(heuristics, "LONGEST_GATHERED_LINE", gathered)
    x = wide_keys(kind)
    check(stably, x)
    assert_same(gl.sort(x, descending=True), np.sort(x)[:, ::-1])


def test_a_long_permutation_is_the_order_of_its_keys(monkeypatch, device):
    got = gl.random.default_rng(5).permutation(5000)
    monkeypatch.setattr(device, "_runs_custom_kernels", False)
    assert_same(got, gl.random.default_rng(5).permutation(5000))


@pytest.mark.parametrize("dtype", ["int8", "uint32", "float32", "int64", "float64"])
def test_elements_by_rank(dtype, either_form):
    x = awkward((2, 4500), dtype)
    ranks = np.int32([[0, 1, 1200, 2250, 2250, 4499], [4499, 7, 3000, 3500, 600, 2]])
    want = np.take_along_axis(np.sort(x), ranks, 1)
    np.testing.assert_array_equal(at_ranks(gl.asarray(x), gl.asarray(ranks)), want, strict=True)


@pytest.mark.parametrize(("dtype", "kth"), [("float32", 1500), ("int64", [-1, 10, 2000, 10])])
def test_partitions_of_long_lines(dtype, kth):
    x = awkward((3000, 2), dtype)
    order = np.asarray(gl.argpartition(x, kth, 0))
    np.testing.assert_array_equal(np.sort(order, 0).T, [np.arange(3000)] * 2)
    places = np.unique(np.atleast_1d(kth) % 3000)
    for got in (np.asarray(gl.partition(x, kth, 0)), np.take_along_axis(x, order, 0)):
        parts = np.split(got, np.c_[places, places + 1].ravel())
        np.testing.assert_array_equal(np.concatenate([np.sort(p, 0) for p in parts]), np.sort(x, 0))


@pytest.mark.parametrize("dtype", ["float32", "int64", "complex64"])
@pytest.mark.parametrize("length", [1, 200, 4097])
def test_searches_follow_the_sorts_order(dtype, length):
    x, wanted = np.sort(awkward((length,), dtype)), awkward((301,), dtype, seed=1)
    check(lambda xp, x, v: [xp.searchsorted(x, v, side) for side in ("left", "right")], x, wanted)


def test_interpolation_and_membership(either_form):
    knots, x = (
        np.sort(sample(40, "float64")),
        np.r_[sample(299, "float64", 1) * 1.1, np.nan, np.inf],
    )
    heights = np.where(np.arange(40) % 9 < 2, np.inf, knots**2)
    x[:40] = knots
    check(lambda xp, *a: (xp.interp(*a), xp.interp(*a, left=7)), x, knots, heights, rtol=1e-14)
    check(lambda xp, x: xp.isin(x, x[::3]), x)


def test_sets_tell_subnormals_apart_and_zeros_not():
    x, wanted = awkward((200,), "float32"), awkward((300,), "float32", seed=1)
    check(lambda xp, x, v: (xp.isin(v, x), xp.unique(x, return_index=True)), x, wanted)


def test_membership_of_mixed_64_bit_integers_is_exact():
    members = np.array([2**64 - 1, 2**62 + 1], "uint64")
    assert_same(gl.isin([-1, 2**62, 2**62 + 1], members), [False, False, True])


@pytest.mark.parametrize(("dtype", "lowest"), [("int8", -128), ("uint64", 2**64 - 256)])
def test_distinct_integers_of_a_short_range(dtype, lowest):
    x = np.array([lowest + n * n % 256 | 3 for n in range(5000)], dtype)
    check(lambda xp, x: xp.unique(x, True, True, True), x)


@pytest.mark.parametrize("dtype", ["float32", "int64"])
def test_the_first_extreme_of_a_long_array(dtype, either_form):
    x = awkward((70_001,), dtype)
    without_nan, level = np.where(x == x, x, 0), np.full_like(x, np.nanmin(x))
    check(lambda xp, *xs: [(x.argmax(), x[9:].argmin()) for x in xs], x, without_nan, level)


def test_a_result_of_unknown_length_reads_back_once():
    assert check(lambda xp, x: xp.unique_all(x), sample(500, "int32")).readbacks == 1


@pytest.mark.parametrize(("op", "rows"), [("add", 200), ("maximum", 7)])
def test_reduction_by_key(op, rows, either_form):
    keys = np.random.default_rng(0).integers(0, rows, 1001, "int32")
    values, initial = sample((1001, 3), "int32"), sample((rows, 3), "int32", seed=1)
    arrays = [gl.asarray(x) for x in (keys, values, initial)]
    want = initial.copy()
    getattr(np, op).at(want, keys, values)
    assert_same(reduce_by_key(op, *arrays), want)
    assert_same(arrays[2], initial)


def test_more_groups_than_an_axis_of_the_grid_holds(lower_limits):
    lower_limits(groups=4)
    check(lambda xp, x: (xp.argsort(x, stable=True), xp.cumsum(x)), sample((2, 5000), "uint8"))


def test_a_long_order_leaves_no_array_to_the_collector():
    x = gl.asarray(awkward((5000,), "float32"))
    with no_arrays_in_cycles():
        gl.evaluate(gl.argsort(x))


def from_the_largest(x, axis):
    """NaN last. NumPy has `descending` from 2.5 on."""
    return -np.sort(-x, axis) if x.dtype.kind in "fc" else np.flip(np.sort(x, axis), axis)


@pytest.mark.parametrize(
    ("dtype", "length"), [("float32", 3000), ("int8", 3000), ("bool", 9), ("complex64", 9)]
)
def test_descending_partitions(dtype, length):
    x, kth = awkward((length, 2), dtype), length // 3
    in_place = gl.asarray(x)
    with gl.no_downloads():
        in_place.partition(kth, 0, descending=True)
        order = gl.asarray(x).argpartition(kth, 0, descending=True)
    for got in np.asarray(in_place), np.take_along_axis(x, np.asarray(order), 0):
        parts = [from_the_largest(part, 0) for part in np.split(got, [kth, kth + 1])]
        np.testing.assert_array_equal(np.concatenate(parts), from_the_largest(x, 0))


def test_methods_sort_in_descending_order():
    x = gl.asarray([2.0, np.nan, 5, 1])
    assert x.argsort(descending=True).tolist() == [2, 0, 3, 1]
    x.sort(descending=True)
    assert_same(x, np.array([5, 2, 1, np.nan]))


@pytest.mark.parametrize(("k", "axis"), [(5, 0), (2, -1), (0, 1), (1, None)])
def test_top_k(k, axis):
    x = awkward((3000, 2), "float32")
    with gl.no_downloads():
        values, indices = gl.top_k(gl.asarray(x), k, axis=axis)
        unsorted, _ = gl.top_k(gl.asarray(x), k, axis=axis, sorted=False)
    want = np.take(from_the_largest(x, axis), np.arange(k), axis)
    found = np.take_along_axis(x, np.asarray(indices), axis)
    for got in np.asarray(values), found, from_the_largest(np.asarray(unsorted), axis):
        np.testing.assert_array_equal(got, want, strict=True)


@pytest.mark.parametrize(("k", "mode"), [(-1, "largest"), (4, "largest"), (1, "biggest")])
def test_top_k_names_what_it_refuses(k, mode):
    with pytest.raises(ValueError, match=f"not {k}|not '{mode}'"):
        gl.top_k([1, 2, 3], k, mode=mode)
