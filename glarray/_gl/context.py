"""One GL context: the guard that makes it current, transfers and dispatch."""

import os
import threading
from collections.abc import Iterator, Sequence
from typing import Any

from glarray._gl import window_system
from glarray._gl.counters import counters
from glarray._gl.errors import DeviceError
from glarray._gl.pool import Buffer, Pool
from glarray._gl.programs import Program, Programs
from glarray._graph.limits import PADDING_BYTES, Limits, padded

_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "basic render")
_STORAGE_AND_TRANSFER_BARRIER = 0x2000 | 0x200
# moderngl passes binding sizes and limits as C ints.
_LARGEST_BINDING = 2**31 - PADDING_BYTES

# One lock guards every context and every graph. GL ignores a call from a thread on which the
# context is not current, and reports nothing.
lock = threading.RLock()
_forked = False
_opened = False


def _after_fork() -> None:
    global _forked
    _forked = _opened
    lock._at_fork_reinit()  # type: ignore[attr-defined]


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def _refuse_forked_child() -> None:
    if _forked:
        raise DeviceError(
            "OpenGL hangs in a process forked after glarray opened a device; "
            "use the 'spawn' start method of multiprocessing"
        )


class Context:
    """Use it as `with context:`, which nests; every other method needs that."""

    def __init__(self, system: window_system.WindowSystem, gl: Any) -> None:
        self._system = system
        self._gl = gl
        self._binding = system.current()
        self._idle = system.idle(self._binding)
        self._previous: list[window_system.Binding] = []
        self._failure: str | None = None
        info = gl.info
        self.renderer: str = info["GL_RENDERER"]
        self.version: str = info["GL_VERSION"]
        self.extensions: frozenset[str] = frozenset(gl.extensions)
        self.software = any(name in self.renderer.lower() for name in _SOFTWARE_RENDERERS)
        binding_bytes = info["GL_MAX_SHADER_STORAGE_BLOCK_SIZE"] % 2**32
        self.limits = Limits(
            buffers=min(
                info["GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS"],
                info["GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS"],
            ),
            binding_bytes=min(binding_bytes, _LARGEST_BINDING),
            groups=min(info["GL_MAX_COMPUTE_WORK_GROUP_COUNT"]),
        )
        self.pool = Pool(gl)
        self.programs = Programs(gl)
        self._check("opening the device")

    def __enter__(self) -> "Context":
        _refuse_forked_child()
        if self._failure:
            raise DeviceError(self._failure)
        lock.acquire()
        previous = self._system.current()
        if previous != self._binding and not self._system.make_current(self._binding):
            lock.release()
            raise DeviceError(f"the context of {self.renderer} cannot be made current")
        self._previous.append(previous)
        return self

    def __exit__(self, *exception: object) -> None:
        try:
            previous = self._previous.pop()
            if previous != self._binding:
                self._system.make_current(previous or self._idle)
        finally:
            lock.release()

    def allocate(self, nbytes: int) -> Buffer:
        # llvmpipe ignores its own limit, and crashes well beyond it.
        if padded(nbytes) > self.limits.binding_bytes:
            raise MemoryError(
                f"an array of {nbytes:,} bytes is past the limit of "
                f"{self.limits.binding_bytes:,} bytes for one array on {self.renderer}"
            )
        return self.pool.acquire(padded(nbytes))

    def write(self, buffer: Buffer, data: Any) -> None:
        buffer.gl.write(data)
        self._check("an upload")

    def read(self, buffer: Buffer, start: int, into: Any) -> None:
        buffer.gl.read_into(into, into.nbytes, start)
        self._check("a download")

    def grid(self, groups: int) -> tuple[int, int, int]:
        """A grid of at least this many groups. One that is too long on any axis runs nothing."""
        most = self.limits.groups
        if groups > most**3:
            raise DeviceError(f"a kernel needs {groups:,} groups; the limit is {most**3:,}")
        z = -(-groups // most**2)
        y = -(-groups // (most * z))
        return -(-groups // (y * z)), y, z

    def dispatch(
        self,
        program: Program,
        parameters: memoryview,
        buffers: Sequence[tuple[Buffer, int]],
        grid: tuple[int, int, int],
    ) -> None:
        """Run a program on the first so many bytes of each buffer."""
        if len(buffers) > self.limits.buffers:
            raise DeviceError(
                f"a kernel binds {len(buffers)} arrays; the limit is {self.limits.buffers}"
            )
        for binding, (buffer, nbytes) in enumerate(buffers):
            buffer.gl.bind_to_storage_buffer(binding, 0, nbytes)
        if program.parameter_bytes:
            program.parameters.write(parameters[: program.parameter_bytes])
        # A failed bind leaves the previous buffer in place, and the kernel would overwrite it.
        self._check("binding a kernel's arrays")
        program.gl.run(*grid)
        self._gl.memory_barrier(_STORAGE_AND_TRANSFER_BARRIER)
        self._check("a dispatch")
        counters.dispatches += 1

    def finish(self) -> None:
        self._gl.finish()
        self._check("waiting for the device")

    def _check(self, doing: str) -> None:
        """GL errors never raise. After one, no buffer can be trusted, so none is read again."""
        error = self._gl.error
        if error != "GL_NO_ERROR":
            self._failure = f"{self.renderer} reported {error} during {doing}; its arrays are lost"
            raise DeviceError(self._failure)


def open_contexts(failures: list[str]) -> Iterator[Context]:
    """Open each device in turn, leaving the thread's current context as it was."""
    global _opened
    _refuse_forked_child()
    try:
        system = window_system.load()
    except OSError as error:
        failures.append(str(error))
        return
    previous = system.current()
    for gl in system.contexts(failures):
        _opened = True
        try:
            context = Context(system, gl)
        finally:
            system.make_current(previous or system.idle(system.current()))
        yield context
        previous = system.current()
