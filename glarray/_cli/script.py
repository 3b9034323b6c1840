"""Run an unchanged NumPy script, with glarray in place of the NumPy that it imports."""

import builtins
import functools
import importlib
import runpy
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import glarray
from glarray._binding import fallback

_COUNTERPARTS = "fft lib lib.stride_tricks linalg testing".split()


def run(command: list[str]) -> int:
    script = Path(command[0])
    if not script.is_file():
        print(f"glarray: cannot open the script {command[0]!r}", file=sys.stderr)
        return 2
    sys.argv = command
    sys.path[0] = str(script.resolve().parent)
    for path in _COUNTERPARTS:
        missing = functools.partial(fallback.missing_attribute, _module("numpy", path))
        vars(_module("glarray", path)).setdefault("__getattr__", missing)
    # Only the script gets these built-ins, so the libraries that it imports keep the real NumPy.
    swapped = {"__builtins__": vars(builtins) | {"__import__": _import}}
    fallback.host_fallback(True)
    try:
        runpy.run_path(command[0], swapped, "__main__")
    finally:
        print(_summary(), file=sys.stderr)
    return 0


def _module(package: str, path: str) -> ModuleType:
    return importlib.import_module(f"{package}.{path}")


def _import(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> Any:
    theirs = builtins.__import__(name, globals, locals, fromlist, level)
    package, *path = name.split(".")
    if level or package != "numpy" or any(part.startswith("_") for part in path):
        return theirs
    if not fromlist:
        return glarray
    ours = functools.reduce(getattr, path, glarray)
    if "*" not in fromlist:
        return ours
    # A star takes NumPy's list of names, most of which the script will never use.
    present = dir(ours)
    return SimpleNamespace(
        **{
            key: getattr(ours, key)
            if key in present
            else fallback.stand_in(f"{name}.{key}", getattr(theirs, key))
            for key in getattr(theirs, "__all__", vars(theirs))
        }
    )


def _summary() -> str:
    if not fallback.uses:
        return "glarray: no NumPy function fell back to the host."
    rows = (f"{count:>8,}  {name}" for name, count in fallback.uses.most_common())
    return "\n".join(["glarray: these ran on the host, so many times:", *rows])
