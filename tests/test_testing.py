"""`glarray.testing` passes and fails where `numpy.testing` does."""

import numpy as np
import pytest

import glarray as gl

EQUALITIES = [
    "assert_allclose",
    "assert_almost_equal",
    "assert_array_almost_equal",
    "assert_array_almost_equal_nulp",
    "assert_array_equal",
    "assert_array_max_ulp",
    "assert_equal",
]


@pytest.mark.parametrize("name", EQUALITIES)
def test_equalities(name):
    x, assertion = gl.asarray([1.0, 2.0]), getattr(gl.testing, name)
    assertion(x, np.array([1.0, 2.0]))
    with pytest.raises(AssertionError):
        assertion(x, gl.asarray([1.0, 2.1]))


def test_keywords_containers_and_scalars():
    x = gl.asarray([1.0, 2.0])
    gl.testing.assert_allclose(actual=x, desired=[1, 2.1], atol=0.2)
    gl.testing.assert_equal({"x": [x, x[0]]}, {"x": [np.array([1, 2]), 1]})
    gl.testing.assert_approx_equal(x[1], 2 + 1e-9)
    gl.testing.assert_array_less(x, 3)
    with pytest.raises(AssertionError, match="dtypes"):
        gl.testing.assert_array_equal(x, [1, 2], strict=True)
    with gl.testing.assert_raises(AssertionError):
        gl.testing.assert_(x[0] > 1)
