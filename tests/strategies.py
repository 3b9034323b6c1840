"""Hypothesis strategies for arrays that are views with all manner of strides."""

from typing import NamedTuple

from hypothesis import strategies as st

from tests.support import DTYPES, sample


class Strided(NamedTuple):
    """Host data, and the way to a view of it that either library can follow."""

    base: object
    axes: tuple
    key: tuple

    def view(self, xp, base):
        return xp.permute_dims(base, self.axes)[self.key]

    @property
    def shape(self):
        return self.base.transpose(self.axes)[self.key].shape


def shapes(max_dims=4, min_side=0, max_side=7, min_dims=0):
    return st.lists(st.integers(min_side, max_side), min_size=min_dims, max_size=max_dims).map(
        tuple
    )


@st.composite
def strided(draw, shape, dtypes=DTYPES):
    """A view with the given shape: transposed, stepped, reversed and offset."""
    shape = draw(shape) if isinstance(shape, st.SearchStrategy) else shape
    key, extents = [], []
    for extent in shape:
        step, start = draw(st.sampled_from([1, 1, -1, 2, -3])), draw(st.integers(0, 2))
        stop = start + extent * abs(step)
        extents.append(stop + 1)
        key.append(slice(start, stop, step) if step > 0 else slice(stop, start, step))
    axes = tuple(draw(st.permutations(range(len(shape)))))
    base_shape = [extents[axes.index(axis)] for axis in range(len(shape))]
    base = sample(base_shape, draw(st.sampled_from(dtypes)), draw(st.integers(0, 9)))
    return Strided(base, axes, (*key, ...))


@st.composite
def broadcastable(draw, shape):
    """A shape that broadcasts to the given one."""
    kept = shape[draw(st.integers(0, len(shape))) :]
    return tuple(draw(st.sampled_from([extent, extent, 1])) for extent in kept)


def axes_of(rank):
    """None, one axis, or a tuple of them."""
    several = st.permutations(range(rank)).flatmap(
        lambda order: st.integers(0, rank).map(lambda count: tuple(order[:count]))
    )
    return st.none() | several | (st.integers(-rank, rank - 1) if rank else st.nothing())
