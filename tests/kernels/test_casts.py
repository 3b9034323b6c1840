"""Casts between real dtypes round once, and are the same on every driver."""

import numpy as np
import pytest

import glarray as gl
from tests.exact import check_exact, edge_values, random_values
from tests.support import FLOATS, INTEGERS, REAL, assert_same

pytestmark = pytest.mark.numeric


def near_ties(dtype):
    """Values at, and one step to each side of, the midpoints of the narrower float dtypes."""
    rng, dtype = np.random.default_rng(5), np.dtype(dtype)
    if dtype.kind == "f":
        narrower = [narrow for narrow in FLOATS if np.dtype(narrow).itemsize < dtype.itemsize]
        lows = [np.append(random_values(n, 4096, 6), edge_values(n)) for n in narrower]
        ties = [(x.astype(dtype) + np.nextafter(x, np.inf)) / 2 for x in lows]
        ties = np.concatenate([*ties, np.array([65520], dtype)])
        return np.concatenate([ties, np.nextafter(ties, np.inf), np.nextafter(ties, -np.inf)])
    ties = [
        (odd << shift) + miss
        for places in (11, 24, 53)
        for odd in (rng.integers(2**places, 2 ** (places + 1), 16) | 1).tolist()
        for shift in range(64 - places)
        for miss in (-1, 0, 1)
    ]
    ties = np.array(ties, np.uint64)
    return np.concatenate([ties, -ties]).astype(dtype)


def values_of(dtype):
    values = [edge_values(dtype), random_values(dtype, 1 << 14, 7), near_ties(dtype)]
    if dtype == "float16":
        values.append(np.arange(1 << 16, dtype=np.uint16).view(dtype))
    elif dtype in FLOATS:
        values.append((random_values("int64", 1 << 14, 8) * 1.9).astype(dtype))
    return np.concatenate(values)


def truncated(x, dtype):
    """A float as an integer. Out of range, where C promises nothing, x86's vector result."""
    bits = max(np.iinfo(dtype).bits, 32)
    signed, top = np.dtype(f"int{bits}"), 2.0 ** (bits - 1)
    x = x.astype(np.float64)
    upper = (x >= top) & (dtype in ("uint32", "uint64"))
    x = np.where(upper, x - top, x)
    result = np.where(np.abs(x) < top, x, -top).astype(signed)
    return np.where(upper, result ^ np.iinfo(signed).min, result).astype(dtype)


def cast_to(dtype):
    return lambda xp, x: xp.astype(x, dtype)


@pytest.mark.parametrize("source", REAL)
def test_casts_that_are_always_defined(source):
    targets = ["bool", *FLOATS] if source in FLOATS else REAL
    check_exact({target: cast_to(target) for target in targets}, values_of(source))


@pytest.mark.parametrize("source", FLOATS)
def test_floats_to_integers(source):
    def cast(target):
        def program(xp, x):
            result = xp.astype(x, target)
            if xp is gl:
                return result
            info, whole = np.iinfo(target), np.trunc(x.astype(np.float64))
            return np.where(
                (whole >= info.min) & (whole < info.max + 1), result, truncated(x, target)
            )

        return program

    check_exact({target: cast(target) for target in INTEGERS}, values_of(source))


@pytest.mark.parametrize(
    ("target", "want"),
    [
        ("uint8", [0, 0, 0, 255, 44]),
        ("int32", [-(2**31), -(2**31), -(2**31), -1, 300]),
        ("uint64", [2**63, 0, 2**63, 2**64 - 1, 300]),
    ],
)
def test_floats_out_of_range_give_what_numpy_does_on_x86(target, want):
    x = gl.asarray([np.nan, np.inf, -np.inf, -1.5, 300.0])
    assert_same(gl.astype(x, target), np.array(want, target))


@pytest.mark.parametrize(
    ("source", "through"),
    [("float64", "float32"), ("float32", "float16"), ("int32", "float32"), ("int64", "float64")],
)
def test_a_fused_round_trip_still_rounds(source, through):
    x = values_of(source)
    x = x if source in FLOATS else x // 2  # which cannot round out of range
    x = np.where(np.abs(x) < 1e-37, 0, x)  # nor into a subnormal, which may be flushed on the way
    check_exact({"round trip": lambda xp, x: xp.astype(xp.astype(x, through), source)}, x)
