"""NumPy's ufuncs beyond the standard."""

__all__: list[str] = []
