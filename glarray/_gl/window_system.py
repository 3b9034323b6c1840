"""Making contexts, and asking and setting which one is current on this thread.

moderngl can make a context current but cannot put back the one before it, so an application's
own GL calls would then read and delete our buffers. These few ctypes calls do that.
"""

import ctypes
import sys
from collections.abc import Iterator
from typing import Any, Protocol

import moderngl

Binding = tuple[int | None, ...]

_GL_VERSION = 430


class WindowSystem(Protocol):
    def contexts(self, failures: list[str]) -> Iterator[Any]:
        """A new, current moderngl context for each device in turn. Notes why others failed."""

    def current(self) -> Binding: ...

    def make_current(self, binding: Binding) -> bool: ...

    def idle(self, ours: Binding) -> Binding:
        """The binding that leaves no context current."""


def _function(library: ctypes.CDLL, name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *arguments)((name, library))


def _create(**settings: Any) -> Any:
    # moderngl hands the newest context to whoever calls get_context(); ours is not for them.
    store = vars(moderngl)["_store"]
    default = store.default_context
    try:
        return moderngl.create_context(require=_GL_VERSION, standalone=True, **settings)
    finally:
        store.default_context = default


class _Egl:
    _LIBRARY = "libEGL.so.1"
    _DRAW, _READ = 0x3059, 0x305A
    _MAX_DEVICES = 64

    def __init__(self) -> None:
        egl, handle = ctypes.CDLL(self._LIBRARY), ctypes.c_void_p
        self._context = _function(egl, "eglGetCurrentContext", handle)
        self._display = _function(egl, "eglGetCurrentDisplay", handle)
        self._surface = _function(egl, "eglGetCurrentSurface", handle, ctypes.c_int)
        self._make_current = _function(egl, "eglMakeCurrent", ctypes.c_uint, *[handle] * 4)

    def contexts(self, failures: list[str]) -> Iterator[Any]:
        for index in range(self._MAX_DEVICES):
            try:
                # Naming EGL as the GL library too removes the need for libGL and X11.
                yield _create(
                    backend="egl", libgl=self._LIBRARY, libegl=self._LIBRARY, device_index=index
                )
            except Exception as error:  # glcontext raises nothing more specific
                if "requested device index" in str(error):
                    return
                failures.append(str(error))

    def current(self) -> Binding:
        context = self._context()
        if context is None:
            return ()
        return self._display(), self._surface(self._DRAW), self._surface(self._READ), context

    def make_current(self, binding: Binding) -> bool:
        return bool(self._make_current(*binding))

    def idle(self, ours: Binding) -> Binding:
        return ours[0], None, None, None


class _Wgl:
    def __init__(self) -> None:
        wgl, handle = ctypes.CDLL("opengl32"), ctypes.c_void_p
        self._context = _function(wgl, "wglGetCurrentContext", handle)
        self._surface = _function(wgl, "wglGetCurrentDC", handle)
        self._make_current = _function(wgl, "wglMakeCurrent", ctypes.c_int, handle, handle)

    def contexts(self, failures: list[str]) -> Iterator[Any]:
        try:
            yield _create()
        except Exception as error:  # glcontext raises nothing more specific
            failures.append(str(error))

    def current(self) -> Binding:
        context = self._context()
        return () if context is None else (self._surface(), context)

    def make_current(self, binding: Binding) -> bool:
        return bool(self._make_current(*binding))

    def idle(self, ours: Binding) -> Binding:
        return None, None


def load() -> WindowSystem:
    """This platform's window system. Raises OSError if its library is missing."""
    return _Wgl() if sys.platform == "win32" else _Egl()
