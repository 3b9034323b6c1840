"""Logical operations, and testing the truth of whole arrays."""

from glarray._array import convert, host
from glarray._array.core import ndarray
from glarray._array.maps import binary, unary
from glarray._graph.dtypes import BOOL
from glarray._routines.arguments import ArrayLike, Axes
from glarray._routines.reducing import reduction
from glarray._routines.ufuncs.ufunc import ufunc


@ufunc
def logical_and(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """Whether neither is zero."""
    return binary("logical_and", x1, x2)


@ufunc
def logical_or(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """Whether either is not zero."""
    return binary("logical_or", x1, x2)


@ufunc
def logical_xor(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """Whether exactly one is zero."""
    return binary("logical_xor", x1, x2)


@ufunc
def logical_not(x: ArrayLike, /) -> ndarray:
    """Whether `x` is zero."""
    return unary("logical_not", x)


def all(
    a: ArrayLike,
    axis: Axes | None = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> ndarray:
    """Whether no element over the given axes, or over all, is zero."""
    return reduction("all", convert.as_array(a), axis, BOOL, out, keepdims, None, where)


def any(
    a: ArrayLike,
    axis: Axes | None = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> ndarray:
    """Whether any element over the given axes, or over all, is not zero."""
    return reduction("any", convert.as_array(a), axis, BOOL, out, keepdims, None, where)


def holds_everywhere(condition: ndarray) -> bool:
    verdict = all(condition)
    del condition  # a live array would get a buffer of its own
    return host.read_back(verdict)
