"""Between arrays and what Python and NumPy hold."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from glarray._array import indexing, iteration, primitives
from glarray._array.core import SCALAR, array_of, ndarray
from glarray._engine.device import Device, default_device
from glarray._engine.transfer import download, upload
from glarray._gl.process import lock
from glarray._graph.dtypes import DType, as_dtype, defaulted
from glarray._graph.node import Kind, Node, Storage, cell_of

DLPACK_HOST = (1, 0)
"""DLPack's kDLCPU. It has no device type for OpenGL, so data is exchanged in host memory."""

_PICKLE_FORMAT = 1


class Mirror:
    """The elements that an array has now, downloaded when they are first asked for."""

    def __init__(self, x: ndarray) -> None:
        self._snapshot = array_of(cell_of(x._storage.node), x._layout, x._offset)

    @cached_property
    def values(self) -> np.ndarray:
        return to_host(self._snapshot).reshape(-1)


class Mirrored(Storage):
    """The cell of a scalar that is one of a mirror's elements."""

    __slots__ = ("mirror", "position")

    def __init__(self, node: Node, mirror: Mirror, position: int) -> None:
        self.node = node
        self.mirror = mirror
        self.position = position


def from_host(data: Any, dtype: DType | None, device: Device) -> ndarray:
    """A snapshot of anything that `numpy.asarray` takes."""
    if type(data) is iteration.flatiter:  # which NumPy would download
        return primitives.cast(data.copy(), dtype or data.base.dtype)
    if isinstance(data, np.ndarray) and hasattr(data, "mask") and np.ma.is_masked(data):
        raise TypeError("glarray has no masked arrays; replace the masked elements with filled()")
    try:
        host = np.asarray(data, dtype)
    except (TypeError, RuntimeError):
        # Other libraries' device arrays refuse NumPy, but hand over a copy through DLPack.
        if isinstance(data, np.ndarray) or not hasattr(data, "__dlpack__"):
            raise
        host = np.asarray(from_dlpack(data), dtype)
    held = as_dtype(host.dtype)
    if dtype is None and not hasattr(data, "dtype"):  # Python's floats have no width of their own
        held = defaulted(held, device._float)
    host = host.astype(held, copy=False)
    if host.size > 1:
        return primitives.whole(upload(host, device))
    value = host.reshape(())[()] if host.size else 0
    return primitives.constant(value, as_dtype(host.dtype), host.shape, device)


def from_dlpack(data: Any) -> np.ndarray:
    # Producers that predate the `dl_device` argument still work while it is left out.
    on_host = data.__dlpack_device__()[0] == DLPACK_HOST[0]
    return np.from_dlpack(data, device=None if on_host else "cpu")


def to_dlpack(x: ndarray, stream: Any, max_version: Any, dl_device: Any, copy: bool | None) -> Any:
    if copy is False:
        raise BufferError("an array on an OpenGL device cannot be exported without a copy")
    if dl_device is not None and tuple(dl_device) != DLPACK_HOST:
        raise BufferError(f"arrays are exported to host memory only, not to device {dl_device}")
    # From version 1 on a capsule says whether it is a copy, and NumPy says so only of its own.
    flagged = max_version is not None and max_version[0] >= 1
    return to_host(x).__dlpack__(stream=stream, max_version=max_version, copy=flagged or None)


def to_host(x: ndarray, readback: bool = False) -> np.ndarray:
    storage = x._storage
    if type(storage) is Mirrored and not readback:
        return np.array(storage.mirror.values[storage.position])
    with lock:  # or another thread could compute the node while it is being looked at
        if x.size == 1:
            x = _origin(x)
        node = x._storage.node
        kind, held = node.form.kind, node.form.result
        if kind is Kind.CONSTANT and x.size == 1 and x.dtype == held.dtype:
            return np.frombuffer(node.bits, x.dtype, 1).reshape(x.shape).copy()
        if not (x._layout.contiguous and kind is Kind.STORED) and not primitives.is_whole(x, node):
            x = primitives.copied(x)
            node = x._storage.node
        return download(node, x._layout, x._offset, readback)


def _origin(x: ndarray) -> ndarray:
    """`a[i]` is a pending copy, which takes no kernel if the element is read where it lies."""
    node = x._storage.node
    form = node.form
    if form.kind is not Kind.MAP or form.name != "copy" or form.result.size != 1:
        return x
    if node.inputs[0].inputs or not form.operands[0].dtype == form.result.dtype == x.dtype:
        return x
    return array_of(cell_of(node.inputs[0]), x._layout, sum(node.offsets))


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
    if x._access == SCALAR:
        return style(to_host(x)[()])
    edge = options["edgeitems"]
    if x.size <= options["threshold"] or not edge:
        return style(to_host(x))
    ends = [np.r_[: edge + 1, -edge:0] if n > 2 * edge else np.arange(n) for n in x.shape]
    corners = to_host(indexing.read(x, np.ix_(*ends)))
    with np.printoptions(threshold=0, formatter=options["formatter"]):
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
