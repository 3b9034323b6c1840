"""Whether anything still needs a node, which is read from its reference count.

Each edge of the graph and each cell is exactly one reference. Any beyond those that a caller can
account for come from an array, a pending node, or a thread in the middle of an operation. So a
stray reference can only keep a value that could have been dropped, and recording pays nothing.
"""

from collections.abc import Iterable
from operator import gt
from sys import getrefcount

from glarray._graph.node import Node

LISTED = next(map(getrefcount, [Node()]))
"""The count of an object that one list holds, and nothing else."""


def are_live(nodes: list[Node], explained: Iterable[int]) -> bytes:
    """For each node, whether its count is above the one explained: `LISTED` plus known edges."""
    return bytes(map(gt, map(getrefcount, nodes), explained))


def is_sole_holder(holder: object, attribute: str) -> bool:
    """Whether nothing but this attribute refers to its value."""
    return next(map(getrefcount, [getattr(holder, attribute)])) == LISTED + 1
