"""Nodes: immutable values, computed or still to be computed."""

from collections.abc import Hashable
from enum import IntEnum, auto
from functools import lru_cache
from typing import Any, NamedTuple

from glarray._graph.dtypes import DType
from glarray._graph.layout import CACHE_SIZE, Layout


class Kind(IntEnum):
    """The primitives. Each comment gives the operands, then the form's `detail`."""

    STORED = auto()  # none; the node's data is a buffer
    CONSTANT = auto()  # none; the node's bits are its one value
    IOTA = auto()  # none; each element is its own flat position, as uint32
    MAP = auto()  # the op's arguments; the dtypes that the op takes them in
    REDUCE = auto()  # a value with the reduced axes last; a `Reduction`
    GATHER = auto()  # a source and int32 distances to add to its addresses
    ROLL = auto()  # a value; its shift along each axis
    OVERLAY = auto()  # a background and a smaller value laid over it; where that value starts
    UPDATE = auto()  # a view of the old value and what replaces it
    SCATTER = auto()  # as UPDATE, then int32 distances; one that leaves the array writes nothing
    TUNED = auto()  # the arrays of a hand-written kernel; a `Tuned`


class Reduction(NamedTuple):
    """How a REDUCE node walks its operand."""

    rank: int
    """The number of reduced axes."""
    dtype: DType
    """The dtype in which elements are combined."""
    span: int
    """Elements for each result. If the axes hold more, the result gains an axis of parts."""
    team: int
    """Invocations that share each result. The parts are the first axis if 1, else the last."""


class TunedSpec(NamedTuple):
    """A hand-written compute kernel. Its parameters are zero, its first group, the one after its
    last, each input's offset, and then the named ones."""

    routine: str
    input_types: tuple[str, ...]
    result_type: str
    updates: bool
    """Whether the result starts as a copy of the node's first operand, which is then no input."""
    parameters: tuple[str, ...]
    defines: tuple[tuple[str, int | str], ...]
    group_size: int


class Tuned(NamedTuple):
    spec: TunedSpec
    parameters: tuple[int, ...]
    groups: int
    effort: float
    """The instructions that all groups run together, roughly."""


def check_same_device(operation: str, a: Layout, b: Layout) -> None:
    if a.device is not b.device:
        raise ValueError(
            f"{operation} got arrays on two devices, {a.device} and {b.device}; "
            "move one with to_device"
        )


class Form:
    """All of a node but its inputs, offsets and data. Like layouts, forms hash by identity."""

    __slots__ = ("detail", "immediate", "kind", "name", "operands", "result")

    def __init__(
        self,
        kind: Kind,
        name: str,
        result: Layout,
        operands: tuple[Layout, ...],
        detail: Any,
        immediate: int | None = None,
    ) -> None:
        for operand in operands:
            check_same_device(name, operand, result)
        self.kind = kind
        self.name = name
        self.result = result
        self.operands = operands
        self.detail = detail
        self.immediate = immediate
        """The operand, if any, that is no input but a scalar whose bits the node itself holds."""


@lru_cache(CACHE_SIZE)
def form_of(
    kind: Kind,
    name: str,
    result: Layout,
    operands: tuple[Layout, ...] = (),
    detail: Hashable = None,
    immediate: int | None = None,
) -> Form:
    return Form(kind, name, result, operands, detail, immediate)


@lru_cache(CACHE_SIZE)
def stored_form(layout: Layout) -> Form:
    return Form(Kind.STORED, "stored", layout, (), None)


@lru_cache(CACHE_SIZE)
def constant_form(layout: Layout) -> Form:
    return Form(Kind.CONSTANT, "constant", layout, (), None)


class Node:
    """A flat run of values. Edge `i` views `inputs[i]` by `form.operands[i]` and `offsets[i]`.

    `offsets` is empty when all are zero. `serial` is the order of recording, and 0 for a node
    that never had inputs.
    """

    __slots__ = ("__weakref__", "bits", "data", "form", "inputs", "offsets", "serial")

    form: Form
    data: Any
    """The buffer of a stored node."""
    bits: bytes
    """The value of a constant, or of an immediate operand."""
    inputs: tuple["Node", ...]
    offsets: tuple[int, ...]
    serial: int


class Storage:
    """The mutable cell that all aliases of an array share."""

    __slots__ = ("node",)

    node: Node


# Every operation makes one of each, and an `__init__` would more than double the cost of that.
def leaf(form: Form, data: Any = None) -> Node:
    """A node with no inputs."""
    node = Node()
    node.form = form
    node.data = data
    node.inputs = node.offsets = ()
    node.serial = 0
    return node


def constant_node(form: Form, bits: bytes) -> Node:
    node = leaf(form)
    node.bits = bits
    return node


def cell_of(node: Node) -> Storage:
    cell = Storage()
    cell.node = node
    return cell
