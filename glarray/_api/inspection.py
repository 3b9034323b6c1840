"""Inspection and exchange with other libraries."""

__all__: list[str] = []
