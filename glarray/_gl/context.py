"""One GL context: the guard that makes it current, and what both back ends do with it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from glarray._gl import functions
from glarray._gl.errors import DeviceError
from glarray._gl.pool import Buffer, Pool
from glarray._gl.process import lock, note_opening, refuse_forked_child
from glarray._gl.programs import Program, Programs
from glarray._gl.window_system import Current, WindowSystem
from glarray._graph.limits import Limits, padded

_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "basic render")


class Range(NamedTuple):
    """The bytes of one of a plan's buffers that a kernel sees."""

    buffer: int
    start: int
    nbytes: int


class Work(NamedTuple):
    """One launch, in the terms of both back ends."""

    inputs: tuple[Range, ...]
    outputs: tuple[Range, ...]
    groups: int
    points: int = 0
    """On the raster back end, the points to draw in place of covering the outputs."""
    bands: int = 1
    """On the raster back end, the draws to spread it over."""


class Context(ABC):
    """Use it as `with context:`, which nests; every other method needs that."""

    backend: str
    limits: Limits
    texture_bits: int | None = None
    """If arrays are textures, their rows hold 2 to this power texels."""

    def __init__(self, system: WindowSystem, gl: Any) -> None:
        note_opening()
        self._system = system
        self._gl = gl
        self._functions = functions.Functions(gl)
        self._binding = system.current()
        self._idle = system.idle(self._binding)
        self._previous: list[Current | None] = []
        self._failure: str | None = None
        self.vendor: str = gl.info["GL_VENDOR"]
        self.renderer: str = gl.info["GL_RENDERER"]
        self.version: str = gl.info["GL_VERSION"]
        self.version_code: int = gl.version_code
        self.extensions: frozenset[str] = frozenset(gl.extensions)
        self.software = any(name in self.renderer.lower() for name in _SOFTWARE_RENDERERS)
        self.memory_bytes: int | None = None
        """The device's own memory, if the driver says."""
        _ = gl.error  # moderngl asks for limits that an old context does not have
        if "GL_NVX_gpu_memory_info" in self.extensions and not self.software:
            self.memory_bytes = 1024 * self._functions.integer(functions.DEDICATED_KIBIBYTES_NVX)
        self.pool = Pool(self._try_to_allocate, self.memory_bytes)
        self.programs = Programs(self._compile)

    @property
    def released(self) -> bool:
        """Whether the application that owned the context has destroyed it."""
        return False

    @property
    def reachable(self) -> bool:
        """Whether this thread may use the context now. An application's may be in other hands."""
        return True

    def __enter__(self) -> Self:
        refuse_forked_child()
        if self._failure:
            raise DeviceError(self._failure)
        lock.acquire()
        try:
            nested = self._previous and self._system.is_current(self._binding)
            self._previous.append(None if nested else self._system.switch(self._binding))
        except BaseException:
            lock.release()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        try:
            if previous := self._previous.pop():
                self._system.switch_back(previous, self._idle)
        finally:
            lock.release()

    def allocate(self, nbytes: int) -> Buffer:
        self.limits.check_array(nbytes)
        return self.pool.acquire(padded(nbytes))

    def start(self) -> None:
        """Have the device begin on what is queued."""
        self._functions.Flush()

    def finish(self) -> None:
        """Wait for the device, while other threads run."""
        self._functions.Finish()
        self._check("waiting for the device")

    @abstractmethod
    def write(self, buffer: Buffer, data: np.ndarray) -> None:
        """Fill a buffer from its start with a vector of bytes."""

    @abstractmethod
    def read(self, buffer: Buffer, start: int, into: np.ndarray) -> None:
        """Fill a vector of bytes from a buffer."""

    @abstractmethod
    def validate(self, work: Work) -> None:
        """Raise if the driver would mishandle this. It does not check its own limits."""

    @abstractmethod
    def dispatch(
        self, program: Program, parameters: bytearray, buffers: Sequence[Buffer], work: Work
    ) -> None:
        """Run a program on work that has been validated."""

    @abstractmethod
    def _create_storage(self, capacity: int) -> Any: ...

    @abstractmethod
    def _compile(self, source: str) -> Any: ...

    def _try_to_allocate(self, capacity: int) -> Any:
        storage = self._create_storage(capacity)
        # A failed allocation still returns a normal-looking object.
        error = self._gl.error
        if error == "GL_NO_ERROR":
            return storage
        if error == "GL_UNKNOWN_ERROR":
            self._fail(error, "an allocation")
        storage.release()
        return None

    def _check(self, doing: str) -> None:
        """GL errors never raise. After one, no buffer can be trusted, so none is read again."""
        error = self._gl.error
        if error != "GL_NO_ERROR":
            self._fail(error, doing)

    def _fail(self, error: str, doing: str) -> None:
        # moderngl has no name for GL_CONTEXT_LOST.
        what = "a lost context" if error == "GL_UNKNOWN_ERROR" else error
        self._failure = f"{self.renderer} reported {what} during {doing}; its arrays are lost"
        raise DeviceError(self._failure)
