"""The symbolic index algebra, against working out every point."""

import math
import random

import numpy as np
import pytest

from glarray._schedule.indices import IndexSpace, Role, alone, combine, flatten, unguarded
from tests.graphs import Graph


def values(index, coordinates):
    """An index at every point of the coordinates, in C order."""
    grids = np.indices([coordinate.number for coordinate in coordinates])

    def of_variable(variable):
        if variable.role is Role.COORDINATE:
            return grids[coordinates.index(variable)]
        argument = of_index(variable.argument)
        if variable.role is Role.INSIDE:
            return argument
        assert argument.min() >= 0, "shaders divide unsigned numbers"
        if variable.role is Role.WRAPPED:
            assert argument.max() < 2 * variable.number
        return divmod(argument, variable.number)[variable.role is not Role.QUOTIENT]

    def of_index(index):
        start = np.full(grids.shape[1:], index.constant)
        return sum((factor * of_variable(variable) for variable, factor in index.terms), start)

    return of_index(index).ravel()


def loop_over(shape):
    space = IndexSpace()
    coordinates = [space.coordinate(extent) for extent in shape]
    return space, coordinates, flatten(coordinates)


def random_view(rng, size):
    """A function that reshapes a vector, permutes its axes and slices them."""
    shape = []
    for _ in range(2):
        shape.append(rng.choice([n for n in range(1, size + 1) if size % n == 0]))
        size //= shape[-1]
    shape.append(size)
    axes = rng.sample(range(3), 3)
    key = tuple(
        rng.choice([np.s_[:], np.s_[::-1], np.s_[::2], np.s_[::-3], np.s_[shape[axis] // 3 :]])
        for axis in axes
    )
    return lambda x: x.reshape(shape).transpose(axes)[key]


def test_views_of_reshaped_views_compose():
    divided = 0
    for seed in range(300):
        rng, want, views = random.Random(seed), np.arange(720), []
        for _ in range(3):
            function = random_view(rng, want.size)
            views.append(Graph().array(want.size).through(function))
            want = function(want).ravel()
        space, coordinates, index = loop_over(views[-1].layout.shape)
        for view in reversed(views):
            index = space.through(index, view.layout).shifted(view.offset)
        np.testing.assert_array_equal(values(index, coordinates), want, f"seed {seed}")
        low, high = index.bounds()
        assert low <= want.min() and want.max() <= high, seed
        divided += any(variable.role is Role.QUOTIENT for variable in space.variables)
    assert 30 < divided < 270, "both ways of dividing have to be tried"


@pytest.mark.parametrize("shape", [(24,), (2, 12), (3, 1, 8), (2, 3, 4), (1, 24, 1)])
def test_digits_are_numpys_unravelled_index(shape):
    space, coordinates, index = loop_over((4, 6))
    digits = [values(digit, coordinates) for digit in space.digits(index, shape)]
    np.testing.assert_array_equal(digits, np.unravel_index(np.arange(math.prod(shape)), shape))


def test_a_transpose_of_a_transpose_is_seen_to_be_the_same_read():
    space, coordinates, index = loop_over((5, 7))
    there, back = (Graph().array(*shape).through(np.transpose) for shape in [(7, 5), (5, 7)])
    assert space.through(space.through(index, there.layout), back.layout) == index
    assert space.variables == coordinates


def test_equal_divisions_share_their_variables():
    space, _, index = loop_over((35,))
    assert space.digits(index, (5, 7)) == space.digits(index, (5, 7))
    assert len(space.variables) == 3


def test_terms_that_cancel_are_dropped():
    _, (i, j), index = loop_over((5, 7))
    assert combine([index, alone(i)], [1, -7]) == alone(j)


@pytest.mark.parametrize("shift", range(12))
def test_wrapping_is_a_remainder(shift):
    space, coordinates, index = loop_over((4,))
    wrapped = space.wrapped(index.shifted(shift), 8)
    np.testing.assert_array_equal(values(wrapped, coordinates), (np.arange(4) + shift) % 8)
    assert (len(space.variables) > 1) == (shift < 8 < shift + 4)


@pytest.mark.parametrize("extent", [1, 3, 20])
def test_a_guard_holds_exactly_where_the_index_is_inside(extent):
    for shift in range(-10, 25):
        space, coordinates, index = loop_over((8,))
        known, (tested, count) = space.guarded(index.shifted(shift), extent)
        want, got = np.arange(8) + shift, values(tested, coordinates)
        inside = (want >= 0) & (want < extent)
        np.testing.assert_array_equal((got >= 0) & (got < count), inside)
        np.testing.assert_array_equal(values(unguarded(known), coordinates)[inside], want[inside])
