"""What a release wrote has to open in every later one. The files in `stored/` never change."""

import inspect
import pickle
import pickletools
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import glarray as gl
from tests.public_objects import evaluated, expressions
from tests.support import assert_same

STORED = Path(__file__).parent / "stored"
OBJECTS = pickle.loads((STORED / "objects_1.pickle").read_bytes())


def test_format_1():
    stored = pickle.loads((STORED / "format_1.pickle").read_bytes())
    assert isinstance(stored["array"], gl.ndarray)
    assert_same(stored["array"], np.arange(6, dtype="int16").reshape(2, 3).T)
    assert hash(stored["scalar"]) == hash(10)
    original = gl.random.default_rng(7)
    original.random(3)
    draws = [rng.integers(0, 1000, 4).tolist() for rng in (stored["generator"], original)]
    assert draws == [[110, 422, 123, 390]] * 2


def test_every_object_loads_as_that_of_today():
    for expression, data in OBJECTS.items():
        loaded, expected = pickle.loads(data), evaluated(expression)
        assert type(loaded) is type(expected), expression
        if hasattr(expected, "__self__"):  # a bound method
            assert type(loaded.__self__) is type(expected.__self__), expression
            assert loaded.__qualname__ == expected.__qualname__, expression
        elif inspect.isroutine(expected) or isinstance(expected, type | gl.ufunc):
            assert loaded is expected, expression


@pytest.mark.parametrize(
    ("expression", "use"),
    [
        ("gl.mgrid", lambda grid: grid[:2, :3]),
        ("gl.r_", lambda joiner: joiner[:3, 7]),
        ("gl.unique_counts([3, 1, 3])", lambda result: result.counts),
        ("gl.random.RandomState(7).randint", lambda randint: randint(1000, size=4)),
        ("gl.Kernel(VERTEX_SHADER)", lambda kernel: kernel(x=gl.arange(3, dtype="float32"))["y"]),
    ],
)
def test_objects_keep_their_state(expression, use):
    today = evaluated(expression)
    for data in (OBJECTS[expression], pickle.dumps(today)):
        assert_same(use(pickle.loads(data)), np.asarray(use(evaluated(expression))))


def test_old_modules_load_in_a_new_process():
    script = "import pickle, sys; [*map(pickle.loads, pickle.load(sys.stdin.buffer))]"
    stored = [OBJECTS[name] for name in ("gl.linalg.solve", "gl.random.Generator.normal")]
    subprocess.run([sys.executable, "-c", script], input=pickle.dumps(stored), check=True)


def test_new_pickles_name_no_private_module():
    for expression in expressions():
        data = pickle.dumps(evaluated(expression))
        words = [word for _, word, _ in pickletools.genops(data) if isinstance(word, str)]
        assert not [word for word in words if word.startswith("glarray._")], expression
