"""Whether anything still needs a node, which is read from its reference count.

Each edge of the graph and each cell is exactly one reference. Any beyond those that a caller can
account for come from an array, a pending node, or a thread in the middle of an operation. So a
stray reference can only keep a value that could have been dropped, and recording pays nothing.
"""

from collections.abc import Iterable, Iterator
from operator import gt
from sys import getrefcount
from typing import Any

from glarray._graph.node import Node

LISTED = next(map(getrefcount, [Node()]))
"""The count of an object that one list holds, and nothing else."""
_PASSED = LISTED - 1  # the reference that a call holds to its argument

count_references = getrefcount
ONE_EDGE_AND_A_VARIABLE = 2 + _PASSED
"""What `count_references(inputs[n])` gives, where a call of a function here would be too dear."""


def are_live(nodes: list[Node], explained: Iterable[int]) -> bytes:
    """For each node, whether its count is above the one explained: `LISTED` plus known edges."""
    return bytes(map(gt, map(getrefcount, nodes), explained))


def have_one_use(nodes: list[Node], uses: dict[Node, int]) -> list[bool]:
    """For each node, whether one edge refers to it, and nothing else but these two containers."""
    counts = list(map(getrefcount, nodes))
    return [count == LISTED + 2 and uses[node] == 1 for count, node in zip(counts, nodes)]  # noqa: B905


def references_to_first(holder: tuple[Any, ...]) -> int:
    """How many references there are to the node that a tuple starts with, the tuple's included."""
    return getrefcount(holder[0]) - _PASSED


def are_listed_and_held_once(nodes: list[Node]) -> Iterator[bool]:
    """For each node, whether the list and one other reference are all. C does this on demand."""
    return map((LISTED + 1).__eq__, map(getrefcount, nodes))


def is_sole_holder(holder: object, attribute: str) -> bool:
    """Whether nothing but this attribute refers to its value."""
    return next(map(getrefcount, [getattr(holder, attribute)])) == LISTED + 1
