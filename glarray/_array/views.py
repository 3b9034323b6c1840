"""Views: other ways to see the same storage. None of this records anything."""

from collections.abc import Iterable, Sequence

from glarray._array.core import READ_ONLY, SCALAR, WRITABLE, ndarray
from glarray._graph import layout as layouts
from glarray._graph.dtypes import DType
from glarray._graph.layout import Layout, Shape
from glarray._graph.node import cell_of

_allocate = object.__new__


def view(x: ndarray, layout: Layout, offset: int, read_only: bool = False) -> ndarray:
    storage, access = x._storage, x._access
    if access == SCALAR:  # a scalar never changes, so a view of it gets a cell of its own
        storage, access = cell_of(storage.node), WRITABLE if layout.shape else SCALAR
    array = _allocate(ndarray)  # as `array_of` does, which would be a third of the time
    array._storage = storage
    array._layout = layout
    array._offset = offset if layout.size else 0
    array._access = READ_ONLY if read_only else access
    return array


def restrided(x: ndarray, shape: Iterable[int], strides: Iterable[int], moved: int = 0) -> ndarray:
    return view(x, x._layout.restrided(shape, strides), x._offset + moved)


def transposed(x: ndarray, axes: Sequence[int]) -> ndarray:
    return view(x, layouts.permute(x._layout, axes), x._offset)


def flipped(x: ndarray, axes: Iterable[int]) -> ndarray:
    layout, moved = layouts.flip(x._layout, axes)
    return view(x, layout, x._offset + moved)


def broadcast(x: ndarray, shape: Shape) -> ndarray:
    return view(x, layouts.broadcast(x._layout, shape), x._offset, read_only=True)


def sliced(x: ndarray, axis: int, start: int, stop: int) -> ndarray:
    shape, strides = list(x.shape), x._layout.strides
    shape[axis] = stop - start
    return restrided(x, shape, strides, start * strides[axis])


def reinterpreted(x: ndarray, dtype: DType) -> ndarray:
    """The same bits as another dtype of the same size."""
    return view(x, layouts.strided(x.device, dtype, x.shape, x._layout.strides), x._offset)


def component(x: ndarray, dtype: DType, position: int) -> ndarray:
    """One of the parts of type `dtype` that each element consists of."""
    parts = x.itemsize // dtype.itemsize
    strides = tuple(stride * parts for stride in x._layout.strides)
    return view(x, layouts.strided(x.device, dtype, x.shape, strides), x._offset * parts + position)
