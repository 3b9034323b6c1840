"""Running an algorithm slab by slab, when its arrays are more than one kernel can reach."""

from collections.abc import Callable, Iterable, Iterator

from glarray._array import primitives, views, writes
from glarray._array.core import ndarray
from glarray._engine.flush import compute
from glarray._graph.limits import OutOfReach

# A slab is this fraction of a binding, which leaves room for wider intermediate results.
_SLABS_TO_A_BINDING = 8


def across(axes: Iterable[int], function: Callable[[ndarray], ndarray], x: ndarray) -> ndarray:
    """`function(x)`, where the positions along `axes` have nothing to do with each other."""
    try:
        return function(x)
    except OutOfReach:
        long_axes = [axis for axis in axes if x.shape[axis] > 1]
        if not long_axes:
            raise
    axis = long_axes[0]
    parts = (across(long_axes, function, slab) for slab in slabs_of(x, axis))
    return assembled(parts, axis, x.shape[axis])


def slabs_of(x: ndarray, axis: int) -> Iterator[ndarray]:
    """Copies of consecutive slices along an axis, of which there are at least two."""
    limits, extent = x.device.limits, x.shape[axis]
    limits.check_array(x.nbytes)
    fitting = limits.binding_bytes // _SLABS_TO_A_BINDING * extent // x.nbytes
    step = max(min(fitting, extent // 2), 1)
    for start in range(0, extent, step):
        yield primitives.copied(views.sliced(x, axis, start, min(start + step, extent)))


def assembled(parts: Iterable[ndarray], axis: int, extent: int) -> ndarray:
    """The parts end to end. Each is computed before the next is made, so only one takes memory."""
    result, start = None, 0
    for part in parts:
        if result is None:
            shape = (*part.shape[:axis], extent, *part.shape[axis + 1 :])
            result = primitives.constant(0, part.dtype, shape, part.device)
        stop = start + part.shape[axis]
        writes.assign(views.sliced(result, axis, start, stop), part)
        del part  # or it would be stored as well
        compute([result._storage.node])
        start = stop
    assert result is not None
    return result
