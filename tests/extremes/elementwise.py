"""Ufuncs and the other elementwise functions."""

import numpy as np

import glarray as gl
from tests.extremes import SCALAR, call

UFUNCS = sorted({f.__name__ for f in vars(gl).values() if isinstance(f, gl.ufunc)})
VECTOR = (40,)
NUMBERS = "float16 float32 float64 int8 uint8 int64 uint64"


def takes(name, dtype):
    f = getattr(np, name)
    try:
        f.resolve_dtypes((np.dtype(dtype),) * f.nin + (None,) * f.nout)
    except TypeError:
        return False
    return True


def applied(name):
    """Each ufunc's own tests have its hard values, so the quick profile takes only one dtype."""
    first, *others = (d for d in f"float32 int8 bool {NUMBERS}".split() if takes(name, d))
    return call(
        name,
        lambda xp, *operands: getattr(xp, name)(*operands),
        *[VECTOR] * getattr(np, name).nin,
        dtypes=first,
        more=" ".join(sorted({*others} - {first})),
        ulps=8,
        scale=(lambda want, a, b: 1) if name.startswith("logaddexp") else None,
    )


def each(names, **options):
    def program(xp, x):
        return [getattr(xp, name)(x) for name in names.split()]

    return call(names, program, VECTOR, **{"more": f"{NUMBERS} bool"} | options)


def with_scalar(names, program, more="int8 int64 uint64 float16 float32"):
    options = {"dtypes": "uint8", "more": more, "kinds": ["limits"], "empty": False, "ulps": 4}
    return call(names, program, VECTOR, SCALAR, **options)


def comparisons(xp, a, b):
    return [f(a, b) for f in (xp.isclose, xp.allclose, xp.array_equal, xp.array_equiv)]


CALLS = [
    *map(applied, UFUNCS),
    each("fix isposinf isneginf"),
    each("round around real imag isreal iscomplex nan_to_num real_if_close", dtypes="complex64"),
    each("angle", dtypes="complex64", ulps=8),
    *(
        call("round", lambda xp, x, n=n: xp.round(x, n), VECTOR, more=NUMBERS, ulps=1)
        for n in (-40, -1, 2, 40)
    ),
    call("clip", lambda xp, *operands: xp.clip(*operands), VECTOR, VECTOR, VECTOR, more=NUMBERS),
    call(
        "isclose allclose array_equal array_equiv",
        comparisons,
        VECTOR,
        VECTOR,
        more=f"{NUMBERS} bool complex64",
    ),
    with_scalar("clip", lambda xp, x, s: xp.clip(x, s, 100)),
    with_scalar("clip", lambda xp, x, s: xp.clip(x, s, 400.0)),
    with_scalar("clip", lambda xp, x, s: xp.clip(x, 1, s)),
    with_scalar("isclose", lambda xp, x, s: xp.isclose(s, x)),
    with_scalar("array_equal", lambda xp, x, s: (xp.array_equal(x[0], s), xp.array_equiv(s, x))),
    with_scalar("nan_to_num", lambda xp, x, s: xp.nan_to_num(x * 2, posinf=s)),
    with_scalar("less", lambda xp, x, s: xp.less(x, s, dtype=bool)),
    with_scalar("add", lambda xp, x, s: xp.add(x, s, dtype="int16", casting="unsafe")),
    with_scalar("add", lambda xp, x, s: xp.add(x, s, out=x, casting="unsafe", where=x != 0)),
    with_scalar("power", lambda xp, x, s: xp.power(x & 3, s), more="int8 int64 uint64"),
    with_scalar("gcd", lambda xp, x, s: xp.gcd(x, s), more="int8 int64 uint64"),
    *(
        with_scalar(name, lambda xp, x, s, name=name: getattr(xp, name)(x, s))
        for name in ("fmod", "heaviside", "ldexp")
    ),
]
