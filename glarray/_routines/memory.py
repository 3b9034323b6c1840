"""Whether two arrays are views of the same elements."""

from typing import Any

import numpy as np

from glarray._array.core import SCALAR, ndarray
from glarray._routines.arguments import ArrayLike


def _on_host(a: ArrayLike, b: ArrayLike) -> list[Any]:
    """Host arrays that overlap just as these do, for NumPy's solver, which reads no element."""
    ours = [x for x in (a, b) if isinstance(x, ndarray)]
    if not ours:
        return [a, b]
    if len(ours) == 1 or a._storage is not b._storage or a._access == SCALAR:
        return [(), ()]
    untouched = np.empty(a._storage.node.signature.result.nbytes, np.uint8)
    return [
        np.ndarray(x.shape, x.dtype, untouched, x._offset * x.itemsize, x.strides) for x in ours
    ]


def shares_memory(a: ArrayLike, b: ArrayLike, /, max_work: Any = -1) -> bool:
    """Whether a write to one array could show in the other."""
    first, second = _on_host(a, b)
    return np.shares_memory(first, second, max_work)


def may_share_memory(a: ArrayLike, b: ArrayLike, /, max_work: Any = 0) -> bool:
    """Whether the ranges of memory that two arrays span overlap."""
    first, second = _on_host(a, b)
    return np.may_share_memory(first, second, max_work)
