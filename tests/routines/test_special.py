"""`glarray.special`: errors against mpmath, and dtypes and special values against SciPy.

`python -m tests.routines.test_special` prints the worst errors for many more samples.
"""

import numpy as np
import pytest
import scipy.special
from mpmath import mp, mpf

import glarray as gl
from tests.support import REAL, assert_same, keeps_subnormals

pytestmark = pytest.mark.numeric

PROMISED_ULPS = 4
WIDTHS = ("float32", "float64")


def erfc(x):
    return mp.erfc(min(max(x, -40), 40))


def erfcinv(rest):
    """Two of Newton's steps from SciPy's answer, since mpmath's erfinv is slow in the tails."""
    y = mpf(-scipy.special.ndtri_exp(float(mp.log(rest / 2)))) / mp.sqrt(2)
    for _ in range(2):
        y += (mp.erfc(y) - rest) * mp.exp(y * y) * mp.sqrt(mp.pi) / 2
    return y


def erfinv(x):
    return mp.erfinv(x) if abs(x) < 1e-3 else mp.sign(x) * erfcinv(1 - abs(x))


EXACT = {
    "erf": lambda x: mp.erf(min(max(x, -40), 40)),
    "erfc": erfc,
    "erfinv": erfinv,
    "expit": lambda x: 1 / (1 + mp.exp(-min(max(x, -1000), 1000))),
    "logit": lambda p: mp.log(p / (1 - p)),
    "gammaln": lambda x: mp.loggamma(x).real,
    "ndtr": lambda x: erfc(-x / mp.sqrt(2)) / 2,
    "ndtri": lambda p: mp.sign(p - 0.5) * mp.sqrt(2) * erfcinv(2 * min(p, 1 - p)),
    "xlogy": lambda x, y: x * mp.log(y),
}
UNARY = [name for name in EXACT if name != "xlogy"]


def arguments(name, dtype, count):
    """`count` values from each of several ranges, all inside the function's domain."""
    rng, info = np.random.default_rng(0), np.finfo(dtype)
    lowest = info.minexp - (info.nmant if keeps_subnormals(dtype) else 0)

    def binades(start=lowest, end=info.maxexp - 1):
        signs = rng.choice([-1, 1], count)
        return np.ldexp(signs * rng.uniform(1, 2, count), rng.integers(start, end, count))

    def within(*bounds):
        return [rng.uniform(-bound, bound, count) for bound in bounds]

    def near(centre):
        return centre + binades(-info.nmant, -1)

    decay = np.log(2) * (info.nmant - info.minexp)
    if name == "xlogy":
        ys = np.abs([binades(), near(1), *within(3)])
        return [rng.uniform(-9, 9, ys.size).astype(dtype), ys.ravel().astype(dtype)]
    if name in ("erfinv", "logit", "ndtri"):
        ranges = [binades(end=0), binades(-30, 0), near(1), near(0.5), *within(1, 1, 1, 0.3)]
        x = np.concatenate(ranges).astype(dtype)
        return [(x if name == "erfinv" else abs(x))[abs(x) < 1]]
    if name == "gammaln":
        ranges = [binades(), binades(-9, 30), near(1), near(2), near(rng.integers(-20, 0, count))]
        x = np.concatenate(ranges + within(3, 3, 12, 200)).astype(dtype)
        return [x[(x > 0) | (x != np.rint(x))]]
    underflow = decay if name == "expit" else np.sqrt(decay * (2 if name == "ndtr" else 1))
    return [np.concatenate([binades(), *within(0.6, 1, 2, 6, 20, underflow)]).astype(dtype)]


def worst_error(name, dtype, count):
    """The greatest error in ULP, and the arguments that give it."""
    inputs, info = arguments(name, dtype, count), np.finfo(dtype)
    results = np.asarray(getattr(gl.special, name)(*map(gl.asarray, inputs)))
    tiny, largest = float(info.tiny), float(info.max)

    def ulps(got, *point):
        want = EXACT[name](*map(mpf, point))
        if (got == want * np.inf and abs(want) > largest) or (
            abs(want) < tiny and not got and not keeps_subnormals(dtype)
        ):
            return 0.0
        # Between its poles gammaln crosses zero, where its terms cancel.
        size = max(abs(want), 1 if name == "gammaln" and point[0] < -2 else tiny)
        error = mp.ldexp(abs(got - want), info.nmant + 1 - mp.frexp(size)[1])
        return np.inf if np.isnan(got) else float(error)

    rows = zip(results.tolist(), *(x.tolist() for x in inputs), strict=True)
    with mp.workprec(120):
        return max((ulps(*row), row[1:]) for row in rows)


@pytest.mark.parametrize("dtype", WIDTHS)
@pytest.mark.parametrize("name", EXACT)
def test_error_is_within_the_promise(name, dtype):
    error, where = worst_error(name, dtype, 100)
    assert error <= PROMISED_ULPS, f"{name}{where} is {error} ULP off"


@pytest.mark.parametrize("dtype", WIDTHS)
@pytest.mark.parametrize("name", EXACT)
def test_special_values_are_scipys(name, dtype):
    sizes = [0, 0.5, 1, 2, 3, 20, 1e30, np.finfo(dtype).max, np.inf]
    values = np.array([*sizes, *np.negative(sizes, dtype=float), np.nan], dtype)
    inputs = [values] if name in UNARY else [x.ravel() for x in np.meshgrid(values, values)]
    arrays, before = [gl.asarray(x) for x in inputs], gl.stats()
    got, want = (
        np.asarray(getattr(gl.special, name)(*arrays)),
        # SciPy's own float32 loops have changed between releases.
        getattr(scipy.special, name)(*map(np.float64, inputs)).astype(dtype),
    )
    assert (gl.stats() - before).dispatches == 1
    assert_same(got, want, rtol=500 * np.finfo(dtype).eps)
    assert_same(got[want == 0], want[want == 0])


@pytest.mark.parametrize("dtype", REAL)
def test_dtypes_are_scipys(dtype):
    """These are SciPy 1.17's. Other releases differ for the narrowest dtypes."""
    x, want = np.ones(1, dtype), "float32" if dtype == "float32" else "float64"
    for name in UNARY:
        narrow = name in ("erfinv", "ndtri") and np.can_cast(dtype, "float32")
        assert getattr(gl.special, name)(x).dtype == ("float32" if narrow else want), name
    assert gl.special.xlogy(x, x).dtype == gl.special.xlogy(x, np.ones(1, "f4")).dtype == want
    assert gl.special.xlogy(x, np.ones(1, "c16")).dtype == "complex128"


def test_scalars_lists_and_out():
    assert float(gl.special.expit(0)) == 0.5
    assert gl.special.xlogy(2, gl.ones(3, dtype="float32")).dtype == "float32"
    out = gl.empty((2, 2))
    assert gl.special.erf([0, np.inf], out=out) is out
    assert_same(out, [[0.0, 1.0]] * 2)
    assert_same(gl.special.xlogy([0, 2j], 1j), scipy.special.xlogy([0, 2j], 1j), rtol=1e-15)
    with pytest.raises(TypeError, match="real numbers"):
        gl.special.erf(1j)


if __name__ == "__main__":
    for function in EXACT:
        errors = (f"{worst_error(function, width, 500)[0]:.2f}" for width in WIDTHS)
        print(f"| `{function}` | {' | '.join(errors)} |", flush=True)
