"""The products of the main namespace."""

__all__: list[str] = []
