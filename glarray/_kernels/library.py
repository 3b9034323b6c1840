"""The library of named GLSL routines in `glsl/`.

A routine starts at a line `// @routine name` and runs to the next such line. Lines
`// @needs a b c` name the routines that it calls. `// @routine name_$t for f32 f64` makes one
routine for each type, in which these stand for:

    $t  the type's suffix (f32)          $T  its GLSL type (float)
    $r  its component's suffix           $R  its component's GLSL type
    $F  the literal suffix: `0.1$F` is `0.1` or `0.1lf`
"""

import re
import struct
from collections import ChainMap
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import NamedTuple

from glarray._kernels.types import GLSL_TYPES

_HEADER = re.compile(r"^// @routine (\S+)(?: for (.+))?\n", re.MULTILINE)
_NEEDS = re.compile(r"^// @needs (.+)\n", re.MULTILINE)
_PLACEHOLDER = re.compile(r"\$[tTrRF]")
_DOUBLE_LITERAL = re.compile(r"(?<![\w.])(\d+\.?\d*(?:e[-+]?\d+)?)lf")
_COMPONENTS = {"c64": "f32", "c128": "f64"}


class Routine(NamedTuple):
    needs: tuple[str, ...]
    source: str


class Library:
    def __init__(self, texts: Iterable[str]) -> None:
        self.routines: dict[str, Routine] = {}
        self._linkable: ChainMap[str, Routine] = ChainMap({}, self.routines)
        for text in texts:
            _, *fields = _HEADER.split(text)
            for name, suffixes, body in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
                for suffix in suffixes.split() if suffixes else [None]:
                    self._define(_instantiate(name, suffix), _instantiate(body, suffix))

    def _define(self, name: str, body: str) -> None:
        if name in self.routines:
            raise ValueError(f"the GLSL routine {name} is defined twice")
        needs = tuple(" ".join(_NEEDS.findall(body)).split())
        self.routines[name] = Routine(needs, _NEEDS.sub("", body).strip())

    def add(self, name: str, routine: Routine) -> None:
        """Make a user's routine linkable. It does not become one of `routines`."""
        self._linkable[name] = routine

    def __contains__(self, name: str) -> bool:
        return name in self._linkable

    def link(self, names: Iterable[str]) -> str:
        """These routines and all that they need, each before its callers, and nothing else."""
        needs: dict[str, tuple[str, ...]] = {}
        pending = sorted(names)
        while pending:
            name = pending.pop()
            if name not in self:
                raise LookupError(f"there is no GLSL routine named {name}")
            if name not in needs:
                needs[name] = self._linkable[name].needs
                pending += needs[name]
        try:
            order = list(TopologicalSorter(needs).static_order())
        except CycleError as error:
            cycle = " -> ".join(error.args[1])
            raise ValueError(f"GLSL routines need each other in a cycle: {cycle}") from None
        source = "\n\n".join(self._linkable[name].source for name in order)
        return _DOUBLE_LITERAL.sub(_exact_double, source)


def _exact_double(literal: re.Match[str]) -> str:
    """NVIDIA's compiler reads half of all long decimals one ULP low, so they are given as bits."""
    digits = literal[1]
    if len(digits) <= 12 and Fraction(digits) == float(digits):
        return literal[0]
    low, high = struct.unpack("<II", struct.pack("<d", float(digits)))
    return f"packDouble2x32(uvec2({low:#x}u, {high:#x}u)) /* {digits} */"


def _instantiate(text: str, suffix: str | None) -> str:
    if suffix is None:
        return text
    component = _COMPONENTS.get(suffix, suffix)
    meanings = {
        "$t": suffix,
        "$T": GLSL_TYPES[suffix],
        "$r": component,
        "$R": GLSL_TYPES[component],
        "$F": "lf" if component == "f64" else "",
    }
    return _PLACEHOLDER.sub(lambda match: meanings[match[0]], text)


@cache
def library() -> Library:
    paths = sorted(Path(__file__).with_name("glsl").glob("*.glsl"))
    return Library(path.read_text("utf-8") for path in paths)
