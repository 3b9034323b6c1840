"""NumPy's creation functions beyond the standard."""

__all__: list[str] = []
