"""What `help` shows of each public name: its parameters, its result, and examples that run."""

import doctest
import inspect
import re
from importlib import import_module

import pytest

import glarray as gl
from tests.public_objects import MODULES


def is_ours(value):
    """NumPy's own objects, and wrappers that show their docstrings, are not."""
    return str(getattr(inspect.unwrap(value), "__module__", "")).startswith("glarray")


def public_objects():
    for module in (gl, *(import_module(f"glarray.{name}") for name in MODULES)):
        for name in sorted(module.__all__):
            value = getattr(module, name)
            if not is_ours(value):
                continue
            path = f"{module.__name__}.{name}".removeprefix("glarray.")
            yield path, value
            if inspect.isclass(value):
                for member, method in inspect.getmembers(value, inspect.isroutine):
                    if not member.startswith("_") and is_ours(method):
                        yield f"{path}.{member}", method


PUBLIC = dict(public_objects())
# Users are given instances of these classes, and do not call them.
NOT_CALLED = {"Device", "DeviceError", "ufunc"}


def sections(docstring):
    _, *rest = re.split(r"^(\w[\w ]*)\n-{3,}\n", docstring, flags=re.MULTILINE)
    return list(zip(rest[::2], rest[1::2], strict=True))


def described_parameters(docstring):
    """The names that head an entry, such as `x1, x2 : array_like` or `*args`."""
    text = "".join(body for title, body in sections(docstring) if title.endswith("Parameters"))
    return set(re.findall(r"\w+", " ".join(re.findall(r"^[*\w][^:\n]*", text, re.MULTILINE))))


@pytest.mark.parametrize("name", PUBLIC)
def test_docstring(name):
    value = PUBLIC[name]
    docstring = inspect.getdoc(value)
    assert docstring
    if callable(value) and name not in NOT_CALLED:
        signature = inspect.signature(value)
        assert set(signature.parameters) - {"self"} - described_parameters(docstring) == set()
        if not inspect.isclass(value) and signature.return_annotation not in (None, "None"):
            assert {"Returns", "Yields"} & dict(sections(docstring)).keys()
    examples = doctest.DocTestParser().get_doctest(docstring, {"np": gl}, name, None, 0)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE)
    report = []
    assert not runner.run(examples, out=report.append).failed, "".join(report)
