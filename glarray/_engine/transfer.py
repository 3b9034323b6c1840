"""Moving data between the host and a device."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from glarray._engine.backlog import backlog
from glarray._engine.device import Device
from glarray._engine.flush import compute, making_room
from glarray._gl.counters import counters
from glarray._gl.pool import Buffer
from glarray._gl.stopwatch import stopwatch
from glarray._graph.layout import Layout, dense
from glarray._graph.node import Node, leaf
from glarray._graph.ops import CONSTANT, MATERIALIZED, constant_signature, materialized_signature

_downloads_allowed = ContextVar("downloads_allowed", default=True)


@contextmanager
def no_downloads() -> Iterator[None]:
    """Raise `RuntimeError` if this thread asks for an array's data inside the `with` block.

    The few words that an operation reads back in order to go on, such as a length, are allowed.

    Returns
    -------
    context manager
        It gives no value.

    Examples
    --------
    >>> with np.no_downloads():
    ...     np.arange(3).tolist()
    Traceback (most recent call last):
    RuntimeError: an array of shape (3,) was about to be downloaded inside no_downloads()
    """
    token = _downloads_allowed.set(False)
    try:
        yield
    finally:
        _downloads_allowed.reset(token)


def upload(host: np.ndarray, device: Device) -> Node:
    """A snapshot of a non-empty array that has a supported dtype."""
    signature = materialized_signature(dense(device, host.dtype, host.shape))
    return leaf(signature, device._context.run(_upload, host, device))


def _upload(host: np.ndarray, device: Device) -> Buffer:
    buffer = making_room(device._context.allocate, host.nbytes)
    device._context.write(buffer, np.ascontiguousarray(host).reshape(-1).view(np.uint8))
    counters.uploads += 1
    backlog.watch_memory(device)
    return buffer


def download(node: Node, layout: Layout, offset: int, readback: bool = False) -> np.ndarray:
    """A contiguous view's data. A `readback` is a few words that an operation needs to go on."""
    source = _element_source(node, layout) or node
    known = source.signature.op is CONSTANT and source.signature.result.dtype == layout.dtype
    if known and layout.size == 1:
        return np.frombuffer(source.bits, layout.dtype, 1).reshape(layout.shape).copy()
    del source
    if not readback and not _downloads_allowed.get():
        raise RuntimeError(
            f"an array of shape {layout.shape} was about to be downloaded inside no_downloads()"
        )
    if not layout.size:
        return np.empty(layout.shape, layout.dtype)
    host = layout.device._context.run(_download, node, layout, offset)
    if readback:
        counters.readbacks += 1
    else:
        counters.downloads += 1
    return host.reshape(layout.shape)


def _download(node: Node, layout: Layout, offset: int) -> np.ndarray:
    signature, offsets, source = node.signature, node.offsets, _element_source(node, layout)
    if source and source.signature.op is MATERIALIZED:
        # `a[i]` takes no kernel if it is read where it lies. As a constant it lets go of `a`.
        host = _download(source, layout, sum(offsets))
        bits, known = host.tobytes().ljust(4, b"\0"), constant_signature(signature.result)
        if node.signature is signature:
            node.signature, node.bits, node.inputs, node.offsets = known, bits, (), ()
        return host
    del source  # or it would count as live
    compute([node])
    host = np.empty(layout.size, layout.dtype)
    start = offset * layout.dtype.itemsize
    stopwatch.during(
        "waiting", layout.device._context.read, node.buffer, start, host.view(np.uint8)
    )
    return host


def _element_source(node: Node, layout: Layout) -> Node | None:
    """The node that this one is a pending copy of one element of, as `a[i]` is."""
    signature, inputs = node.signature, node.inputs
    copies = signature.op.name == "copy" and signature.result.size == 1
    same_dtype = copies and signature.operands[0].dtype == signature.result.dtype == layout.dtype
    return inputs[0] if same_dtype else None
