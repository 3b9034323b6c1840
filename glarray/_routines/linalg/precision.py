"""When single precision is not enough. NumPy computes all of `linalg` in double precision.

That is many times slower on most GPUs, so the factorizations stay in single precision for as long
as it gives NumPy's answer but for rounding.
"""

import numpy as np

from glarray._array.core import ndarray
from glarray._array.primitives import as_type
from glarray._graph.dtypes import FLOAT32, DType, as_dtype, real_dtype

# A pivot this small beside the numbers that it came from has lost a third of float32's bits.
CANCELLATION = 2.0**-8


def is_single(x: ndarray) -> bool:
    return bool(real_dtype(x.dtype) == FLOAT32)


def wide_dtype(*arrays: ndarray) -> DType:
    """Double precision, if the device has it and one binding holds these arrays in it."""
    x = arrays[0]
    wide = as_dtype(np.promote_types(x.dtype, x.device._float))
    return wide if x.device.limits.binds(sum(y.size for y in arrays) * wide.itemsize) else x.dtype


def widened(x: ndarray) -> ndarray:
    return as_type(x, wide_dtype(x))
