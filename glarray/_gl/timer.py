"""Timing commands on the device itself."""

import time
from collections.abc import Callable
from typing import Any

from glarray._gl.context import Context

_queries: dict[Context, Any] = {}  # moderngl cannot release one, so each context keeps its own


def seconds_for(context: Context, commands: Callable[[], None]) -> float:
    """Issue the commands and wait for them. The context is current."""
    if context.software:  # llvmpipe's queries do not see compute shaders, and its clock is ours
        context.finish()
        start = time.perf_counter()
        commands()
        context.finish()
        return time.perf_counter() - start
    if context not in _queries:
        _queries[context] = context._gl.query(time=True)
    with _queries[context]:
        commands()
    context.finish()
    return _queries[context].elapsed / 1e9
