"""Holding Ctrl-C back. A plan that has overwritten an input cannot be run a second time."""

# The wrappers in `signal` look each handler up in an enum, which costs more than a dispatch.
from _signal import SIGINT, getsignal, signal  # type: ignore[import-not-found]
from typing import Any


class Uninterrupted:
    """An interrupt that comes inside the `with` block is handled at its end."""

    __slots__ = ("_handler", "_received")

    def __enter__(self) -> None:
        self._received: tuple[Any, ...] = ()
        self._handler = getsignal(SIGINT)
        if callable(self._handler):
            try:
                signal(SIGINT, self._receive)
            except ValueError:  # this is not the main thread, which alone is interrupted
                self._handler = None

    def _receive(self, *arguments: Any) -> None:
        self._received = arguments

    def __exit__(self, *exception: object) -> None:
        if callable(self._handler):
            signal(SIGINT, self._handler)
            if self._received:
                self._handler(*self._received)
