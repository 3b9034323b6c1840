"""What all contexts of a process share: the lock, and the care that exits and forks need."""

import atexit
import os
import threading

from glarray._gl.errors import DeviceError

# One lock guards every context and every graph. GL ignores a call from a thread on which the
# context is not current, and reports nothing.
lock = threading.RLock()
_opened = _forked = False


def _after_fork() -> None:
    global _forked
    _forked = _opened
    lock._at_fork_reinit()  # type: ignore[attr-defined]


# A daemon thread that is inside the driver while the interpreter unloads it would crash.
atexit.register(lock.acquire)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def refuse_forked_child() -> None:
    if _forked:
        raise DeviceError(
            "OpenGL hangs in a process forked after glarray opened a device; "
            "use the 'spawn' start method of multiprocessing"
        )


def note_opening() -> None:
    global _opened
    _opened = True
