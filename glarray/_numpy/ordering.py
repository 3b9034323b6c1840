"""NumPy's sorting, searching and set functions beyond the standard."""

__all__: list[str] = []
