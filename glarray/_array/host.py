"""Between arrays and what Python and NumPy hold."""

from collections.abc import Callable
from typing import Any

import numpy as np

from glarray._array import indexing, primitives
from glarray._array.core import SCALAR, ndarray
from glarray._engine.device import Device, default_device
from glarray._engine.transfer import download, upload
from glarray._graph.dtypes import DType, as_dtype
from glarray._graph.node import Kind

_PICKLE_FORMAT = 1


def from_host(data: Any, dtype: DType | None, device: Device) -> ndarray:
    """A snapshot of anything that `numpy.asarray` takes."""
    host = np.asarray(data, dtype)
    host = host.astype(as_dtype(host.dtype), copy=False)
    if host.size > 1:
        return primitives.whole(upload(host, device))
    value = host.reshape(())[()] if host.size else 0
    return primitives.constant(value, as_dtype(host.dtype), host.shape, device)


def to_host(x: ndarray, readback: bool = False) -> np.ndarray:
    node = x._storage.node
    stored = node.form.kind is Kind.STORED
    if not (x._layout.contiguous and stored) and not primitives.is_whole(x, node):
        x = primitives.copied(x)
        node = x._storage.node
    return download(node, x._layout, x._offset, readback)


def read_back(x: ndarray) -> Any:
    """The few values that an operation needs in order to go on, as Python numbers."""
    return to_host(x, readback=True).tolist()


def item(x: ndarray, index: tuple[Any, ...]) -> Any:
    if len(index) == 1 and isinstance(index[0], tuple):
        index = index[0]
    if len(index) == 1:
        x = indexing.read(primitives.reshaped(x, (x.size,)), index)
    elif index:
        x = indexing.read(x, index)
    if x.size != 1:
        raise ValueError("can only convert an array of size 1 to a Python scalar")
    return to_host(x).item()


def to_number(x: ndarray) -> Any:
    if x.shape:
        raise TypeError("only 0-dimensional arrays can be converted to Python scalars")
    return x.item()


def text(x: ndarray, style: Callable[[Any], str]) -> str:
    """What NumPy would print. Of a large array, only the elements that show are downloaded."""
    options = np.get_printoptions()
    if x._access == SCALAR and style is str:
        return str(to_host(x)[()])
    edge = options["edgeitems"]
    if x.size <= options["threshold"] or not edge:
        return style(to_host(x))
    ends = [np.r_[: edge + 1, -edge:0] if n > 2 * edge else np.arange(n) for n in x.shape]
    corners = to_host(indexing.read(x, np.ix_(*ends)))
    with np.printoptions(threshold=0):
        return style(corners).replace(f"shape={corners.shape}", f"shape={x.shape}")


def pickled(x: ndarray) -> tuple[Any, ...]:
    return _unpickle, (_PICKLE_FORMAT, to_host(x), x._access == SCALAR)


def _unpickle(version: int, data: np.ndarray, scalar: bool) -> ndarray:
    # Stored pickles name this function as `glarray._unpickle`, so it keeps that name.
    if version != _PICKLE_FORMAT:
        raise ValueError(f"this pickle has format {version}; upgrade glarray to open it")
    x = from_host(data, None, default_device())
    return primitives.as_scalar(x) if scalar else x


_unpickle.__module__ = "glarray"
