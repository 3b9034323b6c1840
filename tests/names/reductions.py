"""The reductions, with NumPy's options."""

import numpy as np

from tests.names import case
from tests.support import sample

X = sample((4, 6), "float32")
M = sample((4, 6), "int8")
MASK = sample((4, 6), "bool", 2)
HOLED = np.where(MASK | (np.arange(6) == 2), X, np.float32(np.nan))
BARE = np.where(np.arange(4)[:, None] == 1, np.float32(np.nan), HOLED)
CLOSE = {"rtol": 2e-5, "atol": 1e-6}


def each(names, x, *arguments, raises=None, **keywords):
    def program(xp, x):
        return [getattr(xp, name)(x, *arguments, **keywords) for name in names.split()]

    return case(names, program, x, raises=raises, **CLOSE)


def into(names, x, dtype, raises=None):
    def program(xp, x):
        outs = {name: xp.zeros(4, dtype) for name in names.split()}
        return [(getattr(xp, name)(x, 1, out=out) is out, out) for name, out in outs.items()]

    return case(names, program, x, raises=raises, **CLOSE)


def with_mean(xp, x):
    centre = xp.ones((4, 1), x.dtype)
    return xp.var(x, 1, mean=centre), xp.nanstd(x, 1, mean=centre, correction=1)


CASES = [
    each("sum prod max min amax amin ptp any all count_nonzero argmax argmin mean var std", X, 1),
    each("sum prod mean nansum nanprod nanmean", M, (0, 1), "float32", None, True),
    each("var std nanvar nanstd", X, 0, None, None, 1, True),
    each("sum prod max min nanmax", M, 1, initial=3, where=MASK),
    each("any all mean var std", X, 1, where=MASK[0]),
    each("max min sum nanmin", X[:0], 0, initial=2),
    each("nansum nanprod nanmax nanmin nanmean nanvar nanstd", BARE, 1),
    each("nanvar nanstd", BARE, 1, ddof=3, where=np.arange(6) > 0),
    each("nanargmax nanargmin", HOLED, 1, keepdims=True),
    each("nanargmax nanmax nanmean nanvar", M),
    into("sum max mean std ptp any nanmean", X, "float64"),
    into("argmax nanargmin", X, "int32"),
    case("var nanstd", with_mean, X, **CLOSE),
    # Errors
    each("nanargmax", BARE, 1, raises=ValueError),
    each("nanargmin", X[:0], raises=ValueError),
    each("nanmax", X[:0], raises=ValueError),
    each("nanmean", X, dtype=int, raises=TypeError),
    each("max", X, where=MASK, raises=ValueError),
    each("sum", X, where=X, raises=TypeError),
    each("sum", X[0], where=MASK, raises=ValueError),
    each("sum", X, initial=[1, 2], raises=ValueError),
    each("var", X, ddof=1, correction=1, raises=ValueError),
    into("sum", X.T, "float32", raises=ValueError),
    into("argmax", X, "float32", raises=TypeError),
]
