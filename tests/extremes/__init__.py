"""A seeded comparison with NumPy on the data that ordinary tests leave out.

Every module here has a list `CALLS`, and `tests/routines/test_extremes.py` runs them all. Each
call is tried on every kind of data in `KINDS`, and with its axes empty. Shapes, dtypes, exception
types and the places of NaN and infinity must be NumPy's, and nothing may be downloaded.

Compiling takes most of the time, so dtypes and shapes are dear and kinds of data are free.
"""

import importlib
import itertools
import os
import pkgutil
from dataclasses import dataclass

import numpy as np

import glarray as gl
from tests.support import USER_ERRORS, leaves, public_type, sample

LONG = os.environ.get("HYPOTHESIS_PROFILE") == "long"
SEEDS = range(20 if LONG else 1)

# "scaled" spans many orders of magnitude and "offset" lies far from zero, both far from overflow.
# "huge" and "tiny" overflow or underflow when squared. "limits" has the dtype's own extremes.
FINITE = ("ordinary", "scaled", "offset", "zeros", "all_zero", "huge", "tiny", "limits")
KINDS = (*FINITE, "infinite", "nan")

SCALARS = (
    *(True, 0, -1, 300, -129, 70000, 2**31, 2**32 + 1, 2**63, -(2**63) - 1, 2**64, 10**20, 10**400),
    *(-0.0, 0.5, -1.5, 300.0, 1e10, 1e300, float("inf"), float("-inf"), float("nan"), 1j),
)
SCALAR = object()


@dataclass(frozen=True)
class Drawn:
    """An operand to draw. `dtype` and `kind` are those of the trial, unless they are given here."""

    shape: tuple
    dtype: str | None = None
    kind: str | None = None
    then: object = np.asarray  # Applied on the host, to sort it or make it symmetric, for example.


@dataclass(frozen=True)
class Call:
    names: list
    program: object
    operands: list
    dtypes: list
    kinds: tuple
    empty: bool
    ulps: float
    scale: object


def call(
    names,
    program,
    *operands,
    dtypes="float32",
    more="",
    kinds=KINDS,
    empty=True,
    ulps=0,
    scale=None,
):
    """`program(xp, *operands)` exercises these space-separated names, such as "dot linalg.det".

    An operand is a shape or a `Drawn`, to draw an array; `SCALAR`, for each of `SCALARS` in turn;
    or a NumPy array, to pass as it is. `dtypes` are always tried, and `more` in the long profile.
    With `empty`, each length in the shapes is made 0 in turn, wherever it occurs.

    A float may be off by `ulps` times its dtype's epsilon times its own size. Where terms cancel,
    `scale(want, *operands)` gives a larger size to use, on the host: see `largest`.

    If NumPy raises, glarray must raise the same type, and nothing else is compared. So calls that
    can fail separately belong in separate rows.
    """
    operands = [Drawn(x) if isinstance(x, tuple) else x for x in operands]
    dtypes = f"{dtypes} {more if LONG else ''}".split()
    return Call(names.split(), program, operands, dtypes, tuple(kinds), empty, ulps, scale)


def largest(want, *operands):
    """A `scale`: the largest finite magnitude in the result."""
    return np.abs(want[np.isfinite(want)].astype(complex)).max(initial=0)


def all_calls():
    calls = {}
    for found in pkgutil.iter_modules(__path__):
        module = importlib.import_module(f"{__name__}.{found.name}")
        for n, row in enumerate(module.CALLS):
            calls[f"{found.name}-{n}-{'+'.join(row.names[:3])}"] = row
    return calls


def draw(rng, shape, dtype, kind):
    """Data of one of `KINDS`. It has no subnormals, which some drivers flush."""
    dtype = np.dtype(dtype)
    if dtype.kind == "c":
        values = np.empty(shape, dtype)
        values.real, values.imag = (draw(rng, shape, values.real.dtype, kind) for _ in range(2))
        return values
    values = sample(shape, dtype, rng.integers(2**32))
    if kind == "all_zero":
        return np.zeros(shape, dtype)
    if kind == "ordinary" or dtype.kind == "b":
        return values
    return np.asarray((_floats if dtype.kind == "f" else _integers)(rng, values, kind), dtype)


def _floats(rng, values, kind):
    info = np.finfo(values.dtype)
    wide = np.copysign(1 + np.abs(values.astype(float)) / 2, values)
    if kind == "scaled":
        return wide * 2.0 ** rng.integers(info.minexp // 6, info.maxexp // 6 + 1, values.shape)
    if kind == "offset":
        return wide + 2.0 ** (info.nmant // 2)
    if kind in ("huge", "tiny"):
        return wide * 2.0 ** ((info.maxexp if kind == "huge" else info.minexp) * 3 // 4)
    special = {
        "zeros": [0.0, -0.0],
        "limits": [info.max, info.min, info.tiny, -info.tiny],
        "infinite": [np.inf, -np.inf, 0.0],
        "nan": [np.nan, np.nan, np.inf],
    }
    return _sprinkled(rng, values, special[kind])


def _integers(rng, values, kind):
    info = np.iinfo(values.dtype)
    if kind in ("scaled", "huge"):
        anywhere = rng.integers(info.min, info.max, values.shape, values.dtype, endpoint=True)
        shifts = rng.integers(info.bits if kind == "scaled" else 1, size=values.shape)
        return anywhere >> shifts.astype(values.dtype)
    if kind == "offset":
        return info.max - np.abs(values)
    if kind == "tiny":
        return np.sign(values)
    special = [0] if kind == "zeros" else [info.min, info.min + 1, info.max - 1, info.max]
    return _sprinkled(rng, values, special)


def _sprinkled(rng, values, special):
    chosen = rng.choice(np.array(special, values.dtype), values.shape)
    return np.where(rng.random(values.shape) < 0.3, chosen, values)


def trials(row, dtype):
    """Pairs of a description and the operands, on the host."""
    lengths = {n for x in row.operands if isinstance(x, Drawn) for n in x.shape}
    variants = [(kind, None, seed) for kind in row.kinds for seed in SEEDS]
    variants += [(row.kinds[0], n, 0) for n in sorted(lengths) if row.empty]
    scalars = SCALARS if any(x is SCALAR for x in row.operands) else [None]
    for (kind, emptied, seed), scalar in itertools.product(variants, scalars):
        rng = np.random.default_rng([seed, KINDS.index(kind)])
        operands = [scalar if x is SCALAR else x for x in row.operands]
        for n, x in enumerate(operands):
            if isinstance(x, Drawn):
                shape = tuple(0 if length == emptied else length for length in x.shape)
                operands[n] = np.asarray(x.then(draw(rng, shape, x.dtype or dtype, x.kind or kind)))
        yield f"{kind} data, seed {seed}", operands


def compare(row, operands):
    """Asserts that glarray does what NumPy does. Returns whether that was to give values."""

    def run(xp):
        return row.program(xp, *(xp.array(x) if isinstance(x, np.ndarray) else x for x in operands))

    try:
        want = leaves(run(np))
        if any(getattr(theirs, "dtype", None) == np.dtype(object) for theirs in want):
            raise TypeError("the result holds Python objects")
    except USER_ERRORS as error:
        try:
            run(gl)
        except public_type(error):
            return False
        raise AssertionError(f"no error, where NumPy raises {error!r}") from None
    with gl.no_downloads():
        got = leaves(run(gl))
        gl.evaluate(*(ours for ours in got if isinstance(ours, gl.ndarray)))
    for ours, theirs in zip(got, want, strict=True):
        if isinstance(ours, gl.ndarray):
            _assert_close(np.asarray(ours), np.asarray(theirs), row, operands)
        else:
            assert not isinstance(theirs, np.ndarray), f"{type(ours)} where NumPy gives an array"
            np.testing.assert_equal(ours, theirs)
    return True


def _assert_close(got, want, row, operands):
    assert (got.shape, got.dtype) == (want.shape, want.dtype), f"{got!r}, not {want!r}"
    if want.dtype.kind not in "fc":
        np.testing.assert_array_equal(got, want)
        return
    info = np.finfo(want.dtype)
    size = np.fmax(np.abs(want.astype(complex)), row.scale(want, *operands) if row.scale else 0)
    allowed = row.ulps * float(info.eps) * np.fmin(size, float(info.max)) + float(info.tiny)
    close = np.isfinite(want) & (np.abs(got.astype(complex) - want) <= allowed)
    # Which part of a complex number is NaN depends on the order of operations.
    same = (got == want) | (np.isnan(got) & np.isnan(want))
    wrong = ~(close | same)
    assert not wrong.any(), f"{got[wrong]}, not {want[wrong]}, at {np.argwhere(wrong).tolist()}"
