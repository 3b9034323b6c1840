"""Moving data between the host and a device."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from glarray._engine.device import Device
from glarray._engine.flush import backlog, compute
from glarray._gl.counters import counters
from glarray._graph.layout import Layout, dense
from glarray._graph.node import Node, leaf, stored_form

_downloads_allowed = ContextVar("downloads_allowed", default=True)


@contextmanager
def no_downloads() -> Iterator[None]:
    """Raise `RuntimeError` if this thread asks for an array's data inside the `with` block."""
    token = _downloads_allowed.set(False)
    try:
        yield
    finally:
        _downloads_allowed.reset(token)


def upload(host: np.ndarray, device: Device) -> Node:
    """A snapshot of a non-empty array that has a supported dtype."""
    with device._context as context:
        buffer = context.allocate(host.nbytes)
        context.write(buffer, np.ascontiguousarray(host).reshape(-1).view(np.uint8))
        counters.uploads += 1
        backlog.watch_memory()
    return leaf(stored_form(dense(device, host.dtype, host.shape)), buffer)


def download(node: Node, layout: Layout, offset: int, readback: bool = False) -> np.ndarray:
    """A contiguous view's data. A `readback` is a few words that an operation needs to go on."""
    if not readback and not _downloads_allowed.get():
        raise RuntimeError(
            f"an array of shape {layout.shape} was about to be downloaded inside no_downloads()"
        )
    if not layout.size:
        return np.empty(layout.shape, layout.dtype)
    with layout.device._context as context:
        compute([node])
        host = np.empty(layout.size, layout.dtype)
        context.read(node.data, offset * layout.dtype.itemsize, host.view(np.uint8))
        if readback:
            counters.readbacks += 1
        else:
            counters.downloads += 1
    return host.reshape(layout.shape)
