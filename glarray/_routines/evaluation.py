"""Asking for an array's value, or for the way in which it would be computed."""

import numpy as np

from glarray._array import convert
from glarray._array.core import ndarray
from glarray._engine.explain import explain_node
from glarray._engine.flush import compute
from glarray._routines.arguments import ArrayLike


def asnumpy(x: ArrayLike, /) -> np.ndarray:
    """The data as a NumPy array: the same as `numpy.asarray(x)`."""
    return np.asarray(x)


def evaluate(*arrays: ndarray) -> None:
    """Start computing these arrays, together. It does not wait; `synchronize` does."""
    for x in arrays:
        if not isinstance(x, ndarray):
            raise TypeError(f"evaluate takes glarray arrays, not {type(x).__name__}")
    compute([x._storage.node for x in arrays if x.size])


def explain(x: ArrayLike, /) -> str:
    """The kernels that `x` needs: what each fuses, why each ends, and its GLSL. Runs nothing."""
    x = convert.as_array(x)
    return explain_node(x._storage.node) if x.size else "0 kernels: the array is empty"
