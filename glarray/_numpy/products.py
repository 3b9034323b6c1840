"""NumPy's products beyond the standard."""

__all__: list[str] = []
