"""Averages, correlations, quantiles and histograms."""

import numpy as np

from tests.extremes import Drawn, call, largest
from tests.extremes.reductions import SUMMABLE, TABLE, terms

REALS = "float16 float64 int8 uint8 int64 uint64"
WEIGHTS = Drawn((7,), then=np.abs)
POINTS = Drawn((7,), "float32", "ordinary", np.sort)
METHODS = "lower nearest midpoint hazen averaged_inverted_cdf closest_observation".split()


def quantiles(name, q, **options):
    def program(xp, x):
        return getattr(xp, name)(x, q, axis=1)

    return call(name, program, TABLE, more=REALS, ulps=4, **options)


CALLS = [
    call(
        "average",
        lambda xp, x, w: xp.average(x, 1, w, returned=True),
        TABLE,
        WEIGHTS,
        more=f"{REALS} complex64",
        kinds=SUMMABLE,
        ulps=16,
        scale=terms,
    ),
    call(
        "cov corrcoef",
        lambda xp, x: (xp.cov(x), xp.corrcoef(x)),
        TABLE,
        more="float16 int8 bool",
        ulps=64,
        scale=largest,
    ),
    call(
        "cov",
        lambda xp, x, w: xp.cov(x, aweights=w),
        TABLE,
        WEIGHTS,
        dtypes="",
        more="float32 float64",
        kinds=SUMMABLE,
        ulps=256,
        scale=largest,
    ),
    call(
        "median nanmedian",
        lambda xp, x: (xp.median(x, 1), xp.median(x[:, 1:], 1), xp.nanmedian(x, 1)),
        TABLE,
        more=f"{REALS} bool",
        ulps=1,
    ),
    quantiles("quantile", [0, 0.3, 0.5, 1]),
    quantiles("percentile", 30, dtypes="int8"),
    quantiles("nanquantile", 0.3),
    # Of empty slices, NumPy returns the mean, which lacks the axis of `q`.
    quantiles("nanpercentile", [0, 30, 100], dtypes="", empty=False),
    call(
        "quantile",
        lambda xp, x: [xp.quantile(x, [0, 0.3, 1], 1, method=method) for method in METHODS],
        TABLE,
        dtypes="",
        more=f"float32 {REALS}",
        ulps=16,
        scale=terms,
    ),
    call(
        "histogram histogram_bin_edges",
        lambda xp, x: (xp.histogram(x, 5), xp.histogram_bin_edges(x, 5)),
        (21,),
        dtypes="float32 int64",
        more=REALS,
    ),
    call(
        "histogram",
        lambda xp, x, edges: (xp.histogram(x, edges), xp.histogram(x, 4, (-1, 1), density=True)),
        (21,),
        Drawn((5,), then=np.sort),
        more=REALS,
        ulps=4,
    ),
    call(
        "histogram",
        lambda xp, x, w: xp.histogram(x, 3, weights=w),
        POINTS,
        (7,),
        more="float16 float64 int8 uint8 complex64",  # NumPy rounds wider integers to float64
        kinds=SUMMABLE,
        ulps=16,
        scale=lambda want, x, w: terms(want, w),
    ),
    *(
        call(
            "histogram_bin_edges",
            lambda xp, x, rule=rule: xp.histogram_bin_edges(x, rule),
            (21,),
            dtypes="",
            more=f"float32 {REALS}",
            kinds=[kind for kind in SUMMABLE if kind != "huge"],  # NumPy's widths overflow
        )
        for rule in ("auto", "doane", "rice", "scott", "sqrt", "sturges")
    ),
    call(
        "histogram2d histogramdd",
        lambda xp, x: (xp.histogram2d(x[0], x[1], 3), xp.histogramdd(x.T, 2, density=True)),
        (2, 21),
        more=REALS,
        ulps=4,
    ),
    call(
        "bincount",
        lambda xp, keys, w: (xp.bincount(keys), xp.bincount(keys, w)),
        Drawn((7,), "uint8", "ordinary"),
        (7,),
        more=REALS,
        kinds=SUMMABLE,
        ulps=4,
    ),
]
