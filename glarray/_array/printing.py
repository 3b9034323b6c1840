"""Reading an array as a Python scalar or as text."""

from collections.abc import Callable
from typing import Any

import numpy as np

from glarray._array import indexing, primitives
from glarray._array.core import SCALAR, ndarray
from glarray._array.host import number, to_host
from glarray._gl.process import is_forked_child


def item(x: ndarray, index: tuple[Any, ...]) -> Any:
    if len(index) == 1 and isinstance(index[0], tuple):
        index = index[0]
    if len(index) == 1:
        x = indexing.read(primitives.reshaped(x, (x.size,)), index)
    elif index:
        x = indexing.read(x, index)
    if x.size != 1:
        raise ValueError("can only convert an array of size 1 to a Python scalar")
    return number(x)


def to_number(x: ndarray) -> Any:
    if x._layout.shape:
        raise TypeError("only 0-dimensional arrays can be converted to Python scalars")
    return number(x)


def text(x: ndarray, style: Callable[[Any], str]) -> str:
    """What NumPy would print. Of a large array, only the elements that show are downloaded."""
    if is_forked_child():  # a pool's worker would die of an error in describing an error
        return f"<glarray.ndarray of shape {x.shape}, which a forked process cannot read>"
    options = np.get_printoptions()
    if x._access == SCALAR:
        return style(to_host(x)[()])
    edge = options["edgeitems"]
    if x.size <= options["threshold"] or not edge:
        return style(to_host(x))
    ends = [np.r_[: edge + 1, -edge:0] if n > 2 * edge else np.arange(n) for n in x.shape]
    corners = to_host(indexing.read(x, np.ix_(*ends)))
    with np.printoptions(threshold=0, formatter=options["formatter"]):
        return style(corners).replace(f"shape={corners.shape}", f"shape={x.shape}")
