"""Counting values into bins."""

__all__: list[str] = []
