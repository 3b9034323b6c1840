"""The array as a Python object."""

import copy
import operator
import pickle

import numpy as np
import pytest

import glarray as gl
from tests.support import assert_same, sample


@pytest.mark.parametrize(
    ("shape", "dtype"),
    [((), "f4"), ((0, 3), "i8"), ((2, 3), "?"), ((5,), "c8"), ((2000,), "f8"), ((40, 2, 50), "u1")],
)
def test_text_is_numpys(shape, dtype):
    host = sample(shape, dtype)
    assert repr(gl.asarray(host)) == repr(host)
    assert str(gl.asarray(host)) == str(host)


def test_printing_a_huge_array_downloads_its_corners_alone(lower_limits):
    x = gl.broadcast_to(gl.arange(1000), (10**6, 1000))
    lower_limits(binding_bytes=1 << 16)
    assert repr(x) == repr(np.broadcast_to(np.arange(1000), (10**6, 1000)))


def test_scalars_convert_and_format():
    total = gl.sum(gl.arange(5))
    assert (int(total), float(total), complex(total), bool(total)) == (10, 10.0, 10 + 0j, True)
    assert list(range(20))[total] == total.item() == 10
    assert f"{total / 3:.2f} {total}" == "3.33 10"
    assert {10: "found"}[total] == "found"


@pytest.mark.parametrize(
    ("convert", "error"),
    [(bool, ValueError), (float, TypeError), (operator.index, TypeError), (hash, TypeError)],
)
def test_arrays_do_not_convert_to_scalars(convert, error):
    with pytest.raises(error):
        convert(gl.arange(3))


def test_attributes():
    host = sample((4, 6), "float16")[::2, ::-1]
    x = gl.asarray(host.base)[::2, ::-1]
    for name in ("shape", "dtype", "ndim", "size", "itemsize", "nbytes", "strides"):
        assert getattr(x, name) == getattr(host, name)
    assert len(x) == 2 and x.item(7) == host.item(7) and x.item(1, 2) == host.item(1, 2)
    assert [row.tolist() for row in x] == host.tolist()
    assert x.device in gl.devices() and x.__array_namespace__() is gl


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_copies_are_independent(duplicate):
    x = gl.arange(6)[::2]
    twin = duplicate(x)
    x += 1
    assert_same(twin, np.arange(6)[::2])


def test_pickles_name_nothing_private_but_their_loader():
    stored = pickle.dumps(gl.arange(3), protocol=0)
    assert stored.startswith(b"cglarray\n_unpickle\n")
    assert stored.count(b"glarray") == 1
