"""Small transfers, through a ring of mapped host memory and the queue of commands.

An upload then waits for nothing, and needs no change of context of its own.
"""

import ctypes
from collections import deque
from typing import Any

import numpy as np

from glarray._gl.functions import Functions
from glarray._gl.signals import Command, at_once
from glarray._gl.staging import mapped_buffer

SMALL_BYTES = 64 << 10
_RING_BYTES = 64 * SMALL_BYTES
_ALIGNMENT = 64


class Ring:
    """It is made with the context current."""

    def __init__(self, context: Any, functions: Functions, queue: deque[Command]) -> None:
        name, self._address = mapped_buffer(functions, _RING_BYTES + SMALL_BYTES)
        # One call of moderngl's is 3 microseconds quicker than the same three through ctypes.
        self._buffer = context.external_buffer(name, _RING_BYTES + SMALL_BYTES).mglo
        self._copy = context.mglo.copy_buffer
        self._finish: Command = (functions.Finish,)
        landing = (ctypes.c_uint8 * SMALL_BYTES).from_address(self._address + _RING_BYTES)
        self._landing = memoryview(landing).cast("B")
        self._queue = queue
        self._position = 0

    def write(self, target: Any, data: bytes) -> None:
        """Queue an upload to the start of a moderngl buffer."""
        nbytes = len(data)
        # Nothing is called from here on, so no signal handler gets the same place.
        if self._position + nbytes > _RING_BYTES:
            self._queue += (self._finish,)
            self._position = 0
        place = self._position
        self._position += nbytes + -nbytes % _ALIGNMENT
        self._queue += (
            (ctypes.memmove, self._address + place, data, nbytes),
            (self._copy, target.mglo, self._buffer, nbytes, place, 0),
        )

    def read(self, source: Any, start: int, into: np.ndarray) -> None:
        """The context is current. Reads go through the place after the ring."""
        at_once(
            (
                (self._copy, self._buffer, source.mglo, into.size, start, _RING_BYTES),
                self._finish,
                (into.data.__setitem__, slice(None), self._landing[: into.size]),
            )
        )
