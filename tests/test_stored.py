"""What a release wrote has to open in every later one. The files in `stored/` never change."""

import pickle
from pathlib import Path

import numpy as np

import glarray as gl
from tests.support import assert_same


def test_format_1():
    stored = pickle.loads((Path(__file__).parent / "stored" / "format_1.pickle").read_bytes())
    assert isinstance(stored["array"], gl.ndarray)
    assert_same(stored["array"], np.arange(6, dtype="int16").reshape(2, 3).T)
    assert hash(stored["scalar"]) == hash(10)
    original = gl.random.default_rng(7)
    original.random(3)
    draws = [rng.integers(0, 1000, 4).tolist() for rng in (stored["generator"], original)]
    assert draws == [[110, 422, 123, 390]] * 2
