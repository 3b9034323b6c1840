"""Compiled shaders, kept by their source."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Any

import moderngl

from glarray._gl.counters import counters
from glarray._gl.errors import DeviceError

# A program holds about 0.4 MB of the driver's memory.
_KEPT_PROGRAMS = 512


class Program:
    """A shader whose parameters are `uniform uvec4 u[]`."""

    __slots__ = ("gl", "parameter_bytes", "parameters")

    def __init__(self, gl: Any) -> None:
        self.gl = gl
        self.parameters = gl.get("u", None)
        # The compiler drops unused entries from the end of the array.
        self.parameter_bytes = 16 * self.parameters.array_length if self.parameters else 0

    def set_parameters(self, words: bytearray) -> None:
        if self.parameter_bytes:
            self.parameters.write(words[: self.parameter_bytes])


class Programs:
    """Callers hold the lock and have the context current."""

    def __init__(self, build: Callable[[str], Any]) -> None:
        self._build = build
        self._compiled: OrderedDict[str, Program] = OrderedDict()

    def get(self, source: str) -> Program:
        """The program, which stays valid until the next `trim`."""
        program = self._compiled.get(source)
        if program is None:
            program = self._compiled[source] = self._compile(source)
        else:
            self._compiled.move_to_end(source)
        return program

    def trim(self, keep: int = _KEPT_PROGRAMS) -> None:
        while len(self._compiled) > keep:
            self._compiled.popitem(last=False)[1].gl.release()

    def _compile(self, source: str) -> Program:
        try:
            program = Program(self._build(source))
        except moderngl.Error as error:
            lines = enumerate(source.splitlines(), 1)
            listing = "\n".join(f"{number:4} {line}" for number, line in lines)
            raise DeviceError(f"the driver refused a shader:\n{listing}\n{error}") from None
        counters.compiles += 1
        return program
