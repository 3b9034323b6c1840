"""Large transfers by way of mapped host memory, which the GPU copies at the full speed of the bus.

Slots are used in turn, so the GPU fills or drains one while the host copies another.
"""

import ctypes

import numpy as np

from glarray._gl import functions as gl
from glarray._gl.signals import at_once

_SLOT_BYTES = 4 << 20
_SLOTS = 4
_FOREVER = 2**63

_Place = tuple[int, int]  # a buffer's name, and an offset into it


def mapped_buffer(functions: gl.Functions, size: int) -> tuple[int, int]:
    """The name and the address of a new buffer in host memory that the GPU can reach."""
    name = functions.generate("Buffers")
    access = gl.MAP_READ | gl.MAP_WRITE | gl.MAP_PERSISTENT | gl.MAP_COHERENT
    functions.BindBuffer(gl.COPY_WRITE_BUFFER, name)
    functions.BufferStorage(gl.COPY_WRITE_BUFFER, size, None, access | gl.CLIENT_STORAGE)
    address = functions.MapBufferRange(gl.COPY_WRITE_BUFFER, 0, size, access)
    if not address:
        raise MemoryError(f"the driver cannot map {size:,} bytes for transfers")
    return name, address


class Staging:
    def __init__(self, functions: gl.Functions) -> None:
        self._gl = functions
        self._fences: list[int | None] = [None] * _SLOTS
        size = _SLOTS * _SLOT_BYTES
        self._name, address = mapped_buffer(functions, size)
        memory = (ctypes.c_uint8 * size).from_address(address)
        self._slots = np.ctypeslib.as_array(memory).reshape(_SLOTS, _SLOT_BYTES)

    def write(self, target: int, data: np.ndarray) -> None:
        for turn, start in enumerate(range(0, data.size, _SLOT_BYTES)):
            slot, part = turn % _SLOTS, data[start : start + _SLOT_BYTES]
            self._wait(slot)
            self._slots[slot, : part.size] = part
            self._copy(slot, (self._name, slot * _SLOT_BYTES), (target, start), part.size)

    def read(self, source: int, first: int, into: np.ndarray) -> None:
        parts = [into[start : start + _SLOT_BYTES] for start in range(0, into.size, _SLOT_BYTES)]
        slots = min(_SLOTS, len(parts))
        for turn in range(len(parts) + slots):
            slot = turn % slots
            self._wait(slot)
            if turn >= slots:
                part = parts[turn - slots]
                part[:] = self._slots[slot, : part.size]
            if turn < len(parts):
                origin = source, first + turn * _SLOT_BYTES
                self._copy(slot, origin, (self._name, slot * _SLOT_BYTES), parts[turn].size)

    def _copy(self, slot: int, source: _Place, target: _Place, nbytes: int) -> None:
        bindings = gl.COPY_READ_BUFFER, gl.COPY_WRITE_BUFFER
        at_once(
            [
                (self._gl.BindBuffer, gl.COPY_READ_BUFFER, source[0]),
                (self._gl.BindBuffer, gl.COPY_WRITE_BUFFER, target[0]),
                (self._gl.CopyBufferSubData, *bindings, source[1], target[1], nbytes),
            ]
        )
        self._fences[slot] = self._gl.FenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)

    def _wait(self, slot: int) -> None:
        if fence := self._fences[slot]:
            self._gl.ClientWaitSync(fence, gl.SYNC_FLUSH_COMMANDS, _FOREVER)
            self._fences[slot] = None
            self._gl.DeleteSync(fence)
