"""NumPy's polynomial functions."""

__all__: list[str] = []
