"""Sorting, searching and sets."""

import numpy as np

from tests.extremes import Drawn, call

CALLS = [
    call("sort", lambda xp, x: xp.sort(x), (3, 7), dtypes="float32 int64", more="complex64 uint8"),
    call("searchsorted", lambda xp, x, v: xp.searchsorted(x, v), Drawn((7,), then=np.sort), (5,)),
]
