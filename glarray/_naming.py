"""Giving public objects the names of their public modules, by which pickles refer to them."""

from collections.abc import Iterable
from types import FunctionType


def publish(module: str, objects: Iterable[object]) -> None:
    """Rename the functions and classes among `objects`, and their methods, that are private."""
    for value in objects:
        if isinstance(value, FunctionType | type) and _is_private(value):
            value.__module__ = module
        if isinstance(value, type) and value.__module__ == module:
            _publish_methods(value)


def _publish_methods(owner: type) -> None:
    members = {name: m for base in reversed(owner.__mro__) for name, m in vars(base).items()}
    for member in members.values():
        method = member.__func__ if isinstance(member, staticmethod | classmethod) else member
        if isinstance(method, FunctionType) and _is_private(method):
            method.__module__ = owner.__module__
            method.__qualname__ = f"{owner.__qualname__}.{method.__name__}"


def _is_private(value: FunctionType | type) -> bool:
    return (value.__module__ or "").startswith("glarray._")
