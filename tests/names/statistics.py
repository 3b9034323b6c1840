import numpy as np
from numpy.exceptions import AxisError

from tests.names import case
from tests.support import sample

X, POSITIVE = sample((4, 30), "float64"), abs(sample((4, 30), "float64", 1))
SINGLE, WHOLE = X.astype("float32"), sample((4, 30), "int32")
GAPS = np.where(sample((4, 30), "bool") & [[0], [1], [1], [1]] | [[0], [0], [0], [1]], np.nan, X)
FRACTIONS = [0, 0.1, 0.25, 0.5, 0.55, 0.99, 1]
METHODS = [
    *("inverted_cdf", "averaged_inverted_cdf", "closest_observation", "interpolated_inverted_cdf"),
    *("hazen", "weibull", "linear", "median_unbiased", "normal_unbiased"),
    *("lower", "higher", "midpoint", "nearest"),
]
RULES = ["auto", "doane", "fd", "rice", "scott", "sqrt", "stone", "sturges"]


def close(names, program, *inputs):
    return case(names, program, *inputs, rtol=1e-12, atol=1e-14)


def failing(names, program, raises):
    return case(names, program, X, raises=raises)


CASES = [
    case("median nanmedian", lambda xp, x: (xp.median(x, 1), xp.nanmedian(x, 1)), GAPS),
    case("median", lambda xp, x: (xp.median(x), xp.median(x[:3], 0, keepdims=True)), WHOLE),
    case("median", lambda xp, x: (xp.median(x[:, :0], 1), xp.median(x[:0], 1)), X),
    case("median", lambda xp, x: xp.median(x, 1, xp.zeros(2)), np.full((2, 3), 1.5e308)),
    case(
        "nanquantile",
        lambda xp, x: [xp.nanquantile(x, FRACTIONS, 1, method=method) for method in METHODS],
        GAPS,
    ),
    case(
        "quantile percentile nanpercentile",
        lambda xp, x, q: (
            xp.quantile(x, q, 1),
            xp.percentile(x, 30, 1),
            xp.nanpercentile(x, 30, 1),
        ),
        GAPS,
        FRACTIONS,
    ),
    case(
        "quantile",
        lambda xp, x: [xp.quantile(x, q, (2, 0), keepdims=True) for q in (0.3, [[0.3], [0.8]])],
        SINGLE.reshape(2, 2, 30),
    ),
    case("quantile percentile", lambda xp, x: (xp.quantile(x, 1), xp.percentile(x, 33)), WHOLE),
    failing("quantile", lambda xp, x: xp.quantile(x, 1.5), raises=ValueError),
    failing("quantile", lambda xp, x: xp.quantile(x, x[0]), raises=ValueError),
    failing("quantile", lambda xp, x: xp.quantile(x, 0.5, method="cubic"), raises=ValueError),
    failing("quantile", lambda xp, x: xp.quantile(x * 1j, 0.5), raises=TypeError),
    failing("quantile", lambda xp, x: xp.quantile(x[:0], 0.5), raises=IndexError),
    failing("percentile", lambda xp, x: xp.percentile(x, np.nan), raises=ValueError),
    failing("median", lambda xp, x: xp.median(x, 2), raises=AxisError),
    close(
        "average",
        lambda xp, x, w: (
            xp.average(x, 0, returned=True),
            xp.average(x, 1, w[0], True, keepdims=True),
            xp.average(x, (1, 0), w.T),
        ),
        WHOLE,
        POSITIVE,
    ),
    failing("average", lambda xp, x: xp.average(x, weights=x[0]), raises=TypeError),
    failing("average", lambda xp, x: xp.average(x, 0, x[0]), raises=ValueError),
    failing("average", lambda xp, x: xp.average(x, 0, [1, -1, 2, -2]), raises=ZeroDivisionError),
    close("cov", lambda xp, x: (xp.cov(x), xp.cov(x[0]), xp.cov(x.T, x[1], False, True)), SINGLE),
    close(
        "cov",
        lambda xp, x, w: (xp.cov(x, fweights=range(30), aweights=w[0]), xp.cov(x, ddof=30)),
        X,
        POSITIVE,
    ),
    close("corrcoef", lambda xp, x: (xp.corrcoef(x), xp.corrcoef(x[0])), X),
    close("corrcoef", lambda xp, z: xp.corrcoef(z), sample((3, 20), "complex128")),
    failing("cov", lambda xp, x: xp.cov(x[None]), raises=ValueError),
    failing("cov", lambda xp, x: xp.cov(x, ddof=0.5), raises=ValueError),
    failing("cov", lambda xp, x: xp.cov(x, fweights=x[0]), raises=TypeError),
    failing("cov", lambda xp, x: xp.cov(x, aweights=x[0]), raises=ValueError),
    close(
        "bincount",
        lambda xp, k, w: (
            xp.bincount(k),
            xp.bincount(k % 5, w, 8),
            xp.bincount(k[:0], minlength=2),
        ),
        abs(WHOLE[0]),
        X[0],
    ),
    failing("bincount", lambda xp, x: xp.bincount(x[0]), raises=TypeError),
    failing("bincount", lambda xp, x: xp.bincount([1, -1]), raises=ValueError),
    failing("bincount", lambda xp, x: xp.bincount([[1]]), raises=ValueError),
    failing("bincount", lambda xp, x: xp.bincount([1, 2], x[0]), raises=ValueError),
    failing("bincount", lambda xp, x: xp.bincount([1, 2], minlength=-1), raises=ValueError),
    case("histogram", lambda xp, x: (xp.histogram(x), xp.histogram(x[:0], 3)), WHOLE),
    close(
        "histogram",
        lambda xp, x, w: (
            xp.histogram(x, 7, (-1, 1), True, w),
            xp.histogram(x, [-np.inf, -1, 0, 0, 0.5]),
            xp.histogram(xp.ones(4)),
        ),
        GAPS,
        POSITIVE,
    ),
    case(
        "histogram_bin_edges",
        lambda xp, x: [
            xp.histogram_bin_edges(x, r, ends) for r in RULES for ends in (None, (0, 3))
        ],
        X**3,
    ),
    close(
        "histogram2d histogramdd",
        lambda xp, x, w: (
            xp.histogram2d(x[0], x[1], (3, 4), [(-1, 1), (0, 2)], True, w[0]),
            xp.histogram2d(x[0], x[1], [-1, 0, 2]),
            xp.histogramdd(x[:3].T, 2),
        ),
        X,
        POSITIVE,
    ),
    failing("histogram", lambda xp, x: xp.histogram(x, 0), raises=ValueError),
    failing("histogram", lambda xp, x: xp.histogram(x, 2.5), raises=TypeError),
    failing("histogram", lambda xp, x: xp.histogram(x, "best"), raises=ValueError),
    failing("histogram", lambda xp, x: xp.histogram(x, [2, 1]), raises=ValueError),
    failing("histogram", lambda xp, x: xp.histogram(x, range=(1, 0)), raises=ValueError),
    failing("histogram", lambda xp, x: xp.histogram(x / 0), raises=ValueError),
    failing("histogram", lambda xp, x: xp.histogram(x, weights=x[0]), raises=ValueError),
    failing("histogram", lambda xp, x: xp.histogram(x, "auto", weights=x), raises=TypeError),
    failing("histogram2d", lambda xp, x: xp.histogram2d(x[0], x[:, 0]), raises=ValueError),
    failing("histogramdd", lambda xp, x: xp.histogramdd(x.T, [2, 2]), raises=ValueError),
]
