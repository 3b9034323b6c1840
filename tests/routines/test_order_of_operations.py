"""Regrouping a chain of operations makes no NaN, infinity or zero that NumPy's order does not."""

import numpy as np
import pytest

import glarray as gl
from tests.support import assert_same, check


def swinging(dtype, length):
    """Factors whose running product swings across the whole range, and is exact."""
    reach = 2.0 ** (np.finfo(dtype).maxexp - 4)
    factors = np.resize([1 / reach, reach, -reach, 1 / reach], length)
    factors[[5, -5]] *= 3, 1.25
    return (factors * 1j if np.dtype(dtype).kind == "c" else factors).astype(dtype)


def test_a_product_that_starts_with_zero():
    check(lambda xp: xp.prod(xp.arange(100, dtype=xp.float32)))
    check(lambda xp: xp.cumprod(xp.arange(400.0)))


def test_factors_that_cancel():
    x = np.tile([10, 0.1], 50000)
    check(lambda xp, x: (xp.prod(x), xp.cumprod(x)), x, rtol=1e-10)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "complex64", "complex128"])
def test_exact_products_stay_exact(dtype):
    # Adding zero drops the sign of a zero part, which depends on the order.
    check(lambda xp, x: (xp.prod(x) + 0, xp.cumprod(x) + 0), swinging(dtype, 5001))


def test_products_along_any_axes(either_form):
    def program(xp, x):
        return xp.prod(x, 0), xp.prod(x.T, 1), xp.prod(x.reshape(2, -1, 9), (0, 1)), x.cumprod(0)

    check(program, swinging("float32", 600)[:, None] * np.ones(9, "float32"))


def test_fractions_do_not_drift_out_of_range():
    x = np.repeat(np.float32([1.0001, 1 / 1.0001]), 300_000)
    check(lambda xp, x: (xp.prod(x), xp.cumprod(x)), x, rtol=2e-2)


def test_products_that_leave_the_range():
    x = np.float32([[-1e30] * 99, [-1e-30] * 99, [np.inf] + [-1e-30] * 98, [0, np.inf] + [2] * 97])
    check(lambda xp, x: (xp.prod(x, 1), xp.cumprod(x, 1)), x)


@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_the_first_value_takes_part_from_the_start(dtype):
    big = 2.0 ** (np.finfo(dtype).maxexp - 4)

    def program(xp, x):
        target = xp.full(2, 1 / big, dtype)
        xp.multiply.at(target, [1, 0, 1], big)
        return (
            target,
            xp.prod(x[1:], initial=1 / big, where=x[1:] > 0),
            xp.nanprod(x),
            xp.nancumprod(x),
            xp.multiply.reduceat(x, [0, 3]),
        )

    check(program, np.array([1 / big, big, big, np.nan], dtype))


@pytest.mark.compute
def test_products_past_one_binding(lower_limits):
    lower_limits(binding_bytes=1 << 12)
    x = swinging("float32", 12)[:, None] * np.ones(200, "float32")
    check(lambda xp, x: (xp.prod(x, 0), xp.cumprod(x, 0)), x)


def test_products_read_nothing_back():
    assert check(lambda xp, x: (x.prod(), x.cumprod()), swinging("float32", 5001)).readbacks == 0


@pytest.mark.parametrize("dtype", ["float16", "float32", "complex64"])
def test_differences_stay_in_range(dtype):
    def program(xp, x):
        f = xp.subtract
        return f.reduce(x), f.accumulate(x), f.reduce(x[1:], initial=big, where=x[1:] != 0)

    big = 1.5 * 2.0 ** (np.finfo(dtype).maxexp - 1)
    check(program, np.array([big, *np.tile([0, big, big, 0, -big, -big], 20)], dtype))


@pytest.mark.parametrize("bins", [2, 100])
def test_sums_by_key_stay_in_range(bins):
    def program(xp, x, keys):
        totals = xp.zeros(bins, x.dtype)
        xp.add.at(totals, keys, x)
        counted = xp.bincount(keys, x, bins), xp.histogram(keys, bins, (0, bins), weights=x)[0]
        return totals, counted, xp.add.reduceat(x[2:5], [0])

    x = np.tile([-1, 0, 1, 1, -1, 0], 101) * 1.5 * 2.0**1023
    check(program, np.append(x, [0.1, np.inf]), np.append(np.zeros(x.size, int), [1, 1]))
    check(program, np.append(x, [0.1, 1e-300]), np.append(np.zeros(x.size, int), [1, 1]))


def test_a_difference_starts_from_its_first_term():
    x = np.float32([[1e8, 1e8, 1], [-0.0, -0.0, 0], [-0.0, 0, 0], [np.inf, 3e38, 3e38]])
    check(lambda xp, x: xp.subtract.reduce(x, 1), x)


def test_float16_is_reduced_in_float32():
    def program(xp, x, y):
        quotients = xp.divide.reduce(x), xp.divide.reduceat(x, [0])
        return (
            *quotients,
            xp.cumsum(y),
            xp.sum(y[2:], initial=-60000),
            xp.add.reduceat(y[::-1], [0]),
        )

    check(program, np.float16([1024, 1 / 1024, 1024]), np.float16([-60000, 0, 60000, 60000]))


def test_terms_that_are_left_out_are_not_multiplied_by_zero():
    def program(xp, x):
        kept, none = xp.isfinite(x), x < -np.inf
        reductions = xp.sum, xp.prod, xp.mean, xp.var, xp.nansum, xp.nanstd
        empty = xp.trapezoid(x[1:2], dx=np.inf), xp.sum(x[:0] * np.inf), xp.sum(x, where=none)
        return [f(x, where=kept) for f in reductions], empty, xp.bincount([0, 2, 0, 3], x)

    check(program, np.float32([1, np.inf, 3, np.nan]))


def test_the_true_product_is_found_where_numpy_overflows():
    x = gl.asarray(np.float32([2.0**100, 2.0**100, 2.0**-100, 0]))
    assert_same(gl.cumprod(x), np.float32([2.0**100, np.inf, 2.0**100, 0]))
    assert_same(gl.prod(x), np.float32(0))
