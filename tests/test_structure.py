"""The layers of the package, and the GLSL library's bookkeeping."""

import ast
import re
from functools import cache
from pathlib import Path

import pytest

import glarray as gl
from glarray._kernels.library import Library, library

PACKAGE = Path(gl.__file__).parent
LAYERS = [
    "_graph",
    "_gl",
    "_kernels",
    "_schedule",
    "_engine",
    "_array",
    "_algorithms",
    "_api",
    "_numpy",
    "_interop",
]
PURE = {"_kernels", "_schedule"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.split(".")


def test_imports_point_down():
    for height, layer in enumerate(LAYERS):
        allowed = set(LAYERS[: height + 1]) - ({"_gl"} if layer in PURE else set())
        for path in (PACKAGE / layer).rglob("*.py"):
            for top, *rest in imports(path):
                assert top != "glarray" or (rest and rest[0] in allowed), (path, rest)
                assert top not in ("moderngl", "ctypes") or layer == "_gl", path


@cache
def reachable(name):
    needs = library().routines[name].needs
    return set(needs).union(*map(reachable, needs))


def test_routines_declare_what_they_use_and_nothing_else():
    routines = library().routines
    words = {n: set(re.findall(r"\w+", re.sub(r"//.*", "", r.source))) for n, r in routines.items()}
    # A routine that is not named after what it defines is a group of constants.
    owners = {name: name for name in routines}
    for name, routine in routines.items():
        if name not in words[name]:
            defined = re.findall(r"(?:#define ([A-Z]\w+)|\b([A-Z]\w+) =)", routine.source)
            owners |= dict.fromkeys(map("".join, defined), name)
    for name, routine in routines.items():
        used = {owners[word] for word in words[name] & owners.keys()} - {name}
        assert set(routine.needs) <= used <= reachable(name), name


def test_linking_sorts_and_leaves_out_the_unused():
    text = "// @routine top\n// @needs base\nT\n// @routine base\nB\n// @routine other\nO\n"
    assert Library([text]).link(["top"]).split() == ["B", "T"]


def test_a_cycle_is_an_error():
    text = "// @routine a\n// @needs b\nA\n// @routine b\n// @needs a\nB\n"
    with pytest.raises(ValueError, match="cycle"):
        Library([text]).link(["a"])
