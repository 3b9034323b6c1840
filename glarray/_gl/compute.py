"""The compute back end: arrays are storage buffers, and kernels are compute shaders."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from glarray._gl import functions, gles
from glarray._gl.context import Context, Work
from glarray._gl.errors import DeviceError
from glarray._gl.pool import Buffer
from glarray._gl.programs import Program
from glarray._gl.ring import SMALL_BYTES, Ring
from glarray._gl.signals import Command, uninterrupted
from glarray._gl.staging import Staging
from glarray._gl.window_system import WindowSystem
from glarray._graph.limits import RANGE_ALIGNMENT, Limits

_STORAGE_AND_TRANSFER_BARRIER = 0x2000 | 0x200
# Addresses within a binding are 32 bits wide, and count bytes for the narrowest dtypes.
_LARGEST_BINDING = 2**31 - RANGE_ALIGNMENT
# Mesa 22 crashes on a buffer of about 3 GiB.
_LARGEST_SOFTWARE_BUFFER = 2**31 - 2**25
_LARGEST_BUFFER = 2**40
_TRANSFER_BYTES = 1 << 30


class ComputeContext(Context):
    backend = "compute"

    def __init__(self, system: WindowSystem, gl: Any) -> None:
        super().__init__(system, gl)
        if gles.is_es(gl):
            gles.add_compute_limits(gl, self._functions)
        info = gl.info
        buffers = min(
            info["GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS"],
            info["GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS"],
        )
        largest = _LARGEST_SOFTWARE_BUFFER if self.software else _LARGEST_BUFFER
        self.limits = Limits(
            array_bytes=self.memory_bytes or largest,
            binding_bytes=min(info["GL_MAX_SHADER_STORAGE_BLOCK_SIZE"] % 2**32, _LARGEST_BINDING),
            buffers=buffers,
            outputs=buffers,
            groups=min(info["GL_MAX_COMPUTE_WORK_GROUP_COUNT"]),
            parameters=self._parameter_limit(functions.MAX_COMPUTE_UNIFORM_COMPONENTS),
            shared_bytes=self._functions.integer(functions.MAX_COMPUTE_SHARED_MEMORY_SIZE),
            cooperative=True,
            software=self.software,
            integrated=self.kind == "integrated",
            invocations=min(
                info["GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS"],
                info["GL_MAX_COMPUTE_WORK_GROUP_SIZE"][0],
            ),
        )
        self._maps = bool({"GL_ARB_buffer_storage", "GL_EXT_buffer_storage"} & self.extensions)
        self._stages = self._maps and not self.software
        self._ring: Ring | None = None
        self._barrier = gl.mglo.memory_barrier, _STORAGE_AND_TRANSFER_BARRIER, False
        self._stagings: list[Staging] = []

    def _staged(self, transfer: Callable[..., None], *arguments: Any) -> None:
        # A signal handler that transfers in the middle of a transfer needs slots of its own.
        staging = (
            self._stagings.pop() if self._stagings else uninterrupted(Staging, self._functions)
        )
        try:
            transfer(staging, *arguments)
        finally:
            self._stagings.append(staging)

    def _new_ring(self) -> Ring:
        self._ring = self._ring or Ring(self._gl, self._functions, self.queue)
        return self._ring

    def upload(self, buffer: Buffer, data: np.ndarray) -> None:
        if data.nbytes > SMALL_BYTES or not self._maps:
            return super().upload(buffer, data)
        self.note_entry()
        (self._ring or self._exclusively(self._new_ring)).write(buffer.gl, data.tobytes())
        if len(self.queue) > self.longest_queue:
            self.run(self.start)

    def write(self, buffer: Buffer, data: np.ndarray) -> None:
        self.issue()
        # NVIDIA lets a write overtake a queued kernel that reads the buffer's last contents.
        self.finish()
        if data.size > SMALL_BYTES and self._stages:
            self._staged(Staging.write, buffer.gl.glo, data)
        else:
            for start in range(0, data.size, _TRANSFER_BYTES):
                buffer.gl.write(data[start : start + _TRANSFER_BYTES], start)
        self._check("an upload")

    def read(self, buffer: Buffer, start: int, into: np.ndarray) -> None:
        self.issue()
        # NVIDIA may move a buffer that is read directly to host memory for good, 35 times slower.
        if into.size <= SMALL_BYTES and self._maps:
            (self._ring or self._exclusively(self._new_ring)).read(buffer.gl, start, into)
        elif self._stages:
            self._staged(Staging.read, buffer.gl.glo, start, into)
        else:
            self.finish()  # moderngl would hold the GIL while it waits
            for done in range(0, into.size, _TRANSFER_BYTES):
                part = into[done : done + _TRANSFER_BYTES]
                buffer.gl.read_into(part, part.size, start + done)
        self._check("a download")

    def validate(self, work: Work) -> None:
        super().validate(work)
        limits, ranges = self.limits, work.inputs + work.outputs
        if len(ranges) > limits.buffers:
            raise DeviceError(f"a kernel binds {len(ranges)} arrays; the limit is {limits.buffers}")
        if work.groups > limits.all_groups:
            raise DeviceError(
                f"a kernel needs {work.groups:,} groups; the limit is {limits.all_groups:,}"
            )
        for _, start, nbytes in ranges:
            if nbytes > limits.binding_bytes or start % RANGE_ALIGNMENT:
                raise DeviceError(f"a kernel cannot bind {nbytes:,} bytes from {start:,} on")

    def launch(
        self, program: Program, parameters: bytes | bytearray, buffers: Sequence[Buffer], work: Work
    ) -> list[Command]:
        commands: list[Command] = [
            (buffers[buffer].gl.mglo.bind_to_storage_buffer, binding, start, nbytes)
            for binding, (buffer, start, nbytes) in enumerate(work.inputs + work.outputs)
        ]
        commands += (
            program.set_parameters(parameters),
            (program.gl.mglo.run, *self._grid(work.groups)),
            self._barrier,
        )
        return commands

    def launch_whole(
        self,
        program: Program,
        parameters: bytes,
        arrays: Sequence[tuple[Buffer, int]],
        groups: int,
        points: int,
    ) -> list[Command]:
        commands: list[Command] = [program.set_parameters(parameters)]
        for binding, (buffer, nbytes) in enumerate(arrays):
            commands.append((buffer.gl.mglo.bind_to_storage_buffer, binding, 0, nbytes))
        commands += (program.gl.mglo.run, *self._grid(groups)), self._barrier
        return commands

    def _grid(self, groups: int) -> tuple[int, int, int]:
        """A grid of at least this many groups. One that is too long on any axis runs nothing."""
        most = self.limits.groups
        if groups <= most:
            return groups, 1, 1
        z = -(-groups // most**2)
        y = -(-groups // (most * z))
        return -(-groups // (y * z)), y, z

    def _create_storage(self, capacity: int) -> Any:
        return self._gl.buffer(reserve=capacity)

    def _compile(self, source: str) -> Any:
        return self._gl.compute_shader(source)
