"""Which values may stand for a parameter of a given dtype."""

from typing import Any

import numpy as np

from glarray._array import convert, host, primitives
from glarray._array.core import ndarray
from glarray._engine.device import Device
from glarray._graph.dtypes import DType

_RANKS = {"b": 0, "i": 1, "u": 1, "f": 2, "c": 3}


def numbers(name: str, value: Any, dtype: DType) -> np.ndarray:
    """Host values as `dtype`, which may round them but is of no lower kind."""
    given = np.asarray(value)
    if given.size and _RANKS.get(given.dtype.kind, len(_RANKS)) > _RANKS[dtype.kind]:
        raise TypeError(f"{name!r} takes {dtype}, not {given.dtype}")
    result = given.astype(dtype)
    if dtype.kind in "iu" and (result != given).any():
        raise OverflowError(
            f"{name!r} takes {dtype}, which cannot hold {given[result != given][0]}"
        )
    return result


def operand(name: str, value: Any, dtype: DType, device: Device) -> ndarray:
    """Numbers and lists take on `dtype`. An array keeps its own, which has to fit into that."""
    is_sequence = isinstance(value, list | tuple | range)
    if np.isscalar(value) or (is_sequence and not convert.holds_arrays(value)):
        return host.from_host(numbers(name, value, dtype), dtype, device)
    x = convert.as_array(value, device)
    if x.device is not device:
        raise ValueError(f"{name!r} is on {x.device}, not {device}; move it with to_device")
    if x.dtype != dtype and not np.can_cast(x.dtype, dtype):
        raise TypeError(f"{name!r} takes {dtype}, not {x.dtype}; convert it with astype")
    return x


def snapshot(name: str, value: Any, dtype: DType, device: Device) -> ndarray:
    """An operand as a node of its own, in C order and of exactly `dtype`."""
    return primitives.cast(operand(name, value, dtype, device), dtype)
