"""The modules of `_numpy`, a package of the first release, which stored pickles name."""

import sys

import glarray
from glarray import linalg, random
from glarray._routines.random import multivariate, sampling, univariate
from glarray.lib import stride_tricks

_SUCCESSORS = {
    "aliasing creation editing einsum files grids histograms index_arrays indexing": glarray,
    "mathematics ordering padding polynomials products quantiles reductions shapes": glarray,
    "signal statistics types": glarray,
    "linalg": linalg,
    "strides": stride_tricks,
    "random random.generator random.legacy": random,
    "random.multivariate": multivariate,
    "random.sampling": sampling,
    "random.univariate": univariate,
}

for _names, _successor in _SUCCESSORS.items():
    sys.modules.update({f"{__name__}.{name}": _successor for name in _names.split()})
