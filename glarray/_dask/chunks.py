"""Registering our arrays with `dask.array`, which importing this module does."""

import uuid
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import dask.array as da
from dask.array import dispatch
from dask.array.backends import ArrayBackendEntrypoint, array_creation_dispatch
from dask.callbacks import Callback
from dask.tokenize import normalize_token

import glarray as gl
from glarray._gl.process import lock
from glarray._graph.node import Node
from glarray._graph.ops import CONSTANT

_identities: WeakKeyDictionary[Node, bytes] = WeakKeyDictionary()


def _token(x: gl.ndarray) -> tuple[Any, ...]:
    """Nodes are immutable, so one stands for its values and nothing has to be downloaded."""
    if not x.size:
        return "glarray", x.dtype.str, x.shape
    with lock:
        node = x._storage.node
        fresh = node.bits if node.signature.op is CONSTANT else uuid.uuid4().bytes
        identity = _identities.setdefault(node, fresh)
    return "glarray", x.dtype.str, x.shape, x.strides, x._offset, x.device._index, identity


def _arrays_in(result: Any) -> list[gl.ndarray]:
    if isinstance(result, dict):
        result = list(result.values())
    if isinstance(result, list | tuple):
        return [x for item in result for x in _arrays_in(item)]
    return [result] if isinstance(result, gl.ndarray) else []


def _after_task(key: Any, result: Any, *scheduler: Any) -> None:
    """For the local schedulers, which do not measure results as a worker does."""
    if arrays := _arrays_in(result):
        gl.evaluate(*arrays)


def _create(name: str, template: str, *arguments: Any, **options: Any) -> Any:
    if options.get(template) is None:
        options[template] = gl.zeros(())
    return getattr(array_creation_dispatch.dispatch("numpy"), name)(*arguments, **options)


class Backend(ArrayBackendEntrypoint):  # type: ignore[misc]
    """What `dask.config.set({"array.backend": "glarray"})` selects."""

    ones = staticmethod(partial(_create, "ones", "meta"))
    zeros = staticmethod(partial(_create, "zeros", "meta"))
    empty = staticmethod(partial(_create, "empty", "meta"))
    full = staticmethod(partial(_create, "full", "meta"))
    arange = staticmethod(partial(_create, "arange", "like"))

    @classmethod
    def to_backend_dispatch(cls) -> Any:
        return gl.asarray

    @classmethod
    def to_backend(cls, data: Any, **options: Any) -> Any:
        if isinstance(data._meta, gl.ndarray):
            return data
        return data.map_blocks(gl.asarray, **options)

    @property
    def RandomState(self) -> Any:
        return gl.random.RandomState

    @property
    def default_bit_generator(self) -> Any:
        raise NotImplementedError(
            "Dask's Generator needs NumPy's bit generators; "
            "use dask.array.random.RandomState(seed) with the glarray backend"
        )


da.register_chunk_type(gl.ndarray)
dispatch.concatenate_lookup.register(gl.ndarray, gl.concatenate)
dispatch.tensordot_lookup.register(gl.ndarray, gl.tensordot)
dispatch.einsum_lookup.register(gl.ndarray, gl.einsum)
dispatch.empty_lookup.register(gl.ndarray, gl.empty)
dispatch.to_numpy_dispatch.register(gl.ndarray, gl.asnumpy)
normalize_token.register(gl.ndarray, _token)
Callback(posttask=_after_task).register()
