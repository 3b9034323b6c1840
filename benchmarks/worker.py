"""A function in a process of its own, which reports as it goes and can be stopped."""

import multiprocessing
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, Self

_SECONDS_TO_EXIT = 10


class WorkerError(Exception):
    """The function raised, or its process died."""


class Worker:
    """Runs `function(connection, *arguments)` in a new interpreter for a `with` block."""

    def __init__(self, function: Callable[..., None], *arguments: Any) -> None:
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, function, *arguments))
        self._process.start()
        theirs.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._connection.close()
        if kind is None:  # a driver may write its shader cache on the way out
            self._process.join(_SECONDS_TO_EXIT)
        self.kill()

    def kill(self) -> None:
        self._process.kill()
        self._process.join()

    def send(self, message: Any) -> None:
        try:
            self._connection.send(message)
        except OSError:
            raise self._died() from None

    def receive(self, seconds: float) -> Any:
        """The next message, or `TimeoutError` if none comes in time."""
        if not self._connection.poll(max(seconds, 0)):
            raise TimeoutError(f"no answer in {seconds:.3g} s")
        try:
            message = self._connection.recv()
        except (EOFError, OSError):
            raise self._died() from None
        if isinstance(message, WorkerError):
            raise message
        return message

    def _died(self) -> WorkerError:
        self._process.join(_SECONDS_TO_EXIT)
        return WorkerError(f"the process ended with status {self._process.exitcode}")


def describe(error: Exception) -> str:
    text = " ".join(str(error).split())[:300]
    return text if isinstance(error, WorkerError) else f"{type(error).__name__}: {text}"


def _serve(connection: Connection, function: Callable[..., None], *arguments: Any) -> None:
    try:
        function(connection, *arguments)
    except Exception as error:
        connection.send(WorkerError(describe(error)))
