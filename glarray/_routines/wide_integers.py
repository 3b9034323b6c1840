"""Comparing arrays with Python integers that no dtype holds, which NumPy keeps as objects."""

import math
import numbers
from typing import Any

import numpy as np

from glarray._array import convert
from glarray._array.core import ndarray
from glarray._graph.dtypes import DType


def has_wide_integers(values: Any) -> bool:
    """Whether these are real numbers on the host, with an integer past 64 bits among them."""
    if not isinstance(values, int | list | tuple | range) or convert.holds_arrays([values]):
        return False
    objects = np.asarray(values)
    return objects.dtype.kind == "O" and all(isinstance(v, numbers.Real) for v in objects.flat)


def rounded(values: Any, like: ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each number's neighbour in the array's dtype, and its side of that neighbour: -1, 0 or 1.

    No value of the dtype lies between the two, so the pair decides every comparison exactly.
    """
    objects = np.asarray(values, object)
    pairs = [
        _rounded(v.item() if isinstance(v, np.generic) else v, like.dtype) for v in objects.flat
    ]
    neighbours, sides = zip(*pairs, strict=True)
    return np.array(neighbours, like.dtype).reshape(objects.shape), np.reshape(sides, objects.shape)


def _rounded(value: float, dtype: DType) -> tuple[float, int]:
    neighbour: float
    if dtype.kind in "fc":
        limits = np.finfo(dtype)
        special = isinstance(value, float) and not math.isfinite(value)
        within = value if special else min(max(value, float(limits.min)), float(limits.max))
        neighbour = float(limits.dtype.type(within))
    else:
        lowest, highest = (
            (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        )
        if value != value:  # NaN sorts last
            return highest, 1
        neighbour = int(min(max(value, lowest), highest))
    return neighbour, (value > neighbour) - (value < neighbour)
