"""The modules of `_api`, a package of the first release, which stored pickles name."""

import sys

import glarray
from glarray import fft, linalg

_SUCCESSORS = {
    "control creation cumulative data_types elementwise indexing inspection": glarray,
    "linear_algebra manipulation searching sets sorting statistics ufunc": glarray,
    "fourier": fft,
    "linalg.decompositions linalg.norms linalg.products linalg.rank linalg.solving": linalg,
    "linalg": linalg,
}

for _names, _successor in _SUCCESSORS.items():
    sys.modules.update({f"{__name__}.{name}": _successor for name in _names.split()})
