"""Recording the primitives that read: constants, iota, casts, gathers, rolls and overlays.

Arguments are already valid here. Every function returns an array with a new storage.
"""

from collections.abc import Hashable, Sequence
from operator import attrgetter
from typing import Any

from glarray._array import views
from glarray._array.core import SCALAR, array_of, ndarray
from glarray._engine.device import Device
from glarray._engine.flush import record
from glarray._graph import layout as layouts
from glarray._graph.dtypes import UINT32, DType, words_of
from glarray._graph.layout import Layout, Shape, dense
from glarray._graph.node import Form, Kind, Node, Storage, constant_form, form_of

_LAYOUT, _OFFSET, _NODE = map(attrgetter, ("_layout", "_offset", "_storage.node"))


def whole(node: Node, layout: Layout | None = None) -> ndarray:
    return array_of(Storage(node), layout or node.form.result)


def as_scalar(x: ndarray) -> ndarray:
    """Mark a new result as the scalar that NumPy would return, if it has no axes."""
    if not x.shape:
        x._access = SCALAR
    return x


def constant(value: Any, dtype: DType, shape: Shape, device: Device) -> ndarray:
    return whole(Node(constant_form(dense(device, dtype, shape)), words_of(value, dtype)))


def iota(count: int, device: Device) -> ndarray:
    """0, 1, 2, ... as uint32."""
    if not count:
        return constant(0, UINT32, (0,), device)
    return whole(Node(form_of(Kind.IOTA, "iota", dense(device, UINT32, (count,)))))


def derive(
    kind: Kind, name: str, result: Layout, operands: Sequence[ndarray], detail: Hashable = None
) -> Node:
    form = form_of(kind, name, result, tuple(map(_LAYOUT, operands)), detail)
    if not result.size:
        return Node(constant_form(result), words_of(0, result.dtype))
    offsets = tuple(map(_OFFSET, operands))
    return record(form, tuple(map(_NODE, operands)), offsets if any(offsets) else ())


def derive_from(form: Form, x: ndarray) -> ndarray:
    """`derive` for a form with one operand that the caller has kept."""
    node = record(form, (x._storage.node,), (x._offset,) if x._offset else ())
    return array_of(Storage(node), form.result)


def is_whole(x: ndarray, node: Node) -> bool:
    """Whether an array is all of a node, in order."""
    layout, held = x._layout, node.form.result
    return layout.contiguous and layout.size == held.size and layout.dtype == held.dtype


def cast(x: ndarray, dtype: DType) -> ndarray:
    """A C-ordered copy. Nodes never change, so the copy of a whole one is that node."""
    layout, node = x._layout, x._storage.node
    result = dense(layout.device, dtype, layout.shape)
    if dtype == layout.dtype and is_whole(x, node):
        return whole(node, result)
    return whole(derive(Kind.MAP, "copy", result, [x], (dtype,)))


def copied(x: ndarray) -> ndarray:
    return cast(x, x.dtype)


def reshaped(x: ndarray, shape: Shape) -> ndarray:
    """A view if strides can describe it, else a copy."""
    layout = layouts.reshape(x._layout, shape)
    return reshaped(copied(x), shape) if layout is None else views.view(x, layout, x._offset)


def is_reachable(x: ndarray) -> bool:
    """Whether one binding holds all of the array's storage, as addresses from data require."""
    return x.device.limits.binds(x._storage.node.form.result.nbytes)


def check_reachable(x: ndarray) -> None:
    x.device.limits.check_reach(x._storage.node.form.result.nbytes)


def gather(source: ndarray, distances: ndarray) -> ndarray:
    """For each element of `source`, the one that lies that many elements further in its storage."""
    result = dense(source.device, source.dtype, source.shape)
    check_reachable(source)
    operands = source, views.broadcast(distances, source.shape)
    return whole(derive(Kind.GATHER, "gather", result, operands))


def rolled(x: ndarray, shifts: Shape) -> ndarray:
    """Each shift lies in the range of its axis."""
    if not any(shifts):
        return copied(x)
    return whole(derive(Kind.ROLL, "roll", dense(x.device, x.dtype, x.shape), [x], shifts))


def overlay(background: ndarray, value: ndarray, starts: Shape) -> ndarray:
    """`background` with the box that begins at `starts` replaced by `value`, cast to its dtype."""
    if not value.size:
        return copied(background)
    if value.shape == background.shape:
        return cast(value, background.dtype)
    result = dense(background.device, background.dtype, background.shape)
    return whole(derive(Kind.OVERLAY, "overlay", result, [background, value], starts))
