"""Asking for an array's shape, and changing it."""

import math

from glarray._array import convert, primitives, views
from glarray._array.core import ndarray
from glarray._graph import layout as layouts
from glarray._graph.layout import Shape
from glarray._routines.arguments import (
    ArrayLike,
    Axes,
    ShapeLike,
    as_axes,
    as_integers,
    described,
    is_fortran,
)


def ndim(a: ArrayLike) -> int:
    """The number of axes."""
    return described(a).ndim


def shape(a: ArrayLike) -> Shape:
    """The length of each axis."""
    return described(a).shape


def size(a: ArrayLike, axis: Axes | None = None) -> int:
    """The number of elements, in all or along some axes."""
    extents = shape(a)
    return math.prod(extents[position] for position in as_axes(axis, len(extents)))


def reshape(
    a: ArrayLike, /, shape: ShapeLike, order: str | None = "C", *, copy: bool | None = None
) -> ndarray:
    """The elements of `a`, read and placed in `order`, in another shape. One extent may be -1."""
    x, given = convert.as_array(a), as_integers(shape)
    if order in ("K", "k"):
        raise ValueError("order 'K' is not permitted for reshaping")
    if is_fortran(order, x):
        return reshape(x.T, given[::-1], copy=copy).T
    if sum(extent < 0 for extent in given) > 1:
        raise ValueError("can only specify one unknown dimension")
    known = math.prod(extent for extent in given if extent >= 0)
    extents = tuple(x.size // known if extent < 0 and known else extent for extent in given)
    if math.prod(extents) != x.size or min(extents, default=0) < 0:
        raise ValueError(f"cannot reshape array of size {x.size} into shape {given}")
    if copy is False and layouts.reshape(x._layout, extents) is None:
        raise ValueError("Unable to avoid creating a copy while reshaping.")
    return primitives.reshaped(primitives.copied(x) if copy else x, extents)


def ravel(a: ArrayLike, order: str | None = "C") -> ndarray:
    """The elements as a contiguous vector, which is a view if they lie in that order already."""
    x = convert.as_array(a)
    if is_fortran(order, x):
        x = x.T
    elif order in ("K", "k"):
        x = views.transposed(x, _outermost_first(x))
    return primitives.reshaped(x if x._layout.contiguous else primitives.copied(x), (x.size,))


def _outermost_first(x: ndarray) -> list[int]:
    """The axes by falling stride, as NumPy sorts them: a broadcast one is never compared."""
    steps = [abs(stride) * (n > 1) for n, stride in zip(x.shape, x._layout.strides, strict=True)]
    order: list[int] = []
    for axis in reversed(range(x.ndim)):
        outer = [n for n, other in enumerate(order, 1) if steps[other] > steps[axis] > 0]
        order.insert(max(outer, default=0), axis)
    return order
