"""The real transcendental functions: their error in ULP, special values and exact cases."""

import numpy as np
import pytest

import glarray as gl
from benchmarks.accuracy import (
    BINARY,
    FUNCTIONS,
    WIDTHS,
    arguments,
    has_reference,
    near_quarter_turns,
    worst_error,
)
from tests.support import assert_same, check, keeps_subnormals

pytestmark = pytest.mark.numeric
each_width = pytest.mark.parametrize("dtype", WIDTHS)

PROMISED_ULPS = 4


def assert_accurate(name, inputs, bound=PROMISED_ULPS):
    if not has_reference(inputs[0].dtype):
        pytest.skip("numpy.longdouble is too narrow here to be the reference")
    before = gl.stats()
    worst = worst_error(name, inputs)
    assert (gl.stats() - before).dispatches == 1
    assert worst.ulps <= bound, f"{name}: {worst}"


def special_arguments(name, dtype):
    info = np.finfo(dtype)
    sizes = [0, info.tiny, info.eps, 0.5, 1, 1 + info.eps, 2, 2.5, 3, 1000, info.max, np.inf]
    sizes += [1 / info.eps + 1, 2 / info.eps - 1, 2 / info.eps]  # the last odd numbers, and beyond
    sizes += [info.smallest_subnormal] if keeps_subnormals(dtype) else []
    values = np.array([*sizes, *np.negative(sizes), np.nan], dtype)
    return [grid.ravel() for grid in np.meshgrid(*[values] * (2 if name in BINARY else 1))]


@each_width
@pytest.mark.parametrize("name", FUNCTIONS)
def test_error_is_within_the_promise(name, dtype):
    sides = zip(arguments(name, dtype), special_arguments(name, dtype), strict=True)
    assert_accurate(name, [np.concatenate(side) for side in sides])


@each_width
@pytest.mark.parametrize("name", FUNCTIONS)
def test_special_values_are_numpys(name, dtype):
    inputs = special_arguments(name, dtype)
    got = gl.asnumpy(getattr(gl, name)(*map(gl.asarray, inputs)))
    want = getattr(np, name)(*inputs)
    from_special = np.any([(x == 0) | ~np.isfinite(x) for x in inputs], axis=0)
    # The standard fixes these results, or makes them multiples of pi/4.
    fixed = np.isin(abs(want), np.array([1, *(np.pi / 4 * np.arange(5))], dtype))
    special = ~np.isfinite(want) | (want == 0) | (from_special & fixed)
    same = (got == want) & (np.signbit(got) == np.signbit(want)) | np.isnan(got) & np.isnan(want)
    wrong = special & ~same
    assert not wrong.any(), f"{[x[wrong] for x in inputs]} gave {got[wrong]}, not {want[wrong]}"


@each_width
@pytest.mark.parametrize("name", ["sin", "tan", "log10", "pow", "atan2", "acos"])
def test_paths_for_less_exact_drivers(name, dtype, hide_traits):
    suffix = f"f{np.finfo(dtype).bits}"
    hide_traits(f"FUSED_FMA_{suffix}", f"EXACT_DIVIDE_{suffix}", f"EXACT_SQRT_{suffix}")
    assert_accurate(name, arguments(name, dtype, seed=1))


def test_the_samples_hold_the_hardest_angle():
    assert np.ldexp(6381956970095103.0, 797) in near_quarter_turns("float64")


@pytest.mark.parametrize("name", ["exp", "log", "sin", "tanh"])
def test_every_float16(name):
    assert_accurate(name, [np.arange(1 << 16, dtype=np.uint16).view(np.float16)], bound=0.51)


@each_width
def test_representable_powers_are_exact(dtype):
    info = np.finfo(dtype)
    cases = [
        (base * scale, power, base**power * scale**power)
        for base in range(-300, 301)
        for power in range(1, 40)
        if abs(base**power) < 2 << info.nmant
        for scale in (1.0, 0.125)
    ]
    cases += [(root**4, quarters / 4, root**quarters) for root in range(60) for quarters in (1, 3)]
    lowest = info.minexp - (info.nmant if keeps_subnormals(dtype) else 0)
    cases += [(2, power, 2.0**power) for power in range(lowest, info.maxexp)]
    anything = arguments("exp", dtype)[0]
    cases += [(x, 1, x) for x in anything[abs(anything) >= 2.0**lowest]]
    base, power, want = np.array(cases, dtype).T.copy()
    got = gl.asnumpy(gl.pow(gl.asarray(base), gl.asarray(power)))
    wrong = got != want
    assert not wrong.any(), f"{base[wrong]} ** {power[wrong]} gave {got[wrong]}"


@each_width
@pytest.mark.parametrize("base", [2, 10])
def test_logarithms_of_their_bases_powers_are_exact(base, dtype):
    info = np.finfo(dtype)
    lowest = info.minexp - (info.nmant if base == 2 and keeps_subnormals(dtype) else 0)
    powers = range(int(lowest / np.log2(base)), int((info.maxexp - 1) / np.log2(base)) + 1)
    x = np.array([2.0**power if base == 2 else float(f"1e{power}") for power in powers], dtype)
    assert_same(getattr(gl, f"log{base}")(gl.asarray(x)), np.array(powers, dtype))


@each_width
def test_whole_hypotenuses_are_exact(dtype):
    m, n = np.mgrid[1:40, 1:40].reshape(2, -1).astype(dtype)
    check(lambda xp, a, b: xp.hypot(a, b), m * m - n * n, 2 * m * n)


@each_width
def test_fusing_changes_no_bit(dtype):
    """A compiler that sees through a routine could fold its constants into the next one."""
    steps = (gl.log, gl.exp, gl.sin, lambda x: gl.atan2(x, x * x), gl.atanh, gl.expm1)
    values = np.concatenate([*arguments("log", dtype), *special_arguments("log", dtype)])
    fused = stepwise = gl.asarray(values)
    for step in steps:
        stepwise = step(stepwise)
        gl.evaluate(stepwise)
    for step in steps:
        fused = step(fused)
    assert_same(fused, stepwise)
