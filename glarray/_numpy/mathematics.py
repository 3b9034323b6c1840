"""NumPy's mathematical functions that are not ufuncs."""

__all__: list[str] = []
