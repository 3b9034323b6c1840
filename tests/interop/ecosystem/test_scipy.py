"""SciPy with `SCIPY_ARRAY_API=1`, and array-api-extra."""

import array_api_extra as xpx
import numpy as np
import pytest
from scipy import fft, integrate, signal, special, stats

import glarray as gl
from tests.support import assert_same, check, sample

SIGNALS = sample((4, 32), "float64")

ON_THE_DEVICE = {
    "fft": lambda x: (fft.fft(x), fft.irfft(fft.rfft(x)), fft.fftshift(x)),
    "special": lambda x: (special.erf(x), special.expit(x), special.xlogy(x, abs(x))),
    "softmax": lambda x: (special.logsumexp(x, axis=1), special.softmax(x, axis=1)),
    "integrate": lambda x: (integrate.trapezoid(x, dx=0.5), integrate.cumulative_trapezoid(x)),
    "hilbert": lambda x: signal.hilbert(x),
    "fftconvolve": lambda x: signal.fftconvolve(x[0, :25], x[1, :8]),
    "extra": lambda x: (xpx.cov(x), xpx.kron(x[:2, :2], x), xpx.pad(x, 1), xpx.sinc(x)),
    "extra-at": lambda x: (xpx.at(x)[1].add(2, copy=True), xpx.isclose(x, 1, atol=0.5)),
}


@pytest.mark.parametrize("name", ON_THE_DEVICE)
def test_nothing_is_downloaded(name):
    check(lambda xp, x: ON_THE_DEVICE[name](x), SIGNALS, rtol=1e-11, atol=1e-13)


# These look at flags on the host, such as whether the input holds a NaN.
STATISTICS = {
    "zscore": lambda x: stats.zscore(x, axis=1),
    "skew": lambda x: stats.skew(x, axis=1),
    "entropy": lambda x: stats.entropy(abs(x), axis=1),
    "ttest": lambda x: stats.ttest_ind(x[0], x[1]).pvalue,
    "wilcoxon": lambda x: stats.wilcoxon(x[0], x[1]).pvalue,
    "wilcoxon-asymptotic": lambda x: stats.wilcoxon(x[0], method="asymptotic").pvalue,
    "pearsonr": lambda x: stats.pearsonr(x[0], x[1]).statistic,
}


@pytest.mark.parametrize("name", STATISTICS)
def test_statistics(name):
    before = gl.stats()
    got = STATISTICS[name](gl.asarray(SIGNALS))
    assert isinstance(got, gl.ndarray)
    assert_same(got, np.asarray(STATISTICS[name](SIGNALS)), rtol=1e-11)
    assert (gl.stats() - before).dispatches
