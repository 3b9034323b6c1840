"""Timing commands on the device itself."""

from collections.abc import Callable
from typing import Any

from glarray._gl.context import Context

_queries: dict[Context, Any] = {}  # moderngl cannot release one, so each context keeps its own


def seconds_for(context: Context, commands: Callable[[], None]) -> float:
    """Issue the commands and wait for them. The context is current."""
    if context not in _queries:
        _queries[context] = context._gl.query(time=True)
    with _queries[context]:
        commands()
    context.finish()
    return _queries[context].elapsed / 1e9
