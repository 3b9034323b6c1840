"""Python's numbers beside arrays, and the 0-d arrays that stand for NumPy's scalars."""

import numpy as np
import pytest

import glarray as gl
from tests.support import check


@pytest.mark.parametrize("value", [np.nan, (0, np.nan), ((0, 1), (np.nan, 2))], ids=str)
def test_integers_cannot_be_padded_with_nan(value):
    check(lambda xp, x: xp.pad(x, 1, constant_values=value), [[1, 2]], raises=ValueError)


@pytest.mark.parametrize(
    "ordered",
    [
        np.array([1.0, 1e20, 1e30, np.inf]),
        np.array([0, 1, 2**64 - 2, 2**64 - 1], np.uint64),
        np.array([-(2**63), 0, 1, 2**63 - 1]),
    ],
    ids=lambda ordered: ordered.dtype.name,
)
def test_integers_past_64_bits_are_compared_exactly(ordered):
    wide = [-(2**63) - 1, -(2**63), 0.5, 2**64 - 1, 2**64, 10**20 - 1, 10**20, 10**20 + 1, 10**400]

    def program(xp, x):
        pairs = (x, wide), (wide, x), (x, 10**20)
        found = [xp.searchsorted(*pair, side) for pair in pairs for side in ("left", "right")]
        return found, xp.isin(x, wide), xp.isin(wide, x)

    check(program, ordered)


def test_square_of_bools():
    check(lambda xp, x: (x**2, x[0] ** 2, xp.power(x, 2), x**2.0, x**3), [True, False])


@pytest.mark.parametrize("key", [..., (), (...,), True, np.True_], ids=repr)
def test_a_scalar_can_be_assigned_as_a_whole(key):
    x = gl.arange(3.0)
    for scalar in x[1], x[:2].sum(), list(x)[1]:
        before = scalar + 0
        scalar[key] = 7
        assert (float(scalar), float(before)) == (7, 1)
        assert gl.isscalar(scalar)
    assert x.tolist() == [0, 1, 2]


def test_a_scalar_has_no_elements_to_assign():
    check(lambda xp, x: xp.add(x, 1, out=x.sum()), 1.0, raises=TypeError)
    with pytest.raises(TypeError, match="scalar"):
        gl.arange(3).sum()[0] = 1
