"""What the cases in `tests/names/signal.py` cannot show."""

import numpy as np
import pytest

import glarray as gl
from glarray._routines import heuristics
from tests.support import assert_same, check, sample


def test_a_convolution_stores_no_products():
    a, v = sample(20000, "int32"), sample(50, "int32")
    assert check(lambda xp, a, v: xp.convolve(a, v), a, v).dispatches <= 2


def test_a_long_convolution_goes_in_blocks(monkeypatch):
    monkeypatch.setattr(heuristics, "CORRELATION_PRODUCTS", 1 << 17)
    check(lambda xp, a, v: xp.convolve(a, v, "same"), sample(1500, "int32"), sample(600, "int32"))


@pytest.mark.parametrize("p", [[0, 1, -3, 2, 0], [1.0, 0, 1], np.float32([2, 1, -1]), [1j, 2]])
def test_roots_download_only_the_companion_matrix(p):
    before = gl.stats()
    found = gl.roots(p)
    assert (gl.stats() - before).downloads == 1
    assert_same(found, np.roots(p), atol=1e-6)


def test_the_characteristic_polynomial():
    matrix = sample((4, 4), "float64")
    assert_same(gl.poly(matrix), np.poly(matrix), atol=1e-12)


def test_a_fit_with_too_few_distinct_points_warns():
    with pytest.warns(np.exceptions.RankWarning):
        gl.polyfit(np.arange(30) % 2, sample(30, "float64"), 3)
