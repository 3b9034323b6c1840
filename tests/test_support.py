"""The comparisons that the other tests rely on can fail."""

import numpy as np
import pytest

import glarray as gl
from tests.extremes import call, compare
from tests.support import check


def test_an_error_on_both_sides_has_to_be_stated():
    with pytest.raises(ValueError, match="negative"):
        check(lambda xp: xp.zeros(-1))
    check(lambda xp: xp.zeros(-1), raises=ValueError)


@pytest.mark.parametrize("refusing", [np, gl], ids=["numpy", "glarray"])
def test_a_stated_error_has_to_come_on_both_sides(refusing):
    with pytest.raises(pytest.fail.Exception, match="DID NOT RAISE"):
        check(lambda xp: xp.zeros(-1 if xp is refusing else 1), raises=ValueError)


@pytest.mark.parametrize(
    ("ours", "theirs"), [(1, 1 + 1e-12), (np.nan, 1), (1, np.nan), (1e308, np.inf), (np.inf, 1e308)]
)
def test_extremes_tells_values_apart(ours, theirs):
    row = call("", lambda xp: xp.full(2, ours if xp is gl else theirs, float), ulps=8)
    with pytest.raises(AssertionError):
        compare(row, [])
