"""Small transfers, through a ring of mapped host memory and the queue of commands.

An upload then waits for nothing, and needs no change of context of its own.
"""

import ctypes
from collections import deque

import numpy as np

from glarray._gl import functions as gl
from glarray._gl.signals import Command, at_once
from glarray._gl.staging import mapped_buffer

SMALL_BYTES = 64 << 10
_RING_BYTES = 64 * SMALL_BYTES
_ALIGNMENT = 64


class Ring:
    """It is made with the context current."""

    def __init__(self, functions: gl.Functions, queue: deque[Command]) -> None:
        self._name, self._address = mapped_buffer(functions, _RING_BYTES + SMALL_BYTES)
        self._bind, self._copy = functions.BindBuffer, functions.CopyBufferSubData
        self._finish: Command = (functions.Finish,)
        landing = (ctypes.c_uint8 * SMALL_BYTES).from_address(self._address + _RING_BYTES)
        self._landing = memoryview(landing).cast("B")
        self._queue = queue
        self._position = 0

    def write(self, target: int, data: bytes) -> None:
        """Queue an upload to the start of a buffer."""
        nbytes = len(data)
        # Nothing is called from here on, so no signal handler gets the same place.
        if self._position + nbytes > _RING_BYTES:
            self._queue += (self._finish,)
            self._position = 0
        place = self._position
        self._position += nbytes + -nbytes % _ALIGNMENT
        self._queue += (
            (ctypes.memmove, self._address + place, data, nbytes),
            (self._bind, gl.COPY_READ_BUFFER, self._name),
            (self._bind, gl.COPY_WRITE_BUFFER, target),
            (self._copy, gl.COPY_READ_BUFFER, gl.COPY_WRITE_BUFFER, place, 0, nbytes),
        )

    def read(self, source: int, start: int, into: np.ndarray) -> None:
        """The context is current. Reads go through the place after the ring."""
        at_once(
            (
                (self._bind, gl.COPY_READ_BUFFER, source),
                (self._bind, gl.COPY_WRITE_BUFFER, self._name),
                (
                    self._copy,
                    gl.COPY_READ_BUFFER,
                    gl.COPY_WRITE_BUFFER,
                    start,
                    _RING_BYTES,
                    into.size,
                ),
                self._finish,
                (into.data.__setitem__, slice(None), self._landing[: into.size]),
            )
        )
