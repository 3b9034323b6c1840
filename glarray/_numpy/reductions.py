"""NumPy's reductions beyond the standard."""

__all__: list[str] = []
